"""Where one statement says something without reserve, and another denies it or a part of it.

The model misses an exception unless the exception is its premise and the promise, cut to one clause, its
hypothesis. It also calls statements about different things contradictory, which the rules here prevent.
"""

import re
from collections.abc import Iterator
from itertools import product

from common.english.quantities import find_quantities
from research.conflicts import vocabulary as cues
from research.conflicts.clauses import LIST_BREAK, Clause, things
from research.conflicts.statements import Statement
from research.conflicts.suspicions import (
    CLOSE,
    PARAPHRASE,
    RELATED,
    RESTATEMENT,
    SOME_WORDS,
    Kind,
    Likeness,
    Probe,
    Suspicion,
    each_rules_out_the_other,
)
from research.conflicts.vocabulary import ACT_NAMES, HANDLING, UMBRELLAS

# "We collect only X" and "we only collect X".
_ONLY_THIS = re.compile(
    r"(?:(?P<verb_follows>\b(?:[Ww]e|shall|will|may|can) )only (?P<verb>\w+ )|only )(?P<this>.+)"
)
_WHICH_ONE = re.compile(r"\bthe ([a-z]+) ([a-z]+)\b")
_ITEM_WORDS = 3


def denials(firm: Statement, other: Statement, likeness: Likeness) -> Iterator[Suspicion]:
    if cues.PROVISO.search(firm.text):
        return
    for promise in firm.clauses:
        absolute = _is_absolute(promise)
        if cues.HEDGE.search(promise.main) or (cues.POSSIBILITY.search(promise.main) and not absolute):
            continue
        yield from _longer_lists(firm, promise, other, likeness)
        for reply in other.clauses:
            point = _point_at_issue(firm, promise, other, reply)
            if point is not None and _same_matter(promise, reply, other, point, likeness):
                kind: Kind = "exception" if absolute or cues.HEDGE.search(reply.main) else "contradiction"
                probes = _probes(firm, promise, other, point, likeness)
                yield Suspicion(kind, firm, other, (promise.text, reply.text), point, probes)


def rival_accounts(a: Statement, b: Statement, likeness: Likeness) -> Iterator[Suspicion]:
    """Two accounts of one matter, of which each rules out the other, in words that no rule knows."""
    if any(cues.PROVISO.search(s.text) for s in (a, b)) or all(cues.HEDGE.search(s.text) for s in (a, b)):
        return
    # What is not kept, shared, seen or collected has stricter rules of its own.
    if any((act, False) in clause.stances for act, clause in product(HANDLING, a.clauses + b.clauses)):
        return
    if _namesakes(a, b, likeness):
        return
    shared = likeness.either_overlap(a.things - UMBRELLAS, b.things - UMBRELLAS)
    if likeness.similarity >= (PARAPHRASE if shared >= SOME_WORDS else RESTATEMENT):
        yield Suspicion("contradiction", a, b, (a.text, b.text), "", each_rules_out_the_other(a.text, b.text))


def _namesakes(a: Statement, b: Statement, likeness: Likeness) -> bool:
    """Whether they speak of two things of a kind: "the farm bill" and "the housing bill"."""
    return any(
        head_a == head_b
        and head_a in a.things
        and which_a in a.things - b.things
        and which_b in b.things - a.things
        and not likeness.alike(which_a, which_b)
        for (which_a, head_a), (which_b, head_b) in product(*(_WHICH_ONE.findall(s.text) for s in (a, b)))
    )


def _is_absolute(clause: Clause) -> bool:
    return bool(cues.ABSOLUTE.search(clause.main) or cues.FINALITY.search(clause.text))


def _point_at_issue(firm: Statement, promise: Clause, other: Statement, reply: Clause) -> str | None:
    """What one affirms and the other denies. Empty if the words do not show it; None if they rule it out."""
    if reply.negated and cues.PROVISO.search(reply.text):
        return None
    opposed = {act for act, affirms in promise.stances - reply.stances if (act, not affirms) in reply.stances}
    if "keep" in opposed:
        ended_yet_kept = ("keep", False) in promise.stances and ("keep", True) in reply.stances
        return "keep" if ended_yet_kept and _outlasts(firm, promise, other) else None
    if (
        ("share", False) in promise.stances
        and cues.SALE.search(promise.main)
        and not cues.GIFT.search(promise.main)
    ):
        return "sell" if cues.PAYMENT.search(other.text) and ("share", False) not in reply.stances else None
    if opposed:
        return min(opposed, key=lambda act: (act not in ACT_NAMES, act))
    if cues.ONLY.search(promise.main) and promise.stances & reply.stances:
        return "only"
    if cues.ABSOLUTE.search(promise.main) and reply.negated and not promise.negated:
        return "all"
    other_act = promise.acts.isdisjoint(reply.acts) and (
        "keep" in promise.acts or (promise.acts and reply.acts)
    )
    return None if other_act else ""


def _outlasts(ending: Statement, promise: Clause, keeping: Statement) -> bool:
    """To keep a thing and then end it are stages. They conflict only if it is kept beyond the end."""
    deadlines = [figure.value for figure in find_quantities(ending.source.excerpt) if figure.unit == "day"]
    periods = [figure.value for figure in keeping.figures if figure.unit == "day"]
    if deadlines and periods and max(periods) <= max(deadlines):
        return False
    if any(("keep", True) in clause.stances for clause in ending.clauses):
        return bool(cues.SURVIVAL.search(keeping.text))
    denied = promise.negated and not cues.FINALITY.search(promise.text)
    never_kept = denied and not cues.OUTLASTING.search(promise.text)
    return bool(never_kept or (denied and periods) or cues.OUTLASTING.search(keeping.text))


def _same_matter(promise: Clause, reply: Clause, other: Statement, point: str, likeness: Likeness) -> bool:
    """The less the words show of a disagreement, the more they must show of a common matter."""
    absolute = _is_absolute(promise)
    sweeping = absolute or promise.negated
    named, replied = promise.things - UMBRELLAS, reply.things - UMBRELLAS
    if point in HANDLING or point == "sell":
        # "Not shared with advertisers" leaves room for sharing with anybody else.
        limits = named.difference(*promise.objects) if point == "share" else frozenset()
        within_limits = not limits or likeness.overlap(limits, other.things) > 0
        return (
            (sweeping or likeness.similarity >= CLOSE)
            and within_limits
            and likeness.same_objects(promise, reply)
        )
    if point in ACT_NAMES and absolute and (not named or likeness.similarity >= RELATED):
        return True
    shared = likeness.either_overlap(named, replied) >= SOME_WORDS
    if not point:
        return sweeping and shared and likeness.similarity >= CLOSE
    shared = shared or not named or likeness.overlap(named, other.things) >= SOME_WORDS
    return shared and (sweeping or likeness.similarity >= PARAPHRASE)


def _probes(
    firm: Statement, promise: Clause, other: Statement, point: str, likeness: Likeness
) -> tuple[Probe, ...]:
    """The plainer the words, the less is asked of the model, which loses its way in a long clause."""
    plain = _is_absolute(promise) and point in ACT_NAMES
    unmentioned = cues.SURVIVAL.search(other.text) and not cues.SURVIVAL.search(firm.source.excerpt)
    if plain and point == "keep" and unmentioned and likeness.similarity >= PARAPHRASE:
        return ()
    return (Probe(other.voiced, promise.text, "contradicted", 0.5 if plain else 0.8 if point else 0.97),)


def _longer_lists(
    firm: Statement, promise: Clause, other: Statement, likeness: Likeness
) -> Iterator[Suspicion]:
    """Against "only this", a list that holds this and something else besides."""
    if promise.negated or not (match := _ONLY_THIS.search(promise.main)):
        return
    this = things(match["this"], frozenset()) - UMBRELLAS
    if not this or len(this) > _ITEM_WORDS or not likeness.overlap(this, other.things):
        return
    opening = promise.main[: match.start()] + (match["verb_follows"] or "") + (match["verb"] or "")
    items = [item for clause in other.clauses for item in LIST_BREAK.split(clause.text)[1:]]
    rivals = [
        item.strip(" .")
        for item in items
        if len(item.split()) <= _ITEM_WORDS
        and (named := things(item, frozenset()) - UMBRELLAS)
        and not likeness.overlap(named, this)
    ]
    for rival in rivals[:2]:
        probe = Probe(other.voiced, f"{opening}{rival}.", "entailed", 0.8)
        yield Suspicion("exception", firm, other, (promise.text, other.text), "only", (probe,))

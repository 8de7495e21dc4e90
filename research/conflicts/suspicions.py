"""Rules that say why two statements might disagree, and what the language model must confirm.

The model alone will not do. It calls statements about different things contradictory, and it misses an
exception unless the exception is its premise and the promise, cut to one clause, its hypothesis.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal

from research.conflicts import vocabulary as cues
from research.conflicts.clauses import Clause, Words
from research.conflicts.figures import differing_figures
from research.conflicts.scope import Scope
from research.conflicts.statements import Statement, is_first_person

Kind = Literal["figures", "exception", "contradiction"]
Alike = Callable[[str, str], bool]
"""Whether two words mean much the same."""

_PARAPHRASE = 0.55
_RESTATEMENT = 0.65
_CLOSE = 0.4
_RELATED = 0.3
# With these, what matters is the thing that is handled: to keep invoices is no exception about photos.
_HANDLING = {"keep", "share", "see", "collect"}


@dataclass(frozen=True)
class Probe:
    """A question for the model, and the least score that counts as yes."""

    premise: str
    hypothesis: str
    verdict: Literal["entailed", "contradicted"]
    threshold: float


@dataclass(frozen=True)
class Suspicion:
    kind: Kind
    first: Statement
    """For an exception, the absolute."""
    second: Statement
    quotes: tuple[str, str]
    point: str
    """What they differ on: an act, or two figures."""
    probes: tuple[Probe, ...]
    """All must be confirmed."""


@dataclass(frozen=True)
class Likeness:
    """What the embedding model makes of two statements."""

    similarity: float
    alike: Alike

    def overlap(self, things: Words, others: Words) -> float:
        """The share of `things` that `others` also speak of."""
        return sum(any(self.alike(thing, other) for other in others) for thing in things) / max(
            len(things), 1
        )

    def same_objects(self, a: Clause, b: Clause) -> bool:
        """ "Audio" takes in "meeting audio", which does not take in "meeting titles"."""
        kinds = [set(cues.KIND_OF_DATA.findall(clause.main.lower())) for clause in (a, b)]
        if all(kinds) and kinds[0].isdisjoint(kinds[1]):
            return False
        return not (a.objects and b.objects) or any(
            not x or not y or self.overlap(x, y) == 1 or self.overlap(y, x) == 1
            for x, y in product(a.objects, b.objects)
        )


def suspect(a: Statement, b: Statement, scopes: tuple[Scope, Scope], likeness: Likeness) -> list[Suspicion]:
    """The ways in which two statements of one party may disagree, the likeliest first."""
    if scopes[0].other_plan(scopes[1]) or any(cues.NO_STATEMENT.search(s.text) for s in (a, b)):
        return []
    denials = [*_denials(a, b, likeness), *_denials(b, a, likeness)]
    denials.sort(key=lambda suspicion: (not suspicion.point, suspicion.kind != "exception"))
    counted = not {figure.unit for figure in a.figures}.isdisjoint(figure.unit for figure in b.figures)
    # Another place or date is another matter, unless it is the very point: "only in Ireland", "born in 1962".
    if scopes[0].other_setting(scopes[1]) and (counted or any(s.point not in ("", "only") for s in denials)):
        return []
    if counted and {figure.value for figure in a.figures} != {figure.value for figure in b.figures}:
        return [*[suspicion for suspicion in denials if suspicion.point][:1], *_figures(a, b, likeness)]
    return [*denials, *_rival_accounts(a, b, likeness)]


def _figures(a: Statement, b: Statement, likeness: Likeness) -> Iterator[Suspicion]:
    """Two figures measure the same thing if, once they are made equal, one statement implies the other."""
    if likeness.similarity < _RELATED or _stated_together(a, b):
        return
    for (clause_a, figure_a), (clause_b, figure_b) in differing_figures(a, b):
        if clause_a.acts & clause_b.acts & _HANDLING and not likeness.same_objects(clause_a, clause_b):
            continue
        tests: list[tuple[Probe, ...]] = [
            (Probe(_voiced(a), clause_b.text.replace(figure_b.words, figure_a.words), "entailed", 0.5),),
            (Probe(_voiced(b), clause_a.text.replace(figure_a.words, figure_b.words), "entailed", 0.5),),
        ]
        # "Erased within 30 days" and "remain for 180 days" imply nothing of each other, whatever the figure.
        shared = likeness.overlap(clause_a.things, b.things), likeness.overlap(clause_b.things, a.things)
        if max(shared) == 1 and clause_a.acts & clause_b.acts:
            tests.append(_each_rules_out_the_other(clause_a.text, clause_b.text))
        point = " against ".join(sorted((figure_a.words, figure_b.words)))
        for probes in tests:
            yield Suspicion("figures", a, b, (clause_a.text, clause_b.text), point, probes)


def _stated_together(a: Statement, b: Statement) -> bool:
    """A party that gives two figures in one paragraph is describing stages or cases, not disagreeing."""
    paragraph = a.source.context or ""
    return a.source.url == b.source.url and b.source.excerpt in paragraph and is_first_person(paragraph)


def _denials(firm: Statement, other: Statement, likeness: Likeness) -> Iterator[Suspicion]:
    """Where `firm` says something without reserve, and `other` says the opposite of it or of part of it."""
    if cues.PROVISO.search(firm.text):
        return
    for promise, reply in product(firm.clauses, other.clauses):
        absolute = bool(cues.ABSOLUTE.search(promise.main) or cues.FINALITY.search(promise.text))
        if cues.HEDGE.search(promise.main) or (cues.POSSIBILITY.search(promise.main) and not absolute):
            continue
        point = _point_at_issue(firm, promise, other, reply)
        if point is not None and _same_matter(promise, reply, other, point, absolute, likeness):
            kind: Kind = "exception" if absolute or cues.HEDGE.search(reply.main) else "contradiction"
            probe = Probe(_voiced(other), promise.text, "contradicted", _threshold(point, absolute))
            yield Suspicion(kind, firm, other, (promise.text, reply.text), point, (probe,))


def _threshold(point: str, absolute: bool) -> float:
    """The plainer the words, the less is asked of the model."""
    if absolute and point in cues.ACT_NAMES:
        return 0.5
    return 0.8 if point else 0.97


def _same_matter(
    promise: Clause, reply: Clause, other: Statement, point: str, absolute: bool, likeness: Likeness
) -> bool:
    """The less the words show of a disagreement, the more they must show of a common matter."""
    sweeping = absolute or bool(cues.NEGATION.search(promise.main))
    named, replied = promise.things - cues.UMBRELLAS, reply.things - cues.UMBRELLAS
    if point in _HANDLING or point == "sell":
        # "Not shared with advertisers" leaves room for sharing with anybody else.
        limits = named.difference(*promise.objects) if point == "share" else frozenset()
        within_limits = not limits or likeness.overlap(limits, other.things) > 0
        close = sweeping or likeness.similarity >= _CLOSE
        return close and within_limits and likeness.same_objects(promise, reply)
    if point in cues.ACT_NAMES and absolute and (not named or likeness.similarity >= _RELATED):
        return True
    shared = max(
        likeness.overlap(named, other.things if point else replied), likeness.overlap(replied, named)
    )
    if point:
        return (shared >= 0.3 or not named) and (sweeping or likeness.similarity >= _PARAPHRASE)
    return sweeping and shared >= 0.3 and likeness.similarity >= _CLOSE


def _point_at_issue(firm: Statement, promise: Clause, other: Statement, reply: Clause) -> str | None:
    """What one affirms and the other denies. Empty if the words do not show it; None if they rule it out."""
    opposed = {act for act, affirms in promise.stances - reply.stances if (act, not affirms) in reply.stances}
    if "keep" in opposed:
        return "keep" if ("keep", False) in promise.stances and _outlasts(firm, promise, other) else None
    if (
        ("share", False) in promise.stances
        and cues.SALE.search(promise.main)
        and not cues.GIFT.search(promise.main)
    ):
        return "sell" if cues.PAYMENT.search(other.text) and ("share", False) not in reply.stances else None
    if opposed:
        return min(opposed, key=lambda act: (act not in cues.ACT_NAMES, act))
    if cues.ONLY.search(promise.main) and promise.stances & reply.stances:
        return "only"
    negated = [bool(cues.NEGATION.search(clause.main)) for clause in (promise, reply)]
    return "all" if cues.ABSOLUTE.search(promise.main) and negated == [False, True] else ""


def _outlasts(ending: Statement, promise: Clause, keeping: Statement) -> bool:
    """To keep a thing and then end it are stages. They conflict only if it is kept beyond the end."""
    deadlines, periods = ([f.value for f in s.figures if f.unit == "day"] for s in (ending, keeping))
    if deadlines and periods and max(periods) <= max(deadlines):
        return False
    never_kept = cues.NEGATION.search(promise.main) and not cues.FINALITY.search(promise.main)
    return bool(never_kept or cues.OUTLASTING.search(keeping.text))


def _rival_accounts(a: Statement, b: Statement, likeness: Likeness) -> Iterator[Suspicion]:
    """Two flat statements of one matter, of which each rules out the other, in words that no rule knows."""
    reserved = any(cues.PROVISO.search(s.text) for s in (a, b)) or all(
        cues.HEDGE.search(s.text) for s in (a, b)
    )
    # What is not kept, shared, seen or collected has stricter rules of its own.
    handled = any((act, False) in clause.stances for act in _HANDLING for clause in (*a.clauses, *b.clauses))
    first, second = a.things - cues.UMBRELLAS, b.things - cues.UMBRELLAS
    shared = max(likeness.overlap(first, second), likeness.overlap(second, first))
    if (
        likeness.similarity >= (_PARAPHRASE if shared >= 0.3 else _RESTATEMENT)
        and not reserved
        and not handled
    ):
        yield Suspicion(
            "contradiction", a, b, (a.text, b.text), "", _each_rules_out_the_other(a.text, b.text)
        )


def _each_rules_out_the_other(a: str, b: str) -> tuple[Probe, Probe]:
    return Probe(a, b, "contradicted", 0.85), Probe(b, a, "contradicted", 0.85)


def _voiced(statement: Statement) -> str:
    """The model cannot know who "we" or "the company" is."""
    subject = statement.claim.subject
    return f"{subject}: {statement.text}" if subject and subject not in statement.text else statement.text

"""Where one statement rules another out, or makes an exception to it.

The entailment model sees no contradiction in "may": a thing that may happen need not. So an exception is put
to it as a fact, against the absolute's own clause.
"""

from collections.abc import Iterator

from common.english.clauses import clauses
from common.english.lexicon import CONDITION, HEDGE, is_negated, phrases
from common.english.quantities import find_quantities
from common.english.tokens import stems, words
from research.conflicts.statements import Probe, Statement, Suspicion
from research.evidence.ranking import OCCASION

_SWEEPING = phrases(
    r"""all, every\w*, always, never, any(?:one|body|thing|where| kind), no(?! longer than| more| later),
    none, nobody, nothing, (?<!not )only, solely, permanently, forever, for good, immediately, as soon as,
    entirely, completely, 100 ?%, cannot, can't"""
)
_UNIVERSAL = phrases(r"all, every\w*, always, any\w*, no(?! longer)")
_MAY = phrases("(?-i:may|might|could)(?! not| only| never)")
_PROVISO = phrases(
    r"""other than, apart from, subject to, without (?:\w+ ){0,4}(?:consent|permission),
    as (?:described|set out|explained|provided) (?:in|below|elsewhere)"""
)
_EVENT = phrases("if")

# Cosines of two sentences. The model loses its way in long ones, which must therefore be closer.
_RELATED, _CLOSE, _PARAPHRASE = 0.3, 0.55, 0.65
_SHORT = 24


def is_sweeping(text: str) -> bool:
    """Whether it allows no exception, and makes none itself."""
    excepts = _PROVISO.search(text) or CONDITION.search(_EVENT.sub("", text))
    return bool(_SWEEPING.search(text) or is_negated(text)) and not (excepts or HEDGE.search(text))


def may_except(rule: str, other: str) -> bool:
    """Whether they have the form of an absolute and its exception: "never", and "we may" in any case."""
    reserves = any(words(other[: may.start()])[-1:] != ["you"] for may in _MAY.finditer(other))
    return reserves and not CONDITION.search(other) and bool(_SWEEPING.search(rule))


def exception_probes(rule: str, other: str) -> list[Probe]:
    """Any one of them shows that `other` makes an exception to the rule."""
    marked = [
        (clause, mark) for clause in clauses(rule) if (mark := _SWEEPING.search(clause)) or is_negated(clause)
    ]
    fact = f"{_MAY.sub('will', other).rstrip('.')}."
    is_specific = HEDGE.search(other) or is_negated(other) or find_quantities(other)
    if not is_specific and _on_other_occasions(rule, other):
        return []
    probes = []
    for clause, mark in marked[:2]:
        # Of "it is deleted and it can never be restored", the second half is the absolute.
        joint = clause.rfind(" and ", 0, mark.start()) if mark else -1
        own = (
            clause[joint + 5 :]
            if mark and joint > 0 and len(clause[joint : mark.start()].split()) > 2
            else clause
        )
        probes.append(
            Probe(fact, f"{own.rstrip('.')}.", "contradicted", 0.75 if mark and is_specific else 0.97)
        )
    return probes


def exceptions(a: Statement, b: Statement, similarity: float) -> Iterator[Suspicion]:
    is_short = max(len(words(s.text)) for s in (a, b)) <= _SHORT
    if similarity < (_RELATED if is_short else _CLOSE):
        return
    # Talk is full of "no" and "all" that lay down no rule.
    if _both_deny(a, b) or (a.is_spoken and b.is_spoken and (a.voice == b.voice or similarity < _CLOSE)):
        return
    shares_a_word = not set(stems(a.text)).isdisjoint(stems(b.text))
    for rule, other in ((a, b), (b, a)):
        if similarity < _CLOSE and not (shares_a_word or _UNIVERSAL.search(rule.text)):
            continue
        if not (is_short or may_except(rule.text, other.text)):
            continue
        says_so_itself = rule.voice == other.voice and other.source.excerpt in (rule.source.context or "")
        if is_sweeping(rule.text) and not says_so_itself and not _keeps_within(rule, other):
            absolute = _SWEEPING.search(rule.text) or HEDGE.search(other.text)
            if absolute or (similarity >= _RELATED + 0.1 and not is_negated(other.text)):
                for probe in exception_probes(rule.text, other.text):
                    yield Suspicion("exception" if absolute else "contradiction", rule, other, (probe,))


def contradictions(a: Statement, b: Statement, similarity: float) -> Iterator[Suspicion]:
    """Two accounts of one matter, of which each rules out the other."""
    is_short = max(len(words(s.text)) for s in (a, b)) <= _SHORT
    reserved = any(
        HEDGE.search(s.text) or CONDITION.search(s.text) or _PROVISO.search(s.text) for s in (a, b)
    )
    if _both_deny(a, b) or (similarity < _PARAPHRASE and _on_other_occasions(a.text, b.text)):
        return
    if similarity >= (_CLOSE if is_short and a.voice != b.voice else _PARAPHRASE + 0.1) and not reserved:
        probes = Probe(a.said, b.said, "contradicted", 0.9), Probe(b.said, a.said, "contradicted", 0.9)
        yield Suspicion("contradiction", a, b, probes)


def _both_deny(a: Statement, b: Statement) -> bool:
    """The entailment model takes two refusals of different things for a contradiction."""
    return all(is_negated(s.text) and not HEDGE.search(s.text) and len(clauses(s.said)) < 2 for s in (a, b))


def _on_other_occasions(one: str, other: str) -> bool:
    these, those = (set(stems(" ".join(OCCASION.findall(text)))) for text in (one, other))
    return bool(these and those) and these.isdisjoint(those)


def _keeps_within(rule: Statement, other: Statement) -> bool:
    """A period inside the rule's own deadline is a stage, and no exception."""
    deadlines = [figure.value for figure in find_quantities(rule.source.excerpt) if figure.unit == "day"]
    periods = [figure.value for figure in other.figures if figure.unit == "day"]
    return bool(deadlines and periods) and max(periods) <= max(deadlines)

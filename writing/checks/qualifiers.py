"""Hedges, conditions and exceptions must survive, in any wording.

A qualifier counts only where the sentence restates the words that it governs.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from writing.checks import vocabulary
from writing.checks.cases import Fault, dropped, in_quotes
from writing.checks.reading import Reading, Restated, clauses
from writing.checks.words import phrase_at, stems

_SIDE_REMARK = re.compile(
    r"(?:\(|\b(?:which|that|who|as|if|when|where|because|including|unless|any \w+(?: \w+)?) )(?:[\w’']+ ){0,3}$"
)


def lost_qualifiers(reading: Reading) -> Iterator[Fault]:
    for clause in reading.restated:
        for rule in (_hedges, _sourcing, _conditions, _exceptions, _silence):
            yield from rule(clause, reading)
    yield from _exception_that_follows(reading)


def _hedges(clause: Restated, reading: Reading) -> Iterator[Fault]:
    counterpart = _counterpart(clause, reading)
    for hedge in vocabulary.HEDGES:
        for match in hedge.said.finditer(clause.text):
            if _governs(match, hedge.reach, clause) and not hedge.kept.search(counterpart):
                yield dropped(match[0])


def _counterpart(clause: Restated, reading: Reading) -> str:
    """The part of the sentence that answers to this clause, so that one "may" cannot stand in for two."""
    parts = clauses(reading.statement)
    best = max(parts, key=lambda part: len(stems(part) & clause.shared), default="")
    stands_alone = best is parts[0] or re.search(r"\b(?:will|does|is|are|must|but)\b|^\w+s\b", best)
    if len(parts) > 1 and len(stems(best) & clause.shared) >= 2 and stands_alone and not reading.case.inferred:
        return best
    return reading.told


def _governs(match: re.Match[str], reach: int, clause: Restated) -> bool:
    before, after = clause.text[: match.start()], clause.text[match.end() :]
    if reach:
        next_words = re.split(r"[,;.]| (?:of(?! the| our| your)|to|in|that|as|for)\b", after, maxsplit=1)[0]
        return bool(stems(" ".join(next_words.split()[:reach]) or after[:30]) & clause.shared) or not stems(before)
    if _is_aside(match, clause):
        return False
    if (stems(after) or stems(before)) & clause.shared - (stems(before) if stems(after) else frozenset()):
        return True
    # With none of the words after it restated, it still governs a free rewording of the main verb.
    return len(stems(before)) <= 4 and "," not in before.partition(", ")[2] and len(clause.shared) <= 2


def _is_aside(match: re.Match[str], clause: Restated) -> bool:
    """Whether the word stands in a side remark ("which may include…") that the sentence hardly touches."""
    before = clause.text[: match.start()]
    opener = _SIDE_REMARK.search(before[-80:])
    if not opener or not stems(before.removesuffix(opener[0])) & clause.shared:
        return False
    remark = stems(phrase_at(clause.text, match.end())) - stems(before)
    return len(remark & clause.shared) < max(1, len(remark) / 3)


def _sourcing(clause: Restated, reading: Reading) -> Iterator[Fault]:
    """One party's word, reported as fact."""
    sourced = vocabulary.ALLEGATION.search(clause.text) or (
        reading.is_excerpt and vocabulary.HEARSAY.search(clause.text)
    )
    if not sourced or vocabulary.SOURCING_KEPT.search(reading.case.sentence):
        return
    teller = stems(re.split(r"[,;]", clause.text[: sourced.start()])[-1])
    hearsay = sourced.re is vocabulary.HEARSAY
    if hearsay and (teller & stems(reading.case.sentence) or not clause.shared - teller):
        return
    if hearsay or _governs(sourced, 0, clause):
        yield Fault(f"States as fact what the passage only reports ({in_quotes([sourced[0]])}).", (), (sourced[0],))


def _conditions(clause: Restated, reading: Reading) -> Iterator[Fault]:
    if vocabulary.CONDITION_KEPT.search(reading.told):
        return
    for match in vocabulary.CONDITION.finditer(clause.text):
        condition = phrase_at(clause.text, match.start())
        if not clause.echoes(condition, reading.told) and not _is_aside(match, clause):
            yield Fault(f"Drops the condition {in_quotes([condition])}.", (), (condition,))


def _exceptions(clause: Restated, reading: Reading) -> Iterator[Fault]:
    if vocabulary.EXCEPTION_KEPT.search(reading.told):
        return
    for match in vocabulary.EXCEPTION.finditer(clause.text):
        exception = phrase_at(clause.text, match.start())
        if not clause.echoes(exception, reading.told):
            yield Fault(f"Drops the exception {in_quotes([exception])}.", (), (exception,))


def _exception_that_follows(reading: Reading) -> Iterator[Fault]:
    """ "…for a year. This does not apply to schools." """
    if vocabulary.EXCEPTION_KEPT.search(reading.told):
        return
    for line, following in pairwise(reading.lines):
        excepts = line is reading.basis[0] and vocabulary.EXCEPTION_FOLLOWS.match(following.text)
        if excepts and not (following.stems - line.stems) & reading.stems:
            yield Fault(f"Drops the exception {in_quotes([following.text])}.", (), (following.text,))


def _silence(clause: Restated, reading: Reading) -> Iterator[Fault]:
    silent = vocabulary.SILENCE.search(clause.text)
    if not silent or vocabulary.SILENCE_KEPT.search(reading.told) or stems(silent[0]) & reading.stems:
        return
    if (stems(clause.text[silent.end() :]) or stems(clause.text)) & clause.shared or len(reading.lines) == 1:
        reason = f"The passage leaves this open ({in_quotes([silent[0]])}), and the sentence states it as fact."
        yield Fault(reason, (), (silent[0],))

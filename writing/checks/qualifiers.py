"""Hedges, conditions, exceptions and scope must survive, in any wording.

A qualifier counts only where the sentence restates the words that it governs.
"""

import re
from collections.abc import Iterator

from writing.checks import vocabulary
from writing.checks.cases import Fault, dropped, in_quotes
from writing.checks.reading import Line, Reading, clauses, cover
from writing.checks.words import WORD, stem, stems

_SHOWN_WORDS = 12
_END_OF_PHRASE = re.compile(r"[,;:()—–]|\.(?:\s|$)| (?=(?:we|then) (?:will|may|can)\b)|$")
_LIMITING = re.compile(
    r"(?:free|paid|paying|premium|pro|basic|business|enterprise|corporate|personal|trial|inactive|dormant|new|"
    r"existing|eligible|registered|verified|qualifying|older|elderly|young|younger|pregnant|healthy|obese|"
    r"overweight|diabetic|postmenopausal|adult|male|female|rural|urban|public|private|small|large|senior|"
    r"(?:low|high|full|part|first)-\w+|\w+-(?:tier|plan|based|aged)|hospitali[sz]ed|unvaccinated|vaccinated|"
    r"primary|secondary|permanent|temporary|domestic|international|salaried|hourly|(?-i:[A-Z]\w+)(?<=\w\w))",
    re.IGNORECASE,
)
_LIMITED_AFTER = re.compile(
    r" (?:(?:located |living |based |residing )?(?:in|on|outside) (?:the |an? |our )?(?:[A-Z]\w+|free|paid)(?: [A-Z]\w+)*"
    r"|(?:aged|over|under|older than|younger than) (?:the age of )?\d+|(?:who|with|whose|earning) [\w ’'$£€-]{3,60})"
)


def lost_qualifiers(reading: Reading) -> Iterator[Fault]:
    parts = [
        Line(clause, stems(clause), lead_in=line.lead_in)
        for line in reading.basis
        for clause in clauses(line.text)
    ]
    drawn_on = cover(reading.stems, parts, limit=5, least_gain=2)
    for part in drawn_on:
        others = frozenset().union(*(other.stems for other in drawn_on if other is not part))
        own = (reading.stems & part.stems) - others
        if own or len(drawn_on) == 1:
            text = f"{part.lead_in} {part.text}".strip()
            yield from _hedges(text, own, reading)
            yield from _conditions(text, reading)
            yield from _exceptions(text, reading)
            yield from _scope(text, reading)
            yield from _silence(text, own, reading)
    yield from _exception_that_follows(reading)


def _hedges(clause: str, own: frozenset[str], reading: Reading) -> Iterator[Fault]:
    restating = _restating(clause, reading)
    for hedge in vocabulary.HEDGES:
        for match in hedge.said.finditer(clause):
            governed = _governed(clause, match, hedge.reach)
            applies = governed & own or (
                not hedge.reach and _is_main(clause, match) and not own - stems(clause[: match.start()])
            )
            if applies and not _is_aside(clause, match, own) and not hedge.kept.search(restating):
                yield dropped(match[0])


def _restating(clause: str, reading: Reading) -> str:
    """The part of the sentence that answers to this clause, so that one "may" cannot stand in for two."""
    parts = clauses(reading.statement)
    wanted = stems(clause)
    best = max(parts, key=lambda part: len(stems(part) & wanted), default="")
    is_own_clause = len(parts) > 1 and len(stems(best) & wanted) >= 2
    is_flat = re.search(r"\b(?:will|does|always|must)\b", best) or best is parts[0]
    return (
        best
        if is_own_clause and is_flat and not reading.case.inferred
        else f"{reading.case.lead} {reading.statement}"
    )


def _governed(clause: str, match: re.Match[str], reach: int) -> frozenset[str]:
    after = clause[match.end() :]
    if reach:
        return stems(" ".join(re.split("[,;.]", after)[0].split()[:reach]))
    return stems(after) or stems(clause)


def _is_main(clause: str, match: re.Match[str]) -> bool:
    """Near the start, so that it governs whatever a free rewording says."""
    return len(stems(clause[: match.start()])) <= 4


def _is_aside(clause: str, match: re.Match[str], own: frozenset[str]) -> bool:
    """Whether the word stands in a side remark ("which may include…") that the sentence hardly touches."""
    opener = re.search(
        r"(?:\(|\b(?:which|that|who|as|if|when|where|including|unless|any \w+(?: \w+)?) )(?:[\w’']+ ){0,3}$",
        clause[: match.start()],
    )
    if not opener or not stems(clause[: opener.start()]) & own:
        return False
    remark = stems(_phrase(clause, match.end())) - stems(clause[: match.start()])
    return len(remark & own) < max(1, len(remark) / 3)


def _phrase(clause: str, start: int) -> str:
    """From `start` to the next pause."""
    end = _END_OF_PHRASE.search(clause, start + 1)
    return clause[start : end.start() if end else None]


def _shown(phrase: str) -> str:
    return " ".join(phrase.split()[:_SHOWN_WORDS])


def _restates(phrase: str, clause: str, reading: Reading) -> bool:
    """Whether the sentence has enough of the words that only this phrase of the clause has."""
    distinct = stems(phrase) - stems(clause.replace(phrase, " "))
    return bool(distinct) and len(distinct & stems(reading.statement)) >= len(distinct) / 3


def _conditions(clause: str, reading: Reading) -> Iterator[Fault]:
    if vocabulary.CONDITION_KEPT.search(f"{reading.case.lead} {reading.statement}"):
        return
    for match in vocabulary.CONDITION.finditer(clause):
        condition = _phrase(clause, match.start())
        if not _restates(condition, clause, reading) and not _is_aside(clause, match, reading.stems):
            yield Fault(f"Drops the condition {in_quotes([_shown(condition)])}.", (), (condition,))


def _exceptions(clause: str, reading: Reading) -> Iterator[Fault]:
    for match in vocabulary.EXCEPTION.finditer(clause):
        exception = _phrase(clause, match.start())
        if not vocabulary.EXCEPTION_KEPT.search(reading.statement) and not _restates(
            exception, clause, reading
        ):
            yield Fault(f"Drops the exception {in_quotes([_shown(exception)])}.", (), (exception,))


def _exception_that_follows(reading: Reading) -> Iterator[Fault]:
    if vocabulary.EXCEPTION_KEPT.search(reading.statement):
        return
    for line, following in zip(reading.lines, reading.lines[1:], strict=False):
        excepts = line is reading.basis[0] and vocabulary.EXCEPTION_FOLLOWS.match(following.text)
        if excepts and not (following.stems - line.stems) & reading.stems:
            yield Fault(f"Drops the exception {in_quotes([_shown(following.text)])}.", (), (following.text,))


def _scope(clause: str, reading: Reading) -> Iterator[Fault]:
    """Said of some people, or of mice, and reported of all."""
    told = f"{reading.case.lead} {reading.statement}"
    narrow = vocabulary.NARROW_GROUP.search(clause)
    if narrow and not vocabulary.NARROW_GROUP_KEPT.search(told):
        yield Fault(f"The passage speaks only of {in_quotes([narrow[0]])}.", (), (narrow[0],))
    if _limits(told, reading) or vocabulary.SOME.search(told):
        return
    for limit in _limits(clause, reading):
        group = vocabulary.GROUP.search(limit)
        words = stems(limit) - stems(group[0] if group else "")
        if words and not words & stems(told) and _is_general(clause, limit, told):
            yield Fault(f"The passage speaks only of {in_quotes([_shown(limit)])}.", (), (limit,))


def _limits(text: str, reading: Reading) -> list[str]:
    """Each group of people or accounts that the text narrows: "free accounts", "users in Brazil"."""
    found = []
    for group in vocabulary.GROUP.finditer(text):
        before = WORD.findall(text[max(0, group.start() - 40) : group.start()])[-1:]
        adjacent = re.search(r"[\w-]+ $", text[max(0, group.start() - 40) : group.start()])
        word = adjacent[0].strip() if adjacent and before else ""
        if stem(word) and stem(word) not in stems(" ".join(reading.speakers)) and _LIMITING.fullmatch(word):
            found.append(f"{word} {group[0]}")
        elif after := _LIMITED_AFTER.match(text, group.end()):
            found.append(group[0] + after[0])
    return found


def _is_general(clause: str, limit: str, told: str) -> bool:
    """Whether the limit bounds the whole clause, or the sentence speaks of the same people without it."""
    before = clause[: clause.find(limit)]
    bounds_all = len(before.split()) <= 1 or re.search(
        r"\b(?:for|among|on|in|to) (?:\w+ ){0,2}$", before, re.I
    )
    return bool(bounds_all or stems(limit) & stems(told))


def _silence(clause: str, own: frozenset[str], reading: Reading) -> Iterator[Fault]:
    silent = vocabulary.SILENCE.search(clause)
    if silent and not vocabulary.SILENCE_KEPT.search(reading.statement):
        unsaid = stems(clause[silent.end() :]) or stems(clause)
        if unsaid & own:
            reason = f"The passage leaves this open ({in_quotes([silent[0]])}), and the sentence states it as fact."
            yield Fault(reason, (), (silent[0],))

"""Words a reading as the premise and the hypothesis that the entailment model is given.

The model cannot tell that "we" is Acme, so the speaker is named on both sides.
"""

import re
from collections.abc import Iterator

from writing.checks.alignment import Line, Reading, clauses
from writing.checks.attribution import beyond_attribution
from writing.checks.words import stems

_FIRST_PERSON = re.compile(
    r"\b(?:(?P<whose>[Oo]ur|OUR|[Mm]y)|[Ww]e|WE|us|me|(?<![A-Z]\w\w )I(?= [a-z]|['’]))\b"
    r"(?:['’](?P<verb>ll|re|ve|m))?"
)
_CONTRACTED = {"ll": " will", "re": " is", "ve": " has", "m": " is", None: ""}
_THE_SPEAKER = re.compile(r"^[Ii]t\b(?! (?:is \w+ (?:to|that)|seems))|\b[Tt]he (?:company|firm)\b")
_LONG_QUOTATION = re.compile(r"[“\"](?:[^\s“”\"]+ ){4}[^“”\"]+[”\"]")
_CONJUNCTION = re.compile(r"^(?:but|while|whereas|although|though|however|yet),? ")
_HAS_A_SUBJECT = re.compile(r"(?!(?:will|may|must|can|does|do|is|are)\b)(?:[A-Z]|\w+ (?!the |an? )|it\b)")


def question(reading: Reading) -> tuple[str, str]:
    return _asked(reading, f"{reading.case.lead} {reading.statement}")


def clause_questions(reading: Reading) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each part that is mostly the sentence's own words, as a true remainder can carry it along."""
    if not (reading.english and reading.is_excerpt):
        return
    outside = _LONG_QUOTATION.sub("this", reading.statement)
    if outside != reading.statement and beyond_attribution(outside, reading.known):
        frame = max(_LONG_QUOTATION.split(reading.statement), key=len).strip(" ,:.")
        premise, hypothesis = _asked(reading, re.sub(r"(?<!say)(?<!says): this", "", outside))
        yield frame, (f"{' and '.join(reading.speakers) or 'The source'} says this: {premise}", hypothesis)
    elif len(parts := clauses(reading.statement)) > 1:
        for part in parts:
            clause = _CONJUNCTION.sub("", part).strip(" .")
            new = beyond_attribution(clause, reading.known)
            if len(new) >= max(2, len(stems(clause)) / 2) and _HAS_A_SUBJECT.match(clause):
                yield clause, _asked(reading, clause)


def _asked(reading: Reading, statement: str) -> tuple[str, str]:
    hypothesis = re.sub(r"[“”]", "", statement).strip(' "')
    if len(reading.speakers) > 1:
        premise = " ".join(f"{line.speaker} says: {_voiced(line)}" for line in reading.window)
    else:
        premise = " ".join(_voiced(line) for line in reading.window)
    if len(reading.speakers) == 1:
        speaker = reading.speakers[0]
        if _FIRST_PERSON.search(reading.evidence):
            hypothesis = _THE_SPEAKER.sub(lambda _: speaker, _in_third_person(hypothesis, speaker))
        if stems(speaker) & stems(hypothesis) and not stems(speaker) & stems(premise):
            premise = f"{speaker}: {premise}"
    return premise, hypothesis[:1].upper() + hypothesis[1:].rstrip(",.") + "."


def _voiced(line: Line) -> str:
    text = line.text if re.search(r"\W$", line.text) else f"{line.text}."
    return _in_third_person(text, line.speaker) if line.speaker else text


def _in_third_person(text: str, speaker: str) -> str:
    return _FIRST_PERSON.sub(lambda we: speaker + ("'s" if we["whose"] else _CONTRACTED[we["verb"]]), text)

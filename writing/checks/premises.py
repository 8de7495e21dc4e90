"""Words a reading as the premise and the hypothesis that the entailment model is given.

The model cannot tell that "we" is Acme, or that 970 basis points are nearly ten points, so code says so.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from common.english.attribution import outside_quotations
from common.english.clauses import clauses
from common.english.lexicon import SPEECH
from common.local_models import embed
from common.supporting_lines import MOST_WORDS, Lines
from writing.checks.alignment import Line, Reading
from writing.checks.frames import beyond_attribution
from writing.checks.overlap import stem_set
from writing.checks.rules import dates, figures

Question = tuple[str, str]

_FIRST_PERSON = re.compile(
    r"\b(?:(?P<whose>[Oo]ur|OUR|[Mm]y)|[Ww]e|WE|us|me|(?<![A-Z]\w\w )I(?= [a-z]|['’]))\b"
    r"(?:['’](?P<verb>ll|re|ve|m))?"
)
_CONTRACTED = {"ll": " will", "re": " is", "ve": " has", "m": " is", None: ""}
_THE_COMPANY = re.compile(r"\b[Tt]he (?:company|firm)\b")
_THE_SPEAKER = re.compile(rf"^[Ii]t\b(?! (?:is \w+ (?:to|that)|seems))|{_THE_COMPANY.pattern}")
_PRONOUN_SPEAKS = re.compile(rf"\b(?:[Hh]e|[Ss]he)(?= (?:\w+ )?{SPEECH.pattern})")
_LEANS_BACK = re.compile(r"\W*(?:He|She|It|They|Th(?:is|at|ese|ose)|His|Her|Its|Their|But|However|Such)\b")
_LONG_QUOTATION = re.compile(r"[“\"](?:[^\s“”\"]+ ){4}[^“”\"]+[”\"]")
_CONJUNCTION = re.compile(r"^(?:but|while|whereas|although|though|however|yet),? ")
_HAS_A_SUBJECT = re.compile(r"(?!(?:will|may|must|can|does|do|is|are)\b)(?:[A-Z]|\w+ (?!the |an? )|it\b)")
_HESITATION = re.compile(r"\b(?:[Uu][hm]|erm?) (?:, )?|\b([a-z]+) (?=\1 )")
_COMPARED_BY_MEANING = 60
_FURTHEST = 8


def first_lines(reading: Reading) -> list[Line]:
    """What is cited, and of its context what it leans on or what has more of the sentence's words."""
    lines = [line for line in reading.lines if line.cited]
    is_one_long_passage = len(reading.case.passages) == 1 and _length(lines) > MOST_WORDS // 3
    if is_one_long_passage or _length(lines) > MOST_WORDS * 1.2:
        lines = _bearing_on(reading.told, lines)
    chosen = set(lines)
    missing = reading.stems.difference(*(line.stems for line in lines))
    for line, following in pairwise(reading.lines):
        leads = following in lines and following.paragraph == line.paragraph
        if leads and _LEANS_BACK.match(following.text) and _length([*chosen, line]) <= MOST_WORDS:
            chosen.add(line)
    for line in reading.lines:
        if not line.cited and len(missing & line.stems) > 1 and _length([*chosen, line]) <= MOST_WORDS:
            chosen.add(line)
            missing -= line.stems
    lead_ins = " ".join({words for line in chosen for words in (line.lead_in, line.passage.lead_in)})
    lines = [line for line in reading.lines if line in chosen or (not line.cited and line.text in lead_ins)]
    # Turns lean on each other, so a short exchange is read whole.
    is_short = _length(reading.lines) <= MOST_WORDS
    return reading.lines if is_short and reading.is_of_an_exchange else lines


def wider_lines(reading: Reading, first: list[Line]) -> list[Line]:
    """With as many of their neighbours as there is room for, the nearest first."""
    places = [row for row, line in enumerate(reading.lines) if line in first]
    chosen, room = set(places), MOST_WORDS - _length(first)
    read = {line.text for line in first}
    for distance in range(1, _FURTHEST + 1):
        for row in (place + step for place in places for step in (-distance, distance)):
            is_new = 0 <= row < len(reading.lines) and reading.lines[row].text not in read
            if is_new and (length := _length([reading.lines[row]])) <= room:
                chosen.add(row)
                read.add(reading.lines[row].text)
                room -= length
    return [reading.lines[row] for row in sorted(chosen)]


def _length(lines: Sequence[Line]) -> int:
    return sum(len(line.text.split()) for line in lines)


def _bearing_on(statement: str, lines: list[Line]) -> list[Line]:
    index = Lines([line.text for line in lines])
    rows = index.shortlist(statement, _COMPARED_BY_MEANING)
    vectors = embed([statement, *(lines[row].text for row in rows)])
    likeness = dict(zip(rows, (vectors[1:] @ vectors[0]).tolist(), strict=True))
    return [lines[row] for row in index.bearing_on(statement, likeness)]


def question(reading: Reading, lines: list[Line]) -> Question:
    """That somebody said a thing does not make it so. Where both sides only report it, both say who spoke."""
    source = reading.basis[0] if reading.basis else None
    if source and source.speaker and source.passage.voice == "reported" and reading.sets_attribution_aside:
        return _asked(reading, lines, f"{source.speaker} said {reading.told}")
    return _asked(reading, lines, reading.told)


def part_questions(reading: Reading, lines: list[Line]) -> Iterator[tuple[str, Question]]:
    """Each part that is mostly the sentence's own words, as a true remainder can carry it along."""
    if not (reading.english and reading.is_excerpt):
        return
    outside = _LONG_QUOTATION.sub("this", reading.statement)
    if outside != reading.statement and beyond_attribution(outside, reading.known):
        frame = max(_LONG_QUOTATION.split(reading.statement), key=len).strip(" ,:.")
        premise, hypothesis = _asked(reading, lines, re.sub(r"(?<!say)(?<!says): this", "", outside))
        yield frame, (f"{' and '.join(reading.speakers) or 'The source'} says this: {premise}", hypothesis)
    elif len(parts := clauses(reading.statement)) > 1:
        for part in parts:
            clause = _CONJUNCTION.sub("", part).strip(" .")
            new = beyond_attribution(clause, reading.known)
            if len(new) >= max(2, len(stem_set(clause)) / 2) and _HAS_A_SUBJECT.match(clause):
                yield clause, _asked(reading, lines, clause)


def _asked(reading: Reading, lines: list[Line], statement: str) -> Question:
    hypothesis = re.sub(r"[“”]", "", statement).strip(' "')
    glosses = [*figures.glosses(reading), *dates.glosses(reading)] if reading.english else []
    speakers = list(dict.fromkeys(line.speaker for line in lines if line.speaker))
    if not speakers and (company := _THE_COMPANY.search(hypothesis)):
        lines = [replace(line, text=_in_third_person(line.text, company[0].lower())) for line in lines]
    turns = []
    for (speaker, voice), run in groupby(_with_turns(lines), _voice_of):
        spoken = list(run)
        text = " ".join(
            _voiced(line, [gloss[1:] for gloss in glosses if gloss[0].stems == line.stems]) for line in spoken
        )
        passage = spoken[0].passage
        role = f", {passage.role}" if stem_set(passage.role) & stem_set(hypothesis) - stem_set(text) else ""
        is_unnamed = stem_set(speaker) & stem_set(hypothesis) and not stem_set(speaker) & stem_set(text)
        if speaker and (role or is_unnamed or voice == "turn" or (voice == "own" and len(speakers) > 1)):
            text = f"{speaker}{role}: {text}"
        turns.append(f"{passage.scope}: {text}" if passage.scope else text)
    is_one_voice = len(speakers) == 1 and all(line.passage.voice == "own" for line in lines)
    if is_one_voice and _FIRST_PERSON.search(reading.evidence):
        hypothesis = _THE_SPEAKER.sub(lambda _: speakers[0], _in_third_person(hypothesis, speakers[0]))
    return " ".join(turns), hypothesis[:1].upper() + hypothesis[1:].rstrip(",.") + "."


def _with_turns(lines: list[Line]) -> Iterator[Line]:
    """A line that is taken from the middle of a turn says whose it is."""
    speaking = ""
    for line in lines:
        is_cut_off = line.turn_of and line.turn_of != speaking
        yield replace(line, text=f"{line.turn_of}: {line.text}") if is_cut_off else line
        speaking = line.turn_of or line.text.partition(": ")[0].strip(" .")


def _voice_of(line: Line) -> tuple[str, str]:
    """The question that leads to a turn is not the words of whoever answers it."""
    is_question = line.passage.voice == "turn" and not line.cited and line.text in line.passage.lead_in
    return "" if is_question else line.speaker, line.passage.voice


def _voiced(line: Line, glosses: list[tuple[str, str]]) -> str:
    text = line.text if re.search(r"\W$", line.text) else f"{line.text}."
    for words, gloss in dict(glosses).items():
        text = text.replace(words, f"{words} ({gloss})", 1)
    if not line.speaker or line.passage.voice == "turn":
        return _HESITATION.sub("", text)
    if line.passage.voice == "reported":
        return _PRONOUN_SPEAKS.sub(lambda _: line.speaker, text, 1) if line.cited else text
    return _in_third_person(text, line.speaker)


def _in_third_person(text: str, speaker: str) -> str:
    """Within quotation marks, "we" is somebody else."""
    own = outside_quotations(text)

    def named(we: re.Match[str]) -> str:
        is_quoted = own[we.start()] == " "
        return we[0] if is_quoted else speaker + ("'s" if we["whose"] else _CONTRACTED[we["verb"]])

    return _FIRST_PERSON.sub(named, text)

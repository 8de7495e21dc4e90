"""Whether the passages bear out what the rules could not fault, by the model's reading of them."""

import re
from dataclasses import dataclass

from common.english.accusations import WRONGDOING, accusation
from common.english.clauses import phrase_at
from common.english.lexicon import ABSOLUTE, NEGATION
from common.english.tokens import tokens
from common.local_models import Cache, Entailment, close_reading_model, entail
from writing.checks.alignment import SUMMARISED, Line, Reading
from writing.checks.cases import Fault, in_quotes
from writing.checks.overlap import stem_set
from writing.checks.premises import first_lines, part_questions, question, wider_lines
from writing.checks.rules.names import names
from writing.checks.rules.quotations import QUOTATION

# The model is all but certain of a faithful rewording of one short sentence, so there any hesitation is a
# warning. Of a sentence that draws on several, it is often no more than fairly sure.
_ENOUGH = 0.6
_ENOUGH_FOR_A_SHORT_PASSAGE = 0.95
# More of the source can supply what was missing. It also gives a wrong sentence a second chance.
_ENOUGH_AT_A_SECOND_READING = 0.75
_ENOUGH_TO_DECIDE = 0.8
_RULED_OUT = 0.05
_DOUBTED = 0.4
_SHORT_WORDS = 45
_SURE = 0.99
_ENOUGH_FOR_A_PART = 0.1
_CONTRADICTED = 0.6
_SHOWN_WORDS = 5
_NEGATED_WORDS = 3
_BRACKET = re.compile(r"\[[^\[\]]*\w[^\[\]]*\]")

SAME_WORDS = "The passage has these words, but does not say this."


@dataclass
class _Hearing:
    reading: Reading
    lines: list[Line]
    score: Entailment
    enough: float

    @property
    def passes(self) -> bool:
        return self.score.entailed >= self.enough

    @property
    def is_undecided(self) -> bool:
        """Neither a close rewording nor an accusation gets the benefit of the doubt."""
        is_open = self.score.entailed >= _RULED_OUT and self.score.contradicted < _DOUBTED
        return is_open and self.enough == _ENOUGH and not accusation(self.reading.statement)


def _enough(reading: Reading, lines: list[Line]) -> float:
    is_short = sum(len(line.text.split()) for line in lines) <= _SHORT_WORDS and len(lines) < SUMMARISED
    rewords_one = len(reading.basis) == len(reading.case.passages) == 1
    return _ENOUGH_FOR_A_SHORT_PASSAGE if is_short and rewords_one else _ENOUGH


def doubts(readings: list[Reading], cache: Cache | None) -> list[list[Fault]]:
    """A fault, or none, for each reading."""
    model = close_reading_model()
    lines = [first_lines(reading) for reading in readings]
    scores = entail(list(map(question, readings, lines)), cache, model)
    hearings = list(map(_Hearing, readings, lines, scores, map(_enough, readings, lines)))

    # The smaller model errs differently, so it is asked wherever the larger one hesitates.
    hesitant = [x for x in hearings if model and (x.score.entailed < _SURE if x.passes else x.is_undecided)]
    second = entail([question(x.reading, x.lines) for x in hesitant], cache)
    for hearing, score in zip(hesitant, second, strict=True):
        if score.contradicted >= _CONTRADICTED if hearing.passes else score.entailed >= _ENOUGH_TO_DECIDE:
            hearing.score = score

    open_ones = [x for x in hearings if not x.passes and x.score.contradicted < _DOUBTED]
    wider = [(x, more) for x in open_ones if (more := wider_lines(x.reading, x.lines)) != x.lines]
    again = entail([question(x.reading, more) for x, more in wider], cache, model)
    for (hearing, more), score in zip(wider, again, strict=True):
        if score.entailed >= max(hearing.enough, _ENOUGH_AT_A_SECOND_READING):
            hearing.lines, hearing.score = more, score

    faults = [_added_wrong(x) if x.passes else [_fault(x.reading, x.score)] for x in hearings]
    asked = [
        (found, part, pair)
        for x, found in zip(hearings, faults, strict=True)
        if not found and len(x.reading.case.passages) < SUMMARISED
        for part, pair in part_questions(x.reading, wider_lines(x.reading, x.lines))
    ]
    for (found, part, _), score in zip(asked, entail([pair for *_, pair in asked], cache), strict=True):
        if score.entailed < _ENOUGH_FOR_A_PART:
            found.append(_unconfirmed(f"The passage does not bear out {in_quotes([part])}.", (part,)))
    return faults


def _added_wrong(hearing: _Hearing) -> list[Fault]:
    """The model takes a disagreement for a charge of lying. It may not pass a wrong that nobody alleges."""
    reading = hearing.reading
    wrong, found = WRONGDOING.search(reading.statement), accusation(reading.statement)
    is_new = wrong and found and found.accused and stem_set(wrong[0]) - reading.known
    if not (wrong and is_new) or any(WRONGDOING.search(x.text) or accusation(x.text) for x in reading.lines):
        return []
    return [Fault(f"Makes an accusation ({in_quotes([wrong[0]])}) that no passage makes.", (wrong[0],))]


def _denials(text: str, other: str) -> list[str]:
    """Its negations of something that the other text speaks of."""
    return [
        match[0]
        for match in NEGATION.finditer(text)
        if stem_set(" ".join(phrase_at(text, match.start()).split()[:_NEGATED_WORDS])) & stem_set(other)
    ]


def groundless_accusation(reading: Reading) -> Fault | None:
    """The reason for a sentence that has failed, if it accuses and its passages do not."""
    found = accusation(reading.statement)
    if found and stem_set(found.words) - reading.known and not any(accusation(x.text) for x in reading.lines):
        return Fault(
            f"Makes an accusation ({in_quotes([found.words])}) that no passage makes.", (found.words,)
        )
    return None


def _fault(reading: Reading, score: Entailment) -> Fault:
    if not reading.english:
        return _unconfirmed(
            "The check reads English, and could not confirm this. Compare it with the passage."
        )
    basis = reading.basis[0].text
    named = " ".join(names(reading.statement)).split()
    new = [word for word in reading.new_words if len(word) > 2 or word in named]
    ours, theirs = NEGATION.findall(reading.statement), _denials(basis, reading.statement)
    # The model also calls a sentence contradicted when it is about something else.
    if score.contradicted >= _CONTRADICTED and len(reading.stems & reading.known) >= len(reading.stems) / 2:
        if bool(ours) != bool(theirs) and len(new) <= 1 and not (ours and NEGATION.search(basis)):
            return Fault("The passage says the opposite.", (*ours, *new), tuple(theirs or [basis]), True)
        return Fault("The passage says otherwise.", tuple(new or [reading.statement]), (basis,), True)
    if fault := groundless_accusation(reading):
        return fault
    if brackets := [x for quoted in QUOTATION.findall(reading.statement) for x in _BRACKET.findall(quoted)]:
        reason = f"The quotation adds {in_quotes(brackets)}, which the passage does not bear out."
        return Fault(reason, tuple(brackets), (basis,))
    if ours and not NEGATION.search(reading.evidence):
        reason = f"Says {in_quotes(ours)}, but the passage denies no such thing. Its silence is not a denial."
        return Fault(reason, (*ours, *new), (basis,))
    if len(new) > _SHOWN_WORDS:
        return _unconfirmed("The nearest passage does not bear this out.", tuple(new), basis)
    # "All" has no stem of its own, and "strictest" has that of "strict".
    written = set(tokens(f"{reading.evidence} {' '.join(reading.speakers)}"))
    absolutes = [tokens(word)[-1] for word in ABSOLUTE.findall(reading.statement)]
    if new := new or [word for word in absolutes if word not in written]:
        reason = f"The passage does not bear this out. Look at {in_quotes(new)}, which it does not have."
        return _unconfirmed(reason, tuple(new), basis)
    return _unconfirmed(SAME_WORDS, (reading.statement,), basis)


def _unconfirmed(reason: str, marks: tuple[str, ...] = (), basis: str = "") -> Fault:
    return Fault(reason, marks, (basis,), only_unconfirmed=True)

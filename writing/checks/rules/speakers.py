"""Words must be in the right mouth."""

from collections.abc import Iterator

from common.english.attribution import Speaker, speakers_of
from common.english.lexicon import ROLES
from common.english.names import mentions_in, same_name
from common.english.tokens import flat
from writing.checks.alignment import Line, Reading
from writing.checks.cases import Fault
from writing.checks.overlap import stem_set
from writing.checks.rules.quotations import QUOTATION, pieces_of

_MOST_OF_IT = 0.7


def wrong_speaker(reading: Reading) -> Iterator[Fault]:
    credited = reading.case.credited
    if not (credited and mentions_in(f"so {credited}")):
        return
    for words, lines in _spoken(reading):
        speakers = [_speaker_of(line, reading) for line in lines]
        pairs = list(zip(lines, speakers, strict=True))
        if not speakers or any(not speaker or _is_them(credited, speaker, line) for line, speaker in pairs):
            if words and speakers and all(speaker and speaker.uncertain for speaker in speakers):
                yield Fault(f"The source does not settle that {credited} said this.", (words,))
            continue
        speaker = next(speaker for speaker in speakers if speaker)
        marks = (words or credited,)
        is_known = speaker.name and not speaker.uncertain and mentions_in(f"so {speaker.name}")
        if is_known and credited.split()[-1] in ROLES:
            reason = (
                f"These are the words of {speaker.name}. The passage does not say that this is {credited}."
            )
            yield Fault(reason, (credited,), (words,))
        elif is_known:
            yield Fault(f"These are the words of {speaker.name}, not of {credited}.", marks, (words,), True)
        elif words:
            yield Fault(f"The source does not say that {credited} said this.", marks, (words,))


def _spoken(reading: Reading) -> Iterator[tuple[str, list[Line]]]:
    """Each quotation with the lines that have it or, with none, the lines that say most of the sentence."""
    sentence, credited = reading.case.sentence, stem_set(reading.case.credited)
    quotations = [match[0][1:-1].strip(" ,.") for match in QUOTATION.finditer(sentence)]
    others = {
        line.speaker for line in reading.lines if stem_set(line.speaker) & stem_set(sentence) - credited
    }
    for quoted in quotations:
        opening = next(iter(pieces_of(quoted)), "")
        lines = [line for line in reading.lines if opening in flat(line.text)]
        # A sentence that names two speakers may quote both.
        if len(opening.split()) > 1 and not any(line.speaker in others for line in lines):
            yield quoted, lines
    said = reading.stems - credited
    if not quotations and len(said) >= 4 and not others:
        lines = [line for line in reading.lines if len(line.stems & said) >= _MOST_OF_IT * len(said)]
        yield "", [] if any(credited & line.stems for line in lines) else lines


def _speaker_of(line: Line, reading: Reading) -> Speaker | None:
    passage = line.passage
    if passage.voice != "own" and line.cited:
        return Speaker(passage.speaker, passage.role, passage.uncertain)
    around = [other for other in reading.lines if other.passage is passage]
    found = speakers_of([[other.text for other in around]])[0][around.index(line)]
    return found if found and found.name else None


def _is_them(credited: str, speaker: Speaker, line: Line) -> bool:
    """An organisation speaks through its officers, and a document through those it records."""
    named = stem_set(credited)
    return (
        same_name(credited, speaker.name)
        or named <= stem_set(speaker.role)
        or (named <= stem_set(f"{line.passage.publisher} {line.passage.kind}"))
        or (named <= stem_set(speaker.name) and not speaker.name.split()[-1].islower())
        or (named <= stem_set(speaker.name) and "spokes" in speaker.name)
    )

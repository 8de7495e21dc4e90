"""Each sentence of a draft as a reader takes it in: where it stands, and who its pronouns are."""

import calendar
import re
from dataclasses import dataclass

from common.english.attribution import Speaker, Story, outside_quotations
from common.english.lexicon import SPEECH
from common.english.names import looks_personal, mentions_in
from common.english.wording import capitalised, mentions, possessive
from writing.checks.cells import read_cell
from writing.checks.frames import DOCUMENT, beyond_attribution
from writing.checks.overlap import stem_set
from writing.checks.silence import parted
from writing.draft import Draft, Sentence

_SPEAKS = rf"(?= (?:\w+ly |also |later |then )?(?:{SPEECH.pattern}|promises))"
_PERSON = re.compile(rf"^(?:He|She)\b(?!['’])|\b(?:he|she){_SPEAKS}")
_ORGANISATION = re.compile(
    rf"(?:^It|(?<=[,_] )it){_SPEAKS}"
    rf"|(?P<whose>^Its|(?<=[,_] )its|(?<=ccording to )its)(?= (?:\w+ )?{DOCUMENT.pattern})"
)
_STANDS_FOR_A_SUBJECT = re.compile(
    r"^(?:\w+,? )?(?:its?|their|they)\b|\bthe (?:company|firm|service|same)\b", re.IGNORECASE
)
_THAT_FIGURE = re.compile(r"Th(?:at|is)(?: was| is|['’]s) (?=(?:up|down) from )")
_THAT_PERIOD = re.compile(
    r"(?:^|(?<= ))(?<!of )(?<!for )(?<!ier )(?<!ter )"
    r"(?:[Ii]n )?[Tt]hat (?:same )?(?P<span>month|year)\b(?!['’])"
)
_PERIODS = {
    "month": re.compile(rf"\b(?:{'|'.join(calendar.month_name[1:])}) \d{{4}}\b"),
    "year": re.compile(r"\b(?:19|20)\d\d\b"),
}


@dataclass(frozen=True)
class Place:
    paragraph: list[Sentence]
    section: list[Sentence]
    implied: str = ""
    """The subject that a reader assumes where the sentence names none: its row's, or the last one named."""
    credited: str = ""
    """Whose words it says that it gives."""
    pronoun: tuple[str, str] = ("", "")
    """Words of the sentence that begin with a pronoun, and the same with the name that it stands for."""
    row: str = ""
    column: str = ""

    def named(self, text: str) -> str:
        return text.replace(*self.pronoun, 1)


def places(draft: Draft, subjects: list[str]) -> dict[str, Place]:
    section_of = {sentence.id: section for section in draft.sections() for sentence in section}
    found = {}
    columns: list[str] = []
    subject, opener, story = "", "", Story()
    for block in draft.blocks():
        if block[0].role == "column":
            columns = [sentence.text for sentence in block]
        is_prose = block[0].role == "body"
        speakers = story.read([_as_speech(s.text) for s in block]) if is_prose else [None] * len(block)
        for position, (sentence, speaker) in enumerate(zip(block, speakers, strict=True)):
            section, text = section_of[sentence.id], sentence.text
            if sentence.role == "cell":
                row = block[0].text if block[0].role == "row" else ""
                column = columns[position] if position < len(columns) else ""
                implied = _only(f"{row} {column}", subjects)
                found[sentence.id] = Place(block, section, implied, row=row, column=column)
                continue
            own = outside_quotations(text, "_")
            names_one = any(mentions(own, name) for name in subjects)
            implied = subject if is_prose and not names_one and _STANDS_FOR_A_SUBJECT.search(own) else ""
            pronoun, meant = _resolved(text, own, speaker, implied or opener * (not names_one))
            pronoun = pronoun if meant else _carried_over(own, block[:position])
            credited = speaker.name if speaker and not speaker.uncertain and _as_speech(text) == text else ""
            credited = meant if meant and _ORGANISATION.search(own) else credited
            found[sentence.id] = Place(block, section, implied, credited, pronoun)
            opening = [x for x in mentions_in(own)[:1] if not (x.start or x.title or looks_personal(x.name))]
            opener = opening[0].name if opening else opener * bool(meant)
            if not is_prose or names_one:
                subject = _only(own, subjects) if sentence.role in ("body", "heading", "headline") else ""
    return found


def statements(draft: Draft, subjects: list[str]) -> list[str]:
    """What to look for in the sources, for each sentence of a person's article."""
    where = places(draft, subjects)
    wanted: list[str] = []
    for sentence in draft.sentences:
        place = where[sentence.id]
        text = place.named(sentence.text)
        if sentence.role == "cell":
            text = f"{place.row} {place.column} {read_cell(text, place.row, place.column)[0]}"
        rest, silences = parted(text, stem_set(" ".join(subjects)))
        if silences and all(silence.of_a_passage for silence in silences):
            # "That clause does not mention audio" is about the passage that was just reported.
            text = rest if beyond_attribution(rest, frozenset()) else "".join(wanted[-1:])
        wanted.append(f"{place.implied}: {text}" if place.implied and place.implied not in text else text)
    return wanted


def _as_speech(text: str) -> str:
    """Whoever is meant by "He resigned" is whoever would be by "He said"."""
    opening = re.match(r"(?:He|She) ", text)
    return f"{opening[0]}said that {text[opening.end() :]}" if opening and not SPEECH.search(text) else text


def _resolved(text: str, own: str, speaker: Speaker | None, implied: str) -> tuple[tuple[str, str], str]:
    certain = speaker.name if speaker and not speaker.uncertain and mentions_in(f"so {speaker.name}") else ""
    if certain and (match := _PERSON.search(own)) and not mentions(own, certain.split()[-1]):
        name = meant = certain
    elif (match := _ORGANISATION.search(own)) and (
        meant := implied or (certain if not match["whose"] else "")
    ):
        name = possessive(meant) if match["whose"] else meant
    else:
        return ("", ""), ""
    rest = text[match.end() : match.end() + 12]
    return (match[0] + rest, (name if match.start() else capitalised(name)) + rest), meant


def _carried_over(own: str, earlier: list[Sentence]) -> tuple[str, str]:
    """ "That was up from" goes on with the sentence before. "That month" is the one last named."""
    if earlier and (match := _THAT_FIGURE.match(own)) and re.search(r"\d", earlier[-1].text):
        return match[0], f"{earlier[-1].text.rstrip('.')}, "
    if match := _THAT_PERIOD.search(own):
        for sentence in reversed(earlier):
            if named := set(_PERIODS[match["span"]].findall(sentence.text)):
                opening = "In" if match[0][0].isupper() else "in"
                return (match[0], f"{opening} {named.pop()}") if len(named) == 1 else ("", "")
    return "", ""


def _only(text: str, subjects: list[str]) -> str:
    named = [subject for subject in subjects if mentions(text, subject)]
    return named[0] if len(named) == 1 else ""

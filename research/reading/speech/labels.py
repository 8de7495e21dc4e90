"""The ways in which a transcript says who is about to speak."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from common.english.lexicon import CALENDAR, FUNCTION_WORDS, ROLES, TITLES, word_set
from common.english.names import NAME, looks_personal, split_title, surname
from common.english.roles import as_role
from common.english.tokens import is_common, words
from research.reading.blocks import ends_sentence

QUESTION, ANSWER = "Q", "A"

_TIME = r"[\[(]?(?:\d{1,2}:)?\d{1,3}:\d\d(?:[.,]\d{1,3})?[\])]?"
_UNNAMED = r"(?:An?|Some|Several) (?:[Hh]on\. )?[Mm]embers?"
_WHO = (
    rf"(?:>> ?)?(?:(?P<before>{_TIME}) (?:[-–] )?)?\[?"
    rf"(?P<name>{_UNNAMED}|{NAME}(?: \d{{1,2}}(?![\d:]))?(?: of {NAME})?)\]?"
    r"(?: ?[(\[](?P<aside>(?!\d+:)[^()\[\]]{1,120}(?:\([^()]{1,80}\))?)[)\]])?"
)
_ROLE = r"(?:,| --| [-–—|]) (?P<role>[^:.?!]{2,120}?)"
_COLON = re.compile(rf"{_WHO}(?:{_ROLE})?(?: (?P<after>{_TIME}))? ?[:：](?: |$)")
_STOP = re.compile(rf"{_WHO}\.(?: |$)")
_ALONE = re.compile(rf"{_WHO}(?:{_ROLE})?(?: (?:[-–] )?(?P<after>{_TIME}))?$")
_TIMED = re.compile(rf"{_WHO} (?P<after>{_TIME}) (?=[A-Z“\"])")
_EXAMINATION = re.compile(r"(?P<name>[QA])(?:\d{0,4} ?[.:](?: |$)| (?=[A-Z][^:]*$))")
EXAMINER = re.compile(rf"(?:[A-Z-]+ )*BY ({NAME}) ?:?$")
_LONGEST = 260

# Ordinary words that head a line of a transcript, a form or a letter, and are nobody.
_NOBODY = word_set(
    """action agenda answer cc conclusion date example first fourth item location note present question re
    response second step subject summary third time title topic update"""
)
_VOICES = ROLES | word_set("caller court guest members participant student voice")


@dataclass(frozen=True)
class Label:
    name: str
    """As printed."""
    end: int
    """Where the words begin."""
    role: str = ""
    aside: str = ""
    """What follows the name in brackets."""
    time: str = ""
    style: str = ":"

    @property
    def is_titled(self) -> bool:
        """ "MS. ALDER", "The Chair", "Speaker 2": no heading or list item looks like it."""
        found = [word for word in words(self.name) if not word.isdigit()]
        return bool(found) and (found[-1] in _VOICES or bool(split_title(self.name)[0]))

    @property
    def is_personal(self) -> bool:
        parts = self.name.title().split()
        parts = parts[: parts.index(surname(self.name).title()) + 1]
        return (
            self.is_titled or looks_personal(" ".join(parts)) or (len(parts) > 1 and not is_common(parts[-1]))
        )

    @property
    def seconds(self) -> float | None:
        parts = [float(part) for part in self.time.replace(",", ".").split(":")] if self.time else []
        return sum(part * 60**place for place, part in enumerate(reversed(parts))) if parts else None


def label_of(text: str) -> Label | None:
    """What could be a speaker's label at the start of a line. Only the whole document tells if it is."""
    return _label_of(text[:_LONGEST])


@lru_cache(maxsize=256)
def _label_of(text: str) -> Label | None:
    if found := _EXAMINATION.match(text):
        return Label(found["name"], found.end(), style="examination")
    for style, pattern in ((":", _COLON), ("alone", _ALONE), ("timed", _TIMED), (".", _STOP)):
        found = pattern.match(_first_name_only(text) if style == "." else text)
        if not found:
            continue
        parts = found.groupdict("")
        label = Label(
            parts["name"],
            found.end(),
            role=parts.get("role", ""),
            aside=parts["aside"],
            time=(parts["before"] or parts.get("after", "")).strip("[]()"),
            style=style,
        )
        if _could_be_somebody(label):
            return label
    return None


def _first_name_only(text: str) -> str:
    """Up to the first full stop that is no title's or initial's."""
    for stop in re.finditer(r"(\w*)\.(?: |$)", text):
        if len(stop[1]) != 1 and stop[1].lower() not in TITLES - ROLES:
            return text[: stop.end()]
    return ""


def _could_be_somebody(label: Label) -> bool:
    found = [word for word in words(label.name) if not word.isdigit()]
    if label.role and not (as_role(label.role) or (label.is_personal and label.role[0].isupper())):
        return False
    if label.style == ".":
        return label.is_titled and (len(found) > 1 or label.name.isupper()) and not _is_sentence(found)
    if label.is_titled:
        return not _is_sentence(found)
    return bool(found) and not (
        {found[0], surname(label.name).lower()} & (_NOBODY | _NO_NAME) and not label.is_personal
    )


_NO_NAME = (FUNCTION_WORDS | CALENDAR) - {"may", "will", "april", "june"}


def _is_sentence(found: list[str]) -> bool:
    return found[0] in FUNCTION_WORDS - {"the", "a", "an", "some", "will", "may"} or found[0] in (
        "thank",
        "dear",
    )


def opens_turn(line: str, previous: str = ".") -> bool:
    """Whether a line should begin a block of its own. A wrapped line can open with a name by chance."""
    label = label_of(line)
    if label is None:
        return line.endswith(":") and bool(EXAMINER.match(line[:_LONGEST]))
    is_closed = ends_sentence(previous) or previous.endswith(("-", "—", "–", ":", "]", ")"))
    if label.style == "alone":
        return bool(label.time) or (is_closed and label.is_personal)
    return is_closed or (label.style == ":" and (label.is_personal or label.name.isupper()))


def split_at_labels(line: str) -> list[str]:
    """A caption in which one voice follows another: "Alder: Did you? Mr. Brandt: No."."""
    starts, spoken_from = [0], label.end if (label := label_of(line)) else 0
    for stop in re.finditer(r"(\w*)[.?!] ", line):
        is_title = stop[0].endswith(". ") and (len(stop[1]) == 1 or stop[1].lower() in TITLES - ROLES)
        label = None if is_title or stop.start() < spoken_from else label_of(line[stop.end() :])
        if label and label.style == ":":
            starts.append(stop.end())
            spoken_from = stop.end() + label.end
    return [line[start:end].strip() for start, end in pairwise([*starts, len(line)])]


def is_label(line: str) -> bool:
    """Whether the whole line is a label, under which the speaker's words begin."""
    label = label_of(line)
    return label is not None and label.end == len(line) and bool(label.time or label.style == ":")

"""The outlet and the date in the lines under a title, where a story or a record was saved as text."""

import re
from datetime import date
from typing import NamedTuple

from common.english.names import NAME
from research.reading.blocks import Block, ends_sentence
from research.reading.details import find_date

_OPENING_LINES = 5
_COVER_LINES = 25
_LONGEST_LINE = 14
_PART = re.compile(r" ?[|·•] ?| [-–—] ")
_WEEKDAY = re.compile(r"\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day,? ")
_DAY_FIRST = re.compile(r"(?:^|, )(?=\d|[A-Z][a-z]{2,8}\.? \d)")
_WHOLE_DATE = re.compile(r"(?:\w+\.?,? \w+,? \d{4}|[\d./-]{8,10})(?:,? (?:at )?\d\d?[:.]\d\d[\w .]{0,10})?")
_DATE_OF_REPORT = re.compile(r"Date of report\b[^:]{0,45}: ?", re.IGNORECASE)


class Byline(NamedTuple):
    publisher: str = ""
    published: date | None = None


def byline_of(blocks: list[Block]) -> Byline:
    """From "The Bugle, 3 May 2030" or "By Ada Vale | The Bugle | May 3, 2030", or a date on its own line.

    A name before a date may be a place or a person, so it is a publisher only where its form shows that.
    """
    for block in blocks[:_OPENING_LINES]:
        if len(block.text.split()) > _LONGEST_LINE and ends_sentence(block.text):
            break
        if block.kind != "record" and (found := _read(block.text)):
            return found
    for block in blocks[:_COVER_LINES]:
        if label := _DATE_OF_REPORT.match(block.text):
            return Byline(published=find_date(block.text[label.end() :]))
    return Byline()


def _read(line: str) -> Byline | None:
    line = _PART.sub(", ", _WEEKDAY.sub("", line[:200]))
    for opening in _DAY_FIRST.finditer(line):
        rest = line[opening.end() :]
        if _WHOLE_DATE.fullmatch(rest) and (day := find_date(rest)):
            names = [part for part in line[: opening.start()].split(", ") if part]
            if all(re.fullmatch(rf"{NAME}(?: (?:and|of|the) {NAME})*", name) for name in names):
                return Byline(_outlet_among(names), day)
    return None


def _outlet_among(names: list[str]) -> str:
    """One that follows the writer's name, or that has the form of an outlet's."""
    others = [name for name in names if not name.startswith("By ") and not name.isupper()]
    others += [name for name in names if name.isupper() and len(name) <= 4 and len(names) <= 2]
    if len(others) != 1:
        return ""
    name = others[0]
    is_titled = (
        name.startswith("The ") or name.isupper() or re.search(r"[a-z][A-Z]|(?:News|Times|Post)$", name)
    )
    return name if names[0].startswith("By ") or (is_titled and len(names) == 1) else ""

"""When the thing that a passage tells of happened, for a timeline."""

import calendar
import re
from datetime import date
from typing import NamedTuple

from common.english.wording import long_date
from research.handoff import Source

_MONTHS = {name[:3]: number for number, name in enumerate(calendar.month_name) if name}
_NAMES = "|".join([*calendar.month_name[1:], "Sept", *_MONTHS])
_DATE = re.compile(
    rf"\b(?:(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?)?(?P<month>{_NAMES})\.? "
    r"(?:(?P<day_after>\d\d?)(?:st|nd|rd|th)?,? )?(?P<year>\d{4})\b"
    r"|\b(?P<iso>\d{4}-\d\d-\d\d)\b"
    r"|\b[Ii]n (?P<year_alone>(?:19|20)\d\d)\b(?![-–/]\d)"
)


class When(NamedTuple):
    day: date
    """The first day of a month or a year that is given without more."""
    words: str


def stated_date(source: Source) -> When | None:
    """The one date that the excerpt gives. With two, code cannot tell which is the event's."""
    found = {when for match in _DATE.finditer(source.excerpt) if (when := _read(match))}
    return found.pop() if len(found) == 1 else None


def document_date(source: Source) -> When | None:
    known = source.published and not source.confidential
    return When(source.published, long_date(source.published)) if source.published and known else None


def _read(match: re.Match[str]) -> When | None:
    try:
        if match["iso"]:
            return When(day := date.fromisoformat(match["iso"]), long_date(day))
        if year := match["year_alone"]:
            return When(date(int(year), 1, 1), year)
        number = match["day"] or match["day_after"]
        day = date(int(match["year"]), _MONTHS[match["month"][:3]], int(number or 1))
    except ValueError:
        return None
    return When(day, long_date(day) if number else f"{day:%B %Y}")

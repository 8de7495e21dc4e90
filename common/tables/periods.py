"""The years, quarters, months and days that label a table's rows and columns, and that a sentence names."""

import calendar
import re
from functools import lru_cache
from typing import NamedTuple

_MONTHS = {name[:3]: number for number, name in enumerate(calendar.month_abbr) if name}
_MONTH = rf"(?:{'|'.join(calendar.month_name[1:])}|(?:{'|'.join(_MONTHS)}|Sept)\.?)"
_YEAR = r"(?:19|20)\d\d"
_QUARTERS = ("first", "second", "third", "fourth")
_PERIOD = re.compile(
    rf"(?<![\w$€£.])(?:(?<!\d,)|(?<={_YEAR},))(?:(?P<iso>{_YEAR})[-/](?P<number>0[1-9]|1[0-2])(?:[-/](?P<last>[0-3]\d))?"
    rf"|(?:(?P<before>[0-3]?\d) )?(?P<month>{_MONTH})(?: (?P<after>[0-3]?\d)\b(?![,.]\d))?"
    rf"(?:(?:,| of)?[ -](?P<its>{_YEAR}))?"
    rf"|(?:Q(?P<q>[1-4])|(?i:(?P<quarter>{'|'.join(_QUARTERS)})[ -]quarter))"
    rf"(?: of)?(?: fiscal)?(?: (?P<qyear>{_YEAR}))?"
    rf"|(?P<left>[0-3]?\d)[/.](?P<right>[0-3]?\d)[/.](?P<end>{_YEAR})"
    rf"|(?:FY? ?)?(?:{_YEAR}/)?(?P<year>{_YEAR})|FY? ?(?P<short>\d\d))"
    rf"(?![\w%]|\.\d|,(?!{_YEAR})\d| (?:percent|thousand|[mb]illion))"
)


class Period(NamedTuple):
    """Nought stands for a part that is not given."""

    year: int = 0
    quarter: int = 0
    month: int = 0
    day: int = 0

    def __bool__(self) -> bool:
        return any(self)

    def holds(self, other: "Period") -> bool:
        """Whether the other lies within this one."""
        quarter = other.quarter or (other.month + 2) // 3
        return all(
            not ours or ours == theirs
            for ours, theirs in zip(self, other._replace(quarter=quarter), strict=True)
        )

    def may_be(self, other: "Period") -> bool:
        """A column headed "2019" may be what a sentence calls "December 31, 2019"."""
        return self.holds(other) or other.holds(self)

    def joined(self, other: "Period") -> "Period":
        return Period(*(ours or theirs for ours, theirs in zip(self, other, strict=True)))

    def __str__(self) -> str:
        parts = (
            self.day,
            calendar.month_name[self.month],
            f"Q{self.quarter}" * bool(self.quarter),
            self.year,
        )
        return " ".join(str(part) for part in parts if part)


def periods_in(text: str) -> list[tuple[Period, int, int]]:
    """Each with where it starts and ends."""
    return [(_read(found), *found.span()) for found in _PERIOD.finditer(text)]


@lru_cache(maxsize=20_000)
def period_of(label: str) -> Period:
    """ "Years ended September 30, › 2019" is one period."""
    period = Period()
    for part, _, _ in reversed(periods_in(label)):
        period = period.joined(part)
    return period


def without_periods(text: str) -> str:
    """Blanked out, so that offsets hold."""
    return _PERIOD.sub(lambda found: " " * len(found[0]), text)


def _read(found: re.Match[str]) -> Period:
    parts = found.groupdict("")
    year = parts["iso"] or parts["its"] or parts["qyear"] or parts["end"] or parts["year"]
    year = year or (parts["short"] and f"20{parts['short']}")
    month = int(parts["number"] or 0) or _MONTHS.get(parts["month"][:3], 0)
    day = int(parts["last"] or parts["before"] or parts["after"] or 0)
    if parts["end"]:  # 01/02/2024 gives only its year, as its month could be either.
        low, high = sorted((int(parts["left"]), int(parts["right"])))
        month, day = (low, high) if low <= 12 and (high > 12 or low == high) else (0, 0)
    quarter = int(parts["q"] or 0) or (
        _QUARTERS.index(parts["quarter"].lower()) + 1 if parts["quarter"] else 0
    )
    return Period(int(year or 0), quarter, month, day)

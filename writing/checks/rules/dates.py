"""Months, weekdays and periods must be the passage's own, or follow from its dates."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from common.english.quantities import Quantity
from writing.checks.alignment import Line, Reading
from writing.checks.cases import Fault, in_quotes

_MONTHS = list(calendar.month_name)[1:]
_WEEKDAYS = list(calendar.day_name)
_MONTH = re.compile(rf"\b(?:{'|'.join(m for m in _MONTHS if m != 'May')}|(?<=\w )May)\b")
_WEEKDAY = re.compile(rf"\b(?:{'|'.join(_WEEKDAYS)})\b")
_SHORT_MONTH = rf"(?:{'|'.join(month[:3] for month in _MONTHS)})[a-z]*\.?"
_DATE = re.compile(
    r"\b(?P<iso>\d{4}-\d\d-\d\d)\b"
    rf"|\b(?:(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month>{_SHORT_MONTH})"
    rf"|(?P<month_first>{_SHORT_MONTH}) (?P<day_last>\d\d?)(?:st|nd|rd|th)?\b)(?:,? (?P<year>\d{{4}}))?"
)
_FROM_TODAY = {"today": 0, "tonight": 0, "yesterday": -1, "tomorrow": 1}
_NAMED_DAY = re.compile(rf"{_WEEKDAY.pattern}|\b(?i:{'|'.join(_FROM_TODAY)})\b")
_PERIOD = re.compile(
    r"\b(?:(?P<past>previous|prior|last|preceding)|next|coming)[ -](?P<span>year|quarter|month|week)\b"
    r"|\b(?P<ago>year|quarter|month|week)[ -](?:ago|earlier|before|o(?:ver|n)[ -](?P=ago))\b",
    re.IGNORECASE,
)


def wrong_dates(reading: Reading) -> Iterator[Fault]:
    text = f"{reading.evidence} {' '.join(f'{x.origin} {x.scope}' for x in reading.case.passages)}"
    days = [day for _, _, day in _days(reading)] if re.search("[A-Z]", reading.statement[1:]) else []
    basis = " ".join(line.text for line in reading.basis)
    for month in _MONTH.findall(reading.statement):
        number = _MONTHS.index(month) + 1
        in_digits = rf"\d[-/.]0?{number}[-/.]\d|\b\d{{4}}-{number:02}\b|\b0?{number}[-/.]\d\d?[-/.]\d"
        is_given = re.search(rf"\b(?:{month}|{month[:3]}t?)\b|{in_digits}", text, re.IGNORECASE)
        if not is_given and number not in {day.month for day in days}:
            yield _other_date(month, _MONTH.findall(basis))
    for weekday in _WEEKDAY.findall(reading.statement):
        is_given = re.search(rf"(?i:{weekday})|\b{weekday[:3]}(?:s|rs?)?\b", text)
        if not is_given and _WEEKDAYS.index(weekday) not in {day.weekday() for day in days}:
            dated = [f"{words}, a {day:%A}" for line, words, day in _days(reading) if line in reading.basis]
            yield _other_date(weekday, _WEEKDAY.findall(basis) or dated)
    given = {_period(match) for match in _PERIOD.finditer(reading.evidence)}
    stated = {_period(match): match[0] for match in _PERIOD.finditer(reading.statement)}
    unused = [match[0] for match in _PERIOD.finditer(basis) if _period(match) not in stated]
    for period, words in stated.items():
        if period not in given and unused:
            yield _other_date(words, unused)


def is_a_date_given(figure: Quantity, reading: Reading) -> bool:
    """Whether the figure is the day or the year of a date that the passages give in other words."""
    dates = [match[0] for match in _DATE.finditer(reading.statement)]
    in_a_date = not figure.unit and any(figure.words in words for words in dates)
    return in_a_date and any(figure.value in (day.day, day.year) for _, _, day in _days(reading))


def glosses(reading: Reading) -> Iterator[tuple[Line, str, str]]:
    """The weekday beside a date, or the date beside a weekday, where the sentence has the other."""
    weekdays = _WEEKDAY.findall(reading.statement)
    dated = [match for match in _DATE.finditer(reading.statement) if match[0] not in reading.evidence]
    for line, words, day in _days(reading) if weekdays or dated else []:
        weekday = f"{day:%A}"
        if weekday in weekdays and weekday not in line.text:
            yield line, words, weekday
        elif same := [match[0] for match in dated if _date(match, day.year) == day]:
            yield line, words, same[0]


def _days(reading: Reading) -> Iterator[tuple[Line, str, date]]:
    """A weekday in a dated document is taken for the last such day, or the next if the line looks ahead."""
    for line in reading.lines:
        published = date.fromisoformat(line.passage.published) if line.passage.published else None
        for match in _DATE.finditer(line.text):
            if day := _date(match, published.year if published else 0):
                yield line, match[0], day
        if not published or not date.min.year < published.year < date.max.year:
            continue
        for words in _NAMED_DAY.findall(line.text):
            if (offset := _FROM_TODAY.get(words.lower())) is None:
                ahead = (_WEEKDAYS.index(words) - published.weekday()) % 7
                offset = ahead if not ahead or " will " in line.text else ahead - 7
            yield line, words, published + timedelta(offset)


def _date(match: re.Match[str], year: int) -> date | None:
    with suppress(ValueError):  # No such day, or no year to put it in.
        if match["iso"]:
            return date.fromisoformat(match["iso"])
        month = [name[:3] for name in _MONTHS].index((match["month"] or match["month_first"])[:3]) + 1
        return date(int(match["year"] or year), month, int(match["day"] or match["day_last"]))
    return None


def _period(match: re.Match[str]) -> tuple[bool, str]:
    return bool(match["past"] or match["ago"]), (match["span"] or match["ago"]).lower()


def _other_date(words: str, others: list[str]) -> Fault:
    if not others:
        return Fault(f"The date {in_quotes([words])} is not in the passage.", (words,))
    reason = f"Says {in_quotes([words])} where the passage says {in_quotes(others[:1])}."
    return Fault(reason, (words,), (others[0].partition(", a ")[0],), contradicts=True)

"""A document's table, as labelled figures. A row's figures are read only when it is chosen."""

import math
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

from common.english.quantities import stated_scale
from common.english.tokens import stem, stems, words
from common.tables.arithmetic import number_in
from common.tables.periods import Period, period_of, periods_in, without_periods
from research.documents import Document, Passage
from research.reading.tables import cells_of

_SAMPLE = 200
TOTAL = "Total"
_UNITS = frozenset(stems("thousand million billion year month week ended fiscal note m 000 twelve"))
_CURRENCIES = frozenset(stems("dollars euros pounds usd"))
_NO_AMOUNT = re.compile(r"(?:^|[ _])(?:id|no\.?|code|zip|fips|ref)$", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(?<= [a-z]{2})([a-z]*)\d(?:,\d)*$")
_UNSCALED = re.compile(r"\bper\b|\bprice|\brate\b|\blife\b|\blives\b|%|\bratio\b|percent", re.IGNORECASE)


@dataclass(frozen=True)
class Cell:
    row: Passage
    label: str
    """The row's labels."""
    column: str
    text: str

    @property
    def period(self) -> Period:
        return period_of(self.column).joined(period_of(self.label))


class Grid:
    def __init__(self, rows: list[Passage], notes: str = "") -> None:
        """`notes` is the prose around the table, which may give its scale."""
        self.rows, self._notes = rows, notes
        sample = [_pairs(row) for row in rows[:: max(1, len(rows) // _SAMPLE)]]
        filled = Counter(name for cells in sample for name, text in cells if text)
        figures = Counter(name for cells in sample for name, text in cells if _is_amount(name, text))
        self.columns = [name for name in filled if name and figures[name] >= 0.6 * filled[name]]
        """Those that hold figures."""
        self.names: dict[tuple[str, str], list[int]] = {}
        """The rows that have each label, by its column and its words."""
        self.periods: list[Period] = []
        amounts = set(self.columns)
        for index, row in enumerate(rows):
            period = Period()
            for name, text in _pairs(row):
                if text and name not in amounts:
                    if _is_period(text):
                        period = period.joined(period_of(text)) if period else period_of(text)
                    else:
                        self.names.setdefault((sys.intern(name), text), []).append(index)
            self.periods.append(period)
        self._bare_totals = {rows[index].id for index in self._unlabelled_sums()}
        for index, row in enumerate(rows if self._bare_totals else []):
            if row.id in self._bare_totals:
                self.names.setdefault((next(iter(self.names))[0], TOTAL), []).append(index)

    def _unlabelled_sums(self) -> Iterator[int]:
        """Accounts print a total under a rule, with no label. It is known by adding up the rows above."""
        if not (self.names and self.columns) or len(self.rows) > _SAMPLE:
            return
        labelled = {index for held in self.names.values() for index in held}
        values = [number_in(dict(_pairs(row)).get(self.columns[0], "")) or 0 for row in self.rows]
        for index, value in enumerate(values):
            if value and index not in labelled and not self.periods[index]:
                sums = list(accumulate(reversed(values[:index])))[1:]
                if any(math.isclose(value, total, rel_tol=1e-3) for total in sums):
                    yield index

    @cached_property
    def sections(self) -> dict[str, list[int]]:
        """The rows under each of a report's subheadings."""
        found: dict[str, list[int]] = {}
        for index, row in enumerate([] if self.is_ledger else self.rows):
            if row.scope and label_stems(title := row.scope.split("; ")[-1]) - _CURRENCIES:
                found.setdefault(title, []).append(index)
        return found

    @cached_property
    def is_ledger(self) -> bool:
        """Its rows are records of one kind, which may be added up. A report's rows are different measures."""
        dated = sum(map(bool, self.periods)) > len(self.rows) / 2
        has_periods_across = any(map(period_of, self.columns))
        is_repeated = max(map(len, self.names.values()), default=0) > 2
        return dated or (not has_periods_across and (is_repeated or len(self.rows) > 40))

    def shortfall(self, period: Period) -> str:
        """Where the records begin or end part of the way through a year, a sentence that says so."""
        if self._months and period == Period(period.year):
            first, last = self._months[0], self._months[-1]
            if period.year == last.year != first.year and last.month < max(p.month for p in self._months):
                return f"The table ends in {last}, so {period} is not a whole year."
            if period.year == first.year != last.year and first.month > min(p.month for p in self._months):
                return f"The table begins in {first}, so {period} is not a whole year."
        return ""

    @cached_property
    def _months(self) -> list[Period]:
        return sorted({Period(period.year, 0, period.month) for period in self.periods if period.month})

    def cells(self, rows: Iterable[int], columns: list[str]) -> list[Cell]:
        found, amounts = [], set(self.columns)
        for row in (self.rows[index] for index in rows):
            pairs = _pairs(row)
            label = ", ".join(text for name, text in pairs if text and name not in amounts)
            label = TOTAL if row.id in self._bare_totals else label
            found += [
                Cell(row, label, name, text)
                for name, text in pairs
                if name in columns and number_in(text) is not None
            ]
        return found

    def scale_of(self, cell: Cell) -> float | None:
        """None where a report leaves its unit unsaid."""
        if (own := stated_scale(f"{cell.label} {cell.column}")) != 1:
            return own
        stated = (scale for text in (cell.row.scope, self._notes) if (scale := stated_scale(text)) != 1)
        unsaid = 1 if self.is_ledger else None
        return unsaid if _UNSCALED.search(f"{cell.label} {cell.column} {cell.text}") else next(stated, unsaid)


def grids_of(document: Document) -> list[Grid]:
    tables: dict[int | None, list[Passage]] = {}
    notes: dict[int | None, str] = {}
    prose: list[str] = []
    for passage in document.passages:
        if passage.anchor.row is None:
            prose = [*prose[-5:], passage.text]
        elif passage.lead_in and "|" in passage.text:
            notes.setdefault(passage.anchor.table, " ".join(reversed(prose)))
            tables.setdefault(passage.anchor.table, []).append(passage)
            prose = []
    return [grid for key, rows in tables.items() if (grid := Grid(rows, notes[key])).columns]


def _pairs(row: Passage) -> list[tuple[str, str]]:
    cells = cells_of(row.lead_in, row.text)
    return list(zip(_completed(tuple(name for name, _ in cells)), (text for _, text in cells), strict=True))


@lru_cache(maxsize=1_000)
def _completed(names: tuple[str, ...]) -> list[str]:
    """Words that were printed over one of a run of years head them all: "Domestic 2019", "2018"."""
    runs: list[list[str]] = []
    for name in names:
        years = [_only_year(other) for other in runs[-1]] if runs else [0]
        if all(years) and _only_year(name) and _only_year(name) not in years:
            runs[-1].append(name)
        else:
            runs.append([name])
    completed = []
    for run in runs:
        worded = [without_periods(name).strip(" ,") for name in run if label_stems(name)]
        heading = worded[0] if len(worded) == 1 else ""
        completed += [name if label_stems(name) else f"{heading} {name}".strip() for name in run]
    return completed


def _only_year(name: str) -> int:
    """None for "Change 2018 to 2019", which is no column in a run of years."""
    years = {period.year for period, _, _ in periods_in(name) if period.year}
    return years.pop() if len(years) == 1 else 0


@lru_cache(maxsize=50_000)
def label_stems(label: str) -> frozenset[str]:
    """Its words less periods, units and notes in brackets."""
    plain = _FOOTNOTE.sub(r"\1", without_periods(label.replace("_", " ")))
    head = re.sub(r"\([^()]*\)", " ", plain)
    found = frozenset(stems(head) or ([] if period_of(label) else map(stem, words(plain))))
    return frozenset(word for word in found - _UNITS if not (word.isdigit() and period_of(label)))


def _is_period(text: str) -> bool:
    return bool(period_of(text)) and sum(map(str.isalpha, without_periods(text))) <= 6


def _is_amount(name: str, text: str) -> bool:
    is_year = len(text) == 4 and bool(period_of(text)) and not period_of(name)
    return (
        number_in(text) is not None
        and not (is_year and "year" in name.lower())
        and not _NO_AMOUNT.search(name)
    )

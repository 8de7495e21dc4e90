"""The ways in which an operation could be done on the cells that some words name."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

from common.english.wording import listed
from common.tables.arithmetic import Operation, is_in_percent, number_in, work_out
from common.tables.periods import Period
from common.tables.statements import Worked
from research.tables.grid import Cell, Grid, label_stems
from research.tables.selecting import Selection, Series


@dataclass(frozen=True)
class Side:
    """The cells on one side of an operation, and the words for them."""

    name: str
    period: Period | None
    cells: list[Cell]


@dataclass(frozen=True)
class Working:
    grid: Grid
    operation: Operation
    sides: list[Side]
    """Of a rank: the one ranked, then the others, each of which is summed."""
    condition: str = ""
    """What each figure had to be, for it to be taken: "more than 100,000"."""
    counted: str = ""
    """Of a count of labels, their column. Each side is then one label."""
    within: str = ""
    """Of such a count, the rows and period that it covers."""
    of_averages: bool = False
    """Of a difference: each side is the average of its cells."""

    @property
    def sums_each_side(self) -> bool:
        return self.operation == "rank" or bool(self.counted)

    @cached_property
    def cells(self) -> list[Cell]:
        return [cell for side in self.sides for cell in side.cells]

    @cached_property
    def worked(self) -> Worked | None:
        is_used_twice = len({(cell.row.id, cell.column) for cell in self.cells}) < len(self.cells)
        if not all(side.cells for side in self.sides):
            return None
        if self.of_averages:
            return self._between_averages()
        if is_used_twice and self.operation != "share":
            return None
        texts = (
            [summed(side.cells) for side in self.sides]
            if self.sums_each_side
            else [c.text for c in self.cells]
        )
        value = work_out(self.operation, texts, 1 if self.operation == "rank" else len(self.sides[0].cells))
        over_time = (
            self.operation not in ("difference", "change") or self.sides[0].period != self.sides[1].period
        )
        scale = self.grid.scale_of(self.cells[0])
        return None if value is None else Worked(self.operation, value, tuple(texts), scale, over_time)

    def _between_averages(self) -> Worked | None:
        means = tuple(summed(side.cells, len(side.cells)) for side in self.sides)
        value, over_time = work_out(self.operation, means), self.sides[0].period != self.sides[1].period
        scale = self.grid.scale_of(self.cells[0])
        return None if value is None else Worked(self.operation, value, means, scale, over_time)


def summed(cells: list[Cell], divisor: int = 1) -> str:
    if len(cells) == 1:
        return cells[0].text
    currency = "".join(sign for sign in "$€£¥₹" if cells and sign in cells[0].text)
    amount = sum(number_in(cell.text) or 0 for cell in cells) / divisor
    percent = "%" * (divisor > 1 and is_in_percent([cell.text for cell in cells]))
    return f"{currency}{amount:,.4f}".rstrip("0").rstrip(".") + percent


def workings(selection: Selection, operation: Operation, periods: list[Period]) -> Iterator[Working]:
    """The likeliest first. Only those that can be worked out are given."""
    series = selection.series()
    find = {"difference": _changes, "change": _changes, "share": _shares, "rank": _ranks}.get(operation)
    for sides in find(selection, series, periods) if find else _sums(selection, series, periods, operation):
        if (working := Working(selection.grid, operation, sides)).worked:
            yield working


def between_averages(selection: Selection, operation: Operation, periods: list[Period]) -> Iterator[Working]:
    """Two rows' averages over the same years, or one row's in two years.

    A year's average of a balance is that of its figures for the year and for the year before.
    """
    if selection.grid.is_ledger or not periods or not all(period.year for period in periods):
        return

    def mean(series: Series, years: list[Period]) -> Side:
        if len(years) == 1:
            years = [years[0]._replace(year=years[0].year - 1), *years]
        found = [series.at(year) for year in years]
        cells = [cell for [cell] in found] if all(len(cells) == 1 for cells in found) else []
        return Side(f"{series.name}, average of {listed([str(year) for year in years])}", years[-1], cells)

    series, years = selection.series()[:4], sorted(periods)
    pairs = [[mean(other, years), mean(one, years)] for one, other in permutations(series, 2)]
    pairs += [[mean(each, [year]) for year in years[-2:]] for each in series if len(years) > 1]
    for sides in pairs:
        if (working := Working(selection.grid, operation, sides, of_averages=True)).worked:
            yield working


def _side(series: Series, period: Period | None) -> Side:
    return Side(series.name, period, series.at(period))


def _each_period(series: Series, periods: list[Period]) -> list[Period | None]:
    """Where none is named, a report is taken to be read in its latest period, and a ledger whole."""
    if periods:
        return list(periods)
    return [None] if series.grid.is_ledger or not series.periods else [*reversed(series.periods[-3:])]


def _sums(
    selection: Selection, series: list[Series], periods: list[Period], operation: Operation
) -> Iterator[list[Side]]:
    if operation == "cell":
        for each in series:
            sides = [_side(each, period) for period in _each_period(each, periods)]
            yield from ([side] for side in sides if len(side.cells) == 1)
            if not each.grid.is_ledger:
                yield from (
                    [replace(s, cells=[cell])] for s in sides if 1 < len(s.cells) < 5 for cell in s.cells
                )
        return
    sums = [[_side(each, period) for period in periods] or [_side(each, None)] for each in series]
    if len(periods) == 2 and all(period == Period(period.year) for period in periods):
        years = [Period(year) for year in range(min(periods).year, max(periods).year + 1)]
        sums += [[_side(each, year) for year in years] for each in series if len(years) > 2]
    if operation == "average" and len(periods) == 1 and periods[0].year and not selection.grid.is_ledger:
        opening = periods[0]._replace(year=periods[0].year - 1)  # A year's average of a balance.
        sums += [[_side(each, opening), _side(each, periods[0])] for each in series]
    for count in range(len(series), 1, -1):
        sums += [[_side(each, at) for each in series[:count]] for at in _each_period(series[0], periods)]
    if not selection.grid.is_ledger and not selection.names_rows and selection.fit:
        rows = tuple(selection.without_totals(range(len(selection.grid.rows))))
        every = [Series(selection.grid, "", rows, heading) for heading in selection.headings]
        sums += [[_side(each, at)] for each in every for at in _each_period(each, periods)]
    for sides in sums:
        if operation == "count" and not selection.grid.is_ledger:
            return
        if operation == "count" or sum(len(side.cells) for side in sides) > 1:
            yield sides


def _changes(selection: Selection, series: list[Series], periods: list[Period]) -> Iterator[list[Side]]:
    for each in series:
        if len(periods) > 1:
            yield [_side(each, min(periods)), _side(each, max(periods))]
    for one, other in permutations(series[:4], 2):
        for period in _each_period(one, periods):
            yield [_side(other, period), _side(one, period)]
    for each in series:
        if len(periods) == 1 and periods[0].year:
            yield [_side(each, periods[0]._replace(year=periods[0].year - 1)), _side(each, periods[0])]
        elif not periods and len(each.periods) > 1:
            yield [_side(each, each.periods[0 if each.grid.is_ledger else -2]), _side(each, each.periods[-1])]


def _shares(selection: Selection, series: list[Series], periods: list[Period]) -> Iterator[list[Side]]:
    pairs = [
        *permutations(series[:4], 2),
        *((part, whole) for part in series for whole in selection.wholes(part)),
    ]
    for part, whole in pairs:
        if (part.rows, part.columns) != (whole.rows, whole.columns):
            yield from ([_side(part, at), _side(whole, at)] for at in _each_period(part, periods))
    for each in series:
        if len(periods) == 2:
            yield [_side(each, periods[0]), _side(each, periods[1])]


def _ranks(selection: Selection, series: list[Series], periods: list[Period]) -> Iterator[list[Side]]:
    """The one that is named comes first. With none named, the highest does."""
    grid = selection.grid
    columns = list(dict.fromkeys(column for column, _ in grid.names))
    named = next((column for column, text in grid.names if series and text == series[0].name), None)
    asked = [column for column in columns if selection.mentions(column)]
    for heading in [each.columns for each in selection.measures()[:1]] if columns else []:
        column = named if named is not None and not asked else (asked or columns)[0]
        within = set(series[0].rows) if series and column != named and grid.is_ledger else None
        rivals = [
            Series(grid, text, tuple(row for row in rows if within is None or row in within), heading)
            for (name, text), rows in grid.names.items()
            if name == column and "total" not in label_stems(text)
        ]
        period = _each_period(rivals[0], periods)[0] if rivals else None
        sides = [side for rival in rivals[:2000] if (side := _side(rival, period)).cells]
        sides.sort(key=lambda side: -(number_in(summed(side.cells)) or 0))
        if series and column == named:
            sides.sort(key=lambda side: side.name != series[0].name)
        if len(sides) > 1 and len(rivals) <= 2000:
            yield sides

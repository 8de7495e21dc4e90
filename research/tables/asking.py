"""What a question asks of a table, as workings. A question that none of them answers gets none."""

import operator
import re
from collections.abc import Callable
from dataclasses import replace

from common.english.lexicon import phrases
from common.english.quantities import find_quantities
from common.english.tokens import stems
from common.tables.arithmetic import number_in
from common.tables.periods import Period, periods_in
from common.tables.statements import Statement
from research.tables.grid import label_stems
from research.tables.selecting import Selection, Series
from research.tables.workings import Side, Working, summed, workings

_NAMED_IN_A_RANK, _LONGEST_LIST, _MOST_RANKED = 3, 8, 2000
_BOUNDS = {
    "more than|over|above|exceeding|greater than": operator.gt,
    "less than|fewer than|under|below": operator.lt,
    "at least": operator.ge,
    "at most|up to|no more than": operator.le,
}
_COUNTED = re.compile(r"\b(?:how many|number of) (?:different |separate )?(\w+)", re.IGNORECASE)
_WHICH_PERIOD = re.compile(r"\b(?:which|what|\w+est) (year|quarter|month|day|date)s?\b|^(when)\b", re.I)
_LIST = re.compile(
    r"\b(?:top|bottom|which|the) (\d+|three|four|five|six|seven|eight|nine|ten)\b(?!,\d)", re.I
)
_STARTS = re.compile(r"\b(?:since|from) $", re.IGNORECASE)
_RECORDS = frozenset(stems("row record entry time month day"))
_ONE_ROW = re.compile(r"^(?:what|how much) (?:was|is|were|are) the (?:\w+ )?\w+est ", re.IGNORECASE)
_BEYOND_ONE_SUM = phrases(
    "why, median, per (?!cent)\\w+, outside, except, excluding, other than, apart from, besides, not, without"
)
MONEY = frozenset(stems("amount paid payment cost price value fee fine salary spend usd gbp eur"))


def asked_of(selection: Selection, question: str, whole_question: str) -> list[Working]:
    """`question` may be a part of `whole_question`, whose periods it then shares."""
    statement = Statement(question, selection.labels)
    operation, series = statement.asked(), selection.measures()
    periods = _periods(selection, statement, whole_question)
    if not series or len(_BEYOND_ONE_SUM.findall(question)) > len(_BEYOND_ONE_SUM.findall(selection.labels)):
        return []
    if operation == "rank":
        return _ranking(selection, statement, periods)
    if operation == "total" and selection.grid.is_ledger:
        return _added_up(selection, statement, periods)
    if statement.figures:
        return []
    found: dict[tuple[str, str], Working] = {}
    columns = {column for each in series for column in each.columns}
    tried = [*workings(selection, operation, periods)]
    for working in tried + [*workings(selection, "cell", periods)] * (operation == "total"):
        first = working.sides[0]
        is_one_row = len({(side.name, label_stems(side.cells[0].column)) for side in working.sides}) == 1
        if (is_one_row or operation == "share") and first.cells[0].column in columns:
            found.setdefault((first.name, first.cells[0].column), working)
    return list(found.values())[: 3 if selection.grid.is_ledger and operation != "share" else 1]


def _periods(selection: Selection, statement: Statement, whole_question: str) -> list[Period]:
    """A change "since 2019" runs to the other period that is named, or to the last whole one."""
    periods, named = statement.periods, Statement(whole_question).periods
    starts = any(_STARTS.search(statement.text, 0, start) for _, start, _ in periods_in(statement.text))
    if len(periods) != 1 or not starts:
        return periods or named
    [first], grid = periods, selection.grid
    like_it = {_coarsened(period, first) for period in grid.periods if period}
    later = [period for period in like_it if period > first]
    whole = [period for period in later if not grid.shortfall(period)] if statement.compares else later
    return [first, *([p for p in named if p > first] or sorted(whole or later))[-1:]]


def _coarsened(period: Period, like: Period) -> Period:
    full = period._replace(quarter=period.quarter or (period.month + 2) // 3)
    return Period(*(part * bool(wanted) for part, wanted in zip(full, like, strict=True)))


def _added_up(selection: Selection, statement: Statement, periods: list[Period]) -> list[Working]:
    """Totals and counts of records, of all that are named or of those beyond a bound."""
    condition, passes = _condition(statement)
    if statement.figures and not condition:
        return []
    grid, counted = selection.grid, _COUNTED.search(statement.plain)
    noun = set(stems(counted[1])) if counted else set()
    column = next((name for name, _ in grid.names if noun and noun == label_stems(name)), None)
    if len(periods) == 2 and re.search(r"\b(?:between|from|since)\b", statement.plain, re.IGNORECASE):
        spanned = {_coarsened(period, periods[0]) for period in grid.periods if period}
        spans = [sorted(period for period in spanned if min(periods) <= period <= max(periods))]
    else:
        spans = [[period] for period in periods] or [[]]
    found = []
    for series in selection.measures():
        for span in spans:
            if column:
                sides = [
                    Side(rival.name, span[0] if len(span) == 1 else None, cells)
                    for rival in _each_label(series, column)
                    if (cells := [cell for at in _or_all(span) for cell in rival.at(at)])
                    and passes(summed(cells))
                ]
                within = ", ".join(
                    filter(None, [series.name, " to ".join(map(str, span[:1] + span[1:][-1:]))])
                )
                found.append(Working(grid, "count", sides, condition, column, within))
                continue
            sides = [
                Side(series.name, at, [c for c in series.at(at) if passes(c.text)]) for at in _or_all(span)
            ]
            sides = [side for side in sides if side.cells]
            is_money = any(
                label_stems(side.cells[0].column) & MONEY or not side.cells[0].text[0].isalnum()
                for side in sides
            )
            counts = bool(noun) and (is_money or bool(condition) or noun <= _RECORDS)
            is_cell = not condition and sum(len(side.cells) for side in sides) == 1
            found.append(
                Working(grid, "count" if counts else "cell" if is_cell else "total", sides, condition)
            )
    return [working for working in found if working.sides and working.worked][:_LONGEST_LIST]


def _or_all(periods: list[Period]) -> list[Period | None]:
    return [*periods] or [None]


def _condition(statement: Statement) -> tuple[str, Callable[[str], bool]]:
    """Its words, as in "more than 100,000", and its test of a cell."""
    for figure in statement.figures if len(statement.figures) == 1 else []:
        up_to_its_end = statement.plain[: figure.start + len(figure.words)]
        for wording, compare in reversed(_BOUNDS.items()):
            bound = re.search(rf"\b({wording}) \S+(?: \w+)?$", up_to_its_end, re.IGNORECASE)
            if bound and figure.unit not in ("percent", "percentage point"):
                words = f"{bound[1].lower()} {figure.value:,.2f}".removesuffix(".00")
                return words, lambda cell: compare(number_in(cell) or 0, figure.value)  # noqa: B023
    return "", lambda cell: True


def _each_label(series: Series, column: str) -> list[Series]:
    rows = set(series.rows)
    return [
        replace(series, name=text, rows=tuple(row for row in held if row in rows))
        for (name, text), held in series.grid.names.items()
        if name == column
    ]


def _ranking(selection: Selection, statement: Statement, periods: list[Period]) -> list[Working]:
    """Of labels, of periods or of changes. Each place that is asked for is a working."""
    listed = _LIST.search(statement.plain)
    length = next((int(q.value) for q in find_quantities(listed[1])), 1) if listed else 1
    if len(statement.figures) > bool(listed):
        return []
    if unit := _WHICH_PERIOD.search(statement.text):
        ranks = [] if statement.compares else _of_periods(selection, (unit[1] or "").lower(), periods)
    elif statement.compares:
        return _of_changes(selection, statement, periods)[: max(min(length, _LONGEST_LIST), 1)]
    elif _ONE_ROW.match(statement.text) and selection.grid.is_ledger and not _column_named(selection):
        series = selection.measures()[0]
        cells = [cell for at in _or_all(periods) for cell in series.at(at)]
        ranks = _in_order(series, [Side(cell.label, None, [cell]) for cell in cells])
    else:
        ranks = list(workings(selection, "rank", periods))
    if not ranks or any(selection.names(side.name) for side in ranks[0].sides if not unit):
        return ranks
    order = ranks[0].sides[:: 1 if statement.place > 0 else -1]
    rest = range(_NAMED_IN_A_RANK if statement.place > 0 else 1, min(length, _LONGEST_LIST))
    return [
        replace(ranks[0], sides=[order[place], *order[:place], *order[place + 1 :]])
        for place in [abs(statement.place) - 1, *rest]
        if place < len(order)
    ]


def _of_periods(selection: Selection, unit: str, within: list[Period]) -> list[Working]:
    series = selection.measures()[0]
    like = {"year": Period(1), "quarter": Period(1, 1), "month": Period(1, 0, 1)}.get(
        unit, Period(1, 0, 1, 1)
    )
    periods = {_coarsened(p, like) for p in series.periods if not within or any(w.holds(p) for w in within)}
    sides = [
        side
        for period in sorted(filter(None, periods))
        if not series.grid.shortfall(period) and (side := Side(series.name, period, series.at(period))).cells
    ]
    return _in_order(series, sides)


def _in_order(series: Series, sides: list[Side]) -> list[Working]:
    sides = sorted(sides, key=lambda side: -(number_in(summed(side.cells)) or 0))
    return [Working(series.grid, "rank", sides)] if 1 < len(sides) <= _MOST_RANKED else []


def _column_named(selection: Selection) -> str | None:
    return next((name for name, _ in selection.grid.names if selection.mentions(name)), None)


def _of_changes(selection: Selection, statement: Statement, periods: list[Period]) -> list[Working]:
    """The changes themselves, the greatest first."""
    series = selection.measures()[0]
    column = _column_named(selection)
    if not (column and periods and periods[0].year):
        return []
    ends = (
        [min(periods), max(periods)]
        if periods[1:]
        else [periods[0]._replace(year=periods[0].year - 1), *periods]
    )
    in_percent = re.search(r"per ?cent|%|\brate\b|proportion", statement.plain, re.IGNORECASE)
    changes = [
        Working(
            series.grid, "change" if in_percent else "difference", [Side(s.name, at, s.at(at)) for at in ends]
        )
        for s in _each_label(series, column)
    ]
    moves = [(change.worked.value, change) for change in changes if change.worked]
    sizes = [(abs(by), change) for by, change in moves if by * statement.direction >= 0]
    return [change for _, change in sorted(sizes, key=lambda pair: -pair[0] * statement.place)]

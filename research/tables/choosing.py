"""A person's own choice of rows, a column and an operation."""

from pydantic import BaseModel

from common.english.tokens import words
from common.errors import ProofdeskError
from common.tables.arithmetic import Operation, number_in
from common.tables.periods import Period, period_of, without_periods
from research.documents import Document
from research.tables.grid import Grid, grids_of
from research.tables.selecting import Selection, Series
from research.tables.workings import Side, Working, summed


class Choice(BaseModel):
    table: int
    """Its place among the document's tables of figures, from nought."""
    operation: Operation
    column: str
    rows: str = ""
    """Labels and a period, with semicolons or commas between them. Blank: every row."""
    other_column: str = ""
    other_rows: str = ""
    """With `other_column`: the whole of a share, or the later side of a difference or change."""


def work_choice(document: Document, choice: Choice) -> Working:
    grids = grids_of(document)
    if not 0 <= choice.table < len(grids):
        raise ProofdeskError("The document has no such table.")
    grid = grids[choice.table]
    sides = [_side(grid, choice.rows, choice.column)]
    if choice.operation in ("share", "difference", "change"):
        sides.append(_side(grid, choice.other_rows, choice.other_column or choice.column))
    elif choice.operation == "rank":
        sides = _ranked(grid, sides[0], choice.column)
    elif choice.operation == "cell" and len(sides[0].cells) > 1:
        raise ProofdeskError(
            f"That is {len(sides[0].cells):,} cells. Narrow the rows, or choose their total."
        )
    working = Working(grid, choice.operation, sides)
    if not working.worked:
        raise ProofdeskError(
            "That cannot be worked out: the two sides overlap, or it would divide by nought."
        )
    return working


def _side(grid: Grid, wanted: str, column: str) -> Side:
    if column not in grid.columns:
        raise ProofdeskError(f"The table has no column of figures called “{column}”.")
    labels: dict[tuple[str, ...], set[int]] = {}
    for (_, text), held in grid.names.items():
        labels.setdefault(tuple(words(text)), set()).update(held)
    is_one = tuple(words(wanted)) in labels or (period_of(wanted) and not words(without_periods(wanted)))
    parts = [wanted] if is_one else wanted.split(";" if ";" in wanted else ",")
    rows, period = set(Selection(grid, "").without_totals(range(len(grid.rows)))), Period()
    names: list[str] = []
    for part in filter(None, map(str.strip, parts)):
        if (key := tuple(words(part))) in labels:
            rows = rows & labels[key] if names else labels[key]
            names.append(next(text for _, text in grid.names if tuple(words(text)) == key))
        elif period_of(part) and any(grid.periods):
            period = period.joined(period_of(part))
        else:
            raise ProofdeskError(f"No row is labelled “{part}”.")
    chosen = [
        row for row in sorted(rows) if not period or (grid.periods[row] and period.holds(grid.periods[row]))
    ]
    if not (cells := grid.cells(chosen, [column])):
        raise ProofdeskError(f"No row for “{wanted}” has a figure under “{column}”.")
    return Side(", ".join(names), period.joined(period_of(column)) or None, cells)


def _ranked(grid: Grid, side: Side, column: str) -> list[Side]:
    """Among the other labels of its own column, in the same period."""
    own = next((name for name, text in grid.names if text == side.name), None)
    if own is None:
        raise ProofdeskError("To rank, give one row’s label and, if you like, a period.")
    rivals = [
        Side(text, side.period, Series(grid, text, tuple(rows), (column,)).at(side.period))
        for (name, text), rows in grid.names.items()
        if name == own and text != side.name and "total" not in words(text)
    ]
    return [side, *sorted((r for r in rivals if r.cells), key=lambda r: -(number_in(summed(r.cells)) or 0))]

"""A sheet of rows, which may hold several tables, one below another."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter

from research.reading.blocks import Block
from research.reading.table_headers import count_levels, is_figure
from research.reading.tables import Row, Table, table_blocks

_LOOK_AHEAD = 8
_NO_VALUE = {
    "n/a",
    "na",
    "n.a.",
    "none",
    "null",
    "nil",
    "nan",
    "unknown",
    "withheld",
    "redacted",
    "pending",
    "tbc",
}


def sheet_blocks(rows: Iterable[Row], *, name: str = "", after: Sequence[Block] = ()) -> list[Block]:
    """The rows bear the sheet's numbers. A sheet without a `name` is a CSV, which marks no merged cells."""
    earlier = next((block.anchor.table for block in reversed(after) if block.anchor.table), 0)
    blocks: list[Block] = []
    for count, numbered in groupby(_by_table(row for row in rows if any(row.cells)), itemgetter(0)):
        table = Table(earlier + count, caption=name, sheet=name, is_sheet=True, spans_known=bool(name))
        blocks += table_blocks(map(itemgetter(1), numbered), table)
    return blocks


def _by_table(rows: Iterator[Row]) -> Iterator[tuple[int, Row]]:
    ahead = deque(islice(rows, _LOOK_AHEAD))
    table, last = 1, None
    while ahead:
        if last and ahead[0].number > last.number + 1 and _opens_table(list(ahead), last):
            table += 1
        yield table, (last := ahead.popleft())
        ahead.extend(islice(rows, 1))


def _opens_table(rows: list[Row], last: Row) -> bool:
    """After a blank row and any titles come labels where figures stood, and figures directly below them."""
    start = next((at for at, row in enumerate(rows[:-1]) if sum(map(bool, row.cells)) > 1), None)
    if start is None or rows[start + 1].number > rows[start].number + 1:
        return False
    labels = rows[start].cells
    if any(cell and (cell.lower() in _NO_VALUE or not any(map(str.isalnum, cell))) for cell in labels):
        return False
    displaces_figures = any(
        old and new and is_figure(old) and len(old) != len(new) * is_figure(new)
        for old, new in zip(last.cells, labels, strict=False)
    )
    levels = (
        count_levels([row.cells for row in rows[start:]], expected=True) if displaces_figures or start else 0
    )
    below = rows[start + levels].cells
    return levels > 0 and any(
        label and cell and is_figure(cell) and (len(cell) != 4 or not is_figure(label))
        for label, cell in zip(labels, below, strict=False)
    )

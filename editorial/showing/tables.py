"""A cited row among its neighbours, set out as a table again."""

from collections import Counter
from dataclasses import dataclass

from research.documents import Passage
from research.handoff import Source
from research.reading.tables import cells_of

_Column = tuple[str, int]
"""A header, and how many columns to its left have the same one."""


@dataclass(frozen=True)
class ShownRow:
    cells: list[tuple[str, bool]]
    """Each with whether it is marked."""
    cited: bool


@dataclass(frozen=True)
class ShownTable:
    caption: str
    header: list[str]
    rows: list[ShownRow]


def table_around(
    source: Source, cited: Passage, nearby: list[Passage], sentence: str = ""
) -> ShownTable | None:
    """None unless the passage is a row of values. The cells marked are those that `sentence` reports."""
    if not cited.anchor.table or cited.anchor.column or "|" not in cited.text:
        return None
    passages = [p for p in nearby if p.anchor.table == cited.anchor.table and not p.anchor.column]
    rows = [_by_column(passage) for passage in passages]
    columns: list[_Column] = []
    for row in sorted(rows, key=len, reverse=True):
        at = 0
        for column in row if len(row) > 1 else []:
            if column not in columns:
                columns.insert(at, column)
            at = columns.index(column) + 1
    shown = []
    for passage, row in zip(passages, rows, strict=True):
        cells = [row.get(column, "") for column in columns] if len(row) > 1 else list(row.values())
        marked = _marked(cells, source, passage, sentence) if passage is cited else set()
        shown.append(ShownRow([(cell, cell in marked) for cell in cells], passage is cited))
    header = [name for name, _ in columns]
    return ShownTable(cited.scope, header if any(header) else [], shown)


def _by_column(passage: Passage) -> dict[_Column, str]:
    seen: Counter[str] = Counter()
    row = {}
    for name, cell in cells_of(passage.lead_in, passage.text):
        row[name, seen[name]] = cell
        seen[name] += 1
    return row


def _marked(cells: list[str], source: Source, passage: Passage, sentence: str) -> set[str]:
    values = [cell.strip() for cell in passage.text.split("|")]
    if source.anchor and source.anchor.column and source.anchor.column <= len(values):
        return {values[source.anchor.column - 1]}
    quoted = {cell for cell in cells if cell and cell in source.excerpt}
    said = {_digits(word) for word in sentence.split()} - {""}
    return {cell for cell in quoted if _digits(cell) in said} or quoted


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))

"""A table's rows as blocks, each with the header that gives its cells their meaning."""

from collections.abc import Iterator

from research.reading.blocks import Block
from research.reading.limits import MAX_CELLS, MAX_COLUMNS, Unreadable

Row = list[list[str]]
"""Cells, each a list of paragraphs."""

_CELL_BREAK = " | "
_LONGEST_CELL_OF_A_RECORD = 200


def check_size(*, columns: int, cells: int = 0) -> None:
    if columns > MAX_COLUMNS:
        raise Unreadable(f"A table has more than {MAX_COLUMNS} columns. Supply the columns you need.")
    if cells > MAX_CELLS:
        raise Unreadable(f"A table has more than {MAX_CELLS:,} cells. Supply the rows you need.")


def repeatable(cell: list[str]) -> list[str]:
    """What a cell that spans several rows gives to each: a label or a value, but not a page of prose."""
    return cell if len(cell) <= 5 and sum(map(len, cell)) <= _LONGEST_CELL_OF_A_RECORD else []


def looks_like_header(rows: list[Row]) -> bool:
    """Whether an unmarked first row names the columns: short labels, no figures, no sentences."""
    labels = [" ".join(cell) for cell in rows[0]]
    is_label = all(
        len(label) <= 70 and not label[:1].isdigit() and not label.endswith(".") for label in labels
    )
    return len(rows) > 1 and is_label and sum(map(bool, labels)) > 1


def table_blocks(rows: list[Row], *, has_header: bool) -> Iterator[Block]:
    has_header = has_header and len(rows) > 1
    header = [" ".join(cell) for cell in rows[0]] if has_header else []
    for number, row in enumerate(rows[has_header:], start=1):
        yield from row_blocks(row, header, f"row {number}")
    if sum(map(len, header)) > _LONGEST_CELL_OF_A_RECORD:
        yield from row_blocks(rows[0], [], "header row")


def row_blocks(row: Row, header: list[str], place: str) -> Iterator[Block]:
    """A row of values is one block. A row of prose gives one a paragraph, so that each can be quoted."""
    names = [name[:_LONGEST_CELL_OF_A_RECORD] for name in header] + [""] * (len(row) - len(header))
    filled = [(name, cell, " ".join(cell)) for name, cell in zip(names, row, strict=False) if cell]
    if not filled:
        return
    if all(len(text) <= _LONGEST_CELL_OF_A_RECORD for _, _, text in filled):
        lead_in = _CELL_BREAK.join(name for name, _, _ in filled)
        text = _CELL_BREAK.join(text for _, _, text in filled)
        yield Block(text, "record", place=place, lead_in=_introducing(lead_in))
        return
    subject = filled[0][2] if len(filled[0][2]) <= _LONGEST_CELL_OF_A_RECORD else ""
    for column, (name, cell, _) in enumerate(filled):
        labels = _introducing(_CELL_BREAK.join(filter(None, [subject if column else "", name])))
        opening = ""
        for paragraph in cell:
            yield Block(paragraph, "record", place=place, lead_in=f"{labels} {opening}".strip())
            if paragraph.endswith(":"):
                opening = paragraph[-_LONGEST_CELL_OF_A_RECORD:]


def _introducing(labels: str) -> str:
    return f"{labels.strip().rstrip(':')}:" if labels.strip(_CELL_BREAK) else ""

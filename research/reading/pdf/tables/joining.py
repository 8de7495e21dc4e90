"""Joining the parts of a table that runs over pages, and making blocks of its records."""

from collections.abc import Iterator
from dataclasses import replace

from research.handoff import Anchor
from research.reading.blocks import Block, fold
from research.reading.pdf.geometry import as_box
from research.reading.pdf.hyphens import joined
from research.reading.pdf.tables.cells import PageTable, Span
from research.reading.table_headers import is_figure
from research.reading.tables import Row, Table, table_blocks


def absorbs(table: PageTable, following: PageTable, *, same_page: bool) -> bool:
    """Add the next table's records to this one's, if it is the same table going on."""
    if same_page and not any(table.header):
        return False
    places = _matching_columns(table.columns, following.columns)
    same_width = len(table.columns) == len(following.columns)
    if not same_page and same_width and places and _is_rest_of_a_record(following.header, table.header):
        last = table.records[-1]
        last.cells = [above + below for above, below in zip(last.cells, following.header, strict=True)]
    elif any(following.header):
        opening = table.header if any(table.header) else table.records[0].cells
        if same_page or not same_width or _words(opening) != _words(following.header):
            return False
        places = list(range(len(table.columns)))
    elif places is None or (same_page and not same_width):
        return False
    for index, record in enumerate(following.records):
        cells: list[list[str]] = [[] for _ in table.columns]
        for place, cell in zip(places, record.cells, strict=True):
            cells[place] = cell
        lines = [cell[0] for cell in cells if cell]
        is_rest = not any(map(is_figure, lines)) and (
            not cells[0] or all(line[0].islower() for line in lines)
        )
        if not index and is_rest and not same_page:
            last = table.records[-1]
            last.cells = [above + below for above, below in zip(last.cells, cells, strict=True)]
        else:
            table.records.append(replace(record, cells=cells))
    table.machine_read |= following.machine_read
    return True


def _is_rest_of_a_record(header: list[list[str]], known: list[list[str]]) -> bool:
    """Words with no figures at the top of a page pass for a header, but a row may have broken over it."""
    openings = [cell[0] for cell, same in zip(header, known, strict=True) if cell and cell != same]
    if len(openings) < sum(map(bool, header)):
        return False
    is_sparse = len(header) > 2 and 2 * len(openings) <= len(header)
    return bool(openings) and (is_sparse or all(line[0].islower() and len(line) > 1 for line in openings))


def _words(cells: list[list[str]]) -> list[list[str]]:
    return [" ".join(cell).split() for cell in cells]


def _matching_columns(columns: list[Span], others: list[Span]) -> list[int] | None:
    for shift in (0, others[-1][1] - columns[-1][1]):  # Facing pages have different margins.
        places = []
        for left, right in others:
            overlaps = [min(right - shift, end) - max(left - shift, start) for start, end in columns]
            best = overlaps.index(max(overlaps))
            if overlaps[best] > 0.5 * min(right - left, columns[best][1] - columns[best][0]):
                places.append(best)
        if len(set(places)) == len(others) > len(columns) / 2:
            return places
    return None


def blocks_of_table(table: PageTable, about: Table, vocabulary: set[str]) -> Iterator[Block]:
    def cells_of(cells: list[list[str]]) -> list[str | None]:
        return [fold(joined(lines, vocabulary)) for lines in cells]

    rows = [Row(cells_of(table.header), is_header=True, place=f"page {table.records[0].page}")]
    rows += [
        Row(
            cells_of(record.cells),
            place=f"page {record.page}",
            anchor=Anchor(page=record.page, boxes=[as_box(record.page, record.place)]),
        )
        for record in table.records
    ]
    for block in table_blocks(rows, about):
        block.machine_read = table.machine_read
        yield block

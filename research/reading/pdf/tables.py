"""Tables in a PDF, which are only words with wide gaps between them."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from research.reading.blocks import Block, fold
from research.reading.numbering import opens_item
from research.reading.pdf.geometry import Line
from research.reading.tables import looks_like_header, row_blocks


def split_off_tables(lines: list[Line]) -> Iterator[tuple[bool, list[Line]]]:
    """The lines in runs, each marked as a table or not. A table is two or more lines with as many cells."""
    runs = [(width, list(run)) for width, run in groupby(lines, key=lambda line: len(_cells(line)))]
    for is_table, group in groupby(
        runs, key=lambda run: run[0] > 1 and len(run[1]) > (1 if run[0] > 2 else 2)
    ):
        if is_table:
            yield from ((True, run) for _, run in group)
        else:
            yield False, [line for _, run in group for line in run]


def table_of(lines: list[Line]) -> list[Block]:
    rows = [[[cell] for cell in _cells(line)] for line in lines]
    header = _cells(lines[0]) if looks_like_header(rows) else []
    return [
        block
        for index, (line, row) in enumerate(zip(lines, rows, strict=True))
        for block in row_blocks(row, header if index else [], f"page {line.page}")
    ]


def _cells(line: Line) -> list[str]:
    if opens_item(line.text) and not line.words[0].text[-1].isalnum():
        return [line.text]
    words = line.text.split(" ")
    cuts = [0, *line.gaps, len(words)]
    cells = [fold(" ".join(words[start:end])) for start, end in pairwise(cuts)]
    is_clause = len(cells) == 2 and not any(map(str.isalpha, cells[0][2:]))
    return [line.text] if is_clause else cells

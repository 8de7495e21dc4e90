"""CSV and its relatives, as spreadsheets save them. Values are quoted as written, never converted."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from research.reading.blocks import Block, File, Reading, fold
from research.reading.limits import MAX_BLOCKS, Unreadable, beginning_of
from research.reading.tables import check_size, row_blocks

_DELIMITERS = "\t;,|"
_DECLARED_DELIMITER = re.compile(r'"?sep=([^\n"])"?\n', re.IGNORECASE)
_FIGURE = re.compile(r"[-+$€£]?[\d.,/: -]+%?")
_SAMPLE_ROWS = 60


def looks_like_csv(sample: str) -> bool:
    """Whether unlabelled text is a table: even rows, and no space after the delimiter."""
    delimiter = _delimiter(sample)
    widths = _widths(sample, delimiter)
    return (
        len(widths) > 2
        and len(set(widths[:-1])) == 1
        and widths[0] > 1
        and f"{delimiter} " not in sample[:200]
    )


def read_csv(file: File) -> Reading:
    reading = Reading([])
    text = beginning_of(file.text, reading.notices)
    declared = _DECLARED_DELIMITER.match(text)
    text = text[declared.end() :] if declared else text
    rows = _rows(text, declared[1] if declared else _delimiter(text[:50_000]))
    start = _first_full_row(rows)
    header: list[str] = []
    for number, row in enumerate(rows, start=1):
        check_size(columns=len(row))
        if number - 1 == start and _names_columns(row) and any(map(any, rows[number:])):
            header = row
        elif number - 1 < start and any(row):
            reading.title = reading.title or next(filter(None, row))
            reading.blocks.append(Block(" ".join(filter(None, row)), "record", place=f"row {number}"))
        elif row != header:
            reading.blocks += row_blocks([[cell] if cell else [] for cell in row], header, f"row {number}")
    return reading


def _reader(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != " ")


def _rows(text: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        rows.extend(islice(_reader(text, delimiter), 2 * MAX_BLOCKS))
    except csv.Error as error:
        raise Unreadable(f"Row {len(rows) + 1} of the table cannot be read: {error}.") from error
    if rows and text.count('"') % 2 and rows[-1] and rows[-1][-1].count("\n") > 1:
        raise Unreadable(f"Row {len(rows)} of the table opens a quotation mark that is never closed.")
    return [[fold(cell) for cell in row] for row in rows]


def _widths(sample: str, delimiter: str) -> list[int]:
    return [len(row) for row in islice(_reader(sample, delimiter), _SAMPLE_ROWS) if row]


def _delimiter(sample: str) -> str:
    """The one that cuts most rows to the same width. `csv.Sniffer` is misled by titles and decimal commas."""

    def even_rows(delimiter: str) -> int:
        return max(Counter(width for width in _widths(sample, delimiter) if width > 1).values(), default=0)

    return max(_DELIMITERS, key=even_rows)


def _first_full_row(rows: list[list[str]]) -> int:
    """The index of the first row below any title and notes."""
    filled = [sum(map(bool, row)) for row in rows[:_SAMPLE_ROWS]]
    usual = max(Counter(filter(None, filled)).items(), key=lambda pair: pair[::-1], default=(1, 0))[0]
    least = min(usual, max(2, usual - 1))
    return next((index for index, count in enumerate(filled) if count >= least), 0)


def _names_columns(row: list[str]) -> bool:
    """Years can name columns; other figures cannot."""
    return not any(
        _FIGURE.fullmatch(cell) and not re.match(r"(?:19|20)\d\d(?:-\d\d)?$", cell) for cell in row
    )

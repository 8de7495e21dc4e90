"""CSV and its relatives, as spreadsheets save them. Values are quoted as written, never converted."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from research.reading.blocks import File, Reading, fold
from research.reading.limits import MAX_ROWS, Unreadable
from research.reading.sheets import sheet_blocks
from research.reading.table_headers import is_figure
from research.reading.tables import Row, check_size

_DELIMITERS = "\t;,|"
_DECLARED_DELIMITER = re.compile(r'"?sep=([^\n"])"?\n', re.IGNORECASE)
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
    declared = _DECLARED_DELIMITER.match(file.text)
    text = file.text[declared.end() :] if declared else file.text
    delimiter = declared[1] if declared else _delimiter(text[:50_000])
    if (lines := text.count("\n")) > MAX_ROWS:
        with suppress(csv.Error):
            filled = filter(any, _reader(io.StringIO(text), delimiter))
            check_size(rows=sum(1 for _ in islice(filled, MAX_ROWS + 1)))
    reading = Reading([])

    def rows() -> Iterator[Row]:
        for number, cells in enumerate(_records(text, delimiter, reading.notices), start=1):
            if not number % 5_000:
                file.progress.report(f"row {number:,} of about {lines:,}")
            yield Row([fold(cell) for cell in cells], number=number)

    reading.blocks = sheet_blocks(rows())
    if reading.blocks and reading.blocks[0].anchor.table is None:
        reading.title = reading.blocks[0].text
    return reading


def _records(text: str, delimiter: str, notices: list[str]) -> Iterator[list[str]]:
    """A stray quotation mark would swallow the rows up to the next one, so its line is read as typed."""
    width = max(Counter(_widths(text[:50_000], delimiter)).items(), key=lambda n: n[::-1], default=(1,))[0]
    lines = text.split("\n")
    start = number = 0
    strays: list[int] = []
    merged: list[int] = []
    while start < len(lines):
        line, number = lines[start], number + 1
        if '"' not in line:
            cells, taken = line.split(delimiter), 1
        elif quoted := _quoted_record(lines, start, delimiter, width):
            cells, taken = quoted
            if taken > 1 and _look_like_rows(lines[start : start + taken], delimiter, width):
                merged.append(number)
        else:
            cells, taken = line.split(delimiter), 1
            strays.append(number)
            if len(cells) > width:
                raise Unreadable(
                    f"Row {number} of the table has a stray quotation mark, so its cells cannot be told "
                    "apart. Close or remove the mark."
                )
        start += taken
        yield cells
    for numbers, what in (
        (strays, "a stray quotation mark was read as part of its cell"),
        (merged, "a quoted cell runs over lines that could be rows. Check its quotation marks"),
    ):
        if numbers:
            more = f" and {len(numbers) - 1:,} more" if numbers[1:] else ""
            notices.append(f"Row {numbers[0]}{more}: {what}.")


def _quoted_record(lines: list[str], start: int, delimiter: str, width: int) -> tuple[list[str], int] | None:
    """The record that begins on a line, and how many lines it takes. None if its quoting is unsound."""
    following = (f"{lines[index]}\n" for index in range(start, min(start + 2_000, len(lines))))
    reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        # Words after a closing mark, as in `"Big" Jim`, are careless but end with their line.
        with suppress(csv.Error):
            cells = next(_reader([f"{lines[start]}\n"], delimiter))
            return None if cells[-1].endswith("\n") else (cells, 1)
        return None
    if reader.line_num > 1 and _look_like_rows(lines[start : start + reader.line_num], delimiter, width):
        # An address of two lines can look so too, but then its lines do not agree on where figures stand.
        typed = [line.split(delimiter) for line in lines[start : start + reader.line_num] if line]
        figures = {tuple(is_figure(cell.strip('" ')) for cell in row) for row in typed}
        if len(figures) == 1 and any(*figures):
            return None
    return cells, reader.line_num


def _look_like_rows(lines: list[str], delimiter: str, width: int) -> bool:
    return width > 1 and all(line.count(delimiter) == width - 1 for line in lines if line)


def _reader(lines: io.StringIO | list[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")


def _widths(sample: str, delimiter: str) -> list[int]:
    return [len(row) for row in islice(filter(any, _reader(io.StringIO(sample), delimiter)), _SAMPLE_ROWS)]


def _delimiter(sample: str) -> str:
    """The one that cuts most rows to the same width. `csv.Sniffer` is misled by titles and decimal commas."""

    def even_rows(delimiter: str) -> float:
        widths = _widths(sample, delimiter)
        even = max(Counter(width for width in widths if width > 1).values(), default=0)
        return even * even / (len(widths) or 1)

    return max(_DELIMITERS, key=even_rows)

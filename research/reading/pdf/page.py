"""Laying out one page: its lines and tables, in the order of reading."""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import Any

from research.reading.pdf.columns import in_columns
from research.reading.pdf.extraction.shapes import Rect
from research.reading.pdf.geometry import Line, Row, Sheet, text_of
from research.reading.pdf.line_numbers import without_line_numbers
from research.reading.pdf.tables.cells import PageTable
from research.reading.pdf.tables.ruled import joined_rules, ruled_tables
from research.reading.pdf.tables.unruled import with_tables
from research.reading.pdf.words import rows_of, words_of

Item = Line | PageTable

_MARGIN = 0.085
"""The share of a page's height, at its top and its foot, in which running heads stand."""


def lay_out(number: int, sheets: list[dict[str, Any]]) -> list[Item]:
    """`sheets` are as the extraction program reports them."""
    items: list[Item] = []
    for fields in sheets:
        across, down = joined_rules([Rect(*rule) for rule in fields["rules"]])
        sheet = Sheet(
            number, Rect(*fields["bounds"]), fields["to_fractions"], fields["machine_read"], across, down
        )
        for part in _parts(fields["words"], sheet):
            if isinstance(part, Row):
                items.append(_line(part, sheet))
            else:
                items += [*(_line(title, sheet) for title in part.titles), part]
                part.titles = []
    return items


def _parts(pieces: list[list[Any]], sheet: Sheet) -> Iterator[Row | PageTable]:
    words = words_of(pieces, sheet.across)
    tables = list(ruled_tables(words, sheet))
    if taken := {id(word) for _, _, inside in tables for word in inside}:
        words = [word for word in words if id(word) not in taken]
    rows = rows_of(without_line_numbers(words), sheet.down)
    for frame, table, _ in tables:
        rows = _without_caption(rows, frame, table)
    head, body, foot = _apart_from_margins(rows, sheet)
    waiting = sorted(((frame, table) for frame, table, _ in tables), key=lambda pair: pair[0].top)
    yield from head
    columns = list(in_columns(body, sheet))
    for number, column in enumerate(columns, start=1):
        for row in column:
            row.column = number
        left, right = min(row.left for row in column), max(row.right for row in column)
        start = 0
        for frame, table in list(waiting):
            end = next((at for at, row in enumerate(column) if row.y > frame.top), None)
            is_last = end is None and not any(
                later[0].y < frame.top and later[0].left < frame.right for later in columns[number:]
            )
            if frame.left < right and left - 1 < frame.right and (end is not None or is_last):
                end = len(column) if end is None else end
                yield from with_tables(column[start:end], sheet)
                yield table
                waiting.remove((frame, table))
                start = end
        yield from _prose(column[start:], sheet)
    yield from (table for _, table in waiting)
    yield from foot


def _without_caption(rows: list[Row], frame: Rect, table: PageTable) -> list[Row]:
    """A line that stands alone just above a ruled table goes with it, and into no column."""
    at = sum(row.y < frame.top for row in rows) - 1
    if at < 1 or len(rows[at].phrases) > 1 or rows[at].y - rows[at - 1].y < 1.7 * rows[at].size:
        return rows
    if frame.top - rows[at].y > 2.5 * rows[at].size or not frame.left - 3 < rows[at].left < frame.right:
        return rows
    table.titles.insert(0, rows[at])
    return rows[:at] + rows[at + 1 :]


def _prose(rows: list[Row], sheet: Sheet) -> Iterator[Row | PageTable]:
    """Numbered lines are a transcript's or a pleading's, whose wide spaces make no table without figures."""
    numbered = [row for row in rows if row.words[0].line]
    if numbered and sum(row.phrases[-1].is_figure for row in numbered) < 3:
        return iter(rows)
    return with_tables(rows, sheet)


def _apart_from_margins(rows: list[Row], sheet: Sheet) -> tuple[list[Row], list[Row], list[Row]]:
    """A running head in two or three parts is neither the top of the columns nor a table's header."""
    margin = _MARGIN * sheet.bounds.height
    start, end = 0, len(rows)
    for at, (row, below) in enumerate(pairwise(rows[:4])):
        is_header = (
            len(row.phrases) > 1 and len(below.phrases) >= len(row.phrases) and below.y - row.y < 3 * row.size
        )
        if row.y < sheet.bounds.top + margin and below.y - row.y > 1.9 * row.size and not is_header:
            start = at + 1
    for at in range(len(rows) - 1, max(len(rows) - 4, start), -1):
        row, above = rows[at], rows[at - 1]
        is_record = (
            len(row.phrases) > 1 and len(above.phrases) >= len(row.phrases) and row.y - above.y < 3 * row.size
        )
        if row.y > sheet.bounds.bottom - margin and row.y - above.y > 1.9 * row.size and not is_record:
            end = at
    return rows[:start], rows[start:end], rows[end:]


def _line(row: Row, sheet: Sheet) -> Line:
    words = row.words
    opening = list(takewhile(lambda word: word.bold or not any(map(str.isalpha, word.text)), words))
    return Line(
        page=sheet.page,
        column=row.column,
        text=text_of(words),
        left=row.left,
        right=row.right,
        y=row.y,
        size=row.size,
        largest=max(word.size for word in words),
        first_width=words[0].right - words[0].left,
        bold_opening=text_of(opening) if any(word.bold for word in opening) else "",
        bold=len(opening) == len(words),
        has_gap=any(
            after.left - before.right > 2.5 * row.size or before.text.endswith(":")
            for before, after in pairwise(row.phrases)
            if before is not row.phrases[0] or len(before.text) > 6
        ),
        number=words[0].line,
        place=sheet.place_of(row.rect),
        machine_read=sheet.machine_read,
    )

"""Tables whose columns are only words that line up."""

from collections.abc import Iterator
from itertools import pairwise

from research.reading.blocks import ends_sentence
from research.reading.numbering import BULLET, opens_item
from research.reading.pdf.geometry import TICK_BOXES, Phrase, Row, Sheet
from research.reading.pdf.tables.cells import (
    PageTable,
    Span,
    Strip,
    count_header_lines,
    divided,
    has_values,
    is_year,
    nearest_column,
    records_of,
)
from research.reading.pdf.tables.headers import names_of_columns
from research.reading.table_headers import unit_in

_WIDEST_SPACE = 4.2
"""Between the lines of one table, in ems."""
_MOST_LONE_LINES = 12
_CLEAR_GAP = 1.3


def with_tables(rows: list[Row], sheet: Sheet) -> Iterator[Row | PageTable]:
    """The rows of one column, with a table in the place of those that make one."""
    _close_up_justified(rows)
    _mark_cells(rows)
    done = start = 0
    while start < len(rows):
        if not rows[start].is_celled:
            start += 1
            continue
        end = _end_of_table(rows, start)
        first = _start_of_header(rows, done, start, end)
        if table := _table(rows[first:end], sheet):
            yield from rows[done:first]
            yield table
            done = start = end
        else:
            start = end if end - start > 40 else start + 1
    yield from rows[done:]


def _close_up_justified(rows: list[Row]) -> None:
    """In a narrow justified column, a line's spaces are wide but equal, and its ends are its neighbours'."""
    for at, row in enumerate(rows):
        if len(row.phrases) > 1 and _is_evenly_spaced(row):
            flush = [
                other
                for other in rows[max(at - 3, 0) : at + 4]
                if abs(other.left - row.left) < 1 and abs(other.right - row.right) < 1
            ]
            if len(flush) > 2 and any(len(other.words) > 2 and _is_evenly_spaced(other) for other in flush):
                row.phrases = [Phrase(row.words)]


def _is_evenly_spaced(row: Row) -> bool:
    gaps = [after.left - before.right for before, after in pairwise(row.words)]
    is_prose = 2 * sum(word.text[0].islower() for word in row.words) >= len(row.words)
    return is_prose and bool(gaps) and max(gaps) - min(gaps) < 0.15 * row.size


def _mark_cells(rows: list[Row]) -> None:
    """A narrow space divides cells too, if the words after it line up with a cell of the next row."""
    for row in rows:
        row.is_celled = _has_cells(row, _CLEAR_GAP)
    for above, row, below in zip(rows, rows[1:], rows[2:], strict=False):
        edges = [{round(phrase.left) for phrase in each.phrases[1:]} for each in (above, row, below)]
        if set.intersection(*edges) and all(_has_cells(each, 0) for each in (above, row, below)):
            above.is_celled = row.is_celled = below.is_celled = True
    for at, other in [*pairwise(range(len(rows))), *pairwise(reversed(range(len(rows))))]:
        guide, row = rows[at], rows[other]
        if guide.is_celled and not row.is_celled and abs(row.y - guide.y) < 2.2 * row.size:
            edges_of_guide = [phrase.left for phrase in guide.phrases[1:] if not phrase.is_figure]
            cuts = [
                index
                for index, (before, word) in enumerate(pairwise(row.words), start=1)
                if word.left - before.right > 0.3 * row.size
                and any(abs(word.left - x) < 0.2 for x in edges_of_guide)
            ]
            if cuts and len(cuts) == len(guide.phrases) - 1:
                row.phrases = [Phrase(row.words[a:b]) for a, b in pairwise([0, *cuts, len(row.words)])]
                row.is_celled = _has_cells(row, 0)


def _has_cells(row: Row, gap: float) -> bool:
    """False for a list's marker or a speaker's, and for the loose spaces of justified type."""
    phrases = row.phrases
    if len(phrases) < 2:
        return False
    marker = phrases[0].text
    is_marker = len(phrases[0].words) == 1 and (
        opens_item(f"{marker} Word")
        or (len(marker) < 4 and not marker[-1].isalnum())
        or (len(marker) < 3 and marker.isdigit() and len(phrases) == 2)
    )
    if is_marker and not has_values(Row(phrases[1:])):
        phrases = phrases[1:]
    return any(
        after.left - before.right > gap * row.size or (after.is_figure and before.is_figure)
        for before, after in pairwise(phrases)
    )


def _end_of_table(rows: list[Row], start: int) -> int:
    last = widest = start
    valued = has_values(rows[start])
    for index in range(start + 1, len(rows)):
        row, above = rows[index], rows[index - 1]
        if row.y - above.y > _WIDEST_SPACE * above.size or index - last > _MOST_LONE_LINES:
            break
        guide = rows[widest].phrases
        if row.is_celled:
            is_valued = has_values(row)
            if valued and not is_valued and _is_new_header(row, above, guide):
                while not has_values(rows[last]):
                    last -= 1
                return last + 1
            is_fuller = len(row.phrases) >= len(guide) or (is_valued and not valued)
            last, widest, valued = index, index if is_fuller else widest, valued or is_valued
        elif (
            _is_sentence_apart(row, above, guide)
            or (valued and row.size > 1.2 * rows[last].size)
            or (row.left < guide[0].right and row.right > guide[1].left + row.size)
        ):
            break
    end = last + 1
    while end < len(rows) and _hangs_from(rows[end], rows[end - 1], rows[widest]):
        end += 1
    return end


def _is_sentence_apart(row: Row, above: Row, guide: list[Phrase]) -> bool:
    text = row.phrases[-1].text
    is_sentence = text[0].isupper() and ends_sentence(text) and text.rpartition(" ")[2].islower()
    return is_sentence and row.left < guide[0].right and row.y - above.y > 1.6 * row.size


def _is_new_header(row: Row, above: Row, guide: list[Phrase]) -> bool:
    has_years = sum(is_year(phrase.text[-4:]) for phrase in row.phrases[1:]) > 1
    is_apart = row.y - above.y > 1.9 * row.size
    over_figures = sum(
        len(phrase.text) > 3
        and any(p.is_figure and p.overlap(phrase.left, phrase.right) > 0 for p in guide[1:])
        for phrase in row.phrases
    )
    if unit_in(row.phrases[0].text) or (over_figures > 1 and (has_years or row.bold)):
        return True
    return is_apart and (has_years or row.bold)


def _hangs_from(row: Row, above: Row, guide: Row) -> bool:
    """Whether a line is the rest of a cell in the table's last record."""
    if row.y - above.y > 1.45 * row.size or abs(row.size - above.size) > 0.5 or len(row.phrases) > 1:
        return False
    later = [phrase for phrase in guide.phrases if phrase.left > row.left + row.size]
    fits = not later or row.right < later[0].left
    return fits and (row.left > guide.phrases[0].right or row.words[0].text[0].islower())


def _start_of_header(rows: list[Row], limit: int, start: int, end: int) -> int:
    """Labels that span the columns stand alone on the lines above."""
    guide = max(
        (row for row in rows[start:end] if row.is_celled), key=lambda row: (has_values(row), len(row.phrases))
    )
    edge = guide.phrases[1].left - min(6 * guide.size, (guide.phrases[1].left - guide.phrases[0].right) / 2)
    first = start
    while first > max(limit, start - 5):
        row = rows[first - 1]
        is_near = rows[first].y - row.y < 2.1 * row.size and row.size < 1.15 * guide.size
        if not is_near or row.left < edge or has_values(row) or row.words[-1].text.endswith("."):
            break
        first -= 1
    return first


def _table(rows: list[Row], sheet: Sheet) -> PageTable | None:
    celled = [row for row in rows if row.is_celled]
    first_values = next((index for index, row in enumerate(celled) if has_values(row)), 0)
    body = celled[first_values:]
    if len(celled) < 2:
        return None
    columns, misfits = _columns(body)
    if len(columns) < 2 or misfits > len(body) / 3:
        return None
    labels = [row.phrases[0].text for row in celled]
    if sum(label.endswith(":") for label in labels) > len(labels) / 2 and max(
        len(r.phrases) for r in celled
    ) in (2, 4):
        return None  # A form, whose lines each say what they are.
    if any(word.text in TICK_BOXES for word in celled[0].words):
        return None
    is_numeric = any(map(has_values, celled))
    if not is_numeric and sum(bool(BULLET.match(f"{label} a")) for label in labels) > len(labels) / 2:
        return None
    if not is_numeric and (len(celled) < (3 if len(columns) == 2 else 2) or misfits > len(body) / 6):
        return None
    left, right = columns[0][0], columns[-1][1]
    rules = [r for r in sheet.across if rows[0].y < r.top < rows[-1].y and r.left < right and left < r.right]
    wide = [rule for rule in rules if rule.width > 0.9 * (right - left)]
    columns = _with_empty_columns(columns, celled[:first_values])
    strips = [_strip(row, columns) for row in rows]
    count = count_header_lines(strips, [rule.top for rule in wide])
    header = names_of_columns(rows[:count], columns, sheet)
    records = records_of(strips[count:], columns, wide, sheet, ruled=not is_numeric and len(wide) > 1)
    return PageTable(columns, header, records, sheet.machine_read) if records else None


def _columns(rows: list[Row]) -> tuple[list[Span], int]:
    """The stretches that cells fill, and how many rows run across them. The fullest rows count first."""
    columns: list[Span] = []
    misfits = 0
    for row in sorted(rows, key=lambda row: -len(row.phrases)):
        fits = True
        for phrase in row.phrases:
            met = [column for column in columns if phrase.overlap(*column) > 0]
            if len(met) > 1:
                fits = False
                continue
            left, right = met[0] if met else (phrase.left, phrase.right)
            columns = [column for column in columns if column not in met]
            columns.append((min(left, phrase.left), max(right, phrase.right)))
        misfits += not fits
    columns.sort()
    # Cells that are never filled together and stand close, as a dash may under figures, are one column.
    for (a, b), (c, d) in list(pairwise(columns)):
        together = (
            any(_fills(row, a, b) and _fills(row, c, d) for row in rows) if c - b < rows[0].size else True
        )
        if not together and (a, b) in columns:
            at = columns.index((a, b))
            columns[at : at + 2] = [(a, d)]
    return columns, misfits


def _fills(row: Row, left: float, right: float) -> bool:
    return any(phrase.overlap(left, right) > 0 for phrase in row.phrases)


def _with_empty_columns(columns: list[Span], header: list[Row]) -> list[Span]:
    """A label with nothing under it has a column too, if there are more labels than columns."""
    fullest = max(header, key=lambda row: len(row.phrases), default=None)
    if fullest is None or not all(_fills(fullest, *column) for column in columns[1:]):
        return columns
    alone = [(p.left, p.right) for p in fullest.phrases if not any(p.overlap(*each) > 0 for each in columns)]
    return (
        sorted(columns + alone)
        if _fills(fullest, *columns[0]) or fullest.left > columns[1][0] - 30
        else columns
    )


def _strip(row: Row, columns: list[Span]) -> Strip:
    cells: dict[int, list[Phrase]] = {}
    for whole in row.phrases:
        for phrase in divided(whole, columns):
            met = [at for at, column in enumerate(columns) if phrase.overlap(*column) > 0]
            nearest = met[0] if met and not phrase.is_figure else nearest_column(phrase, columns)
            cells.setdefault(nearest, []).append(phrase)
    return Strip(row, cells)

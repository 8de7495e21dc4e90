"""Finding a page's columns, so that one is read after the other."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low

from research.reading.pdf.geometry import Phrase, Row, Sheet, Word
from research.reading.pdf.words import rows_of

_NARROWEST = 7
"""In ems."""
_MOST_TRIED = 8
_DEEPEST = 8


def in_columns(rows: list[Row], sheet: Sheet, depth: int = 0) -> Iterator[list[Row]]:
    """The rows, cut into stretches of one column each, in the order of reading."""
    found = max(_gutters(rows, sheet), key=lambda each: (each[2] - each[1], -each[0]), default=None)
    if found is None or depth > _DEEPEST:
        yield from [rows] if rows else []
        return
    x, start, end = found
    left, right = _sides(rows[start:end], x)
    for part in (rows[:start], rows_of(left, sheet.down), rows_of(right, sheet.down), rows[end:]):
        yield from in_columns(part, sheet, depth + 1)


def _gutters(rows: list[Row], sheet: Sheet) -> Iterator[tuple[float, int, int]]:
    """Where each gutter ends on the right, and the rows that it runs through."""
    if len(rows) < 2:
        return
    margin = min(row.left for row in rows)
    starts = Counter(
        round(phrase.left / 2) * 2
        for row in rows
        for phrase in row.phrases
        if phrase.left > margin + _NARROWEST * row.size and not phrase.is_figure
    )
    for edge, count in starts.most_common(_MOST_TRIED):
        if count < 2:
            break
        x = edge - (5.5 if sheet.machine_read else 2.5)
        rules = [rule.top for rule in sheet.across if rule.left < x - 12 and x + 12 < rule.right]
        for start, end in _clear_runs(rows, x, rules):
            end = start + _before_heading(rows[start:end], x)
            is_fenced = all(
                any(0 < side * (row.y - y) < 2.5 * row.size for y in rules)
                for side, row in ((1, rows[start]), (-1, rows[end - 1]))
            )
            if not (is_fenced and end - start < 12) and _are_columns(rows[start:end], x, sheet):
                yield x, start, end


def _clear_runs(rows: list[Row], x: float, rules: list[float]) -> Iterator[tuple[int, int]]:
    start = 0
    for index, row in enumerate(rows):
        above = rows[index - 1]
        is_crossed = any(phrase.left < x and x - 0.3 * row.size < phrase.right for phrase in row.phrases)
        is_cut = index > start and (row.y - above.y > 5 * row.size or any(above.y < y < row.y for y in rules))
        if is_crossed or is_cut:
            if index - start > 1:
                yield start, index
            start = index + is_crossed
    if len(rows) - start > 1:
        yield start, len(rows)


def _before_heading(rows: list[Row], x: float) -> int:
    """A heading below the end of both columns, and drawn after them, begins what follows them."""
    last = max((at for at, row in enumerate(rows) if row.phrases[-1].left >= x), default=len(rows))
    for at in range(last + 1, len(rows)):
        row, ending = rows[at], rows[last]
        if (row.bold or row.size > 1.1 * ending.size) and row.words[0].order > ending.words[-1].order:
            return at
    return len(rows)


def _sides(rows: list[Row], x: float) -> tuple[list[Word], list[Word]]:
    words = [word for row in rows for word in row.words]
    return [word for word in words if word.left < x], [word for word in words if word.left >= x]


def _are_columns(rows: list[Row], x: float, sheet: Sheet) -> bool:
    left = [side for row in rows if (side := [phrase for phrase in row.phrases if phrase.left < x])]
    right = [side for row in rows if (side := [phrase for phrase in row.phrases if phrase.left >= x])]
    if not left or not right:
        return False
    widths = [
        max(line[-1].right for line in side) - min(line[0].left for line in side) for side in (left, right)
    ]
    if min(widths) < _NARROWEST * rows[0].size:
        return False
    prose = [_prose_lines(left), _prose_lines(right)]
    drawn = sorted(
        (line[0].words[0].order, which) for which, side in enumerate((left, right)) for line in side
    )
    switches = sum(a != b for (_, a), (_, b) in pairwise(drawn))
    shares = [count / len(side) for count, side in zip(prose, (left, right), strict=True)]
    if switches <= max(1, len(drawn) / 12) and not sheet.machine_read:
        # The file draws one side and then the other. So do a few tables, but their cells do not run on.
        runs_on = [_run_on(left), _run_on(right)]
        if min(shares) > 0.5 and max(runs_on) > 0:
            return True
        is_level = sum(any(p.left < x for p in row.phrases) and row.phrases[-1].left >= x for row in rows)
        if min(len(left), len(right)) > 3 and is_level < 0.6 * min(len(left), len(right)):
            return True
        return max(prose) >= 3 and max(runs_on) > 1 and min(widths) > 0.6 * max(widths)
    if (
        min(shares) < 0.6
        or min(prose) < 2
        or min(_run_on(left) / len(left), _run_on(right) / len(right)) < 0.2
    ):
        return False
    return _shared_breaks(rows, x) < max(2, len(rows) / 8)


def _prose_lines(side: list[list[Phrase]]) -> int:
    return sum(
        sum(len(phrase.words) for phrase in line) >= 3 and not any(phrase.is_figure for phrase in line)
        for line in side
    )


def _run_on(side: list[list[Phrase]]) -> int:
    """How many lines begin in mid-sentence. In a script with no capitals, any may."""
    return sum(line[0].text[0].isalpha() and not line[0].text[0].isupper() for line in side)


def _shared_breaks(rows: list[Row], x: float) -> int:
    """How often both sides begin afresh after a space, as the cells of a table do."""
    pitch = median_low(below.y - above.y for above, below in pairwise(rows))
    return sum(
        below.y - above.y > 1.3 * max(pitch, below.size)
        and below.left < x <= below.phrases[-1].left
        and not any(phrase.text[0].islower() for phrase in below.phrases)
        for above, below in pairwise(rows)
    )

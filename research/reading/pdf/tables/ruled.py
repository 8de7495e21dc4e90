"""Tables whose columns are divided by rules."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise

from research.reading.pdf.extraction.shapes import Rect
from research.reading.pdf.geometry import Phrase, Row, Sheet, Word, around
from research.reading.pdf.tables.cells import PageTable, Strip, count_header_lines, has_values, records_of
from research.reading.pdf.words import rows_of

_NEAR = 3.0
_MOST_RULES = 1_500


def joined_rules(rules: list[Rect]) -> tuple[list[Rect], list[Rect]]:
    """The horizontal and the vertical rules, each made whole of the strokes that draw it."""
    across = _joined([rule for rule in rules if rule.width > rule.height])
    down = _joined([Rect(r.top, r.left, r.bottom, r.right) for r in rules if r.width < r.height])
    return across, [Rect(rule.top, rule.left, rule.bottom, rule.right) for rule in down]


def _joined(strokes: list[Rect]) -> list[Rect]:
    levels: list[tuple[float, list[Rect]]] = []
    for stroke in sorted(strokes, key=lambda stroke: stroke.top + stroke.bottom):
        y = (stroke.top + stroke.bottom) / 2
        if not levels or y - levels[-1][0] > 1.5:
            levels.append((y, []))
        levels[-1][1].append(stroke)
    rules: list[Rect] = []
    for y, level in levels:
        spans: list[list[float]] = []
        for stroke in sorted(level):
            if spans and stroke.left < spans[-1][1] + 2:
                spans[-1][1] = max(spans[-1][1], stroke.right)
            else:
                spans.append([stroke.left, stroke.right])
        rules += [Rect(left, y, right, y) for left, right in spans if right - left > 5]
    return rules[:_MOST_RULES]


def ruled_tables(words: list[Word], sheet: Sheet) -> Iterator[tuple[Rect, PageTable, list[Word]]]:
    """Each table with its frame and the words that it takes."""
    taken: set[int] = set()
    for across, down in sorted(_lattices(sheet), key=lambda pair: -around(pair[0] + pair[1]).height):
        frame = around(across + down)
        inside = [
            word
            for word in words
            if frame.top < word.y - 0.3 * word.size < frame.bottom
            and frame.left - _NEAR < word.left < frame.right
            and id(word) not in taken
        ]
        if (
            inside
            and not _has_labels_outside(frame, inside, words)
            and (table := _table(rows_of(inside, down), frame, across, down, sheet))
        ):
            taken.update(map(id, inside))
            yield frame, table, inside


def _has_labels_outside(frame: Rect, inside: list[Word], words: list[Word]) -> bool:
    """Rules may box only a table's figures. The whole of it is then found by how its words line up."""
    within = {round(word.y) for word in inside}
    beside = {
        round(word.y) for word in words if word.right < frame.left and frame.top < word.y < frame.bottom
    }
    return len(beside & within) > max(0.85 * len(beside), 0.5 * len(within))


def _lattices(sheet: Sheet) -> list[tuple[list[Rect], list[Rect]]]:
    """Groups of rules that touch."""
    groups: list[tuple[set[Rect], list[Rect]]] = []
    for rule in sheet.down:
        met = {
            other
            for other in sheet.across
            if rule.top - _NEAR < other.top < rule.bottom + _NEAR
            and other.left - _NEAR < rule.left < other.right + _NEAR
        }
        touching = [group for group in groups if not met.isdisjoint(group[0])]
        groups = [group for group in groups if met.isdisjoint(group[0])]
        if met:
            groups.append(
                (met.union(*(g[0] for g in touching)), [rule, *(r for g in touching for r in g[1])])
            )
    return [(sorted(across), down) for across, down in groups if len(across) > 1]


def _table(
    rows: list[Row], frame: Rect, across: list[Rect], down: list[Rect], sheet: Sheet
) -> PageTable | None:
    edges = [frame.left]
    for x in sorted([rule.left for rule in down] + [frame.right]):
        edges += [x] if x - edges[-1] > 4 else []
    if len(edges) < 3:
        return None
    strips = [_strip(row, edges) for row in rows]
    crowded = sum(
        any(len(cell) > 1 and cell[-1].is_figure for cell in strip.cells.values()) for strip in strips
    )
    heights = sorted({rule.top for rule in across})
    bands = [
        list(band) for _, band in groupby(strips, key=lambda strip: bisect_left(heights, strip.row.middle))
    ]
    is_page_frame = (
        len(bands) < 3 and max(map(len, bands)) > 12 and sum(map(has_values, rows)) < len(rows) / 4
    )
    if (
        crowded > len(strips) / 4
        or is_page_frame
        or not any(len({at for s in band for at in s.cells}) > 1 for band in bands)
    ):
        return None
    whole = (0, len(edges) - 1)
    titles = []
    while (
        len(strips) > 2
        and len(strips[0].row.phrases) == 1
        and _reach(strips[0].row, strips[0].row.phrases[0], edges, down) == whole
    ):
        titles.append(strips.pop(0).row)
    full = [rule.top for rule in across if rule.width > 0.95 * frame.width]
    count = _header_lines(strips, full, edges, down)
    header: list[list[str]] = [[] for _ in edges[1:]]
    for strip in strips[:count]:
        reaches = [_reach(strip.row, phrase, edges, down) for phrase in strip.row.phrases]
        for column, phrases in strip.cells.items():
            reach = _reach(strip.row, phrases[0], edges, down)
            for at in range(*reach) if reaches.count(reach) == len(phrases) else [column]:
                header[at].append(strip.text(column))
    columns = list(pairwise(edges))
    for strip in strips[count:]:
        _spread(strip, edges, down)
    records = records_of(strips[count:], columns, across, sheet, ruled=True)
    return PageTable(columns, header, records, sheet.machine_read, titles) if records else None


def _strip(row: Row, edges: list[float]) -> Strip:
    cells: dict[int, list[Phrase]] = {}
    for phrase in row.phrases:
        # Words that overflow a cell belong where they begin, and figures where they end.
        x = phrase.right - 0.4 * row.size if phrase.is_figure else phrase.left + 0.4 * row.size
        cells.setdefault(min(max(bisect_left(edges, x) - 1, 0), len(edges) - 2), []).append(phrase)
    return Strip(row, cells)


def _spread(strip: Strip, edges: list[float], down: list[Rect]) -> None:
    """Words in a cell that spans columns hold for each. Across the whole table, they head a section."""
    if len(strip.cells) == len(edges) - 1:
        return
    reaches = {at: _reach(strip.row, phrases[0], edges, down) for at, phrases in strip.cells.items()}
    for column, (first, last) in reaches.items():
        if last - first > 1 and list(reaches.values()).count((first, last)) == 1:
            phrases = strip.cells[column]
            if first and not phrases[0].is_figure:
                strip.cells.update(dict.fromkeys(range(first, last), phrases))
            elif not first and (last < len(edges) - 1 or strip.row.bold):
                strip.cells[0] = strip.cells.pop(column)


def _reach(row: Row, phrase: Phrase, edges: list[float], down: list[Rect]) -> tuple[int, int]:
    """The columns between the rules on either side of a phrase."""
    xs = [rule.left for rule in down if rule.top < row.middle < rule.bottom]
    middle = (phrase.left + phrase.right) / 2
    left = max((x for x in xs if x < middle), default=edges[0])
    right = min((x for x in xs if x >= middle), default=edges[-1])
    first, last = (min(range(len(edges)), key=lambda at: abs(edges[at] - x)) for x in (left, right))
    return first, last


def _header_lines(strips: list[Strip], full: list[float], edges: list[float], down: list[Rect]) -> int:
    """The header ends at a rule across the whole table, unless the labels above that span columns."""
    if not any(has_values(strip.row) for strip in strips) and not strips[0].row.bold:
        reaches = [_reach(strips[0].row, phrase, edges, down) for phrase in strips[0].row.phrases]
        if all(last - first < 2 for first, last in reaches):
            return 0  # It may as well be a record, which the table's words must settle.
    full = sorted(full)
    count = 0
    for _, group in groupby(strips, key=lambda strip: bisect_left(full, strip.row.middle)):
        band = list(group)
        if any(has_values(strip.row) for strip in band) or count + len(band) == len(strips):
            return count or count_header_lines(strips, full)
        count += len(band)
        last = band[-1].row
        if (
            all(b - a < 2 for a, b in (_reach(last, phrase, edges, down) for phrase in last.phrases))
            or len(last.phrases) > len(edges) / 2
        ):
            break
    return count

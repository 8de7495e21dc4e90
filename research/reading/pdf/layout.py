"""Rebuilding paragraphs, headings and tables from where lines stand on their pages."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from common.english.lexicon import FUNCTION_WORDS
from research.handoff import Anchor, Box
from research.reading.blocks import Block, ends_sentence, fold
from research.reading.numbering import BULLET, item_marker, opens_item
from research.reading.pdf.geometry import TICK_BOXES, Line, around, as_box
from research.reading.pdf.hyphens import LINE_END_HYPHEN, joined
from research.reading.pdf.page import Item
from research.reading.pdf.running_heads import without_running_heads
from research.reading.pdf.tables.cells import PageTable
from research.reading.pdf.tables.joining import absorbs, blocks_of_table
from research.reading.speech import opens_turn
from research.reading.table_headers import unit_in
from research.reading.tables import Table

_HEADING_SCALE = 1.12


def blocks_of_pages(pages: dict[int, list[Item]]) -> list[Block]:
    items = _with_tables_joined([item for page in without_running_heads(pages).values() for item in page])
    lines = [item for item in items if isinstance(item, Line)]
    _measure_margins(lines)
    _measure_scales(lines)
    _mark_feet(items)
    steps = [
        (below.y - above.y) / below.size for above, below in pairwise(lines) if not ends_sentence(above.text)
    ]
    leading = median([step for step in steps if 0.8 < step < 2.9] or [1.2])
    heading_scales = sorted({line.scale for line in lines if line.scale > _HEADING_SCALE}, reverse=True)
    spellings = {word for line in lines for word in line.text.split()}
    vocabulary = {word.lower().strip('.,;:()“”"') for word in spellings}
    blocks: list[Block] = []
    tables = 0
    for is_prose, run in groupby(items, key=lambda item: isinstance(item, Line)):
        if is_prose:
            paragraphs = _paragraphs([line for line in run if isinstance(line, Line)], leading)
            for paragraph, depth in zip(paragraphs, _list_depths(paragraphs), strict=True):
                blocks.append(_block(paragraph, depth, heading_scales, vocabulary))
            continue
        for table in run:
            if isinstance(table, PageTable):
                tables += 1
                blocks += blocks_of_table(table, _introduced(tables, table, blocks[-4:]), vocabulary)
    return [block for block in blocks if any(map(str.isalnum, block.text))]


def _with_tables_joined(items: list[Item]) -> list[Item]:
    kept: list[Item] = []
    for item in items:
        if isinstance(item, PageTable):
            page = item.records[0].page
            at = next(
                (at for at in range(-1, -min(len(kept), 5) - 1, -1) if isinstance(kept[at], PageTable)), 0
            )
            earlier, between = (kept[at], kept[len(kept) + at + 1 :]) if at else (None, [])
            if isinstance(earlier, PageTable) and page - earlier.records[-1].page <= 1:
                same_page = page == earlier.records[-1].page
                above = [
                    line.text.lower() for line in between if isinstance(line, Line) and line.page == page
                ]
                goes_on = not above or (not same_page and _say_continued(above))
                is_next = len(between) - len(above) < 3 or any(item.header)
                if goes_on and is_next and absorbs(earlier, item, same_page=same_page):
                    kept[len(kept) - len(above) :] = []
                    continue
        kept.append(item)
    return kept


def _say_continued(texts: list[str]) -> bool:
    return not any(map(ends_sentence, texts)) and any(
        "continued" in each or "cont'd" in each for each in texts
    )


def _introduced(number: int, table: PageTable, before: list[Block]) -> Table:
    """The short lines just above a table are its caption and its unit."""
    page = table.records[0].page
    near: list[str] = []
    below = 0.0
    for block in reversed(before):
        if block.anchor.table or (block.anchor.page != page and (near or not block.text.endswith(":"))):
            break
        box = block.anchor.boxes[-1]
        if near and below - box.bottom > 0.03:
            break
        below = box.top
        near.insert(0, block.text)
        if len(block.text) > 120 or ends_sentence(block.text):
            break
    titles = [text for text in near if len(text) <= 120 and not ends_sentence(text) and text[-1:] != ":"]
    caption = " ".join(text for text in titles[-3:] if unit_in(text) != text.strip("() "))
    return Table(number, caption=caption, above=" ".join(near))


def _measure_scales(lines: list[Line]) -> None:
    """A scan's type is only as large as its picture happens to be, so each is measured by itself."""
    sizes: dict[int, Counter[float]] = defaultdict(Counter)
    for line in lines:
        sizes[line.page * line.machine_read][line.size] += len(line.text)
    usual = {key: counts.most_common(1)[0][0] for key, counts in sizes.items()}
    for line in lines:
        line.scale = round(line.size / usual[line.page * line.machine_read], 2)


def _mark_feet(items: list[Item]) -> None:
    """Small type that ends a page of larger, and a line that stands off in the bottom margin."""
    lines = (item for item in items if isinstance(item, Line))
    for _, on_page in groupby(lines, key=lambda line: line.page):
        upward = sorted(on_page, key=lambda line: -line.place.top)
        count = next((at for at, line in enumerate(upward) if line.scale >= 0.93), 0)
        for at, (line, above) in enumerate(pairwise(upward[:4]), start=1):
            if line.place.top > 0.9 and line.y - above.y > 2.5 * line.size:
                count = max(count, at)
        if count and upward[count - 1].place.top > 0.6:
            for line in upward[:count]:
                line.is_apart = True


def _measure_margins(lines: list[Line]) -> None:
    for index, line in enumerate(lines):
        near = lines[max(index - 6, 0) : index + 7]
        line.margin = max(
            other.right
            for other in near
            if other.column == line.column and abs(other.left - line.left) < 6 * line.size
        )


def _paragraphs(lines: list[Line], leading: float) -> list[list[Line]]:
    paragraphs: list[list[Line]] = []
    current: list[Line] = []
    in_body: list[Line] = []
    for line in lines:
        if not (current and (_continues(current, line, leading) or _wraps_heading(current[-1], line))):
            has_moved_on = in_body and (line.page > in_body[-1].page or line.y < in_body[-1].y)
            goes_past_footnotes = has_moved_on and _continues(in_body, line, leading)
            current = in_body if goes_past_footnotes else []
        if not current:
            paragraphs.append(current)
        current.append(line)
        if line.scale >= 0.93:
            in_body = current
    return paragraphs


def _wraps_heading(above: Line, line: Line) -> bool:
    is_next_line = above.page == line.page and 0 < line.y - above.y < 1.35 * line.size
    is_large = above.scale == line.scale > _HEADING_SCALE
    return is_next_line and is_large and not opens_item(line.text) and not line.machine_read


def _list_depths(paragraphs: list[list[Line]]) -> Iterator[int]:
    """A bullet that stands further right than the one before opens a list within the list."""
    indents: list[float] = []
    for first, *_ in paragraphs:
        is_item = BULLET.match(first.text)
        indents = [*(left for left in indents[:8] if left < first.left - 5), first.left] if is_item else []
        yield len(indents)


def _continues(paragraph: list[Line], line: Line, leading: float) -> bool:
    above = paragraph[-1]
    tolerance = 0.3 if line.machine_read else 0.1
    difference = min(abs(line.size - above.size), abs(line.largest - above.largest))
    if difference > tolerance * above.size or line.page > above.page + 1:
        return False
    if line.machine_read != above.machine_read or line.text.startswith(TICK_BOXES):
        return False
    closed = ends_sentence(above.text) or above.text.endswith((":", ";", "; and", "; or"))
    was_full = above.right + line.first_width + 1.5 * line.size >= above.margin
    runs_on = not closed and (line.text[0].islower() or above.text.endswith((LINE_END_HYPHEN, ",")))
    drop = (line.y - above.y) / line.size
    if BULLET.match(line.text) or (opens_item(line.text) and (closed or not was_full or line.bold)):
        return False
    if _is_next_item(paragraph[0], line):
        return False
    if line.text[0].isupper() and opens_turn(line.text, above.text):
        return False
    if (above.has_gap or line.has_gap) and not line.text[0].islower():
        return False
    if line.number and above.number and line.number - above.number <= 1:
        # A transcript's lines are ragged, and only an indent begins a paragraph.
        is_indented = line.left > above.left + 0.8 * line.size
        leads_on = above.text.rpartition(" ")[2] in FUNCTION_WORDS
        if not closed and (leads_on or not is_indented) and not above.text.isupper():
            return True
        drop = min(drop, leading)
    if line.page != above.page or drop < -0.5:
        return runs_on or (was_full and not closed and above.bold == line.bold and above.text.count(" ") > 3)
    if drop > 1.25 * leading:
        return runs_on and was_full and drop < 2.6
    if runs_on or (" " not in above.text and opens_item(f"{above.text} A")):
        return True
    if above.bold != line.bold and (closed or (len(paragraph) == 1 and not was_full)):
        return False
    is_indented = closed and len(paragraph) > 1 and line.left > above.left + 0.8 * line.size
    return was_full and not is_indented


def _is_next_item(first: Line, line: Line) -> bool:
    mine, theirs = item_marker(line.text), item_marker(first.text)
    return bool(mine and theirs) and mine[-1] == theirs[-1] and abs(line.left - first.left) < line.size


def _block(lines: list[Line], depth: int, heading_scales: list[float], vocabulary: set[str]) -> Block:
    first, last = lines[0], lines[-1]
    block = Block(
        fold(joined([line.text for line in lines], vocabulary)),
        depth=depth,
        place=_place(first, last),
        anchor=Anchor(page=first.page, boxes=_boxes(lines), line=first.number, last_line=last.number),
        machine_read=first.machine_read,
        is_apart=first.is_apart and last.is_apart,
    )
    is_large = first.scale in heading_scales and not (
        first.machine_read and (ends_sentence(block.text) or lines[2:])
    )
    if is_large and len(block.text) <= 200 and block.text[:1].isalnum() and not opens_turn(block.text):
        block.kind, block.level = "heading", min(heading_scales.index(first.scale) + 1, 9)
    else:
        whole = next(
            (at for at, line in enumerate(lines) if not (line.bold and line.bold_opening)), len(lines)
        )
        block.bold = fold(joined([line.bold_opening for line in lines[: whole + 1]], vocabulary))
    return block


def _place(first: Line, last: Line) -> str:
    if first.number and last.number:
        if first.page != last.page:
            return f"page {first.page}, line {first.number} to page {last.page}, line {last.number}"
        lines = (
            f"line {first.number}" if first.number == last.number else f"lines {first.number}–{last.number}"
        )
        return f"page {first.page}, {lines}"
    return f"page {first.page}" if first.page == last.page else f"pages {first.page}–{last.page}"


def _boxes(lines: list[Line]) -> list[Box]:
    """One for each column, as the words can be found again within it. In a scan, one for each line."""
    runs = [[lines[0]]]
    for above, line in pairwise(lines):
        if line.machine_read or line.page != above.page or line.y < above.y:
            runs.append([])
        runs[-1].append(line)
    return [as_box(run[0].page, around([line.place for line in run])) for run in runs]

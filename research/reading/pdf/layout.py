"""Rebuilding paragraphs and headings from where a PDF's lines stand on their pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile
from statistics import median

from research.reading.blocks import Block, ends_sentence, fold
from research.reading.numbering import BULLET, opens_item
from research.reading.pdf.geometry import Line
from research.reading.pdf.tables import split_off_tables, table_of

_LINE_END_HYPHEN = "\ufffe"
_PAGE_NUMBER = re.compile(r"\W*(?:(?:page|seite|p\.) ?)?(?:#|[ivx]{1,5})(?: ?(?:/|of|von|sur|de) ?#)?\W*")
_COMPOUND_OPENINGS = {"non", "self", "third", "cross", "opt", "well", "then", "e"}
_EDGE_LINES = 3
_HEADING_SCALE = 1.12


def blocks_of_pages(pages: dict[int, list[Line]]) -> list[Block]:
    pages = {number: _rejoined(lines) for number, lines in pages.items()}
    pages = {number: _in_column_order(lines) for number, lines in _without_running_heads(pages).items()}
    lines = [line for page in pages.values() for line in page]
    if not lines:
        return []
    _measure_margins(lines)
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    body_size = sizes.most_common(1)[0][0]
    steps = [
        (above.y - below.y) / below.size for above, below in pairwise(lines) if not ends_sentence(above.text)
    ]
    leading = median([step for step in steps if 0.8 < step < 2.6] or [1.2])
    heading_sizes = sorted((size for size in sizes if size > _HEADING_SCALE * body_size), reverse=True)
    vocabulary = {word.text.lower().strip('.,;:()“”"') for line in lines for word in line.words}
    blocks: list[Block] = []
    for is_table, run in split_off_tables(lines):
        if is_table:
            blocks += table_of(run)
            continue
        paragraphs = _paragraphs(run, leading, body_size)
        for paragraph, depth in zip(paragraphs, _list_depths(paragraphs), strict=True):
            blocks.append(replace(_block(paragraph, heading_sizes, vocabulary), depth=depth))
    return [block for block in blocks if any(map(str.isalnum, block.text))]


def _rejoined(lines: list[Line]) -> list[Line]:
    """PDFium ends a line at a superscript, and at other small shifts of the baseline."""
    whole: list[Line] = []
    for line in lines:
        if whole and abs(whole[-1].y - line.y) < 0.5 * line.size and line.left >= whole[-1].right - 1:
            whole[-1].words += line.words
        else:
            whole.append(replace(line, words=list(line.words)))
    return whole


def _without_running_heads(pages: dict[int, list[Line]]) -> dict[int, list[Line]]:
    """Drop page numbers, and lines that recur at the same height at the top or the foot of many pages."""
    edges = {}
    seen = defaultdict(set)
    for number, lines in pages.items():
        by_height = sorted(lines, key=lambda line: line.y)
        edges[number] = by_height[:_EDGE_LINES] + by_height[-_EDGE_LINES:]
        for line in edges[number]:
            for key in _marks(line):
                seen[key].add(number)
    often = max(2, min(len(pages) * 0.4, 4))
    kept = {}
    for number, lines in pages.items():
        outermost = edges[number][:1] + edges[number][-1:]
        numbers = [
            line for line in outermost if _PAGE_NUMBER.fullmatch(re.sub(r"\d+", "#", line.text.lower()))
        ]
        heads = [line for line in edges[number] if any(len(seen[key]) >= often for key in _marks(line))]
        has_body = len({id(line) for line in heads}) < len(lines)
        dropped = {id(line) for line in numbers + (heads if has_body else [])}
        kept[number] = [line for line in lines if id(line) not in dropped]
    return kept


def _marks(line: Line) -> list[tuple[str, int, int]]:
    """What running heads share: all their text, or all but a figure that rises with the page."""
    height = round(line.y / 6)
    marks = [(line.text, 0, height)]
    if not ends_sentence(line.text):
        for figure in list(re.finditer(r"\d{1,4}", line.text))[-6:]:
            rest = f"{line.text[: figure.start()]}#{line.text[figure.end() :]}"
            marks.append((rest, int(figure[0]) - line.page, height))
    return marks


def _in_column_order(lines: list[Line]) -> list[Line]:
    """Most PDFs draw one column after the other. This mends those that draw each line across both."""
    gutters = [_gutter(line) for line in lines]
    starts = Counter(round(line.words[at].left / 4) for line, at in zip(lines, gutters, strict=True) if at)
    if not starts or starts.most_common(1)[0][1] < max(3, len(lines) / 3):
        return lines
    edge = starts.most_common(1)[0][0] * 4 - 4
    ordered: list[Line] = []
    second_column: list[Line] = []
    for line in lines:
        left = [word for word in line.words if word.left < edge]
        right = [word for word in line.words if word.left >= edge]
        if left and right and right[0].left - left[-1].right < line.size:
            ordered += [*second_column, line]  # A line across the gutter ends the columns.
            second_column = []
            continue
        ordered += [replace(line, words=left)] if left else []
        second_column += [replace(line, words=right)] if right else []
    return ordered + second_column


def _gutter(line: Line) -> int:
    """The index of the word after the line's one wide gap, if there is running text on both sides of it."""
    gaps = line.gaps
    return gaps[0] if len(gaps) == 1 and 4 <= gaps[0] <= len(line.words) - 4 else 0


def _measure_margins(lines: list[Line]) -> None:
    for index, line in enumerate(lines):
        near = lines[max(index - 6, 0) : index + 7]
        line.margin = max(
            (other.right for other in near if abs(other.left - line.left) < 6 * line.size), default=line.right
        )


def _paragraphs(lines: list[Line], leading: float, body_size: float) -> list[list[Line]]:
    paragraphs: list[list[Line]] = []
    current: list[Line] = []
    in_body: list[Line] = []
    for line in lines:
        if not (
            current and (_continues(current, line, leading) or _wraps_heading(current[-1], line, body_size))
        ):
            goes_past_footnotes = (
                in_body and line.page > in_body[-1].page and _continues(in_body, line, leading)
            )
            current = in_body if goes_past_footnotes else []
        if not current:
            paragraphs.append(current)
        current.append(line)
        if line.size >= 0.93 * body_size:
            in_body = current
    return paragraphs


def _wraps_heading(above: Line, line: Line, body_size: float) -> bool:
    is_next_line = above.page == line.page and 0 < above.y - line.y < 1.35 * line.size
    return is_next_line and above.size == line.size > _HEADING_SCALE * body_size and not opens_item(line.text)


def _list_depths(paragraphs: list[list[Line]]) -> Iterator[int]:
    """A bullet that stands further right than the one before opens a list within the list."""
    indents: list[float] = []
    for first, *_ in paragraphs:
        is_item = BULLET.match(first.text)
        indents = [*(left for left in indents[:8] if left < first.left - 5), first.left] if is_item else []
        yield len(indents)


def _continues(paragraph: list[Line], line: Line, leading: float) -> bool:
    above = paragraph[-1]
    if abs(line.size - above.size) > 0.1 * above.size or line.page > above.page + 1:
        return False
    closed = ends_sentence(above.text) or above.text.endswith((":", ";", "; and", "; or"))
    first = line.words[0]
    was_full = above.right + (first.right - first.left) + 1.5 * line.size >= above.margin
    runs_on = not closed and (line.text[0].islower() or above.text.endswith((_LINE_END_HYPHEN, ",")))
    drop = (above.y - line.y) / line.size
    if BULLET.match(line.text) or (opens_item(line.text) and (closed or not was_full or line.bold)):
        return False
    if line.page != above.page or drop < -0.5:
        return runs_on or (was_full and not closed and above.bold == line.bold and len(above.words) > 4)
    if drop > 1.25 * leading:
        return runs_on and was_full and drop < 2.6
    if runs_on or (len(above.words) == 1 and opens_item(f"{above.text} A")):
        return True
    if above.bold != line.bold and (closed or (len(paragraph) == 1 and not was_full)):
        return False
    is_indented = closed and len(paragraph) > 1 and line.left > above.left + 0.8 * line.size
    return was_full and not is_indented


def _block(lines: list[Line], heading_sizes: list[float], vocabulary: set[str]) -> Block:
    parts = [_joint(line, below, vocabulary) for line, below in pairwise(lines)] + [lines[-1].text]
    text = fold("".join(parts).replace(_LINE_END_HYPHEN, "-"))
    first, last = lines[0].page, lines[-1].page
    place = f"page {first}" if first == last else f"pages {first}–{last}"
    if lines[0].size in heading_sizes and len(text) <= 200 and text[:1].isalnum():
        return Block(text, "heading", min(heading_sizes.index(lines[0].size) + 1, 9), place=place)
    words = (word for line in lines for word in line.words)
    opening = list(takewhile(lambda word: word.bold or not any(map(str.isalpha, word.text)), words))
    bold = replace(lines[0], words=opening).text if any(word.bold for word in opening) else ""
    return Block(text, bold=fold(bold), place=place)


def _joint(line: Line, below: Line, vocabulary: set[str]) -> str:
    """The line's text, ready for the next: a hyphen goes if it only broke a word, and stays in a compound."""
    head, tail = line.words[-1].text, below.words[0].text.rstrip('.,;:)”"')
    if not head.endswith((_LINE_END_HYPHEN, "-", "\xad")) or len(head) < 2:
        return line.text if "\u3000" <= head[-1] <= "\u9fff" else f"{line.text} "
    stem = head[:-1].lower().lstrip('(“"')
    if head[-1] == "\xad" or stem + tail.lower() in vocabulary:
        return line.text[:-1]
    if tail in ("and", "or", "und", "oder"):
        return f"{line.text[:-1]}- "
    both_are_words = stem in vocabulary and len(stem) > 3 and len(tail) > 3 and tail in vocabulary
    is_compound = f"{stem}-{tail}" in vocabulary or stem in _COMPOUND_OPENINGS or both_are_words
    broke_a_word = stem.isalpha() and tail[:1].islower() and not is_compound
    return line.text[:-1] + ("" if broke_a_word else "-")

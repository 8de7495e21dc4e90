"""Leaving out page numbers, and lines that recur at the top or the foot of many pages."""

import re
from collections import defaultdict

from research.reading.blocks import ends_sentence
from research.reading.pdf.geometry import Line
from research.reading.pdf.page import Item
from research.reading.table_headers import is_unit

_PAGE_NUMBER = re.compile(r"\W*(?:(?:page|seite|p\.) ?)?(?:#|[ivx]{1,5})(?: ?(?:/|of|von|sur|de) ?#)?\W*")
_EDGE_LINES = 3


def without_running_heads(pages: dict[int, list[Item]]) -> dict[int, list[Item]]:
    edges = {number: _edge_lines(items) for number, items in pages.items()}
    seen = defaultdict(set)
    for number, lines in edges.items():
        for line in lines:
            for key in _marks(line):
                seen[key].add(number)
    often = max(2, min(len(pages) * 0.4, 4))
    kept = {}
    for number, items in pages.items():
        lines = edges[number]
        numbers = [
            line
            for line in lines[:2] + lines[-2:]
            if _PAGE_NUMBER.fullmatch(re.sub(r"\d+", "#", line.text.lower()))
            and (line is lines[0] or line is lines[-1] or not 0.08 < line.place.top < 0.9)
        ]
        heads = [line for line in lines if any(len(seen[key]) >= often for key in _marks(line))]
        has_body = len({id(line) for line in heads}) < len(items)
        dropped = {id(line) for line in numbers + (heads if has_body else [])}
        kept[number] = [item for item in items if id(item) not in dropped]
    return kept


def _edge_lines(items: list[Item]) -> list[Line]:
    """A numbered line is testimony, however often "A. Yes." ends a page, and a unit is its table's."""
    by_height = sorted((item for item in items if isinstance(item, Line)), key=lambda line: line.y)
    lines = by_height[:_EDGE_LINES] + by_height[-_EDGE_LINES:]
    return [line for line in lines if line.number is None and not is_unit(line.text)]


def _marks(line: Line) -> list[tuple[str, int, int]]:
    """What running heads share: all their text, or all but a figure that rises with the page."""
    height = round(line.y / (18 if line.machine_read else 6))
    marks = [(line.text, 0, height)]
    if not ends_sentence(line.text):
        figures = list(re.finditer(r"\d{1,6}", line.text))[-6:]
        rest = re.sub(r"\d+", "#", line.text)
        marks += [(f"{at} {rest}", int(figure[0]) - line.page, height) for at, figure in enumerate(figures)]
    return marks

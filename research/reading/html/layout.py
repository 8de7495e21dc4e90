"""Walking an HTML tree as a browser lays it out, to find its paragraphs, lists and tables."""

import re
from dataclasses import dataclass

from lxml import etree

from research.reading.blocks import Block, ends_sentence, fold
from research.reading.corrections import is_correction
from research.reading.html.tables import has_row_labels, holds_data, rows_of, small_number
from research.reading.limits import MAX_BLOCKS
from research.reading.numbering import opens_item
from research.reading.office.word_numbers import numeral
from research.reading.raised_marks import lowered, raised
from research.reading.tables import Table, table_blocks

Element = etree._Element

HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = {"ul", "ol", "menu", "dd"}
BLOCKS = {
    *HEADINGS,
    *_LISTS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav"),
    *("p", "pre", "section", "summary", "table", "td", "th", "tr"),
}
_NUMERALS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_QUESTION_LEVEL = 7
_BOLD_STYLE = re.compile(r"font-weight:\s*(?:bold|[6-9]00)")
POSTED = "data-posted"
"""The attribute that gives a live post's time."""


@dataclass
class _Run:
    text: str
    bold: bool
    linked: bool


@dataclass
class _List:
    count: int | None
    """Items so far, or None for bullets."""
    style: str


def blocks_of(root: Element) -> list[Block]:
    return _Layout(in_table=False).blocks_of(root)


class _Layout:
    def __init__(self, *, in_table: bool) -> None:
        self.in_table = in_table
        self.blocks: list[Block] = []
        self.runs: list[_Run] = []
        self.line_start = 0
        self.line_ended = False
        self.lists: list[_List] = []
        self.number = ""
        self.bold: list[Element] = []
        self.links: list[Element] = []
        self.headings: list[tuple[Element, int]] = []
        self.preformatted = 0
        self.heights: list[Element] = []
        self.posts: list[Element] = []
        self.tables = self.rows = 0

    def blocks_of(self, root: Element) -> list[Block]:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if len(self.blocks) - self.rows > MAX_BLOCKS:
                break
            if event == "end":
                self.close(element)
                if element is not root:
                    self.write(element.tail)
            elif element.tag == "table" and not self.in_table and holds_data(element):
                self.end_block()
                self.add_table(element)
                walk.skip_subtree()
            else:
                self.open(element)
        self.end_block()
        return self.blocks

    def add_table(self, element: Element) -> None:
        # Captions, and text that careless markup left between the rows.
        strays = [child for child in element if child.tag not in ("thead", "tbody", "tfoot", "tr")]
        texts = {stray: _cell_text(stray) for stray in strays if stray.find(".//tr") is None}
        caption = " ".join(text for stray, text in texts.items() if stray.tag == "caption")
        above = self.blocks[-1].text if self.blocks and not self.blocks[-1].anchor.table else ""
        self.blocks += [Block(line) for text in texts.values() for line in text.split("\n") if line]
        self.tables += 1
        table = Table(self.tables, caption=caption, above=above, has_no_header=has_row_labels(element))
        rows = list(table_blocks(rows_of(element, _cell_text), table))
        self.blocks += rows
        self.rows += len(rows)

    def open(self, element: Element) -> None:
        tag, text = element.tag, element.text
        level = _heading_level(element)
        if tag in BLOCKS or level:
            self.end_block()
        if element.get(POSTED):
            self.posts.append(element)
        if level:
            self.headings.append((element, level))
        if tag in _LISTS:
            start = small_number(element.get("start"), 1)
            self.lists.append(_List(start - 1 if tag == "ol" else None, element.get("type", "1")))
        elif tag == "li":
            self.number = self.next_number(element)
        elif tag == "br":
            self.break_line()
        elif tag == "pre":
            self.preformatted += 1
        elif tag == "a" and element.get("href") is not None:
            self.links.append(element)
        elif tag in ("sup", "sub"):
            self.heights.append(element)
        elif tag in ("b", "strong") or _BOLD_STYLE.search(element.get("style", "")):
            self.bold.append(element)
        self.write(text)

    def close(self, element: Element) -> None:
        is_heading = bool(self.headings) and self.headings[-1][0] is element
        if element.tag in BLOCKS or is_heading:
            self.end_block()
        if is_heading:
            self.headings.pop()
        if element.tag in _LISTS:
            self.lists.pop()
        elif element.tag == "li":
            self.number = ""
        elif element.tag == "pre":
            self.preformatted -= 1
        for marks in (self.bold, self.links, self.heights, self.posts):
            if marks and marks[-1] is element:
                marks.pop()

    def next_number(self, item: Element) -> str:
        if not self.lists or self.lists[-1].count is None:
            return ""
        current = self.lists[-1]
        current.count = small_number(item.get("value"), (current.count or 0) + 1)
        return numeral(current.count, _NUMERALS.get(current.style, ""))

    def write(self, text: str | None) -> None:
        if not text:
            return
        if self.heights:
            before = self.runs[-1].text if self.runs else ""
            text = raised(text) if self.heights[-1].tag == "sup" else lowered(text, before)
        for index, part in enumerate(text.split("\n\n") if self.preformatted else [text]):
            if index or (self.line_ended and opens_item(part.lstrip())):
                self.end_block()
            self.line_ended = self.line_ended and not part.strip()
            self.runs.append(_Run(part, bool(self.bold), bool(self.links)))

    def break_line(self) -> None:
        """A line break ends the paragraph, unless it falls in the middle of a sentence."""
        line = [run for run in self.runs[self.line_start :] if run.text.strip()]
        last = line[-1].text.rstrip() if line else ""
        is_title = not self.line_start and all(run.bold for run in line)
        if not self.headings and (not line or is_title or ends_sentence(last) or last.endswith(":")):
            self.end_block()
        else:
            self.runs.append(_Run(" ", bool(self.bold), False))
            self.line_start, self.line_ended = len(self.runs), True

    def end_block(self) -> None:
        runs, self.runs, self.line_start, self.line_ended = self.runs, [], 0, False
        text = fold("".join(run.text for run in runs)) if runs else ""
        if not any(map(str.isalnum, text)) and not (text and self.in_table):
            return
        if self.headings and len(text) <= 300:
            self.blocks.append(Block(text, "heading", self.headings[-1][1], number=self.number))
        elif self.in_table or not _is_only_links(runs, text):
            bold = _bold_opening(runs)
            block = Block(text, depth=len(self.lists), bold=bold, number=self.number)
            if self.posts:
                block.place = self.posts[-1].get(POSTED, "")
                block.scope = f"as of {block.place}"
            self.blocks.append(block)
        self.number = ""


def _heading_level(element: Element) -> int:
    """Real headings, and the questions of collapsed answers."""
    if element.tag in HEADINGS:
        return HEADINGS[element.tag]
    if element.get("role") == "heading":
        return min(max(small_number(element.get("aria-level"), 2), 1), 6)
    return _QUESTION_LEVEL if element.tag == "summary" else 0


def _bold_opening(runs: list[_Run]) -> str:
    opening: list[str] = []
    for run in runs:
        if not run.bold and any(map(str.isalpha, run.text)):
            return fold("".join(opening)) if any(earlier.bold for earlier in runs[: len(opening)]) else ""
        opening.append(run.text)
    return fold("".join(opening)) if any(run.bold for run in runs) else ""


def _is_only_links(runs: list[_Run], text: str) -> bool:
    """A menu entry or a line of a table of contents, as opposed to a sentence that happens to be a link."""
    if any(not run.linked and any(map(str.isalpha, run.text)) for run in runs):
        return False
    return any(run.linked for run in runs) and not (text.endswith((".", ";", "。")) or is_correction(text))


def _cell_text(cell: Element) -> str:
    if not len(cell):
        return fold(cell.text or "")
    return "\n".join(block.text for block in _Layout(in_table=True).blocks_of(cell))

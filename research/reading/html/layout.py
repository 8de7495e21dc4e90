"""Walking an HTML tree as a browser lays it out, to find its paragraphs, lists and tables."""

import re
from dataclasses import dataclass

from lxml import etree

from research.reading.blocks import Block, ends_sentence, fold
from research.reading.limits import MAX_BLOCKS
from research.reading.numbering import opens_item
from research.reading.paragraph_rows import Row, check_size, looks_like_header, repeatable, table_blocks

Element = etree._Element

HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = {"ul", "ol", "menu", "dd"}
_BLOCKS = {
    *HEADINGS,
    *_LISTS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav"),
    *("p", "pre", "section", "summary", "table", "td", "th", "tr"),
}
_QUESTION_LEVEL = 7
_BOLD_STYLE = re.compile(r"font-weight:\s*(?:bold|[6-9]00)")
_SUPERSCRIPT = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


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

    def blocks_of(self, root: Element) -> list[Block]:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if len(self.blocks) > MAX_BLOCKS:
                break
            if event == "end":
                self.close(element)
                if element is not root:
                    self.write(element.tail)
            elif element.tag == "table" and not self.in_table and _holds_data(element):
                self.end_block()
                self.blocks += _table(element)
                walk.skip_subtree()
            else:
                self.open(element)
        self.end_block()
        return self.blocks

    def open(self, element: Element) -> None:
        tag, text = element.tag, element.text
        level = _heading_level(element)
        if tag in _BLOCKS or level:
            self.end_block()
        if level:
            self.headings.append((element, level))
        if tag in _LISTS:
            start = _small_number(element.get("start"), 1)
            self.lists.append(_List(start - 1 if tag == "ol" else None, element.get("type", "1")))
        elif tag == "li":
            self.number = self.next_number()
        elif tag == "br":
            self.break_line()
        elif tag == "pre":
            self.preformatted += 1
        elif tag == "a" and element.get("href") is not None:
            self.links.append(element)
        elif tag == "sup" and text and text.lstrip("-−").isdigit():
            text = text.translate(_SUPERSCRIPT)  # Or "30" with footnote 1 would read "301".
        elif tag in ("b", "strong") or _BOLD_STYLE.search(element.get("style", "")):
            self.bold.append(element)
        self.write(text)

    def close(self, element: Element) -> None:
        is_heading = bool(self.headings) and self.headings[-1][0] is element
        if element.tag in _BLOCKS or is_heading:
            self.end_block()
        if is_heading:
            self.headings.pop()
        if element.tag in _LISTS:
            self.lists.pop()
        elif element.tag == "li":
            self.number = ""
        elif element.tag == "pre":
            self.preformatted -= 1
        for marks in (self.bold, self.links):
            if marks and marks[-1] is element:
                marks.pop()

    def next_number(self) -> str:
        if not self.lists or self.lists[-1].count is None:
            return ""
        current = self.lists[-1]
        current.count = (current.count or 0) + 1
        if current.style in ("a", "A") and 1 <= current.count <= 26:
            return chr(ord(current.style) + current.count - 1)
        return str(current.count)

    def write(self, text: str | None) -> None:
        if not text:
            return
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
            self.blocks.append(Block(text, depth=len(self.lists), bold=bold, number=self.number))
        self.number = ""


def _heading_level(element: Element) -> int:
    """Real headings, and the questions of collapsed answers."""
    if element.tag in HEADINGS:
        return HEADINGS[element.tag]
    if element.get("role") == "heading":
        return min(max(_small_number(element.get("aria-level"), 2), 1), 6)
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
    return any(run.linked for run in runs) and not text.endswith((".", ";", "。"))


def _small_number(value: str | None, default: int) -> int:
    return int(value) if value and re.fullmatch(r"\d{1,4}", value) else default


def _holds_data(table: Element) -> bool:
    """False for a table that only lays out the page."""
    if table.get("role") == "presentation" or next(table.iterdescendants("table"), None) is not None:
        return False
    if next(table.iter("th"), None) is not None:
        return True
    widths = [len(row) for row in table.iter("tr")]
    has_headings = next(table.iter("h1", "h2"), None) is not None
    linked = sum(len(link.text or "") for link in table.iter("a"))
    is_menu = linked > 0.6 * sum(len(text.strip()) for text in table.itertext())
    return sum(width > 1 for width in widths) > 1 and not has_headings and not is_menu


def _table(table: Element) -> list[Block]:
    rows: list[Row] = []
    spanning: dict[int, tuple[int, list[str]]] = {}
    cells = 0
    for line in table.iter("tr"):
        row = _row(line, spanning)
        cells += len(row)
        check_size(columns=len(row), cells=cells)
        if any(row):
            rows.append(row)
        if len(rows) > MAX_BLOCKS + 1:
            break
    # Captions, and text that careless markup left between the rows.
    strays = [child for child in table if child.tag not in ("thead", "tbody", "tfoot", "tr")]
    blocks = [block for stray in strays if stray.find(".//tr") is None for block in _cell_blocks(stray)]
    if rows:
        first = next(line for line in table.iter("tr"))
        is_marked = len(first) > 1 and all(cell.tag == "th" for cell in list(first)[1:])
        has_row_labels = len(first) > 1 and first[0].tag == "th" and not is_marked
        blocks += table_blocks(rows, has_header=is_marked or (looks_like_header(rows) and not has_row_labels))
    return blocks


def _row(line: Element, spanning: dict[int, tuple[int, list[str]]]) -> Row:
    """The cells of a row, with those that reach down from the rows above. Updates `spanning`."""
    row: Row = []

    def fill_from_above() -> None:
        while len(row) in spanning:
            remaining, paragraphs = spanning.pop(len(row))
            if remaining > 1:
                spanning[len(row)] = (remaining - 1, paragraphs)
            row.append(paragraphs)

    for cell in line:
        if cell.tag not in ("td", "th") and not (cell.text or len(cell)):
            continue
        fill_from_above()
        paragraphs = [block.text for block in _cell_blocks(cell)]
        if (height := _small_number(cell.get("rowspan"), 1)) > 1:
            spanning[len(row)] = (height - 1, repeatable(paragraphs))
        width = min(_small_number(cell.get("colspan"), 1), 20)
        row += [paragraphs] + [[]] * (width - 1)
        check_size(columns=len(row))
    fill_from_above()
    return row


def _cell_blocks(cell: Element) -> list[Block]:
    return _Layout(in_table=True).blocks_of(cell)

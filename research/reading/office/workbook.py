"""Excel workbooks, as their sheets display them. A sheet is streamed, so its markup is never held whole."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from lxml import etree
from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.escape import unescape

from research.reading import unshown
from research.reading.blocks import File, Reading, fold
from research.reading.colours import BLACK, WHITE, Colour, hex_colour, why_unseen
from research.reading.limits import MAX_COLUMNS
from research.reading.office.number_formats import displayed
from research.reading.office.package import Element, opened, xml_part
from research.reading.office.shapes import Palette, palette_in
from research.reading.office.sheet_drawings import blacked_out, drawings_on, may_say_something
from research.reading.raised_marks import raised
from research.reading.sheets import sheet_blocks
from research.reading.tables import Row, check_size, repeatable

MAX_WORKBOOK_BYTES = 1536 * 2**20
EPOCH = datetime(1899, 12, 30)
_MAX_MERGES = 200_000
# These two follow the viewer's region, so they are written in the one order that nobody misreads.
_FORMATS = BUILTIN_FORMATS | {14: "yyyy-mm-dd", 22: "yyyy-mm-dd hh:mm"}
_MERGE = re.compile(rb"mergeCell ref=[\"']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})")
_ON = ("1", "true")
_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)))


class _Look(NamedTuple):
    code: str = "General"
    notice: str = ""
    """Why the cell's text is not shown, if it is not."""


def read_xlsx(file: File) -> Reading:
    with opened(file.body, "workbook", MAX_WORKBOOK_BYTES) as package:
        reading = Reading([], title=fold(xml_part(package, "docProps/core.xml").findtext("{*}title") or ""))
        book = _Book(package, file, reading)
        paths = {
            link.get("Id"): link.get("Target", "") for link in xml_part(package, "xl/_rels/workbook.xml.rels")
        }
        for sheet in book.description.iterfind("{*}sheets/{*}sheet"):
            name = fold(sheet.get("name", ""))
            target = next(paths[str(key)] for tag, key in sheet.attrib.items() if str(tag).endswith("}id"))
            if sheet.get("state", "visible") != "visible":
                reading.unread.append(f"The hidden sheet “{name}” was not read. Unhide it to have it read.")
                continue
            rows = book.rows(posixpath.normpath(posixpath.join("/xl", target))[1:], name)
            reading.blocks += sheet_blocks(rows, name=name, after=reading.blocks)
        names = package.namelist()
        notes = [xml_part(package, name) for name in names if re.search(r"comments?\d+\.xml$", name)]
        if comments := sum(len(part.findall(".//{*}comment")) for part in notes):
            reading.notices.append(unshown.comments_notice(comments))
        reading.notices += book.notices
        if reading.blocks and reading.blocks[0].anchor.table is None:
            reading.title = reading.title or reading.blocks[0].text
        return reading


class _Book:
    def __init__(self, package: zipfile.ZipFile, file: File, reading: Reading) -> None:
        self.package, self.progress, self.unread = package, file.progress, reading.unread
        self.notices: dict[str, None] = {}
        self.description = xml_part(package, "xl/workbook.xml")
        is_1904 = any(part.get("date1904") in _ON for part in self.description.iterfind("{*}workbookPr"))
        self.epoch = datetime(1904, 1, 1) if is_1904 else EPOCH
        self.palette = palette_in(package, "xl")
        self.looks = _looks(xml_part(package, "xl/styles.xml"), self.palette)
        self.strings: list[str] = []
        self.row_count = self.cell_count = 0
        if "xl/sharedStrings.xml" in package.namelist():
            for item in self.elements("xl/sharedStrings.xml", "{*}si"):
                self.strings.append(self.rich_text(item))
                check_size(cells=10 * len(self.strings))

    def elements(self, path: str, *tags: str) -> Iterator[Element]:
        """Each is dropped once it has been used. `survey` has seen to it that none is endless."""
        self.survey(path)
        with self.package.open(path) as part:
            for _, element in etree.iterparse(part, tag=tags, resolve_entities=False, remove_comments=True):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]

    def survey(self, path: str) -> None:
        """A quick pass for the merged cells, which a sheet lists last, and to refuse what is too large."""
        self.merges: dict[int, set[tuple[int, int, int]]] = {}
        self.total, unbroken, tail = 0, 0, b""
        with self.package.open(path) as part:
            while chunk := part.read(2**20):
                self.total += chunk.count(b"</row>")
                has_break = any(mark in chunk for mark in (b"row>", b"<row ", b"si>"))
                unbroken = 0 if has_break else unbroken + chunk.count(b"<")
                check_size(rows=self.total, cells=30 * unbroken)
                for area in _MERGE.findall(tail + chunk) if len(self.merges) < _MAX_MERGES else []:
                    left, top, right, bottom = range_boundaries(area.decode())
                    self.merges.setdefault(top, set()).add((left - 1, min(right, MAX_COLUMNS), bottom))
                tail = chunk[-50:]

    def rich_text(self, item: Element) -> str:
        text = item[0].text or "" if len(item) and item[0].tag.endswith("}t") else ""
        for run in () if text and len(item) == 1 else item.iterchildren("{*}r"):
            words = run.findtext("{*}t") or ""
            if _is_struck(run.find("{*}rPr")):
                self.notices[unshown.STRUCK] = None
            else:
                text += (
                    words if run.find("{*}rPr/{*}vertAlign[@val='superscript']") is None else raised(words)
                )
        return fold(unescape(text) if "_x" in text else text)

    def rows(self, path: str, sheet: str) -> Iterator[Row]:
        hidden: set[int] = set()
        reaching: dict[tuple[int, int, int], str | None] = {}
        number = hidden_rows = self.uncomputed = 0
        drawings = drawings_on(self.package, path)
        boxes = list(blacked_out(drawings, self.palette))
        if any(map(may_say_something, drawings)):
            self.notices[f"Any words in the pictures and text boxes of “{sheet}” were not read."] = None
        for element in self.elements(path, "{*}row", "{*}col"):
            if element.tag.endswith("col"):
                if element.get("hidden") in _ON:
                    hidden.update(
                        range(int(element.get("min", 1)) - 1, min(int(element.get("max", 0)), 16_384))
                    )
                continue
            number = int(element.get("r") or number + 1)
            cells = self.cells(element)
            for rows, columns in boxes:
                if number - 1 in rows and any(cells[columns.start : columns.stop]):
                    cells = [
                        "[redacted]" if text and at in columns else text for at, text in enumerate(cells)
                    ]
                    self.notices[unshown.BLACKED_OUT] = None
            for area in self.merges.get(number, ()):
                reaching[area] = cells[area[0]] if area[0] < len(cells) else ""
            reaching = {area: text for area, text in reaching.items() if area[2] >= number}
            for (left, right, _), text in reaching.items():
                if text:
                    cells += [""] * (right - len(cells))
                    cells[left:right] = [cells[left] or repeatable(text), *[None] * (right - left - 1)]
            self.row_count, self.cell_count = self.row_count + any(cells), self.cell_count + len(cells)
            check_size(rows=self.row_count, cells=self.cell_count)
            if not number % 2_000:
                self.progress.report(f"{sheet}, row {number:,} of {max(self.total, number):,}")
            if element.get("hidden") in _ON:
                hidden_rows += any(cells)
            else:
                yield Row(
                    [c for at, c in enumerate(cells) if at not in hidden] if hidden else cells, number=number
                )
        if hidden_rows or hidden:
            what = " and ".join(["rows"] * bool(hidden_rows) + ["columns"] * bool(hidden))
            self.unread.append(
                f"The hidden {what} of “{sheet}” were not read. Unhide them to have them read."
            )
        if self.uncomputed:
            self.unread.append(f"Some formulas in “{sheet}” have no saved result. Open and save it in Excel.")

    def cells(self, row: Element) -> list[str | None]:
        cells: list[str | None] = []
        column = 0
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            if len(cell) and (text := self.text(cell)):
                cells += [""] * (column - 1 - len(cells))
                cells.append(text)
        return cells

    def text(self, cell: Element) -> str:
        kind, last = cell.get("t", "n"), cell[-1]
        stored = last.text if last.tag.endswith("}v") else None
        look = self.looks.get(cell.get("s", "0")) or _Look()
        if kind == "inlineStr":
            text = self.rich_text(last)
        elif not stored:
            self.uncomputed += kind == "n" and cell[0].tag.endswith("}f")
            return ""
        elif kind == "n":
            text = displayed(float(stored), look.code, self.epoch)
        elif kind == "b":
            text = "TRUE" if stored in _ON else "FALSE"
        else:
            text = self.strings[int(stored)] if kind == "s" else fold(stored)
        if look.notice and text:
            self.notices[look.notice] = None
            return "[redacted]" if look.notice == unshown.BLACKED_OUT else ""
        return text


def _is_struck(font: Element | None) -> bool:
    return font is not None and any(mark.get("val", "1") in _ON for mark in font.iterchildren("{*}strike"))


def _colour(colour: Element | None, palette: Palette) -> Colour | None:
    """Black if none is set. None if it is a tint."""
    if colour is None or colour.get("auto") or colour.get("indexed") == "64":
        return BLACK
    if float(colour.get("tint", 0)):
        return None
    if theme := colour.get("theme"):
        return palette.get(dict(enumerate(_THEME)).get(int(theme), ""))
    return hex_colour(colour.get("rgb") or dict(enumerate(COLOR_INDEX)).get(int(colour.get("indexed", -1))))


def _looks(styles: Element, palette: Palette) -> dict[str, _Look]:
    codes = _FORMATS | {
        int(e.get("numFmtId", 0)): e.get("formatCode", "") for e in styles.iterfind("{*}numFmts/*")
    }
    fonts, fills = styles.findall("{*}fonts/*"), styles.findall("{*}fills/*")
    looks = {}
    for index, style in enumerate(styles.iterfind("{*}cellXfs/*")):
        code, notice = codes.get(int(style.get("numFmtId", 0)), "General"), ""
        if fonts and fills:
            font, fill = fonts[int(style.get("fontId", 0))], fills[int(style.get("fillId", 0))]
            solid = fill.find("{*}patternFill[@patternType='solid']")
            # With no fill of its own, a bold cell may be a header that takes one from its table's style.
            unfilled = WHITE if font.find("{*}b") is None else None
            ground = unfilled if solid is None else _colour(solid.find("{*}fgColor"), palette)
            ink = _colour(font.find("{*}color"), palette)
            notice = unshown.STRUCK if _is_struck(font) else why_unseen(ink, ground)
        looks[str(index)] = _Look(code, unshown.HIDDEN if code == ";;;" else notice)
    return looks

"""PowerPoint presentations, slide by slide."""

import io
from collections.abc import Iterator
from typing import Any

import pptx

from research.reading import unshown
from research.reading.blocks import Block, File, Reading, ends_sentence, fold
from research.reading.colours import Colour, why_unseen
from research.reading.formulas import word_equation
from research.reading.office.number_formats import displayed
from research.reading.office.package import Element, opened
from research.reading.office.shapes import colour_in, is_wordless, may_hold_words
from research.reading.office.slide_layers import Layers
from research.reading.office.workbook import EPOCH
from research.reading.raised_marks import lowered, raised
from research.reading.tables import Row, Table, repeatable, table_blocks

_MAX_MARKUP_BYTES = 80 * 2**20
_RUNNING = ("sldNum", "dt", "ftr")


def read_pptx(file: File) -> Reading:
    with opened(file.body, "presentation", _MAX_MARKUP_BYTES) as package:
        deck = pptx.Presentation(io.BytesIO(file.body))
        reading = Reading([])
        reader = _SlideReader(reading.notices, deck.slide_width or 0, deck.slide_height or 0)
        hidden, pictured = [], []
        for number, slide in enumerate(deck.slides, start=1):
            file.progress.report(f"slide {number} of {len(deck.slides)}")
            if slide.element.get("show") in ("0", "false"):
                hidden.append(str(number))
                continue
            reading.blocks += reader.slide(slide, f"slide {number}")
            if number == 1 and slide.shapes.title is not None:
                reading.title = reader.title
            if reader.has_pictures:
                pictured.append(str(number))
            if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) and notes.text.strip():
                reading.notices.append("The speaker's notes, which the slides do not show, were left out.")
        reading.unread += [unshown.UNDER_A_BOX] * (unshown.UNDER_A_BOX in reading.notices)
        if hidden:
            reading.unread.append(f"Hidden slides were not read: {', '.join(hidden)}.")
        if pictured:
            reading.unread.append(
                f"Large pictures and diagrams were not read, on slides: {', '.join(pictured)}."
            )
        if any(name.startswith("ppt/comments/") for name in package.namelist()):
            reading.notices.append("The slides have comments. Comments are not read, so open it to see them.")
        reading.title = reading.title or fold(deck.core_properties.title)
        return reading


class _SlideReader:
    def __init__(self, notices: list[str], width: int, height: int) -> None:
        self.notices, self.width, self.height = notices, width, height
        self.tables = 0
        self.has_pictures = False

    def slide(self, slide: Any, place: str) -> list[Block]:
        self.has_pictures = False
        head = slide.shapes.title
        self.layers = Layers(slide)
        is_titled = head is not None and self.is_shown(head)
        title = self.text(head.element, self.layers.ground_of(head)).replace("\n", " ") if is_titled else ""
        self.title = title
        shapes = [shape for shape in slide.shapes if shape != head and self.is_shown(shape)]
        blocks = list(self.shapes(shapes, title))
        # A slide's title is often its finding. Longer ones are kept as passages in any document.
        if blocks and 4 <= len(title.split()) < 9 and not ends_sentence(title):
            blocks.insert(0, Block(title, "record"))
        if blocks or title:
            blocks.insert(0, Block(title or "Untitled slide", "heading", 2))
        for block in blocks:
            block.place = f"{place}, {block.place}" if block.place else place
        return blocks

    def is_shown(self, shape: Any) -> bool:
        left, top = shape.left or 0, shape.top or 0
        is_off = left >= self.width > 0 or top >= self.height > 0
        is_off |= left + (shape.width or 1) <= 0 or top + (shape.height or 1) <= 0
        is_hidden = is_off or bool(shape.element.xpath("./*/p:cNvPr[@hidden='1']"))
        if is_hidden and shape.element.find(".//{*}t") is not None:
            self.notices.append(unshown.HIDDEN)
        if not is_hidden and not is_wordless(shape.element) and (notice := self.layers.why_covered(shape)):
            self.notices.append(notice)
            return False
        return not is_hidden and not any(
            kind in _RUNNING for kind in shape.element.xpath("./*/p:nvPr/p:ph/@type")
        )

    def shapes(self, shapes: list[Any], title: str) -> Iterator[Block]:
        for shape in sorted(shapes, key=lambda shape: ((shape.top or 0) // 300_000, shape.left or 0)):
            element = shape.element
            if hasattr(shape, "shapes"):
                yield from self.shapes(list(shape.shapes), title)
            elif getattr(shape, "has_table", False):
                yield from self.table(list(self.rows(element)), title)
            elif getattr(shape, "has_chart", False):
                chart = shape.chart.element
                caption = self.text(chart.find("{*}chart/{*}title")) if shape.chart.has_title else ""
                yield from self.table(_chart_rows(chart), caption or title)
            elif shape.has_text_frame:
                ground = self.layers.ground_of(shape)
                for paragraph in element.iter("{*}p"):
                    if text := self.words(paragraph, ground):
                        level = next(paragraph.iterchildren("{*}pPr"), paragraph).get("lvl", "0")
                        depth = 0 if text.endswith(":") and level == "0" else int(level) + 1
                        yield Block(text, depth=depth, kind="paragraph")
            elif element.tag.endswith(("}pic", "}graphicFrame")):
                if (shape.width or 0) * (shape.height or 0) > self.width * self.height / 5:
                    self.has_pictures = True
                elif may_hold_words(shape.width or 0, shape.height or 0):
                    self.notices.append(unshown.PICTURES)

    def table(self, rows: list[Row], caption: str) -> Iterator[Block]:
        self.tables += 1
        return table_blocks(rows, Table(self.tables, caption=caption))

    def rows(self, frame: Element) -> Iterator[Row]:
        above: list[str | None] = []
        for line in frame.iter("{*}tr"):
            cells: list[str | None] = []
            for cell in line.iterchildren("{*}tc"):
                if cell.get("hMerge") in ("1", "true"):
                    cells.append(None)
                elif cell.get("vMerge") in ("1", "true") and len(cells) < len(above):
                    cells.append(repeatable(above[len(cells)]))
                else:
                    cells.append(
                        self.text(cell, colour_in(cell.find("{*}tcPr/{*}solidFill"), self.layers.palette))
                    )
            yield Row(above := cells)

    def text(self, parent: Element, ground: Colour | None = None) -> str:
        return "\n".join(filter(None, (self.words(paragraph, ground) for paragraph in parent.iter("{*}p"))))

    def why_unshown(self, look: Element, ground: Colour | None) -> str:
        if look.get("strike", "noStrike") != "noStrike":
            return unshown.STRUCK
        palette, fill = self.layers.palette, look.find("{*}solidFill")
        ink = colour_in(fill, palette)
        if (marker := look.find("{*}highlight")) is not None:
            return why_unseen(palette.get("tx1") if fill is None else ink, colour_in(marker, palette))
        return why_unseen(ink, ground)

    def words(self, paragraph: Element, ground: Colour | None) -> str:
        text = ""
        for run in paragraph.iter("{*}r", "{*}fld", "{*}br", "{*}oMath"):
            if run.tag.endswith("oMath"):
                text += word_equation(run)
            elif "/math}" not in run.tag:
                words = run.findtext("{*}t", " ")
                look = next(run.iterchildren("{*}rPr"), run)
                if words.strip() and (notice := self.why_unshown(look, ground)):
                    self.notices.append(notice)
                    text += "[redacted]" if notice == unshown.BLACKED_OUT else ""
                    continue
                height = int(look.get("baseline", "0").rstrip("%"))
                text += raised(words) if height > 0 else lowered(words, text) if height else words
        return fold(text)


def _chart_rows(chart: Element) -> list[Row]:
    """The figures that a chart is drawn from: a row a category, and a column a series."""
    header: list[str | None] = [""]
    rows: dict[str | None, list[str | None]] = {}
    for series in chart.iter("{*}ser"):
        labels = series.findall("{*}cat//{*}pt")
        names = {label.get("idx"): fold(label.findtext("{*}v", "")) for label in reversed(labels)}
        code = series.findtext("{*}val//{*}formatCode", "General")
        if dates := series.findtext("{*}cat//{*}numCache/{*}formatCode"):
            names = {at: displayed(float(name), dates, EPOCH) for at, name in names.items()}
        for point in series.iterfind("{*}val//{*}pt"):
            row = rows.setdefault(point.get("idx"), [names.get(point.get("idx"), "")])
            row += [""] * (len(header) - len(row))
            row.append(displayed(float(point.findtext("{*}v") or 0), code, EPOCH))
        header.append(fold(series.findtext("{*}tx//{*}v", "")))
    return [Row(header, is_header=True), *map(Row, rows.values())]

"""Word documents, read as they would print with every tracked change accepted."""

import re
import zipfile
from collections.abc import Iterator
from itertools import chain

from docx.oxml.ns import nsmap, qn
from lxml import etree

from research.reading import unshown
from research.reading.blocks import Block, File, Reading, ends_sentence, fold
from research.reading.limits import Unreadable
from research.reading.office.package import Element, opened, xml_part
from research.reading.office.shapes import may_hold_words, palette_in
from research.reading.office.word_covers import covered_paragraphs
from research.reading.office.word_numbers import Numbering, numeral
from research.reading.office.word_styles import Styles, is_on, nearest, number, value, value_of
from research.reading.office.word_text import Typesetter
from research.reading.outline import title_of
from research.reading.tables import Row, Table, check_size, repeatable, table_blocks

_PARAGRAPH, _TABLE = qn("w:p"), qn("w:tbl")
_MARGIN = re.compile(r"word/(header|footer)\d*\.xml")
_NAMED_NUMBER = re.compile(r"[^\W\d]{4,} \w")
"""As in "Article IV", which is no item of a list."""
_INCH = 914_400
_TRACKED = (
    "The document has tracked changes. It was read as if they were accepted, without the deleted words."
)


def read_docx(file: File) -> Reading:
    with opened(file.body, "Word document") as package:
        names = package.namelist()
        main = next((name for name in names if re.fullmatch(r"word/document\d?\.xml", name)), None)
        if main is None:
            raise Unreadable("The Word document is damaged: its text is missing. Save it again.")
        reading = Reading([], title=fold(xml_part(package, "docProps/core.xml").findtext("{*}title") or ""))
        body = _accepted(xml_part(package, main), reading.notices)
        printer = _Printer(package, body, reading.notices)
        for count, block in enumerate(printer.blocks(body), start=1):
            reading.blocks.append(block)
            if not count % 2_000:
                file.progress.report(f"paragraph {count:,}")
        reading.title = reading.title or (title_of(reading.blocks) if reading.blocks else "") or file.name
        for kind in ("footnote", "endnote"):
            part = _accepted(xml_part(package, f"word/{kind}s.xml"), reading.notices)
            reading.blocks += printer.notes(kind, part)
        margins = {
            (found[1], text): None
            for found in filter(None, map(_MARGIN.fullmatch, sorted(names)))
            for text in printer.text_of(_accepted(xml_part(package, found[0]), reading.notices)).split("\n")
            if any(word.isalpha() and word not in ("page", "of") for word in text.lower().split())
        }
        reading.blocks += [Block("Headers and footers", "heading", 2)] * bool(margins)
        reading.blocks += [Block(text, "record", place=f"page {where}") for where, text in margins]
        if comments := len(xml_part(package, "word/comments.xml")):
            reading.notices.append(unshown.comments_notice(comments))
        if _has_figures(body):
            reading.unread.append("The document's large pictures, charts and embedded files were not read.")
        elif _has_pictures(body):
            reading.notices.append(unshown.PICTURES)
        reading.unread += [unshown.UNDER_A_BOX] * (unshown.UNDER_A_BOX in reading.notices)
        return reading


def _accepted(part: Element, notices: list[str]) -> Element:
    """With its tracked changes made, and without the prompts of fields that were left empty."""
    if any(len(change) for change in part.iter(qn("w:del"), qn("w:ins"), qn("w:moveFrom"))):
        notices.append(_TRACKED)
    for mark in part.findall(".//w:p/w:pPr/w:rPr/*", nsmap):
        if mark.tag in (qn("w:del"), qn("w:moveFrom")):
            paragraph = next(mark.iterancestors(_PARAGRAPH))
            following = paragraph.getnext()
            if following is not None and following.tag == _PARAGRAPH:
                following[:0] = [child for child in paragraph if child.tag != qn("w:pPr")]
                paragraph.tag = qn("w:del")
    for mark in part.findall(".//w:tr/w:trPr/w:del", nsmap):
        next(mark.iterancestors(qn("w:tr"))).tag = qn("w:del")
    for prompt in part.findall(".//w:sdtPr/w:showingPlcHdr", nsmap):
        if is_on(prompt):
            etree.strip_elements(next(prompt.iterancestors(qn("w:sdt"))), qn("w:t"))
    etree.strip_elements(part, qn("w:del"), qn("w:moveFrom"), qn("w:rt"), "{*}Fallback")
    return part


def _has_figures(body: Element) -> bool:
    for drawing in body.iter("{*}inline", "{*}anchor"):
        size = drawing.find("{*}extent")
        is_large = size is not None and min(int(size.get("cx", 0)), int(size.get("cy", 0))) > 2.5 * _INCH
        if is_large and drawing.find(".//{*}txbxContent") is None:
            return True
    return next(body.iter(qn("w:altChunk"), qn("w:object")), None) is not None


def _has_pictures(body: Element) -> bool:
    return body.find(".//{*}imagedata") is not None or any(
        may_hold_words(int(size.get("cx", 0)), int(size.get("cy", 0)))
        for drawing in body.iter("{*}inline", "{*}anchor")
        if next(drawing.iter("{*}blip", "{*}chart", "{*}relIds"), None) is not None
        for size in drawing.iterfind("{*}extent")
    )


class _Printer:
    def __init__(self, package: zipfile.ZipFile, body: Element, notices: list[str]) -> None:
        self.styles = Styles(xml_part(package, "word/styles.xml"))
        self.numbering = Numbering(xml_part(package, "word/numbering.xml"))
        coloured = body.find("w:background", nsmap) is not None
        self.typesetter = Typesetter(self.styles, notices, coloured_page=coloured)
        self.typesetter.covered = covered_paragraphs(body, palette_in(package, "word"))
        self.body = body
        self.tables = 0
        self.last_text = ""

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in nearest(parent, _PARAGRAPH, _TABLE):
            if element.tag == _TABLE:
                yield from self.table(element)
                continue
            if block := self.block(element):
                self.last_text = block.text
                yield block
            for box in nearest(element, qn("w:txbxContent")):
                yield from self.blocks(box)

    def block(self, paragraph: Element) -> Block | None:
        text, bold = self.typesetter.words(paragraph)
        settings = self.styles.of_paragraph(paragraph)
        if not text and is_on(paragraph.find("w:pPr/w:rPr/w:vanish", nsmap)):
            return None
        shown, depth = self.numbering.next(settings)  # An empty paragraph takes its number too.
        style = self.styles.name(value_of(settings.get("pStyle")))
        if not text or style.startswith("toc "):
            return None
        outline = number(value_of(settings.get("outlineLvl")), 9)
        if (style == "title" or outline < 9) and len(text) <= 300:
            return Block(text, "heading", 1 if style == "title" else min(outline + 2, 9), number=shown)
        if _NAMED_NUMBER.match(shown):
            return Block(text, bold=bold if ends_sentence(text) else text, number=shown)
        return Block(text, depth=0 if "." in shown else depth, bold=bold, number=shown)

    def text_of(self, parent: Element) -> str:
        """A line a paragraph, each with its number."""
        lines = []
        for paragraph in parent.iter(_PARAGRAPH):
            shown, _ = self.numbering.next(self.styles.of_paragraph(paragraph))
            lines.append(f"{shown} {self.typesetter.words(paragraph)[0]}".strip())
        return "\n".join(filter(None, lines))

    def table(self, table: Element) -> Iterator[Block]:
        lines = list(nearest(table, qn("w:tr")))
        cells = [list(nearest(line, qn("w:tc"))) for line in lines]
        if all(len(row) < 2 for row in cells) or any(
            c.find("w:tbl", nsmap) is not None for c in chain(*cells)
        ):
            for cell in chain(*cells):  # It only frames or lays out what it holds.
                yield from self.blocks(cell)
            return
        rows: list[Row] = []
        for line, in_line in zip(lines, cells, strict=True):
            row: list[str | None] = [""] * number(value(line, "w:trPr/w:gridBefore"), 0)
            for cell in in_line:
                text: str | None = self.text_of(cell)
                if not text and rows and value(cell, "w:tcPr/w:vMerge") in ("true", "continue"):
                    text = repeatable(rows[-1].cells[len(row)]) if len(row) < len(rows[-1].cells) else ""
                elif value(cell, "w:tcPr/w:hMerge") in ("true", "continue"):
                    text = text or None
                row += [text] + [None] * (number(value(cell, "w:tcPr/w:gridSpan"), 1) - 1)
                check_size(columns=len(row))
            rows.append(Row(row, is_header=is_on(line.find("w:trPr/w:tblHeader", nsmap))))
        self.tables += 1
        above, self.last_text = self.last_text, ""
        caption = value(table, "w:tblPr/w:tblCaption") or (above if re.match(r"Table \d", above) else "")
        yield from table_blocks(rows, Table(self.tables, caption=fold(caption), above=above))

    def notes(self, kind: str, part: Element) -> Iterator[Block]:
        """Numbered in the order of their marks. A note whose mark was deleted or hidden is not printed."""
        by_id = {note.get(qn("w:id")): note for note in part if note.get(qn("w:type"), "normal") == "normal"}
        marked = [key for key in dict.fromkeys(self.typesetter.notes[kind]) if key in by_id]
        form = value(self.body, f".//w:{kind}Pr/w:numFmt") or ("lowerRoman" if kind == "endnote" else "")
        start = number(value(self.body, f".//w:{kind}Pr/w:numStart"), 1)
        texts = [self.text_of(by_id[key]).replace("\n", " ") for key in marked]
        if any(texts):
            yield Block(f"{kind.title()}s", "heading", 2)
        for count, text in enumerate(texts, start=start):
            if text:
                yield Block(text, "record", place=f"{kind} {numeral(count, form)}")

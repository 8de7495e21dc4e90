"""Word documents, read as they would print with every tracked change accepted."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import takewhile

from docx.oxml.ns import nsmap, qn
from lxml import etree

from research.reading.blocks import Block, File, Reading, fold
from research.reading.html.layout import Element
from research.reading.limits import MAX_BLOCKS, Unreadable
from research.reading.paragraph_rows import Row, check_size, looks_like_header, repeatable, table_blocks

_MAX_UNPACKED_BYTES = 40 * 2**20
_MAX_TAGS = 1_500_000
_PARAGRAPH, _TABLE, _RUN = qn("w:p"), qn("w:tbl"), qn("w:r")
_SYMBOLS = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
_NOT_PRINTED = (qn("w:del"), qn("w:moveFrom"), "{*}Fallback")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv")


def read_docx(file: File) -> Reading:
    try:
        with zipfile.ZipFile(io.BytesIO(file.body)) as package:
            main = next(
                (name for name in package.namelist() if re.fullmatch(r"word/document\d?\.xml", name)), ""
            )
            if not main:
                raise Unreadable(
                    "The file is a ZIP archive, but no Word document. Save it as DOCX, PDF or CSV."
                )
            names = ("styles", "numbering", "footnotes", "endnotes")
            styles, numbering, footnotes, endnotes = (_part(package, f"word/{name}.xml") for name in names)
            body, properties = _part(package, main), _part(package, "docProps/core.xml")
    except (
        zipfile.BadZipFile,
        zlib.error,
        etree.XMLSyntaxError,
        RuntimeError,
        ValueError,
        EOFError,
        OSError,
    ) as error:
        raise Unreadable("The Word document is damaged or nested too deeply. Save it again.") from error
    blocks = list(_Formatting(styles, numbering).blocks(body))
    for name, notes in (("footnote", footnotes), ("endnote", endnotes)):
        texts = [text for note in notes if (text := " ".join(_paragraph_texts(note)))]
        blocks += [Block(f"{name.title()}s", "heading", 1)] if texts else []
        blocks += [
            Block(text, "record", place=f"{name} {number}") for number, text in enumerate(texts, start=1)
        ]
    return Reading(blocks, title=fold(properties.findtext("{*}title") or ""))


def _part(package: zipfile.ZipFile, name: str) -> Element:
    """One XML part, empty if it is missing. The size that the archive declares is not trusted."""
    if name not in package.namelist():
        return etree.Element("missing")
    if package.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("The Word document is packed in a way that Word does not use. Save it again.")
    with package.open(name) as part:
        xml = part.read(_MAX_UNPACKED_BYTES + 1)
    if len(xml) > _MAX_UNPACKED_BYTES or xml.count(b"<") > _MAX_TAGS:
        raise Unreadable("The Word document is far too large when unpacked. Supply the part you need.")
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))
    etree.strip_elements(root, *_NOT_PRINTED)
    return root


def _value(element: Element, path: str) -> str | None:
    found = element.find(path, nsmap)
    return None if found is None else found.get(qn("w:val"), "true")


def _number(value: str | None, default: int) -> int:
    return int(value) if value and re.fullmatch(r"\d{1,4}", value) else default


def _nearest(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, through wrappers such as content controls and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        else:
            yield from _nearest(child, *tags)


def _run_text(run: Element) -> str:
    if _value(run, "w:rPr/w:strike") in ("true", "1"):
        return ""
    return "".join(
        child.text or "" if child.tag == qn("w:t") else _SYMBOLS.get(child.tag, "") for child in run
    )


def _text(paragraph: Element) -> str:
    return fold("".join(map(_run_text, _nearest(paragraph, _RUN))))


def _paragraph_texts(parent: Element) -> list[str]:
    return [text for paragraph in parent.iter(_PARAGRAPH) if (text := _text(paragraph))]


def _table(table: Element) -> Iterator[Block]:
    rows: list[Row] = []
    cells = 0
    for line in _nearest(table, qn("w:tr")):
        row: Row = []
        for cell in _nearest(line, qn("w:tc")):
            column = len(row)
            merged_down = _value(cell, "w:tcPr/w:vMerge") in ("true", "continue")
            above = rows[-1][column] if merged_down and rows and column < len(rows[-1]) else []
            row += [_paragraph_texts(cell) or repeatable(above)] + [[]] * (
                _number(_value(cell, "w:tcPr/w:gridSpan"), 1) - 1
            )
            cells += len(row) - column
            check_size(columns=len(row), cells=cells)
        if any(row):
            rows.append(row)
        if len(rows) > MAX_BLOCKS + 1:
            break
    if rows:
        is_marked = table.find("w:tr/w:trPr/w:tblHeader", nsmap) is not None
        yield from table_blocks(rows, has_header=is_marked or looks_like_header(rows))


class _Formatting:
    """Knows which paragraphs are headings, and counts out the numbers that Word adds when it prints."""

    def __init__(self, styles: Element, numbering: Element) -> None:
        self.styles = {style.get(qn("w:styleId")): style for style in styles}
        schemes = {
            scheme.get(qn("w:abstractNumId")): scheme for scheme in numbering.iterfind("w:abstractNum", nsmap)
        }
        self.lists = {
            entry.get(qn("w:numId")): scheme.findall("w:lvl", nsmap)[:9]
            for entry in numbering.iterfind("w:num", nsmap)
            if (scheme := schemes.get(_value(entry, "w:abstractNumId"))) is not None
        }
        self.counts: dict[str, list[int]] = {}

    def blocks(self, body: Element) -> Iterator[Block]:
        count = 0
        for element in _nearest(body, _PARAGRAPH, _TABLE):
            # A paragraph's text boxes hold further paragraphs.
            found = _table(element) if element.tag == _TABLE else map(self.block, element.iter(_PARAGRAPH))
            for block in filter(None, found):
                yield block
                count += 1
            if count > MAX_BLOCKS:
                return

    def block(self, paragraph: Element) -> Block | None:
        if not (text := _text(paragraph)):
            return None
        style = self.styles.get(_value(paragraph, "w:pPr/w:pStyle"), paragraph)

        def setting(path: str) -> str | None:
            return _value(paragraph, f"w:pPr/{path}") or _value(style, f"w:pPr/{path}")

        list_id, depth = setting("w:numPr/w:numId") or "0", _number(setting("w:numPr/w:ilvl"), 0)
        number = self.next_number(list_id, depth)
        style_name = (_value(style, "w:name") or "").lower()
        outline = _number(setting("w:outlineLvl"), 9)
        if (style_name == "title" or outline < 9) and len(text) <= 300:
            return Block(text, "heading", 1 if style_name == "title" else min(outline + 2, 9), number=number)
        if style_name.startswith("toc "):
            return None
        runs = _nearest(paragraph, _RUN)
        bold = takewhile(
            lambda run: _value(run, "w:rPr/w:b") in ("true", "1") or not _run_text(run).strip(), runs
        )
        in_list = list_id != "0" and "." not in number
        return Block(
            text, depth=depth + 1 if in_list else 0, bold=fold("".join(map(_run_text, bold))), number=number
        )

    def next_number(self, list_id: str, depth: int) -> str:
        levels = self.lists.get(list_id, [])
        if depth >= len(levels) or _value(levels[depth], "w:numFmt") in ("bullet", "none"):
            return ""
        counts = self.counts.setdefault(list_id, [0] * len(levels))
        counts[depth:] = [counts[depth] + 1] + [0] * (len(levels) - depth - 1)
        pattern = (_value(levels[depth], "w:lvlText") or "")[:60]
        shown = [int(digit) - 1 for digit in re.findall(r"%([1-9])", pattern) if int(digit) <= len(levels)]
        return ".".join(_numeral(levels[index], counts[index]) for index in shown)


def _numeral(level: Element, count: int) -> str:
    value = _number(_value(level, "w:start"), 1) + max(count, 1) - 1
    form = _value(level, "w:numFmt") or ""
    names = (
        "abcdefghijklmnopqrstuvwxyz" if form.endswith("Letter") else _ROMAN if form.endswith("Roman") else ()
    )
    numeral = names[value - 1] if 0 < value <= len(names) else str(value)
    return numeral.upper() if form.startswith("upper") else numeral

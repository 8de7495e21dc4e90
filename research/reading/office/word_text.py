"""The words of a Word paragraph as its page shows them."""

from itertools import groupby, takewhile
from typing import NamedTuple

from docx.oxml.ns import nsmap, qn

from research.reading import unshown
from research.reading.blocks import fold
from research.reading.formulas import word_equation
from research.reading.office.package import Element
from research.reading.office.symbols import drawn
from research.reading.office.word_styles import Settings, Styles, is_on, nearest, number, value, value_of
from research.reading.raised_marks import lowered, raised

_RUN, _EQUATION = qn("w:r"), qn("m:oMath")
_SIGNS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_BLACK, _WHITE = ("000000", "BLACK"), ("FFFFFF", "WHITE")


class _Piece(NamedTuple):
    text: str
    height: str | None = None
    bold: bool = False


class Typesetter:
    """Give it the paragraphs in order: a field may run over several, and notes are numbered as they come."""

    def __init__(self, styles: Styles, notices: list[str], *, coloured_page: bool) -> None:
        self.styles, self.notices, self.coloured_page = styles, notices, coloured_page
        self.notes: dict[str, list[str | None]] = {"footnote": [], "endnote": []}
        self.fields: list[bool] = []
        """For each open field, whether its result has begun. What stands before that is its formula."""

    def words(self, paragraph: Element) -> tuple[str, str]:
        """Its text, and its opening words if they are bold."""
        style = value(paragraph, "w:pPr/w:pStyle")
        pieces = [self._piece(run, paragraph, style) for run in nearest(paragraph, _RUN, _EQUATION)]
        text = ""
        for height, group in groupby((piece for piece in pieces if piece.text), lambda piece: piece.height):
            part = "".join(piece.text for piece in group)
            text += raised(part) if height == "superscript" else lowered(part, text) if height else part
        bold = takewhile(lambda piece: piece.bold or not piece.text.strip(), pieces)
        return fold(text), fold("".join(piece.text for piece in bold))

    def _piece(self, run: Element, paragraph: Element, style: str | None) -> _Piece:
        if run.tag == _EQUATION:
            return _Piece(word_equation(run))
        settings = self.styles.of_run(run, style)
        notice = self._why_unshown(settings, paragraph)
        font = settings["rFonts"].get(qn("w:ascii"), "") if "rFonts" in settings else ""
        text = "".join(self._sign(child, font, is_shown=not notice) for child in run)
        if notice and text.strip():
            if notice not in self.notices:
                self.notices.append(notice)
            return _Piece("[redacted]" if notice == unshown.BLACKED_OUT else "")
        height = value_of(settings.get("vertAlign"))
        if number(value_of(settings.get("position")), 0) >= 4 and len(text) <= 5:
            height = "superscript"
        return _Piece(text, None if height == "baseline" else height, is_on(settings.get("b")))

    def _sign(self, child: Element, font: str, *, is_shown: bool) -> str:
        name = str(child.tag).rpartition("}")[2]
        if name == "fldChar":
            return self._field(child)
        if not all(self.fields):
            return ""
        if name == "t":
            return drawn(child.text or "", font)
        if name == "sym":
            return drawn(chr(int(child.get(qn("w:char"), "20"), 16)), child.get(qn("w:font"), ""))
        if name in ("footnoteReference", "endnoteReference") and is_shown:
            self.notes[name.removesuffix("Reference")].append(child.get(qn("w:id")))
        return _SIGNS.get(name, "")

    def _field(self, mark: Element) -> str:
        stage = mark.get(qn("w:fldCharType"))
        if stage != "begin":
            self.fields[-1:] = [True] if stage == "separate" and self.fields else []
            return ""
        self.fields.append(False)
        if (box := mark.find("w:ffData/w:checkBox", nsmap)) is not None:
            state = box.find("w:checked", nsmap)
            return "☒" if is_on(box.find("w:default", nsmap) if state is None else state) else "☐"
        if (menu := mark.find("w:ffData/w:ddList", nsmap)) is not None:
            chosen = number(value(menu, "w:result") or value(menu, "w:default"), 0)
            return "".join(value_of(e) or "" for e in menu.findall("w:listEntry", nsmap)[chosen : chosen + 1])
        return ""

    def _why_unshown(self, settings: Settings, paragraph: Element) -> str:
        if is_on(settings.get("vanish")):
            return unshown.HIDDEN
        if is_on(settings.get("strike")) or is_on(settings.get("dstrike")):
            return unshown.STRUCK
        colour = (value_of(settings.get("color")) or "auto").upper()
        highlight = (value_of(settings.get("highlight")) or "none").upper()
        ground = _fill(settings.get("shd")) if highlight == "NONE" else highlight
        # Over black shading, though not under a black highlighter, Word turns automatic text white.
        if ground in _BLACK and (colour in _BLACK or (colour == "AUTO" and highlight in _BLACK)):
            return unshown.BLACKED_OUT
        if colour in _WHITE and (ground in _WHITE or not (ground or self._may_be_coloured(paragraph))):
            return unshown.WHITE
        return ""

    def _may_be_coloured(self, paragraph: Element) -> bool:
        """A shape, or a table's style, may put a colour behind the paragraph."""
        fills = [_fill(self.styles.of_paragraph(paragraph).get("shd"))]
        for cell in paragraph.iterancestors(qn("w:tc")):
            fills.append(_fill(cell.find("w:tcPr/w:shd", nsmap)))
        for table in paragraph.iterancestors(qn("w:tbl")):
            style = self.styles.by_id.get(value(table, "w:tblPr/w:tblStyle"))
            fills += [_fill(table.find("w:tblPr/w:shd", nsmap))]
            fills += [] if style is None else map(_fill, style.iter(qn("w:shd")))
        in_shape = next(paragraph.iterancestors(qn("w:txbxContent")), None) is not None
        return self.coloured_page or in_shape or any(fill and fill not in _WHITE for fill in fills)


def _fill(shading: Element | None) -> str:
    if shading is None:
        return ""
    return (
        shading.get(qn("w:color" if value_of(shading) == "solid" else "w:fill"), "")
        .upper()
        .replace("AUTO", "")
    )

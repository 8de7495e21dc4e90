"""The words of a Word paragraph as its page shows them."""

from itertools import groupby, takewhile
from typing import NamedTuple

from docx.oxml.ns import nsmap, qn

from research.reading import unshown
from research.reading.blocks import fold
from research.reading.colours import BLACK, WHITE, Colour, css_colour, hex_colour, why_unseen
from research.reading.formulas import word_equation
from research.reading.office.package import Element
from research.reading.office.symbols import drawn
from research.reading.office.word_styles import Settings, Styles, is_on, nearest, number, value, value_of
from research.reading.raised_marks import lowered, raised

_RUN, _EQUATION = qn("w:r"), qn("m:oMath")
_SIGNS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_HIGHLIGHTS = {"green": "lime", "darkYellow": "olive"}
"""Word's other names for a highlighter's colour are those of CSS."""


class _Piece(NamedTuple):
    text: str
    height: str | None = None
    bold: bool = False


class Typesetter:
    """Give it the paragraphs in order: a field may run over several, and notes are numbered as they come."""

    def __init__(self, styles: Styles, notices: list[str], *, coloured_page: bool) -> None:
        self.styles, self.notices, self.coloured_page = styles, notices, coloured_page
        self.notes: dict[str, list[str | None]] = {"footnote": [], "endnote": []}
        self.covered: set[Element] = set()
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
        if paragraph in self.covered and text.strip():
            self.notices.append(unshown.UNDER_A_BOX)
            return "[redacted]", ""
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
        if is_on(settings.get("vanish")) or number(value_of(settings.get("sz")), 20) < 4:
            return unshown.HIDDEN
        if is_on(settings.get("strike")) or is_on(settings.get("dstrike")):
            return unshown.STRUCK
        ink = hex_colour(value_of(settings.get("color")))
        if (highlight := value_of(settings.get("highlight")) or "none") != "none":
            return why_unseen(ink or BLACK, css_colour(_HIGHLIGHTS.get(highlight, highlight)))
        # Over shading, Word gives automatic text a colour that shows.
        return why_unseen(ink, _fill(settings.get("shd")) or self._ground_of(paragraph)) if ink else ""

    def _ground_of(self, paragraph: Element) -> Colour | None:
        """None where a shape, or a table's style, may put a colour behind the paragraph."""
        if fill := _fill(self.styles.of_paragraph(paragraph).get("shd")):
            return fill
        for around in paragraph.iterancestors(qn("w:tc"), qn("w:tbl"), qn("w:txbxContent")):
            if around.tag == qn("w:txbxContent"):
                return None
            if fill := _fill(
                around.find("w:tcPr/w:shd" if around.tag == qn("w:tc") else "w:tblPr/w:shd", nsmap)
            ):
                return fill
            style = self.styles.by_id.get(value(around, "w:tblPr/w:tblStyle"))
            if style is not None and any(
                _fill(each) not in (None, WHITE) for each in style.iter(qn("w:shd"))
            ):
                return None
        return None if self.coloured_page else WHITE


def _fill(shading: Element | None) -> Colour | None:
    if shading is None:
        return None
    if value_of(shading) == "solid":
        return hex_colour(shading.get(qn("w:color"))) or BLACK
    return hex_colour(shading.get(qn("w:fill")))

"""Black boxes drawn over a Word document's text. Only Word knows which words lie under one."""

from itertools import chain, islice

from docx.oxml.ns import qn

from research.reading.colours import is_black
from research.reading.office.package import Element
from research.reading.office.shapes import POINT, Palette, box_colour, is_wordless

_LINE = 14 * POINT
_CHARACTERS_A_LINE = 95


def covered_paragraphs(body: Element, palette: Palette) -> set[Element]:
    """The paragraph that each box is tied to, and those after it that the box may reach."""
    covered: set[Element] = set()
    for anchor in body.iter("{*}anchor"):
        size, paragraph = anchor.find("{*}extent"), next(anchor.iterancestors(qn("w:p")), None)
        is_in_front = anchor.get("behindDoc") not in ("1", "true") and anchor.find("{*}wrapNone") is not None
        if size is None or paragraph is None or not is_in_front or int(size.get("cy", 0)) < 6 * POINT:
            continue
        if not any(is_black(box_colour(s, palette)) and is_wordless(s) for s in anchor.iter("{*}wsp")):
            continue
        top = int(anchor.findtext("{*}positionV[@relativeFrom='paragraph']/{*}posOffset") or 0)
        left_to_cover = top + int(size.get("cy", 0)) - _LINE // 2
        if top < -_LINE // 2:
            covered.update(islice(paragraph.itersiblings(qn("w:p"), preceding=True), 1))
        for each in chain([paragraph], islice(paragraph.itersiblings(qn("w:p")), 60)):
            covered.add(each)
            length = sum(len(text.text or "") for text in each.iter(qn("w:t")))
            left_to_cover -= _LINE * (1 + length // _CHARACTERS_A_LINE)
            if left_to_cover <= 0:
                break
    return covered

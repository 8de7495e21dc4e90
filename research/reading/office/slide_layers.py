"""What lies over and under each shape of a slide."""

from typing import Any

from lxml import etree
from pptx.opc.constants import RELATIONSHIP_TYPE

from research.reading import unshown
from research.reading.colours import Colour, is_black
from research.reading.office.shapes import POINT, box_colour, colour_in, has_fill, is_wordless, palette_of
from research.reading.pdf.extraction.shapes import Rect

_MOST_SHAPES = 400


class Layers:
    def __init__(self, slide: Any) -> None:
        layout = slide.slide_layout
        sheets = [layout.slide_master, layout, slide]
        theme = sheets[0].part.part_related_by(RELATIONSHIP_TYPE.THEME).blob
        roles = [
            found for sheet in sheets for found in sheet.element.iter("{*}clrMap", "{*}overrideClrMapping")
        ]
        self.palette = palette_of(
            etree.fromstring(theme, etree.XMLParser(resolve_entities=False)), dict(roles[-1].attrib)
        )
        grounds = [found for sheet in sheets for found in sheet.element.iterfind("{*}cSld/{*}bg")]
        self.ground = self.palette.get("bg1")
        if grounds:
            plain = grounds[-1].xpath("*[@idx='1001']|*/*[local-name()='solidFill']")
            self.ground = colour_in(plain[0], self.palette) if plain else None
        self.under = [
            (s.element, _rect(s)) for sheet in sheets[:2] for s in sheet.shapes if has_fill(s.element)
        ]
        self.order = {element: at for at, element in enumerate(slide.shapes.element)}
        self.painted = [
            (shape.element, _rect(shape))
            for shape in slide.shapes
            if has_fill(shape.element) and not shape.element.xpath("./*/p:cNvPr[@hidden='1']")
        ][:_MOST_SHAPES]

    def ground_of(self, shape: Any) -> Colour | None:
        """The one colour behind its words, if that is known."""
        if has_fill(shape.element) or shape.element not in self.order:
            return box_colour(shape.element, self.palette)
        rect, at = _rect(shape), self.order[shape.element]
        for element, other in reversed(self.under + [p for p in self.painted if self.order[p[0]] < at]):
            if other.meets(rect):
                return box_colour(element, self.palette) if _share(rect, other) > 0.9 else None
        return self.ground

    def why_covered(self, shape: Any) -> str:
        """A notice, if a later box hides the shape, or a black one may hide some of its words."""
        rect, at = _rect(shape), self.order.get(shape.element, len(self.order))
        for element, other in self.painted:
            if self.order[element] > at and other.meets(rect) and (fill := box_colour(element, self.palette)):
                is_bar = min(other.width, other.height) > 6 * POINT and _share(other, rect) > 0.5
                if is_black(fill) and is_wordless(element) and (is_bar or _share(rect, other) > 0.5):
                    return unshown.UNDER_A_BOX
                if _share(rect, other) > 0.85:
                    return unshown.HIDDEN
        return ""


def _rect(shape: Any) -> Rect:
    left, top = shape.left or 0, shape.top or 0
    return Rect(left, top, left + (shape.width or 1), top + (shape.height or 1))


def _share(rect: Rect, cover: Rect) -> float:
    across = min(rect.right, cover.right) - max(rect.left, cover.left)
    return across * (min(rect.bottom, cover.bottom) - max(rect.top, cover.top)) / (rect.width * rect.height)

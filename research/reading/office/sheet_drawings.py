"""What is drawn over a sheet's cells: pictures, text boxes and black boxes."""

import posixpath
import zipfile
from collections.abc import Iterator

from research.reading.colours import is_black
from research.reading.office.package import Element, xml_part
from research.reading.office.shapes import POINT, Palette, box_colour, is_wordless


def drawings_on(package: zipfile.ZipFile, sheet: str) -> list[Element]:
    folder, name = posixpath.split(sheet)
    return [
        anchor
        for link in xml_part(package, f"{folder}/_rels/{name}.rels")
        if link.get("Type", "").endswith("/drawing")
        for anchor in xml_part(
            package, posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:]
        )
    ]


def may_say_something(drawing: Element) -> bool:
    return drawing.find(".//{*}pic") is not None or not is_wordless(drawing)


def blacked_out(drawings: list[Element], palette: Palette) -> Iterator[tuple[range, range]]:
    """The rows and the columns under each black box, counted from 0."""
    for drawing in drawings:
        shape = drawing.find("{*}sp")
        if shape is not None and is_black(box_colour(shape, palette)) and is_wordless(shape):
            yield _reach(drawing, "row"), _reach(drawing, "col")


def _reach(drawing: Element, axis: str) -> range:
    """A box that is drawn by hand laps a little over the cells around those that it hides."""
    first, into_first, last, into_last = (
        int(drawing.findtext(f"{{*}}{end}/{{*}}{axis}{part}") or 0)
        for end in ("from", "to")
        for part in ("", "Off")
    )
    first += axis == "row" and last > first and into_first > 10 * POINT
    return range(first, max(last + (into_last > 5 * POINT), first + 1))

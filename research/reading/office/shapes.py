"""The colours of drawn shapes, which Word, Excel and PowerPoint describe alike."""

import zipfile

from lxml import etree

from research.reading.colours import BLACK, WHITE, Colour, css_colour, hex_colour
from research.reading.office.package import Element, xml_part

Palette = dict[str, Colour | None]

POINT = 12_700
_ROLES = {"tx1": "dk1", "bg1": "lt1", "tx2": "dk2", "bg2": "lt2"}


def palette_in(package: zipfile.ZipFile, folder: str) -> Palette:
    return palette_of(xml_part(package, f"{folder}/theme/theme1.xml"))


def palette_of(theme: Element, roles: dict[str, str] = _ROLES) -> Palette:
    palette: Palette = {"dk1": BLACK, "lt1": WHITE}
    for entry in theme.iterfind("{*}themeElements/{*}clrScheme/*"):
        palette[etree.QName(entry).localname] = colour_in(entry, {})
    return palette | {role: palette.get(name) for role, name in roles.items()}


def colour_in(holder: Element | None, palette: Palette) -> Colour | None:
    """None if it is tinted or see-through."""
    if holder is None or not len(holder) or any(change.get("val") != "100000" for change in holder[0]):
        return None
    name, kind = holder[0].get("val", ""), etree.QName(holder[0]).localname
    if kind == "schemeClr":
        return palette.get(name)
    return css_colour(name) if kind == "prstClr" else hex_colour(holder[0].get("lastClr") or name)


def has_fill(shape: Element) -> bool:
    """Whether anything may be painted within its outline. A picture, a table and a group count."""
    if etree.QName(shape).localname not in ("sp", "wsp"):
        return etree.QName(shape).localname != "cxnSp"
    own = [etree.QName(part).localname for part in shape.iterfind("{*}spPr/*")]
    is_styled = any(fill.get("idx") != "0" for fill in shape.iterfind("{*}style/{*}fillRef"))
    return "noFill" not in own and (is_styled or any(name.endswith("Fill") for name in own))


def box_colour(shape: Element, palette: Palette) -> Colour | None:
    """The one opaque colour of a rectangle."""
    outline = shape.find("{*}spPr/{*}prstGeom")
    if outline is None or outline.get("prst") not in ("rect", "roundRect") or not has_fill(shape):
        return None
    fills = [part for part in shape.iterfind("{*}spPr/*") if str(part.tag).endswith("Fill")]
    if fills and not str(fills[0].tag).endswith("solidFill"):
        return None
    return colour_in(fills[0] if fills else shape.find("{*}style/{*}fillRef"), palette)


def is_wordless(shape: Element) -> bool:
    return not any((text.text or "").strip() for text in shape.iter("{*}t"))


def may_hold_words(width: int, height: int) -> bool:
    """Whether a picture is larger than an icon or a rule."""
    return width > 100 * POINT and height > 20 * POINT

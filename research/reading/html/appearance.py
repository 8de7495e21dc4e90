"""Rewriting a page's tree to hold what a browser would show as text, and no more."""

import re
from contextlib import suppress
from itertools import islice

from research.reading import unshown
from research.reading.blocks import fold
from research.reading.colours import css_colour, why_unseen
from research.reading.formulas import mathml
from research.reading.html.layout import BLOCKS, Element
from research.reading.html.styles import Style, has_linked_styles, styles_of

_NOT_TEXT = (
    *("script", "style", "title", "svg", "iframe", "noembed", "noframes", "canvas", "audio", "video"),
    *("select", "datalist", "textarea", "rt", "rp"),
)
_NOTHING = re.compile(r"0(?:\.0+)?(?:px|pt|r?em|%)?")
_UNSEEN_LETTERS = {
    "font-size": re.compile(rf"{_NOTHING.pattern}|[01]?\.\d+p[xt]|1p[xt]|0?\.0\d*r?em"),
    "opacity": re.compile(r"0|0?\.0(?:[0-4]\d*)?"),
    "transform": re.compile(r"scale[xy]?\(0\)"),
    "filter": re.compile(r"blur\((?:[4-9]|\d\d)px\)"),
    "text-indent": re.compile(r"-\d{4,}px|-\d{3,}em"),
    "clip": re.compile(r"rect\((?:[01](?:px)?[, ]*){4}\)"),
    "clip-path": re.compile(r"inset\((?:50|100)%\)|circle\(0\w*\)"),
}
_OFF_SCREEN = re.compile(r"-\d{4,}px|-\d{3,}em")
_OPENS = re.compile(
    r"accordi|collaps|panel|answer|faq|tab|toggle|more|expand|slide|gallery|carousel|spoiler|content", re.I
)
_CONTROLS = ("aria-controls", "data-target", "data-bs-target", "href", "for")
_TABLE_PARTS = {
    **{"table": "table", "grid": "table", "rowgroup": "tbody", "row": "tr"},
    **{"columnheader": "th", "rowheader": "th", "cell": "td", "gridcell": "td"},
}
_LONGEST_ASIDE = 1_500


def show_as_displayed(root: Element) -> list[str]:
    """Returns notices of the words that were left out."""
    styles = styles_of(root)
    has_other_styles = has_linked_styles(root)
    _fill_in_forms(root)
    _write_out(root)
    empty(list(root.iter(*_NOT_TEXT)))
    _as_laid_out(root, styles)
    targets = {
        target.lstrip("#")
        for element in root.iter("a", "button", "label", "div", "li", "span", "h2", "h3", "h4")
        for target in map(element.get, _CONTROLS)
        if target
    }
    doomed = dict.fromkeys(root.iter("del", "s", "strike"), unshown.STRUCK)
    for element, style in list(styles.items()):
        if element.tag in ("html", "body") or not style:
            continue
        if "line-through" in style.get("text-decoration", ""):
            doomed[element] = unshown.STRUCK
        elif _is_hidden(element, style) and not _can_be_opened(element, targets):
            doomed[element] = unshown.HIDDEN
        elif notice := _lost_in_background(element, styles, has_other_styles):
            doomed[element] = notice
        elif (
            element.tag in ("span", "font", "a", "small")
            and (tag := _height(element, style))
            and not element.get("href")
        ):
            element.tag = tag
    notices = [notice for element, notice in doomed.items() if _is_worth_telling(element)]
    empty(list(doomed))
    for cell in doomed:
        if cell.tag in ("td", "th") and styles[cell].get("display") == "none":
            cell.tag = "span"  # It takes up no column.
    for element in (element for element, notice in doomed.items() if notice == unshown.BLACKED_OUT):
        element.text = "[redacted]"
    empty([sup for sup in root.iter("sup") if _points_to_note(sup)])
    empty([link for link in root.iter("a") if _is_note_mark(link)])
    return notices


def empty(elements: list[Element]) -> None:
    """Cells keep their spans, so that those beside them stay in their columns."""
    for element in elements:
        tail, spans = element.tail, {name: element.get(name) for name in ("colspan", "rowspan")}
        element.clear()
        element.tail = tail
        element.attrib.update({name: span for name, span in spans.items() if span})


def writable(text: str) -> str:
    """Less the control codes that the parser lets into a tree, but that may not be written to one."""
    return "".join(filter(str.isprintable, fold(text)))


def text_of(element: Element, most: int = 200) -> str:
    """Of its first pieces only: all of them would be quadratic on a deep page."""
    return " ".join("".join(map(str, islice(element.itertext(), most))).split())


def _points_to_note(sup: Element) -> bool:
    return any(link.get("href", "").startswith("#") for link in [*sup, *islice(sup.iterancestors(), 1)])


def _is_note_mark(link: Element) -> bool:
    """A number that links within the page, set hard against the figure or sentence before it."""
    if not (link.get("href", "").startswith("#") and re.fullmatch(r"\d{1,3}", text_of(link, 3))):
        return False
    for element in [link, *islice(link.iterancestors("span"), 1)]:
        parent, before = element.getparent(), element.getprevious()
        if leading := before.tail if before is not None else parent.text if parent is not None else "":
            return bool(re.search(r"(?:\w|[a-z%][.,;]|[%”])$", leading[-2:]))
    return False


def _as_laid_out(root: Element, styles: dict[Element, Style]) -> None:
    """Roles and styles make tables and boxes of any element. Two boxes' figures must not run together."""
    for table in root.iterfind(".//*[@role]"):
        is_table = table.get("role") in ("table", "grid") and table.find(".//tr") is None
        for part in table.iter() if is_table else ():
            part.tag = _TABLE_PARTS.get(part.get("role", ""), part.tag)
    for element, style in styles.items():
        display = style.get("display", "")
        boxes = (
            list(element) if display in ("flex", "grid") else [element] * (display in ("block", "table-cell"))
        )
        for box in boxes:
            if box.tag == "span" and not box.tail:
                box.tail = " "


def _height(element: Element, style: Style) -> str:
    is_lifted = style.get("position") == "relative" and style.get("top", "").startswith("-")
    is_lifted |= style.get("vertical-align") in ("top", "text-top") and text_of(element).isdigit()
    if is_lifted and ("font-size" in style or element.tag == "small"):
        return "sup"
    align = style.get("font-variant-position") or style.get("vertical-align", "")
    return {"super": "sup", "sub": "sub"}.get(align, "")


def _is_hidden(element: Element, style: Style) -> bool:
    # On a container, these are tricks of layout and of animation.
    is_invisible = (not len(element) or _is_amid_words(element)) and (
        any(name in style and unseen.fullmatch(style[name]) for name, unseen in _UNSEEN_LETTERS.items())
        or (
            style.get("overflow") == "hidden"
            and any(_NOTHING.fullmatch(style.get(name, "")) for name in ("height", "max-height"))
        )
    )
    is_off_screen = "position" in style and any(
        _OFF_SCREEN.fullmatch(style.get(side, "")) for side in ("left", "top")
    )
    return bool(
        style.get("display") == "none" or style.get("visibility") == "hidden" or is_invisible or is_off_screen
    )


def _can_be_opened(element: Element, targets: set[str]) -> bool:
    """A collapsed answer, a tab, or a part of the page that a script reveals."""
    if element.get("id") in targets or element.get("role") in ("tabpanel", "region"):
        return True
    if _OPENS.search(f"{element.get('class', '')} {element.get('id', '')}"):
        return True
    if element.tag not in BLOCKS:
        return False
    before = element.getprevious()
    if before is not None and (
        before.tag in ("button", "summary", "dt", "label")
        or before.get("onclick")
        or before.find("button") is not None
        or text_of(before, 20).endswith("?")
    ):
        return True
    parent = element.getparent()
    in_widget = parent is not None and re.search("accordi|faq|collaps", parent.get("class", ""), re.I)
    return bool(in_widget) or len(text_of(element)) > _LONGEST_ASIDE or element.find(".//h1") is not None


def _lost_in_background(element: Element, styles: dict[Element, Style], has_other_styles: bool) -> str:
    style = styles[element]
    colour, own_ground = style.get("color", ""), style.get("background", "")
    if not (colour or own_ground) or len(element) > 3 or any(styles.get(child) for child in element):
        return ""
    around = [styles.get(other, {}) for other in [element, *islice(element.iterancestors(), 60)]]
    is_sure = not has_other_styles or _is_amid_words(element)  # Or a linked sheet may give the other colour.
    grounds = [other.get("background", "none") for other in around]
    ground = next((ground for ground in grounds if ground not in ("none", "transparent")), "")
    if colour == "transparent" and not ground:
        return unshown.WHITE
    if not (colour and own_ground == ground != "") and not is_sure:
        return ""
    if not colour and (element.tag in ("a", "button") or element.find(".//a") is not None):
        return ""  # A link has a colour of its own.
    ink = next((other["color"] for other in around if "color" in other), "black")
    return why_unseen(css_colour(ink), css_colour(ground or "white")) if text_of(element) else ""


def _is_amid_words(element: Element) -> bool:
    parent, before = element.getparent(), element.getprevious()
    leading = before.tail if before is not None else parent.text if parent is not None else ""
    between = [leading, element.tail, *(other.tail for other in islice(element.itersiblings(), 5))]
    return element.tag not in BLOCKS and any(map(str.isalpha, "".join(filter(None, between))))


def _is_worth_telling(element: Element) -> bool:
    """Words in the run of the text, or a sentence. Every site hides menus and buttons."""
    text = text_of(element)
    if (
        not text
        or next(element.iterancestors("nav", "header", "footer", "form", "a", "button"), None) is not None
    ):
        return False
    return _is_amid_words(element) or element.tag in ("del", "s", "strike", "p") or text.endswith(".")


def _write_out(root: Element) -> None:
    """Equations, and the addresses that Cloudflare masks until its script runs."""
    written = {}
    for element in root.iter("math"):
        with suppress(RecursionError):
            written[element] = mathml(element)
    for element in root.iterfind(".//*[@data-cfemail]"):
        with suppress(ValueError):
            key, *code = bytes.fromhex(element.get("data-cfemail", ""))
            if (address := bytes(byte ^ key for byte in code).decode()).isprintable():
                written[element] = address
    empty(list(written))
    for element, text in written.items():
        element.text = writable(text)


def _fill_in_forms(root: Element) -> None:
    """What was ticked, typed or chosen is content. A form that waits to be filled in is not."""
    fields = list(root.iter("input", "select", "textarea"))
    has_ticks = any(field.get("checked") is not None for field in fields)
    for field in fields:
        kind, form = field.get("type", "text").lower(), next(field.iterancestors("form"), None)
        entry = ""
        if field.tag == "select":
            entry = ", ".join(text_of(option) for option in field.iterfind(".//option[@selected]"))
        elif field.tag == "textarea":
            entry = field.text or ""
        elif kind in ("checkbox", "radio") and has_ticks:
            entry = "☐" if field.get("checked") is None else "☒"
        elif kind in ("text", "number", "date", "email", "tel", "url") and not field.get("onfocus"):
            entry = field.get("value", "")
        if entry.strip():
            empty([field])
            field.tag = "span"
            field.text = f" {writable(entry)} "
            if form is not None and entry != "☐":
                form.set("data-filled", "yes")

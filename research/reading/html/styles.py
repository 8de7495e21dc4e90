"""What a page's own style rules and attributes say of its elements.

Linked style sheets are not fetched. Where a page has one, a class such as "hidden" is taken at its word.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from cssselect import HTMLTranslator, SelectorError, parse
from lxml import etree

Element = etree._Element
Style = dict[str, str]

_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|text-decoration|vertical-align|color|background|opacity|font-size|left|top"
    r"|position|font-variant-position|clip|clip-path|text-indent|transform|filter|(?:max-)?height|overflow)(?:-line|-color|-image)?\s*:\s*([^;!]{1,80})"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_NAME = re.compile(r"[.#][\w-]+")
_VARIABLE = re.compile(r"(--[\w-]{1,80})\s*:\s*([^;!}]{1,80})")
_USE = re.compile(r"var\(\s*(--[\w-]+)\s*\)")
_CLASSES: dict[str, Style] = {
    **{name: {"display": "none"} for name in ("hidden", "is-hidden", "d-none", "hide", "invisible")},
    **{
        name: {"text-decoration": "line-through"}
        for name in ("line-through", "text-decoration-line-through", "strike", "strikethrough", "struck")
    },
    **{name: {"vertical-align": "super"} for name in ("sup", "super", "superscript", "align-super")},
    "redacted": {"color": "black", "background": "black"},
}
_ON_SOME_SCREENS = re.compile(r":|\bd-\w\w+-|\b(?:show|visible)")
_MOST_SEARCHES = 3_000_000
"""Selectors times elements."""


def styles_of(root: Element) -> dict[Element, Style]:
    """An element that only some screens hide counts as displayed."""
    styles: dict[Element, Style] = defaultdict(dict)
    named: dict[str, list[Element]] = defaultdict(list)
    elements = list(root.iter())
    for element in elements:
        for name in element.get("class", "").split():
            named[f".{name}"].append(element)
        if key := element.get("id"):
            named[f"#{key}"].append(element)
        if element.get("hidden") not in (None, "until-found"):
            styles[element]["display"] = "none"
        for attribute, name in (("bgcolor", "background"), ("background", "background"), ("color", "color")):
            if setting := element.get(attribute):
                styles[element][name] = setting.lower()
    for name, style in _CLASSES.items() if has_linked_styles(root) else ():
        for element in named.get(f".{name}", ()):
            if element.tag in ("span", "p") and not _ON_SOME_SCREENS.search(element.get("class", "")):
                styles[element].update(style)
    searches = _MOST_SEARCHES // len(elements)
    for _, selector, style in sorted(_rules(root, set(named)), key=lambda rule: rule[0]):
        found = named.get(selector, [])
        if not found and (searches := searches - 1) > 0:
            with suppress(SelectorError, etree.XPathError, RecursionError):
                found = root.xpath(HTMLTranslator().css_to_xpath(selector))  # type: ignore[assignment]
        for element in found:
            styles[element].update(style)
    for element in elements:
        if own := element.get("style"):
            styles[element].update(_declared(own))
    _fill_in_variables(root, styles)
    return styles


def has_linked_styles(root: Element) -> bool:
    return root.find(".//link[@rel='stylesheet']") is not None


def _fill_in_variables(root: Element, styles: dict[Element, Style]) -> None:
    """Those that have one value throughout the page."""
    values: dict[str, str] = {}
    for sheet in root.iter("style"):
        for name, setting in _VARIABLE.findall((sheet.text or "").lower()):
            values[name] = (
                setting.strip() if values.get(name, setting.strip()) == setting.strip() else "varies"
            )
    for style in styles.values() if values else ():
        for name, setting in style.items():
            if used := _USE.fullmatch(setting):
                style[name] = values.get(used[1], setting)


def _declared(text: str) -> Style:
    return {name: setting.strip() for name, setting in _DECLARATION.findall(text.lower())}


def _rules(root: Element, names: set[str]) -> Iterator[tuple[tuple[int, ...], str, Style]]:
    """Each selector that could match something, with its weight."""
    for sheet in root.iter("style"):
        if sheet.get("media") == "print" or next(sheet.iterancestors("noscript"), None) is not None:
            continue
        for selectors, body, is_conditional in _blocks(_COMMENT.sub("", sheet.text or "")):
            possible = [
                part.strip() for part in selectors.split(",") if names.issuperset(_NAME.findall(part))
            ]
            style = _declared(body) if possible else {}
            if is_conditional:
                style = {
                    name: style[name]
                    for name in ("display", "background")
                    if style.get(name, "none") != "none"
                }
            for selector in possible if style else []:
                with suppress(SelectorError, RecursionError):
                    parsed = parse(selector[:300])[0]
                    if not parsed.pseudo_element:
                        yield (is_conditional, *parsed.specificity()), selector, style


def _blocks(css: str) -> Iterator[tuple[str, str, bool]]:
    """The selectors and declarations of each rule, and whether it stands within another, such as `@media`."""
    heads: list[str] = []
    start = 0
    for brace in re.finditer("[{}]", css):
        text, start = css[start : brace.start()], brace.end()
        if brace[0] == "{":
            heads.append(text.rpartition(";")[2].strip())
        elif heads and not (head := heads.pop()).startswith("@"):
            yield head, text, bool(heads)

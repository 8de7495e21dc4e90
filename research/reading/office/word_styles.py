"""Word's settings, which a paragraph or a run inherits through a chain of styles."""

from collections.abc import Iterator

from docx.oxml.ns import nsmap, qn

from research.reading.office.package import Element

Settings = dict[str, Element]
"""By tag, without its namespace."""

_VAL = qn("w:val")


def value(element: Element, path: str) -> str | None:
    return value_of(element.find(path, nsmap))


def value_of(setting: Element | None) -> str | None:
    return None if setting is None else setting.get(_VAL, "true")


def is_on(setting: Element | None) -> bool:
    return value_of(setting) in ("true", "1", "on")


def number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 6 else default


def nearest(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, through wrappers such as content controls and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif len(child):
            yield from nearest(child, *tags)


def _own(element: Element, group: str) -> Settings:
    settings = next(element.iterchildren(f"{{*}}{group}"), None)
    if settings is None:
        return {}
    listed = [*settings, *settings.iterfind("{*}numPr/*")] if group == "pPr" else settings
    return {str(setting.tag).rpartition("}")[2]: setting for setting in listed}


class Styles:
    def __init__(self, part: Element) -> None:
        self.by_id = {style.get(qn("w:styleId")): style for style in part.iterfind("w:style", nsmap)}
        self._inherited: dict[tuple[str | None, str], Settings] = {}

    def name(self, style_id: str | None) -> str:
        return (value(self.by_id[style_id], "w:name") or "").lower() if style_id in self.by_id else ""

    def of_paragraph(self, paragraph: Element) -> Settings:
        own = _own(paragraph, "pPr")
        return self.inherited(value_of(own.get("pStyle")), "pPr") | own

    def of_run(self, run: Element, paragraph_style: str | None) -> Settings:
        own = _own(run, "rPr")
        return (
            self.inherited(paragraph_style, "rPr") | self.inherited(value_of(own.get("rStyle")), "rPr") | own
        )

    def inherited(self, style_id: str | None, group: str) -> Settings:
        if (style_id, group) not in self._inherited:
            self._inherited[style_id, group] = {}  # A style may be based on itself.
            if style_id and (style := self.by_id.get(style_id)) is not None:
                base = self.inherited(value(style, "w:basedOn"), group)
                self._inherited[style_id, group] = base | _own(style, group)
        return self._inherited[style_id, group]

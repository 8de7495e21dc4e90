"""Counting out the numbers that Word adds to clauses when it prints."""

import re

from docx.oxml.ns import nsmap, qn

from research.reading.office.package import Element
from research.reading.office.word_styles import Settings, is_on, number, value, value_of

_ROMAN = dict(m=1000, cm=900, d=500, cd=400, c=100, xc=90, l=50, xl=40, x=10, ix=9, v=5, iv=4, i=1)  # noqa: C408


class Numbering:
    """Lists that share a scheme count on from one another, unless a list says where it starts."""

    def __init__(self, part: Element) -> None:
        schemes = {
            scheme.get(qn("w:abstractNumId")): scheme for scheme in part.iterfind("w:abstractNum", nsmap)
        }
        by_style = {value(scheme, "w:styleLink"): key for key, scheme in schemes.items()}
        self.levels: dict[str | None, dict[int, Element]] = {}
        self.scheme_of: dict[str | None, str | None] = {}
        self.restarts: dict[tuple[str | None, int], int] = {}
        self.counts: dict[str | None, dict[int, int]] = {}
        for entry in part.iterfind("w:num", nsmap):
            list_id, key = entry.get(qn("w:numId")), value(entry, "w:abstractNumId")
            if key not in schemes:
                continue
            if link := value(schemes[key], "w:numStyleLink"):
                key = by_style.get(link, key)
            levels = {
                _depth(level, at): level for at, level in enumerate(schemes[key].iterfind("w:lvl", nsmap))
            }
            for override in entry.iterfind("w:lvlOverride", nsmap):
                levels.update({_depth(override, 0): level for level in override.iterfind("w:lvl", nsmap)})
                if start := value(override, "w:startOverride"):
                    self.restarts[list_id, _depth(override, 0)] = number(start, 1)
            self.levels[list_id], self.scheme_of[list_id] = levels, key

    def next(self, settings: Settings) -> tuple[str, int]:
        """The paragraph's number as it is printed, less a last full stop, and its depth in lists from 1."""
        list_id, style = value_of(settings.get("numId")), value_of(settings.get("pStyle"))
        levels = self.levels.get(list_id, {})
        of_style = next(
            (at for at, level in levels.items() if style and value(level, "w:pStyle") == style), 0
        )
        depth = number(value_of(settings.get("ilvl")), of_style)
        if depth not in levels:
            return "", 0 if list_id in (None, "0") else depth + 1
        counts = self.counts.setdefault(self.scheme_of[list_id], {})
        for above in levels.keys() - counts.keys():
            if above < depth:
                counts[above] = _start(levels[above])
        following = counts[depth] + 1 if depth in counts else _start(levels[depth])
        counts[depth] = self.restarts.pop((list_id, depth), following)
        for below, level in levels.items():
            if below > depth and depth < number(value(level, "w:lvlRestart"), below):
                counts.pop(below, None)
        if value(levels[depth], "w:numFmt") == "bullet":
            return "", depth + 1
        is_legal = is_on(levels[depth].find("w:isLgl", nsmap))

        def shown(mark: re.Match[str]) -> str:
            if (at := int(mark[1]) - 1) not in levels:
                return ""
            form = value(levels[at], "w:numFmt") or ""
            return numeral(counts.get(at, 1), "" if is_legal and form != "decimalZero" else form)

        pattern = (value(levels[depth], "w:lvlText") or "")[:60]
        return " ".join(re.sub(r"%([1-9])", shown, pattern).split()).rstrip(".:–—- "), depth + 1


def _depth(level: Element, default: int) -> int:
    return number(level.get(qn("w:ilvl")), default)


def _start(level: Element) -> int:
    return number(value(level, "w:start"), 1)


def numeral(count: int, form: str) -> str:
    text = "" if form == "none" else f"{count:02}" if form == "decimalZero" else str(count)
    if form.endswith("Letter") and 0 < count < 800:
        text = chr(ord("a") + (count - 1) % 26) * ((count - 1) // 26 + 1)
    elif form.endswith("Roman") and 0 < count < 4000:
        text = ""
        for letters, worth in _ROMAN.items():
            times, count = divmod(count, worth)
            text += letters * times
    return text.upper() if form.startswith("upper") else text

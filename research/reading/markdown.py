"""Markdown, by way of the HTML that it stands for."""

import re
from itertools import islice

from markdown_it import MarkdownIt

from research.reading.blocks import File, Reading, fold
from research.reading.details import find_date
from research.reading.html.appearance import show_as_displayed
from research.reading.html.blocked_pages import refuse_walls
from research.reading.html.layout import blocks_of
from research.reading.html.page import links_of, parse
from research.reading.limits import CUT_NOTICE, Unreadable, beginning_of

_MAX_NESTING = 40
# The parser's work goes by marks, not by letters.
_MAX_MARKS = {r"[*_`|<>&\\]": 600_000, r"\n": 200_000, r"\[": 60_000}
_PARSER = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n([\w-]+:.{0,5000}?)\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)


def read_markdown(file: File) -> Reading:
    reading = Reading([])
    text = beginning_of(file.text, reading.unread).replace("\0", "")
    for marks, limit in _MAX_MARKS.items():
        if excess := next(islice(re.finditer(marks, text), limit, None), None):
            text = text[: excess.start()]
            reading.unread.append(CUT_NOTICE)
    if front_matter := _FRONT_MATTER.match(text):
        fields = dict(re.findall(r"^(\w+):[ \t]*[\"']?([^\n]*)", front_matter[1], re.MULTILINE))
        reading.title = fold(fields.get("title", "")).rstrip("\"'")
        reading.published = find_date(fields.get("date", ""))
        text = text[front_matter.end() :]
    tokens = _PARSER.parse(text)
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        raise Unreadable("The document's lists or quotations are nested too deeply to read.")
    root = parse(_PARSER.renderer.render(tokens, _PARSER.options, {}))
    reading.notices += show_as_displayed(root)
    reading.links = links_of(root, file.url)
    reading.blocks = blocks_of(root)
    refuse_walls(reading)
    return reading

"""What every reader takes and gives. Locators and lead-ins are worked out afterwards, for all alike."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Literal, Protocol

from w3lib.encoding import html_to_unicode

from common.urls import file_name
from research.documents import Link
from research.handoff import Anchor
from research.reading.progress import Progress

# Control codes, soft hyphens, zero-width spaces and direction marks. Joiners are part of some spellings.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
)
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
_POUND = re.compile(rb"\xa3(?<![\w\x80-\xff]\xa3)(?:[km]|bn)?(?![A-Za-z\x80-\xff])")
_LINE_END = re.compile(r"\r{1,2}\n|\r")
_NOWHERE = Anchor()
_SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'”’»)\]]*$")


@dataclass
class File:
    body: bytes
    url: str
    content_type: str
    progress: Progress = field(default_factory=Progress)

    @cached_property
    def text(self) -> str:
        """Decoded as a browser would, with one kind of line ending."""
        # Browsers take a hint from the site's country. Without one, Excel's "£40" is guessed to be "Ł40".
        site = "https://example.uk/" if _POUND.search(self.body) else None
        _, text = html_to_unicode(self.content_type, self.body, url=site)
        return _LINE_END.sub("\n", _TERMINAL_CODE.sub("", text))

    @cached_property
    def name(self) -> str:
        try:
            return file_name(self.url)
        except ValueError:
            return ""


@dataclass(slots=True)
class Block:
    """A stretch of text that stands by itself on the page."""

    text: str
    kind: Literal["paragraph", "heading", "record"] = "paragraph"
    """A record (a table's row or cell, a turn of speech) is never taken for a heading or a list item."""
    level: int = 0
    """Of a heading: 1 is the highest."""
    depth: int = 0
    """How many lists it stands in."""
    bold: str = ""
    """Its opening words, if they are bold."""
    number: str = ""
    """The number that the page shows before it, where that is not part of the text."""
    place: str = ""
    """A page, row or time."""
    anchor: Anchor = field(default_factory=lambda: _NOWHERE)
    """All but the offsets, which are counted once the passages are known."""
    scope: str = ""
    """A table's caption and unit: "in thousands"."""
    machine_read: bool = False
    is_apart: bool = False
    """A page's footnote or footer, which the heading above it does not govern."""
    role: str = ""
    lead_in: str = ""
    speaker: str = ""


@dataclass
class Reading:
    blocks: list[Block]
    title: str = ""
    publisher: str = ""
    published: date | None = None
    is_dated: bool = False
    """The format gives the date, as an email does, so none is sought in the text."""
    language: str = ""
    links: list[Link] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """Notices that name a part of the document as unread."""


class Reader(Protocol):
    def __call__(self, file: File) -> Reading:
        """Read one format, or raise `Unreadable`."""


def fold(text: str) -> str:
    """The text as it shows: single spaces, no invisible characters, accents composed."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-6:]))

"""Words, rows and lines as a page sets them. Distances are in points, from its top left when upright."""

from dataclasses import dataclass, field
from functools import cached_property
from statistics import median_high

from research.handoff import Box
from research.reading.pdf.extraction.shapes import Matrix, Rect
from research.reading.raised_marks import without_note_marks
from research.reading.table_headers import is_figure

TICK_BOXES = ("☐", "☒", "☑")
_NO_FIGURE = {"—", "–", "-", "--", "$—", "$–", "$-", "—%", "n/a", "na", "nm", "n.m.", "n.a.", "nil"}


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    y: float
    """Of its baseline."""
    size: float
    bold: bool
    spaced: bool
    """The file has a space before it."""
    order: int = 0
    """When the file draws it."""
    shift: int = 0
    """1 if it is set above its line, and -1 if below."""
    line: int | None = None
    """The number in the margin beside it."""


@dataclass
class Phrase:
    """Words with no more than a space between them."""

    words: list[Word]

    def __post_init__(self) -> None:
        self.left, self.right = self.words[0].left, self.words[-1].right

    @cached_property
    def text(self) -> str:
        return text_of(self.words)

    @cached_property
    def is_figure(self) -> bool:
        text = without_note_marks(self.text).rstrip("*")
        return len(self.words) < 5 and (is_figure(text) or text.lower() in _NO_FIGURE)

    def overlap(self, left: float, right: float) -> float:
        return min(self.right, right) - max(self.left, left)


@dataclass
class Row:
    """All that stands at one height, from left to right."""

    phrases: list[Phrase]

    def __post_init__(self) -> None:
        self.words = [word for phrase in self.phrases for word in phrase.words]
        self.left, self.right = self.phrases[0].left, self.phrases[-1].right
        self.column = 0
        self.is_celled = False
        typical = max(self.words, key=lambda word: len(word.text))
        self.y, self.size = typical.y, median_high([word.size for word in self.words])

    @property
    def middle(self) -> float:
        return self.y - 0.3 * self.size

    @property
    def bold(self) -> bool:
        return all(word.bold for word in self.words)

    @property
    def rect(self) -> Rect:
        return Rect(self.left, self.y - 0.9 * self.size, self.right, self.y + 0.28 * self.size)


@dataclass
class Sheet:
    """A page, or the part of it whose text runs one way."""

    page: int
    bounds: Rect
    to_fractions: Matrix
    machine_read: bool
    across: list[Rect] = field(default_factory=list)
    """Its horizontal rules."""
    down: list[Rect] = field(default_factory=list)

    def place_of(self, rect: Rect) -> Rect:
        return rect.moved(self.to_fractions)


@dataclass(slots=True)
class Line:
    """A row of prose, with no more than is needed to make paragraphs of it."""

    page: int
    column: int
    """Which stretch of the page it stands in."""
    text: str
    left: float
    right: float
    y: float
    size: float
    largest: float
    """The size of its largest type. A name in small capitals may fill most of a line."""
    first_width: float
    """Of its first word."""
    bold_opening: str
    bold: bool
    has_gap: bool
    number: int | None
    place: Rect
    """In fractions of the page."""
    machine_read: bool
    scale: float = 1
    """Its type size, against that of the running text."""
    is_apart: bool = False
    """It is a footnote or a footer."""
    margin: float = 0
    """How far to the right the lines around it reach."""


def text_of(words: list[Word]) -> str:
    """In the order of reading, which for Arabic and Hebrew is the order that PDFium gives."""
    text = " ".join([word.text for word in words])
    if not text.isascii() and sum("\u05d0" <= each <= "\u06ff" for each in text) > len(text) / 3:
        return " ".join(word.text for word in sorted(words, key=lambda word: word.order))
    return text


def around(rects: list[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def as_box(page: int, place: Rect) -> Box:
    left, top, right, bottom = (round(min(max(side, 0), 1), 4) for side in place)
    return Box(page=page, left=left, top=top, right=right, bottom=bottom)

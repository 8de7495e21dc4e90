"""Places on a page. Distances are in points, from the top left of the unrotated page."""

from dataclasses import dataclass
from typing import Any, NamedTuple

Matrix = tuple[float, float, float, float, float, float]
"""As in a PDF: x becomes ax + cy + e, and y becomes bx + dy + f."""

IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
QUARTER_TURNS: list[Matrix] = [IDENTITY, (0, 1, -1, 0, 0, 0), (-1, 0, 0, -1, 0, 0), (0, -1, 1, 0, 0, 0)]
"""Clockwise."""

REDACTED = "[redacted]"


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def holds_middle_of(self, other: "Rect") -> bool:
        return (
            self.left <= (other.left + other.right) / 2 <= self.right
            and self.top <= (other.top + other.bottom) / 2 <= self.bottom
        )

    def meets(self, other: "Rect") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )

    def moved(self, matrix: Matrix) -> "Rect":
        a, b, c, d, e, f = matrix
        corners = [(x, y) for x in (self.left, self.right) for y in (self.top, self.bottom)]
        xs, ys = [a * x + c * y + e for x, y in corners], [b * x + d * y + f for x, y in corners]
        return Rect(min(xs), min(ys), max(xs), max(ys))

    def turned(self, turns: int) -> "Rect":
        return self.moved(QUARTER_TURNS[turns % 4]) if turns else self


def followed_by(first: Matrix, second: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = second
    return (a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m)


@dataclass(slots=True)
class Style:
    size: float
    baseline: float
    """Measured with the text upright."""
    turns: int = 0
    """How many quarter turns clockwise the text runs."""
    slanted: bool = False
    bold: bool = False
    font: str = ""
    shade: float = 0
    """From 0 for black to 255 for white."""
    faint: bool = False
    inkless: bool = False


@dataclass(slots=True)
class Piece:
    """Characters that run on with no space, at one size and height: a word, or a part of one."""

    text: str
    left: float
    """With `right`: measured with the text upright."""
    right: float
    style: Style
    start: int = 0
    """With `end`: which of the page's characters. Empty for words that are not in its text."""
    end: int = 0
    spaced: bool = True

    @property
    def rect(self) -> Rect:
        """Where the bodies of its letters stand on the page."""
        style = self.style
        upright = Rect(self.left, style.baseline - 0.6 * style.size, self.right, style.baseline)
        return upright.turned(style.turns) if style.turns else upright

    def fields(self) -> list[Any]:
        """Rounded, as short numbers are much quicker to write and to read."""
        style = self.style
        left, right, y = (int(self.left * 64) / 64, int(self.right * 64) / 64, int(style.baseline * 64) / 64)
        return [self.text, left, right, y, style.size, style.bold, self.spaced]

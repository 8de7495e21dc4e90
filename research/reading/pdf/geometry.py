"""Words and lines as a PDF sets them. Distances are in points, from the bottom left of the page."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})


class Word(NamedTuple):
    text: str
    left: float
    right: float
    bold: bool


@dataclass
class Line:
    page: int
    words: list[Word]
    y: float
    size: float
    margin: float = 0
    """How far to the right the lines around it reach."""

    @cached_property
    def text(self) -> str:
        text = " ".join(word.text for word in self.words).translate(_LIGATURES)
        # Characters beyond the basic plane arrive as two halves.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def bold(self) -> bool:
        return all(word.bold for word in self.words if any(map(str.isalpha, word.text)))

    @cached_property
    def gaps(self) -> list[int]:
        """The index of each word that stands further from the one before than any space would put it."""
        pairs = enumerate(pairwise(self.words), start=1)
        return [at for at, (before, word) in pairs if word.left - before.right > 1.1 * self.size]

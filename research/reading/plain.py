"""Plain text, whether wrapped by hand or with a paragraph to a line."""

import re
from collections.abc import Iterator

from common.english.sentences import breaks_off
from research.reading.blocks import Block, File, Reading, ends_sentence, fold
from research.reading.html.blocked_pages import refuse_walls
from research.reading.limits import beginning_of
from research.reading.numbering import opens_item
from research.reading.speech import is_label, opens_turn

_WIDEST_WRAP = 135
_UNDERLINE = re.compile(r"={3,}|-{3,}")


def read_plain_text(file: File) -> Reading:
    reading = Reading([])
    lines = [fold(line) for line in beginning_of(file.text, reading.unread).splitlines()]
    reading.blocks = list(_blocks(lines))
    refuse_walls(reading)
    return reading


def _blocks(lines: list[str]) -> Iterator[Block]:
    width = _wrap_width(lines)
    paragraph: list[str] = []
    for line in [*lines, ""]:
        has_words = any(map(str.isalnum, line))
        if len(paragraph) == 1 and _UNDERLINE.fullmatch(line) and not ends_sentence(paragraph[0]):
            yield Block(paragraph.pop(), "heading", 1 if line[0] == "=" else 2)
        elif paragraph and not (has_words and _continues(paragraph[-1], line, width)):
            yield Block(" ".join(paragraph))
            paragraph = []
        if has_words:
            paragraph.append(line)


def _wrap_width(lines: list[str]) -> int | None:
    """The column at which the text is wrapped, if it is."""
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[int(len(lengths) * 0.9)] if lengths else 0
    broken = sum(len(line) > 0.7 * width and line[-1].isalnum() for line in lines if line)
    return width if 40 <= width <= _WIDEST_WRAP and broken >= max(1, len(lengths) / 6) else None


def _continues(previous: str, line: str, width: int | None) -> bool:
    if breaks_off(previous, line):
        return True
    if opens_turn(line, previous) or is_label(previous):
        return False
    is_closed = ends_sentence(previous) or previous.endswith((":", ";"))
    was_full = width is not None and len(previous) + len(line.split()[0]) >= width - 8
    if opens_item(line):
        return (
            was_full and not is_closed and line[0] in "(0123456789" and not previous.endswith((" and", " or"))
        )
    return was_full or (not is_closed and line[0].islower())

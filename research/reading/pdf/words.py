"""Making whole words of a page's pieces, with their raised marks, and rows of the words."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any
from unicodedata import normalize

from research.reading.pdf.extraction.shapes import REDACTED, Rect
from research.reading.pdf.fractions import with_fractions_in_line
from research.reading.pdf.geometry import Phrase, Row, Word
from research.reading.raised_marks import lowered, raised
from research.reading.table_headers import is_figure

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
_OPENS_FIGURE = {"$", "€", "£", "¥", "₹", "US$", "$(", "($"}
_CLOSES_FIGURE = {"%", ")", ")%", "%)"}
_MATH_LETTER = re.compile("[\U0001d400-\U0001d7ff]")
_LEADER = "....."
_LEFT, _Y = attrgetter("left"), attrgetter("y")


def words_of(pieces: list[list[Any]], rules: list[Rect]) -> list[Word]:
    parts = [Word(*fields, order) for order, fields in enumerate(pieces)]  # type: ignore[call-arg]
    parts = with_fractions_in_line(parts, rules)
    _lift_initials(parts)
    levels = _levels(parts, 0.13)
    _gather_shifted(levels)
    return [word for level in levels if level for word in _without_leaders(_joined(level))]


def rows_of(words: list[Word], down: list[Rect]) -> list[Row]:
    """`down` are the vertical rules, each of which ends a phrase."""
    return [Row(_phrases(level, down)) for level in _levels(words, 0.42)]


def _levels(words: list[Word], tolerance: float) -> list[list[Word]]:
    levels: list[list[Word]] = []
    for word in sorted(words, key=_Y):
        if levels and word.y - (first := levels[-1][0]).y <= tolerance * min(word.size, first.size):
            levels[-1].append(word)
        else:
            levels.append([word])
    for level in levels:
        level.sort(key=_LEFT)
    return levels


def _lift_initials(parts: list[Word]) -> None:
    """A capital that is dropped over several lines belongs to the first of them."""
    for initial in [part for part in parts if part.size > 20 and len(part.text) == 1 and part.text.isupper()]:
        beside = [
            part
            for part in parts
            if part.size < initial.size / 2
            and -0.5 < (part.left - initial.right) / part.size < 1
            and -0.8 * initial.size < part.y - initial.y < 1
        ]
        if len(beside) > 1:
            first = min(beside, key=_Y)
            initial.y, initial.size, initial.right, first.spaced = first.y, first.size, first.left, False


def _gather_shifted(levels: list[list[Word]]) -> None:
    """Move what is set a little above or below a word, and right beside it, on to that word's level."""
    heights = [level[0].y for level in levels]
    sizes = [max(word.size for word in level) for level in levels]
    reach = 0.75 * min(max(sizes, default=0), 40)
    for index, level in enumerate(levels):
        for other in range(
            bisect_left(heights, heights[index] - reach), bisect_right(heights, heights[index] + reach)
        ):
            if other == index or not -0.45 < (heights[other] - heights[index]) / sizes[other] < 0.72:
                continue
            hosts, staying = levels[other], []
            for word in level:
                at = bisect_left(hosts, word.left, key=_LEFT)
                if host := _host_of(
                    word, hosts[at - 1] if at else None, hosts[at] if at < len(hosts) else None
                ):
                    if word.left - host.right > 0.5 * host.size:
                        word.left = word.right = host.right
                    word.shift, word.y, word.size = 1 if word.y < heights[other] else -1, host.y, host.size
                    hosts.insert(at, word)
                else:
                    staying.append(word)
            level[:] = staying


def _host_of(word: Word, before: Word | None, after: Word | None) -> Word | None:
    if word.shift or len(word.text) > 14:
        return None
    if before:
        gap, is_smaller = (word.left - before.right) / before.size, word.size < 0.9 * before.size
        is_raised = word.y < before.y
        is_note = is_raised and word.text[0] + word.text[-1] == "()" and word.text[1:2].isalnum()
        if is_smaller and word.size > 0.35 * before.size and -0.7 < gap < (2.5 if is_note else 0.4):
            return before
        if is_raised and word.size <= before.size and -0.2 < gap < 0.12 and len(word.text) <= 3:
            return before
    if after and word.y < after.y and 0.35 < word.size / after.size < 0.9 and len(word.text) <= 4:
        return after if -0.2 < (after.left - word.right) / after.size < 0.7 else None
    return None


def _joined(level: list[Word]) -> list[Word]:
    words: list[Word] = []
    for part in _with_shifts_written(level) if any(part.shift for part in level) else level:
        if not part.text.isascii():
            # Characters beyond the basic plane arrive as two halves.
            part.text = (
                part.text.translate(_LIGATURES).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            )
            part.text = _MATH_LETTER.sub(lambda letter: normalize("NFKC", letter[0]), part.text)
        if not words:
            words.append(part)
            continue
        last = words[-1]
        gap = (part.left - last.right) / part.size
        if part.text == last.text and part.left - last.left < 0.15 * part.size and gap < -0.2:
            continue  # Printed twice, for a bold or a shadow.
        if part.text == REDACTED and last.text.endswith(REDACTED) and gap < 1.5:
            last.right = part.right
        elif (-0.6 < gap < 0.14 and not part.spaced) or (part.shift and gap < 0.45):
            last.text, last.right = last.text + part.text, max(part.right, last.right)
        else:
            words.append(part)
    return words


def _with_shifts_written(level: list[Word]) -> list[Word]:
    parts: list[Word] = []
    for shift, run in groupby(level, key=attrgetter("shift")):
        first, *rest = run
        if not shift:
            parts += [first, *rest]
            continue
        text = first.text
        for before, part in pairwise([first, *rest]):
            text += " " * (part.left - before.right > 0.15 * part.size) + part.text
        before_text = parts[-1].text if parts else ""
        if shift > 0:
            first.text = raised(text)
        else:
            first.text = lowered(text, "0" if before_text.endswith(("/", "⁄")) else before_text)
        first.right = max(part.right for part in [first, *rest])
        parts.append(first)
    return parts


def _without_leaders(words: list[Word]) -> list[Word]:
    """The dots that lead the eye to a figure are a gap."""
    if not any(word.text in (".", "..") or _LEADER[:4] in word.text for word in words):
        return words
    kept: list[Word] = []
    for is_dots, group in groupby(words, key=lambda word: not word.text.strip(".")):
        run = list(group)
        if is_dots:
            kept += run if sum(len(word.text) for word in run) in (1, 3, 4) else []
            continue
        for word in run:
            if _LEADER not in word.text:
                kept.append(word)
                continue
            head, tail = word.text.partition(_LEADER)[0], word.text.rpartition(_LEADER)[2].lstrip(".")
            step = min((word.right - word.left) / len(word.text) * 1.6, 0.5 * word.size)
            for text, left in ((head, word.left), (tail, word.right - step * len(tail))):
                if text:
                    kept.append(
                        Word(
                            text,
                            left,
                            left + step * len(text),
                            word.y,
                            word.size,
                            word.bold,
                            True,
                            word.order,
                        )
                    )
    return kept


def _phrases(words: list[Word], down: list[Rect]) -> list[Phrase]:
    y = words[0].y - 0.3 * words[0].size
    rules = sorted((rule.left + rule.right) / 2 for rule in down if rule.top < y < rule.bottom)
    widths = [
        (word.right - word.left) / len(word.text) / word.size for word in words[:14] if word.text.isalpha()
    ]
    is_typed = len(widths) > 1 and max(widths) - min(widths) < 0.015 and widths[0] > 0.5
    space = widths[0] if is_typed else 0.3
    groups = [[words[0]]]
    for index, (before, word) in enumerate(pairwise(words), start=1):
        gap = (word.left - before.right) / min(word.size, before.size)
        if rules and bisect_left(rules, before.right - 1.5) < bisect_left(rules, word.left + 1.5):
            apart = True
        elif before.text in _OPENS_FIGURE and len(groups[-1]) == 1 and gap < 12 and _is_amount(word.text):
            groups[-1] = [replace(word, text=before.text + word.text, left=before.left)]
            continue
        elif word.text in _CLOSES_FIGURE and gap < 1.5 and is_figure(before.text):
            groups[-1][-1] = replace(groups[-1][-1], text=groups[-1][-1].text + word.text, right=word.right)
            continue
        elif gap > 2.5 * space:
            apart = True
        elif word.text in _OPENS_FIGURE and is_figure(before.text) and len(groups[-1]) == 1:
            apart = index + 1 < len(words)
        else:
            apart = gap > 1.5 * space and is_figure(word.text) and is_figure(before.text)
        if apart:
            groups.append([word])
        else:
            groups[-1].append(word)
    return [Phrase(group) for group in groups]


def _is_amount(text: str) -> bool:
    return text in "—–-" or any(map(str.isdigit, text[:3]))

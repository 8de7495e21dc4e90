"""The numbers in the margin of a transcript, a pleading or a bill."""

from bisect import bisect_left
from itertools import pairwise
from statistics import median

from research.reading.pdf.geometry import Word
from research.reading.pdf.words import rows_of


def without_line_numbers(words: list[Word]) -> list[Word]:
    """The other words, each marked with the number of its line."""
    taken: set[int] = set()
    for stack in sorted(_stacks(words), key=lambda stack: stack[0].left):
        step = int(stack[1].text) - int(stack[0].text)
        pitch = median(below.y - above.y for above, below in pairwise(stack)) / step
        top, bottom = stack[0].y - (step - 0.5) * pitch, stack[-1].y + (step - 0.5) * pitch
        members = set(map(id, stack))
        level = [word for word in words if top < word.y < bottom and id(word) not in members]
        beside = [word for word in level if word.left > stack[-1].right - 1]
        before = [word for word in level if word.right <= stack[-1].left]
        if beside and len(before) > len(level) / 10 and not any(word.line for word in before):
            continue
        if _counts_lines(stack, beside or before, step, pitch):
            heights = [number.y for number in stack]
            for word in beside or before:
                nearest = stack[min(bisect_left(heights, word.y - pitch / 2), len(stack) - 1)]
                word.line = max(int(nearest.text) + round((word.y - nearest.y) / pitch), 1)
            taken |= members
    return [word for word in words if id(word) not in taken] if taken else words


def _stacks(words: list[Word]) -> list[list[Word]]:
    """Numbers that count up, one under another."""
    stacks: list[list[Word]] = []
    wanted: dict[int, list[list[Word]]] = {}
    numbers = [word for word in words if len(word.text) <= 4 and word.text.isascii() and word.text.isdigit()]
    for word in sorted(numbers, key=lambda word: word.y):
        value = int(word.text)
        for stack in wanted.get(value, [])[-8:]:
            last = stack[-1]
            is_aligned = min(abs(last.right - word.right), abs(last.left - word.left)) < 0.4 * word.size
            if is_aligned and last.y < word.y and int(last.text) < value:
                stack.append(word)
                break
        else:
            stacks.append(stack := [word])
        steps = [value - int(stack[-2].text)] if len(stack) > 1 else [1] if value % 5 else [1, 5]
        for step in steps:
            wanted.setdefault(value + step, []).append(stack)
    return [stack for stack in stacks if len(stack) >= 4]


def _counts_lines(stack: list[Word], words: list[Word], step: int, pitch: float) -> bool:
    """A list's or a table's numbers count entries, which begin afresh. These count lines, which run on."""
    even = sum(abs((below.y - above.y) / step - pitch) < 0.2 * pitch for above, below in pairwise(stack))
    if even < 0.7 * (len(stack) - 1) or not 0.9 < pitch / stack[0].size < 4.5:
        return False
    rows = rows_of(words, [])
    if not rows:
        return True
    if (
        sum(any(phrase.is_figure for phrase in row.phrases) for row in rows) > len(rows) / 3
        and len(stack) < 50
    ):
        return int(stack[0].text) == 1 and len(stack) >= 22 and len(rows) < 0.8 * len(stack)
    if sum(len(row.phrases) > 2 for row in rows) > len(rows) / 2 and max(len(row.words) for row in rows) < 16:
        return False
    openings = [row.words[0].text for row in rows]
    runs_on = sum(text[0].islower() or text in ("Q", "A", "Q.", "A.", "Q:", "A:") for text in openings)
    return runs_on > len(rows) / 6 or (step == 1 and len(rows) < len(stack) - 1)

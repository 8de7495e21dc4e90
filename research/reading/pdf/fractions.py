"""A stacked fraction within a line, whose two parts must not run together as one figure."""

from bisect import bisect_left
from dataclasses import replace

from research.reading.pdf.extraction.shapes import Rect
from research.reading.pdf.geometry import Word

_WIDEST = 150
_MOST_BARS = 100


def with_fractions_in_line(parts: list[Word], rules: list[Rect]) -> list[Word]:
    """A fraction's bar, unlike a rule over a total, is level with the middle of the word beside it."""
    by_height = sorted(parts, key=lambda part: part.y)
    heights = [part.y for part in by_height]
    for bar in [rule for rule in rules if rule.height < 1.5 < rule.width < _WIDEST][:_MOST_BARS]:
        band = by_height[bisect_left(heights, bar.top - 12) : bisect_left(heights, bar.top + 18)]
        near = [p for p in band if -p.size < p.y - bar.top < 1.4 * p.size]
        within = [p for p in near if bar.left - 1 < p.left and p.right < bar.right + 1]
        above, below = (
            [p for p in within if p.y < bar.top],
            [p for p in within if p.y > bar.top + 0.5 * p.size],
        )
        hosts = [
            p
            for p in near
            if 0.15 < (p.y - bar.top) / p.size < 0.45
            and -0.1 < max(p.left - bar.right, bar.left - p.right) / p.size < 0.8
        ]
        if not (above and below and hosts) or len(above) + len(below) < len(within):
            continue
        if bar.width > max(p.right for p in within) - min(p.left for p in within) + hosts[0].size:
            continue
        text = f"{_written(above)}/{_written(below)}"
        fraction = replace(hosts[0], text=text, left=bar.left, right=bar.right, spaced=True)
        parts = [p for p in parts if not any(p is each for each in within)] + [fraction]
    return parts


def _written(parts: list[Word]) -> str:
    size = max(part.size for part in parts)
    text = "".join(
        f"^{part.text}" if part.size < 0.9 * size and part.y < parts[0].y else part.text
        for part in sorted(parts, key=lambda part: part.left)
    )
    return text if text.replace(",", "").replace(".", "").isalnum() else f"({text})"

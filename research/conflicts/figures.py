"""Where two statements give figures or dates for one thing that cannot both be right."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from common.english.quantities import Quantity
from research.conflicts.statements import Probe, Statement, Suspicion

_ABOUT = 0.1
_RANGE_LINK = re.compile(r" ?(?:[-–—]|to) ?")
_MAX_FIGURES = 6
_IMPLIES, _SURELY_IMPLIES = 0.5, 0.9


def rival_figures(a: Statement, b: Statement) -> list[tuple[str, str]]:
    """The figures of one unit that neither has a match for in the other, in pairs, as written."""
    first, second = a.figures[:_MAX_FIGURES], b.figures[:_MAX_FIGURES]
    own = [x for x in first if not any(agree(x, a.text, y, b.text, first + second) for y in second)]
    theirs = [y for y in second if not any(agree(x, a.text, y, b.text, first + second) for x in first)]
    return [(x.words, y.words) for x, y in product(own, theirs) if x.unit == y.unit]


def if_made_equal(a: Statement, b: Statement, rivals: list[tuple[str, str]]) -> Iterator[Suspicion]:
    """Two figures measure the same thing if, once they are made equal, one statement implies the other."""
    if a.voice == b.voice and b.source.excerpt in (a.source.context or ""):
        return  # Two figures in one paragraph are stages or cases.
    for x, y in rivals[:2]:
        probes = (
            Probe(a.said, b.said.replace(y, x), "entailed", _IMPLIES),
            Probe(b.said, a.said.replace(x, y), "entailed", _IMPLIES),
        )
        yield Suspicion("figures", a, b, probes)
        # One voice seldom disagrees with itself, and often gives a figure for each of several cases.
        if a.voice != b.voice:
            yield from (Suspicion("figures", a, b, (replace(p, threshold=_SURELY_IMPLIES),)) for p in probes)


def agree(a: Quantity, a_text: str, b: Quantity, b_text: str, every: list[Quantity]) -> bool:
    if a.unit != b.unit:
        return False
    if a.same_amount(b) or _rounds_to(a, b) or _rounds_to(b, a):
        return True
    # Two ceilings overlap, yet "up to 30 days" and "up to a year" are different promises.
    if a.bound == b.bound and a.bound in ("at_most", "at_least"):
        return False
    (low_a, high_a), (low_b, high_b) = _span(a, a_text, every), _span(b, b_text, every)
    return low_a <= high_b and low_b <= high_a


def _span(quantity: Quantity, text: str, every: list[Quantity]) -> tuple[float, float]:
    """The values that the words allow."""
    for other in every:
        if text.startswith(other.words, other.start) and _is_range(text, quantity, other):
            return min(quantity.value, other.value), max(quantity.value, other.value)
    margin = _leeway(abs(quantity.value)) if quantity.bound == "about" else 0
    low = -math.inf if quantity.bound == "at_most" else quantity.value - margin
    high = math.inf if quantity.bound == "at_least" else quantity.value + margin
    return low, high


def _leeway(rough: float) -> float:
    """The rounder, the looser: "about 50" may be 46, but "about 13,000" is not 12,000."""
    digits = f"{rough:.6e}".partition("e")[0].replace(".", "").rstrip("0")
    return rough * min(max(0.5 / int(digits or 1), _ABOUT / 3), _ABOUT)


def _is_range(text: str, *ends: Quantity) -> bool:
    low, high = sorted(ends, key=lambda quantity: quantity.start)
    link = text[low.start + len(low.words) : high.start]
    between = link == " and " and text[: low.start].lower().endswith("between ")
    return between or _RANGE_LINK.fullmatch(link) is not None


def _rounds_to(exact: Quantity, rounded: Quantity) -> bool:
    """9,412,000 rounds to "9.4 million", and 51.8% to "52%". 412 does not round to a flat "400"."""
    written = re.search(r"(\d[\d,]*(?:\.(\d+))?)", rounded.words)
    if not written:
        return (
            rounded.unit == "percent" and "cent" not in rounded.words and abs(exact.value - rounded.value) < 2
        )
    number = float(written[1].replace(",", ""))
    step = abs(rounded.value / number if number else 1) / 10 ** len(written[2] or "")
    # Millions are as often cut short as rounded: "$43 million" for $43,885,310.
    is_cut = abs(rounded.value) > number and abs(exact.value) > abs(rounded.value)
    leeway = step * 0.999 if is_cut else step / 2
    return abs(exact.value - rounded.value) <= min(leeway, abs(rounded.value) * _ABOUT / 2)

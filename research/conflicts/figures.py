"""Where two statements give figures for one thing that cannot both be right."""

import math
import re
from collections.abc import Iterator
from itertools import product

from common.english.quantities import Quantity
from research.conflicts.clauses import Clause
from research.conflicts.statements import Statement, is_first_person
from research.conflicts.suspicions import RELATED, Likeness, Probe, Suspicion, each_rules_out_the_other
from research.conflicts.vocabulary import HANDLING

Figure = tuple[Clause, Quantity]

_ABOUT = 0.1
_RANGE_LINK = re.compile(r" ?(?:[-–—]|to) ?")
_FRAGMENT = re.compile(r"(?:for|from|in|within|no|not|only|at|up)\b")
_MAX_FIGURES = 6


def different_figures(a: Statement, b: Statement, likeness: Likeness) -> Iterator[Suspicion]:
    """Two figures measure the same thing if, once they are made equal, one statement implies the other."""
    if likeness.similarity < RELATED or _stated_together(a, b):
        return
    first, second = _read(a), _read(b)
    for (clause_a, x), (clause_b, y) in product(_unmatched(first, second), _unmatched(second, first)):
        shared_acts = clause_a.acts & clause_b.acts
        if x.unit != y.unit or (shared_acts & HANDLING and not likeness.same_objects(clause_a, clause_b)):
            continue
        tests: list[tuple[Probe, ...]] = [
            (Probe(a.voiced, _whole(clause_b, b).replace(y.words, x.words), "entailed", 0.5),),
            (Probe(b.voiced, _whole(clause_a, a).replace(x.words, y.words), "entailed", 0.5),),
        ]
        if _one_document(a, b):
            # A document seldom disagrees with itself, and often gives a figure for each of several cases.
            tests = [tests[0] + tests[1]]
        # "Ends within 30 days" and "lasts for 180 days" imply nothing of each other, whatever the figure.
        shared = max(likeness.overlap(clause_a.things, b.things), likeness.overlap(clause_b.things, a.things))
        if shared_acts and shared == 1 and len(tests) > 1:
            tests.append(each_rules_out_the_other(clause_a.text, clause_b.text))
        point = f"{sorted((x.value, y.value))} {x.unit}"
        for probes in tests:
            yield Suspicion("figures", a, b, (clause_a.text, clause_b.text), point, probes)


def _whole(clause: Clause, statement: Statement) -> str:
    """A fragment such as "for two more months" would be implied by almost anything."""
    return statement.text if _FRAGMENT.match(clause.text) else clause.text


def _one_document(a: Statement, b: Statement) -> bool:
    """Known from the snapshot, since one address may have been read at two dates."""
    return a.source.snapshot_hash is not None and a.source.snapshot_hash == b.source.snapshot_hash


def _stated_together(a: Statement, b: Statement) -> bool:
    """A party that gives two figures in one paragraph is describing stages or cases, not disagreeing."""
    paragraph = a.source.context or ""
    return _one_document(a, b) and b.source.excerpt in paragraph and is_first_person(paragraph)


def _read(statement: Statement) -> list[Figure]:
    return [(clause, figure) for clause in statement.clauses for figure in clause.figures][:_MAX_FIGURES]


def _unmatched(own: list[Figure], others: list[Figure]) -> list[Figure]:
    return [x for x in own if not any(_agree(x, y, own + others) for y in others)]


def _agree(x: Figure, y: Figure, every: list[Figure]) -> bool:
    a, b = x[1], y[1]
    if a.unit != b.unit:
        return False
    if a.same_amount(b) or _rounds_to(a, b) or _rounds_to(b, a):
        return True
    # Two ceilings overlap, yet "up to 30 days" and "up to a year" are different promises.
    if a.bound == b.bound and a.bound in ("at_most", "at_least"):
        return False
    (low_a, high_a), (low_b, high_b) = _span(x, every), _span(y, every)
    return low_a <= high_b and low_b <= high_a


def _span(figure: Figure, every: list[Figure]) -> tuple[float, float]:
    """The values that the words allow."""
    clause, quantity = figure
    for other_clause, other in every:
        if other_clause is clause and other.unit == quantity.unit and _is_range(clause.text, quantity, other):
            return min(quantity.value, other.value), max(quantity.value, other.value)
    margin = abs(quantity.value) * _ABOUT if quantity.bound == "about" else 0
    low = -math.inf if quantity.bound == "at_most" else quantity.value - margin
    high = math.inf if quantity.bound == "at_least" else quantity.value + margin
    return low, high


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
    return abs(exact.value - rounded.value) <= min(step / 2, abs(rounded.value) * _ABOUT / 2)

"""What a sentence or a question says of a table: its figures, periods and direction, and the operation."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property

from common.english.lexicon import phrases
from common.english.quantities import Bound, Quantity, find_quantities
from common.english.tokens import stems
from common.tables.arithmetic import Operation, is_in_percent, number_in
from common.tables.periods import Period, periods_in, without_periods

_UP = phrases(
    r"""ris(?:e|es|en|ing), rose, increas\w+, gr[eo]w\w*, higher,
    (?<!made )(?<!make )(?<!makes )up(?! to), jump\w*, climb\w*, gain\w*, surg\w+, doubled,
    tripled"""
)
_DOWN = phrases(
    r"f[ae]ll\w*, decreas\w+, declin\w+, drop\w*, down, lower, shr[aiu]nk\w*, reduc\w+, slump\w*, halved"
)
_MULTIPLIED = re.compile(r"\b(?:(?P<over>more than )|(?P<under>nearly |almost ))?(doubled|tripled|halved)\b")
_IN_PERCENT = {"doubled": 100, "tripled": 200, "halved": 50}
_CHANGE = phrases(r"chang\w+, movement, var(?:y|ied|iance)")
_THAN = re.compile(
    r"\b(?:(?P<more>more|higher|greater|larger)|less|fewer|lower|smaller) (?:[\w\s’'-]{1,60}? )?than\b"
    r"(?! \W?\d| \w+ years?\b(?! (?:earlier|before|ago)))"
)
_APART = re.compile(rf"(?i)\b(?:differ|gap\b|exceed)|{_THAN.pattern}")
_AVERAGE = phrases(r"averag\w+, mean")
_SUM = phrases(r"total\w*, sum, combined, together, altogether, in all, overall, aggregate")
_SHARE = phrases(
    r"shares? of, proportion, ratio, fraction, (?:per ?cent\w*|%) of, account\w* for, ma[dk]e up, as a"
)
_AS_A_SHARE = phrases("as a (?:percent\\w*|share|proportion|ratio) of")
_MOST = phrases(r"(?<!at )most, highest, largest, biggest, top, led, rank\w*")
_LEAST = phrases(r"fewest, (?<!at )least, lowest, smallest")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_PLACE = re.compile(rf"\b(?:({'|'.join(_ORDINALS)})|(\d+)(?:st|nd|rd|th))\b|\bNo\. ?(\d+)", re.IGNORECASE)
_LEVEL = re.compile(r"\b(?:from|to|at|reach\w*|against|with|versus) $|\($")
_BELOW_ZERO = re.compile(r"\b(?:loss|deficit|outflow|minus|negative)")
_OUTGOINGS = phrases(
    r"""expenses?, expenditures?, costs?, charges?, used in, payments?, repayments?, paid, spent, purchases,
    depreciation, amorti[sz]ation, impairments?, allowances?"""
)
_TAKINGS = phrases(r"benefits?, credits?, income(?! tax), gains?, provided, recover\w+, reversals?")
_DIGITS = re.compile(r"\d[\d,]*(?:\.(\d+))?")
_NEAR = 0.05
_SCALES = (1, 1e3, 1e6, 1e9)

WORDS_OF_WORKING = frozenset(
    stems(
        """account according altogether amount annual approximately average billion calculation cent change
        climb combined company compared count data decline decrease difference dollar drop earlier end entry
        exceed fall fewer fewest figure fiscal fraction gain gap grow growth high highest increase jump large
        largest last lead least less level list little log low lowest make mean million month nearly net next
        number overall pay percent percentage period point post previous prior proportion quarter rank ratio
        reach record reduction register report represent respectively rise roughly row say see share show
        smallest spend stand sum table thousand time together top total value year
        doubled tripled halved rose led came around almost ahead behind first second third fourth fifth"""
    )
)
"""Stems that say only that a figure was read or worked out."""


@dataclass(frozen=True)
class Worked:
    """An operation's result, with what is needed to compare a sentence with it."""

    operation: Operation
    value: float
    cells: tuple[str, ...]
    scale: float | None = 1
    """None where the table leaves its unit unsaid."""
    over_time: bool = True
    """Of a difference or change: its two sides are two periods, so its sign is a direction."""


class Statement:
    def __init__(self, text: str, labels: str = "") -> None:
        """`labels` are the table's own words: the "average" of a row's name asks for no average."""
        self.text = text
        self._periods = periods_in(text)
        self.plain = without_periods(text)
        self._labels = labels

    @cached_property
    def periods(self) -> list[Period]:
        """A month or quarter with no year takes the next that is named."""
        periods: list[Period] = []
        for period, _, _ in reversed(self._periods):
            year = next((later.year for later in periods if later.year), 0)
            periods.insert(0, period._replace(year=period.year or year))
        return list(dict.fromkeys(periods))

    @cached_property
    def figures(self) -> list[Quantity]:
        """Less the numbers that are part of a label, such as "Level 3" and "more than 5 years"."""
        return [
            figure
            for figure in [*find_quantities(self.plain), *map(_as_change, _MULTIPLIED.finditer(self.plain))]
            if not self._is_label(figure)
            and not (self.place and _PLACE.search(self.plain, figure.start, figure.start + 8))
        ]

    def _is_label(self, figure: Quantity) -> bool:
        digits = _DIGITS.search(figure.words)
        if figure.unit == "day":
            return True
        number = digits[0] if digits else figure.words
        is_bare = figure.unit in ("", "percent") and not re.search(r"illion|thousand", figure.words)
        return is_bare and bool(
            re.search(rf"(?<![\w.,]){re.escape(number)}(?![\w]|[.,]\d)", self._labels, re.I)
        )

    def _says(self, cue: re.Pattern[str]) -> bool:
        in_labels = {found[0].lower() for found in cue.finditer(self._labels)}
        return len(cue.findall(self.plain)) > len(in_labels)

    @cached_property
    def direction(self) -> int:
        """Of the later period against the earlier or, with "than", of its subject against the other."""
        if self.than and (than := _THAN.search(self.plain)):
            looks_ahead = len(self.periods) == 2 and self.periods[0] < self.periods[1]
            return 1 if bool(than["more"]) != looks_ahead else -1
        return self._says(_UP) - self._says(_DOWN)

    @cached_property
    def than(self) -> str:
        """What follows the "than" of a comparison."""
        found = _THAN.search(self.plain)
        return self.text[found.end() :] if found and not _THAN.search(self._labels) else ""

    @cached_property
    def compares(self) -> bool:
        return any(map(self._says, (_UP, _DOWN, _CHANGE, _APART)))

    @cached_property
    def averages(self) -> bool:
        return self._says(_AVERAGE)

    @cached_property
    def place(self) -> int:
        """The rank that it gives: 1 for the highest, and -1 for the lowest. 0 if it gives none."""
        side = -1 if self._says(_LEAST) else int(self._says(_MOST))
        if not (side and (found := _PLACE.search(self.plain))):
            return side
        return side * (_ORDINALS.index(found[1].lower()) + 1 if found[1] else int(found[2] or found[3]))

    def period_of(self, figure: Quantity) -> Period | None:
        """The period that follows a figure closely: "$4 million in 2019"."""
        end = figure.start + len(figure.words)
        for period, start, _ in self._periods:
            between = self.text[end:start] if start >= end else ","
            if re.fullmatch(r"(?: [a-z]+){0,2} (?:in|for|at|as of) (?:the |fiscal )?", between):
                return next(named for named in self.periods if period.holds(named))
        return None

    def operations(self, figure: Quantity) -> list[Operation]:
        """Those that the words around a figure allow, the likeliest first."""
        is_level = bool(_LEVEL.search(self.plain[max(0, figure.start - 12) : figure.start]))
        if figure.unit == "percentage point":
            return ["difference"]
        if self.compares and not is_level and not self._says(_AS_A_SHARE):
            return ["change", "difference"] if figure.unit == "percent" else ["difference"]
        if self.averages:
            return ["average"]
        if figure.unit == "percent" or (self._says(_SHARE) and not figure.unit and abs(figure.value) < 100):
            return ["share", "cell"] if self._says(_SHARE) else ["cell", "share"]
        return ["total", "cell", "count"] if self._says(_SUM) else ["cell", "total", "count"]

    def asked(self) -> Operation:
        """The operation that a question asks for."""
        if self.place:
            return "rank"
        if self.compares:
            return "change"
        return "average" if self.averages else "share" if self._says(_SHARE) else "total"

    def states(self, figure: Quantity, worked: Worked) -> bool:
        """Whether the figure is the result: in measure, scale and direction, as finely as it is given."""
        if worked.scale is None:
            is_percent = figure.unit.startswith("percent")
            cells = tuple(f"{cell}%" for cell in worked.cells) if is_percent else worked.cells
            return any(self.states(figure, replace(worked, cells=cells, scale=scale)) for scale in _SCALES)
        is_percent = worked.operation in ("share", "change") or is_in_percent(worked.cells)
        if worked.operation == "count":
            return not figure.unit and _is_near(figure, worked.value)
        if worked.operation == "share" and not figure.unit:
            return _is_near(figure, worked.value / 100)
        if (figure.unit in ("percent", "percentage point")) != is_percent:
            return False
        value = worked.value * (1 if is_percent else worked.scale)
        if worked.operation in ("difference", "change") and figure.value >= 0:
            if self.direction and not self.agrees_in_direction(worked):
                return False
            if (
                self.direction
                or self._says(_APART)
                or not worked.over_time
                or max(number_in(cell) or 0 for cell in worked.cells) < 0
            ):
                value = abs(value)
        elif (
            not worked.over_time
            or worked.operation == "share"
            or (value < 0 and _BELOW_ZERO.search(self.plain))
            or self._is_of_outgoings(worked)
        ):
            value = math.copysign(value, figure.value)
        return _is_near(figure, value)

    def _is_of_outgoings(self, worked: Worked) -> bool:
        """Accounts print what is paid out in brackets, and prose gives it without a sign."""
        in_brackets = all((number_in(cell) or 0) <= 0 for cell in worked.cells)
        return in_brackets and bool(_OUTGOINGS.search(self.plain)) and not _TAKINGS.search(self._labels)

    def agrees_in_direction(self, worked: Worked) -> bool:
        """A cost that is printed in brackets may be said to rise as it grows more negative."""
        values = [number_in(cell) or 0 for cell in worked.cells]
        moved = worked.value * (-1 if worked.operation == "change" and values[0] < 0 else 1)
        return max(values) <= 0 or moved * self.direction > 0


def _as_change(said: re.Match[str]) -> Quantity:
    bound: Bound = "at_least" if said["over"] else "at_most" if said["under"] else "about"
    return Quantity(_IN_PERCENT[said[3]], "percent", said[0], bound, start=said.start())


def _is_near(figure: Quantity, value: float) -> bool:
    gap = figure.value - value
    if figure.bound == "at_least":
        return -0.2 * abs(value) <= gap <= 0
    if figure.bound == "at_most":
        return 0 <= gap <= 0.2 * abs(value)
    if figure.bound == "about" and abs(gap) <= _NEAR * abs(value):
        return True
    digits = _DIGITS.search(figure.words)
    if not digits:
        return abs(gap) <= _NEAR * abs(value)
    shown = float(digits[0].replace(",", ""))
    step = 10.0 ** -len(digits[1] or "") * (abs(figure.value) / shown if shown else 1)
    whole = digits[0].replace(",", "").rstrip("0")
    if not digits[1] and len(whole) > 2:  # 274,000 is rounded; 300 may not be.
        step *= 10 ** (len(digits[0].replace(",", "")) - len(whole))
    return abs(gap) <= step * 0.5001

"""The rows and columns of a table that some words name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from common.english.tokens import stem, stems, words
from common.tables.periods import Period, period_of, periods_in, without_periods
from research.tables.grid import Cell, Grid, label_stems

_ENOUGH = 0.6
_MOST_ROWS = 3
_DETAIL = re.compile(r", | (?:from|for|to|on|in|under|with|due|related|attributable|[-–—]) ")
_TOTAL = stem("total")
_AMOUNTS = frozenset(stems("total amount value sum"))
_WORKED_OUT = frozenset(stems("change percent percentage increase decrease difference variance growth"))


@dataclass(frozen=True)
class Series:
    """Some rows under one heading, which may have a column for each period."""

    grid: Grid
    name: str
    rows: tuple[int, ...]
    columns: tuple[str, ...]

    def at(self, period: Period | None) -> list[Cell]:
        rows, columns = list(self.rows), list(self.columns)
        if period:
            across = any(map(period_of, columns))
            if across:
                exact = [name for name in columns if period_of(name) and period.holds(period_of(name))]
                columns = exact or [
                    name for name in columns if period_of(name) and period.may_be(period_of(name))
                ]
            if self.grid.is_ledger and any(self.grid.periods[:50]):
                fits = {known for known in set(self.grid.periods) if known and period.holds(known)}
                rows = [row for row in rows if self.grid.periods[row] in fits]
            elif not across:
                cells = self.grid.cells(rows, columns)
                return [cell for cell in cells if not cell.period or period.may_be(cell.period)]
        return self.grid.cells(rows, columns)

    @cached_property
    def periods(self) -> list[Period]:
        """In order of time."""
        across = {period_of(name) for name in self.columns}
        return sorted(filter(None, across | {self.grid.periods[row] for row in self.rows}))


class Selection:
    """`fit` is how many of the words are the table's own labels."""

    def __init__(self, grid: Grid, text: str) -> None:
        self.grid = grid
        self._said = [stem(word) for word in words(without_periods(text))]
        self._known = set(self._said)
        self._names = self._named_rows()
        self.headings = self._named_headings()
        self._sections = sorted(
            (title for title in grid.sections if self._covered(title) >= _ENOUGH),
            key=self._score,
            reverse=True,
        )[:2]
        named = [*(text for _, text in self._names), *self._sections]
        used = set().union(*map(label_stems, [*named, *self._columns]))
        self.fit = len(used & self._known)
        self.names_rows = bool(named)
        self.labels = " ".join([*named, *map(without_periods, self._columns)])

    @property
    def _columns(self) -> list[str]:
        return [columns[0] for columns in self.headings]

    def series(self) -> list[Series]:
        """The likeliest first. In a ledger, labels from different columns narrow the rows together."""
        grid = self.grid
        if not grid.is_ledger:
            dated = [row for key in self._names if period_of(key[1]) for row in grid.names[key]]
            chosen = [(key[1], rows) for key in self._names for rows in self._each_measure(key)]
            # A subheading means all its rows only if the words name none of them.
            whole = (title for title in self._sections if not self._names_a_part(title))
            chosen += [(title, self._whole_section(title)) for title in whole]
            if len(dated) > 1:  # "Balance at the end of 2018" and "…of 2019" are one row in two periods.
                chosen.insert(0, (without_periods(self._names[0][1]).strip(" ,"), dated))
        else:
            chosen = [("", list(range(len(grid.rows))))]
            for column in dict.fromkeys(name for name, _ in self._names):
                chosen = [
                    (f"{before}, {text}".strip(", "), sorted(set(rows).intersection(grid.names[name, text])))
                    for before, rows in chosen
                    for name, text in self._names
                    if name == column
                ][:8]
            chosen = [(name, rows if name else self.without_totals(rows)) for name, rows in chosen]
        return [
            Series(grid, name, tuple(rows), heading) for name, rows in chosen for heading in self.headings
        ]

    def _each_measure(self, key: tuple[str, str]) -> list[list[int]]:
        """A label that comes again under another year's header is the same measure."""
        rows = self._in_named_sections(key)[:3]
        headers = [{period for period, _, _ in periods_in(self.grid.rows[row].lead_in)} for row in rows]
        is_one = all(a - b and b - a for a, b in combinations(headers, 2))
        return [rows] if is_one else [[row] for row in rows]

    def _in_named_sections(self, key: tuple[str, str]) -> list[int]:
        """A label may come again under each subheading. Where the words name one, they mean its row."""
        rows = self.grid.names[key]
        return [row for title in self._sections for row in self.grid.sections[title] if row in rows] or rows

    def _names_a_part(self, title: str) -> bool:
        parts = set(self.without_totals(self.grid.sections[title]))
        return any(
            parts.intersection(self.grid.names[key])
            and label_stems(key[1]) & self._known - label_stems(title)
            for key in self._names
        )

    def _whole_section(self, title: str) -> list[int]:
        """Its row of totals or, if it has none, all its rows."""
        rows = self.grid.sections[title]
        parts = self.without_totals(rows)
        return [row for row in rows if row not in parts][:1] or parts

    def measures(self) -> list[Series]:
        """Less a column of totals beside another that is named: "the total of handgun checks"."""
        series = self.series()
        return [each for each in series if label_stems(each.columns[0]) != {_TOTAL}] or series

    def names(self, label: str) -> bool:
        return any(text == label for _, text in self._names)

    def wholes(self, part: Series) -> list[Series]:
        """What a part may be a share of: a row or column of totals, or all the rows together."""
        grid = self.grid
        totals = [
            Series(grid, text, (row,), part.columns)
            for (_, text), rows in grid.names.items()
            if _TOTAL in label_stems(text) and not grid.is_ledger
            for row in rows
        ]
        totals += [Series(grid, x, tuple(self._whole_section(x)), part.columns) for x in self._sections]
        across = [heading for heading in self._all_headings() if _TOTAL in label_stems(heading[0])]
        every = Series(grid, "all rows", tuple(self.without_totals(range(len(grid.rows)))), part.columns)
        return [*totals, *(Series(grid, part.name, part.rows, heading) for heading in across), every]

    def mentions(self, label: str) -> bool:
        return self._covered(label) == 1

    def without_totals(self, rows: Iterable[int]) -> list[int]:
        totals = {
            row
            for (_, text), held in self.grid.names.items()
            if text[:11].lower().startswith(("total", "subtotal", "grand total"))
            and len(held) < len(self.grid.rows)
            for row in held
        }
        return [row for row in rows if row not in totals]

    def _named_rows(self) -> list[tuple[str, str]]:
        least = 1 if self.grid.is_ledger else _ENOUGH
        scored = [
            (self._score(key[1]), key)
            for key in self.grid.names
            if self._covered(key[1]) >= least or (not self.grid.is_ledger and self._opens(key[1]))
        ]
        return self._apart([key for _, key in sorted(scored, key=lambda pair: -pair[0])])

    def _named_headings(self) -> list[tuple[str, ...]]:
        """A report's column of changes or percentages is not what "change" or "percent" names."""
        headings = self._all_headings()
        if not self.grid.is_ledger:
            worked = [h for h in headings if _is_worked_out(h[0])]
            headings = [heading for heading in headings if heading not in worked] or worked
        named = [(heading[0], heading) for heading in headings if self._covered(heading[0]) >= _ENOUGH / 2]
        plain = [heading for heading in headings if label_stems(heading[0]) <= _AMOUNTS]
        if self.grid.is_ledger and plain:
            named = [(name, heading) for name, heading in named if not self._is_narrower(name)]
        if best := max((self._score(name) for name, _ in named), default=0):
            whole = [(name, name) for name, _ in sorted(named, key=lambda pair: -self._score(pair[0]))]
            kept = {name for name, _ in self._apart(whole) if self._covered(name) == 1}
            chosen = [heading for name, heading in named if name in kept or self._score(name) == best][:4]
            return chosen if kept or self.grid.is_ledger else list(dict.fromkeys([*chosen, *plain]))
        return plain or (headings[:4] if len(headings) == 1 or not self.grid.is_ledger else [])

    def _is_narrower(self, heading: str) -> bool:
        """Whether it is one kind of the thing that is named, as "long gun" is of "gun"."""
        return not (self._known | _AMOUNTS).issuperset(stems(heading.replace("_", " "))[:1])

    def _all_headings(self) -> list[tuple[str, ...]]:
        """Columns that differ only by period share a heading."""
        groups: dict[frozenset[str], list[str]] = {}
        for name in self.grid.columns:
            groups.setdefault(label_stems(name), []).append(name)
        return [tuple(names) for names in groups.values()]

    def _covered(self, label: str) -> float:
        own = label_stems(label)
        return len(own & self._known) / len(own) if own else 0

    def _opens(self, label: str) -> bool:
        """A long label is called by its opening words: "Amounts receivable from the former parent"."""
        head = label_stems(_DETAIL.split(label, maxsplit=1)[0])
        return len(head) > 1 and head <= self._known

    def _score(self, label: str) -> float:
        own = label_stems(label)
        return len(own & self._known) * self._covered(label) - 0.5 * (own == {_TOTAL})

    def _apart(self, ranked: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """Each label needs words of its own: "West Virginia" does not name Virginia too."""
        left = list(self._said)
        kept: list[tuple[str, str]] = []
        for key in ranked[:50]:
            own = label_stems(key[1]) & self._known
            is_twin = any(label_stems(key[1]) == label_stems(other[1]) for other in kept)
            fresh = own & set(left)
            if self._covered(key[1]) == 1 and kept and all(self._covered(other[1]) < 1 for other in kept):
                kept.append(key)  # Named in full, so it does not give way to labels that are named in part.
            elif is_twin or (fresh and (self._covered(key[1]) == 1 or not kept or fresh == own)):
                if not is_twin and any(fresh < own <= label_stems(other[1]) for other in kept):
                    continue
                kept.append(key)
                for word in fresh:
                    left.remove(word)
        return kept[: _MOST_ROWS * 2 if self.grid.is_ledger else _MOST_ROWS]


def _is_worked_out(heading: str) -> bool:
    own = label_stems(heading)
    return "%" in heading or (bool(own) and own <= _WORKED_OUT)

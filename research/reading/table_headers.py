"""Telling a table's titles and header from its rows, and naming each column by every level of the header."""

import re
from collections import Counter
from collections.abc import Sequence

from common.english.lexicon import word_set
from common.english.tokens import words
from common.tables.periods import without_periods

Cells = Sequence[str | None]

_FIGURE = re.compile(r"[-+−–($€£¥₹ ]{0,4}\d[\d.,'’/: -]*(?:[%)€£ ]{0,4}|[kKmMx]|bn)")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/](?:19|20)?\d\d)?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}")
_UNIT = re.compile(
    r"\([^()]{0,40}\b(?:thousands|millions|billions|000s?)\b[^()]{0,90}\)"
    r"|(?:(?:all )?(?:\w+s|[$€£]) (?:are )?)?\bin (?:thousands|millions|billions)\b[^.()]{0,70}"
    r"|[$€£] ?(?:['’]?000s?|m|bn|millions?|billions?|thousands?)\b",
    re.IGNORECASE,
)
_WORDS_OF_DATING = word_set("as at of for the fiscal year ended")
_LONGEST_LABEL = 120
MOST_LEVELS = 5


def is_figure(cell: str) -> bool:
    return bool(_FIGURE.fullmatch(cell))


def unit_in(text: str) -> str:
    """The "in thousands" of a caption or of the line above a table, or nothing."""
    found = _UNIT.search(text[-400:])
    return found[0].strip("() :") if found else ""


def is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell))


def count_titles(rows: Sequence[Cells]) -> int:
    """How many of the first rows are titles and notes, being far emptier than the table's usual row."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = max(Counter(count for count in filled if count > 1).items(), key=lambda n: n[::-1], default=(1,))[
        0
    ]
    for index, row in enumerate(rows):
        is_lone = filled[index] == 1 and usual > 1 and (row[0] or is_unit(next(filter(None, row))))
        is_note = filled[index] == 2 and usual > 3 and row[0] and row[1] and None not in row[:3]
        if not (is_lone or (is_note and _has_header_below(rows[index + 1 :], usual))):
            return index
    return 0


def _has_header_below(rows: Sequence[Cells], usual: int) -> bool:
    return any(sum(map(bool, row)) >= usual and _names_columns(row) for row in rows[:8])


def count_levels(rows: Sequence[Cells], *, expected: bool) -> int:
    """How many of the first rows name the columns. A header is `expected` of a sheet, whatever its words."""
    if len(rows) < 2 or not _names_columns(rows[0], dates=not all(map(_has_date, rows[1:3]))):
        return 0
    labels = [cell for cell in rows[0] if cell]
    has_figures = any(_has_values(row) for row in rows[1:])
    if not (expected or has_figures) and any(len(cell) > 70 or cell.endswith(".") for cell in labels):
        return 0
    levels = 1
    while levels < min(MOST_LEVELS, len(rows) - 1) and _goes_on(
        rows[levels - 1], rows[levels], rows[levels + 1], has_figures
    ):
        levels += 1
    return levels if levels > 1 or len(labels) > 1 or expected or not rows[0][0] else 0


def _goes_on(above: Cells, row: Cells, below: Cells, has_figures: bool) -> bool:
    """Whether a row is a further level: it divides the labels above it, or has no label of its own."""
    if not any(row[1:]) or not _names_columns(row, dates=not row[0] or not above[0]):
        return False
    under = [above[index] if index < len(above) else "" for index, cell in enumerate(row) if cell]
    heads_figures = any(
        cell and figure and is_figure(figure) for cell, figure in zip(row, below, strict=False)
    )
    divides = None in under or (heads_figures and under.count("") > 1)
    return divides or (
        has_figures and (not row[0] or not above[0] or is_unit(row[0])) and _is_apart(above, row)
    )


def _is_apart(above: Cells, row: Cells) -> bool:
    """False for a first row of values, which has a label at its side and only words under full labels."""
    return not row[0] or is_unit(row[0]) or sum(map(bool, above)) < sum(map(bool, row)) - 1


def _has_date(row: Cells) -> bool:
    return any(cell and _DATE.fullmatch(cell) for cell in row)


def _has_values(row: Cells) -> bool:
    return any(cell and is_figure(cell) and not _YEAR.fullmatch(cell) for cell in row)


def _names_columns(row: Cells, *, dates: bool = False) -> bool:
    """Years can name columns; other figures cannot."""
    return not any(
        len(cell) > 3 * _LONGEST_LABEL
        or (is_figure(cell) and not _YEAR.fullmatch(cell) and not (dates and _DATE.fullmatch(cell)))
        for cell in row
        if cell
    )


def may_head_again(row: Cells) -> bool:
    """A row within a table that has no label and no value, as when last year's half begins."""
    return not row[0] and _names_columns(row, dates=True)


def renewed(levels: Sequence[Cells], again: Sequence[Cells]) -> list[Cells] | None:
    """The header from here on, if these rows are it with other dates. A lone row replaces the dated level."""
    dated = [depth for depth, level in enumerate(levels) if _has_year(level)]
    if not (dated and any(map(_has_year, again)) and _wording(again) <= _wording(levels)):
        return None
    if len(again) > 1:
        return list(again)
    return [again[0] if depth == dated[0] else level for depth, level in enumerate(levels)]


def _wording(rows: Sequence[Cells]) -> set[str]:
    said = without_periods(" ".join(cell for row in rows for cell in row if cell))
    return {word for word in words(said) if word.isalpha()}


def _spread_dates(levels: Sequence[Cells]) -> Sequence[Cells]:
    """A table's only date, centred above its header, is every column's."""
    dated = [depth for depth, level in enumerate(levels) if _has_year(level)]
    if len(dated) != 1 or dated[0] == len(levels) - 1:
        return levels
    level = levels[dated[0]]
    labels = [cell for cell in level[1:] if cell]
    if len(labels) > 1 or None in level or _wording([labels]) - _WORDS_OF_DATING:
        return levels
    spread = [level[0], *labels * (max(map(len, levels)) - 1)]
    return [spread if other is level else other for other in levels]


def _has_year(row: Cells) -> bool:
    return any(_YEAR.search(cell) for cell in row[1:] if cell)


def column_names(levels: Sequence[Cells], *, spans_known: bool) -> list[str]:
    """Where merged cells are not marked, as in a CSV, an upper label reaches over the blanks to its right."""
    width = max(map(len, levels), default=0)
    names: list[list[str]] = [[] for _ in range(width)]
    edges: set[int] = set()
    for depth, level in enumerate(_spread_dates(levels)):
        label = ""
        reaches = not spans_known and depth < len(levels) - 1
        for column, cell in enumerate([*level, *[""] * (width - len(level))]):
            if cell or (
                cell == "" and (not reaches or column in edges or (column == 1 and not levels[-1][0]))
            ):
                label = "" if not cell or (is_unit(cell) and _is_alone(level, column)) else cell
                edges.add(column)
            if label and label not in names[column]:
                names[column].append(label)
    return [" ".join(" ".join(parts).split())[: 2 * _LONGEST_LABEL].rstrip(":") for parts in names]


def _is_alone(level: Cells, column: int) -> bool:
    return not column or sum(map(bool, level)) == 1


def unit_of(rows: Sequence[Cells]) -> str:
    """The unit that titles or a header give for the whole table, and not for one column."""
    cells = (cell for row in rows for column, cell in enumerate(row) if cell and _is_alone(row, column))
    return next(filter(None, map(unit_in, cells)), "")

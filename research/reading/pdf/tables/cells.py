"""Making a table's header and records of its lines, once its columns are known."""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from research.reading.blocks import ends_sentence
from research.reading.pdf.extraction.shapes import Rect
from research.reading.pdf.geometry import Phrase, Row, Sheet, around
from research.reading.raised_marks import without_note_marks
from research.reading.table_headers import unit_in

Span = tuple[float, float]

_MOST_HEADER_LINES = 10
_LEADS_ON = (
    ",",
    "-",
    "\ufffe",
    "&",
    " and",
    " or",
    " of",
    " for",
    " to",
    " in",
    " from",
    " by",
    " on",
    " the",
)


@dataclass
class Strip:
    """One line of a table, with its phrases under their columns."""

    row: Row
    cells: dict[int, list[Phrase]]

    def text(self, column: int) -> str:
        return " ".join(phrase.text for phrase in self.cells.get(column, []))

    def figures(self) -> set[int]:
        return {
            column for column, phrases in self.cells.items() if phrases[-1].is_figure and len(phrases) < 3
        }


@dataclass
class Record:
    cells: list[list[str]]
    """The lines of each."""
    place: Rect
    page: int


@dataclass
class PageTable:
    columns: list[Span]
    header: list[list[str]]
    """The lines that name each column, from the highest level down."""
    records: list[Record]
    machine_read: bool
    titles: list[Row] = field(default_factory=list)


def is_year(text: str) -> bool:
    text = without_note_marks(text).rstrip("*")
    return 4 <= len(text) < 10 and text[:2] in ("19", "20") and text[2:4].isdigit() and text[4:5] in "-–/"


def has_values(row: Row) -> bool:
    """Whether it holds figures other than the years and dates that may name columns."""
    figures = [phrase.text for phrase in row.phrases if phrase.is_figure and not is_year(phrase.text)]
    if len(figures) == 1 and row.phrases[0].is_figure and not any(map(str.isdigit, figures[0])):
        return False  # A dash that opens a line is a bullet.
    are_dates = all(text.count("/") == 2 for text in figures)
    return bool(figures) and not (are_dates and len(figures) >= len(row.phrases) - 1 > 0)


def nearest_column(phrase: Phrase, columns: list[Span]) -> int:
    return max(range(len(columns)), key=lambda at: phrase.overlap(*columns[at]))


def divided(phrase: Phrase, columns: list[Span], *, by_space_only: bool = False) -> list[Phrase]:
    """Cells that stand so close as to seem one phrase part where the next column begins."""
    if len(phrase.words) == 1 or sum(phrase.overlap(*column) > 0 for column in columns) < 2:
        return [phrase]
    groups = [[phrase.words[0]]]
    for before, word in pairwise(phrase.words):
        is_wide = word.left - before.right > (0.6 if by_space_only else 0.42) * word.size
        for (_, end), (start, _) in pairwise(columns):
            in_gutter = before.right < start + word.size and word.left > end - 1 and before.left < end
            if in_gutter and (is_wide or (abs(word.left - start) < 0.5 and not by_space_only)):
                groups.append([])
                break
        groups[-1].append(word)
    return [Phrase(group) for group in groups]


def count_header_lines(strips: list[Strip], rules: list[float]) -> int:
    """The lines above the first figures, as far as a rule, a change of type or their own words allow."""
    first = next((index for index, strip in enumerate(strips) if has_values(strip.row)), 0)
    lines = strips[: min(first, _MOST_HEADER_LINES)]
    named = False
    for index, strip in enumerate(lines):
        is_heading = bool(unit_in(strip.text(0))) or any(
            is_year(strip.text(at)[-4:]) for at in strip.cells if at
        )
        above = lines[index - 1].row
        if named and 0 in strip.cells and not is_heading:
            is_ruled_off = any(above.middle < y < strip.row.middle for y in rules)
            is_spaced = strip.row.y - above.y > 1.6 * strip.row.size
            if (is_ruled_off or is_spaced or (above.bold and not strip.row.bold)) and any(
                0 in each.cells and len(each.cells) > 1 for each in lines[:index]
            ):
                lines = lines[:index]
                break
        named = named or len(strip.cells) > 1
    lines = lines[: _start_of_first_record(strips[: first + 1], rules)]
    while lines and set(lines[-1].cells) == {0} and not unit_in(lines[-1].text(0)):
        lines.pop()
    return len(lines)


def _start_of_first_record(strips: list[Strip], rules: list[float]) -> int:
    """A record's wrapped cells may begin above its figures, which are on the last of these lines."""
    figures, widest = strips[-1].figures(), 0.0
    for at in range(len(strips) - 1, 0, -1):
        above, row = strips[at - 1].row, strips[at].row
        is_ruled_off = any(above.middle < y < row.middle for y in rules)
        if strips[at - 1].cells.keys() & figures:
            return at if is_ruled_off or row.y - above.y > 1.15 * widest else len(strips)
        widest = max(widest, row.y - above.y)
    return len(strips)


def records_of(
    strips: list[Strip], columns: list[Span], rules: list[Rect], sheet: Sheet, *, ruled: bool
) -> list[Record]:
    heights = sorted((rule.top + rule.bottom) / 2 for rule in rules)
    bands = [
        list(band) for _, band in groupby(strips, key=lambda strip: bisect_left(heights, strip.row.middle))
    ]
    numeric = _figure_columns(strips)
    groups: list[list[Strip]] = []
    for band in bands:
        valued = [strip.figures() & numeric for strip in band]
        crowded = sum(map(bool, valued)) > 1 and sum(map(len, valued)) > len(set().union(*valued))
        if ruled and not crowded and (len(bands) > 1 or any(valued)):
            groups.append(band)
        else:
            groups += _grouped(band, numeric, columns)
    records = [
        Record(
            [[strip.text(at) for strip in group if at in strip.cells] for at in range(len(columns))],
            sheet.place_of(around([strip.row.rect for strip in group])),
            sheet.page,
        )
        for group in groups
    ]
    if ruled:
        _repeat_merged_cells(records, groups, columns, rules)
    return records


def _figure_columns(strips: list[Strip]) -> set[int]:
    figures = [at for strip in strips for at in strip.figures()]
    filled = [at for strip in strips for at in strip.cells]
    return {at for at in set(figures) if figures.count(at) > filled.count(at) / 2}


def _grouped(strips: list[Strip], numeric: set[int], columns: list[Span]) -> list[list[Strip]]:
    """Where no rule divides records: each has one line with its figures, which the other lines join."""
    opens = [_opens_record(strip, numeric) for strip in strips]
    if not any(opens):
        opens = [0 in strip.cells and not strip.text(0)[0].islower() for strip in strips]
    gaps = [below.row.y - above.row.y for above, below in pairwise(strips)]
    for at in _records_without_figures(strips, opens, gaps, columns) if numeric else ():
        opens[at] = True
    cuts = [0]
    anchors = [index for index, is_anchor in enumerate(opens) if is_anchor]
    for before, after in zip([-1, *anchors], [*anchors, len(strips)], strict=True):
        between = range(before + 1, after)
        if all(set(strips[at].cells) == {0} for at in between):
            places = range(max(before + 1, 1), min(after + 1, len(strips)))
            cuts += [at for at in places if not _label_runs_on(strips[at - 1], strips[at], columns[0])]
        elif before >= 0 and after < len(strips):
            # Lines that hang between two records part at the widest space, or else belong to the upper.
            widest = max(gaps[before:after])
            wide = [
                at
                for at in range(before + 1, after + 1)
                if gaps[at - 1] > widest - 0.12 * strips[at].row.size
            ]
            labelled = [at for at in wide if 0 in strips[at].cells and not strips[at].text(0)[0].islower()]
            cuts.append(labelled[0] if labelled and after not in labelled else wide[-1])
    return [strips[start:end] for start, end in pairwise([*sorted(set(cuts)), len(strips)])]


def _records_without_figures(
    strips: list[Strip], opens: list[bool], gaps: list[float], columns: list[Span]
) -> list[int]:
    """Lines with a label of their own, which a wider space or a short label above parts from the rest."""
    size = strips[0].row.size
    wrapped = min([*gaps, 1.35 * size]) + 0.15 * size
    spaces = [
        at
        for at, gap in enumerate(gaps, start=1)
        if gap > wrapped or _is_new_label(strips[at - 1], strips[at], columns)
    ]
    found = []
    for start, end in pairwise([0, *spaces, len(strips)]):
        if not any(opens[start:end]):
            labelled = [at for at in range(start, end) if 0 in strips[at].cells and len(strips[at].cells) > 1]
            found += [at for at in labelled[:1] if not strips[at].text(0)[0].islower()]
    return found


def _is_new_label(above: Strip, below: Strip, columns: list[Span]) -> bool:
    """Its first word would have fitted on the line above, so it did not wrap from there."""
    if 0 not in above.cells or 0 not in below.cells or below.text(0)[0].islower():
        return False
    first = below.cells[0][0].words[0]
    return above.cells[0][-1].right + first.right - first.left + 1.5 * first.size < columns[1][0]


def _opens_record(strip: Strip, numeric: set[int]) -> bool:
    if numeric:
        return bool(strip.figures() & numeric) or (numeric <= strip.cells.keys() and len(strip.cells) > 1)
    runs_on = any(strip.text(at)[0].islower() for at in strip.cells)
    return (
        0 in strip.cells
        and len(strip.cells) > 1
        and not (runs_on and (strip.text(0)[0].islower() or len(strip.cells) > 2))
    )


def _label_runs_on(above: Strip, below: Strip, column: Span) -> bool:
    size = below.row.size
    if (
        0 not in above.cells
        or below.row.y - above.row.y > 1.55 * size
        or min(len(above.cells), len(below.cells)) > 1
    ):
        return False
    label = above.text(0)
    if label.endswith(":"):
        return False
    if 0 not in below.cells:
        return len(above.cells) == 1
    if below.text(0)[0].islower() or label.endswith(_LEADS_ON) or label.count("(") > label.count(")"):
        return True
    following = below.cells[0][0].words[0]
    was_full = above.cells[0][-1].right + following.right - following.left > column[1] + 0.5 * size
    is_long = len(label) > 30 and not ends_sentence(label) and above.row.bold == below.row.bold
    return was_full and is_long and len(above.cells) == 1


def _repeat_merged_cells(
    records: list[Record], groups: list[list[Strip]], columns: list[Span], rules: list[Rect]
) -> None:
    """A rule that stops short of a column leaves one cell there for the records on both sides of it."""
    heights = [(rule.top + rule.bottom) / 2 for rule in rules]
    dividers = [
        [
            rule
            for rule, y in zip(rules, heights, strict=True)
            if above[-1].row.middle < y < below[0].row.middle
        ]
        for above, below in pairwise(groups)
    ]
    for column, (left, right) in enumerate(columns):
        x = (left + right) / 2
        cuts = [
            at + 1
            for at, found in enumerate(dividers)
            if not found or any(r.left < x < r.right for r in found)
        ]
        for start, end in pairwise([0, *cuts, len(records)]):
            strips = [strip for group in groups[start:end] for strip in group if column in strip.cells]
            if end - start > 1 and not any(column in strip.figures() for strip in strips[1:]):
                lines = [strip.text(column) for strip in strips]
                for record in records[start:end] if sum(map(len, lines)) <= 200 else []:
                    record.cells[column] = list(lines)

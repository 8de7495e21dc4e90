"""A table's rows as blocks, each with the header that gives its cells their meaning.

A row's text is its cells joined by " | ". Its lead-in is their headers joined likewise, and ends in ":".
A blank cell is left out of both, unless it stands between figures. `cells_of` pairs them again.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice

from research.handoff import Anchor
from research.reading.blocks import Block
from research.reading.limits import MAX_CELLS, MAX_COLUMNS, MAX_PASSAGE_CHARACTERS, MAX_ROWS, Unreadable
from research.reading.table_headers import (
    MOST_LEVELS,
    Cells,
    column_names,
    count_levels,
    count_titles,
    is_figure,
    is_unit,
    may_head_again,
    renewed,
    unit_in,
    unit_of,
)

CELL_BREAK = " | "
_LONGEST_VALUE = 200
_SAMPLE_ROWS = 60
_OPENS_FIGURE = {"$", "€", "£", "¥", "₹", "US$", "(", "$(", "($"}
_CLOSES_FIGURE = {")", "%", ")%", "%)"}


@dataclass(slots=True)
class Row:
    cells: Cells
    """Folded text, a line a paragraph. None is a column that the cell to its left reaches over. A cell that
    reaches down is given again in each of its rows."""
    is_header: bool = False
    """The format marks it as one. Unmarked headers are worked out."""
    number: int = 0
    """As the sheet shows it. Otherwise rows are counted from the header."""
    place: str = ""
    """What the locator says in place of "row 3"."""
    anchor: Anchor | None = None
    """Its page and boxes."""


@dataclass
class Table:
    number: int
    """Among the document's tables."""
    caption: str = ""
    above: str = ""
    """The text just before it, which may give its unit."""
    is_sheet: bool = False
    """Data and not prose: a header is expected, and a row stays whole however long its cells."""
    sheet: str = ""
    """Its name, for the locator."""
    has_no_header: bool = False
    spans_known: bool = True
    """False where a merged cell cannot be told from a blank one."""


def cells_of(lead_in: str, text: str) -> list[tuple[str, str]]:
    """Each header of a row's passage with its cell. Headers are blank where the table gives none."""
    cells = [cell.strip() for cell in text.split("|")]
    names = [name.strip() for name in lead_in.removesuffix(":").split("|")]
    return list(zip(names if len(names) == len(cells) else [""] * len(cells), cells, strict=True))


def check_size(*, columns: int = 0, rows: int = 0, cells: int = 0) -> None:
    if columns > MAX_COLUMNS:
        raise Unreadable(f"A table has more than {MAX_COLUMNS} columns. Supply the columns you need.")
    if rows > MAX_ROWS:
        raise Unreadable(f"A table has more than {MAX_ROWS:,} rows. Supply the rows you need.")
    if cells > MAX_CELLS:
        raise Unreadable(f"A table has more than {MAX_CELLS:,} cells. Supply the rows you need.")


def repeatable(cell: str | None) -> str | None:
    """What a cell that spans several rows gives to each: a label or a value, but not a page of prose."""
    return cell if cell is None or len(cell) <= _LONGEST_VALUE else ""


def table_blocks(rows: Iterable[Row], table: Table) -> Iterator[Block]:
    """Give a table's rows together, over all its pages: a header that comes again is passed over."""
    filled = _checked(rows)
    sample = list(islice(filled, _SAMPLE_ROWS))
    titles, header = _opening(sample, table)
    for row in titles:
        text = " ".join(" ".join(filter(None, row.cells)).split())
        place = row.place or (f"{table.sheet}, row {row.number}".lstrip(", ") if row.number else "")
        yield Block(text, "record", place=place, anchor=row.anchor or Anchor())
    levels = [row.cells for row in header]
    names = [_one_line(name) for name in column_names(levels, spans_known=table.spans_known)]
    unit = unit_of([row.cells for row in titles + header]) or unit_in(table.caption) or unit_in(table.above)
    captions = [table.caption, *(next(filter(None, row.cells)) for row in titles[:3])]
    scope = [_one_line(text)[:_LONGEST_VALUE] for text in captions if text and not is_unit(text)]
    scope += [unit] if unit not in " ".join(scope) else []
    body = _Body(table, names, "; ".join(scope), unit, sample[len(titles) + len(header) :])
    repeats = {tuple(filter(None, row.cells)) for row in titles + header}
    count = 0
    is_report = body.has_sections and not (table.is_sheet and names[0])
    rest = chain(sample[len(titles) + len(header) :], filled)
    for may_head, run in groupby(rest, lambda row: is_report and may_head_again(row.cells)):
        opening = list(islice(run, MOST_LEVELS + 1)) if may_head else []
        if len(opening) <= MOST_LEVELS and (again := renewed(levels, [row.cells for row in opening])):
            body.names = [_one_line(name) for name in column_names(again, spans_known=table.spans_known)]
            continue
        for row in chain(opening, run):
            if tuple(filter(None, row.cells)) not in repeats:
                count += 1
                yield from body.blocks(row, row.number or count)
    if not table.is_sheet and any(
        len(cell or "") > _LONGEST_VALUE // 2 for level in levels for cell in level
    ):
        for row in header:  # So long a label may be a statement.
            text = CELL_BREAK.join(map(_one_line, filter(None, row.cells)))
            yield Block(text, "record", place=row.place or "header row", anchor=row.anchor or Anchor())


def _checked(rows: Iterable[Row]) -> Iterator[Row]:
    count = cells = 0
    for row in rows:
        cells += len(row.cells)
        count += (has_text := any(row.cells))
        check_size(columns=len(row.cells), rows=count, cells=cells)
        if has_text:
            yield row


def _opening(sample: list[Row], table: Table) -> tuple[list[Row], list[Row]]:
    """The rows of titles, and the rows of the header below them."""
    if table.has_no_header:
        return [], []
    margin = min((next(at for at, cell in enumerate(row.cells) if cell) for row in sample), default=0)
    cells = [row.cells[margin:] for row in sample]
    start = count_titles(cells)
    levels = count_levels(cells[start:], expected=table.is_sheet)
    marked = next((index for index, row in enumerate(sample[start:]) if not row.is_header), 0)
    levels = max(marked, levels)
    return (sample[:start], sample[start : start + levels]) if levels or table.is_sheet else ([], [])


class _Body:
    """Turns rows into blocks, minding the section ("Current assets") that a row stands under."""

    def __init__(self, table: Table, names: list[str], scope: str, unit: str, sample: list[Row]) -> None:
        self.table, self.names, self.unit = table, names, unit
        self.scope = self.whole_scope = scope
        self.lead_ins: dict[tuple[str, ...], str] = {}
        self.has_sections = len(names) > 1 and any(is_figure(c) for row in sample for c in row.cells[1:] if c)

    def blocks(self, row: Row, number: int) -> Iterator[Block]:
        filled = self.named_cells(row.cells)
        place = row.place or f"{self.table.sheet}, row {number}".lstrip(", ")
        place = f"{place} ({self.unit})" if self.unit else place
        at = {"table": self.table.number, "row": number}
        anchor = row.anchor.model_copy(update=at) if row.anchor else Anchor.model_validate(at)
        cells = [cell for _, cell in filled]
        if len(cells) == 1 and row.cells[0] and self.is_section(cells[0], row):
            self.scope = "; ".join(filter(None, [self.whole_scope, _one_line(cells[0]).rstrip(":")]))
            yield Block(_one_line(cells[0]), "record", place=place, anchor=anchor, scope=self.whole_scope)
        elif self.is_prose(cells):
            for column, lead_in, text in _paragraphs(filled):
                where = anchor.model_copy(update={"column": column})
                yield Block(text, "record", place=place, lead_in=lead_in, anchor=where, scope=self.scope)
        else:
            names = tuple(name for name, _ in filled)
            lead_in = self.lead_ins.get(names) or self.lead_ins.setdefault(names, _introducing(names))
            text = CELL_BREAK.join(map(_one_line, cells)).replace("  ", " ")
            yield Block(text, "record", place=place, lead_in=lead_in, anchor=anchor, scope=self.scope)
            if cells[0][:5].lower() == "total":
                self.scope = self.whole_scope

    def is_section(self, label: str, row: Row) -> bool:
        """In a sheet, a lone label may as well be a record whose other cells are blank."""
        is_marked = not self.table.is_sheet or label.endswith(":") or None in row.cells
        return self.has_sections and is_marked and len(label) <= _LONGEST_VALUE and not is_figure(label)

    def is_prose(self, cells: list[str]) -> bool:
        if max(map(len, cells)) <= _LONGEST_VALUE:
            return False
        if sum(len(cell) + len(CELL_BREAK) for cell in cells) > MAX_PASSAGE_CHARACTERS:
            return True
        return not self.table.is_sheet and not any(map(is_figure, cells[1:]))

    def named_cells(self, cells: Cells) -> list[tuple[str, str]]:
        """Filings set "$" and ")" in columns of their own. These rejoin their figure."""
        named: list[tuple[str, str]] = []
        names, last = self.names, -1
        for column, cell in enumerate(cells):
            if not cell:
                continue
            blanks, last = range(last + 1, min(column, len(names))), column
            name = names[column] if column < len(names) else ""
            while (
                not name and column + 1 < min(len(cells), len(names)) and cells[column + 1] is None and column
            ):
                name = names[column := column + 1]
            earlier_name, earlier = named[-1] if named else ("", "")
            rejoins = (cell in _CLOSES_FIGURE and is_figure(earlier)) or (
                earlier in _OPENS_FIGURE and (is_figure(cell) or len(cell) == 1)
            )
            if rejoins and (name in earlier_name or earlier_name in name or cell == ")"):
                named[-1] = (
                    earlier_name if cell in _CLOSES_FIGURE else max(name, earlier_name, key=len),
                    earlier + cell,
                )
                continue
            if blanks and is_figure(earlier) and (is_figure(cell) or cell in _OPENS_FIGURE):
                skipped = dict.fromkeys(names[at] for at in blanks if cells[at] is not None)
                named += [(other, "") for other in skipped if other not in ("", name, earlier_name)]
            named.append((name, cell))
        return named


def _paragraphs(filled: list[tuple[str, str]]) -> Iterator[tuple[int, str, str]]:
    """A row of prose gives a block a paragraph, so that each can be quoted."""
    subject = _one_line(filled[0][1]) if len(filled[0][1]) <= _LONGEST_VALUE else ""
    for column, (name, cell) in enumerate(filled):
        labels = _introducing(tuple(filter(None, [subject if column else "", name])))
        opening = ""
        for paragraph in filter(None, cell.split("\n")):
            yield column + 1, f"{labels} {opening}".strip(), paragraph
            if paragraph.endswith(":"):
                opening = paragraph[-_LONGEST_VALUE:]


def _one_line(cell: str) -> str:
    """A cell's own bar is written as a broken one, which no reader takes for the end of the cell."""
    return cell.replace("\n", " ").replace("|", "¦")


def _introducing(names: tuple[str, ...]) -> str:
    return f"{CELL_BREAK.join(names).rstrip(':')}:" if any(names) else ""

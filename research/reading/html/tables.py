"""Tables in web pages."""

from collections.abc import Callable, Iterator

from lxml import etree

from research.reading.tables import Row, check_size, repeatable

Element = etree._Element


def holds_data(table: Element) -> bool:
    """False for a table that only lays out the page."""
    if table.get("role") == "presentation" or next(table.iterdescendants("table"), None) is not None:
        return False
    if next(table.iter("th"), None) is not None:
        return True
    widths = [len(row) for row in table.iter("tr")]
    has_headings = next(table.iter("h1", "h2"), None) is not None
    linked = sum(len(link.text or "") for link in table.iter("a"))
    is_menu = linked > 0.6 * sum(len(text.strip()) for text in table.itertext())
    return sum(width > 1 for width in widths) > 1 and not has_headings and not is_menu


def rows_of(table: Element, text_of: Callable[[Element], str]) -> Iterator[Row]:
    spanning: dict[int, tuple[int, str | None]] = {}
    # The foot is shown last, wherever it is written.
    for line in sorted(table.iter("tr"), key=lambda line: _group(line) == "tfoot"):
        cells = [cell for cell in line if cell.tag in ("td", "th") or cell.text or len(cell)]
        is_header = _group(line) == "thead" or (len(cells) > 1 and all(c.tag == "th" for c in cells[1:]))
        yield Row(_cells(cells, spanning, text_of), is_header=is_header)


def has_row_labels(table: Element) -> bool:
    """Whether the header runs down the side: "Name | Ann", "Post | Clerk"."""
    first = next(table.iter("tr"), None)
    if first is None or len(first) < 2:
        return False
    return first[0].tag == "th" and first[-1].tag == "td" and _group(first) != "thead"


def small_number(value: str | None, default: int) -> int:
    return int(value) if value and value.strip().isdecimal() and len(value) < 5 else default


def _group(line: Element) -> str:
    parent = line.getparent()
    return "" if parent is None else parent.tag


def _cells(
    cells: list[Element], spanning: dict[int, tuple[int, str | None]], text_of: Callable[[Element], str]
) -> list[str | None]:
    """With those that reach down from the rows above. Updates `spanning`."""
    row: list[str | None] = []

    def fill_from_above() -> None:
        remaining, text = spanning.pop(len(row), (0, ""))
        if remaining > 1:
            spanning[len(row)] = (remaining - 1, text)
        row.append(text)

    for cell in cells:
        while len(row) in spanning:
            fill_from_above()
        covered = [text_of(cell), *[None] * (min(small_number(cell.get("colspan"), 1), 100) - 1)]
        if (height := small_number(cell.get("rowspan"), 1)) > 1:
            spanning.update({at: (height - 1, repeatable(text)) for at, text in enumerate(covered, len(row))})
        row += covered
        check_size(columns=len(row))
    for _ in range(len(row), max(spanning, default=-1) + 1):
        fill_from_above()
    return row

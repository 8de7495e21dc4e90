"""A working as a claim: its words, its cells, and the rows that it cites."""

from typing import Literal

from common.english.wording import listed
from common.tables.arithmetic import ordinal, written
from common.tables.periods import without_periods
from research.evidence.quotes import whole_passage
from research.evidence.records import Proposal, add_claim
from research.handoff import Computation, TableCell
from research.tables.grid import Cell
from research.tables.workings import Side, Working, summed
from research.workspace.state import Page, Workspace

_ROWS_CITED = 24
_CELLS_LISTED = 2_000
"""A side with more is listed as subtotals of so many."""

ChosenBy = Literal["code", "person", "sentence"]


def add_working(ws: Workspace, page: Page, working: Working, chosen_by: ChosenBy, topic: str = "") -> str:
    """The claim's id. A claim that says the same of the same table is entered once."""
    text = worded(working)
    if same := next(
        (c for c in ws.claims if c.claim_text == text and ws.sources_of(c)[0].url == page.url), None
    ):
        return same.claim_id
    share = max(1, _ROWS_CITED // len(working.sides))
    sides = working.sides[:3] if working.operation == "rank" else working.sides
    rows = {cell.row.id: cell.row for side in sides for cell in side.cells[:share]}
    names = " ".join(side.name for side in working.sides[:2])
    subject = next(
        (s for s in ws.subjects if s in names), page.owners[0] if page.owners else page.main_subject
    )
    quotes = [whole_passage(page, row) for row in rows.values()]
    claim = ws.claim(add_claim(ws, Proposal(subject, topic, quotes, text=text)))
    source_ids = dict(zip(rows, claim.source_ids, strict=False)) if len(rows) == len(claim.source_ids) else {}
    update = {
        "computation": _computation(working, source_ids, chosen_by),
        "allowed_use": "May be reported as worked out from this table, for these rows and this column.",
    }
    ws.claims[ws.claims.index(claim)] = claim.model_copy(update=update)
    return claim.claim_id


def _computation(working: Working, source_ids: dict[str, str], chosen_by: ChosenBy) -> Computation:
    assert working.worked
    operation = working.operation
    sides = []
    for side in working.sides:
        size = (
            len(side.cells)
            if operation == "rank"
            else 1
            if len(side.cells) <= _CELLS_LISTED
            else _CELLS_LISTED
        )
        runs = [side.cells[start : start + size] for start in range(0, len(side.cells), size)]
        sides.append([_listed(side, run, source_ids) for run in runs])
    return Computation(
        operation=operation,
        cells=[cell for side in sides for cell in side],
        split=len(sides[0]),
        scale=working.worked.scale,
        result=_result(working),
        chosen_by=chosen_by,
    )


def _listed(side: Side, run: list[Cell], source_ids: dict[str, str]) -> TableCell:
    first = run[0]
    if len(run) == 1:
        return TableCell(
            row=first.label, column=first.column, value=first.text, source_id=source_ids.get(first.row.id)
        )
    label = ", ".join(filter(None, [side.name, str(side.period or "")])) or "all rows"
    return TableCell(row=label, column=first.column, value=summed(run), rows=len(run))


def _result(working: Working) -> str:
    assert working.worked
    return written(working.operation, working.worked.value, working.worked.cells, working.worked.scale)


def worded(working: Working) -> str:
    assert working.worked
    worked, sides, result = working.worked, working.sides, _result(working)
    first, last = sides[0], sides[-1]

    def amount(side: Side) -> str:
        value = Working(working.grid, "total", [side]).worked
        return written("total", value.value, worked.cells, worked.scale) if value else ""

    match working.operation:
        case "cell":
            return f"{_measure(first, 'The figure')}{_when(first)} is {result}."
        case "count":
            return f"The table has {result} rows{f' for {first.name}' if first.name else ''}{_during(sides)}."
        case "total" | "average":
            what = _measure(
                first, f"The {working.operation}", listed(list(dict.fromkeys(s.name for s in sides)))
            )
            rows = len({cell.row.id for cell in working.cells})
            return f"{what}{_during(sides)} is {result}{f', over {rows:,} rows' if rows > 1 else ''}."
        case "share":
            whole = last.name if last.name != first.name else _heading(last)
            part = f"{_measure(first, 'The figure')}{_when(first)} is {amount(first)}"
            return f"{part}, or {result} of {amount(last)} for {whole}."
        case "rank":
            place = "highest" if worked.value == 1 else "lowest" if worked.value == len(sides) else ""
            standing = f"has the {place or f'{ordinal(int(worked.value))} highest'} figure"
            others = listed([f"{side.name} ({amount(side)})" for side in sides[1:3]])
            under = f" under ‘{heading}’" if (heading := _heading(first)) else ""
            beside = f", ahead of {others}" if worked.value == 1 else ""
            return f"{first.name} {standing}{under}{_when(first)}, at {amount(first)}{beside}."
    size = result.lstrip("-")
    if not worked.over_time:
        names = (last.name, first.name) if first.name != last.name else (_heading(last), _heading(first))
        way = "higher" if worked.value > 0 else "lower"
        one = f"The figure for {names[0]}{_when(last)}, at {amount(last)}"
        return f"{one}, is {size} {way} than for {names[1]}, at {amount(first)}."
    rises = (worked.value > 0) != (working.operation == "change" and amount(first).startswith("-"))
    moved = f"{'rose' if rises else 'fell'} by {size}" if worked.value else "did not move"
    span = f"from {amount(first)}{_when(first)} to {amount(last)}{_when(last)}"
    return f"{_measure(first, 'The figure')} {moved}, {span}."


def _heading(side: Side) -> str:
    return " ".join(without_periods(side.cells[0].column).replace("_", " ").split()).strip(" ,›/")


def _measure(side: Side, what: str, name: str = "") -> str:
    heading, name = _heading(side), name or side.name
    return f"{what}{f' under ‘{heading}’' if heading else ''}{f' for {name}' if name else ''}"


def _when(side: Side) -> str:
    return f" in {side.period}" if side.period else ""


def _during(sides: list[Side]) -> str:
    periods = list(dict.fromkeys(str(side.period) for side in sides if side.period))
    return f" in {listed(periods)}" if periods else ""

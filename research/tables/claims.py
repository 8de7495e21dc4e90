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
    rows = {cell.row.id: cell.row for side in sides[:_ROWS_CITED] for cell in side.cells[:share]}
    names = " ".join(side.name for side in working.sides[:2])
    subject = next(
        (s for s in ws.subjects if s in names), page.owners[0] if page.owners else page.main_subject
    )
    quotes = [whole_passage(page, row) for row in rows.values()]
    short = [working.grid.shortfall(side.period) for side in sides if side.period and chosen_by != "sentence"]
    limitation = " ".join(dict.fromkeys(filter(None, short)))
    claim = ws.claim(add_claim(ws, Proposal(subject, topic, quotes, text=text, limitation=limitation)))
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
            if working.sums_each_side
            else 1
            if len(side.cells) <= _CELLS_LISTED
            else _CELLS_LISTED
        )
        runs = [side.cells[start : start + size] for start in range(0, len(side.cells), size)]
        sides.append([_listed(side, run, source_ids) for run in runs])
    cells = [cell for side in sides for cell in side]
    if working.of_averages:
        means = zip(working.sides, working.worked.cells, strict=True)
        cells = [
            TableCell(row=x.name, column=x.cells[-1].column, value=mean, rows=len(x.cells))
            for x, mean in means
        ]
    if working.condition:
        cells = [cell.model_copy(update={"column": f"{cell.column}, {working.condition}"}) for cell in cells]
    if working.counted:  # Each label counts once, however many rows it has.
        cells = [cell.model_copy(update={"rows": 1}) for cell in cells]
    return Computation(
        operation=operation,
        cells=cells,
        split=1 if working.of_averages else len(sides[0]),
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
        value = Working(working.grid, "average" if working.of_averages else "total", [side]).worked
        return written("total", value.value, worked.cells, worked.scale) if value else ""

    match working.operation:
        case "cell":
            return f"{_measure(first, 'The figure')}{_when(first)} is {result}."
        case "count" if working.counted:
            within = f" for {working.within}" * bool(working.within)
            entries = "1 entry" if result == "1" else f"{result} entries"
            return f"The table has {entries} under ‘{working.counted}’{within}{_bounded(working)}."
        case "count":
            whose = f" for {first.name}" * bool(first.name)
            records = "1 row" if result == "1" else f"{result} rows"
            return f"The table has {records}{whose}{_during(sides)}{_bounded(working)}."
        case "total" | "average":
            what = _measure(
                first, f"The {working.operation}", listed(list(dict.fromkeys(s.name for s in sides)))
            )
            rows = len({cell.row.id for cell in working.cells})
            over = f", over {rows:,} row{'s' * (rows > 1)}" * bool(rows > 1 or working.condition)
            return f"{what}{_during(sides)} is {result}{over}{_bounded(working)}."
        case "share":
            whole = last.name if last.name != first.name else _heading(last)
            part = f"{_measure(first, 'The figure')}{_when(first)} is {amount(first)}"
            return f"{part}, or {result} of {amount(last)} for {whole}."
        case "rank":
            from_the_end = len(sides) + 1 - int(worked.value)
            is_low = worked.value > 1 and (from_the_end == 1 or from_the_end < len(sides) / 4)
            place, end = (from_the_end, "lowest") if is_low else (int(worked.value), "highest")
            standing = f"has the {f'{ordinal(place)} ' * (place > 1)}{end} figure"
            is_of_periods = first.period != last.period
            labels = [str(side.period) if is_of_periods else side.name for side in sides[:3]]
            others = listed([f"{label} ({amount(s)})" for label, s in zip(labels, sides, strict=False)][1:])
            under = f" under ‘{heading}’" if (heading := _heading(first)) else ""
            beside = f", ahead of {others}" if worked.value == 1 else ""
            among = f" for {first.name}" * bool(first.name) if is_of_periods else _when(first)
            return f"{labels[0]} {standing}{under}{among}, at {amount(first)}{beside}."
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


def _bounded(working: Working) -> str:
    return f" with {working.condition} under ‘{_heading(working.sides[0])}’" * bool(working.condition)


def _heading(side: Side) -> str:
    return " ".join(without_periods(side.cells[0].column).replace("_", " ").split()).strip(" ,›/")


def _measure(side: Side, what: str, name: str = "") -> str:
    heading, name = _heading(side), name or side.name
    return f"{what}{f' under ‘{heading}’' if heading else ''}{f' for {name}' if name else ''}"


def _when(side: Side) -> str:
    return f" in {side.period}" if side.period else ""


def _during(sides: list[Side]) -> str:
    periods = list(dict.fromkeys(str(side.period) for side in sides if side.period))
    if len(periods) > 2:
        return f" from {periods[0]} to {periods[-1]}"
    return f" in {listed(periods)}" if periods else ""

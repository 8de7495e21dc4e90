"""Checks a sentence that rests on figures from a table. Each is worked out again from its cells."""

from collections.abc import Iterator

from common.english.accusations import accusation
from common.english.lexicon import NEGATION, phrases
from common.english.names import mentions_in
from common.english.quantities import Quantity, find_quantities
from common.english.tokens import WORD, stems
from common.english.wording import listed
from common.tables.arithmetic import number_in, work_out, written
from common.tables.periods import Period, period_of, periods_in, without_periods
from common.tables.statements import WORDS_OF_WORKING, Statement, Worked
from research.handoff import Computation, Source, TableCell
from writing.checks.cases import Check, Fault
from writing.citations import working

_UNIT = phrases("thousand, million, billion, per ?cent")
_CELLS_SHOWN = 4
_WORDS_WEIGHED = 3
"""With more words than this that the table does not have, a sentence says something else as well."""


def check_computed(check: Check, text: str, sources: list[Source]) -> None:
    """`text` is the sentence, made to stand alone."""
    sums = [claim.computation for claim in check.claims if claim.computation]
    labels = " ".join(
        dict.fromkeys(part for s in sums for cell in s.cells for part in (cell.row, cell.column))
    )
    statement = Statement(text, without_periods(labels))
    around = [
        f"{s.title} {s.url} {s.publisher} {s.source_type} {s.scope} {s.lead_in} {s.locator}" for s in sources
    ]
    computed_from = {key for claim in check.claims if claim.computation for key in claim.source_ids}
    prose = " ".join(source.excerpt for source in sources if source.source_id not in computed_from)
    subjects = [claim.subject or "" for claim in check.claims]
    known = set(stems(" ".join([labels, *around, *subjects]).replace("_", " ")))

    check.faults = [
        Fault(reason, marks, contradicts=True, exact=True)
        for reason, marks in dict.fromkeys(_mistakes(statement, sums, sources, prose))
    ]
    new = [
        word
        for word in dict.fromkeys(WORD.findall(statement.plain))
        if not word[0].isdigit() and set(stems(word)) - known - WORDS_OF_WORKING
    ]
    strangers = [m.name for m in mentions_in(statement.plain) if set(stems(m.name)).isdisjoint(known)]
    # What a cited passage has besides is not compared in meaning, so it is put to the editor.
    own = [word for word in new if not set(stems(word)) <= set(stems(prose))]
    unsaid = f"The table does not say {listed([f'“{word}”' for word in new])}." if new else ""
    if check.faults:
        return
    if denial := NEGATION.search(statement.plain.replace("did not move", "")):
        if not NEGATION.search(labels):
            check.faults = [Fault("Denies what the table shows.", (denial[0],))]
    elif new and (
        len(own) > _WORDS_WEIGHED or accusation(text) or _in_place_of_a_label(strangers, sums, text)
    ):
        check.faults = [Fault(f"The figure is the table’s, but the rest is not. {unsaid}", tuple(new))]
    elif any(s.scale is None for s in sums) and (unit := _UNIT.search(statement.plain)) and not new:
        if all(s.operation not in ("share", "change") and "%" not in s.result for s in sums):
            reason = f"The figure is the table’s, but the table does not say that it is in “{unit[0]}”."
            check.weighed.append(Fault(reason, (unit[0],)))
    elif new:
        check.weighed.append(
            Fault(f"The figure is the table’s. {unsaid} See that it counts what you say.", tuple(new))
        )


def _in_place_of_a_label(strangers: list[str], sums: list[Computation], text: str) -> bool:
    said = set(stems(text))
    rows = [
        set(stems(without_periods(computation.cells[0].row))) for computation in sums if computation.cells
    ]
    return bool(strangers) and any(row.isdisjoint(said) for row in rows)


def _mistakes(
    statement: Statement, sums: list[Computation], sources: list[Source], prose: str
) -> Iterator[tuple[str, tuple[str, ...]]]:
    worked = [_worked(computation, sources) for computation in sums]
    if None in worked:
        yield "The evidence record’s cells do not give its result.", ()
        return
    pairs = [(computation, result) for computation, result in zip(sums, worked, strict=True) if result]
    said_elsewhere = find_quantities(prose)
    for figure in statement.figures:
        is_stated = any(_is_stated(statement, figure, *pair) for pair in pairs)
        if not is_stated and not any(figure.same_amount(other) for other in said_elsewhere):
            allowed = [s for s in sums if s.operation in statement.operations(figure)] or sums
            when = statement.period_of(figure)
            meant = next((s for s in allowed if when and when.may_be(_period(s.cells[-1]))), allowed[0])
            reason = f"The table gives {meant.result}, not {figure.words}."
            result = pairs[sums.index(meant)][1]
            if statement.direction and _is_over_time(result) and not statement.agrees_in_direction(result):
                reason = f"The table shows a {'fall' if statement.direction > 0 else 'rise'}."
            yield f"{reason} {working(meant, _CELLS_SHOWN)}", (figure.words,)
    for computation, result in pairs:
        place = statement.place if statement.place >= 0 else len(result.cells) + 1 + statement.place
        if result.operation == "rank" and place and result.value != place:
            yield f"The table puts it {computation.result}. {working(computation, _CELLS_SHOWN)}", ()
        gives_only_direction = _is_over_time(result) and statement.direction and not statement.figures
        if _is_reversed(statement, computation, result) or (
            gives_only_direction and not statement.agrees_in_direction(result)
        ):
            yield f"The table shows the opposite. {working(computation, _CELLS_SHOWN)}", ()
    periods = [_period(cell) for s in sums for cell in s.cells]
    periods += [
        period for s in sums for cell in s.cells if cell.rows > 1 for period, *_ in periods_in(cell.row)
    ]
    dated = [source.published.year for source in sources if source.published]
    for period in statement.periods if any(periods) else []:
        if not any(known and period.may_be(known) for known in periods) and period.year not in dated:
            yield f"The cells are not for {period}. {working(sums[0], _CELLS_SHOWN)}", ()


def _is_reversed(statement: Statement, computation: Computation, worked: Worked) -> bool:
    """In "A had more than B", B must be the side that is measured from, and A must have more."""
    if worked.over_time or not statement.than:
        return False
    cells, than = computation.cells, set(stems(statement.than))
    base, other = (set(stems(f"{cell.row} {cell.column}")) for cell in (cells[0], cells[-1]))
    is_swapped = len(than & other) > len(than & base)
    return is_swapped == statement.agrees_in_direction(worked)


def _period(cell: TableCell) -> Period:
    return period_of(cell.column).joined(period_of(cell.row))


def _is_over_time(worked: Worked) -> bool:
    return worked.operation in ("difference", "change") and worked.over_time


def _worked(computation: Computation, sources: list[Source]) -> Worked | None:
    """None unless each cell is in the row that it cites, and they give the result that is recorded."""
    rows = {source.source_id: source.excerpt for source in sources}
    cells = computation.cells
    if any(cell.source_id in rows and cell.value not in rows[cell.source_id or ""] for cell in cells):
        return None
    texts, count = [cell.value for cell in cells], sum(cell.rows for cell in cells)
    value = work_out(computation.operation, texts, computation.split)
    if value is None:
        return None
    if computation.operation in ("count", "average"):
        value = count if computation.operation == "count" else value * len(cells) / count
    ends = [_period(cell) for cell in (cells[0], cells[-1])]
    over_time = computation.operation not in ("difference", "change") or ends[0] != ends[1]
    worked = Worked(computation.operation, value, tuple(texts), computation.scale, over_time)
    if written(computation.operation, value, texts, computation.scale) == computation.result:
        return worked
    recorded = Statement(computation.result)
    return worked if recorded.figures and recorded.states(recorded.figures[0], worked) else None


def _is_stated(statement: Statement, figure: Quantity, computation: Computation, worked: Worked) -> bool:
    """As the result or, beside that, as one of the amounts that went into it."""
    first, period = computation.cells[0], statement.period_of(figure)
    is_its_period = (
        worked.operation != "cell" or not period or not _period(first) or period.may_be(_period(first))
    )
    if (
        worked.operation in statement.operations(figure)
        and is_its_period
        and statement.states(figure, worked)
    ):
        return True
    if worked.operation in ("cell", "count") or (len(statement.figures) == 1 and worked.operation != "rank"):
        return worked.operation == "cell" and bool(statement.place) and statement.states(figure, worked)
    if not figure.unit and figure.noun and figure.value == sum(cell.rows for cell in computation.cells):
        return True
    cells, split = computation.cells, computation.split
    sides = [[cell] for cell in cells[:3]] if worked.operation == "rank" else [cells[:split], cells[split:]]
    return any(
        statement.states(
            figure, Worked("total", sum(number_in(c.value) or 0 for c in side), worked.cells, worked.scale)
        )
        for side in sides
        if side and (not period or period.may_be(_period(side[0])))
    )

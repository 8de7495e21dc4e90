"""The comparison table with cells in a model's words. Code decides its shape and which cells are empty."""

from dataclasses import replace

from common.chat import BadReply
from research.handoff import Claim
from writing.draft import MARKER, NOT_ESTABLISHED
from writing.framing.limitations import IN_PART
from writing.layout import Block, Line
from writing.local.comparison import MAX_CELL_WORDS, Comparison
from writing.model import prompts
from writing.model.briefing import Briefing
from writing.model.replies import TableRow, lines_from

_CELL_WORDS = 16
_CLAIMS_A_CELL = 2


def table_words(comparison: Comparison) -> int:
    """About how many words the table will take."""
    cells = [claims for row in comparison.rows.values() for claims in row.values()]
    return sum(_CELL_WORDS if claims else 3 for claims in cells)


def comparison_table(
    briefing: Briefing, comparison: Comparison, told: set[str], cells: dict[tuple[str, str], Line] | None
) -> list[Block]:
    """With the `cells` that the model wrote with the piece or, if there are none, with a call for each row.

    Code's own cell stays for what the model may not see, and wherever the model's is unusable.
    """
    if not comparison.rows:
        return []
    title, header, *rows = comparison.blocks(told)
    if cells is None:
        worded = briefing.chat.each(lambda row: _row(briefing, row, comparison.rows[row[0].text], told), rows)
        return [title, header, *worded]
    for row in rows:
        for index, column in enumerate(comparison.rows[row[0].text], 1):
            cell = cells.get((row[0].text, column))
            if cell and row[index].claim_ids and _is_usable(cell, briefing, told):
                row[index] = _marked(cell, briefing)
    return [title, header, *rows]


def _is_usable(cell: Line, briefing: Briefing, told: set[str]) -> bool:
    """A cell has no room for a limitation that the text lacks, and must not give one side of a conflict."""
    evidence = briefing.evidence
    claims = evidence.known(cell.claim_ids)
    return (
        bool(cell.claim_ids)
        and len(cell.text.split()) <= MAX_CELL_WORDS
        and NOT_ESTABLISHED not in cell.text
        and MARKER not in cell.text
        and all(claim.claim_id in told for claim in claims if claim.limitation)
        and all(
            key in cell.claim_ids for claim in claims for key in evidence.opponents.get(claim.claim_id, [])
        )
    )


def _row(briefing: Briefing, row: Block, columns: dict[str, list[Claim]], told: set[str]) -> Block:
    evidence = briefing.evidence

    def simple(claim: Claim) -> bool:
        qualified = claim.support == "inference" or (claim.limitation and claim.claim_id not in told)
        return not qualified and claim.claim_id not in evidence.opponents

    asked = {
        index: {"column": column, "records": briefing.records(claims[:_CLAIMS_A_CELL])}
        for index, (column, held) in enumerate(columns.items(), 1)
        if len(row[index].claim_ids) == 1 and (claims := briefing.visible([c for c in held if simple(c)]))
    }
    material = {"row": row[0].text, "words": _CELL_WORDS, "columns": list(asked.values())}
    if not asked or not briefing.fits(prompts.ROW, material, TableRow):
        return row

    def check(reply: TableRow) -> list[str]:
        lines = lines_from(reply.cells, evidence.handoff, "cell")
        if len(lines) != len(asked):
            return [f"Give exactly {len(asked)} cells, none of them blank."]
        long = [line for line in lines if len(line.text.split()) > MAX_CELL_WORDS]
        bare = [
            line
            for line in lines
            if not line.claim_ids or NOT_ESTABLISHED in line.text or MARKER in line.text
        ]
        return [f"Too long: {line.text}" for line in long] + [
            f"Report a record: {line.text}" for line in bare
        ]

    try:
        reply = briefing.ask(f"table row: {row[0].text}"[:80], prompts.ROW, material, TableRow, check)
    except BadReply:
        return row
    worded = dict(zip(asked, lines_from(reply.cells, evidence.handoff, "cell"), strict=True))
    return [_marked(worded[index], briefing) if index in worded else line for index, line in enumerate(row)]


def _marked(cell: Line, briefing: Briefing) -> Line:
    partial = any(claim.limitation for claim in briefing.evidence.known(cell.claim_ids))
    return replace(cell, text=f"{cell.text} {IN_PART}") if partial and IN_PART not in cell.text else cell

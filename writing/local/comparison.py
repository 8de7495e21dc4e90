"""The comparison table: a row a subject, a column a question, and every cell cited or not established."""

from common.brief import Brief
from research.handoff import Claim
from writing.draft import NOT_ESTABLISHED
from writing.evidence import Evidence
from writing.framing.labels import FINDINGS_HEADING, SUBJECT_COLUMN, TABLE_HEADING, pointer_cell
from writing.framing.limitations import IN_PART
from writing.layout import Block, Line
from writing.local.statements import quotation
from writing.phrases import capitalised, quoted, stopped

MAX_COLUMNS = 3
MAX_CELL_WORDS = 20
_WORDS_A_CITED_CELL = 40
"""A piece shorter than this for each cited cell would be mostly table."""


def comparison_table(brief: Brief, evidence: Evidence, told: set[str]) -> list[Block]:
    """`told` are the claims that the prose reports, and so gives the limitations of."""
    rows = claims_by_cell(evidence)
    filled = sum(bool(claims) for row in rows.values() for claims in row.values())
    if brief.form != "explainer" or len(rows) < 2 or not 0 < filled <= brief.words / _WORDS_A_CITED_CELL:
        return []
    columns = [SUBJECT_COLUMN, *next(iter(rows.values()))]
    blocks = [
        [Line(TABLE_HEADING, role="heading")],
        [Line(capitalised(text), role="column") for text in columns],
    ]
    for subject, row in rows.items():
        blocks.append([Line(subject, role="row"), *(cell(claims, evidence, told) for claims in row.values())])
    return blocks


def claims_by_cell(evidence: Evidence) -> dict[str, dict[str, list[Claim]]]:
    """By subject, then by column.

    A claim is filed under one question though it may answer several, so a question is a column only if each
    of its empty cells is a recorded gap. Otherwise "Not established" could be untrue.
    """
    about = {name: [c for c in evidence.usable if evidence.subject(c) == name] for name in evidence.subjects}
    gaps = {(search.subject, search.topic) for search in evidence.handoff.searches}
    topics = dict.fromkeys(claim.topic for claim in evidence.usable if claim.topic)
    columns = [
        topic
        for topic in sorted(topics, key=lambda topic: [*evidence.handoff.topics, topic].index(topic))
        if all(
            not claims or (name, topic) in gaps or any(claim.topic == topic for claim in claims)
            for name, claims in about.items()
        )
    ][:MAX_COLUMNS]
    if not columns:
        return {name: {FINDINGS_HEADING: claims} for name, claims in about.items()}
    return {
        name: {topic: [claim for claim in claims if claim.topic == topic] for topic in columns}
        for name, claims in about.items()
    }


def cell(claims: list[Claim], evidence: Evidence, told: set[str]) -> Line:
    """The best claim's own words if they are short; cutting them down could lose a condition."""
    if not claims:
        return Line(NOT_ESTABLISHED, role="cell")
    best = next((claim for claim in claims if claim.claim_id in told), claims[0])
    if opponents := evidence.opponents.get(best.claim_id):
        sides = evidence.known([best.claim_id, *opponents])
        return Line(pointer_cell(sides, evidence), [side.claim_id for side in sides], "cell")
    words = quotation(best, evidence)
    if words and len(words.split()) <= MAX_CELL_WORDS and (best.claim_id in told or not best.limitation):
        text = f"{quoted(stopped(words))} {IN_PART if best.limitation else ''}"
        return Line(text, [best.claim_id], "cell")
    return Line(pointer_cell([best], evidence), [best.claim_id], "cell")

"""Cuts sentences, and clears up what would be left standing for nothing."""

import re
from collections.abc import Iterable

from common.english.wording import capitalised
from research.handoff import Claim, Handoff
from writing.draft import NOT_ESTABLISHED, Draft, Sentence
from writing.evidence import Evidence
from writing.framing.labels import NOT_REPORTED, pointer_cell
from writing.framing.limitations import IN_PART, is_limitation, is_orphan, passages_before, reworded
from writing.framing.quoting import words_quoted
from writing.patches import cut, edit
from writing.tables import headers_of

CONTRAST = re.compile(r"(?:But(?: elsewhere)?|However,|Yet) (?=\S)")


def without(draft: Draft, sentence_ids: Iterable[str], handoff: Handoff) -> Draft:
    return tidied(draft, cut(draft, sentence_ids), Evidence(handoff))


def tidied(before: Draft, after: Draft, evidence: Evidence) -> Draft:
    """Only what the change itself left behind is touched."""
    after = _with_true_limitations(before, after, evidence)
    after = _with_true_cells(before, after, evidence)
    openers = {block[0].id for block in before.blocks()}
    for first, *_ in after.blocks():
        if first.id not in openers and CONTRAST.match(first.text) and words_quoted(first, evidence):
            after = edit(after, first.id, without_contrast(first.text))
    return without_emptied_headings(before, after)


def without_emptied_headings(before: Draft, after: Draft) -> Draft:
    emptied = sorted(_empty_headings(after) - _empty_headings(before))
    return cut(after, emptied) if 0 < len(emptied) < len(after.sentences) else after


def without_contrast(text: str) -> str:
    return capitalised(CONTRAST.sub("", text, count=1))


def claims_for(cell: Sentence, draft: Draft, evidence: Evidence) -> list[Claim]:
    """The usable claims about the cell's row that answer its column."""
    row, column = headers_of(draft, cell)
    topics = {
        (topic or "").casefold() for topic in (*evidence.handoff.topics, *(c.topic for c in evidence.usable))
    }
    return [
        claim
        for claim in evidence.usable
        if evidence.subject(claim).casefold() == row.casefold()
        if column.casefold() not in topics or (claim.topic or "").casefold() == column.casefold()
    ]


def _empty_headings(draft: Draft) -> set[str]:
    return {
        section[0].id for section in draft.sections() if len(section) == 1 and section[0].role == "heading"
    }


def _with_true_limitations(before: Draft, draft: Draft, evidence: Evidence) -> Draft:
    """Each covers only the passages that are left, and goes with the last of them."""
    for limitation in [s for s in draft.sentences if s in before.sentences and is_limitation(s, evidence)]:
        was, now = (passages_before(limitation, each, evidence) for each in (before, draft))
        left = [key for sentence in now for key in sentence.claim_ids]
        claims = evidence.known([key for key in limitation.claim_ids if key in left])
        if claims and len(now) < len(was):
            line = reworded(limitation, evidence, claims, len(left))
            draft = edit(draft, limitation.id, line.text, line.claim_ids)
        elif (was and not claims) or (is_orphan(limitation, draft) and not is_orphan(limitation, before)):
            draft = cut(draft, [limitation.id])
    return draft


def _with_true_cells(before: Draft, draft: Draft, evidence: Evidence) -> Draft:
    """An emptied cell never denies evidence that stands, and none leans on prose that has gone."""
    earlier, told = before.by_id(), draft.told_claim_ids()
    untold = before.told_claim_ids() - told
    for cell in [sentence for sentence in draft.sentences if sentence.role == "cell"]:
        was = earlier.get(cell.id, cell)
        cited = evidence.known(cell.claim_ids)
        is_emptied = cell.text == NOT_ESTABLISHED != was.text
        leans = cited and (cell.text.endswith(IN_PART) or cell.text == pointer_cell(cited, evidence))
        claims = claims_for(cell, draft, evidence)
        if (is_emptied and claims) or (leans and untold.issuperset(cell.claim_ids)):
            reported = [claim for claim in claims if claim.claim_id in told][:1]
            text = pointer_cell(reported, evidence) if reported else NOT_REPORTED
            if is_emptied and text == was.text:  # The editor has cut the pointer itself.
                text, reported = NOT_REPORTED, []
            draft = edit(draft, cell.id, text, [claim.claim_id for claim in reported])
    return draft

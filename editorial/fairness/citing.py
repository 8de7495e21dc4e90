"""Citing an answer or a reporter's record that is in the evidence already."""

from django.contrib.auth.models import User

from common.errors import ProofdeskError
from editorial.access import Right
from editorial.actions.edits import report_record
from editorial.actions.referrals import sentence_in
from editorial.models import Piece, Revision
from editorial.review.status import review_of
from editorial.revisions import add_revision, changing, require_unchanged
from research.handoff import Claim
from writing import patches
from writing.draft import MARKER
from writing.evidence import Evidence


def reported_claims(revision: Revision) -> list[Claim]:
    evidence = Evidence(revision.handoff_version.handoff)
    return [claim for claim in evidence.usable if evidence.source(claim).reporting]


def cite_reporting(
    piece: Piece, sentence_id: str, claim_id: str, *, after: bool = False, seen: int, by: User
) -> Revision:
    """Have the sentence cite the record or, with `after`, report any record in a sentence that follows."""
    if after:
        return report_record(piece, sentence_id, claim_id, seen=seen, by=by)
    with changing(piece, by, Right.WORK) as (piece, revision):
        require_unchanged(revision, seen, [sentence_id])
        sentence, draft = sentence_in(revision, sentence_id), revision.draft
        if claim_id not in [claim.claim_id for claim in reported_claims(revision)]:
            raise ProofdeskError("That is not an answer or a reporter’s record in this piece’s evidence.")
        if claim_id in sentence.claim_ids:
            raise ProofdeskError("That is cited already.")
        # Citations that did not bear the sentence out make way. One that says otherwise stays.
        is_unconfirmed = any(
            finding.sentence_ids == [sentence_id] and finding.level == "unconfirmed" and not finding.party
            for finding in review_of(piece, revision).findings
        )
        evidence = Evidence(revision.handoff_version.handoff)
        kept = [
            claim.claim_id
            for claim in evidence.known(sentence.claim_ids)
            if not is_unconfirmed or evidence.source(claim).reporting
        ]
        words = sentence.text.replace(MARKER, "").strip() or evidence.claims[claim_id].claim_text
        draft = patches.edit(draft, sentence_id, words, [*kept, claim_id])
        return add_revision(piece, draft, f"Backed a sentence with {claim_id}", by=by)

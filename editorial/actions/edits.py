"""Changing a draft: in place, by feedback in words, by restoring, or by a whole rewrite."""

from django.contrib.auth.models import User

from common import audit, jobs
from common.errors import ProofdeskError
from editorial import notices, payloads
from editorial.access import Right, actor_name
from editorial.actions.referrals import sentence_in
from editorial.filing.orders import check_text
from editorial.models import Comment, Piece, Revision
from editorial.revisions import (
    Overtaken,
    add_revision,
    changing,
    note_event,
    require_alive,
    require_unchanged,
)
from writing import patches
from writing.draft import Draft
from writing.evidence import Evidence
from writing.offered_wordings import accept_offer, decline_offer, open_offers
from writing.tidying import without
from writing.writer import add_claims

SCOPES = ("sentence", "section", "piece")


def edit_sentence(piece: Piece, sentence_id: str, text: str, *, seen: int, by: User | None) -> Revision:
    with changing(piece, by, Right.WORK) as (piece, revision):
        require_unchanged(revision, seen, [sentence_id])
        return add_revision(piece, edited(revision, sentence_id, text), "Edited a sentence", by=by)


def edited(revision: Revision, sentence_id: str, text: str) -> Draft:
    text = " ".join(check_text("The sentence", text).split())
    if not text:
        raise ProofdeskError("The sentence is empty. To remove it, cut it.")
    if text == sentence_in(revision, sentence_id).text:
        raise ProofdeskError("The sentence is unchanged.")
    return patches.edit(revision.draft, sentence_id, text)


def cut_sentence(piece: Piece, sentence_id: str, *, seen: int, by: User | None) -> Revision:
    with changing(piece, by, Right.WORK) as (piece, revision):
        require_unchanged(revision, seen, [sentence_id])
        sentence_in(revision, sentence_id)
        return add_revision(
            piece,
            without(revision.draft, [sentence_id], revision.handoff_version.handoff),
            "Cut a sentence",
            by=by,
        )


def report_record(piece: Piece, sentence_id: str, claim_id: str, *, seen: int, by: User | None) -> Revision:
    """Tell a record that the piece leaves out, in a new sentence after this one."""
    with changing(piece, by, Right.WORK) as (piece, revision):
        require_unchanged(revision, seen, [sentence_id])
        sentence_in(revision, sentence_id)
        if claim_id not in untold_records(revision):
            raise ProofdeskError("The piece tells that record already, or its evidence does not hold it.")
        draft = add_claims(revision.draft, sentence_id, [claim_id], revision.handoff_version.handoff)
        return add_revision(piece, draft, f"Reported {claim_id}", by=by)


def untold_records(revision: Revision) -> set[str]:
    usable = {claim.claim_id for claim in Evidence(revision.handoff_version.handoff).usable}
    return usable.difference(revision.draft.told_claim_ids())


def answer_offer(piece: Piece, sentence_id: str, *, take: bool, seen: int, by: User | None) -> Revision:
    """Take the wording that is offered for a sentence, or keep the sentence as it is."""
    with changing(piece, by, Right.WORK) as (piece, revision):
        require_unchanged(revision, seen, [sentence_id])
        then, now = (
            [offer for offer in open_offers(draft) if offer.sentence_id == sentence_id]
            for draft in (piece.revisions.get(number=seen).draft, revision.draft)
        )
        if now and then != now:
            raise Overtaken("Another wording has been offered since. Read that one first.")
        if not take:
            return add_revision(
                piece, decline_offer(revision.draft, sentence_id), "Kept a sentence as it was", by=by
            )
        draft = accept_offer(revision.draft, sentence_id, revision.handoff_version.handoff)
        return add_revision(piece, draft, "Took the offered wording", by=by)


def give_feedback(
    piece: Piece, text: str, *, scope: str = "piece", target: str = "", seen: int, by: User | None
) -> None:
    """`target` is the sentence, or any sentence of the section."""
    with changing(piece, by, Right.WORK) as (piece, revision):
        require_alive(piece)
        if not (text := check_text("The feedback", text)):
            raise ProofdeskError("The feedback is empty.")
        if scope not in SCOPES:
            raise ProofdeskError("Feedback is about a sentence, a section or the piece.")
        if scope != "piece":
            require_unchanged(revision, seen, [target])
            sentence_in(revision, target)
        asked = payloads.Revise(by=by and by.pk, seen=revision.number, text=text, scope=scope, target=target)
        _start(piece, "revise", by, asked)


def rewrite(piece: Piece, *, seen: int, by: User | None) -> None:
    """Write the whole piece again from the latest evidence. Earlier revisions can still be restored."""
    with changing(piece, by, Right.WORK) as (piece, revision):
        require_alive(piece)
        require_unchanged(revision, seen)
        _start(piece, "rewrite", by, payloads.Write(by=by and by.pk, seen=revision.number))


def restore(piece: Piece, number: int, *, seen: int, by: User | None) -> Revision:
    """Bring back an earlier revision's words as a new revision, to be checked against today's evidence."""
    with changing(piece, by, Right.WORK) as (piece, revision):
        require_unchanged(revision, seen)
        earlier = piece.revisions.filter(number=number, number__lt=revision.number).first()
        if earlier is None:
            raise ProofdeskError(f"The piece has no earlier revision {number}.")
        draft = patches.restore(revision.draft, earlier.draft)
        return add_revision(piece, draft, f"Restored revision {number}", by=by)


def add_comment(piece: Piece, sentence_id: str, text: str, *, by: User) -> Comment:
    with changing(piece, by, Right.WORK) as (piece, revision):
        if not (text := check_text("The comment", text)):
            raise ProofdeskError("The comment is empty.")
        sentence = sentence_in(revision, sentence_id)
        comment = piece.comments.create(
            sentence_id=sentence.id, sentence_text=sentence.text, text=text, by=by
        )
        words = audit.digest(comment.text, comment.sentence_text)
        note_event(
            "comment.added", piece, actor_name(by), comment=comment.pk, sentence=sentence.id, sha256=words
        )
        return comment


def _start(piece: Piece, stage: str, by: User | None, payload: jobs.Payload) -> None:
    notices.withdraw_overtaken(piece, by)
    job = jobs.enqueue(stage, jobs.DESK, piece.assignment_id, piece.pk, payload)
    note_event(f"{stage}.requested", piece, actor_name(by), run=job.pk)

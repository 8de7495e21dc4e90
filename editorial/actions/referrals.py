"""Sending records and questions back to research."""

from typing import cast

from django.contrib.auth.models import User

from common import audit, jobs
from common.errors import ProofdeskError
from editorial import payloads
from editorial.access import Right, actor_name
from editorial.filing.orders import check_text
from editorial.models import Decision, Piece, Referral, Revision
from editorial.publishing.notifications import notify
from editorial.revisions import (
    add_revision,
    changing,
    fresh_piece,
    note_decision,
    note_event,
    require_alive,
    require_unchanged,
    save_piece,
)
from writing.draft import Sentence


def send_back(piece: Piece, claim_id: str, note: str, *, keep: bool = False, by: User | None) -> Referral:
    """Reject any evidence record or, with `keep`, ask for a better source while it stands."""
    with changing(piece, by, Right.EDIT) as (piece, revision):
        if not (note := check_text("The note", note)):
            raise ProofdeskError("Say what research should look for, or what is wrong with the record.")
        kind = Referral.Kind.CONFIRM if keep else Referral.Kind.REJECT
        action = Decision.Action.RESEARCH if keep else Decision.Action.REJECT
        decision = piece.decisions.create(revision=revision, action=action, note=note, by=by)
        note_decision(decision, claims=[claim_id])
        return refer(piece, revision, kind, claim_ids=[claim_id], note=note, decision=decision, by=by)


def back_sentence(
    piece: Piece, sentence_id: str, snapshot_id: int, passage_id: str, *, seen: int, by: User | None
) -> Referral:
    """Make a chosen passage a record, and have the sentence cite it. The checks then judge the pair."""
    with changing(piece, by, Right.WORK) as (piece, revision):
        require_unchanged(revision, seen, [sentence_id])
        sentence_in(revision, sentence_id)
        snapshot = piece.assignment.snapshots.filter(pk=snapshot_id).first()
        if snapshot is None or all(passage.id != passage_id for passage in snapshot.document.passages):
            raise ProofdeskError("This assignment's sources hold no such passage.")
        chosen = payloads.FollowUp(snapshot=snapshot.pk, passage=passage_id)
        return refer(
            piece, revision, Referral.Kind.PASSAGE, sentence_ids=[sentence_id], payload=chosen, by=by
        )


def refer(
    piece: Piece,
    revision: Revision,
    kind: str,
    *,
    claim_ids: list[str] | None = None,
    sentence_ids: list[str] | None = None,
    question: str = "",
    note: str = "",
    decision: Decision | None = None,
    payload: payloads.FollowUp | None = None,
    by: User | None,
) -> Referral:
    """Record the referral and start its job. The caller holds the lock and has checked the right."""
    require_alive(piece)
    claim_ids = claim_ids or []
    latest = piece.assignment.latest_handoff() or revision.handoff_version
    if missing := [key for key in claim_ids if key not in latest.handoff.claims_by_id()]:
        raise ProofdeskError(f"The evidence holds no record {missing[0]}. It may have been withdrawn.")
    out = Referral.objects.filter(piece__assignment=piece.assignment, state=Referral.State.OUT)
    if any(set(claim_ids) & set(other.claim_ids) for other in out.filter(kind=kind, piece=piece)):
        raise ProofdeskError("That record is already out with research.")
    sentences = [
        sentence
        for sentence in revision.draft.sentences
        if sentence.id in (sentence_ids or [])
        or (not sentence_ids and set(sentence.claim_ids) & set(claim_ids))
    ]
    referral = piece.referrals.create(
        kind=kind,
        decision=decision,
        claim_ids=claim_ids,
        sentence_ids=[sentence.id for sentence in sentences],
        question=question,
        note=note,
        by=by,
        before=" ".join(sentence.text for sentence in sentences),
    )
    searches = kind in (Referral.Kind.REJECT, Referral.Kind.CONFIRM, Referral.Kind.QUESTION)
    if kind == Referral.Kind.ACCEPT:
        jobs.enqueue("align", jobs.DESK, piece.assignment_id, piece.pk, payloads.Align(referral=referral.pk))
    else:
        asked = (payload or payloads.FollowUp()).model_copy(update={"referral": referral.pk})
        jobs.enqueue(
            "follow_up", jobs.RESEARCH if searches else jobs.DESK, piece.assignment_id, piece.pk, asked
        )
    words = audit.digest(referral.note, referral.question, referral.before)
    note_event(
        "record.sent", piece, actor_name(by), referral=referral.pk, kind=kind, claims=claim_ids, sha256=words
    )
    if kind == Referral.Kind.REJECT:
        _reopen_approved(piece, claim_ids, by)
    return referral


def _reopen_approved(asking: Piece, claim_ids: list[str], by: User | None) -> None:
    """No piece stays approved on a rejected record, however long research takes to answer."""
    citing = asking.assignment.pieces.filter(
        state=Piece.State.APPROVED, citations__claim_id__in=claim_ids, citations__wording__until=None
    )
    for key in set(citing.values_list("pk", flat=True)):
        piece = asking if key == asking.pk else fresh_piece(key)
        draft = cast(Revision, piece.current).draft
        revision = add_revision(piece, draft, f"Reopened, as {', '.join(claim_ids)} was rejected", by=by)
        piece.state = Piece.State.CORRECTION
        save_piece(piece)
        note_event("piece.reopened", piece, actor_name(by), handoff=revision.handoff_version.number)
        notify(piece, "stale")


def sentence_in(revision: Revision, sentence_id: str) -> Sentence:
    sentence = revision.draft.by_id().get(sentence_id)
    if sentence is None:
        raise ProofdeskError(f"Revision {revision.number} has no sentence {sentence_id}.")
    return sentence

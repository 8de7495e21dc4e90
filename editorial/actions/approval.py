"""The verdict on a whole piece: approve, return or spike it, and send it on."""

from datetime import timedelta
from typing import cast

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from common import jobs
from common.errors import ProofdeskError
from common.models import Job
from editorial import notices, payloads
from editorial.access import Right, actor_name
from editorial.filing.orders import check_text
from editorial.models import Approval, Decision, Piece, Revision
from editorial.publishing.notifications import notify
from editorial.publishing.releases import require_released
from editorial.review.status import review_of
from editorial.revisions import changing, note_decision, note_event, require_unchanged, save_piece
from research.handoff import Handoff
from research.models import Assignment, HandoffVersion, Recheck


def request_approval(piece: Piece, *, seen: int, by: User) -> None:
    """Start the recheck of the cited sources. The approval is recorded when all are found unchanged."""
    with changing(piece, by, Right.APPROVE) as (piece, revision):
        _require_ready(piece, revision, seen)
        notices.withdraw_overtaken(piece, by)
        if not _approval_runs(piece).filter(payload__seen=seen).exists():
            asked = payloads.Recheck(approver=by.pk, seen=seen)
            jobs.enqueue("recheck", jobs.DESK, piece.assignment_id, piece.pk, asked)
            note_event("approval.requested", piece, actor_name(by), revision=seen)


def approval_pending(piece: Piece) -> bool:
    return _approval_runs(piece).exists()


def approve(piece: Piece, recheck: Recheck, *, seen: int, by: User) -> Approval:
    """`recheck` is the one that `request_approval` started."""
    with changing(piece, by, Right.APPROVE) as (piece, revision):
        handoff = revision.handoff_version.handoff
        cited = handoff.sources_by_claim()
        for source in (source for key in revision.draft.cited_claim_ids() for source in cited.get(key, [])):
            result = recheck.results.get(source.source_id, {"outcome": "", "reason": "It was not rechecked."})
            if result["outcome"] not in ("same", "archived"):
                raise ProofdeskError(f"{source.title or source.url}: {result['reason']}")
        _require_ready(piece, revision, seen)
        own = piece.assignment.reporter_id == by.pk
        approval = Approval.objects.create(revision=revision, recheck=recheck, by=by, own_piece=own)
        piece.state = Piece.State.APPROVED
        piece.notices.all().delete()
        piece.watch_at = timezone.now() + timedelta(hours=settings.PROOFDESK_WATCH_HOURS)
        note_event(
            "piece.approved",
            piece,
            actor_name(by),
            approval=approval.pk,
            revision=revision.number,
            handoff=revision.handoff_version.number,
            recheck=recheck.pk,
            own_piece=own,
        )
        return approval


def reopen_undermined(assignment: Assignment, version: HandoffVersion) -> None:
    """An approval stands for as long as nothing that its revision cites has changed.

    Call this in the transaction that stores the handoff, so that no export is stamped in between.
    """
    for piece in assignment.pieces.filter(state=Piece.State.APPROVED):
        revision = cast(Revision, piece.current)
        cited = revision.draft.cited_claim_ids()
        if _evidence_for(cited, revision.handoff_version.handoff) != _evidence_for(cited, version.handoff):
            piece.state = Piece.State.CORRECTION
            save_piece(piece)
            note_event("piece.reopened", piece, handoff=version.number)
            notify(piece, "stale")


def return_piece(piece: Piece, note: str, *, seen: int, by: User | None) -> None:
    with changing(piece, by, Right.EDIT) as (piece, revision):
        require_unchanged(revision, seen)
        _move(piece, revision, Piece.WITH_EDITOR, Piece.State.RETURNED, Decision.Action.RETURN, note, by)
        notify(piece, "returned", note)


def spike(piece: Piece, note: str, *, seen: int, by: User | None) -> None:
    with changing(piece, by, Right.EDIT) as (piece, revision):
        require_unchanged(revision, seen)
        allowed = (*Piece.WITH_EDITOR, Piece.State.RETURNED)
        _move(piece, revision, allowed, Piece.State.SPIKED, Decision.Action.SPIKE, note, by)


def resubmit(piece: Piece, note: str = "", *, by: User | None) -> None:
    """A reporter can send back a returned piece; only an editor revives a spiked one."""
    right = Right.EDIT if piece.state == Piece.State.SPIKED else Right.WORK
    was = Piece.State.SPIKED if right is Right.EDIT else Piece.State.RETURNED
    with changing(piece, by, right) as (piece, revision):
        _move(piece, revision, (was,), Piece.State.REVIEW, Decision.Action.RESUBMIT, note, by)
        jobs.enqueue("align", jobs.DESK, piece.assignment_id, piece.pk)
        notify(piece, "ready", note)


def send_to_wordpress(piece: Piece, *, by: User | None) -> None:
    with changing(piece, by, Right.EDIT) as (piece, revision):
        if not settings.WORDPRESS_URL:
            raise ProofdeskError("WordPress is not set up: WORDPRESS_URL is empty.")
        if piece.state != Piece.State.APPROVED:
            raise ProofdeskError("Only an approved piece can be sent to WordPress.")
        require_released(piece, revision)
        sending = piece.assignment.jobs().filter(stage="wordpress", piece_id=piece.pk)
        if stopped := list(sending.filter(state__in=Job.STOPPED)):
            jobs.restart(stopped)
        elif not sending.filter(state__in=Job.ACTIVE).exists():
            jobs.enqueue("wordpress", jobs.DESK, piece.assignment_id, piece.pk)
        note_event("wordpress.requested", piece, actor_name(by), revision=revision.number)


def _approval_runs(piece: Piece) -> QuerySet[Job]:
    return piece.assignment.jobs().filter(stage="recheck", piece_id=piece.pk, state__in=Job.ACTIVE)


def _evidence_for(claim_ids: list[str], handoff: Handoff) -> list[object]:
    claims, sources = handoff.claims_by_id(), handoff.sources_by_claim()
    disputed = {frozenset(c.claim_ids) for c in handoff.conflicts if set(c.claim_ids) & set(claim_ids)}
    return [disputed, *((claims.get(key), sources.get(key)) for key in claim_ids)]


def _require_ready(piece: Piece, revision: Revision, seen: int) -> None:
    require_unchanged(revision, seen)
    if obstacle := review_of(piece, revision).obstacle:
        raise ProofdeskError(obstacle)


def _move(
    piece: Piece,
    revision: Revision,
    was: tuple[str, ...],
    state: str,
    action: str,
    note: str,
    by: User | None,
) -> None:
    if piece.state not in was:
        raise ProofdeskError(f"That cannot be done now: the piece is {piece.get_state_display().lower()}.")
    note = check_text("The note", note)
    if not note and action != Decision.Action.RESUBMIT:
        raise ProofdeskError("Give the reporter a note.")
    piece.state = state
    decision = piece.decisions.create(revision=revision, action=action, note=note, by=by)
    note_decision(decision)

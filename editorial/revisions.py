"""The steps that every change to a piece shares: the lock, the new revision, the audit event."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, cast

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from common import audit, jobs, stored
from common.errors import ProofdeskError
from common.models import Job
from editorial import notices, payloads
from editorial.access import Right, actor_name, display_name, require
from editorial.models import Decision, Piece, Revision
from editorial.review.status import review_of
from editorial.sentence_index import index_revision
from research.models import Assignment, HandoffVersion
from writing.draft import Draft
from writing.findings import Finding


class Overtaken(ProofdeskError):
    """Somebody changed the thing first. The message says who, and what it reads now."""


def lock(assignment_id: int) -> Assignment:
    """One lock covers an assignment and its pieces. Take it before writing any audit event."""
    return Assignment.objects.select_for_update(no_key=True).get(pk=assignment_id)


def fresh_piece(piece_id: int | None) -> Piece:
    pieces = Piece.objects.select_related("assignment", "current__handoff_version", "current__checked")
    return pieces.get(pk=piece_id or 0)


@contextmanager
def changing(piece: Piece, by: User | None, right: Right) -> Iterator[tuple[Piece, Revision]]:
    """Check the right, yield the piece and its revision as they stand under the lock, and save the piece."""
    with locked(piece, by, right) as (piece, revision):
        yield piece, revision
        save_piece(piece)


@contextmanager
def locked(piece: Piece, by: User | None, right: Right) -> Iterator[tuple[Piece, Revision]]:
    require(by, right, piece.assignment)
    with transaction.atomic():
        lock(piece.assignment_id)
        piece = fresh_piece(piece.pk)
        if piece.current is None:
            raise ProofdeskError("The piece has no draft yet.")
        yield piece, piece.current


def require_alive(piece: Piece) -> None:
    if piece.state == Piece.State.SPIKED:
        raise ProofdeskError("The piece was spiked. An editor can send it back to review.")


def require_unchanged(revision: Revision, seen: int, sentence_ids: Iterable[str] | None = None) -> None:
    """Refuse if what the person saw in revision `seen` has changed: these sentences, or anything."""
    if seen == revision.number:
        return
    revisions = Revision.objects.filter(piece_id=revision.piece_id)
    later = list(revisions.filter(number__gte=seen).select_related("by").order_by("number"))
    if not later or later[0].number != seen:
        raise ProofdeskError(f"The piece has no revision {seen}.")
    if sentence_ids is None:
        made = "; ".join(f"{step.cause} ({display_name(step.by)})" for step in later[1:][-5:])
        raise Overtaken(f"You saw revision {seen}, and the piece is now at {revision.number}: {made}.")
    for key in sentence_ids:
        then, now = later[0].draft.by_id().get(key), revision.draft.by_id().get(key)
        if then != now:
            who = display_name(next(step.by for step in later if step.draft.by_id().get(key) != then))
            outcome = (
                f"changed this sentence first. It now reads: “{now.text}”" if now else "cut this sentence."
            )
            raise Overtaken(f"{who} {outcome}")


def add_revision(
    piece: Piece,
    draft: Draft,
    cause: str,
    *,
    by: User | None = None,
    job: Job | None = None,
    handoff_version: HandoffVersion | None = None,
) -> Revision:
    """Make the draft current and have it checked. An approval does not carry over to it."""
    require_alive(piece)
    previous = piece.current
    revision = piece.revisions.create(
        number=previous.number + 1 if previous else 1,
        handoff_version=handoff_version or cast(Revision, previous).handoff_version,
        cause=cause,
        by=by,
        job=job,
        draft_json=stored.dump(draft),
    )
    index_revision(piece, revision.number, draft, revision.handoff_version.handoff)
    if job is None:
        notices.withdraw_overtaken(piece, by)
    piece.current, piece.title = revision, draft.headline or piece.brief.question
    if piece.state == Piece.State.APPROVED:
        piece.state = Piece.State.REVIEW
    jobs.enqueue("check", jobs.DESK, piece.assignment_id, piece.pk, payloads.Check(revision=revision.pk))
    note_event(
        "revision.made",
        piece,
        actor_name(by) if by or not job else audit.SYSTEM,
        revision=revision.number,
        handoff=revision.handoff_version.number,
        sha256=audit.digest(revision.draft_json),
        cause_sha256=audit.digest(cause, revision.draft_json),
    )
    return revision


def save_piece(piece: Piece, still_open: list[Finding] | None = None) -> None:
    """A caller that knows which findings are `still_open` saves their being worked out again."""
    if still_open is None:
        still_open = review_of(piece, piece.current).findings if piece.current else []
    piece.open_counts = Counter(finding.kind for finding in still_open)
    piece.updated_at = timezone.now()
    piece.save()


def note_event(action: str, piece: Piece, actor: str = audit.SYSTEM, **detail: Any) -> None:
    audit.record(action, actor, assignment_id=piece.assignment_id, piece_id=piece.pk, **detail)


def note_decision(decision: Decision, **detail: object) -> None:
    notices.withdraw_overtaken(decision.piece, decision.by)
    note_event(
        f"decision.{decision.action}",
        decision.piece,
        actor_name(decision.by),
        decision=decision.pk,
        revision=decision.revision.number,
        sha256=audit.digest(decision.note, decision.finding_json, decision.settles, decision.claim_id),
        **detail,
    )

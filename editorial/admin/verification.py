"""Whether the audit log is whole, and the records still are what it says they were."""

import hashlib
from collections.abc import Iterator

from common import audit
from common.models import AuditEvent
from editorial.models import Approval, Decision, Revision
from research.models import Blob


def faults() -> Iterator[str]:
    yield from audit.chain_faults()
    yield from _revision_faults()
    yield from _decision_faults()
    yield from _approval_faults()
    for sha256, body in Blob.objects.values_list("sha256", "body").iterator(chunk_size=1):
        if hashlib.sha256(body).hexdigest() != sha256:
            yield f"The captured bytes stored as {sha256} were altered."


def kept_head_fault(number: int, kept_hash: str) -> str:
    """Whoever can write to the database can also hash a forged log. A head kept elsewhere shows that."""
    event = AuditEvent.objects.filter(number=number).first()
    if event is None:
        return f"Event {number}, the head that was kept, is no longer in the log."
    if event.hash != kept_hash:
        return f"Event {number} does not have the hash that was kept: the log was rewritten at or before it."
    return ""


def _revision_faults() -> Iterator[str]:
    for event in _sound_events("revision.made"):
        number = event.detail.get("revision")
        revisions = Revision.objects.filter(piece=event.piece_id, number=number)
        stored = revisions.values_list("draft_json", "handoff_version__number").first()
        found = stored and (hashlib.sha256(stored[0].encode()).hexdigest(), stored[1])
        if found != (event.detail.get("sha256"), event.detail.get("handoff")):
            yield _mismatch(f"Revision {number} of piece {event.piece_id}", found, event)


def _decision_faults() -> Iterator[str]:
    for event in _sound_events("decision."):
        key = event.detail.get("decision")
        found = Decision.objects.filter(pk=key).values_list("piece", "action", "by__username").first()
        actor = None if event.actor == audit.COMMAND_LINE else event.actor
        if found != (event.piece_id, event.action.removeprefix("decision."), actor):
            yield _mismatch(f"Decision {key}", found, event)


def _approval_faults() -> Iterator[str]:
    """Approvals are listed first, so that one made while this runs is not taken for a forgery."""
    unlogged = set(Approval.objects.values_list("pk", flat=True))
    fields = ("revision__piece", "revision__number", "by__username", "recheck", "own_piece")
    for event in _sound_events("piece.approved"):
        key, revision, recheck, own = map(event.detail.get, ("approval", "revision", "recheck", "own_piece"))
        unlogged.discard(key)
        found = Approval.objects.filter(pk=key).values_list(*fields).first()
        if found != (event.piece_id, revision, event.actor, recheck, own):
            yield _mismatch(f"Approval {key}", found, event)
    for key in sorted(unlogged):
        yield f"Approval {key} is not in the log."


def _sound_events(action_start: str) -> Iterator[AuditEvent]:
    """An altered event has been named already, and is no witness."""
    events = AuditEvent.objects.filter(action__startswith=action_start).order_by("number").iterator()
    return (event for event in events if event.hash == audit.event_hash(event))


def _mismatch(record: str, found: object, event: AuditEvent) -> str:
    if found is None:
        return f"{record}, which event {event.number} recorded, is gone."
    return f"{record} differs from what event {event.number} recorded."

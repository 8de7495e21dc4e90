"""The hash-chained audit log.

Events hold ids, counts and hashes. Notes, passages and file names stay in the records that the events
name, so the log can be shown and exported without giving away a secret or a confidential source.
"""

import hashlib
import json
from collections.abc import Iterator
from datetime import UTC
from typing import Any

from django.db import transaction

from common.models import AuditEvent, AuditHead

SYSTEM = "(Proofdesk)"
COMMAND_LINE = "(command line)"


def digest(*texts: str) -> str:
    """The hash by which an event vouches for a record's words without holding them."""
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def event_hash(event: AuditEvent) -> str:
    fields = [
        event.number,
        event.created_at.astimezone(UTC).isoformat(timespec="microseconds"),
        event.actor,
        event.action,
        event.assignment_id,
        event.piece_id,
        event.detail,
        event.previous_hash,
    ]
    return hashlib.sha256(json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


@transaction.atomic(savepoint=False)
def record(
    action: str,
    actor: str = SYSTEM,
    *,
    assignment_id: int | None = None,
    piece_id: int | None = None,
    **detail: Any,
) -> AuditEvent:
    """Append an event. Call it inside the transaction that makes the change."""
    head, _ = AuditHead.objects.select_for_update().get_or_create(pk=1)
    event = AuditEvent(
        number=head.number + 1,
        actor=actor,
        action=action,
        assignment_id=assignment_id,
        piece_id=piece_id,
        detail=detail,
        previous_hash=head.hash,
    )
    head.number, head.hash = event.number, event_hash(event)
    event.hash = head.hash
    event.save()
    head.save()
    return event


def chain_faults() -> Iterator[str]:
    head = AuditHead.objects.first() or AuditHead()
    number, previous = 0, ""
    for event in AuditEvent.objects.filter(number__lte=head.number).order_by("number").iterator():
        if event.number != number + 1:
            yield f"Events {number + 1} to {event.number - 1} are missing."
        elif event.previous_hash != previous:
            yield f"Event {event.number} does not follow from event {number}."
        if event.hash != event_hash(event):
            yield f"Event {event.number} was altered."
        number, previous = event.number, event.hash
    if (number, previous) != (head.number, head.hash):
        yield f"The log should end with event {head.number}, and what stands at its end is not that event."
    last = AuditEvent.objects.order_by("number").last()
    if last and not AuditHead.objects.filter(number__gte=last.number).exists():
        yield f"Event {last.number} lies beyond the recorded end of the log."

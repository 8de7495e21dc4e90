"""Whether the audit log is whole, and the records still are what it says they were."""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Model
from django.utils.text import capfirst

from common import audit
from common.models import AuditEvent
from editorial.fairness.verification import fairness_faults
from editorial.models import Approval, Check, Comment, Decision, Referral, Revision
from editorial.publishing.models import Release
from research.models import Blob, HandoffVersion, Snapshot


class Vouched(NamedTuple):
    """Words whose hash an event holds. The events of Proofdesk 1.0.0 hold none of these."""

    action: str
    model: type[Model]
    found_by: dict[str, str]
    """Each field that identifies the row, and the event's field or detail that gives it."""
    fields: tuple[str, ...]
    detail: str = "sha256"


_VOUCHED = [
    Vouched("snapshot.stored", Snapshot, {"pk": "snapshot"}, ("url", "blob", "document_json")),
    Vouched(
        "handoff.stored",
        HandoffVersion,
        {"assignment": "assignment_id", "number": "version"},
        ("handoff_json",),
    ),
    Vouched(
        "revision.made",
        Revision,
        {"piece": "piece_id", "number": "revision"},
        ("cause", "draft_json"),
        "cause_sha256",
    ),
    Vouched(
        "revision.checked",
        Check,
        {"revision__piece": "piece_id", "revision__number": "revision"},
        ("findings_json", "clearances_json"),
    ),
    Vouched("decision.", Decision, {"pk": "decision"}, ("note", "finding_json", "settles", "claim_id")),
    Vouched("record.sent", Referral, {"pk": "referral"}, ("note", "question", "before")),
    Vouched("record.returned", Referral, {"pk": "referral"}, ("after",)),
    Vouched("comment.added", Comment, {"pk": "comment"}, ("text", "sentence_text")),
]


def faults() -> Iterator[str]:
    """Each once: a record that is gone or changed may fail several tests."""
    yield from dict.fromkeys(_every_fault())


def _every_fault() -> Iterator[str]:
    yield from audit.chain_faults()
    yield from _revision_faults()
    yield from _decision_faults()
    yield from _approval_faults()
    yield from _release_faults()
    yield from fairness_faults()
    for vouched in _VOUCHED:
        yield from _word_faults(vouched)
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
    unlogged = set(Decision.objects.values_list("pk", flat=True))
    for event in _sound_events("decision."):
        key = event.detail.get("decision")
        unlogged.discard(key)
        found = Decision.objects.filter(pk=key).values_list("piece", "action", "by__username").first()
        actor = None if event.actor == audit.COMMAND_LINE else event.actor
        if found != (event.piece_id, event.action.removeprefix("decision."), actor):
            yield _mismatch(f"Decision {key}", found, event)
    for key in sorted(unlogged):
        yield f"Decision {key} is not in the log."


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


def _release_faults() -> Iterator[str]:
    unlogged = set(Release.objects.values_list("pk", flat=True))
    fields = ("piece", "sentence_id", "granted", "by__username", "text")
    for granted, action in ((True, "sentence.released"), (False, "sentence.withheld")):
        for event in _sound_events(action):
            key, sentence, words = map(event.detail.get, ("release", "sentence", "sha256"))
            unlogged.discard(key)
            row = Release.objects.filter(pk=key).values_list(*fields).first()
            found = row and (*row[:-1], audit.digest(row[-1]))
            if found != (event.piece_id, sentence, granted, event.actor, words):
                yield _mismatch(f"Release {key}", found, event)
    for key in sorted(unlogged):
        yield f"Release {key} is not in the log."


def _word_faults(vouched: Vouched) -> Iterator[str]:
    for event in _sound_events(vouched.action):
        if vouched.detail in event.detail:
            facts = event.detail | {"assignment_id": event.assignment_id, "piece_id": event.piece_id}
            key = {field: facts[fact] for field, fact in vouched.found_by.items()}
            found = vouched.model._default_manager.filter(**key).values_list(*vouched.fields).first()
            if found is None or audit.digest(*found) != event.detail[vouched.detail]:
                *owner, number = key.values()
                noun = next(iter(vouched.found_by.values())).removesuffix("_id")
                name = f"{capfirst(vouched.model._meta.verbose_name)} {number}"
                yield _mismatch(f"{name} of {noun} {owner[0]}" if owner else name, found, event)


def _sound_events(action_start: str) -> Iterator[AuditEvent]:
    """An altered event has been named already, and is no witness."""
    events = AuditEvent.objects.filter(action__startswith=action_start).order_by("number").iterator()
    return (event for event in events if event.hash == audit.event_hash(event))


def _mismatch(record: str, found: object, event: AuditEvent) -> str:
    if found is None:
        return f"{record}, which event {event.number} recorded, is gone."
    return f"{record} differs from what event {event.number} recorded."

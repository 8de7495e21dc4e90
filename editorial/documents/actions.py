"""What a person can do to an assignment's documents and parties. Each checks the right, and is audited."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import transaction

from common import audit, jobs
from common.errors import ProofdeskError
from editorial.access import Right, actor_name, require
from editorial.actions.assignments import add_source
from editorial.documents.labels import keep_label
from editorial.filing.orders import MAX_ITEM, MAX_SOURCES, Attachment, check_text, check_url
from editorial.revisions import lock
from research.models import Assignment
from research.workspace.state import Label


class Correction(jobs.Payload):
    party_id: str = ""
    name: str = ""
    role: str = ""
    research: bool = False
    """Whether a round of research follows, to draw claims from what was added or newly placed."""


def shares_a_name(assignment: Assignment, attachment: Attachment) -> bool:
    """Whether a different file of this name is here. Only a person can say if this is its new version."""
    earlier = set(assignment.uploads.filter(name=attachment.name).values_list("blob_id", flat=True))
    return bool(earlier) and hashlib.sha256(attachment.body).hexdigest() not in earlier


def add_documents(
    assignment: Assignment,
    attachments: list[Attachment],
    urls: list[str],
    *,
    new_version: bool = False,
    research: bool = True,
    by: User | None,
) -> None:
    with _correcting(assignment, by) as locked:
        held = len(locked.source_urls) + locked.uploads.values("url").distinct().count()
        if held + len(attachments) + len(urls) > MAX_SOURCES:
            raise ProofdeskError(f"An assignment takes at most {MAX_SOURCES} sources, and this has {held}.")
        for url in urls:
            check_url(url)
        if urls:
            locked.source_urls = list(dict.fromkeys([*locked.source_urls, *urls]))
            locked.save(update_fields=["source_urls"])
            audit.record("links.added", actor_name(by), assignment_id=assignment.pk, links=len(urls))
        for attachment in attachments:
            latest = locked.uploads.filter(name=attachment.name).order_by("pk").last()
            is_here = latest is not None and latest.blob_id == hashlib.sha256(attachment.body).hexdigest()
            if not is_here or attachment.confidential:
                add_source(locked, attachment, new_version=new_version or is_here, by=by)
        if research and not new_version:
            _queue(locked, Correction(research=True))


def label_document(assignment: Assignment, url: str, label: Label, *, by: User | None) -> None:
    with _correcting(assignment, by) as locked:
        if not (label.owner or label.kind):
            raise ProofdeskError("Say whose document it is, or what kind.")
        keep_label(locked, url, label, by=by)
        _queue(locked, Correction(research=bool(label.owner)))


def correct_party(assignment: Assignment, party_id: str, name: str, role: str, *, by: User | None) -> None:
    """Giving another party's name merges the two."""
    with _correcting(assignment, by) as locked:
        name, role = check_text("The name", name, MAX_ITEM), check_text("The role", role, MAX_ITEM)
        if not name:
            raise ProofdeskError("Give the party’s name.")
        parties = locked.handoffs.latest("number").handoff.parties
        if party_id not in {party.party_id for party in parties}:
            raise ProofdeskError("That party is not one of this assignment’s. Load the page again.")
        _queue(locked, Correction(party_id=party_id, name=" ".join(name.split()), role=role))
        audit.record("party.corrected", actor_name(by), assignment_id=assignment.pk, party=party_id)


@contextmanager
def _correcting(assignment: Assignment, by: User | None) -> Iterator[Assignment]:
    require(by, Right.WORK, assignment)
    with transaction.atomic():
        locked = lock(assignment.pk)
        if not locked.handoffs.exists():
            raise ProofdeskError("Research has not handed over any evidence yet. Try again when it has.")
        yield locked


def _queue(assignment: Assignment, correction: Correction) -> None:
    jobs.enqueue("documents", jobs.RESEARCH, assignment.pk, payload=correction)

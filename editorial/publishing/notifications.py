"""Email, when a piece is ready, is returned, or goes stale after approval."""

import logging
from typing import Literal

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Q
from django.template.loader import render_to_string

from common import jobs
from common.errors import ProofdeskError, TemporaryError
from common.models import Job
from editorial import payloads
from editorial.access import EDITOR, Right, allowed
from editorial.models import Approval, Piece
from editorial.publishing.mail import deliver
from editorial.revisions import note_event

Event = Literal["ready", "returned", "stale"]
_SUBJECTS = {"ready": "Ready for review", "returned": "Returned to you", "stale": "Possible correction"}

log = logging.getLogger("proofdesk.email")


def notify(piece: Piece, event: Event, note: str = "") -> None:
    if settings.EMAIL_URL:
        jobs.enqueue(
            "email", jobs.DESK, piece.assignment_id, piece.pk, payloads.Email(event=event, note=note)
        )


def send_email(job: Job) -> jobs.Store:
    """A notice that cannot be sent is the status page's business, and no failure of the assignment."""
    piece = Piece.objects.select_related("assignment").get(pk=job.piece_id or 0)
    asked = payloads.Email.of(job)
    event, title, note = asked.event, piece.title, asked.note
    if piece.assignment.confidential:  # A headline or a note may repeat the source.
        title, note = f"Piece {piece.pk} (confidential sources)", ""
    link = (settings.PROOFDESK_URL or "http://127.0.0.1:8000") + piece.get_absolute_url()
    body = render_to_string("email/piece.txt", {"title": title, "link": link, "event": event, "note": note})
    subject = f"{_SUBJECTS[event]}: {' '.join(title.split())[:120]}"
    try:
        reached = deliver(subject, body, _recipients(piece, event))
    except ProofdeskError as error:
        if isinstance(error, TemporaryError) and job.attempts < jobs.MAX_ATTEMPTS:
            raise
        log.warning("piece=%s: a notice was not emailed. %s", piece.pk, error)
        return lambda: note_event("email.failed", piece, event=event)
    return lambda: note_event("email.sent", piece, event=event, recipients=reached)


def _recipients(piece: Piece, event: Event) -> list[str]:
    assignment = piece.assignment
    named = assignment.editor is not None and allowed(assignment.editor, Right.EDIT)
    who = Q(pk=assignment.reporter_id)
    if event != "returned":
        who |= Q(pk=assignment.editor_id) if named else Q(groups__name=EDITOR)
    if event == "stale":
        who |= Q(pk__in=Approval.objects.filter(revision__piece=piece).values("by"))
    people = User.objects.filter(who).exclude(email="").distinct()
    return sorted({person.email for person in people if allowed(person, Right.READ, assignment)})

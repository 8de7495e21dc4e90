"""Filing an assignment, and steering its research."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from urllib.parse import quote

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from common import audit, jobs, stored
from common.brief import Brief
from common.errors import ProofdeskError
from common.models import Job
from editorial import payloads
from editorial.access import Right, actor_name, allowed, display_name, require
from editorial.filing.imported_files import with_cited_files
from editorial.filing.orders import (
    MAX_ROUNDS,
    Attachment,
    Order,
    check_attachment,
    check_brief,
    check_order,
    check_text,
    unpacked,
)
from editorial.models import Piece, Referral
from editorial.revisions import lock
from research.models import Assignment, Blob, HandoffVersion

MAX_FILINGS_AN_HOUR = 120
_QUICKLY_READ = 2 << 20
"""Bytes. A larger file is read among research, where no editor waits behind it."""
_NEEDED_FOR_ANY_DRAFT = ("write", "check", "align")


@transaction.atomic
def file_assignment(order: Order, *, by: User | None) -> Assignment:
    require(by, Right.FILE)
    check_order(order)
    hour_ago = timezone.now() - timedelta(hours=1)
    if by and Assignment.objects.filter(reporter=by, created_at__gt=hour_ago).count() >= MAX_FILINGS_AN_HOUR:
        raise ProofdeskError(
            f"One person can file {MAX_FILINGS_AN_HOUR} assignments an hour. Try again later."
        )
    if order.engine == Assignment.Engine.MODEL and not settings.PROOFDESK_MODEL:
        raise ProofdeskError("The model engine is not set up: PROOFDESK_MODEL is empty.")
    sources = order.handoff.sources if order.handoff else []
    if order.handoff:
        order = replace(order, attachments=with_cited_files(order.handoff, order.attachments, by))
    assignment = Assignment.objects.create(
        question=order.brief.question,
        brief_json=stored.dump(order.brief),
        source_urls=list(dict.fromkeys(order.urls)),
        web=order.web and order.mode in (Assignment.Mode.RESEARCH, Assignment.Mode.IMPORT),
        rounds=order.rounds,
        engine=order.engine
        or (Assignment.Engine.MODEL if settings.PROOFDESK_MODEL else Assignment.Engine.LOCAL),
        mode=order.mode,
        confidential=any(a.confidential for a in order.attachments) or any(s.confidential for s in sources),
        reporter=by,
        editor=order.editor,
        deadline=order.deadline,
    )
    for attachment in unpacked(order.attachments):
        _attach(assignment, attachment)
    piece = assignment.pieces.create(brief_json=assignment.brief_json, title=assignment.question)

    if order.handoff:
        evidence = payloads.Import(handoff=stored.dump(order.handoff))
        jobs.enqueue("import", jobs.RESEARCH, assignment.pk, payload=evidence)
    elif order.draft:
        article = payloads.Match(draft=stored.dump(order.draft))
        jobs.enqueue("match", jobs.RESEARCH, assignment.pk, piece.pk, article)
    elif order.mode == Assignment.Mode.QUICK:
        jobs.enqueue("quick", jobs.RESEARCH, assignment.pk, piece.pk)
    else:
        jobs.enqueue("research", jobs.RESEARCH, assignment.pk)
    _note("assignment.filed", assignment, by, mode=assignment.mode, engine=assignment.engine)
    return assignment


def add_output(assignment: Assignment, brief: Brief, *, model: str = "", by: User | None) -> Piece:
    """Another piece from the same evidence, with no new search."""
    with _steering(assignment, by, Right.WORK):
        check_brief(brief)
        if model and assignment.engine == Assignment.Engine.LOCAL:
            raise ProofdeskError(
                "This assignment uses the local engine, which has no writing model to choose."
            )
        piece = assignment.pieces.create(
            brief_json=stored.dump(brief),
            title=brief.question,
            writer_model=check_text("The model's name", model, 200),
        )
        jobs.enqueue("write", jobs.DESK, assignment.pk, piece.pk)
        _note("piece.ordered", assignment, by, piece_id=piece.pk, form=brief.form)
    return piece


def research_further(assignment: Assignment, rounds: int, *, by: User | None) -> None:
    with _steering(assignment, by, Right.WORK):
        if not 1 <= rounds <= MAX_ROUNDS:
            raise ProofdeskError(f"Add between 1 and {MAX_ROUNDS} rounds.")
        if assignment.jobs().filter(stage="research", state__in=Job.ACTIVE + Job.STOPPED).exists():
            raise ProofdeskError("Research is still under way, or waits to be resumed.")
        jobs.enqueue("research", jobs.RESEARCH, assignment.pk, payload=payloads.Research(more=rounds))
        _note("research.extended", assignment, by, rounds=rounds)


def reverse_rejection(assignment: Assignment, url: str, reason: str, *, by: User | None) -> None:
    with _steering(assignment, by, Right.EDIT) as version:
        if not (reason := check_text("The reason", reason)):
            raise ProofdeskError("Give a reason for using this source after all.")
        if url not in {rejected.url for rejected in version.handoff.rejected_sources}:
            raise ProofdeskError("That source is not among the rejected ones.")
        signed = payloads.Reverse(url=url, reason=f"{reason} ({actor_name(by)})")
        job = jobs.enqueue("reverse", jobs.RESEARCH, assignment.pk, payload=signed)
        _note("rejection.reversed", assignment, by, run=job.pk)


def add_source(
    assignment: Assignment, attachment: Attachment, *, new_version: bool = False, by: User | None
) -> None:
    """Capture one more file. A new version takes the place of the latest file of its name."""
    with _steering(assignment, by, Right.WORK):
        check_attachment(attachment)
        for document in unpacked([attachment]):
            _add_document(assignment, document, new_version, by)


def _add_document(assignment: Assignment, attachment: Attachment, new_version: bool, by: User | None) -> None:
    earlier = assignment.uploads.filter(name=attachment.name).order_by("pk").last() if new_version else None
    if earlier and attachment.confidential and not earlier.confidential:
        raise ProofdeskError(f"{attachment.name} is already here, not as confidential. Rename the new file.")
    if earlier:
        url, secret, public_name = earlier.url, earlier.confidential, earlier.public_name
        _attach(assignment, Attachment(attachment.name, attachment.body, secret, public_name, url))
        if not assignment.jobs().filter(stage="recheck", state=Job.State.WAITING).exists():
            jobs.enqueue("recheck", _queue_for(attachment), assignment.pk)
    else:
        url = _attach(assignment, attachment)
    if attachment.confidential:
        Assignment.objects.filter(pk=assignment.pk).update(confidential=True)
    jobs.enqueue("capture", _queue_for(attachment), assignment.pk, payload=payloads.Capture(url=url))
    _note("source.uploaded", assignment, by, replaces=bool(earlier))


def _queue_for(attachment: Attachment) -> str:
    return jobs.DESK if len(attachment.body) < _QUICKLY_READ else jobs.RESEARCH


def request_recheck(assignment: Assignment, *, by: User | None) -> None:
    with _steering(assignment, by, Right.WORK):
        if not assignment.jobs().filter(stage="recheck", state=Job.State.WAITING).exists():
            jobs.enqueue("recheck", jobs.DESK, assignment.pk, payload=payloads.Recheck(everything=True))
            _note("recheck.requested", assignment, by)


@transaction.atomic
def assign_editor(assignment: Assignment, editor: User | None, *, by: User | None) -> None:
    """With no `editor`, its pieces wait for any."""
    require(by, Right.EDIT, assignment)
    if editor and not allowed(editor, Right.APPROVE, assignment):
        raise ProofdeskError(f"{display_name(editor)} cannot approve this assignment’s pieces.")
    assignment = lock(assignment.pk)
    assignment.editor = editor
    assignment.save(update_fields=["editor"])
    assignment.pieces.update(updated_at=timezone.now())
    _note("assignment.reassigned", assignment, by, editor=editor and editor.get_username())


@transaction.atomic
def cancel(assignment: Assignment, *, by: User | None) -> None:
    """Stop the work under way. Finished rounds are kept, and `resume` goes on from them."""
    require(by, Right.WORK, assignment)
    if not jobs.stop(assignment.jobs().filter(state__in=Job.ACTIVE), Job.State.CANCELLED):
        raise ProofdeskError("Nothing is under way.")
    _note("assignment.cancelled", assignment, by)


@transaction.atomic
def resume(assignment: Assignment, *, by: User | None) -> None:
    """Take up what failed or was cancelled."""
    require(by, Right.WORK, assignment)
    stopped = list(assignment.jobs().filter(state__in=Job.STOPPED))
    if not stopped:
        raise ProofdeskError("Nothing has stopped.")
    if not (allowed(by, Right.EDIT) or (stopped := [job for job in stopped if job.stage != "wordpress"])):
        raise PermissionDenied("Only an editor can send a piece to WordPress.")
    jobs.restart(stopped)
    _note("assignment.resumed", assignment, by, runs=[job.pk for job in stopped])


def can_abandon(job: Job, assignment: Assignment) -> bool:
    """Whether the pieces can go on without this stopped step."""
    if job.stage in _NEEDED_FOR_ANY_DRAFT:
        return False
    return not assignment.pieces.filter(current=None).exists()


@transaction.atomic
def abandon(assignment: Assignment, job_id: int, *, by: User | None) -> None:
    require(by, Right.WORK, assignment)
    stopped = assignment.jobs().filter(pk=job_id, state__in=Job.STOPPED)
    job = stopped.first()
    if job is None or not can_abandon(job, assignment) or not jobs.stop(stopped, Job.State.WITHDRAWN):
        raise ProofdeskError("That step cannot be set aside.")
    Referral.objects.filter(pk=payloads.Referred.of(job).referral or 0).update(state=Referral.State.WITHDRAWN)
    if job.stage == "research":  # Its pieces may have waited for it to follow a correction.
        for piece in assignment.pieces.exclude(state=Piece.State.SPIKED):
            jobs.enqueue("align", jobs.DESK, assignment.pk, piece.pk)
    _note("run.abandoned", assignment, by, run=job.pk)


@contextmanager
def _steering(assignment: Assignment, by: User | None, right: Right) -> Iterator[HandoffVersion]:
    require(by, right, assignment)
    with transaction.atomic():
        version = lock(assignment.pk).latest_handoff()
        if version is None:
            raise ProofdeskError("Research has not handed over any evidence yet.")
        yield version


def _attach(assignment: Assignment, attachment: Attachment) -> str:
    upload = assignment.uploads.create(
        url=attachment.url or f"upload://{secrets.token_hex(6)}/{quote(attachment.name, safe='')}",
        name=attachment.name,
        blob_id=Blob.keep(attachment.body),
        confidential=attachment.confidential,
        public_name=attachment.public_name,
    )
    return upload.url


def _note(action: str, assignment: Assignment, by: User | None, **detail: object) -> None:
    audit.record(action, actor_name(by), assignment_id=assignment.pk, **detail)  # type: ignore[arg-type]

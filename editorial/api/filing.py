"""Turning a request for an assignment into an order."""

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from common.brief import Brief
from common.errors import ProofdeskError
from editorial.access import Right, allowed
from editorial.accounts.people import known_as
from editorial.api.requests import NewAssignment
from editorial.filing.orders import MAX_QUESTION, MAX_UPLOAD_BYTES, Attachment, Order
from editorial.filing.pasted import distinct
from research.models import Assignment
from research.validation import validate_handoff
from writing.importing import draft_from_text


def order_from(wanted: NewAssignment, attachments: list[Attachment]) -> Order:
    modes = {
        Assignment.Mode.IMPORT: wanted.handoff is not None,
        Assignment.Mode.CHECK: bool(wanted.draft),
        Assignment.Mode.QUICK: wanted.quick,
    }
    if sum(modes.values()) > 1:
        raise ProofdeskError("Give at most one of handoff, draft and quick.")
    handoff = None if wanted.handoff is None else validate_handoff(wanted.handoff)
    draft = draft_from_text(wanted.draft) if wanted.draft else None
    implied = handoff.assignment_scope if handoff else draft.sentences[0].text if draft else ""
    brief = Brief(
        **wanted.model_dump(include={"words", "form", "audience", "tone", "style_notes"}),
        question=wanted.question.strip() or implied[:MAX_QUESTION],
        subjects=distinct(wanted.subjects),
        sub_questions=distinct(wanted.sub_questions),
        outline=distinct(wanted.outline),
    )
    deadline = wanted.deadline
    if deadline and not 2000 <= deadline.year < 3000:
        raise ProofdeskError(f"The deadline is in the year {deadline.year}.")
    return Order(
        brief,
        urls=[url.strip() for url in wanted.urls],
        attachments=attachments,
        web=wanted.web,
        rounds=wanted.rounds,
        engine=wanted.engine or "",
        mode=next((mode for mode, chosen in modes.items() if chosen), Assignment.Mode.RESEARCH),
        editor=editor_named(wanted.editor) if wanted.editor else None,
        deadline=timezone.make_aware(deadline) if deadline and timezone.is_naive(deadline) else deadline,
        draft=draft,
        handoff=handoff,
    )


def attachment_from(file: UploadedFile, *, confidential: bool = False, public_name: str = "") -> Attachment:
    """One byte past the limit is enough for the order's check to refuse it."""
    return Attachment(file.name or "file", file.read(MAX_UPLOAD_BYTES + 1), confidential, public_name)


def editor_named(name: str) -> User:
    editor = next((person for person in known_as(name) if allowed(person, Right.EDIT)), None)
    if editor is None:
        raise ProofdeskError(f"No editor is known as “{name[:150]}”.")
    return editor

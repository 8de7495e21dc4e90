"""A sample assignment on three fictional companies, run through the real pipeline with the local engine."""

from importlib.resources import files

from django.contrib.auth.models import User

from common import audit, jobs
from common.brief import Brief
from editorial.actions.assignments import file_assignment
from editorial.filing.orders import Attachment, Order
from research.models import Assignment, Blob

BRIEF = Brief(
    question="What do meeting apps do with stored recordings after a user closes an account?",
    subjects=["Fictivox", "Makebelieve Meet", "Notareal Notes"],
    sub_questions=["When are recordings deleted after an account is closed?", "Are copies kept in backups?"],
    outline=["How many people use each app"],
    words=600,
)
EDITED_PAGE = "notareal-notes-help.md"
OLD_WORDS, NEW_WORDS = b"within 14 days", b"within 90 days"


def file_sample(*, by: User | None) -> Assignment:
    pages = sorted((page for page in files(__package__).iterdir() if page.name.endswith(".md")), key=str)
    attachments = [Attachment(page.name, page.read_bytes()) for page in pages]
    order = Order(BRIEF, attachments=attachments, web=False, engine="local", mode=Assignment.Mode.SAMPLE)
    return file_assignment(order, by=by)


def edit_own_page(assignment: Assignment) -> None:
    """Once the first draft is checked, the sample changes a figure on one page and asks for a recheck."""
    if assignment.mode != Assignment.Mode.SAMPLE or assignment.uploads.filter(name=EDITED_PAGE).count() != 1:
        return
    page = assignment.uploads.get(name=EDITED_PAGE)
    edited = bytes(page.blob.body).replace(OLD_WORDS, NEW_WORDS)
    assignment.uploads.create(url=page.url, name=page.name, blob_id=Blob.keep(edited))
    jobs.enqueue("recheck", jobs.DESK, assignment.pk)
    audit.record("sample.page_edited", assignment_id=assignment.pk)

"""Whose a document is and what kind: as the reporter says, or as research would guess."""

from urllib.parse import quote

from django.contrib.auth.models import User

from common import audit
from common.errors import ProofdeskError
from editorial.access import actor_name
from editorial.filing.orders import MAX_ITEM, check_text
from research.models import Assignment
from research.workspace.state import Label

_LARGEST_TO_GUESS = 2 * 2**20
_QUICKLY_READ = (".txt", ".md", ".html", ".htm", ".docx", ".csv", ".vtt", ".srt")


def labels_of(assignment: Assignment) -> dict[str, Label]:
    """By URL. The latest word on each document stands."""
    labels = {row.url: Label(owner=row.owner, kind=row.kind) for row in assignment.labels.order_by("pk")}
    uploads = assignment.uploads.filter(confidential=True).values_list("url", flat=True)
    for url in [*uploads, *assignment.confidential_pages()]:
        labels[url] = labels.get(url, Label()).model_copy(update={"confidential": True})
    return labels


def checked_label(owner: str, kind: str) -> Label:
    owner, kind = " ".join(owner.split()), " ".join(kind.split())
    if kind.istitle() or kind[1:].islower():  # It will stand inside a sentence.
        kind = kind.lower()
    return Label(owner=check_text("The owner", owner, MAX_ITEM), kind=check_text("The kind", kind, 80))


def keep_label(assignment: Assignment, url: str, label: Label, *, by: User | None) -> None:
    if url not in assignment.source_urls and not (
        assignment.uploads.filter(url=url).exists() or assignment.snapshots.filter(url=url).exists()
    ):
        raise ProofdeskError("That document is not one of this assignment’s.")
    row = assignment.labels.create(url=url, owner=label.owner, kind=label.kind, by=by)
    audit.record("document.labelled", actor_name(by), assignment_id=assignment.pk, label=row.pk)


def guess_label(name: str, body: bytes, subjects: list[str]) -> Label:
    """For the filing form, so only of a file that is quickly read. Research judges the rest."""
    from research.capture.unstored import capture_bytes
    from research.documents import Miss
    from research.sources.kinds import kind_of
    from research.sources.ownership import author_of, judge_ownership

    if len(body) > _LARGEST_TO_GUESS or not name.lower().endswith(_QUICKLY_READ):
        return Label()
    capture = capture_bytes(f"upload://held/{quote(name, safe='')}", body)
    if isinstance(capture, Miss):
        return Label()
    kind = kind_of(capture)
    owners = judge_ownership(capture, kind, subjects).owners
    return Label(
        owner=next(iter(owners), "") or author_of(capture, kind) or capture.document.publisher, kind=kind
    )

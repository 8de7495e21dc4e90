"""Pictures of the pages that sources were read from, with the cited words highlighted."""

import hashlib
import re
from collections.abc import Iterable

from django.core.cache import cache

from editorial.review.captured_text import position_of
from research.handoff import Box, Source
from research.models import Assignment, Snapshot
from research.reading.archives import documents_in
from research.reading.outline import SEPARATOR
from research.reading.pdf.pictures import narrowed, picture_of
from research.reading.pdf.process import is_pdf, is_picture

_PAGE = re.compile(rf"(?:^|{SEPARATOR})pages? (\d{{1,5}})(?:–\d+)?$")
_KEPT_SECONDS = 3_600


def page_of(source: Source) -> int | None:
    """The page that can be shown. Evidence that has no anchor names it only in its locator."""
    if source.anchor:
        return source.anchor.boxes[0].page if source.anchor.boxes else None
    named = _PAGE.search(source.locator) if source.snapshot_hash else None
    return int(named[1]) if named else None


def pictures_for(assignment: Assignment, sources: Iterable[Source]) -> dict[str, bytes]:
    """PNGs by source id, for a file that leaves the desk: none of a confidential source."""
    pictures = {}
    for source in sources:
        snapshot = snapshot_to_show(assignment, source) if page_of(source) else None
        is_public = snapshot and not (source.confidential or snapshot.confidential)
        if snapshot and is_public and (picture := picture_for(snapshot, source)):
            pictures[source.source_id] = picture
    return pictures


def snapshot_to_show(assignment: Assignment, source: Source) -> Snapshot | None:
    """The very capture that the source was read from. In any other, its page and boxes mean nothing."""
    snapshots = assignment.snapshots.filter(blob_id=source.snapshot_hash or "").defer("document_json")
    return snapshots.order_by("-confidential").first()


def picture_for(snapshot: Snapshot, source: Source, *, whole: bool = False) -> bytes | None:
    page = page_of(source)
    if page is None:
        return None
    key = hashlib.sha256(
        f"picture {whole} {snapshot.blob_id} {source.model_dump_json()}".encode()
    ).hexdigest()
    if (picture := cache.get(key)) is None and (body := _file_of(snapshot, source)):
        picture = picture_of(body, source.excerpt, _boxes(snapshot, source), page, whole=whole)
        cache.set(key, picture, _KEPT_SECONDS)
    return picture


def _file_of(snapshot: Snapshot, source: Source) -> bytes | None:
    """The capture itself, or the file within it that the locator names."""
    body = bytes(snapshot.blob.body)
    if body.startswith(b"%PDF-") or is_picture(body):
        return body
    for member in documents_in(body, snapshot.url):
        is_cited = not member.path or source.locator.startswith(f"{member.path}{SEPARATOR}")
        if is_cited and (is_pdf(member.body) or is_picture(member.body)):
            return member.body
    return None


def _boxes(snapshot: Snapshot, source: Source) -> list[Box]:
    """A scan's words cannot be found again quickly, so their place is reckoned from the passage's lines."""
    boxes = source.anchor.boxes if source.anchor else []
    if not source.machine_read or not source.anchor or source.anchor.table:
        return boxes
    passages = snapshot.document.passages
    index = position_of(source, passages)
    text = "" if index is None else passages[index].text
    if (start := text.find(source.excerpt)) < 0:
        return boxes
    return narrowed(boxes, start / len(text), (start + len(source.excerpt)) / len(text))

"""An assignment's documents: fetched or uploaded, kept as snapshots, and read once."""

import hashlib
from collections.abc import Callable
from functools import partial
from itertools import islice

from django.db import transaction
from django.db.models.functions import Length

from common import audit, stored
from common.errors import ProofdeskError
from common.stored_model_work import VerdictCache, storable
from common.urls import is_web
from research import library
from research.capture.side_by_side import side_by_side
from research.capture.unstored import capture_bytes
from research.documents import Capture, Document, Miss
from research.fetching import Fetched, Fetcher, Request
from research.fetching.host_turns import SharedTurns
from research.handoff import Claim, Source
from research.models import Assignment, Blob, Snapshot, Upload
from research.reading import Progress
from research.reading.pdf.process import is_pdf

_PAGES_IN_MEMORY = 32
_PASSAGES_IN_MEMORY = 60_000
_SMALL_FILE = 4 * 2**20


class DatabaseStore:
    """With `archive`, an archive's copy may stand in for a dead page. `report` follows long reading."""

    def __init__(
        self,
        assignment: Assignment,
        *,
        archive: bool = False,
        report: Callable[[str], object] = lambda line: None,
    ) -> None:
        self.assignment = assignment
        self.archive = archive
        self.progress = Progress(report, VerdictCache())
        self._documents: dict[str, Document] = {}
        self._secret = assignment.confidential_pages()

    def capture(self, urls: list[str]) -> list[Capture | Miss]:
        found = {url: self._open_upload(url) for url in urls if not is_web(url)}
        web = iter(dict.fromkeys(url for url in urls if is_web(url)))
        with Fetcher(SharedTurns()) as fetcher:
            while batch := list(islice(web, _PAGES_IN_MEMORY)):
                found.update(zip(batch, self._fetch(fetcher, batch), strict=True))
        return [found[url] for url in urls]

    def read_ahead(self, urls: list[str]) -> None:
        """Small PDFs, two at a time: half of the work on each is another process's."""
        uploads = self.assignment.uploads.filter(url__in=urls).annotate(size=Length("blob__body"))
        latest = {upload.url: upload for upload in uploads.order_by("pk")}.values()
        kept = set(self.assignment.snapshots.filter(url__in=urls).values_list("url", "blob_id"))
        unread = [u for u in latest if u.size <= _SMALL_FILE and (u.url, u.blob_id) not in kept]
        pdfs = [upload for upload in unread if is_pdf(bytes(upload.blob.body[:1024]))]
        if len(pdfs) < 2:
            return
        readings = [partial(capture_bytes, u.url, bytes(u.blob.body), "", "") for u in pdfs]
        for upload, capture in zip(pdfs, side_by_side(readings, self.progress), strict=True):
            if isinstance(capture, Capture):
                self._keep(capture, confidential=upload.confidential)

    def document(self, snapshot_hash: str) -> Document:
        if snapshot_hash not in self._documents:
            snapshot = self.assignment.snapshots.filter(blob_id=snapshot_hash).first()
            if snapshot is None:
                raise ProofdeskError(f"This assignment has no snapshot {snapshot_hash[:12]}.")
            return self._remember(snapshot_hash, snapshot.document)
        return self._remember(snapshot_hash, self._documents[snapshot_hash])

    def as_cited(self, source: Source) -> Document | None:
        snapshot = self.assignment.snapshots.filter(blob_id=source.snapshot_hash or "").first()
        return snapshot.document if snapshot else None

    def read_again(self, source: Source) -> Document | None:
        return read_again(self.assignment.snapshots.filter(blob_id=source.snapshot_hash or "").first())

    def earlier_claims(self, query: str, limit: int) -> list[tuple[Claim, Source]]:
        return library.reusable_claims(query, limit, apart_from=self.assignment)

    def as_capture(self, snapshot: Snapshot) -> Capture:
        upload = self.assignment.uploads.filter(url=snapshot.url).last() if snapshot.confidential else None
        return Capture(
            url=snapshot.url,
            final_url=snapshot.final_url,
            snapshot_hash=snapshot.blob_id,
            retrieved_at=snapshot.created_at,
            document=snapshot.document,
            archive_url=snapshot.archive_url or None,
            archived_at=snapshot.archived_at,
            confidential=snapshot.confidential or snapshot.url in self._secret,
            public_name=upload.public_name or None if upload else self._secret.get(snapshot.url),
        )

    def _open_upload(self, url: str) -> Capture | Miss:
        upload = self.assignment.uploads.filter(url=url).order_by("pk").last()
        if upload is None:
            return Miss(url=url, kind="gone", reason="The file was not supplied with this assignment.")
        if snapshot := self.assignment.snapshots.filter(url=url, blob_id=upload.blob_id).first():
            return self.as_capture(snapshot)
        capture = capture_upload(upload, self.progress)
        if isinstance(capture, Miss):
            return capture
        return self.as_capture(self._keep(capture, confidential=upload.confidential))

    def _fetch(self, fetcher: Fetcher, urls: list[str]) -> list[Capture | Miss]:
        live = self.assignment.snapshots.filter(url__in=urls, archive_url="").defer("document_json")
        known = {snapshot.url: snapshot for snapshot in live.order_by("pk")}
        requests = [
            Request(url, known[url].etag, known[url].last_modified) if url in known else Request(url)
            for url in urls
        ]
        captures = []
        for url, reply in zip(urls, fetcher.fetch_all(requests), strict=True):
            capture = reply if isinstance(reply, Miss) else self._read(url, reply, known.get(url))
            dead = isinstance(capture, Miss) and capture.kind == "gone"
            may_ask = self.archive and url not in self._secret
            if dead and may_ask and (copy := fetcher.archived_copy(url)):
                stand_in = self._read(url, copy, None)
                capture = stand_in if isinstance(stand_in, Capture) else capture
            captures.append(capture)
        return captures

    def _read(self, url: str, reply: Fetched, known: Snapshot | None) -> Capture | Miss:
        if known and (reply.not_modified or hashlib.sha256(reply.body).hexdigest() == known.blob_id):
            return self.as_capture(known)
        capture = capture_bytes(url, reply.body, reply.content_type, reply.final_url, self.progress)
        if isinstance(capture, Miss):
            return capture
        if known and _says(known.document) == _says(capture.document):
            return self.as_capture(known)  # Only scripts or markup differ: not worth another copy.
        Blob.keep(reply.body)
        snapshot = self._keep(
            capture,
            confidential=url in self._secret,
            content_type=storable(reply.content_type),
            etag=storable(reply.etag),
            last_modified=storable(reply.last_modified),
            archive_url=reply.archive_url or "",
            archived_at=reply.archived_at,
        )
        return self.as_capture(snapshot)

    @transaction.atomic
    def _keep(self, capture: Capture, **details: object) -> Snapshot:
        snapshot = Snapshot.objects.create(
            assignment=self.assignment,
            url=capture.url,
            final_url=capture.final_url,
            blob_id=capture.snapshot_hash,
            document_json=stored.dump(capture.document),
            **details,
        )
        words = audit.digest(snapshot.url, snapshot.blob_id, snapshot.document_json)
        audit.record("snapshot.stored", assignment_id=self.assignment.pk, snapshot=snapshot.pk, sha256=words)
        snapshot.__dict__["document"] = self._remember(capture.snapshot_hash, capture.document)
        return snapshot

    def _remember(self, snapshot_hash: str, document: Document) -> Document:
        """Keeps the documents last used, up to a number of passages, and always the very last."""
        self._documents.pop(snapshot_hash, None)
        held = len(document.passages) + sum(len(other.passages) for other in self._documents.values())
        while self._documents and held > _PASSAGES_IN_MEMORY:
            held -= len(self._documents.pop(next(iter(self._documents))).passages)
        self._documents[snapshot_hash] = document
        return document


def capture_upload(upload: Upload, progress: Progress) -> Capture | Miss:
    """An email's attachments are left out of it where they were filed as uploads of their own."""
    parts = Upload.objects.filter(assignment_id=upload.assignment_id, url__startswith=f"{upload.url}/")
    return capture_bytes(upload.url, bytes(upload.blob.body), progress=progress, alone=parts.exists())


def read_again(snapshot: Snapshot | None) -> Document | None:
    """A snapshot's bytes as they are read today. The snapshot keeps its own reading."""
    if snapshot is None:
        return None
    body, progress = bytes(snapshot.blob.body), Progress(cache=VerdictCache())
    again = capture_bytes(snapshot.url, body, snapshot.content_type, snapshot.final_url, progress)
    return again.document if isinstance(again, Capture) else None


def _says(document: Document) -> tuple[object, ...]:
    return document.title, document.passages, document.unread

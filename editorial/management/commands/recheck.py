from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common.stored_model_work import VerdictCache
from editorial.management.base import DeskCommand, load_handoff, prepare_desk
from research.capture.rechecking import recheck_sources
from research.capture.store import capture_upload, read_again
from research.capture.unstored import capture_anywhere
from research.documents import Capture, Document, Miss
from research.handoff import Source
from research.models import Snapshot, Upload
from research.reading import Progress


class Command(DeskCommand):
    help = "Fetch a handoff's sources again. A line each: {source_id, access_status, outcome, reason}."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("handoff", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        handoff = load_handoff(options["handoff"])
        prepare_desk()
        for result in recheck_sources(
            handoff.sources, _capture, _as_cited, lambda source: read_again(_snapshot(source))
        ):
            fields = ("source_id", "access_status", "outcome", "reason")
            self.emit({name: getattr(result, name) for name in fields})


def _capture(urls: list[str]) -> list[Capture | Miss]:
    """A file that was uploaded through the site lives only in this desk's database."""
    progress = Progress(cache=VerdictCache())
    uploads = Upload.objects.filter(url__in=urls, url__startswith="upload:").order_by("pk")
    found = {upload.url: capture_upload(upload, progress) for upload in uploads}
    others = [url for url in urls if url not in found]
    found.update(zip(others, capture_anywhere(others, progress), strict=True))
    return [found[url] for url in urls]


def _snapshot(source: Source) -> Snapshot | None:
    return Snapshot.objects.filter(blob_id=source.snapshot_hash or "").first()


def _as_cited(source: Source) -> Document | None:
    snapshot = _snapshot(source)
    return snapshot.document if snapshot else None

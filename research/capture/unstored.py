"""Captures documents without keeping them, for commands that have no assignment."""

import hashlib
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from django.utils import timezone

from common.errors import ProofdeskError
from common.files import read_file
from common.urls import is_web
from research.documents import Capture, Miss
from research.fetching import Fetched, Fetcher, Request
from research.reading import MAX_FILE_BYTES, Progress, Unreadable, read_document
from research.reading.archives import documents_in


def capture_bytes(
    url: str,
    body: bytes,
    content_type: str = "",
    final_url: str = "",
    progress: Progress | None = None,
    *,
    alone: bool = False,
) -> Capture | Miss:
    try:
        document = read_document(
            body, url=final_url or url, content_type=content_type, progress=progress, alone=alone
        )
    except Unreadable as error:
        return Miss(url=url, kind=error.kind, reason=str(error))
    return Capture(
        url=url,
        final_url=final_url or url,
        snapshot_hash=hashlib.sha256(body).hexdigest(),
        retrieved_at=timezone.now(),
        document=document,
    )


def capture_anywhere(urls: list[str], progress: Progress | None = None) -> list[Capture | Miss]:
    """Web pages and this machine's files. Never give it a URL that came through the site."""
    web = [url for url in urls if is_web(url)]
    with Fetcher() as fetcher:
        replies = dict(zip(web, fetcher.fetch_all([Request(url) for url in web]), strict=True))
    return [
        _from_reply(replies[url], progress) if url in replies else _from_file(url, progress) for url in urls
    ]


def _from_reply(reply: Fetched | Miss, progress: Progress | None) -> Capture | Miss:
    if isinstance(reply, Miss):
        return reply
    return capture_bytes(reply.url, reply.body, reply.content_type, reply.final_url, progress)


def _from_file(url: str, progress: Progress | None) -> Capture | Miss:
    if not url.lower().startswith("file:"):
        return Miss(url=url, kind="gone", reason="It is neither a web page nor a file that this desk holds.")
    try:
        return capture_bytes(url, _bytes_at(Path(url2pathname(urlsplit(url).path))), progress=progress)
    except (ProofdeskError, ValueError, OSError) as error:
        return Miss(url=url, kind="gone", reason=str(error))


def _bytes_at(path: Path) -> bytes:
    """A path may lead on into an archive or an email: "records.zip/minutes/May.pdf"."""
    holder = next((parent for parent in path.parents if parent.is_file()), None)
    if holder is None:
        return read_file(path, MAX_FILE_BYTES)
    for member in documents_in(read_file(holder, MAX_FILE_BYTES), holder.name):
        if holder / member.path == path:
            return member.body
    raise ProofdeskError(f"{holder} no longer holds {path.relative_to(holder)}.")

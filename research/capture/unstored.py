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
from research.reading import MAX_DOCUMENT_BYTES, Unreadable, read_document


def capture_bytes(url: str, body: bytes, content_type: str = "", final_url: str = "") -> Capture | Miss:
    try:
        document = read_document(body, url=final_url or url, content_type=content_type)
    except Unreadable as error:
        return Miss(url=url, kind=error.kind, reason=str(error))
    return Capture(
        url=url,
        final_url=final_url or url,
        snapshot_hash=hashlib.sha256(body).hexdigest(),
        retrieved_at=timezone.now(),
        document=document,
    )


def capture_anywhere(urls: list[str]) -> list[Capture | Miss]:
    """Web pages and this machine's files. Never give it a URL that came through the site."""
    web = [url for url in urls if is_web(url)]
    with Fetcher() as fetcher:
        replies = dict(zip(web, fetcher.fetch_all([Request(url) for url in web]), strict=True))
    return [_from_reply(replies[url]) if url in replies else _from_file(url) for url in urls]


def _from_reply(reply: Fetched | Miss) -> Capture | Miss:
    if isinstance(reply, Miss):
        return reply
    return capture_bytes(reply.url, reply.body, reply.content_type, reply.final_url)


def _from_file(url: str) -> Capture | Miss:
    if not url.lower().startswith("file:"):
        return Miss(url=url, kind="gone", reason="It is neither a web page nor a file that this desk holds.")
    try:
        return capture_bytes(url, read_file(Path(url2pathname(urlsplit(url).path)), MAX_DOCUMENT_BYTES))
    except (ProofdeskError, ValueError) as error:
        return Miss(url=url, kind="gone", reason=str(error))

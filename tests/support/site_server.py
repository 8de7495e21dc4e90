"""A website on loopback, whose pages a test sets and changes."""

import json
import mimetypes
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Page:
    """A dict or list is sent as JSON. With `etag` or `last_modified`, conditional requests get a 304."""

    body: str | bytes | dict | list = ""
    status: int = 200
    content_type: str | None = None
    headers: dict = field(default_factory=dict)
    etag: str = ""
    last_modified: str = ""
    delay: float = 0
    raw: Iterable[bytes] | None = None
    """Sent in place of a whole reply, status line included, with `delay` before each piece."""


def redirect(location, status=302):
    return Page(status=status, headers={"Location": location})


@dataclass
class Visit:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes
    at: float

    @property
    def json(self):
        return json.loads(self.body)


class SiteServer:
    """Pages are keyed by path, with or without the query; "*" answers the rest.

    A page is text, bytes, JSON, a Page, or a function from a Visit to one of those.
    """

    def __init__(self, pages=None, delay=0, tls=None):
        self.pages = {} if pages is None else pages
        self.delay = delay
        self.requests = []
        self._tls = tls
        self._closing = threading.Event()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.host = f"127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def url(self, path="/"):
        return f"{'https' if self._tls else 'http'}://{self.host}{path}"

    @property
    def paths(self):
        """What was asked for, in order, robots.txt aside."""
        return [visit.path for visit in self.requests if visit.path != "/robots.txt"]

    def _page(self, target, visit):
        self.requests.append(visit)
        keys = (target, visit.path, unquote(visit.path), "*")
        page = next((self.pages[key] for key in keys if key in self.pages), Page("Not found", 404))
        page = page(visit) if callable(page) else page
        return page if isinstance(page, Page) else Page(page)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, parts = self.server.site, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(parts.query))
        page = site._page(
            self.path, Visit(self.command, parts.path, query, self.headers, body, time.monotonic())
        )
        with suppress(OSError):
            for piece in [self._reply(page, parts.path)] if page.raw is None else page.raw:
                if site._closing.wait(site.delay + page.delay):
                    return
                self.wfile.write(piece)

    do_POST = do_GET

    def _reply(self, page, path):
        body, status = page.body, page.status
        if isinstance(body, dict | list):
            body, kind = json.dumps(body).encode(), "application/json"
        elif isinstance(body, str):
            kind = (
                "text/markdown"
                if path.endswith(".md")
                else "text/plain"
                if path.endswith(".txt")
                else "text/html"
            )
            body, kind = body.encode(), f"{kind}; charset=utf-8"
        else:
            kind = mimetypes.guess_type(path)[0] or "text/html"
        if self._unchanged(page):
            body, status = b"", 304
        headers = {
            "Content-Type": kind if page.content_type is None else page.content_type,
            "Content-Length": str(len(body)),
            "ETag": page.etag,
            "Last-Modified": page.last_modified,
        } | page.headers
        lines = [f"HTTP/1.0 {status} -", *(f"{name}: {value}" for name, value in headers.items() if value)]
        return "\r\n".join([*lines, "", ""]).encode() + body

    def _unchanged(self, page):
        if "If-None-Match" in self.headers:
            return self.headers["If-None-Match"] == page.etag
        return self.headers.get("If-Modified-Since") == page.last_modified

    def log_message(self, *arguments):
        pass

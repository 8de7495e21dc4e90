"""One request to an address that has been checked, bounded in bytes and in time."""

import gzip
import io
import socket
import threading
import time
import zlib
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import httpx
from django.conf import settings
from socksio import SOCKSError

from common.network import Deadline, connection_fault, tls_context, user_agent
from research.fetching.outcomes import FetchFailed, TimedOut, UnknownName

TOTAL_SECONDS = 30.0
LOOK_UP_SECONDS = 10.0
_CONNECT_SECONDS = 8.0
_ACCEPT = "text/html,application/xhtml+xml,application/pdf,text/plain;q=0.9,*/*;q=0.8"


@dataclass(frozen=True)
class Answer:
    status: int
    headers: httpx.Headers
    body: bytes


def resolve(host: str, port: int, seconds: float = LOOK_UP_SECONDS) -> list[str]:
    """Every address of a host. This also turns decimal and octal spellings into ones that can be judged.

    The system's look-up cannot be cut short, so it is left to end in a thread of its own.
    """
    outcome: Future[list[Any]] = Future()

    def look_up() -> None:
        try:
            outcome.set_result(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=look_up, name="look-up", daemon=True).start()
    try:
        answers = outcome.result(max(seconds, 0))
    except UnicodeError:
        raise FetchFailed("refused", "The address is not a valid URL.") from None
    except OSError as error:
        if error.errno == socket.EAI_NONAME:
            raise UnknownName(host) from None
        raise FetchFailed("outage", f"The name {host} could not be looked up just now.") from None
    return list(dict.fromkeys(str(answer[4][0]) for answer in answers))


class Visit:
    """The requests made for one URL. They share an allowance of time, and cookies, which some redirects need.

    A body over `limit` bytes is refused or, with `truncate`, cut there.
    """

    def __init__(self, limit: int, *, truncate: bool = False) -> None:
        self._limit = limit
        self._truncate = truncate
        self._seconds_left = TOTAL_SECONDS
        self._cookies = httpx.Cookies()

    def resolve(self, host: str, port: int) -> list[str]:
        started = time.monotonic()
        try:
            return resolve(host, port, min(LOOK_UP_SECONDS, self._seconds_left))
        finally:
            self._seconds_left -= time.monotonic() - started

    def get(self, url: httpx.URL, addresses: list[str], headers: dict[str, str]) -> Answer:
        """With no `addresses`, the request goes to PROOFDESK_PROXY."""
        if self._seconds_left <= 0:
            raise TimedOut(TOTAL_SECONDS)
        headers = {"User-Agent": user_agent(), "Accept": _ACCEPT, "Accept-Encoding": "gzip"} | headers
        request = httpx.Request("GET", url, headers=headers, cookies=self._cookies)
        started = time.monotonic()
        proxy = None if addresses else _proxy()
        try:
            with (
                Deadline(self._seconds_left) as deadline,
                httpx.HTTPTransport(tls_context(), proxy=proxy) as transport,
            ):
                response = self._open(request, addresses, transport, deadline)
                response.request = request
                self._cookies.extract_cookies(response)
                body = self._read(response) if response.status_code in (200, 203) else b""
                return Answer(response.status_code, response.headers, body)
        except (TimeoutError, httpx.ReadTimeout):
            raise TimedOut(TOTAL_SECONDS) from None
        except httpx.ConnectTimeout:
            raise TimedOut(_CONNECT_SECONDS) from None
        except (httpx.HTTPError, SOCKSError, UnicodeError) as error:
            raise FetchFailed("outage", f"The site could not be read: {connection_fault(error)}.") from None
        finally:
            self._seconds_left -= time.monotonic() - started

    def _open(
        self, request: httpx.Request, addresses: list[str], transport: httpx.HTTPTransport, deadline: Deadline
    ) -> httpx.Response:
        """Dials the address itself, so the name is never resolved again; Host and TLS still use the name.

        A bare transport follows no redirect and reads no proxy variable, and this one serves no other host.
        """

        timeout = {"connect": min(_CONNECT_SECONDS, self._seconds_left / 2), "read": TOTAL_SECONDS}
        if not addresses:
            request.extensions["timeout"] = timeout
            deadline.watch(request)
            return transport.handle_request(request)

        def send(address: str) -> httpx.Response:
            pinned = httpx.Request(
                "GET",
                request.url.copy_with(host=address),
                headers=request.headers,
                extensions={"sni_hostname": request.url.raw_host.decode().rstrip("."), "timeout": timeout},
            )
            deadline.watch(pinned)
            return transport.handle_request(pinned)

        try:
            return send(addresses[0])
        except (httpx.ConnectError, httpx.ConnectTimeout):
            if len(addresses) == 1:
                raise
            return send(addresses[-1])  # Of the other family, IPv4 or IPv6, if there is one.

    def _read(self, response: httpx.Response) -> bytes:
        """Reads raw and unpacks here, as httpx would inflate each chunk without limit."""
        declared = response.headers.get("content-length", "")
        self._check_size(int(declared) if declared.isdecimal() else 0)
        received = io.BytesIO()
        for chunk in response.iter_raw():
            received.write(chunk)
            if received.tell() > self._limit:
                break
        body = received.getvalue()
        for encoding in reversed(response.headers.get_list("content-encoding", split_commas=True)[-2:]):
            self._check_size(len(body))
            body = _unpack(body, encoding.lower(), self._limit + 1)
        self._check_size(len(body))
        return body[: self._limit]

    def _check_size(self, size: int) -> None:
        if size > self._limit and not self._truncate:
            raise FetchFailed(
                "unreadable", f"The page is larger than the limit of {self._limit // 2**20} MB."
            )


def _proxy() -> httpx.Proxy:
    url = settings.PROOFDESK_PROXY
    return httpx.Proxy(url, ssl_context=tls_context() if url.startswith("https:") else None)


def _unpack(body: bytes, encoding: str, at_most: int) -> bytes:
    if encoding in ("br", "zstd", "compress"):
        raise FetchFailed("unreadable", f"The site sent the page compressed with {encoding}, unasked.")
    try:
        if encoding in ("gzip", "x-gzip"):
            return gzip.GzipFile(fileobj=io.BytesIO(body)).read(at_most)
        if encoding == "deflate":
            inflater = zlib.decompressobj()
            body = inflater.decompress(body, at_most)
            if not inflater.eof and len(body) < at_most:
                raise EOFError
    except (OSError, EOFError, zlib.error):
        raise FetchFailed("outage", "The page arrived damaged and could not be unpacked.") from None
    return body

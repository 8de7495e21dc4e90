"""What every outgoing request needs and the HTTP clients lack: a limit on total time, trust, a proxy."""

import math
import socket
import ssl
import threading
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from ipaddress import ip_address
from typing import Any, Self
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi
import httpx
from django.conf import settings
from socksio import SOCKSError


class Deadline:
    """Cuts the connections of the requests it watches once `seconds` have passed.

    A client's own timeout restarts with every byte, so a server that drips its headers or body would
    hold it for ever. Leaving the block after the cut raises TimeoutError, even if the reply looked whole.
    Only new connections are seen: use a client that keeps none from before.
    """

    def __init__(self, seconds: float) -> None:
        self._timer = threading.Timer(seconds, self._cut)
        self._timer.daemon = True
        self._lock = threading.Lock()
        self._sockets: list[socket.socket] = []
        self._passed = False

    def __enter__(self) -> Self:
        self._timer.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._timer.cancel()
        with self._lock:
            while self._sockets:
                self._sockets.pop().close()
        if self._passed:
            raise TimeoutError

    def watch(self, request: Any) -> None:
        """A request hook, for httpx and for the httpx2 under the OpenAI client."""
        request.extensions["trace"] = self._trace

    def _trace(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            with self._lock:
                # A duplicate, because starting TLS detaches the original.
                self._sockets.append(details["return_value"].get_extra_info("socket").dup())
            if self._passed:
                self._cut()

    def _cut(self) -> None:
        with self._lock:
            self._passed = True
            for connection in self._sockets:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)


def tls_context() -> ssl.SSLContext:
    """Trusts the public authorities, those installed on this machine, and PROOFDESK_CA_FILE."""
    return _trusting(settings.PROOFDESK_CA_FILE)


@cache
def _trusting(ca_file: str) -> ssl.SSLContext:
    """Shared, since loading the certificates takes longer than most requests."""
    context = ssl.create_default_context()
    for file in filter(None, (certifi.where(), ca_file)):
        context.load_verify_locations(file)
    return context


def proxy_for(url: str) -> str | None:
    """The proxy for a service that the operator chose: PROOFDESK_PROXY, or else the usual variables'.

    Raises ConnectionError for one that cannot be used, since going round it could be a leak.
    """
    target = httpx.URL(url)
    if is_loopback(target.host) or proxy_bypass(target.netloc.decode()):
        return None
    variables = getproxies()
    if not (proxy := settings.PROOFDESK_PROXY or variables.get(target.scheme) or variables.get("all")):
        return None
    scheme, _, place = proxy.rpartition("://")
    scheme = {"": "http", "socks": "socks5"}.get(scheme.lower(), scheme.lower())
    with suppress(ValueError):
        parts = urlsplit(f"{scheme}://{place}")
        if scheme in ("http", "https", "socks5", "socks5h") and parts.hostname and parts.port != 0:
            return parts.geturl()
    raise ConnectionError(
        "the proxy variable names no HTTP or SOCKS5 proxy; correct it, or set PROOFDESK_PROXY"
    )


def user_agent() -> str:
    contact = quote(settings.PROOFDESK_CONTACT.strip(), safe="@:/?=+ ")
    return f"Proofdesk/1.0 ({contact or 'newsroom research'}) httpx/{httpx.__version__}"


def call_service(method: str, url: str, *, seconds: float, **options: Any) -> httpx.Response:
    """One request to an endpoint that the operator chose, so unguarded. Redirects are not followed.

    Raises ConnectionError, in words fit to show: the library's own can quote a header that holds a key.
    """
    try:
        with (
            Deadline(seconds) as deadline,
            httpx.Client(
                verify=tls_context(),
                timeout=seconds,
                trust_env=False,
                proxy=proxy_for(url),
                headers={"User-Agent": user_agent()},
                event_hooks={"request": [deadline.watch]},
            ) as client,
        ):
            return client.request(method, url, **options)
    except (TimeoutError, httpx.TimeoutException):
        raise ConnectionError(f"no answer within {seconds:g} seconds") from None
    except (httpx.InvalidURL, httpx.UnsupportedProtocol):
        raise ConnectionError("its address is not an http:// or https:// URL") from None
    except (httpx.LocalProtocolError, UnicodeError):
        raise ConnectionError("its address or key holds a character that cannot be sent") from None
    except (httpx.HTTPError, SOCKSError) as error:
        raise ConnectionError(connection_fault(error)) from None


def connection_fault(error: BaseException) -> str:
    """Why a connection failed, as a clause."""
    cause: BaseException | None = error
    while cause:
        match cause:
            case ssl.SSLCertVerificationError():
                return f"its security certificate is not valid ({cause.verify_message.rstrip('.')})"
            case ssl.SSLError():
                return "a secure connection could not be set up"
            case httpx.ProxyError() | SOCKSError():
                return "the proxy did not pass the request on"
            case socket.gaierror():
                return "its name could not be looked up"
            case ConnectionRefusedError():
                return "the connection was refused"
        cause = cause.__cause__ or cause.__context__
    return "the connection failed or broke off"


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a reply asks us to wait, however it says so."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) / per_second):
                return max(seconds, 0)
    try:
        moment = parsedate_to_datetime(headers.get("retry-after", ""))
    except (ValueError, OverflowError):
        return None
    return max((moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)

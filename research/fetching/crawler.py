"""Getting one URL: every hop is guarded, admitted by robots.txt and made in its turn."""

from collections.abc import Callable
from functools import partial

import httpx
from django.conf import settings

from common.network import retry_after
from research.fetching import addresses, robots
from research.fetching.connection import Answer, Visit
from research.fetching.machine_written import is_machine_written
from research.fetching.outcomes import Fetched, FetchFailed, Request, TimedOut, UnknownName, status_failure
from research.fetching.politeness import MAX_CRAWL_DELAY, MAX_RETRY_AFTER, Host, Turns
from research.reading import MAX_DOCUMENT_BYTES

MAX_REDIRECTS = 10
MAX_RETRIES = 2
_REDIRECTS = (301, 302, 303, 307, 308)
_UNSTATED_WAIT = 1.0


class Crawler:
    """Remembers robots.txt files and struggling hosts. Safe to share between threads."""

    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._allowed = addresses.allowed_places(settings.PROOFDESK_FETCH_ALLOW)
        self._hosts: dict[str, Host] = {}
        self._robots: dict[tuple[str, bytes], robots.Robots] = {}
        self._unresolved: set[str] = set()
        self.public_names_resolve = False
        """Proof that the resolver is in touch with the world."""

    def fetch(self, request: Request) -> Fetched:
        url, answer = self._follow(addresses.parse(request.url), Visit(MAX_DOCUMENT_BYTES), request)
        unchanged = answer.status == 304 and bool(request.etag or request.last_modified)
        if answer.status in _REDIRECTS:
            raise FetchFailed("refused", "The page redirects in a circle, too often, or to nowhere.")
        if answer.status not in (200, 203) and not unchanged:
            raise status_failure(answer.status)
        return Fetched(
            request.url,
            str(url),
            answer.body,
            content_type=answer.headers.get("content-type", ""),
            etag=answer.headers.get("etag", request.etag if unchanged else ""),
            last_modified=answer.headers.get("last-modified", request.last_modified if unchanged else ""),
            not_modified=unchanged,
        )

    def is_private(self, text: str) -> bool:
        """In doubt, yes. A name that no longer exists is no doubt: dead sites are the ones wanted."""
        try:
            url = addresses.parse(text)
            if addresses.looks_private(url, self._allowed):
                return True
            self._route(url, Visit(0))
        except FetchFailed as failure:
            return not isinstance(failure, UnknownName)
        return False

    def _follow(self, url: httpx.URL, visit: Visit, request: Request | None) -> tuple[httpx.URL, Answer]:
        """The last URL and its answer. There is no `request` when the URL is that of a robots.txt."""
        answer = self._get(url, visit, request)
        # A date could make a different, older page pass for unchanged, so only the ETag goes further.
        onward = request and Request(request.url, request.etag)
        for _ in range(MAX_REDIRECTS):
            if answer.status not in _REDIRECTS or "location" not in answer.headers:
                break
            try:
                url = addresses.parse(answer.headers["location"], base=url)
                answer = self._get(url, visit, onward)
            except FetchFailed as failure:
                reason = f"The address redirects to one that could not be used. {failure.reason}"
                raise FetchFailed(failure.kind, reason) from None
        return url, answer

    def _get(self, url: httpx.URL, visit: Visit, request: Request | None) -> Answer:
        approved = self._route(url, visit)
        gap = settings.PROOFDESK_FETCH_DELAY
        if request:
            rules = self._robots.setdefault((url.scheme, url.netloc), robots.Robots())
            gap = max(gap, min(rules.admit(url, self._get_robots), MAX_CRAWL_DELAY))
        name = host_name(url)
        host = self._hosts.setdefault(name, Host(name, self._turns))
        return _get_in_turn(host, gap, partial(visit.get, url, approved, _conditions(request)))

    def _get_robots(self, url: httpx.URL) -> Answer:
        return self._follow(url, Visit(robots.MAX_BYTES, truncate=True), None)[1]

    def _route(self, url: httpx.URL, visit: Visit) -> list[str]:
        """The addresses to dial, or none for a page that the proxy is to fetch."""
        if is_machine_written(str(url)):
            raise FetchFailed(
                "refused", "A language model writes this site's pages, so they are not evidence."
            )
        if not settings.PROOFDESK_PROXY or addresses.place(url) in self._allowed:
            return self._approved_addresses(url, visit)
        if url.host not in self._unresolved:
            try:
                self._approved_addresses(url, visit)
                return []
            except FetchFailed as failure:
                if failure.kind == "refused":
                    raise
                self._unresolved.add(url.host)  # Behind a proxy, outside names often do not resolve.
        addresses.check_name(url, self._allowed)
        return []

    def _approved_addresses(self, url: httpx.URL, visit: Visit) -> list[str]:
        host, port = addresses.place(url)
        try:
            found = visit.resolve(host, port)
        except UnknownName as failure:
            if addresses.looks_private(url, self._allowed):  # An intranet's name vanishes with the VPN.
                raise FetchFailed("outage", failure.reason) from None
            raise
        addresses.check(url, found, self._allowed)
        if host not in found and all(map(addresses.is_public, found)):
            self.public_names_resolve = True
        return found


def host_name(url: httpx.URL) -> str:
    """What politeness is counted by: the same for http and https."""
    host, port = addresses.place(url)
    return host if port in (80, 443) else f"{host}:{port}"


def _get_in_turn(host: Host, gap: float, get: Callable[[], Answer]) -> Answer:
    """Waits and asks again when the site says to, unless the wait is long."""
    for retries_left in range(MAX_RETRIES, -1, -1):
        host.wait_turn(gap)
        try:
            answer = get()
        except TimedOut:
            host.strike()
            raise
        wait = retry_after(answer.headers) if answer.status in (429, 503, *_REDIRECTS) else None
        if wait is None and answer.status == 429:
            wait = _UNSTATED_WAIT
        if wait is None or answer.status in _REDIRECTS:
            host.answered()
            host.hold(min(wait or 0, MAX_RETRY_AFTER))
            break
        if wait > MAX_RETRY_AFTER or not retries_left:
            host.strike(wait)
            break
        host.hold(wait)
    return answer


def _conditions(request: Request | None) -> dict[str, str]:
    given = {"If-None-Match": request.etag, "If-Modified-Since": request.last_modified} if request else {}
    return {name: value for name, value in given.items() if value and value.isascii() and value.isprintable()}

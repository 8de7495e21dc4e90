"""A site's robots.txt, with each outcome treated as RFC 9309 says."""

import threading
import time
from collections.abc import Callable

import httpx
from protego import Protego

from research.fetching.connection import Answer
from research.fetching.outcomes import FetchFailed, status_failure

AGENT = "Proofdesk"
MAX_BYTES = 512 * 1024
_KEEP_RULES = 3600.0
_KEEP_FAILURE = 60.0


class Robots:
    """One origin's rules. The first thread that needs them fetches them, while the others wait."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._rules: Protego | FetchFailed | None = None
        self._expires = 0.0

    def admit(self, url: httpx.URL, fetch: Callable[[httpx.URL], Answer]) -> float:
        """Raise if the URL may not be fetched; else return the site's crawl delay."""
        with self._lock:
            if self._rules is None or time.monotonic() > self._expires:
                self._rules = _load(url.join("/robots.txt"), fetch)
                failed = isinstance(self._rules, FetchFailed)
                self._expires = time.monotonic() + (_KEEP_FAILURE if failed else _KEEP_RULES)
            rules = self._rules
        if isinstance(rules, FetchFailed):
            raise FetchFailed(rules.kind, rules.reason)
        if not rules.can_fetch(str(url), AGENT):
            raise FetchFailed("refused", "The site's robots.txt asks programs not to read this page.")
        return rules.crawl_delay(AGENT) or 0.0


def _load(url: httpx.URL, fetch: Callable[[httpx.URL], Answer]) -> Protego | FetchFailed:
    """No file means no rules. A file that may exist but cannot be had forbids everything, for now."""
    try:
        answer = fetch(url)
        if answer.status == 429 or answer.status >= 500:
            raise status_failure(answer.status)
    except FetchFailed as failure:
        reason = f"{failure.reason} Its robots.txt must be read before any page."
        return FetchFailed("refused" if failure.kind == "refused" else "outage", reason)
    return Protego.parse(answer.body.decode("utf-8-sig", errors="replace"))

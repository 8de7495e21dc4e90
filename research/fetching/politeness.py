"""Taking turns at a host, and leaving it alone when it struggles."""

import threading
import time
from typing import Protocol

from research.fetching.outcomes import FetchFailed

MAX_CRAWL_DELAY = 10.0
MAX_RETRY_AFTER = 30.0
MAX_QUEUE_SECONDS = 120.0
MAX_STRIKES = 3
REST_SECONDS = 60.0


class Turns(Protocol):
    def reserve(self, host: str, gap: float) -> float:
        """Take the host's next turn, and put the one after it `gap` seconds later. Returns the wait."""


class LocalTurns:
    """Turns among the threads of one process."""

    def __init__(self) -> None:
        self._next: dict[str, float] = {}
        self._lock = threading.Lock()

    def reserve(self, host: str, gap: float) -> float:
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._next.get(host, now))
            self._next[host] = turn + gap
            return turn - now


class Host:
    """One fetcher's dealings with one host."""

    def __init__(self, name: str, turns: Turns) -> None:
        self._name = name
        self._turns = turns
        self._lock = threading.Lock()
        self._held_until = 0.0
        self._resting_until = 0.0
        self._strikes = 0

    def wait_turn(self, gap: float) -> None:
        if self._strikes >= MAX_STRIKES and time.monotonic() < self._resting_until:
            raise FetchFailed("outage", "Not tried: the site kept timing out or asking to be left alone.")
        wait = self._turns.reserve(self._name, gap)
        if wait > MAX_QUEUE_SECONDS:
            raise FetchFailed(
                "outage", "Not tried: too many other pages of this site are waiting their turn."
            )
        time.sleep(max(wait, self._held_until - time.monotonic(), 0))

    def hold(self, seconds: float) -> None:
        """Put off everyone's next request. Holds asked for at the same time overlap; they do not add up."""
        with self._lock:
            now = time.monotonic()
            extra = now + seconds - max(now, self._held_until)
            self._held_until = max(self._held_until, now + seconds)
        if extra > 0:
            self._turns.reserve(self._name, extra)

    def strike(self, rest: float = 0) -> None:
        """A timeout or a “not now”. One may be the page's fault; several in a row are the host's."""
        with self._lock:
            self._strikes += 1
            self._resting_until = time.monotonic() + max(rest, REST_SECONDS)

    def answered(self) -> None:
        with self._lock:
            self._strikes = 0

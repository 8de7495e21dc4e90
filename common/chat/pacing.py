"""Keeping a process's calls to one model within its limit on tokens a minute, and within a shared window."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

MINUTE = 60.0


class Pacer:
    """A provider counts a call's prompt and its cap on the reply when the call begins, and so does this."""

    def __init__(self) -> None:
        self.limit = 0
        """Tokens a minute, as the endpoint stated it; else 0."""
        self.finished = 0
        """Calls answered so far, by which a waiting call sees that work advances."""
        self._changed = threading.Condition()
        self._owed = 0.0
        self._reckoned = time.monotonic()
        self._closed_until = 0.0
        self._running = 0
        self._held = 0
        self._width: float | None = None

    @contextmanager
    def turn(self, tokens: int, limit: int, shared_window: int) -> Iterator[None]:
        """Waits until the call may begin. Calls under way together stay within `shared_window`, if given."""
        with self._changed:
            while (wait := self._wait(tokens, limit or self.limit, shared_window)) != 0:
                self._changed.wait(wait)
            self._owed += tokens
            self._running += 1
            self._held += tokens
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._held -= tokens
                self._changed.notify_all()

    def answered(self) -> None:
        with self._changed:
            self.finished += 1
            if self._width:
                self._width += 1 / self._width

    def refused(self, tokens: int, wait: float) -> None:
        """After a 429 every call waits, and they come back one at a time."""
        with self._changed:
            self._owed = max(self._owed - tokens, 0)
            self._closed_until = max(self._closed_until, time.monotonic() + wait)
            self._width = 1

    def _wait(self, tokens: int, limit: int, shared_window: int) -> float | None:
        """In seconds; None for as long as another call takes."""
        now = time.monotonic()
        self._owed = max(self._owed - (now - self._reckoned) * (limit or self._owed) / MINUTE, 0)
        self._reckoned = now
        crowded = shared_window and self._held + tokens > shared_window
        if self._running and (crowded or (self._width and self._running >= int(self._width))):
            return None
        excess = self._owed + min(tokens, limit) - limit
        return max(self._closed_until - now, excess / limit * MINUTE if limit and excess >= 1 else 0, 0)

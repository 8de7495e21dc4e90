"""Long reading: saying how far it has come, stopping when it is cancelled, and going on from there."""

import hashlib
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from common.local_models import Cache

_SECONDS_BETWEEN_REPORTS = 1


@dataclass
class Progress:
    tell: Callable[[str], object] = lambda line: None
    """Raises if the work has been cancelled. Readers let that pass, and clean up in `finally`."""
    cache: Cache | None = None
    name: str = ""
    digest: str = ""
    _told_at: float | None = None

    def on(self, name: str, body: bytes) -> "Progress":
        """The same, for one file."""
        digest = hashlib.sha256(body).hexdigest() if self.cache is not None else ""
        return replace(self, name=name or "a document", digest=digest, _told_at=None)

    def report(self, where: str) -> None:
        """`where` is "page 12 of 300" or "minute 4 of 52". It is cheap enough to call for every page."""
        now = time.monotonic()
        if self._told_at is None or now - self._told_at >= _SECONDS_BETWEEN_REPORTS:
            self._told_at = now
            self.tell(f"Reading {self.name}: {where}")

    def recall(self, step: str) -> Any:
        """What an earlier reading of this file kept for the step, or None."""
        key = self._key(step)
        return None if self.cache is None else self.cache.get_many([key]).get(key)

    def keep(self, step: str, result: Any) -> None:
        """`step` names the work, its model and its place. `result` is a JSON value other than None."""
        if self.cache is not None:
            self.cache.set_many({self._key(step): result})

    def step(self, step: str, work: Callable[[], Any]) -> Any:
        """The result of slow work, which is done once however often the reading is started."""
        if (result := self.recall(step)) is None:
            self.keep(step, result := work())
        return result

    def _key(self, step: str) -> str:
        return hashlib.sha256(json.dumps(["reading", self.digest, step]).encode()).hexdigest()

"""Visits sources again, and says of each whether its passage still stands."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from common.urls import is_web
from research.documents import Capture, Document, Miss, Passage
from research.handoff import AccessStatus, Source
from research.staleness.history import History

Outcome = Literal["same", "changed", "removed", "gone", "outage", "refused", "unreadable"]

_PAGES_AT_ONCE = 64
_MISSES = {
    "gone": "The page is gone.",
    "outage": "A temporary outage: the passage could not be checked this time.",
    "refused": "The page can no longer be opened.",
    "unreadable": "The page can no longer be read.",
}


@dataclass(frozen=True)
class Result:
    source_id: str
    outcome: Outcome
    reason: str
    current_text: str = ""
    capture: Capture | None = None
    passage: Passage | None = None

    @property
    def access_status(self) -> AccessStatus:
        if self.outcome == "same":
            return "available"
        return "changed" if self.outcome in ("changed", "removed") else "unavailable"


def recheck_sources(
    sources: list[Source],
    capture: Callable[[list[str]], list[Capture | Miss]],
    as_cited: Callable[[Source], Document | None],
    read_again: Callable[[Source], Document | None] = lambda source: None,
) -> list[Result]:
    """One result a source, in order. Each page is asked for once, and no model is used.

    `as_cited` gives the document that an excerpt was cut from, if it was kept. `read_again` gives those
    same bytes as they are read today.
    """
    by_url: dict[str, list[Source]] = {}
    results = {}
    for source in sources:
        if source.reporting:
            results[source.source_id] = Result(source.source_id, "same", "A reporter’s record has no page.")
        else:
            by_url.setdefault(source.url, []).append(source)
    web = [url for url in by_url if is_web(url)]
    batches = [web[start : start + _PAGES_AT_ONCE] for start in range(0, len(web), _PAGES_AT_ONCE)]
    for batch in batches + [[url] for url in by_url if not is_web(url)]:  # A file may be very large.
        for url, page in zip(batch, capture(batch), strict=True):
            results.update({r.source_id: r for r in _compare(by_url[url], page, as_cited, read_again)})
    return [results[source.source_id] for source in sources]


def _compare(
    sources: Iterable[Source],
    page: Capture | Miss,
    as_cited: Callable[[Source], Document | None],
    read_again: Callable[[Source], Document | None],
) -> Iterator[Result]:
    if isinstance(page, Miss):
        yield from (Result(s.source_id, page.kind, f"{_MISSES[page.kind]} {page.reason}") for s in sources)
        return
    histories: dict[str | None, History] = {}
    for source in sources:
        if (cited := source.snapshot_hash) not in histories:
            histories[cited] = History(
                page.document,
                partial(as_cited, source),
                partial(read_again, source),
                has_same_bytes=cited == page.snapshot_hash,
            )
        found = histories[cited].compare(source)
        if found.state == "same":
            yield Result(source.source_id, "same", found.reason)
        else:
            yield Result(source.source_id, found.state, found.reason, found.current_text, page, found.passage)

"""Visits sources again, and says of each whether its passage still stands."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from research.documents import Capture, Document, Miss, Passage
from research.handoff import AccessStatus, Source
from research.staleness import Comparer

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
) -> list[Result]:
    """One result a source, in order. Each page is asked for once, and no model is used.

    `as_cited` gives the document that an excerpt was cut from, if it was kept.
    """
    by_url: dict[str, list[Source]] = {}
    for source in sources:
        by_url.setdefault(source.url, []).append(source)
    urls = list(by_url)
    results = {}
    for start in range(0, len(urls), _PAGES_AT_ONCE):
        batch = urls[start : start + _PAGES_AT_ONCE]
        for url, page in zip(batch, capture(batch), strict=True):
            results.update({result.source_id: result for result in _compare(by_url[url], page, as_cited)})
    return [results[source.source_id] for source in sources]


def _compare(
    sources: Iterable[Source], page: Capture | Miss, as_cited: Callable[[Source], Document | None]
) -> Iterator[Result]:
    if isinstance(page, Miss):
        yield from (Result(s.source_id, page.kind, f"{_MISSES[page.kind]} {page.reason}") for s in sources)
        return
    comparers: dict[str | None, Comparer] = {}
    for source in sources:
        if (cited := source.snapshot_hash) not in comparers:
            earlier = None if cited == page.snapshot_hash else as_cited(source)
            comparers[cited] = Comparer(page.document, earlier=earlier)
        found = comparers[cited].compare(source.excerpt, source.context, locator=source.locator)
        if found.state == "same":
            yield Result(source.source_id, "same", found.reason or "The passage is unchanged.")
        else:
            yield Result(source.source_id, found.state, found.reason, found.current_text, page, found.passage)

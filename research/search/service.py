"""The interface of a search service, and what its implementations share."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol

from common.errors import ProofdeskError
from common.network import call_service, retry_after
from common.urls import is_web, page_key
from research.fetching.machine_written import is_machine_written

SECONDS = 20.0
MAX_RETRIES = 2
MAX_WAIT = 10.0
UNSTATED_WAIT = 1.0
MAX_QUERY_CHARACTERS = 399
_MAX_TEXT = 1000


@dataclass(frozen=True)
class Hit:
    url: str
    title: str
    snippet: str
    despite: str = field(default="", compare=False)
    """Why the services ahead of the one that found it failed, if any did."""


class SearchFailed(ProofdeskError):
    """The search did not run, so nothing may be concluded from it."""


class SearchService(Protocol):
    @property
    def name(self) -> str: ...

    def search(self, query: str, limit: int) -> list[Hit]:
        """Best first. An empty list means that the service looked and found nothing."""


def shorten(query: str, *, characters: int = MAX_QUERY_CHARACTERS, words: int = 50) -> str:
    """Cut between words, if the language has spaces."""
    query = " ".join(query.encode(errors="ignore").decode().split()[:words])
    if len(query) <= characters:
        return query
    whole_words = query[: characters + 1].rpartition(" ")[0]
    return whole_words if len(whole_words) > characters // 2 else query[:characters]


def ask(name: str, method: str, url: str, *, advice: Mapping[int, str], **options: Any) -> Any:
    """The service's JSON reply. `advice` says what each of its error statuses means."""
    for retries_left in range(MAX_RETRIES, -1, -1):
        try:
            reply = call_service(method, url, seconds=SECONDS, **options)
        except ConnectionError as error:
            raise SearchFailed(f"{name} could not be reached: {error}.") from None
        wait = UNSTATED_WAIT if (stated := retry_after(reply.headers)) is None else stated
        if reply.status_code != 429 or wait > MAX_WAIT or not retries_left:
            break
        time.sleep(wait)
    if reply.status_code != 200:
        meaning = {429: "It is limiting how often it is searched.", **advice}.get(reply.status_code, "")
        raise SearchFailed(f"{name} did not run the search (HTTP {reply.status_code}). {meaning}".strip())
    with reading(name):
        return reply.json()


@contextmanager
def reading(name: str) -> Iterator[None]:
    """A reply of the wrong shape is a failed search, not an empty one."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError):
        raise SearchFailed(f"{name} answered with something other than search results.") from None


def hits(results: Iterable[Mapping[str, Any]], limit: int, *, snippet: str, url: str = "url") -> list[Hit]:
    """Each web page once. `url` and `snippet` are the service's names for those fields."""
    pages: dict[str, Hit] = {}
    for result in results:
        if is_web(address := result.get(url) or "") and not is_machine_written(address):
            hit = Hit(address, _plain(result.get("title")), _plain(result.get(snippet)))
            pages.setdefault(page_key(address), hit)
    return list(pages.values())[:limit]


def _plain(text: str | None) -> str:
    return " ".join((text or "").replace("\0", " ").encode(errors="replace").decode().split())[:_MAX_TEXT]

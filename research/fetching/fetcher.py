"""Fetching many URLs at once, sharing the threads fairly among their hosts."""

from collections import defaultdict, deque
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Self

from django.conf import settings
from django.db import connections

from research.documents import Miss
from research.fetching import addresses, archive
from research.fetching.crawler import Crawler, host_name
from research.fetching.outcomes import Fetched, FetchFailed, Request, UnknownName
from research.fetching.politeness import LocalTurns, Turns

MAX_THREADS = 24
MAX_BATCH_BYTES = 512 * 2**20
_PER_HOST = 2
_PER_HOST_WITHOUT_DELAY = 6
_LOCAL_TURNS = LocalTurns()


class Fetcher:
    """Keep one for a whole piece of work: it remembers each site's robots.txt."""

    def __init__(self, turns: Turns | None = None) -> None:
        self._crawler = Crawler(_LOCAL_TURNS if turns is None else turns)
        self._pool = ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="fetch")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def fetch_all(self, requests: list[Request]) -> list[Fetched | Miss]:
        """An outcome for each request, in order. A request given twice is made once."""
        outcomes = self._run(list(dict.fromkeys(requests)))
        return [self._result(request, outcomes[request]) for request in requests]

    def archived_copy(self, url: str) -> Fetched | None:
        """The Wayback Machine's latest copy. The archive is never told of a private URL."""
        if not settings.PROOFDESK_ARCHIVE_URL or self._crawler.is_private(url):
            return None
        if not (copy := archive.latest_copy(url)):
            return None
        [page] = self.fetch_all([Request(copy.raw_url)])
        # The archive may redirect to a capture of another date, which is then the one to cite.
        if isinstance(page, Miss) or not (copy := archive.copy_at(page.final_url)):
            return None
        return Fetched(
            url, url, page.body, page.content_type, archive_url=copy.url, archived_at=copy.captured_at
        )

    def _run(self, requests: list[Request]) -> dict[Request, Fetched | FetchFailed]:
        """Each host has a few requests in the pool's queue at a time, so a slow one holds few threads."""
        waiting: defaultdict[str, deque[Request]] = defaultdict(deque)
        for request in requests:
            waiting[_host_of(request)].append(request)
        finished: SimpleQueue[tuple[str, Request, Future[Fetched | FetchFailed]]] = SimpleQueue()

        def fetch(request: Request) -> Fetched | FetchFailed:
            if room <= 0:
                return FetchFailed("outage", "Not tried: too much has been downloaded in one go.")
            try:
                return self._crawler.fetch(request)
            except FetchFailed as failure:
                failure.__context__ = None  # With the traceback, it would keep a refused body in memory.
                return failure.with_traceback(None)
            finally:
                connections.close_all()  # Taking a turn may have opened one for this thread.

        def start_next(host: str) -> None:
            if waiting[host]:
                request = waiting[host].popleft()
                future = self._pool.submit(fetch, request)
                future.add_done_callback(lambda done: finished.put((host, request, done)))

        room = MAX_BATCH_BYTES
        for _ in range(_PER_HOST if settings.PROOFDESK_FETCH_DELAY else _PER_HOST_WITHOUT_DELAY):
            for host in waiting:
                start_next(host)
        outcomes: dict[Request, Fetched | FetchFailed] = {}
        while len(outcomes) < len(requests):
            host, request, future = finished.get()
            outcomes[request] = outcome = future.result()
            room -= len(outcome.body) if isinstance(outcome, Fetched) else 0
            start_next(host)
        return outcomes

    def _result(self, request: Request, outcome: Fetched | FetchFailed) -> Fetched | Miss:
        if isinstance(outcome, Fetched):
            return outcome
        if isinstance(outcome, UnknownName) and self._crawler.public_names_resolve:
            return Miss(url=request.url, kind="gone", reason=f"No site has the name {outcome.host} now.")
        return Miss(url=request.url, kind=outcome.kind, reason=outcome.reason)


def _host_of(request: Request) -> str:
    try:
        return host_name(addresses.parse(request.url))
    except FetchFailed:
        return ""

"""Reading two files at once, while everything that touches the database stays on the caller's thread."""

import queue
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from research.reading import Progress

Result = TypeVar("Result")
_Call = tuple[Future[Any], Callable[[Any], Any], Any]

_AT_ONCE = 2


@dataclass
class _RelayedCache:
    get_many: Callable[[Any], Any]
    set_many: Callable[[Any], Any]


def side_by_side(readings: Sequence[Callable[[Progress], Result]], progress: Progress) -> list[Result]:
    """Each reading's result, in order. What `progress` raises, on a cancellation, stops them all."""
    calls: queue.SimpleQueue[_Call | None] = queue.SimpleQueue()

    def relayed(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def call(argument: Any) -> Any:
            reply: Future[Any] = Future()
            calls.put((reply, function, argument))
            return reply.result()

        return call

    kept = progress.cache
    cache = None if kept is None else _RelayedCache(relayed(kept.get_many), relayed(kept.set_many))
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        results = [pool.submit(reading, Progress(relayed(progress.tell), cache)) for reading in readings]
        for result in results:
            result.add_done_callback(lambda _: calls.put(None))
        call = None
        try:
            while not all(result.done() for result in results):
                if call := calls.get():
                    reply, function, argument = call
                    reply.set_result(function(argument))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            # A reading stops when its next call is refused.
            while not all(result.done() for result in results):
                if call:
                    call[0].cancel()
                with suppress(queue.Empty):
                    call = calls.get(timeout=1)
    return [result.result() for result in results]

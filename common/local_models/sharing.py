"""One copy of each model for a process, and one model running at a time."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

Network = TypeVar("Network")

_running = threading.Lock()
_next_in_line = threading.Lock()
_loaded: dict[tuple[object, str], Any] = {}


def loaded(kind: Callable[[str], Network], name: str) -> Network:
    """Call it during a turn."""
    if (kind, name) not in _loaded:
        _loaded[kind, name] = kind(name)
    return _loaded[kind, name]


@contextmanager
def turn() -> Iterator[None]:
    """One model runs at a time, as each uses every core. A waiting thread goes before one that just ran."""
    with _next_in_line:
        _running.acquire()
    try:
        yield
    finally:
        _running.release()

"""Extracting the next pages of a file while the last is laid out."""

from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from typing import Any, NamedTuple

from research.reading.pdf.process import Extraction

_PAGES_AHEAD = 3


class Extracted(NamedTuple):
    report: dict[str, Any] | None
    crashed: bool


def extract_pages(readers: Sequence[Extraction], count: int) -> Generator[Extracted, None, None]:
    """Each page in order, from the readers in turn. Close it before the readers."""
    lanes = [(ThreadPoolExecutor(1), reader) for reader in readers]
    turns = zip(range(1, count + 1), cycle(lanes))
    asked = (lane.submit(_extract, reader, number) for number, (lane, reader) in turns)
    try:
        coming = deque(islice(asked, _PAGES_AHEAD * len(lanes)))
        while coming:
            page = coming.popleft().result()
            coming.extend(islice(asked, 1))
            yield page
    finally:
        for wait in (False, True):  # No lane may begin a page while another is waited for.
            for lane, _ in lanes:
                lane.shutdown(wait, cancel_futures=True)


def _extract(reader: Extraction, number: int) -> Extracted:
    before = reader.crashes
    return Extracted(reader.ask("read", number=number), crashed=reader.crashes > before)

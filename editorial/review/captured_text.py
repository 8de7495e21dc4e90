"""Finding a passage in the text of a snapshot, to show it where it stood."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from research.documents import Passage
from research.handoff import Source
from research.models import Assignment, Snapshot

PASSAGES_A_PAGE = 400
_AROUND = 6
_ROWS_AROUND = 3


@dataclass(frozen=True)
class Surroundings:
    source: Source
    snapshot: Snapshot | None
    passage: Passage | None
    """None if the captured text does not hold the excerpt, as can happen with imported evidence."""
    nearby: list[Passage]


def surroundings_of(assignment: Assignment, source: Source) -> Surroundings:
    snapshot = assignment.snapshot_of(source)
    passages = snapshot.document.passages if snapshot else []
    index = position_of(source, passages)
    if index is None:
        return Surroundings(source, snapshot, None, [])
    around = _ROWS_AROUND if passages[index].anchor.table else _AROUND
    return Surroundings(
        source, snapshot, passages[index], passages[max(0, index - around) : index + around + 1]
    )


def position_of(source: Source, passages: list[Passage]) -> int | None:
    """Of the passages that hold the excerpt, the one in the cited place."""
    wanted = _bare(source.excerpt)
    if source.anchor and source.anchor.start is not None:
        index = bisect_right(passages, source.anchor.start, key=lambda passage: passage.anchor.start or 0) - 1
        if index >= 0 and wanted in _bare(passages[index].full_text):
            return index
    holding = [index for index, passage in enumerate(passages) if wanted in _bare(passage.full_text)]
    return max(
        holding,
        key=lambda index: (
            passages[index].full_text == source.context,
            passages[index].locator == source.locator,
        ),
        default=None,
    )


def _bare(text: str) -> str:
    return re.sub(r"\W+", "", text.casefold())

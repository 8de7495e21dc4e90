"""Finding a passage in the text of a snapshot, to show it where it stood."""

import re
from dataclasses import dataclass

from research.documents import Passage
from research.handoff import Source
from research.models import Assignment, Snapshot

PASSAGES_A_PAGE = 400
_AROUND = 6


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
    return Surroundings(
        source, snapshot, passages[index], passages[max(0, index - _AROUND) : index + _AROUND + 1]
    )


def position_of(source: Source, passages: list[Passage]) -> int | None:
    """Of the passages that hold the excerpt, the one in the cited place."""
    wanted = _bare(source.excerpt)
    holding = [index for index, passage in enumerate(passages) if wanted in _bare(passage.full_text)]
    return max(
        holding,
        key=lambda index: (
            passages[index].full_text == source.context,
            passages[index].locator == source.locator,
        ),
        default=None,
    )


def matching_passages(assignment: Assignment, query: str, limit: int = 15) -> list[tuple[Snapshot, Passage]]:
    """The passages of each source's newest snapshot that share the most telling words with the query."""
    terms = {word[:6] for word in re.findall(r"\w+", query.casefold())[:60]}
    newest = dict(assignment.snapshots.order_by("pk").values_list("url", "pk"))
    found = []
    for snapshot in assignment.snapshots.filter(pk__in=newest.values()).iterator(chunk_size=10):
        for passage in snapshot.document.passages:
            text = f"{snapshot.document.title} {passage.full_text}".casefold()
            if shared := terms & {word[:6] for word in re.findall(r"\w+", text)}:
                found.append((shared, snapshot, passage))
    rarity = {term: 1 / (1 + sum(term in shared for shared, _, _ in found)) ** 0.5 for term in terms}
    found.sort(key=lambda match: -sum(rarity[term] for term in match[0]))
    return [(snapshot, passage) for _, snapshot, passage in found[:limit]]


def _bare(text: str) -> str:
    return re.sub(r"\W+", "", text.casefold())

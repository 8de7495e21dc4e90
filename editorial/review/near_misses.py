"""The unused passages that come nearest to filling a gap."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from research.documents import Passage
from research.models import Assignment, Snapshot, WorkspaceVersion

MOST_SHOWN = 5


@dataclass(frozen=True)
class Nearby:
    snapshot_id: int
    url: str
    title: str
    passage: Passage
    confidential: bool

    @property
    def id(self) -> str:
        return f"{self.snapshot_id}-{self.passage.id}"


def nearest_passages(assignment: Assignment, gap: str) -> list[Nearby]:
    latest = assignment.workspaces.order_by("number").values_list("pk", "created_at").last()
    return _by_gap(*latest).get(gap, []) if latest else []


@lru_cache(maxsize=256)
def _by_gap(version_id: int, created_at: object) -> dict[str, list[Nearby]]:
    """Remembered, as a workspace version never changes and opening its documents is slow."""
    version = WorkspaceVersion.objects.get(pk=version_id)
    workspace = version.workspace
    captures = Snapshot.objects.filter(assignment=version.assignment_id).order_by("pk")
    used = {(source.snapshot_hash, source.context) for source in workspace.sources}
    wanted = defaultdict(list)
    for rank, miss in enumerate(workspace.near_misses):
        wanted[miss.url, miss.snapshot_hash].append((rank, miss))
    found = []
    for (url, sha256), misses in wanted.items():
        if snapshot := captures.filter(url=url, blob=sha256).first():
            passages = {passage.id: passage for passage in snapshot.document.passages}
            for rank, miss in misses:
                if (passage := passages.get(miss.passage_id)) and (sha256, passage.full_text) not in used:
                    nearby = Nearby(snapshot.pk, url, snapshot.document.title, passage, snapshot.confidential)
                    found.append((rank, miss.gap, nearby))
    by_gap = defaultdict(list)
    for _, gap, nearby in sorted(found, key=lambda entry: entry[0]):
        by_gap[gap].append(nearby)
    return {gap: nearest[:MOST_SHOWN] for gap, nearest in by_gap.items()}

"""Which cited passages this desk has itself seen on their pages."""

from collections.abc import Iterable
from functools import cache
from itertools import groupby
from operator import attrgetter

from research.handoff import Source
from research.models import Assignment, Snapshot
from research.staleness import Comparer


def sighted(assignment: Assignment, sources: Iterable[Source]) -> dict[str, Source]:
    """By id, the sources that one of our captures bears out, each with that capture's hash and paragraph.

    Another tool's word for what a page said, and when, is not taken: an imported excerpt counts from our
    first capture that holds it.
    """
    if assignment.mode != Assignment.Mode.IMPORT:
        return {source.source_id: source for source in sources if assignment.snapshot_of(source)}

    seen = {}
    by_url = attrgetter("url")
    for url, cited in groupby(sorted(sources, key=by_url), by_url):
        captures = list(assignment.snapshots.filter(url=url).defer("document_json").order_by("pk"))
        seen.update(_sighted_on_page(cited, captures))
    return seen


def _sighted_on_page(sources: Iterable[Source], captures: list[Snapshot]) -> dict[str, Source]:
    @cache
    def comparer(snapshot: Snapshot) -> Comparer:
        return Comparer(snapshot.document)

    seen = {}
    for source in sources:
        for snapshot in sorted(captures, key=lambda capture: capture.blob_id != source.snapshot_hash):
            found = comparer(snapshot).compare(source.excerpt, source.context, locator=source.locator)
            if found.state == "same" and found.passage:
                ours = {"snapshot_hash": snapshot.blob_id, "retrieved_at": snapshot.created_at}
                context = source.context or found.passage.full_text
                seen[source.source_id] = source.model_copy(update=ours | {"context": context})
                break
    return seen

"""Finding, among an assignment's captured sources, the passages that might back a sentence."""

import logging

from common.english.names import labelled_with, names, without_names
from common.english.tokens import stems
from research.documents import Passage
from research.models import Assignment, Snapshot

_OWN_DOCUMENT = 2
"""How many times more a passage weighs in a document of a subject that the sentence names."""


def matching_passages(assignment: Assignment, query: str, limit: int = 15) -> list[tuple[Snapshot, Passage]]:
    """Searches each source's newest snapshot by keyword, as the web process loads no model."""
    import bm25s  # With numpy it takes 25 MB, which most web processes never need.

    logging.getLogger("bm25s").setLevel(logging.WARNING)  # It sets itself to DEBUG.
    stored = assignment.latest_workspace()
    owners = {page.url: page.owners for page in stored.workspace.pages} if stored else {}
    named = [name for name in (stored.workspace.subjects if stored else []) if names(query, name)]
    newest = dict(assignment.snapshots.order_by("pk").values_list("url", "pk"))
    snapshots = assignment.snapshots.filter(pk__in=newest.values()).order_by("pk")
    found = [(s, p) for s in snapshots for p in s.document.passages if p.text not in p.locator]
    texts = [stems(passage.full_text) for _, passage in found]
    terms = stems(without_names(query, named)) or stems(query)
    if not (terms and any(texts)):
        return []
    index = bm25s.BM25()
    index.index(texts, show_progress=False)

    def weight(snapshot: Snapshot) -> int:
        label = " ".join(owners.get(snapshot.url) or [snapshot.document.title, snapshot.url])
        return _OWN_DOCUMENT if any(labelled_with(label, name) for name in named) else 1

    weights = {snapshot.pk: weight(snapshot) for snapshot in snapshots}
    scored = [(score * weights[m[0].pk], m) for score, m in zip(index.get_scores(terms), found, strict=True)]
    return [match for score, match in sorted(scored, key=lambda pair: -pair[0])[:limit] if score > 0]

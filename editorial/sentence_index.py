"""Keeps the rows that link each wording of a sentence to its records and their captured passages.

The migration that fills the rows calls this too, with its own classes, so tables are reached only
through the piece, and no method of a model is used.
"""

from collections import defaultdict
from functools import cache
from typing import Any

from common import stored
from common.english.tokens import flat
from common.stored_model_work import storable
from research.documents import Document, Passage
from research.handoff import Handoff, Source
from writing.draft import Draft, Sentence

Link = tuple[str, str, str]
"""A record's id, a source's id and the hash of its capture."""


def index_revision(piece: Any, number: int, draft: Draft, handoff: Handoff) -> None:
    """Call it for each revision in turn. Only sentences whose words or evidence changed get new rows."""
    linked: dict[int, list[Link]] = defaultdict(list)
    places = {}
    standing = piece.citations.filter(wording__until=None).order_by("pk")
    fields = ("wording", "claim_id", "source_id", "snapshot_hash", "snapshot", "passage_id")
    for wording, claim_id, source_id, sha256, snapshot, passage_id in standing.values_list(*fields):
        linked[wording].append((claim_id, source_id, sha256))
        if snapshot:
            places[source_id, sha256] = snapshot, passage_id
    rows = piece.wordings.filter(until=None).values_list("pk", "sentence_id", "text")
    ended = {(sentence_id, text, *linked[pk]): pk for pk, sentence_id, text in rows}

    cited, sources = handoff.sources_by_claim(), handoff.sources_by_id()
    new: list[tuple[Sentence, list[Link]]] = []
    for sentence in draft.sentences:
        links = [
            (key, source.source_id, source.snapshot_hash or "")
            for key in sentence.claim_ids
            for source in cited.get(key, [])
        ]
        if ended.pop((sentence.id, storable(sentence.text), *links), None) is None:
            new.append((sentence, links))
    piece.wordings.filter(pk__in=ended.values()).update(until=number)

    wordings = piece.wordings.bulk_create(
        piece.wordings.model(
            piece=piece, sentence_id=s.id, text=storable(s.text), search_text=flat(s.text), since=number
        )
        for s, _ in new
    )
    locate, citations = _Locator(piece).locate, []
    for wording, (_, links) in zip(wordings, new, strict=True):
        for claim_id, source_id, sha256 in links:
            if (source_id, sha256) not in places:
                places[source_id, sha256] = locate(sources[source_id])
            snapshot, passage_id = places[source_id, sha256]
            citation = piece.citations.model(
                piece=piece,
                wording=wording,
                claim_id=claim_id,
                source_id=source_id,
                snapshot_hash=sha256,
                snapshot_id=snapshot,
                passage_id=passage_id,
            )
            citations.append(citation)
    piece.citations.bulk_create(citations)


class _Locator:
    def __init__(self, piece: Any) -> None:
        self.snapshots = piece.assignment.snapshots.order_by("pk")
        self.passages = cache(self._passages)

    def locate(self, source: Source) -> tuple[int | None, str]:
        """The capture that the excerpt was cut from, or our first of its page, and the passage in it."""
        ids = self.snapshots.values_list("pk", flat=True)
        snapshot = ids.filter(blob=source.snapshot_hash or "").first() or ids.filter(url=source.url).first()
        if snapshot is None:
            return None, ""
        holding = [passage for passage in self.passages(snapshot) if source.excerpt in passage.full_text]
        if not holding:
            words = flat(source.excerpt)
            holding = [passage for passage in self.passages(snapshot) if words in flat(passage.full_text)]

        def likeness(passage: Passage) -> tuple[bool, ...]:
            return (
                passage.anchor == source.anchor,
                passage.locator == source.locator,
                passage.full_text == source.context,
            )

        best = max(holding, key=likeness, default=None)
        return snapshot, best.id if best else ""

    def _passages(self, snapshot: int) -> list[Passage]:
        text = self.snapshots.values_list("document_json", flat=True).get(pk=snapshot)
        return stored.load(Document, text).passages

"""From an approved sentence back to its records, passages and snapshots."""

from dataclasses import dataclass
from typing import Any

from django.http import Http404

from editorial.models import Approval, Decision
from research.handoff import Claim, Source
from research.models import Snapshot
from writing.draft import Sentence


@dataclass(frozen=True)
class Citation:
    source: Source
    snapshot: Snapshot | None
    """None for imported evidence whose page was never captured."""
    passage_id: str
    rechecked: dict[str, Any]
    """What the approval's recheck found."""


@dataclass(frozen=True)
class Trail:
    sentence: Sentence
    records: list[tuple[Claim, list[Citation]]]
    decisions: list[Decision]


def trail_of(approval: Approval, sentence_id: str) -> Trail:
    revision = approval.revision
    sentence = revision.draft.by_id().get(sentence_id)
    if sentence is None:
        raise Http404("The approved revision has no such sentence.")
    handoff = revision.handoff_version.handoff
    claims, sources = handoff.claims_by_id(), handoff.sources_by_claim()
    records = [
        (claims[key], [_citation(approval, source) for source in sources[key]])
        for key in sentence.claim_ids
        if key in claims
    ]
    earlier = revision.piece.decisions.filter(created_at__lte=approval.created_at)
    decisions = [
        decision
        for decision in earlier.select_related("by", "undone_by").order_by("pk")
        if decision.finding and sentence_id in decision.finding.sentence_ids
    ]
    return Trail(sentence, records, decisions)


def _citation(approval: Approval, source: Source) -> Citation:
    snapshot = approval.revision.piece.assignment.snapshot_of(source)
    passages = snapshot.document.passages if snapshot else []
    holding = [passage for passage in passages if source.excerpt in passage.full_text]
    passage = next((p for p in holding if p.locator == source.locator), holding[0] if holding else None)
    rechecked = approval.recheck.results.get(source.source_id, {})
    return Citation(source, snapshot, passage.id if passage else "", rechecked)

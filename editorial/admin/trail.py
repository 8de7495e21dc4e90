"""From an approved sentence back to its records and passages, and to all that was done about it."""

from dataclasses import dataclass, replace
from typing import Any

from django.http import Http404

from editorial.models import Approval, Check, Citation, Piece, Referral, Wording
from editorial.review.timeline import Entry, of_referral, timeline_of
from research.handoff import Claim, Source
from writing.clearances import Clearance
from writing.draft import Sentence


@dataclass(frozen=True)
class Cited:
    source: Source
    place: Citation | None
    rechecked: dict[str, Any]
    """What the approval's recheck found."""


@dataclass(frozen=True)
class Trail:
    sentence: Sentence
    records: list[tuple[Claim, list[Cited]]]
    entries: list[Entry]
    """Up to the approval. `words` is set where the sentence read differently."""
    clearances: list[Clearance]
    lapse: str
    """Why the approval no longer stands, or nothing."""
    renewal: Approval | None
    """A later approval, which stands, of a revision that still has the sentence."""


def trail_of(approval: Approval, sentence_id: str) -> Trail:
    revision = approval.revision
    sentence = revision.draft.by_id().get(sentence_id)
    if sentence is None:
        raise Http404("The approved revision has no such sentence.")
    piece, handoff = revision.piece, revision.handoff_version.handoff
    rows = piece.wordings.filter(sentence_id=sentence_id, since__lte=revision.number).order_by("since")
    wordings = list(rows.prefetch_related("citations"))
    citations = Citation.objects.filter(wording__in=wordings[-1:]).select_related("snapshot")
    places = {citation.source_id: citation for citation in citations.defer("snapshot__document_json")}
    claims, sources, results = handoff.claims_by_id(), handoff.sources_by_claim(), approval.recheck.results
    records = [
        (claims[key], [Cited(s, places.get(s.source_id), results.get(s.source_id, {})) for s in sources[key]])
        for key in sentence.claim_ids
        if key in claims
    ]
    lineage = {citation.claim_id for wording in wordings for citation in wording.citations.all()}
    lineage |= {key for claim, _ in records for key in claim.replaces}
    entries = [
        replace(entry, words="") if entry.words == sentence.text else entry
        for entry in _entries(piece, sentence_id, wordings, lineage)
        if entry.at <= approval.created_at
    ]
    check = Check.objects.filter(revision=revision).first()
    clearances = [c for c in check.clearances if c.sentence_id == sentence_id] if check else []
    return Trail(sentence, records, entries, clearances, _lapse(approval), _renewal(approval, sentence_id))


def _lapse(approval: Approval) -> str:
    piece = approval.revision.piece
    if piece.current_id == approval.revision_id:
        return "" if approval.stands else f"The piece has been reopened: {piece.get_state_display().lower()}."
    later = piece.revisions.defer("draft_json").get(number=approval.revision.number + 1)
    return (
        f"On {later.created_at:%d %B %Y}, revision {later.number} replaced the approved one: {later.cause}."
    )


def _renewal(approval: Approval, sentence_id: str) -> Approval | None:
    piece = approval.revision.piece
    if piece.state != Piece.State.APPROVED or not piece.wordings.filter(sentence_id=sentence_id, until=None):
        return None
    return Approval.objects.filter(revision=piece.current_id).exclude(pk=approval.pk).first()


def _entries(piece: Piece, sentence_id: str, wordings: list[Wording], lineage: set[str]) -> list[Entry]:
    """`lineage` is every record that the sentence has cited, and those that they replaced."""
    starts = {wording.since for wording in wordings}
    elsewhere = Referral.objects.filter(piece__assignment=piece.assignment_id, kind=Referral.Kind.REJECT)
    done = [*timeline_of(piece), *map(of_referral, elsewhere.exclude(piece=piece).select_related("by"))]

    def as_it_read(entry: Entry) -> str:
        if entry.revision is None:
            return entry.words if entry.sentence_ids == [sentence_id] else ""
        return next((wording.text for wording in wordings if wording.stands_in(entry.revision)), "")

    entries = [
        replace(entry, words=as_it_read(entry))
        for entry in done
        if sentence_id in entry.sentence_ids or lineage & set(entry.claim_ids) or entry.result in starts
    ]
    made = piece.revisions.filter(number__in=starts).select_related("by").defer("draft_json")
    revisions, text = {revision.number: revision for revision in made}, ""
    for wording in wordings:
        step = revisions[wording.since]
        what = "Written" if not text else "Reworded" if wording.text != text else "Evidence changed"
        text = wording.text
        entries.append(
            Entry(step, step.created_at, step.by, what, step.cause, revision=step.number, words=text)
        )
    decided = {entry.result: entry.at for entry in entries if entry.result}

    def when(entry: Entry) -> tuple[Any, bool]:
        """A decision is stored after the revision that it makes, and is read before it."""
        made = entry.kind == "revision"
        return decided.get(entry.revision or 0, entry.at) if made else entry.at, made

    return sorted(entries, key=when)

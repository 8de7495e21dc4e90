"""The stage that rechecks sources: before approval, on demand, and on a schedule after approval."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from common import audit
from common.errors import ProofdeskError
from common.jobs import Store, Superseded
from common.models import Job
from editorial import notices, payloads
from editorial.actions.approval import approve
from editorial.models import Notice, Piece
from editorial.review.verified_passages import sighted
from editorial.revisions import fresh_piece, lock, note_event
from editorial.stages.equipment import bare_kit, kit_for
from editorial.stages.evidence import follow_evidence, hand_over, to_amend
from research import engine, library
from research.capture.rechecking import Result, recheck_sources
from research.capture.store import DatabaseStore
from research.engine import SourceChange
from research.handoff import Handoff, Source
from research.models import Assignment, Recheck, WorkspaceVersion
from research.workspace.state import Workspace

# A site that stays down through this many rechecks in a row, over this long, counts as gone.
OUTAGE_RECHECKS, OUTAGE_SPAN = 3, timedelta(hours=24)


def recheck(job: Job) -> Store:
    assignment, asked = Assignment.objects.get(pk=job.assignment_id), payloads.Recheck.of(job)
    base = assignment.workspaces.latest("number")
    handoff = assignment.handoffs.latest("number").handoff
    sources = handoff.sources if asked.everything else _cited_sources(assignment, handoff)
    seen = sighted(assignment, sources)
    dated = {s.source_id for s in sources if s.archived_at and _same_capture(s, seen.get(s.source_id))}
    live = [seen.get(source.source_id, source) for source in sources if source.source_id not in dated]
    earlier = list(assignment.rechecks.order_by("-pk")[:200])
    documents = DatabaseStore(assignment, report=bare_kit(job, assignment).report)
    results = [
        _judge_outage(r, earlier)
        for r in recheck_sources(live, documents.capture, documents.as_cited, documents.read_again)
    ]

    changes = [
        SourceChange(r.source_id, r.access_status, r.reason, r.current_text, r.capture, r.passage)
        for source, r in zip(live, results, strict=True)
        if r.outcome != "outage"
        and (r.access_status, r.current_text) != (source.access_status, source.current_text or "")
    ]
    workspace, trouble = _amended(job, assignment, base, changes) if changes else (None, "")
    outcomes = {r.source_id: {"outcome": r.outcome, "reason": r.reason} for r in results}
    outcomes |= {key: {"outcome": "archived", "reason": "A dated copy is cited."} for key in dated}

    def store() -> None:
        if lock(assignment.pk).handoffs.latest("number").handoff != handoff:
            raise Superseded
        if workspace:
            hand_over(assignment, workspace, base, "A source changed", job)
        visit = assignment.rechecks.create(results=outcomes)
        library.confirm_claims(assignment, handoff, {r.source_id for r in results if r.outcome == "same"})
        counts = Counter(result.outcome for result in results)
        audit.record(
            "sources.rechecked", assignment_id=assignment.pk, recheck=visit.pk, outcomes=dict(counts)
        )
        if workspace or assignment.pieces.filter(current=None).exists():
            follow_evidence(assignment)
        if all(result.outcome == "same" for result in results):
            about_sources = (notices.Topic.APPROVAL, notices.Topic.SOURCES)
            Notice.objects.filter(piece__assignment=assignment, topic__in=about_sources).delete()
        for piece in assignment.pieces.all() if trouble else []:
            notices.tell(piece, notices.Topic.SOURCES, trouble)
        if asked.approver:
            _approve_if_sound(
                fresh_piece(job.piece_id), visit, asked.seen, User.objects.get(pk=asked.approver)
            )

    return store


def _same_capture(source: Source, seen: Source | None) -> bool:
    return seen is not None and seen.snapshot_hash == source.snapshot_hash


def _amended(
    job: Job, assignment: Assignment, base: WorkspaceVersion, changes: list[SourceChange]
) -> tuple[Workspace, str]:
    """A change is recorded even if the model or search is down. The second value then tells the desk."""
    workspace = to_amend(assignment, base)
    try:
        return engine.apply_recheck(workspace, changes, kit_for(job, assignment)), ""
    except ProofdeskError as error:
        trouble = f"A source has changed. New evidence was sought only in the documents at hand. {error}"
        return engine.apply_recheck(workspace, changes, bare_kit(job, assignment)), trouble


def _cited_sources(assignment: Assignment, handoff: Handoff) -> list[Source]:
    """Behind the claims that a living piece cites, and behind those offered in their place."""
    pieces = assignment.pieces.exclude(state=Piece.State.SPIKED).select_related("current")
    cited = {key for piece in pieces if piece.current for key in piece.current.draft.cited_claim_ids()}
    claims = [claim for claim in handoff.claims if claim.claim_id in cited or cited & set(claim.replaces)]
    wanted = {key for claim in claims for key in claim.source_ids}
    return [source for source in handoff.sources if source.source_id in wanted]


def _judge_outage(result: Result, earlier: list[Recheck]) -> Result:
    if result.outcome != "outage":
        return result
    failures = []
    for visit in earlier:
        outcome = visit.results.get(result.source_id, {}).get("outcome")
        if outcome not in (None, "outage", "gone"):
            break
        failures += [visit.created_at] if outcome else []
    if len(failures) + 1 < OUTAGE_RECHECKS or timezone.now() - failures[-1] < OUTAGE_SPAN:
        return result
    return replace(result, outcome="gone", reason=f"The site has not answered since {failures[-1]:%d %B %Y}.")


def _approve_if_sound(piece: Piece, visit: Recheck, seen: int, by: User) -> None:
    try:
        approve(piece, visit, seen=seen, by=by)
    except (ProofdeskError, PermissionDenied) as refusal:
        notices.tell(piece, notices.Topic.APPROVAL, f"Not approved. {refusal}", to=by)
        note_event("approval.refused", piece, recheck=visit.pk)

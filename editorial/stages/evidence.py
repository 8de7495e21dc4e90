"""Stages that gather evidence. Each ends in a new workspace, and most in a new handoff version."""

from common import audit, jobs
from common.errors import ProofdeskError
from common.jobs import Store
from common.models import Job
from editorial import payloads
from editorial.actions.approval import reopen_undermined
from editorial.documents.labels import labels_of
from editorial.filing.quick import quick_draft
from editorial.models import Piece, Referral
from editorial.review.verified_passages import sighted
from editorial.revisions import add_revision, fresh_piece, lock, save_piece
from editorial.stages.equipment import bare_kit, chat_for, kit_for
from research import engine
from research.capture.store import DatabaseStore
from research.documents import Miss
from research.engine import FollowUp, Kit
from research.models import Assignment, HandoffVersion, WorkspaceVersion
from research.workspace.state import ResearchStopped, Workspace
from research.workspace.versions import store_handoff, store_workspace
from writing.checks import statements
from writing.draft import Draft


def research_round(job: Job) -> Store:
    """One round. The job queues its successor until the workspace is finished."""
    assignment, base = _starting_point(job)
    workspace = (
        _with_new_files(assignment, base.workspace) if base else _opened(assignment, assignment.rounds)
    )
    if workspace.finished and (more := payloads.Research.of(job).more):
        workspace = engine.extend(workspace, more)
    try:
        workspace = engine.run_round(workspace, kit_for(job, assignment))
    except ResearchStopped as stopped:
        kept = stopped.workspace
        raise jobs.Interrupted(stopped, lambda: store_workspace(lock(assignment.pk), kept, base)) from stopped

    def store() -> None:
        if workspace.finished:
            hand_over(assignment, workspace, base, "Research", job)
            follow_evidence(assignment)
        else:
            store_workspace(lock(assignment.pk), workspace, base)
            jobs.enqueue("research", jobs.RESEARCH, assignment.pk)
        audit.record("research.round", assignment_id=assignment.pk, round=workspace.rounds_done, run=job.pk)

    return store


def quick_summary(job: Job) -> Store:
    assignment, base = _starting_point(job)
    kit, chat = kit_for(job, assignment), chat_for(job, assignment, "writer")
    workspace = engine.run_round(_opened(assignment, rounds=0 if chat else 1), kit)
    draft = None
    if chat:
        workspace, draft = quick_draft(workspace, kit, assignment.brief, chat=chat)
    return lambda: _store_with_draft(job, assignment, workspace, base, draft, "Quick summary")


def match_draft(job: Job) -> Store:
    """Find, in its own sources, the evidence for an article that a person wrote."""
    assignment, base = _starting_point(job)
    kit = kit_for(job, assignment)
    draft = payloads.Match.of(job).draft
    workspace = engine.run_round(_opened(assignment, rounds=0), kit)
    workspace, found = engine.evidence_for(workspace, statements(draft, workspace.subjects), kit)
    cited = [s.model_copy(update={"claim_ids": ids}) for s, ids in zip(draft.sentences, found, strict=True)]
    draft = draft.model_copy(update={"sentences": cited})
    return lambda: _store_with_draft(job, assignment, workspace, base, draft, "The reporter’s draft")


def import_handoff(job: Job) -> Store:
    """Nothing is written from another tool's evidence until it has been checked against its sources."""
    assignment, base = _starting_point(job)
    handoff = payloads.Import.of(job).handoff
    workspace = engine.from_handoff(assignment.brief, handoff, kit_for(job, assignment))

    def store() -> None:
        hand_over(assignment, workspace, base, "Imported", job)
        jobs.enqueue("recheck", jobs.DESK, assignment.pk, payload=payloads.Recheck(everything=True))

    return store


def follow_up(job: Job) -> Store:
    """Answer a referral. The pieces are then patched by `align`."""
    assignment, base = _starting_point(job)
    asked = payloads.FollowUp.of(job)
    referrals = Referral.objects.filter(pk=asked.referral or 0, state=Referral.State.OUT)
    referral = referrals.first()
    if referral is None or base is None:
        return lambda: None
    workspace, found = _answer(asked, referral, to_amend(assignment, base), kit_for(job, assignment))

    def store() -> None:
        lock(assignment.pk)
        if referrals.exists():  # It may have been undone meanwhile.
            hand_over(assignment, workspace, base, referral.get_kind_display(), job)
            answer = payloads.Align(referral=referral.pk, found=found)
            jobs.enqueue("align", jobs.DESK, assignment.pk, referral.piece_id, answer)
            follow_evidence(assignment, apart_from=referral.piece_id)

    return store


def reverse_rejection(job: Job) -> Store:
    assignment, base = _starting_point(job)
    if base is None:
        raise ProofdeskError("Research has not begun.")
    asked, kit = payloads.Reverse.of(job), kit_for(job, assignment)
    workspace = engine.reverse_rejection(to_amend(assignment, base), asked.url, asked.reason, kit)

    def store() -> None:
        hand_over(assignment, workspace, base, "A rejection was reversed", job)
        follow_evidence(assignment)

    return store


def capture_source(job: Job) -> Store:
    store = bare_kit(job, Assignment.objects.get(pk=job.assignment_id)).store
    [capture] = store.capture([payloads.Capture.of(job).url])
    if isinstance(capture, Miss):
        raise ProofdeskError(capture.reason)
    return lambda: None


def hand_over(
    assignment: Assignment, workspace: Workspace, base: WorkspaceVersion | None, cause: str, job: Job
) -> HandoffVersion:
    store_workspace(lock(assignment.pk), workspace, base)
    version = store_handoff(assignment, engine.to_handoff(workspace), cause, job)
    reopen_undermined(assignment, version)
    return version


def to_amend(assignment: Assignment, base: WorkspaceVersion) -> Workspace:
    """Conflicts are sought only in a finished workspace, so one whose research was set aside is that."""
    researching = assignment.jobs().filter(stage="research", state__in=Job.ACTIVE + Job.STOPPED).exists()
    workspace = _with_new_files(assignment, base.workspace)
    return workspace if researching else workspace.model_copy(update={"finished": True})


def follow_evidence(assignment: Assignment, apart_from: int | None = None) -> None:
    """Have every living piece written from, or brought into line with, the latest handoff."""
    latest = assignment.handoffs.order_by("number").values_list("pk", flat=True).last()
    pieces = assignment.pieces.exclude(state=Piece.State.SPIKED).exclude(pk=apart_from or 0)
    for piece_id, version in pieces.values_list("pk", "current__handoff_version"):
        if version is None and not assignment.jobs().filter(stage="write", piece_id=piece_id).exists():
            jobs.enqueue("write", jobs.DESK, assignment.pk, piece_id)
        elif version not in (None, latest):
            jobs.enqueue("align", jobs.DESK, assignment.pk, piece_id)


def _starting_point(job: Job) -> tuple[Assignment, WorkspaceVersion | None]:
    assignment = Assignment.objects.get(pk=job.assignment_id)
    return assignment, assignment.latest_workspace()


def _opened(assignment: Assignment, rounds: int) -> Workspace:
    return _with_new_files(
        assignment, engine.start(assignment.brief, supplied=[], web=assignment.web, rounds=rounds)
    )


def _with_new_files(assignment: Assignment, workspace: Workspace) -> Workspace:
    return workspace.model_copy(update={"supplied": _supplied(assignment), "labels": labels_of(assignment)})


def _supplied(assignment: Assignment) -> list[str]:
    uploads = assignment.uploads.order_by("pk").values_list("url", flat=True)
    return list(dict.fromkeys([*assignment.source_urls, *uploads]))


def _store_with_draft(
    job: Job,
    assignment: Assignment,
    workspace: Workspace,
    base: WorkspaceVersion | None,
    draft: Draft | None,
    cause: str,
) -> None:
    version = hand_over(assignment, workspace, base, cause, job)
    if draft:
        piece = fresh_piece(job.piece_id)
        add_revision(piece, draft, cause, job=job, handoff_version=version)
        save_piece(piece)
    follow_evidence(assignment)


def _answer(
    asked: payloads.FollowUp, referral: Referral, workspace: Workspace, kit: Kit
) -> tuple[Workspace, list[str]]:
    assignment = referral.piece.assignment
    if referral.kind == Referral.Kind.PASSAGE:
        capture = DatabaseStore(assignment).as_capture(assignment.snapshots.get(pk=asked.snapshot))
        workspace, claim_id = engine.adopt_passage(
            workspace, capture, asked.passage, subject="", kit=kit, gap=asked.gap
        )
        return workspace, [claim_id]
    standing = {claim.claim_id for claim in workspace.claims}
    claim_ids = [key for key in referral.claim_ids if key in standing]
    if referral.kind == Referral.Kind.ARCHIVE:
        seen = sighted(assignment, (s for s in workspace.sources if s.access_status == "unavailable"))
        sources = [seen.get(source.source_id, source) for source in workspace.sources]
        workspace = workspace.model_copy(update={"sources": sources})
        for claim_id in claim_ids:
            workspace = engine.cite_archive_copy(workspace, claim_id)
        return workspace, []
    if referral.claim_ids and not claim_ids:
        return workspace, []  # Another referral has withdrawn them already.
    claim_ids += [key for key in asked.about if key in standing]
    request = FollowUp(
        kind=referral.kind, claim_ids=claim_ids, question=referral.question, note=referral.note
    )
    return engine.follow_up(workspace, request, kit)

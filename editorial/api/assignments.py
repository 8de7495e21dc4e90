"""Filing and following assignments."""

# Ninja declares a parameter in its default.
# ruff: noqa: B008

from ninja import File, Form, Query, Router, Status, UploadedFile
from ninja.errors import HttpError

from common.errors import ProofdeskError
from editorial.access import load_assignment, readable
from editorial.actions import assignments
from editorial.api.filing import attachment_from, order_from
from editorial.api.gate import Caller
from editorial.api.replies import AssignmentList, AssignmentSummary, Progress
from editorial.api.requests import NewAssignment
from editorial.models import Piece
from research.handoff import Handoff
from research.models import Assignment

router = Router(tags=["Assignments"])


@router.post("/assignments", response={201: Progress})
def file_assignment(request: Caller, body: NewAssignment) -> Status:
    """Starts research, imports a handoff, or checks a person's draft. The work goes on in the background."""
    return Status(201, Progress.of(assignments.file_assignment(order_from(body, []), by=request.auth)))


@router.post("/assignments/with-files", response={201: Progress})
def file_assignment_with_files(
    request: Caller,
    assignment: str = Form(..., description="A NewAssignment, as JSON."),
    files: list[UploadedFile] = File([]),
    confidential_files: list[UploadedFile] = File(
        [], description="Never sent to a search or a remote model."
    ),
) -> Status:
    """The same, as a multipart form. Repeat a part for several files."""
    if unknown := {*request.FILES, *request.POST} - {"assignment", "files", "confidential_files"}:
        raise ProofdeskError(
            f"The part “{min(unknown)}” is not one of assignment, files and confidential_files."
        )
    wanted = NewAssignment.model_validate_json(assignment)
    attachments = [attachment_from(file) for file in files] + [
        attachment_from(file, confidential=True, public_name=wanted.public_name)
        for file in confidential_files
    ]
    filed = assignments.file_assignment(order_from(wanted, attachments), by=request.auth)
    return Status(201, Progress.of(filed))


@router.get("/assignments", response=AssignmentList)
def list_assignments(
    request: Caller,
    state: Piece.State | None = Query(None, description="Only those with a piece in this state."),
    before: int | None = Query(None, description="Only those with a lower id."),
    limit: int = Query(50, ge=1, le=200),
) -> AssignmentList:
    """Those that you may read, newest first."""
    rows = readable(request.auth, Assignment.objects.order_by("-pk"), "")
    if state:
        rows = rows.filter(pk__in=Piece.objects.filter(state=state).values("assignment"))
    if before is not None:
        rows = rows.filter(pk__lt=before)
    found = list(rows.select_related("reporter", "editor").prefetch_related("pieces")[: limit + 1])
    items = [AssignmentSummary.of(assignment) for assignment in found[:limit]]
    return AssignmentList(items=items, next_before=items[-1].id if len(found) > limit else None)


@router.get("/assignments/{int:assignment_id}", response=Progress)
def follow_assignment(request: Caller, assignment_id: int) -> Progress:
    """Ask every second or two until `state` is no longer `working`."""
    return Progress.of(load_assignment(request.auth, assignment_id))


@router.post("/assignments/{int:assignment_id}/cancel", response=Progress)
def cancel_assignment(request: Caller, assignment_id: int) -> Progress:
    """Stops the work under way. Finished rounds are kept."""
    assignment = load_assignment(request.auth, assignment_id)
    assignments.cancel(assignment, by=request.auth)
    return Progress.of(assignment)


@router.post("/assignments/{int:assignment_id}/resume", response=Progress)
def resume_assignment(request: Caller, assignment_id: int) -> Progress:
    """Takes up what failed or was cancelled."""
    assignment = load_assignment(request.auth, assignment_id)
    assignments.resume(assignment, by=request.auth)
    return Progress.of(assignment)


@router.post("/assignments/{int:assignment_id}/recheck", response={202: Progress})
def recheck_sources(request: Caller, assignment_id: int) -> Status:
    """Visits the sources again. A passage that has changed becomes a `stale` finding."""
    assignment = load_assignment(request.auth, assignment_id)
    assignments.request_recheck(assignment, by=request.auth)
    return Status(202, Progress.of(assignment))


@router.get("/assignments/{int:assignment_id}/handoff", response=Handoff, exclude_none=True)
def read_handoff(
    request: Caller,
    assignment_id: int,
    version: int | None = Query(None, description="By default the latest."),
) -> Handoff:
    """The evidence: claims, their passages, gaps and rejected sources."""
    versions = load_assignment(request.auth, assignment_id).handoffs.order_by("number")
    found = versions.last() if version is None else versions.filter(number=version).first()
    if found is None:
        raise HttpError(404, "Research has not handed over that evidence yet.")
    return found.handoff

"""Stores each new state of an assignment's workspace and handoff beside the earlier ones."""

from common import audit, stored
from common.jobs import Superseded
from common.models import Job
from research import library
from research.handoff import Handoff
from research.models import Assignment, HandoffVersion, WorkspaceVersion
from research.validation import validate_handoff
from research.workspace.state import Workspace


def store_workspace(assignment: Assignment, workspace: Workspace, base: WorkspaceVersion | None) -> None:
    """`base` is the version that the work started from. The caller holds the assignment's lock."""
    number = base.number if base else 0
    if assignment.workspaces.filter(number__gt=number).exists():
        raise Superseded
    if base is None or base.workspace != workspace:
        assignment.workspaces.create(number=number + 1, workspace_json=stored.dump(workspace))


def store_handoff(assignment: Assignment, handoff: Handoff, cause: str, job: Job) -> HandoffVersion:
    """Raises InvalidHandoff, so that no writer ever sees one. An unchanged handoff keeps its version."""
    validate_handoff(handoff.model_dump(mode="json"))
    latest = assignment.latest_handoff()
    if latest and latest.handoff == handoff:
        return latest
    version = assignment.handoffs.create(
        number=latest.number + 1 if latest else 1,
        cause=cause,
        job=job,
        handoff_json=handoff.model_dump_json(),
    )
    library.index_claims(assignment, handoff)
    audit.record(
        "handoff.stored",
        assignment_id=assignment.pk,
        version=version.number,
        run=job.pk,
        claims=len(handoff.claims),
        gaps=len(handoff.coverage_gaps),
        sha256=audit.digest(version.handoff_json),
    )
    return version

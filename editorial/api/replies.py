"""What callers get back."""

from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from editorial.actions.approval import approval_pending
from editorial.models import Approval, Decision, Piece, Revision
from editorial.progress import activity_of
from editorial.review.status import review_of
from editorial.revisions import fresh_piece
from research.models import Assignment
from writing.draft import Sentence
from writing.findings import Kind


class _Reply(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Problem(_Reply):
    detail: str
    """The cause, in words."""


class Person(_Reply):
    username: str
    name: str
    roles: list[str]


class PieceSummary(_Reply):
    id: int
    title: str
    state: Piece.State
    open_findings: dict[str, int]
    """Counts by kind."""

    @classmethod
    def of(cls, piece: Piece) -> Self:
        return cls(
            id=piece.pk, title=piece.title, state=Piece.State(piece.state), open_findings=piece.open_counts
        )


class AssignmentSummary(_Reply):
    id: int
    question: str
    engine: str
    confidential: bool
    reporter: str | None
    editor: str | None
    deadline: datetime | None
    created_at: datetime
    pieces: list[PieceSummary]

    @classmethod
    def of(cls, assignment: Assignment) -> "AssignmentSummary":
        return AssignmentSummary(
            id=assignment.pk,
            question=assignment.question,
            engine=assignment.engine,
            confidential=assignment.confidential,
            reporter=assignment.reporter.username if assignment.reporter else None,
            editor=assignment.editor.username if assignment.editor else None,
            deadline=assignment.deadline,
            created_at=assignment.created_at,
            pieces=sorted(map(PieceSummary.of, assignment.pieces.all()), key=lambda piece: piece.id),
        )


class AssignmentList(_Reply):
    items: list[AssignmentSummary]
    next_before: int | None
    """Give it as `before` for the next page."""


class Step(_Reply):
    doing: str
    state: Literal["waiting", "running", "failed", "cancelled"]
    detail: str
    """Its progress, or why it failed."""


class Progress(AssignmentSummary):
    state: Literal["working", "failed", "cancelled", "idle"]
    """`idle`: all that was asked for is done. After `failed` or `cancelled`, resume."""
    steps: list[Step]
    """Those not yet finished."""
    rounds_done: int
    sources_read: int
    handoff_version: int | None

    @classmethod
    def of(cls, assignment: Assignment) -> "Progress":
        """Steps are read first, so that `idle` never comes with pieces as they were before."""
        activity = activity_of(assignment)
        steps = [Step(doing=s.doing, state=s.job.state, detail=s.detail) for s in activity.steps]
        stopped = [step.job.state for step in activity.stopped]
        version = assignment.latest_workspace()
        return Progress(
            **dict(AssignmentSummary.of(assignment)),
            state="working" if activity.under_way else max(stopped, default="idle"),
            steps=steps,
            rounds_done=version.workspace.rounds_done if version else 0,
            sources_read=version.workspace.sources_read if version else 0,
            handoff_version=assignment.handoffs.order_by("number").values_list("number", flat=True).last(),
        )


class Approved(_Reply):
    by: str
    at: datetime
    revision: int
    own_piece: bool


class PieceState(PieceSummary):
    assignment: int
    revision: int | None
    obstacle: str
    """Why it cannot be approved now. Empty if it can."""
    approval_pending: bool
    """The cited sources are being rechecked."""
    approval: Approved | None
    """Only while the piece stands approved."""
    notice: str
    """What the last background step has to tell, such as why an approval was refused."""
    wordpress_link: str

    @classmethod
    def of(cls, piece: Piece) -> "PieceState":
        """Read afresh, and after asking whether approval is pending, so that the two agree."""
        pending = approval_pending(piece)
        piece = fresh_piece(piece.pk)
        approval = Approval.objects.filter(revision=piece.current).select_related("by").first()
        approved = None
        if approval and piece.current and piece.state == Piece.State.APPROVED:
            by, at = approval.by.username, approval.created_at
            approved = Approved(by=by, at=at, revision=piece.current.number, own_piece=approval.own_piece)
        return PieceState(
            **dict(PieceSummary.of(piece)),
            assignment=piece.assignment_id,
            revision=piece.current.number if piece.current else None,
            obstacle=review_of(piece, piece.current).obstacle if piece.current else "There is no draft yet.",
            approval_pending=pending,
            approval=approved,
            notice=piece.notice,
            wordpress_link=piece.wordpress_link,
        )


class Draft(_Reply):
    assignment: int
    revision: int
    handoff_version: int
    """The evidence that its claim ids refer to."""
    sentences: list[Sentence]
    notes: list[str]
    """For the desk, not for print."""

    @classmethod
    def of(cls, revision: Revision) -> Self:
        return cls(
            assignment=revision.piece.assignment_id,
            revision=revision.number,
            handoff_version=revision.handoff_version.number,
            sentences=revision.draft.sentences,
            notes=revision.draft.notes,
        )


class Choice(_Reply):
    action: str
    needs_note: bool


class Finding(_Reply):
    key: str
    """Stands for the words at issue. When they change, so does the key."""
    kind: Kind
    sentence_ids: list[str]
    claim_ids: list[str]
    reason: str
    draft_marks: list[str]
    source_marks: list[str]
    with_research: bool
    choices: list[Choice]
    """What you, with your roles, can do about it now."""


class Findings(_Reply):
    revision: int
    checked: bool
    """False while the latest revision is being checked, when more findings may come."""
    findings: list[Finding]


class Decided(_Reply):
    id: int
    """Give it to `undo`."""
    action: str
    revision: int
    """The piece's revision after the decision."""

    @classmethod
    def of(cls, decision: Decision) -> Self:
        return cls(
            id=decision.pk, action=decision.action, revision=(decision.result or decision.revision).number
        )

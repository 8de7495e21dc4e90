"""What callers get back."""

from datetime import datetime
from typing import Literal, Self

from django.contrib.auth.models import User
from pydantic import BaseModel, ConfigDict

from editorial.actions.approval import approval_pending
from editorial.actions.decisions import is_harmless, needs_reason
from editorial.models import Approval, Decision, Piece, Revision
from editorial.notices import notices_for
from editorial.progress import activity_of
from editorial.review.cards import choices_for
from editorial.review.near_misses import nearest_passages
from editorial.review.reservations import not_read_whole, thinness
from editorial.review.status import Review, review_of
from editorial.revisions import fresh_piece
from research.handoff import Coverage
from research.models import Assignment
from writing.clearances import Clearance
from writing.draft import Offer, Sentence
from writing.findings import Kind, Level
from writing.offered_wordings import open_offers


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
    """What background work has to tell you, such as why an approval was refused."""
    wordpress_link: str

    @classmethod
    def of(cls, piece: Piece, caller: User | None = None) -> "PieceState":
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
            notice=" ".join(notice.text for notice in notices_for(piece, caller)),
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
    offers: list[Offer]
    """New wording for a person's sentences, and for those that new evidence has overtaken."""

    @classmethod
    def of(cls, revision: Revision) -> Self:
        return cls(
            assignment=revision.piece.assignment_id,
            revision=revision.number,
            handoff_version=revision.handoff_version.number,
            sentences=revision.draft.sentences,
            notes=revision.draft.notes,
            offers=open_offers(revision.draft),
        )


class Choice(_Reply):
    action: str
    needs_note: bool


class NearPassage(_Reply):
    id: str
    """Give it as the `passage` of a `cite` decision."""
    url: str
    locator: str
    speaker: str
    text: str
    confidential: bool


class Finding(_Reply):
    key: str
    """Stands for the words at issue. When they change, so does the key."""
    kind: Kind
    level: Level | None
    """Of an `unsupported` finding: the source says otherwise, or nothing bears it out."""
    accuses: list[str]
    """The parties whom the sentence accuses."""
    harmless: bool
    """It may be approved together with others."""
    gap: str
    """Set when the sentence says that the documents do not answer."""
    party: str
    """Set when this party has had no chance to reply. The sentences accuse them, and may well be sound."""
    nearest: list[NearPassage]
    """Of a gap: the unused passages that come nearest to filling it."""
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
    """The most harmful first."""
    not_read_whole: list[Coverage]
    """The documents that were read in part, could not be read, or were set aside."""
    thinness: str
    """Set when little or nothing in the draft rests on a source."""
    clearances: list[Clearance]
    """Doubts that the checker model cleared. They are not findings."""

    @classmethod
    def of(cls, review: Review, caller: User) -> Self:
        piece, revision, choices_of = review.piece, review.revision, choices_for(caller, review)
        findings = [
            Finding(
                **finding.model_dump(exclude={"level", "harmless"}),
                level=finding.level or ("unconfirmed" if finding.kind == "unsupported" else None),
                harmless=is_harmless(finding),
                nearest=[
                    NearPassage(
                        id=n.id,
                        url=n.url,
                        text=n.passage.full_text,
                        locator=n.passage.locator,
                        speaker=n.passage.speaker,
                        confidential=n.confidential,
                    )
                    for n in (nearest_passages(piece.assignment, finding.gap) if finding.gap else [])
                ],
                with_research=review.referral_for(finding) is not None,
                choices=[Choice(action=a, needs_note=needs_reason(finding, a)) for a in choices_of(finding)],
            )
            for finding in review.findings
        ]
        return cls(
            revision=revision.number,
            checked=review.checked,
            findings=findings,
            not_read_whole=not_read_whole(revision),
            thinness=thinness(piece, revision),
            clearances=review.check.clearances if review.check and review.checked else [],
        )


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


class DecidedTogether(_Reply):
    decisions: list[Decided]

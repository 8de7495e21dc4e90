"""A cast of users, and pieces that are ready for review without running research or a model."""

from django.contrib.auth.models import Group, User
from django.db import transaction

from common.brief import Brief
from common.models import Job
from editorial import pipeline
from editorial.actions.assignments import file_assignment
from editorial.filing.orders import Attachment, Order
from editorial.models import FINDINGS, Check, Piece
from editorial.review.status import review_of
from editorial.revisions import add_revision, fresh_piece, save_piece
from research.capture.store import DatabaseStore
from research.handoff import Claim, Handoff, Source
from research.workspace.state import Cell, Workspace
from research.workspace.versions import store_handoff, store_workspace
from writing.draft import Draft, Sentence
from writing.findings import Finding, finding_key

PASSWORD = "a long test password"
QUESTION = "How long does Acme keep recordings?"
PASSAGE = "We may keep copies of your recordings for up to 90 days."
OVERSTATED = "Acme says it keeps copies of your recordings for 90 days."


def person(name, *roles, **fields):
    user = User.objects.create_user(name, f"{name}@example.com", PASSWORD, **fields)
    user.groups.set(Group.objects.get_or_create(name=role)[0] for role in roles)
    return user


@transaction.atomic
def ready_piece(reporter, *, findings=1, confidential=False, question=QUESTION, passage=PASSAGE):
    """In review, with a real upload and snapshot. Sentence s2 is sound; each later one overstates."""
    upload = Attachment("acme-privacy.txt", f"Acme privacy policy\n\n{passage}\n".encode(), confidential)
    brief = Brief(question=question, subjects=["Acme"])
    assignment = file_assignment(Order(brief, attachments=[upload], web=False, engine="local"), by=reporter)
    job = assignment.jobs().get()
    [capture] = DatabaseStore(assignment).capture([assignment.uploads.get().url])
    source = Source(
        source_id="S-01",
        url=capture.url,
        source_type="privacy policy",
        locator=capture.document.passages[-1].locator,
        excerpt=passage,
        context=passage,
        access_status="available",
        publisher="Acme",
        title="Acme privacy policy",
        snapshot_hash=capture.snapshot_hash,
        retrieved_at=capture.retrieved_at,
        confidential=confidential,
    )
    claim = Claim(
        claim_id="C-01",
        claim_text=f"Acme’s privacy policy says: “{passage}”",
        support="direct",
        confidence="high",
        source_ids=["S-01"],
        allowed_use="With attribution.",
        subject="Acme",
        topic=question,
    )
    evidence = {"subjects": ["Acme"], "topics": [question], "claims": [claim], "sources": [source]}
    cell = Cell(subject="Acme", topic=question, status="answered", claim_ids=["C-01"])
    workspace = Workspace(
        brief=brief, finished=True, claims_issued=1, sources_issued=1, checklist=[cell], **evidence
    )
    store_workspace(assignment, workspace, None)
    handoff = Handoff(assignment_scope=question, coverage_gaps=[], rejected_sources=[], **evidence)
    version = store_handoff(assignment, handoff, "Research", job)

    texts = [claim.claim_text] + [OVERSTATED] * findings
    body = [Sentence(id=f"s{n}", text=t, claim_ids=["C-01"], block=f"b{n}") for n, t in enumerate(texts, 2)]
    headline = Sentence(id="s1", text=question, role="headline", block="b1")
    piece = assignment.pieces.get()
    revision = add_revision(
        piece,
        Draft(sentences=[headline, *body], next_id=len(body) + 2),
        "First draft",
        handoff_version=version,
    )
    raised = [
        Finding(
            key=finding_key("unsupported", [sentence], [claim], [source]),
            kind="unsupported",
            sentence_ids=[sentence.id],
            claim_ids=["C-01"],
            reason="Drops “may” and “up to”.",
            source_marks=["may", "up to"],
        )
        for sentence in body[1:]
    ]
    Check.objects.create(revision=revision, findings_json=FINDINGS.dump_json(raised).decode())
    assignment.jobs().update(state=Job.State.DONE)
    piece.state = Piece.State.REVIEW
    save_piece(piece)
    return fresh_piece(piece.pk)


def settle(piece):
    """Do the assignment's background work, and return the piece as it then stands."""
    pipeline.run_to_rest(piece.assignment)
    return fresh_piece(piece.pk)


def pass_checks(piece, findings=()):
    """Stand in for the models: the latest revision is found to have just these findings."""
    piece = fresh_piece(piece.pk)
    Check.objects.create(revision=piece.current, findings_json=FINDINGS.dump_json(list(findings)).decode())
    piece.assignment.jobs().filter(stage="check").update(state=Job.State.DONE)
    piece = fresh_piece(piece.pk)
    save_piece(piece)
    return piece


def open_findings(piece, kind=None):
    piece = fresh_piece(piece.pk)
    return [finding for finding in review_of(piece, piece.current).findings if kind in (None, finding.kind)]

"""A story that accuses a councillor, with every sort of card, made without running any model."""

from django.db import transaction

from common.brief import Brief
from common.models import Job
from editorial.actions.assignments import file_assignment
from editorial.filing.orders import Attachment, Order
from editorial.models import Piece
from editorial.revisions import add_revision, save_piece
from research.capture.store import DatabaseStore
from research.handoff import Claim, Computation, Coverage, GapSearch, Handoff, Source, TableCell
from research.workspace.state import NearMiss, Workspace
from research.workspace.versions import store_handoff, store_workspace
from tests.support.desk import pass_checks
from writing.draft import Draft, Sentence
from writing.findings import Finding, finding_key

QUESTION = "When will the council decide?"
ALLEGED = "The complaint alleges that Councillor Brandt took £40,000 from the harbour fund."
PAID = "The fund paid £25,000 in March and £15,000 in April."
VOTE = "The standards committee is to vote on the complaint on 4 June."
GAP = f"The documents reviewed do not answer the question “{QUESTION}”"
TOLD_AS_FACT = "Councillor Brandt took £40,000 from the harbour fund."


@transaction.atomic
def accusing_piece(reporter):
    """In the draft, the sentences stand in the reverse order of their harm."""
    text = "\n\n".join(["Harbour fund inquiry", ALLEGED, PAID, VOTE])
    brief = Brief(question=QUESTION, words=100)
    order = Order(brief, attachments=[Attachment("inquiry.txt", text.encode())], web=False, engine="local")
    assignment = file_assignment(order, by=reporter)
    [capture] = DatabaseStore(assignment).capture([assignment.uploads.get().url])
    passages = {passage.text: passage for passage in capture.document.passages}

    def source(key, excerpt, **fields):
        return Source(
            source_id=key,
            url=capture.url,
            source_type="report",
            title="Harbour fund inquiry",
            locator=passages[excerpt].locator,
            excerpt=excerpt,
            context=excerpt,
            access_status="available",
            snapshot_hash=capture.snapshot_hash,
            retrieved_at=capture.retrieved_at,
            **fields,
        )

    def claim(key, words, source_id, **fields):
        labels = {"support": "direct", "confidence": "high", "allowed_use": "With attribution."}
        return Claim(claim_id=key, claim_text=words, source_ids=[source_id], **labels, **fields)

    cells = [
        TableCell(row=row, column="Paid", value=v) for row, v in (("March", "25,000"), ("April", "15,000"))
    ]
    voice = {"speaker": "Ines Okoro", "speaker_role": "the monitoring officer", "speaker_uncertain": True}
    evidence = {
        "topics": [QUESTION],
        "sources": [source("S-01", ALLEGED, **voice), source("S-02", PAID, scope="the harbour fund, 2031")],
        "claims": [
            claim("C-01", ALLEGED, "S-01", independent_sources=2),
            claim(
                "C-02",
                "The fund paid £40,000.",
                "S-02",
                computation=Computation(operation="total", cells=cells, result="40,000"),
            ),
        ],
    }
    search = GapSearch(gap=GAP, topic=QUESTION)
    near = NearMiss(
        gap=GAP, url=capture.url, snapshot_hash=capture.snapshot_hash, passage_id=passages[VOTE].id
    )
    workspace = Workspace(
        brief=brief,
        finished=True,
        claims_issued=2,
        sources_issued=2,
        gaps=[search],
        near_misses=[near],
        **evidence,
    )
    store_workspace(assignment, workspace, None)
    cut_short = Coverage(
        url="https://example.com/minutes.pdf",
        title="Council minutes",
        read="part",
        detail="Pages 550 to 600 were not read.",
    )
    handoff = Handoff(
        assignment_scope=QUESTION,
        coverage_gaps=[GAP],
        searches=[search],
        rejected_sources=[],
        coverage=[cut_short],
        **evidence,
    )
    version = store_handoff(assignment, handoff, "Research", assignment.jobs().get())

    harmless = {
        "kind": "unsupported",
        "level": "unconfirmed",
        "harmless": True,
        "reason": "No passage says this.",
    }
    wrong = {"kind": "unsupported", "level": "wrong"}
    lines = [
        ("The harbour was built in 1874.", [], harmless),
        ("The council meets in the old corn hall.", [], harmless),
        (GAP, [], {"kind": "inference", "gap": GAP, "reason": "It says that the documents are silent."}),
        (
            "The fund paid £45,000 in all.",
            ["C-02"],
            wrong | {"reason": "The total is £40,000.", "draft_marks": ["£45,000"]},
        ),
        (
            TOLD_AS_FACT,
            ["C-01"],
            wrong
            | {
                "reason": "The complaint only alleges this.",
                "accuses": ["Councillor Brandt"],
                "source_marks": ["alleges"],
            },
        ),
    ]
    body = [
        Sentence(id=f"s{n}", text=t, claim_ids=ids, block=f"b{n}") for n, (t, ids, _) in enumerate(lines, 2)
    ]
    headline = Sentence(id="s1", text="Harbour fund inquiry", role="headline", block="b1")
    piece = assignment.pieces.get()
    add_revision(
        piece,
        Draft(sentences=[headline, *body], next_id=7),
        "First draft",
        job=version.job,
        handoff_version=version,
    )
    piece.state = Piece.State.REVIEW
    save_piece(piece)
    assignment.jobs().update(state=Job.State.DONE)
    findings = [
        Finding(
            key=finding_key(fields["kind"], [s], [], []), sentence_ids=[s.id], claim_ids=s.claim_ids, **fields
        )
        for s, (_, _, fields) in zip(body, lines, strict=True)
    ]
    return pass_checks(piece, findings)

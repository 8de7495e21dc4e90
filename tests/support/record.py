"""A newsroom's people, and an assignment with a row of every kind, made without running any model."""

import json
from types import SimpleNamespace

from django.test import Client

from common.brief import Brief
from common.models import Job, ModelCall
from editorial.actions import approval, decisions, edits
from editorial.actions.assignments import file_assignment
from editorial.filing.orders import Attachment, Order
from editorial.models import FINDINGS, Check, Piece, Referral
from editorial.revisions import add_revision, fresh_piece, save_piece
from research.documents import Document, Passage
from research.handoff import Claim, Handoff, Source
from research.workspace.state import Workspace
from research.workspace.versions import store_handoff, store_workspace
from tests.fairness.rows import fairness_rows
from tests.support.desk import person
from writing.draft import Draft, Sentence
from writing.findings import Finding

ROLES = {
    "reporter": ["Reporter"],
    "colleague": ["Reporter"],
    "editor": ["Editor"],
    "auditor": ["Auditor"],
    "outsider": [],
    "administrator": [],
}


def hire_people():
    hired = {
        name: person(name, *roles, is_superuser=name == "administrator") for name, roles in ROLES.items()
    }
    return SimpleNamespace(**hired)


def client_for(person, **options):
    client = Client(**options)
    if person:
        client.force_login(person)
    return client


def whole_record(people, word="parsnip", *, confidential=False):
    """An approved piece. `word` stands in everything that a person, a page or a model wrote."""
    passage = f'We delete "{word}" recordings within 30 days.'
    upload = Attachment(f"{word}.html", f"<p>{passage}</p>".encode(), confidential)
    brief = Brief(question=f"What becomes of {word} recordings?", subjects=[f"Acme {word}"])
    order = Order(brief, urls=[f"https://example.com/{word}"], attachments=[upload], web=False)
    assignment = file_assignment(order, by=people.reporter)
    run = assignment.jobs().get()
    assignment.jobs().update(progress=f"Reading {word}", error=f"No {word} at first", payload={"url": word})
    call = ModelCall.objects.create(
        job=run,
        role="researcher",
        model="scripted",
        purpose=f"plan {word}",
        prompt=json.dumps([{"role": "user", "content": f"Research {word}"}]),
        reply=f"Found {word}",
        error=f"Wrong {word}",
    )
    snapshot, version = _evidence(assignment, run, word, passage)

    piece = fresh_piece(assignment.pieces.get().pk)
    sentences = [
        Sentence(id="s1", text=f"On {word} recordings", role="headline", block="b1"),
        Sentence(
            id="s2", text=f'Acme deletes "{word}" recordings in a month.', claim_ids=["C-01"], block="b2"
        ),
    ]
    draft = Draft(sentences=sentences, next_id=3)
    revision = add_revision(piece, draft, f"Wrote of {word}", job=run, handoff_version=version)
    finding = Finding(
        key="f1", kind="inference", sentence_ids=["s2"], claim_ids=["C-01"], reason=f"Infers {word}"
    )
    Check.objects.create(revision=revision, findings_json=FINDINGS.dump_json([finding]).decode())
    piece.state = Piece.State.REVIEW
    save_piece(piece)

    decision = decisions.decide(piece, "f1", decisions.Ruling("approve", f"Fair on {word}"), by=people.editor)
    edits.add_comment(piece, "s2", f"Why {word}?", by=people.editor)
    words = dict.fromkeys(("question", "note", "before", "after"), word)
    piece.referrals.create(kind="confirm", state=Referral.State.BACK, by=people.editor, **words)
    recheck = assignment.rechecks.create(results={"S-01": {"outcome": "same", "reason": f"Still {word}"}})
    asked = fairness_rows(piece, people, word)
    approved = approval.approve(piece, recheck, seen=1, by=people.editor)
    assignment.jobs().update(state=Job.State.DONE)
    piece.notices.create(topic="research", text=f"Mind the {word}")
    return SimpleNamespace(
        assignment=assignment,
        piece=fresh_piece(piece.pk),
        call=call,
        snapshot=snapshot,
        decision=decision,
        asked=asked,
        approval=approved,
    )


def _evidence(assignment, run, word, passage):
    upload = assignment.uploads.get()
    assignment.labels.create(url=upload.url, owner=f"Acme {word}", kind="privacy policy")
    passages = [
        Passage(id="p1", locator="Welcome", text="This policy covers our app."),
        Passage(id="p2", locator=f"Keeping {word}", text=passage),
    ]
    snapshot = assignment.snapshots.create(
        url=upload.url,
        final_url=upload.url,
        blob_id=upload.blob_id,
        content_type="text/html",
        confidential=upload.confidential,
        document_json=Document(title=f"The {word} policy", passages=passages).model_dump_json(),
    )
    source = Source(
        source_id="S-01",
        url=upload.url,
        source_type="privacy policy",
        locator=f"Keeping {word}",
        excerpt=passage,
        access_status="available",
        snapshot_hash=upload.blob_id,
        confidential=upload.confidential,
    )
    claim = Claim(
        claim_id="C-01",
        claim_text=f"Acme deletes {word} recordings within 30 days.",
        support="inference",
        reasoning=f"It speaks of {word}.",
        confidence="high",
        source_ids=["S-01"],
        allowed_use="Attribute it.",
    )
    handoff = Handoff(
        assignment_scope=assignment.question,
        claims=[claim],
        sources=[source],
        coverage_gaps=[f"Nothing on {word} backups."],
        rejected_sources=[],
    )
    store_workspace(
        assignment, Workspace(brief=assignment.brief, finished=True, claims=[claim], sources=[source]), None
    )
    return snapshot, store_handoff(assignment, handoff, f"Research on {word}", run)

"""The whole job through the API, with the local engine and its real models."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from editorial.pipeline import run_next
from tests.api.caller import Caller
from tests.support.site_server import SiteServer

pytestmark = pytest.mark.django_db(transaction=True)

QUESTION = "What does Acme do with recordings after an account is closed?"
PASSAGE = "We delete your recordings within 30 days after you close your account."
POLICY = f"# Acme privacy policy\n\n## Retention\n\n{PASSAGE}\n\n## Cookies\n\nOur website uses cookies.\n"


def settle(caller, assignment):
    while run_next():
        pass
    progress = caller.get(f"assignments/{assignment}").json()
    assert progress["state"] == "idle", progress["steps"]
    return progress


def test_file_follow_edit_decide_undo_approve_and_export(people):
    reporter, editor = Caller(people.reporter), Caller(people.editor)
    wanted = {"question": QUESTION, "subjects": ["Acme"], "web": False, "editor": "Editor@example.com"}
    filed = reporter.upload(
        assignment=json.dumps(wanted), files=SimpleUploadedFile("acme.md", POLICY.encode())
    )
    assert (filed.status_code, filed.json()["state"], filed.json()["editor"]) == (201, "working", "editor")
    number, piece = filed.json()["id"], f"pieces/{filed.json()['pieces'][0]['id']}"
    assert reporter.get(f"{piece}/draft").status_code == 404
    assert reporter.post(f"assignments/{number}/cancel").json()["state"] == "cancelled"
    assert reporter.post(f"assignments/{number}/resume").json()["state"] == "working"
    assert settle(reporter, number)["sources_read"] == 1
    assert PASSAGE in [s["excerpt"] for s in reporter.get(f"assignments/{number}/handoff").json()["sources"]]

    draft = reporter.get(f"{piece}/draft").json()
    sentence = next(s for s in draft["sentences"] if s["role"] == "body" and "30 days" in s["text"])
    edit = f"{piece}/sentences/{sentence['id']}/edit"
    wrong = "Acme says it deletes recordings within 3 days after an account is closed."
    assert reporter.post(edit, revision=draft["revision"], text=wrong).status_code == 200
    late = editor.post(edit, revision=draft["revision"], text="Something else.")
    assert (late.status_code, wrong in late.json()["detail"]) == (409, True)
    settle(reporter, number)

    def finding_for(caller):
        findings = caller.get(f"{piece}/findings").json()["findings"]
        return next(finding for finding in findings if sentence["id"] in finding["sentence_ids"])

    overrule = {"action": "approve", "needs_note": True}
    assert overrule in finding_for(editor)["choices"]
    assert overrule not in finding_for(reporter)["choices"]
    decide = f"{piece}/findings/{finding_for(editor)['key']}/decision"
    assert editor.post(f"{piece}/approve", revision=draft["revision"] + 1).status_code == 400
    assert reporter.post(decide, action="approve", note="Fine.").status_code == 403
    assert editor.post(decide, action="approve").status_code == 400
    decided = editor.post(decide, action="approve", note="Fine.").json()
    assert editor.post(decide, action="cut").status_code == 409
    assert editor.post(f"{piece}/decisions/{decided['id']}/undo").status_code == 201
    revision = editor.post(decide, action="edit", text=sentence["text"]).json()["revision"]
    settle(editor, number)

    [thin] = editor.get(f"{piece}/findings").json()["findings"]
    assert thin["kind"] == "inference" and "words from the documents" in thin["reason"]
    assert editor.post(f"{piece}/findings/{thin['key']}/decision", action="approve").status_code == 201

    assert "unapproved" in editor.get(f"{piece}/export")["Content-Disposition"]
    assert "findings" in editor.get(f"{piece}/export", format="comments")["Content-Disposition"]
    assert editor.post(f"{piece}/return", revision=revision, note="Look again.").json()["state"] == "returned"
    assert reporter.client.generic("POST", f"/api/v1/{piece}/resubmit").json()["state"] == "review"
    assert editor.post(f"{piece}/approve", revision=revision).json()["approval_pending"]
    settle(editor, number)
    assert editor.get(piece).json()["approval"]["by"] == "editor"
    exported = editor.get(f"{piece}/export", format="html")
    assert "unapproved" not in exported["Content-Disposition"]
    assert b"within 30 days" in exported.content

    feedback = {"text": "Cut this.", "scope": "sentence", "sentence_id": sentence["id"]}
    assert editor.post(f"{piece}/feedback", revision=revision, **feedback).status_code == 202
    settle(editor, number)
    assert editor.get(piece).json()["approval"] is None
    assert sentence["id"] not in [s["id"] for s in editor.get(f"{piece}/draft").json()["sentences"]]


def test_importing_a_handoff_and_checking_a_draft(people, settings):
    reporter = Caller(people.reporter)
    with SiteServer({"/policy.md": POLICY}) as site:
        settings.PROOFDESK_FETCH_ALLOW, url = [site.host], site.url("/policy.md")
        source = {"source_id": "S-01", "url": url, "source_type": "privacy policy", "locator": "Retention"}
        claim = {
            "claim_id": "C-01",
            "claim_text": "Acme deletes recordings within 30 days of account closure.",
        }
        handoff = {
            "assignment_scope": QUESTION,
            "claims": [
                claim
                | {"support": "direct", "confidence": "high", "source_ids": ["S-01"], "allowed_use": "Any"}
            ],
            "sources": [source | {"excerpt": PASSAGE, "access_status": "available"}],
            "coverage_gaps": [],
            "rejected_sources": [],
        }
        article = "Acme was fined $4 million by a regulator in 2019."
        imported = reporter.post("assignments", handoff=handoff, web=False).json()
        checked = reporter.post("assignments", draft=article, urls=[url]).json()
        assert settle(reporter, imported["id"])["question"] == QUESTION
    sentences = reporter.get(f"pieces/{imported['pieces'][0]['id']}/draft").json()["sentences"]
    assert any(sentence["claim_ids"] == ["C-01"] for sentence in sentences)
    assert settle(reporter, checked["id"])["pieces"][0]["open_findings"] == {"unsupported": 1}

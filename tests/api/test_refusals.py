import json
import re

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from editorial.api import gate
from research.models import Assignment
from tests.api.caller import Caller
from tests.support.record import client_for, whole_record

GOOD = {"question": "Why?", "urls": ["https://example.com/"]}


def test_only_a_token_opens_the_api(people, client):
    assert Caller(people.editor).get("me").json() == {
        "username": "editor",
        "name": "editor",
        "roles": ["Editor"],
    }
    for reply in (
        client_for(people.administrator).get("/api/v1/me"),
        client.get("/api/v1/me", headers={"Authorization": "Bearer pd_wrong"}),
        client.get("/api/v1/me", headers={"Authorization": "Bearer"}),
    ):
        assert (reply.status_code, reply["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        (GOOD | {"question": " "}, 400, "question is empty"),
        (GOOD | {"question": "a\0b"}, 400, "not text"),
        (GOOD | {"urls": ["file:///etc/hosts"]}, 400, "not a web address"),
        (GOOD | {"words": 10**30}, 400, "length"),
        (GOOD | {"editor": "reporter"}, 400, "No editor"),
        (GOOD | {"engine": "model"}, 400, "PROOFDESK_MODEL"),
        (GOOD | {"deadline": "0001-01-01T00:00+14:00"}, 400, "deadline"),
        (GOOD | {"draft": "Words.", "quick": True}, 400, "at most one"),
        (GOOD | {"draft": "  "}, 400, ""),
        (GOOD | {"subject": ["Acme"]}, 422, "subject: Extra"),
        (GOOD | {"subjects": [1]}, 422, "subjects.0"),
        ({"handoff": {"claims": []}}, 422, "assignment_scope"),
        ('{"question": "\\ud800", "urls": ["https://example.com/"]}', 400, "not text"),
        ('{"question": "Why?",}', 400, "not valid JSON"),
        pytest.param("[" * 100_000, 400, "not valid JSON", id="deep"),
        ("[1]", 422, "body"),
    ],
)
def test_bad_input_is_told_its_cause(people, body, status, named):
    reply = Caller(people.reporter).post("assignments", body)
    assert (reply.status_code, named in reply.json()["detail"]) == (status, True), reply.json()
    assert not Assignment.objects.exists()


def test_a_body_over_the_limit(people, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    assert Caller(people.reporter).post("assignments", question="x" * 200).status_code == 413


def test_uploads(people):
    reporter, wanted = Caller(people.reporter), json.dumps({"question": "Why?", "public_name": "a memo"})

    def file(body=b"Words."):
        return SimpleUploadedFile("memo.txt", body)

    assert (
        "confidental_files" in reporter.upload(assignment=wanted, confidental_files=file()).json()["detail"]
    )
    assert "memo.txt is empty" in reporter.upload(assignment=wanted, files=file(b"")).json()["detail"]
    assert reporter.upload(assignment="{", files=file()).status_code == 422
    assert reporter.upload(assignment=wanted, files=[file(), file()], confidential_files=file()).json()[
        "confidential"
    ]
    uploads = Assignment.objects.get().uploads.order_by("pk").values_list("confidential", "public_name")
    assert list(uploads) == [(False, ""), (False, ""), (True, "a memo")]


def test_unknown_things_are_json_too(people):
    editor = Caller(people.editor)
    for reply in (editor.get("pieces/" + "9" * 30), editor.get("assignments/"), editor.post("nothing")):
        assert (reply.status_code, bool(reply.json()["detail"])) == (404, True)


def test_the_list_pages_leaves_out_what_is_confidential_and_stays_flat(people):
    colleague = Caller(people.colleague)
    first = whole_record(people).assignment.pk
    colleague.get("me")
    with CaptureQueriesContext(connection) as queries:
        colleague.get("assignments")
    few = len(queries)
    whole_record(people, confidential=True)
    later = [whole_record(people).assignment.pk for _ in range(2)]
    with CaptureQueriesContext(connection) as queries:
        page = colleague.get("assignments", limit=2, state="approved").json()
    assert len(queries) == few
    assert [item["id"] for item in page["items"]] == later[::-1]
    rest = colleague.get("assignments", before=page["next_before"]).json()
    assert ([item["id"] for item in rest["items"]], rest["next_before"]) == ([first], None)
    assert colleague.get("assignments", state="review").json()["items"] == []


def test_the_rate_limit_is_each_persons_own(people, monkeypatch):
    cache.clear()
    monkeypatch.setattr(gate, "REQUESTS_A_MINUTE", 2)
    monkeypatch.setattr(gate, "time", lambda: 6_015.0)
    replies = [Caller(people.editor).get("me") for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert replies[-1]["Retry-After"] == "45"
    assert Caller(people.reporter).get("me").status_code == 200


def test_the_reference_page_holds_every_operation_and_object(people, client):
    assert client.get("/api/v1/openapi.json").status_code == 401
    schema = Caller(people.reporter).get("openapi.json").json()
    page = client_for(people.reporter).get("/api/").text
    operations = {each["operationId"] for methods in schema["paths"].values() for each in methods.values()}
    anchors = set(re.findall(r' id="([^"]+)"', page))
    assert anchors >= operations | set(schema["components"]["schemas"]) | set(
        re.findall(r'href="#([^"]+)"', page)
    )
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(schema))) <= anchors

"""The queue and the library, and pages whose cost must not grow with the desk."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from common.models import Job
from editorial.actions.assignments import request_recheck
from research.models import Assignment
from tests.support.desk import person, ready_piece
from tests.support.record import client_for


def listed(user, **asked):
    return [piece for piece, _ in client_for(user).get("/", asked).context["rows"]]


def test_what_waits_for_an_editor_comes_by_deadline(reporter, editor):
    undated, later, sooner, anothers = (ready_piece(reporter) for _ in range(4))
    own = ready_piece(editor)
    for piece, days in ((later, 2), (sooner, -1)):
        Assignment.objects.filter(pieces=piece).update(deadline=timezone.now() + timedelta(days=days))
    Assignment.objects.filter(pieces=anothers).update(editor=person("colleague", "Editor"))
    assert listed(editor) == [sooner, later, undated]
    assert listed(editor, view="mine") == [own]
    assert "Was due" in client_for(editor).get("/").text


def test_filters_and_search(reporter, editor):
    clean = ready_piece(reporter, findings=0, question="Who audits the Zürich trams?")
    flagged = ready_piece(reporter)
    assert listed(editor, kind="unsupported") == [flagged]
    assert listed(editor, q="TRAMS zürich") == [clean]
    assert listed(editor, state="approved") == []
    assert len(listed(editor, view="?", state="?", kind="?", page="?", q="\0")) == 2


def test_a_failure_waits_for_its_reporter_with_its_cause_and_a_retry(piece, reporter):
    client, assignment = client_for(reporter), piece.assignment
    request_recheck(assignment, by=reporter)
    recheck = assignment.jobs().filter(stage="recheck")
    recheck.update(state=Job.State.FAILED, error="The disk is full.")
    assert listed(reporter, view="waiting") == [piece]
    page = client.get(assignment.get_absolute_url()).text
    assert "The disk is full." in page and "Retry" in page
    client.post(f"/assignments/{assignment.pk}/resume/")
    assert recheck.get().state == Job.State.WAITING


def test_a_poll_is_answered_with_nothing_until_something_changes(piece, reporter):
    client = client_for(reporter)
    seen = {"Proofdesk-Seen": client.get(piece.get_absolute_url()).context["token"]}
    assert client.get(piece.get_absolute_url(), headers=seen).status_code == 204
    request_recheck(piece.assignment, by=reporter)
    assert "Rechecking the sources" in client.get(piece.get_absolute_url(), headers=seen).text


def test_the_library_says_where_a_claim_is_used_and_keeps_secrets(reporter, auditor):
    used = ready_piece(reporter)
    ready_piece(reporter, confidential=True, passage="We may keep whispered recordings for up to 9 days.")
    [entry] = client_for(auditor).get("/library/", {"q": "Recordings acme"}).context["entries"]
    assert entry["pieces"] == [used] and entry["row"].confirmed_at
    assert len(client_for(reporter).get("/library/", {"q": "whispered"}).context["entries"]) == 1


@pytest.mark.parametrize("path", ["/", "/library/", "/pieces/{}/", "/pieces/{}/draft/?s=s3"])
def test_query_counts_stay_flat(reporter, editor, path):
    client = client_for(editor)

    def queries(piece):
        with CaptureQueriesContext(connection) as made:
            assert client.get(path.format(piece.pk)).status_code == 200
        return len(made)

    few = queries(ready_piece(reporter))
    crowd = [ready_piece(person(f"reporter{n}", "Reporter"), findings=10) for n in range(5)]
    assert queries(crowd[-1]) == few

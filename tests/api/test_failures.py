"""Failures that Django itself answers, and a full disk."""

import pytest
from django.db import connection

from common.brief import Brief
from common.errors import ProofdeskError
from editorial.actions.assignments import file_assignment
from editorial.filing.orders import Order
from editorial.operations import backup, storage
from editorial.operations.diagnosis import diagnose
from tests.api.caller import Caller
from tests.support.record import client_for

ORDER = {"question": "Why? " * 790, "urls": [f"https://example.com/{n}/{'a' * 1500}" for n in range(300)]}


@pytest.fixture
def full_disk(people, monkeypatch):
    """SQLite may grow no further, which it reports just as it does a full disk."""
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL has no such limit")
    monkeypatch.setattr(storage, "_last_refusal", [])
    limit = connection.cursor().execute
    limit("VACUUM")
    yield lambda: limit("PRAGMA max_page_count = 1")
    connection.close()


def test_a_wrong_method_is_json(people):
    reply = Caller(people.editor).post("me")
    assert (reply.status_code, reply["Allow"], "method" in reply.json()["detail"]) == (405, "GET", True)


def test_a_crash_is_json_and_tells_nothing(people, monkeypatch):
    monkeypatch.setattr("editorial.api.v1.roles_held", lambda person: {}["secret"])
    caller = Caller(people.editor)
    caller.client.raise_request_exception = False
    reply = caller.get("me")
    assert (reply.status_code, "secret" in reply.json()["detail"]) == (500, False)


def test_an_export_with_no_draft_is_not_found(people):
    order = Order(Brief(question="Why?"), urls=["https://example.com/"])
    piece = file_assignment(order, by=people.editor).pieces.get()
    assert Caller(people.editor).get(f"pieces/{piece.pk}/export").status_code == 404


@pytest.mark.django_db(transaction=True)
def test_a_full_disk_is_named_everywhere(people, full_disk, client):
    caller, browser = Caller(people.editor), client_for(people.editor)
    assert client.get("/health").status_code == 200
    full_disk()
    reply = caller.post("assignments", ORDER)
    assert (reply.status_code, "disk is full" in reply.json()["detail"]) == (507, True)
    page = browser.post(
        "/assignments/new/", {**ORDER, "urls": "\n".join(ORDER["urls"]), "reach": "documents"}
    )
    assert (page.status_code, "disk is full" in page.text) == (507, True)
    assert (client.get("/health").status_code, client.get("/health").json()["status"]) == (503, "down")
    assert next(result.state for result in diagnose(live=False) if result.part == "Disk") == "fault"


def test_health_sees_a_full_disk_before_any_write_fails(db, client, monkeypatch):
    monkeypatch.setattr("common.disk.LEAST_FREE_BYTES", 2**62)
    assert client.get("/health").status_code == 503


def test_a_backup_blames_its_own_disk(db, tmp_path, monkeypatch):
    def copy_without_room(copy):
        with backup._scratch(copy) as target, target.cursor() as cursor:
            cursor.execute("PRAGMA max_page_count = 1")
            cursor.execute("CREATE TABLE t AS SELECT zeroblob(100000)")

    monkeypatch.setattr(backup, "_copy_desk", copy_without_room)
    with pytest.raises(ProofdeskError, match=r"desk\.gz: its disk is full"):
        backup.write_backup(tmp_path / "desk.gz")
    assert list(tmp_path.iterdir()) == []

import gzip
import sqlite3
from contextlib import closing

import pytest

from tests.operations.installation import Installation

_FILL = """
from common import audit
from editorial.sample import file_sample

editor = User.objects.create_user("zoë")
editor.groups.add(Group.objects.get(name="Editor"))
file_sample(by=editor)
Blob.keep(bytes(range(256)) * 4000)
audit.record("test.values", share=0.1, large=2**60, words="“naïve” 😀", nothing=None)
Session.objects.create(session_key="signed-in-key", expire_date=editor.date_joined)
"""
_CONTENTS = """
from django.apps import apps
from django.core import serializers
from common.audit import chain_faults

assert not list(chain_faults())
models = [model for model in apps.get_models() if model is not Session]
answer = [serializers.serialize("python", model._base_manager.order_by("pk")) for model in models]
"""
_GO_ON = """
from common.audit import chain_faults
from editorial.sample import file_sample

person = User.objects.create_user("newcomer")
person.groups.add(Group.objects.get(name="Reporter"), Group.objects.create(name="Another"))
answer = [file_sample(by=person).pk, list(chain_faults())]
"""
_KEEP_FILING = """
from editorial.sample import file_sample

for _ in range(5000):
    print("filed", file_sample(by=None).pk, flush=True)
"""
_AGREEMENT = """
from common.audit import chain_faults

filings = AuditEvent.objects.filter(action="assignment.filed")
counts = [rows.count() for rows in (Assignment.objects, Piece.objects, Job.objects, filings)]
answer = [list(chain_faults()), counts]
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    desk = Installation(tmp_path_factory.mktemp("original"))
    desk.run("migrate")
    desk.evaluate(_FILL)
    desk.backup, desk.contents = desk.folder / "desk.backup", desk.evaluate(_CONTENTS)
    desk.run("backup", desk.backup)
    return desk


def refusal(desk, *arguments):
    refused = desk.call(*arguments)
    assert refused.returncode == 1
    assert "Traceback" not in refused.stderr
    return refused.stderr


def altered(backup, folder, statement):
    database = folder / "altered.sqlite3"
    database.write_bytes(gzip.decompress(backup.read_bytes()))
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(statement)
    return gzip.compress(database.read_bytes())


def test_bad_files_are_refused_and_then_a_good_one_restores_every_row(original, installation, tmp_path):
    whole = original.backup.read_bytes()
    middle = len(whole) // 2
    newer = "INSERT INTO django_migrations (app, name, applied) VALUES ('editorial', '9999_x', '2040-01-01')"
    for body, cause in [
        (whole[:middle], "damaged"),
        (whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :], "damaged"),
        (b"question,answer", "not a Proofdesk backup"),
        (altered(original.backup, tmp_path, newer), "newer version"),
        (altered(original.backup, tmp_path, "DELETE FROM research_blob"), "nothing was changed"),
    ]:
        (tmp_path / "bad").write_bytes(body)
        assert cause in refusal(installation, "restore", "bad")
    installation.run("restore", original.backup)
    assert installation.evaluate(_CONTENTS) == original.contents
    assert installation.evaluate(_GO_ON) == [2, []]


def test_nothing_is_overwritten(original):
    assert "already has accounts or assignments" in refusal(original, "restore", original.backup)
    assert "exists already" in refusal(original, "backup", original.backup)
    assert original.evaluate(_CONTENTS) == original.contents


def test_a_backup_is_private_and_signs_nobody_in(original):
    assert original.backup.stat().st_mode & 0o077 == 0
    assert b"signed-in-key" not in gzip.decompress(original.backup.read_bytes())


def test_a_mistyped_home_is_not_backed_up_as_an_empty_desk(installation):
    assert "no desk here" in refusal(installation, "backup", "desk.backup")


@pytest.mark.service
def test_a_desk_moves_to_postgresql_and_back(original, postgresql, tmp_path):
    moved = Installation(tmp_path / "moved", DATABASE_URL=postgresql.new_database())
    moved.run("restore", original.backup)
    moved.run("backup", tmp_path / "again")
    assert moved.evaluate(_GO_ON) == [2, []]
    back = Installation(tmp_path / "back")
    back.run("restore", tmp_path / "again")
    assert back.evaluate(_CONTENTS) == original.contents


@pytest.mark.service
def test_a_backup_of_an_earlier_schema_is_migrated_as_it_is_restored(postgresql, tmp_path):
    old = Installation(tmp_path / "old", DATABASE_URL=postgresql.new_database())
    old.run("migrate", "sessions")
    old.run("migrate", "auth")
    old.run("migrate", "editorial", "0001")
    old.evaluate("User.objects.create_user('early')")
    old.run("backup", tmp_path / "early")
    new = Installation(tmp_path / "new")
    new.run("restore", tmp_path / "early")
    assert new.evaluate("answer = [User.objects.get().username, Group.objects.count()]") == ["early", 3]


@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgresql", marks=pytest.mark.service)])
def test_a_backup_of_a_busy_desk_is_of_one_moment(request, database, installation, tmp_path):
    url = request.getfixturevalue(database).new_database() if database == "postgresql" else ""
    busy = Installation(tmp_path / "busy", DATABASE_URL=url)
    busy.run("migrate")
    with busy.start("shell", "-c", _KEEP_FILING) as filing:
        filing.says("filed 3")
        busy.run("backup", tmp_path / "moment")
        assert filing.poll() is None
    installation.run("restore", tmp_path / "moment")
    faults, counts = installation.evaluate(_AGREEMENT)
    assert faults == []
    assert min(counts) == max(counts) >= 3

"""What earlier versions wrote still opens. tests/fixtures says how those files are made."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from research.validation import parse_handoff

VERSIONS = sorted(path.parent for path in (Path(__file__).parents[1] / "fixtures").glob("*/backup.gz"))

pytestmark = pytest.mark.parametrize("version", VERSIONS, ids=lambda path: path.name)

_OPEN_EVERYTHING = """
from django.test import Client
from common.audit import chain_faults

stored = {Assignment: "brief", Piece: "brief", Snapshot: "document", WorkspaceVersion: "workspace",
          HandoffVersion: "handoff", Revision: "draft", Check: "findings", Decision: "finding"}
for model, value in stored.items():
    assert [getattr(row, value) for row in model.objects.all()], model
client = Client(headers={"Host": "localhost"})
client.force_login(User.objects.get())
pages = ["/", "/library/", "/admin/"]
for key in (1, 2):
    pages += [f"/assignments/{key}/{page}" for page in ("", "evidence/", "workspace/", "log/")]
    pages += [f"/pieces/{key}/{page}" for page in ("", "draft/", "history/", "history/1/")]
answer = {
    "unopened": [page for page in pages if client.get(page).status_code != 200],
    "states": [piece.state for piece in Piece.objects.order_by("pk")],
    "counts": [Decision.objects.count(), Approval.objects.count(), Revision.objects.count()],
    "sentences": [s.text for s in Piece.objects.get(pk=1).current.draft.sentences],
    "export": client.get("/pieces/1/export/").content.decode(),
    "faults": list(chain_faults()),
}
"""


def assert_whole(desk, version):
    opened = desk.evaluate(_OPEN_EVERYTHING)
    assert (opened["unopened"], opened["faults"], opened["states"]) == ([], [], ["approved", "review"])
    with closing(
        sqlite3.connect(f"{(version / 'proofdesk.sqlite3').as_uri()}?immutable=1", uri=True)
    ) as then:
        tables = ("editorial_decision", "editorial_approval", "editorial_revision")
        assert opened["counts"] == [then.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in tables]
    assert "UNAPPROVED" not in opened["export"]
    assert all(sentence in opened["export"] for sentence in opened["sentences"])


def test_an_earlier_database_is_migrated_and_can_be_worked_on(installation, version):
    installation.home.mkdir()
    shutil.copy(version / "proofdesk.sqlite3", installation.home)
    installation.run("migrate")
    assert_whole(installation, version)
    installation.run("revise", 2, "--sentence=s2", "--text=Fictivox has 9,000 customers.", "--out=out")
    findings = json.loads((installation.folder / "out/findings.json").read_text())
    assert any(f["kind"] == "unsupported" and f["sentence_ids"] == ["s2"] for f in findings)


def test_an_earlier_backup_is_restored(installation, version):
    installation.run("restore", version / "backup.gz")
    assert_whole(installation, version)


def test_an_earlier_handoff_is_read_without_loss(version):
    body = (version / "handoff.json").read_bytes()
    handoff = parse_handoff(body).model_dump(mode="json", exclude_unset=True)
    for kind in ("claims", "sources", "conflicts"):
        assert handoff[kind]
        assert all(
            then.items() <= now.items()
            for then, now in zip(json.loads(body)[kind], handoff[kind], strict=True)
        )


def test_the_fixtures_hold_no_password_and_no_local_path(version):
    for body in (
        (version / "proofdesk.sqlite3").read_bytes(),
        gzip.decompress((version / "backup.gz").read_bytes()),
    ):
        assert not any(sign in body for sign in (b"pbkdf2", b"file://", b"/tmp/", b"/home/"))

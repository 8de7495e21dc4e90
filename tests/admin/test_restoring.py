import gzip
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.operations.installation import Installation


def test_restore_does_not_call_whole_a_record_that_verify_audit_rejects(tmp_path):
    forged = shutil.copy(Path(__file__).parents[1] / "fixtures/1.0.0/proofdesk.sqlite3", tmp_path / "forged")
    with closing(sqlite3.connect(forged)) as database, database:
        database.execute("UPDATE editorial_revision SET draft_json = replace(draft_json, 'days', 'years')")
    (tmp_path / "backup.gz").write_bytes(gzip.compress(forged.read_bytes()))
    done = Installation(tmp_path).call("restore", tmp_path / "backup.gz")
    said = done.stdout + done.stderr
    assert "already damaged in this backup: Revision 1 of piece 1 differs" in said
    assert "is whole" not in said

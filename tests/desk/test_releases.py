"""Nothing that rests on a confidential source leaves until an editor has released its words."""

import io
import zipfile

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection

from editorial.actions.edits import edit_sentence
from editorial.admin.verification import faults
from editorial.publishing.exporting import MEDIA_TYPES, STYLES, export_piece, write_files
from editorial.publishing.releases import set_released, unreleased
from editorial.revisions import Overtaken, add_revision, fresh_piece, save_piece
from research.handoff import Coverage, Party
from tests.api.caller import Caller
from tests.support.desk import pass_checks, ready_piece
from writing.exports.withholding import Withholding
from writing.findings import Finding

SECRET = "We moved the recordings to the Zanzibar vault last spring."


@pytest.fixture
def secret(reporter):
    return ready_piece(reporter, findings=0, confidential=True, passage=SECRET)


def leaks(body):
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            body = b" ".join(archive.read(name) for name in archive.namelist())
    return b"zanzibar" in body.lower()


def leaking_exports(piece):
    downloads = [
        export_piece(fresh_piece(piece.pk), f, style, by=None) for f in MEDIA_TYPES for style in STYLES
    ]
    return [leaks(download.name.encode()) or leaks(download.body) for download in downloads]


def change(piece, sentence_id, **fields):
    piece = fresh_piece(piece.pk)
    draft = piece.current.draft
    sentences = [s.model_copy(update=fields) if s.id == sentence_id else s for s in draft.sentences]
    add_revision(piece, draft.model_copy(update={"sentences": sentences}), "Changed")
    save_piece(piece)
    return queried(piece, sentence_id)


def queried(piece, sentence_id):
    """Checked, with a finding that quotes the sentence."""
    sentence = fresh_piece(piece.pk).current.draft.by_id()[sentence_id]
    about = {"sentence_ids": [sentence_id], "claim_ids": sentence.claim_ids}
    reason = f"Nothing bears out “{sentence.text}”"
    return pass_checks(piece, [Finding(key="k", kind="unsupported", reason=reason, **about)])


def test_every_export_withholds_it_until_an_editor_releases_it(secret, reporter, editor):
    assert not any(leaking_exports(secret))
    with pytest.raises(PermissionDenied):
        set_released(secret, "s2", True, seen=1, by=reporter)
    set_released(secret, "s2", True, seen=1, by=editor)
    assert all(leaking_exports(secret))
    set_released(secret, "s2", False, seen=1, by=editor)
    assert not any(leaking_exports(secret))


def test_a_release_covers_only_the_words_that_were_read(secret, reporter, editor):
    set_released(secret, "s2", True, seen=1, by=editor)
    assert all(leaking_exports(change(secret, "s1", text="Another headline")))
    edit_sentence(secret, "s2", "The night porter saw them go to Zanzibar.", seen=2, by=reporter)
    assert not any(leaking_exports(queried(secret, "s2")))
    with pytest.raises(Overtaken):
        set_released(secret, "s2", True, seen=2, by=editor)


@pytest.mark.parametrize(
    ("sentence_id", "text"), [("s1", "Recordings to the Zanzibar vault"), ("s2", "They are in Zanzibar.")]
)
def test_citing_nothing_frees_no_sentence(secret, sentence_id, text):
    assert not any(leaking_exports(change(secret, sentence_id, text=text, claim_ids=[])))


@pytest.mark.parametrize(
    ("sql", "fault"),
    [
        ("UPDATE publishing_release SET text = 'Other words.'", "differs"),
        ("UPDATE publishing_release SET granted = true", "differs"),
        ("DELETE FROM publishing_release WHERE NOT granted", "is gone"),
        (
            "INSERT INTO publishing_release (created_at, piece_id, sentence_id, text, granted, by_id) "
            "SELECT created_at, piece_id, sentence_id, text, true, by_id FROM publishing_release",
            "is not in the log",
        ),
    ],
)
def test_the_audit_log_vouches_for_each_release(secret, editor, sql, fault):
    for granted in (True, False):
        set_released(secret, "s2", granted, seen=1, by=editor)
    assert list(faults()) == []
    with connection.cursor() as cursor:
        cursor.execute(sql)
    assert next(faults()).startswith("Release") and fault in next(faults())


def test_the_commands_files_hold_it_only_for_their_owner(secret, tmp_path):
    write_files(secret, tmp_path)
    holding = [path for path in tmp_path.iterdir() if leaks(path.read_bytes())]
    assert {(path.suffix, path.stat().st_mode & 0o777) for path in holding} == {(".json", 0o600)}


def test_an_open_piece_needs_no_release(piece):
    assert unreleased(piece, piece.current) == []


def test_through_the_pages_and_the_api(secret, editor, client):
    caller, path = Caller(editor), f"pieces/{secret.pk}"
    client.force_login(editor)
    assert not leaks(caller.get(f"{path}/export").content)
    assert not leaks(client.get(f"/assignments/{secret.assignment_id}/handoff.json").content)
    assert "Zanzibar" in client.get(f"/{path}/leaving/").text
    client.post(f"/{path}/release/", {"sentence": "s2", "seen": 1})
    assert [s["released_by"] for s in caller.get(f"{path}/leaving").json()["sentences"]] == ["editor"]
    assert leaks(caller.get(f"{path}/export").content)
    caller.post(f"{path}/sentences/s2/release", revision=1, released=False)
    assert not leaks(client.get(f"/{path}/export/").content)


def test_speakers_parties_and_coverage_are_withheld_too(secret):
    handoff = secret.current.handoff_version.handoff
    told = {"speaker": "Zanzibar", "scope": "Zanzibar", "accuses": ["Zanzibar"], "about": ["P-1"]}
    fuller = {
        "claims": [handoff.claims[0].model_copy(update=told)],
        "parties": [
            Party(party_id="P-1", name="Zanzibar"),
            Party(party_id="P-2", name="Acme", role="Zanzibar"),
        ],
        "coverage": [Coverage(url="upload://1/zanzibar", title="Zanzibar", read="whole", confidential=True)],
    }
    public = Withholding(secret.current.draft, handoff.model_copy(update=fuller)).handoff()
    assert not leaks(public.model_dump_json().encode())

import hashlib
import json
from io import BytesIO
from zipfile import ZipFile

import docx
import lxml.html
import pytest

from research.handoff import Coverage
from research.validation import parse_handoff
from tests.exports.pieces import DRAFT, HANDOFF, MEMO, MEMO_HASH, PAGE, PAGE_HASH, SECRETS, STAMP
from writing.exports import commented_docx, fact_check_file
from writing.findings import Finding
from writing.importing import draft_from_docx

FINDINGS = [
    Finding(
        key="a", kind="inference", sentence_ids=["s6"], claim_ids=["C-04"], reason="Rests on an inference."
    ),
    Finding(
        key="b",
        kind="conflict",
        sentence_ids=["s2"],
        claim_ids=["C-01", "C-03"],
        reason="“shreds the ledgers”",
    ),
]
DECISIONS = [
    {
        "by": "An editor",
        "at": STAMP.at,
        "action": "Approve",
        "claim_ids": ["C-04"],
        "note": "Checked by phone.",
    },
    {"by": "An editor", "action": "Approve", "sentence_ids": ["s5"], "note": "Wilhelmina confirmed it."},
    {"by": "An editor", "action": "Dismiss", "note": "See Project Nightjar."},
]


def unpack(approval=STAMP, name="terms.html", body=PAGE):
    snapshots = {PAGE_HASH: (name, body, "The text."), MEMO_HASH: ("nightjar-memo.txt", MEMO, MEMO.decode())}
    file = fact_check_file(
        DRAFT, HANDOFF, snapshots=snapshots, findings=FINDINGS, decisions=DECISIONS, approval=approval
    )
    archive = ZipFile(BytesIO(file))
    return {path: archive.read(path) for path in archive.namelist()}


def test_every_file_has_its_hash():
    files = unpack()
    sums = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {path: hashlib.sha256(body).hexdigest() for path, body in files.items()}
    assert sums["snapshots/01-terms.html.txt"] == PAGE_HASH


def test_every_sentence_stands_beside_its_passages_and_their_snapshots():
    files = unpack()
    page = lxml.html.fromstring(files["annotated-draft.html"])
    rows = page.xpath("//tbody/tr")
    assert [row.xpath("string(td[1]/p[1])") for row in rows] == [s.text for s in DRAFT.sentences]
    assert rows[1].xpath("td[2]/blockquote/text()") == ["We keep receipts for up to 90 days."]
    assert set(rows[1].xpath(".//a/@href")) & set(files) == {p for p in files if p.startswith("snapshots/")}
    for words in (
        "Rests on an inference.",
        "Checked by phone.",
        "We keep them a year.",
        "Unknown claim C-99",
    ):
        assert words in page.text_content()


def test_confidential_material_is_in_no_file_and_the_handoff_is_still_valid():
    files = unpack()
    everything = " ".join([*files, *(body.decode() for body in files.values())]).lower()
    assert [secret for secret in SECRETS if secret.lower() in everything] == []
    assert parse_handoff(files["handoff.json"]).claims_by_id().keys() == HANDOFF.claims_by_id().keys()
    assert [decision["action"] for decision in json.loads(files["decisions.json"])] == ["Approve"] * 2 + [
        "Dismiss"
    ]


@pytest.mark.parametrize(
    ("name", "body", "path"),
    [
        ("../../run.svg", PAGE, "snapshots/01-run.svg.txt"),
        ("page.pdf", PAGE, "snapshots/01-page.pdf.txt"),
        ("download", b"%PDF-1.7", "snapshots/01-download.pdf"),
        ("scan.JPG", b"\xff\xd8\xff\xe0", "snapshots/01-scan.jpg"),
        ("call.wav", b"RIFF\n\0\0\0WAVE", "snapshots/01-call.wav"),
        ("page.png", PAGE, "snapshots/01-page.png.txt"),
        ("..", PAGE, "snapshots/01-document.txt"),
    ],
)
def test_a_snapshot_keeps_its_bytes_under_a_name_that_cannot_run(name, body, path):
    assert unpack(name=name, body=body)[path] == body


@pytest.mark.parametrize("path", ["README.txt", "annotated-draft.html", "draft.md", "draft.json"])
def test_an_unapproved_file_says_so_wherever_the_draft_is(path):
    assert b"UNAPPROVED" in unpack(approval=None)[path]
    assert b"UNAPPROVED" not in unpack()[path]


def test_it_names_what_was_not_read_and_shows_the_pages_of_public_sources():
    coverage = [Coverage(url="upload:///logs.pdf", read="part", detail="Pages 550 to 600 were not read.")]
    file = fact_check_file(
        DRAFT,
        HANDOFF.model_copy(update={"coverage": coverage}),
        snapshots={},
        findings=[],
        decisions=[],
        approval=STAMP,
        pictures={"S-02": b"a picture", "S-03": b"a secret picture"},
    )
    archive = ZipFile(BytesIO(file))
    for name in ("README.txt", "annotated-draft.html"):
        assert "logs.pdf: read only in part. Pages 550 to 600 were not read." in archive.read(name).decode()
    shown = lxml.html.fromstring(archive.read("annotated-draft.html")).xpath("//img/@src")
    assert shown == [name for name in archive.namelist() if name.endswith(".png")] == ["pictures/S-02.png"]


def test_findings_become_word_comments_on_their_sentences_and_keep_a_secret():
    body = commented_docx(DRAFT, HANDOFF, FINDINGS, None)
    conflict, inference = (comment.text for comment in docx.Document(BytesIO(body)).comments)
    assert inference.startswith("Inference. Rests on an inference.") and "up to 90 days" in inference
    assert not any(secret.lower() in conflict.lower() for secret in SECRETS)
    assert [s.text for s in draft_from_docx(body).sentences[:7]] == [s.text for s in DRAFT.sentences[:7]]

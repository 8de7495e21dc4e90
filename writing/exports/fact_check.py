"""The fact-check file: a zip from which someone without Proofdesk can check a piece."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from research.handoff import Handoff
from writing.citations import source_name, upload_name
from writing.draft import Draft
from writing.exports.annotated import render_annotated, unread_documents
from writing.exports.article import UNAPPROVED, Stamp, lay_out, one_line
from writing.exports.markdown import render_markdown
from writing.exports.withholding import Withholding
from writing.findings import Finding

_README = """\
{status}

Fact-check file for: {title}

Start with annotated-draft.html. It opens in any browser, with no connection.

annotated-draft.html  Every sentence beside the passages that it rests on, and the editors' decisions
draft.md              The piece, with footnotes
draft.json            Its sentences, each with the ids of the claims that it cites
handoff.json          The evidence: claims, passages, gaps, conflicts and rejected sources
findings.json         What the checks asked a person to look at
decisions.json        What was decided, by whom and why
fairness.json         Who was asked for comment, reporters’ own records, and any lawyer’s sign-off
snapshots/            Each source byte for byte as it was captured, and the text read from it
pictures/             Passages of PDFs and scans as their pages show them, named by source id
SHA256SUMS            The hash of every other file

To see that nothing has changed, run "sha256sum -c SHA256SUMS" in this folder (on macOS,
"shasum -a 256 -c SHA256SUMS"). A snapshot's hash is also its "snapshot_hash" in handoff.json.

Captured web pages have ".txt" added to their names, so that they open as text and their scripts
cannot run. They remain their publishers' copyright.

A confidential source appears only under the name that the reporter chose. Its document and passages
are left out, and the records that could quote it say [withheld]. A PDF that still holds words
under a failed redaction is left out too, and its pictures do not show them.

Sources
{sources}
{unread}"""


# A file keeps one of these endings if it begins as that format does. None of them runs a script when opened.
_OPENINGS = {
    **dict.fromkeys((".docx", ".xlsx", ".pptx"), rb"PK"),
    **dict.fromkeys((".jpg", ".jpeg"), rb"\xff\xd8\xff"),
    **dict.fromkeys((".tif", ".tiff"), rb"II\*\x00|MM\x00\*"),
    **dict.fromkeys((".m4a", ".mp4", ".heic"), rb"....ftyp"),
    ".png": rb"\x89PNG",
    ".webp": rb"RIFF....WEBP",
    ".wav": rb"RIFF....WAVE",
    ".mp3": rb"ID3|\xff[\xe0-\xff]",
}


def fact_check_file(
    draft: Draft,
    handoff: Handoff,
    *,
    snapshots: Mapping[str, tuple[str, bytes, str]],
    findings: Iterable[Finding],
    decisions: list[dict[str, Any]],
    approval: Stamp | None,
    pictures: Mapping[str, bytes] | None = None,
    fairness: Iterable[dict[str, Any]] = (),
    withhold: str = "",
) -> bytes:
    """`snapshots` maps a hash to the document's name, its captured bytes and the text read from it.

    `pictures` maps a source's id to a PNG of the passage on its page.
    """
    withholding = Withholding(draft, handoff, withhold)
    public = withholding.handoff()
    flags = [withholding.record(finding.model_dump()) for finding in findings]
    decided = [withholding.record(decision) for decision in decisions]

    files: dict[str, bytes] = {}
    copies: dict[str, tuple[str, str]] = {}
    for number, key in enumerate(sorted(withholding.snapshot_hashes() & snapshots.keys()), 1):
        name, body, text = snapshots[key]
        captured_path, text_path = copies[key] = _snapshot_paths(number, name, body)
        files |= {captured_path: body, text_path: _encode(text)}

    shown = [s.source_id for s in public.sources if not s.confidential and s.source_id in (pictures or {})]
    picture_paths = {key: f"pictures/{key}.png" for key in shown}
    files |= {path: (pictures or {})[key] for key, path in picture_paths.items()}

    unread = "".join(f"- {one_line(line)}\n" for line in unread_documents(public))
    article = lay_out(draft, public, "footnotes")
    status = one_line(str(approval or UNAPPROVED))
    sentences = [sentence.model_dump(exclude={"question"}) for sentence in draft.sentences]
    texts = {
        "README.txt": _README.format(
            status=status,
            title=article.title,
            sources=_inventory(public, copies),
            unread=unread and f"\nNot read in full\n{unread}",
        ),
        "annotated-draft.html": render_annotated(
            draft, public, copies, picture_paths, flags, decided, approval
        ),
        "draft.md": render_markdown(article, approval),
        "draft.json": _json(
            {"status": status, "approval": approval and asdict(approval), "sentences": sentences}
        ),
        "handoff.json": _json(public.model_dump(mode="json", exclude_none=True)),
        "findings.json": _json(flags),
        "decisions.json": _json(decided),
        "fairness.json": _json([withholding.record(step) for step in fairness]),
    }
    return _zip({path: _encode(text) for path, text in texts.items()} | files)


def _snapshot_paths(number: int, name: str, body: bytes) -> tuple[str, str]:
    """A name from outside chooses neither the folder nor the program that opens the file."""
    path = PurePosixPath(re.sub(r"[^A-Za-z0-9.]+", "-", upload_name(name))[-80:].strip(".-") or "document")
    if body.startswith(b"%PDF-"):
        suffix = ".pdf"
    elif (opening := _OPENINGS.get(path.suffix.lower())) and re.match(opening, body, re.DOTALL):
        suffix = path.suffix.lower()
    else:
        suffix = path.suffix.removesuffix(".txt") + ".txt"
    stem = f"snapshots/{number:02}-{path.stem}"
    return stem + suffix, f"{stem}--text.txt"


def _inventory(handoff: Handoff, copies: dict[str, tuple[str, str]]) -> str:
    lines = []
    for source in handoff.sources:
        absent = "withheld" if source.confidential else "no snapshot was kept"
        path, _ = copies.get(source.snapshot_hash or "", (absent, ""))
        lines.append(f"- {one_line(source_name(source))}: {path}")
    return "\n".join(dict.fromkeys(lines))


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2, default=str) + "\n"


def _encode(text: str) -> bytes:
    return text.encode(errors="replace")


def _zip(files: dict[str, bytes]) -> bytes:
    sums = "".join(f"{hashlib.sha256(body).hexdigest()}  {path}\n" for path, body in files.items())
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for path, body in {**files, "SHA256SUMS": sums.encode()}.items():
            archive.writestr(path, body)
    return buffer.getvalue()

"""A piece, its workspace and its records as files."""

import io
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.utils.text import slugify

from common import audit
from common.errors import ProofdeskError
from common.urls import file_name
from editorial.access import Right, actor_name, display_name, require
from editorial.fairness.history import fairness_records
from editorial.fairness.standing import Fairness
from editorial.models import Approval, Check, Piece, Revision
from editorial.publishing.releases import draft_for_export, kept_question
from editorial.review.status import review_of
from editorial.review.timeline import decision_records
from editorial.revisions import note_event
from editorial.showing.pictures import pictures_for
from research.models import Assignment, HandoffVersion
from research.reading.pdf.document import holds_failed_redaction
from writing.draft import Draft
from writing.exports import Stamp, commented_docx, export, fact_check_file
from writing.exports.withholding import Withholding
from writing.findings import Finding

STYLES = ("footnotes", "links", "ids")
_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
MEDIA_TYPES = {
    "md": "text/markdown; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "docx": _WORD,
    "comments": _WORD,
    "zip": "application/zip",
}


class NoDraft(ProofdeskError):
    """There is nothing to export yet."""


@dataclass(frozen=True)
class Download:
    name: str
    media_type: str
    body: bytes


def export_piece(piece: Piece, format: str, style: str = "footnotes", *, by: User | None) -> Download:
    """`zip` is the fact-check file. Unless the current revision is approved, the export says so."""
    require(by, Right.READ, piece.assignment)
    if format not in MEDIA_TYPES or style not in STYLES:
        raise ProofdeskError(
            f"Choose a format from {', '.join(MEDIA_TYPES)} and a style from {', '.join(STYLES)}."
        )
    revision, stamp = _drafted(piece), _stamp(piece)
    draft = draft_for_export(piece, revision)
    if format == "zip":
        body = _fact_check_file(piece, revision, draft, stamp)
    elif format == "comments":
        body = commented_docx(draft, revision.handoff_version.handoff, _open_findings(piece, revision), stamp)
    else:
        handoff = revision.handoff_version.handoff
        body = export(format, draft, handoff, style=style, approval=stamp)  # type: ignore[arg-type]
    note_event(
        "piece.exported", piece, actor_name(by), format=format, revision=revision.number, approved=bool(stamp)
    )
    name = [
        slugify(draft.headline if piece.assignment.confidential else piece.title)[:60] or "piece",
        "fact-check" * (format == "zip"),
        "findings" * (format == "comments"),
        "" if stamp else "unapproved",
    ]
    ending = "docx" if format == "comments" else format
    return Download(f"{'-'.join(filter(None, name))}.{ending}", MEDIA_TYPES[format], body)


def export_workspace(assignment: Assignment, *, by: User | None) -> Download:
    """The folder leaves the desk, so it holds no confidential upload."""
    from research.capture.store import DatabaseStore
    from research.workspace.markdown import workspace_files

    require(by, Right.READ, assignment)
    version = assignment.latest_workspace()
    if version is None:
        raise ProofdeskError("Research has not finished its first round yet.")
    files = workspace_files(
        version.workspace,
        DatabaseStore(assignment),
        with_confidential=not assignment.confidential,
        withhold=kept_question(assignment),
    )
    public = assignment.snapshots.filter(confidential=False).exclude(url__in=assignment.confidential_pages())
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
        for sha256 in sorted(set(public.values_list("blob", flat=True))):
            snapshot = assignment.snapshots.filter(blob=sha256).earliest("pk")
            if not holds_failed_redaction(snapshot.document.notices):
                archive.writestr(f"raw/{sha256}.bin", bytes(snapshot.blob.body))
    audit.record("workspace.exported", actor_name(by), assignment_id=assignment.pk)
    return Download(f"workspace-{assignment.pk}.zip", MEDIA_TYPES["zip"], buffer.getvalue())


def export_handoff(version: HandoffVersion) -> Download:
    """The evidence as a file, with a confidential source's words and names withheld."""
    handoff = version.handoff
    if version.assignment.confidential:
        nothing = Draft(sentences=[], next_id=1)
        handoff = Withholding(nothing, handoff, kept_question(version.assignment)).handoff()
    body = handoff.model_dump_json(indent=2, exclude_none=True).encode()
    return Download(f"handoff-{version.assignment_id}-v{version.number}.json", "application/json", body)


def draft_record(piece: Piece) -> dict[str, Any]:
    revision = _drafted(piece)
    sentences = [s.model_dump(include={"id", "text", "claim_ids", "role"}) for s in revision.draft.sentences]
    return {"assignment": piece.assignment_id, "revision": revision.number, "sentences": sentences}


def write_files(piece: Piece, folder: Path) -> None:
    """The four files of `run` and `revise`."""
    revision = _drafted(piece)
    version = revision.handoff_version
    fields = {"kind", "sentence_ids", "claim_ids", "reason"}
    findings = [
        finding.model_dump(include=fields)
        | ({"level": finding.level or "unconfirmed"} if finding.kind == "unsupported" else {})
        | _about_a_party(finding)
        for finding in review_of(piece, revision).findings
    ]
    files = {
        "handoff.json": _json(version.handoff.model_dump(mode="json", exclude_none=True)),
        "draft.md": export("md", draft_for_export(piece, revision), version.handoff, approval=_stamp(piece)),
        "draft.json": _json(draft_record(piece)),
        "findings.json": _json(findings),
    }
    for name, body in files.items():
        try:
            if piece.assignment.confidential and name.endswith(".json"):
                (folder / name).touch()
                (folder / name).chmod(0o600)
            (folder / name).write_bytes(body)
        except OSError as error:
            raise ProofdeskError(f"Cannot write {folder / name}: {error.strerror}.") from None


def _about_a_party(finding: Finding) -> dict[str, Any]:
    """That somebody has had no chance to reply is a fault of the piece, and of none of its sentences."""
    moved = {"sentence_ids": [], "claim_ids": [], "party": finding.party, "accused_in": finding.sentence_ids}
    return moved if finding.party else {}


def _json(value: object) -> bytes:
    return (json.dumps(value, ensure_ascii=False, indent=2) + "\n").encode()


def _drafted(piece: Piece) -> Revision:
    if piece.current is None:
        raise NoDraft("The piece has no draft yet.")
    return piece.current


def _open_findings(piece: Piece, revision: Revision) -> list[Finding]:
    if not Check.objects.filter(revision=revision).exists():
        raise ProofdeskError("The draft is still being checked. Export its findings when that has finished.")
    return review_of(piece, revision).findings


def _stamp(piece: Piece) -> Stamp | None:
    approval = Approval.objects.filter(revision=piece.current).select_related("by", "revision").first()
    if approval is None or piece.state != Piece.State.APPROVED:
        return None
    return Stamp(by=display_name(approval.by), at=approval.created_at, revision=approval.revision.number)


def _fact_check_file(piece: Piece, revision: Revision, draft: Draft, stamp: Stamp | None) -> bytes:
    handoff = revision.handoff_version.handoff
    snapshots = {}
    for source in {(s.url, s.snapshot_hash): s for s in handoff.sources if not s.confidential}.values():
        snapshot = piece.assignment.snapshot_of(source)
        if snapshot and not snapshot.confidential and not holds_failed_redaction(snapshot.document.notices):
            text = "\n\n".join(f"[{p.locator}]\n{p.full_text}" for p in snapshot.document.passages)
            snapshots[snapshot.blob_id] = (file_name(snapshot.url) or "page", bytes(snapshot.blob.body), text)
    check = Check.objects.filter(revision=revision).first()
    by_claim = handoff.sources_by_claim()
    cited = {
        s.source_id: s for each in draft.sentences for key in each.claim_ids for s in by_claim.get(key, [])
    }
    return fact_check_file(
        draft,
        handoff,
        snapshots=snapshots,
        findings=Fairness(piece, revision).findings(check.findings if check else []),
        decisions=decision_records(piece),
        fairness=fairness_records(piece),
        withhold=kept_question(piece.assignment),
        approval=stamp,
        pictures=pictures_for(piece.assignment, cited.values()),
    )

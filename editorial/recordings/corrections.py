"""Correcting a transcript. The recording and every earlier transcript stay as they were."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction

from common import audit, jobs, stored
from common.errors import ProofdeskError
from editorial import payloads
from editorial.access import Right, actor_name, require
from editorial.filing.orders import check_text
from editorial.revisions import lock
from research.capture.recordings import recording_of
from research.capture.store import DatabaseStore
from research.documents import Miss
from research.models import Blob, Snapshot
from research.reading.blocks import fold
from research.reading.recordings import Line, Transcript

MAX_NAME = 100


@dataclass(frozen=True)
class Correction:
    text: str
    """Blank removes the line, where nothing was said."""
    speaker: str
    heard: bool
    """The person has listened, and vouches for the words."""


def is_latest(snapshot: Snapshot) -> bool:
    upload = snapshot.assignment.uploads.filter(url=snapshot.url).order_by("pk").last()
    return upload is not None and upload.blob_id == snapshot.blob_id


@transaction.atomic
def correct_transcript(
    snapshot: Snapshot, corrections: dict[str, Correction], *, by: User | None
) -> Snapshot:
    """`corrections` are by passage id. Cited words that they change go stale, as on any source."""
    require(by, Right.WORK, snapshot.assignment)
    assignment = lock(snapshot.assignment_id)
    recording = recording_of(snapshot)
    if recording is None:
        raise ProofdeskError("This document is not a recording.")
    if not is_latest(snapshot):
        raise ProofdeskError("There is a newer version of this transcript. Make your corrections there.")
    before = {
        p.id: Line(seconds=p.anchor.seconds or 0, text=p.text, speaker=p.speaker, machine_read=p.machine_read)
        for p in snapshot.document.passages
    }
    after = [_corrected(line, corrections.get(key)) for key, line in before.items()]
    changed = sum(old != new for old, new in zip(before.values(), after, strict=True))
    if not changed:
        raise ProofdeskError("Nothing was changed.")
    lines = [line for line in after if line.text]
    transcript = Transcript(transcript_of=recording, lines=lines, unread=snapshot.document.unread)
    earlier = assignment.uploads.filter(url=snapshot.url).latest("pk")
    assignment.uploads.create(
        url=earlier.url,
        name=earlier.name,
        blob_id=Blob.keep(stored.dump(transcript).encode()),
        confidential=earlier.confidential,
        public_name=earlier.public_name,
    )
    [capture] = DatabaseStore(assignment).capture([earlier.url])
    if isinstance(capture, Miss):
        raise ProofdeskError(capture.reason)
    corrected = assignment.snapshots.filter(url=earlier.url, blob_id=capture.snapshot_hash).latest("pk")
    if assignment.handoffs.exists():
        jobs.enqueue("recheck", jobs.DESK, assignment.pk, payload=payloads.Recheck(everything=True))
    audit.record(
        "transcript.corrected",
        actor_name(by),
        assignment_id=assignment.pk,
        snapshot=corrected.pk,
        lines=changed,
    )
    return corrected


def _corrected(line: Line, correction: Correction | None) -> Line:
    if correction is None:
        return line
    text = fold(check_text("A line", correction.text))
    return Line(
        seconds=line.seconds,
        text=text,
        speaker=fold(check_text("A speaker's name", correction.speaker, MAX_NAME)),
        machine_read=line.machine_read and text == line.text and not correction.heard,
    )

"""The recording behind a transcript."""

from django.db.models import BinaryField
from django.db.models.functions import Substr

from research.models import Blob, Snapshot, Upload
from research.reading.recordings import is_corrected_transcript, is_recording


def recording_of(snapshot: Snapshot) -> str | None:
    """The hash of the sound that a snapshot transcribes. A corrected transcript is a later upload of it."""
    if is_recording(opening := part_of(snapshot.blob_id, 0, 120)):
        return snapshot.blob_id
    if not is_corrected_transcript(opening):
        return None
    versions = Upload.objects.filter(assignment_id=snapshot.assignment_id, url=snapshot.url)
    return next((key for key in versions.values_list("blob_id", flat=True) if key.encode() in opening), None)


def part_of(key: str, start: int, length: int) -> bytes:
    """Some bytes of a blob, which may be far too large to load for each."""
    part = Substr("body", start + 1, length, output_field=BinaryField())
    return bytes(Blob.objects.filter(pk=key).values_list(part, flat=True).get())

"""The recording behind a transcript."""

from django.db.models import BinaryField
from django.db.models.functions import Substr

from research.models import Blob, Snapshot, Upload
from research.reading.recordings import is_corrected_transcript, is_recording


def recording_of(snapshot: Snapshot) -> str | None:
    """The hash of the sound that a snapshot transcribes. A corrected transcript is a later upload of it."""
    if is_recording(opening := _opening(snapshot.blob_id)):
        return snapshot.blob_id
    if not is_corrected_transcript(opening):
        return None
    versions = Upload.objects.filter(assignment_id=snapshot.assignment_id, url=snapshot.url)
    return next((key for key in versions.values_list("blob_id", flat=True) if key.encode() in opening), None)


def _opening(key: str) -> bytes:
    blobs = Blob.objects.filter(pk=key).annotate(opening=Substr("body", 1, 120, output_field=BinaryField()))
    return bytes(blobs.values_list("opening", flat=True).get())

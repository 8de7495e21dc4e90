"""The transcript page, and the sound that it plays."""

import re

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models.functions import Length
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from common.errors import ProofdeskError
from editorial.access import Right, load_assignment, require
from editorial.recordings.corrections import Correction, correct_transcript, is_latest
from editorial.views.responses import assignment_page, user_of
from research.capture.recordings import part_of, recording_of
from research.models import Blob, Snapshot
from research.reading.recordings import clock

LINES_A_PAGE = 50
_BYTES_A_REPLY = 4 * 2**20
_RANGE = re.compile(r"bytes=(\d{0,12})-(\d{0,12})")


@require_http_methods(["GET", "HEAD", "POST"])
def transcript(request: HttpRequest, pk: int, snapshot_id: int) -> HttpResponse:
    user = user_of(request)
    assignment = load_assignment(user, pk)
    if request.method == "POST":
        require(user, Right.WORK, assignment)
    snapshot = get_object_or_404(assignment.snapshots, pk=snapshot_id)
    _recording(snapshot)
    passages, sent = snapshot.document.passages, request.POST
    page = Paginator(passages, LINES_A_PAGE).get_page(request.GET.get("page"))
    typed = {
        p.id: Correction(sent[f"text-{p.id}"], sent.get(f"speaker-{p.id}", ""), f"heard-{p.id}" in sent)
        for p in page
        if f"text-{p.id}" in sent
    }
    if request.method == "POST":
        try:
            corrected = correct_transcript(snapshot, typed, by=user)
        except ProofdeskError as error:
            messages.error(request, str(error))
        else:
            messages.success(
                request, "Saved as a new version. Whatever cites a changed line is checked again."
            )
            return redirect(f"{reverse('transcript', args=[pk, corrected.pk])}?page={page.number}")
    latest = assignment.uploads.filter(url=snapshot.url).order_by("pk").last()
    newer = assignment.snapshots.filter(url=snapshot.url, blob_id=latest.blob_id) if latest else None
    context = {
        "snapshot": snapshot,
        "page": page,
        "lines": [
            (p, clock(p.anchor.seconds or 0), typed.get(p.id) or Correction(p.text, p.speaker, False))
            for p in page
        ],
        "speakers": sorted({passage.speaker for passage in passages} - {""}),
        "is_latest": is_latest(snapshot),
        "newer": newer.defer("document_json").last() if newer is not None else None,
    }
    return assignment_page(request, assignment, "assignments/transcript.html", context)


@require_safe
def sound(request: HttpRequest, pk: int, snapshot_id: int) -> HttpResponse:
    """A player asks for a range of bytes in order to start part of the way through."""
    snapshots = load_assignment(user_of(request), pk).snapshots.defer("document_json")
    key = _recording(get_object_or_404(snapshots, pk=snapshot_id))
    size = Blob.objects.filter(pk=key).values_list(Length("body"), flat=True).get()
    headers = {"Accept-Ranges": "bytes", "Cache-Control": "private, no-store"}
    kind = _media_type(part_of(key, 0, 12))
    asked = _RANGE.fullmatch(request.headers.get("Range", ""))
    if not asked or not any(asked.groups()):
        return HttpResponse(part_of(key, 0, size), kind, headers=headers)
    start = int(asked[1]) if asked[1] else max(size - int(asked[2]), 0)
    end = min(int(asked[2]) + 1 if asked[1] and asked[2] else size, size, start + _BYTES_A_REPLY)
    if start >= end:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    return HttpResponse(part_of(key, start, end - start), kind, 206, headers=headers)


def _recording(snapshot: Snapshot) -> str:
    if key := recording_of(snapshot):
        return key
    raise Http404("This document is not a recording.")


def _media_type(opening: bytes) -> str:
    kinds = {b"RIFF": "audio/wav", b"fLaC": "audio/flac"}
    return "audio/mp4" if opening[4:8] == b"ftyp" else kinds.get(opening[:4], "audio/mpeg")

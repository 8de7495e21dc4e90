"""The evidence: as a grid, record by record, and in the captured text."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from editorial.access import load_assignment
from editorial.actions.edits import untold_records
from editorial.models import Piece
from editorial.review.captured_text import PASSAGES_A_PAGE, position_of, surroundings_of
from editorial.review.cards import Record, records_of
from editorial.views.responses import assignment_page, live_page, user_of
from research.models import Assignment


@require_safe
def grid(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = load_assignment(user_of(request), pk)
    return live_page(request, assignment, "assignments/evidence.html", lambda: _grid_context(assignment))


def _grid_context(assignment: Assignment) -> dict[str, Any]:
    version, stored = assignment.latest_handoff(), assignment.latest_workspace()
    if version is None or stored is None:
        return {}
    handoff, records = version.handoff, records_of(assignment, version.handoff)
    cells: dict[tuple[str, str], dict[str, Record]] = {}
    for cell in stored.workspace.checklist:
        cells[cell.subject, cell.topic] = {key: records[key] for key in cell.claim_ids if key in records}
    for key, record in records.items():
        cells.setdefault((record.claim.subject or "", record.claim.topic or "Other"), {})[key] = record
    subjects = list(dict.fromkeys(subject for subject, _ in cells))
    topics = list(dict.fromkeys(topic for _, topic in cells))
    snapshots = dict(assignment.snapshots.values_list("blob_id", "pk"))
    pages = [page for page in stored.workspace.usable_pages() if page.snapshot_hash in snapshots]
    return {
        "tables": [(page.title, snapshots[page.snapshot_hash]) for page in pages if page.has_tables],
        "version": version,
        "handoff": handoff,
        "topics": topics,
        "rows": [(row, _quoted_once([cells.get((row, topic), {}) for topic in topics])) for row in subjects],
    }


def _quoted_once(row: list[dict[str, Record]]) -> list[list[tuple[Record, bool]]]:
    """Each cell's records, with whether this is the record's first place in the row."""
    return [
        [(record, not any(key in earlier for earlier in row[:index])) for key, record in cell.items()]
        for index, cell in enumerate(row)
    ]


@require_safe
def record(request: HttpRequest, pk: int, claim_id: str) -> HttpResponse:
    assignment = load_assignment(user_of(request), pk)
    versions = assignment.handoffs.filter(handoff_json__contains=f'"claim_id":"{claim_id}"')
    version, latest = versions.order_by("number").last(), assignment.latest_handoff()
    found = records_of(assignment, version.handoff).get(claim_id) if version else None
    if found is None:
        raise Http404("The evidence holds no such record.")
    pieces = list(assignment.pieces.exclude(current=None).select_related("current").order_by("pk"))
    uses = [(p, s) for p in pieces if p.current for s in p.current.draft.sentences if claim_id in s.claim_ids]
    living = [piece for piece in [piece for piece, _ in uses] + pieces if piece.state != Piece.State.SPIKED]
    context = {
        "record": found,
        "withdrawn": version != latest,
        "places": [surroundings_of(assignment, source) for source in found.sources],
        "uses": uses,
        "lacking": [p for p in pieces if p in living and p.current and claim_id in untold_records(p.current)],
        "asking_piece": living[0] if living and version == latest else None,
    }
    return assignment_page(request, assignment, "assignments/record.html", context)


@require_safe
def captured_text(request: HttpRequest, pk: int, snapshot_id: int) -> HttpResponse:
    """With `?source=S-01`, opens at that passage."""
    assignment = load_assignment(user_of(request), pk)
    snapshot = get_object_or_404(assignment.snapshots, pk=snapshot_id)
    passages, version = snapshot.document.passages, assignment.latest_handoff()
    source = version.handoff.sources_by_id().get(request.GET.get("source", "")) if version else None
    index = position_of(source, passages) if source else None
    page = request.GET.get("page") or (index or 0) // PASSAGES_A_PAGE + 1
    context = {
        "snapshot": snapshot,
        "source": source,
        "passage": None if index is None else passages[index],
        "page": Paginator(passages, PASSAGES_A_PAGE).get_page(page),
    }
    return assignment_page(request, assignment, "assignments/captured.html", context)

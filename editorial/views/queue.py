"""The queue, and the library of claims."""

from django.core.paginator import Paginator
from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from common import stored
from common.ledger import storable
from common.models import Job
from editorial.access import Right, allowed, readable
from editorial.models import Piece
from editorial.views.responses import user_of
from research.handoff import Claim, Source
from research.library import search_claims
from writing.findings import KINDS

PAGE_SIZE = 40
VIEWS = {"waiting": "Waiting for me", "mine": "Filed by me", "all": "All"}


@require_safe
def queue(request: HttpRequest) -> HttpResponse:
    user, asked = user_of(request), request.GET
    visible = readable(user, Piece.objects.all())
    mine = Q(assignment__reporter=user)
    stopped = Job.objects.filter(state__in=Job.STOPPED)
    waiting = mine & (Q(state=Piece.State.RETURNED) | Q(assignment__in=stopped.values("assignment_id")))
    if allowed(user, Right.EDIT):
        for_me = Q(assignment__editor=None) | Q(assignment__editor=user)
        waiting |= Q(state__in=Piece.WITH_EDITOR) & for_me & (Q() if user.is_superuser else ~mine)
    waiting_count = visible.filter(waiting).count()
    view = asked.get("view") if asked.get("view") in VIEWS else "waiting" if waiting_count else "all"

    pieces = unfiltered = visible.filter({"waiting": waiting, "mine": mine}.get(view or "", Q()))
    if asked.get("state") in Piece.State.values:
        pieces = pieces.filter(state=asked["state"])
    if asked.get("kind") in KINDS:
        pieces = pieces.filter(open_counts__has_key=asked["kind"])
    for word in storable(asked.get("q", "")).split()[:10]:
        in_brief = Q(title__icontains=word) | Q(brief_json__icontains=word)
        pieces = pieces.filter(in_brief | Q(assignment__reporter__username__iexact=word))
    by_deadline = [F("assignment__deadline").asc(nulls_last=True)] if view == "waiting" else []
    # Sort bare ids, then load one page of rows: sorting whole rows is what grows slow.
    ordered = pieces.order_by(*by_deadline, "-updated_at").values_list("pk", flat=True)
    paginator = Paginator(ordered, PAGE_SIZE)
    if view == "waiting" and pieces is unfiltered:
        paginator.count = waiting_count
    page = paginator.get_page(asked.get("page"))
    ids = list(page)
    loaded = Piece.objects.select_related("assignment__reporter").in_bulk(ids)
    assignments = [piece.assignment_id for piece in loaded.values()]
    halted = dict(stopped.filter(assignment_id__in=assignments).values_list("assignment_id", "state"))
    context = {
        "page": page,
        "rows": [(loaded[key], halted.get(loaded[key].assignment_id)) for key in ids],
        "view": view,
        "views": VIEWS,
        "waiting_count": waiting_count,
        "states": Piece.State.choices,
        "kinds": KINDS,
        "now": timezone.now(),
        "empty_desk": not ids and not visible.exists(),
    }
    return render(request, "queue.html", context)


@require_safe
def library(request: HttpRequest) -> HttpResponse:
    found = readable(user_of(request), search_claims(request.GET.get("q", "")))
    if (before := request.GET.get("before", "")).isdecimal() and len(before) < 18:
        found = found.filter(pk__lt=int(before))
    # One row more than is shown tells whether there is another page, with no count of the whole table.
    rows = list(found[: PAGE_SIZE + 1])
    pieces = Piece.objects.filter(assignment__in={row.assignment_id for row in rows}).exclude(current=None)
    uses: dict[tuple[int, str], list[Piece]] = {}
    for piece in pieces.select_related("current").order_by("pk"):
        for key in piece.current.draft.cited_claim_ids() if piece.current else []:
            uses.setdefault((piece.assignment_id, key), []).append(piece)
    entries = [
        {
            "row": row,
            "claim": stored.load(Claim, row.claim_json),
            "source": stored.load(Source, row.source_json),
            "pieces": uses.get((row.assignment_id, row.claim_id), []),
        }
        for row in rows[:PAGE_SIZE]
    ]
    older = rows[PAGE_SIZE - 1].pk if len(rows) > PAGE_SIZE else None
    return render(request, "library.html", {"entries": entries, "older": older})

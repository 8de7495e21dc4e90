"""The queue, and the library of claims."""

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from common import stored
from common.english.tokens import flat
from common.models import Job
from common.stored_model_work import storable
from editorial.access import Right, allowed, editors, readable
from editorial.models import Citation, Piece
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
    stopped = Job.objects.filter(state__in=Job.STOPPED)
    # Sort bare ids, then load one page of rows: sorting whole rows is what grows slow.
    by_deadline = (F("assignment__deadline").asc(nulls_last=True), "-updated_at")
    waiting = visible.filter(_waiting_for(user, stopped)).order_by(*by_deadline).values_list("pk", flat=True)
    waiting_count = len(waiting)
    view = asked.get("view") if asked.get("view") in VIEWS else "waiting" if waiting_count else "all"

    pieces = waiting
    if view != "waiting":
        whose = Q(assignment__reporter=user) if view == "mine" else Q()
        pieces = visible.filter(whose).order_by("-updated_at").values_list("pk", flat=True)
    if asked.get("state") in Piece.State.values:
        pieces = pieces.filter(state=asked["state"])
    if asked.get("kind") in KINDS:
        pieces = pieces.filter(open_counts__has_key=asked["kind"])
    for word in storable(asked.get("q", "")).split()[:10]:
        named = Q(username__iexact=word) | Q(first_name__iexact=word) | Q(last_name__iexact=word)
        in_words = Q(search_text__contains=flat(word).rstrip())
        pieces = pieces.filter(in_words | Q(assignment__reporter__in=User.objects.filter(named)))
    page = Paginator(pieces, PAGE_SIZE).get_page(asked.get("page"))
    ids = list(page)
    loaded = Piece.objects.select_related("assignment").prefetch_related("assignment__reporter").in_bulk(ids)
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


def _waiting_for(user: User, stopped: QuerySet[Job]) -> Q:
    """A piece whose own editor or reporter can no longer act on it waits for every editor."""
    mine, returned = Q(assignment__reporter=user), Q(state=Piece.State.RETURNED)
    halted = set(
        stopped.filter(assignment_id__in=user.assignments.values("pk")).values_list(
            "assignment_id", flat=True
        )
    )
    waiting = (mine & returned) | Q(assignment__in=halted)
    if not allowed(user, Right.EDIT):
        return waiting
    others = editors().exclude(pk=user.pk).values("pk")
    anothers = Q(assignment__editor__in=others) & ~Q(assignment__editor=F("assignment__reporter"))
    to_review = Q(state__in=Piece.WITH_EDITOR) & (Q() if user.is_superuser else ~mine)
    orphaned = returned & Q(assignment__reporter__in=User.objects.filter(is_active=False).values("pk"))
    return waiting | ((to_review | orphaned) & ~anothers)


@require_safe
def library(request: HttpRequest) -> HttpResponse:
    found = readable(user_of(request), search_claims(request.GET.get("q", "")))
    if (before := request.GET.get("before", "")).isdecimal() and len(before) < 18:
        found = found.filter(pk__lt=int(before))
    # One row more than is shown tells whether there is another page, with no count of the whole table.
    rows = list(found[: PAGE_SIZE + 1])
    citations = Citation.objects.filter(
        piece__assignment__in={row.assignment_id for row in rows},
        claim_id__in={row.claim_id for row in rows},
        wording__until=None,
    )
    cited = list(citations.values_list("piece", "claim_id").distinct().order_by("piece"))
    pieces = Piece.objects.in_bulk({piece for piece, _ in cited})
    uses: dict[tuple[int, str], list[Piece]] = {}
    for key, claim_id in cited:
        uses.setdefault((pieces[key].assignment_id, claim_id), []).append(pieces[key])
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

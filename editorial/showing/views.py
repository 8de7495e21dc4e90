"""A source as it stands in its document: its page, and the passages around it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.cache import add_never_cache_headers, patch_cache_control
from django.views.decorators.http import require_safe

from editorial.access import load_assignment
from editorial.review.captured_text import surroundings_of
from editorial.showing.pictures import picture_for, snapshot_to_show
from editorial.views.responses import assignment_page, user_of
from research.handoff import Source
from research.models import Assignment


@require_safe
def in_place(request: HttpRequest, pk: int, source_id: str) -> HttpResponse:
    assignment, source = _load(request, pk, source_id)
    context = {"assignment": assignment, "place": surroundings_of(assignment, source)}
    if "part" in request.GET:
        return render(request, "parts/neighbours.html", context)
    return assignment_page(request, assignment, "assignments/source.html", context)


@require_safe
def picture(request: HttpRequest, pk: int, source_id: str) -> HttpResponse:
    """With `?whole`, all of the page."""
    assignment, source = _load(request, pk, source_id)
    snapshot = snapshot_to_show(assignment, source)
    png = picture_for(snapshot, source, whole="whole" in request.GET) if snapshot else None
    if png is None:
        raise Http404("This source has no page that can be shown.")
    response = HttpResponse(png, content_type="image/png")
    if assignment.confidential:
        add_never_cache_headers(response)
    else:
        patch_cache_control(response, private=True, max_age=600)
    return response


def _load(request: HttpRequest, pk: int, source_id: str) -> tuple[Assignment, Source]:
    """From the latest evidence that holds the source, since an older draft may cite a withdrawn one."""
    assignment = load_assignment(user_of(request), pk)
    versions = assignment.handoffs.filter(handoff_json__contains=f'"source_id":"{source_id}"')
    version = versions.order_by("number").last()
    source = version.handoff.sources_by_id().get(source_id) if version else None
    if source is None:
        raise Http404("The evidence holds no such source.")
    return assignment, source


_SOURCE = "assignments/<int:pk>/sources/<slug:source_id>/"
urlpatterns = [
    path(_SOURCE, in_place, name="source"),
    path(f"{_SOURCE}page.png", picture, name="source-picture"),
]

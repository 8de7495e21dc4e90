"""What the views share. Every action is a plain form that redirects; htmx only swaps the result in."""

import hashlib
from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from common.errors import ProofdeskError
from common.stored_model_work import storable
from editorial.access import rights
from editorial.models import Piece
from editorial.notices import notices_for
from editorial.progress import activity_of
from editorial.publishing.exporting import Download
from editorial.review.concurrent_changes import news_of
from editorial.views.once import once
from research.models import Assignment

_TYPED_FIELDS = ("text", "note", "follow_up", "reason")


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def number(request: HttpRequest, name: str) -> int:
    value = request.POST.get(name, "")
    if not (value.isascii() and value.isdecimal() and len(value) < 10):
        raise ProofdeskError(f"The form's “{name}” is not a number. Load the page again.")
    return int(value)


def action(view: Callable[..., str | HttpResponse]) -> Callable[..., HttpResponse]:
    """The view returns what to tell the person. A refusal is told too, with the words that they typed."""

    @require_POST
    @wraps(view)
    def act(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        back = request.POST.get("next") or request.headers.get("Referer", "")
        back = back if "/" in back and url_has_allowed_host_and_scheme(back, request.get_host()) else "/"

        def respond() -> HttpResponse:
            outcome = view(request, **kwargs)
            if isinstance(outcome, HttpResponse):
                return outcome
            if outcome:
                messages.success(request, outcome)
            return HttpResponseRedirect(back)

        try:
            # htmx sends one form at a time, and the forms that it keeps on a page can rightly be used again.
            return respond() if "HX-Request" in request.headers else once(request, respond)
        except ProofdeskError as error:
            typed = " / ".join(filter(None, (request.POST.get(name, "").strip() for name in _TYPED_FIELDS)))
            messages.error(request, f"{error} You wrote: “{typed[:8000]}”" if typed else str(error))
            return HttpResponseRedirect(back)

    return act


def live_page(
    request: HttpRequest, assignment: Assignment, template: str, context: Callable[[], dict[str, Any]]
) -> HttpResponse:
    """A page that polls. While nothing has changed, a poll is answered with no content."""
    drawn_at, activity = timezone.now(), activity_of(assignment)
    fields = ("pk", "updated_at", "state", "wordpress_id", "notices")
    pieces = list(assignment.pieces.order_by("pk", "notices").values_list(*fields))
    state = [pieces, [(step.job.pk, step.job.state, step.detail) for step in activity.steps]]
    token = hashlib.sha256(repr(state).encode()).hexdigest()[:16]
    if request.headers.get("Proofdesk-Seen") == token:
        return HttpResponse(status=204)
    shown = {"activity": activity, "token": token, "drawn_at": int(drawn_at.timestamp() * 1e6), **context()}
    if piece := shown.get("piece"):
        noticed = any(row[0] == piece.pk and row[-1] for row in pieces)
        shown |= {
            "notices": notices_for(piece, user_of(request)) if noticed else [],
            "news": _news(request, piece),
        }
        if next(row[1] for row in pieces if row[0] == piece.pk) != piece.updated_at:
            shown["token"] = "behind"  # It changed after it was loaded, so the next poll must draw it again.
    return assignment_page(request, assignment, template, shown)


def _news(request: HttpRequest, piece: Piece) -> list[str]:
    """For a poll that comes while its person is typing."""
    about, drawn_at = request.headers.get("Proofdesk-Typing"), request.headers.get("Proofdesk-Drawn", "")
    if about is None or not (drawn_at.isascii() and drawn_at.isdecimal() and len(drawn_at) < 18):
        return []
    after = datetime.fromtimestamp(int(drawn_at) / 1e6, UTC)
    return news_of(piece, "" if about == "piece" else storable(about), after)


def assignment_page(
    request: HttpRequest, assignment: Assignment, template: str, context: dict[str, Any]
) -> HttpResponse:
    shared: dict[str, Any] = {"assignment": assignment, "may": rights(user_of(request), assignment)}
    if piece := context.get("piece"):
        shared["in_hand"] = piece
    else:
        drafted = list(assignment.pieces.exclude(current=None).order_by("pk").only("pk", "assignment"))
        shared |= {"drafted": drafted, "in_hand": drafted[0] if len(drafted) == 1 else None}
    response = render(request, template, shared | context)
    add_never_cache_headers(response)
    return response


def attachment(download: Download) -> HttpResponse:
    disposition = content_disposition_header(True, download.name) or "attachment"
    return HttpResponse(download.body, download.media_type, headers={"Content-Disposition": disposition})

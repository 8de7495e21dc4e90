"""What the views share. Every action is a plain form that redirects; htmx only swaps the result in."""

import hashlib
from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from common.errors import ProofdeskError
from editorial.access import rights
from editorial.notices import notices_for
from editorial.progress import activity_of
from editorial.publishing.exporting import Download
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
        try:
            outcome = view(request, **kwargs)
        except ProofdeskError as error:
            typed = " / ".join(filter(None, (request.POST.get(name, "").strip() for name in _TYPED_FIELDS)))
            messages.error(request, f"{error} You wrote: “{typed[:8000]}”" if typed else str(error))
        else:
            if isinstance(outcome, HttpResponse):
                return outcome
            if outcome:
                messages.success(request, outcome)
        back = request.POST.get("next") or request.headers.get("Referer", "")
        return redirect(
            back if "/" in back and url_has_allowed_host_and_scheme(back, request.get_host()) else "/"
        )

    return act


def live_page(
    request: HttpRequest, assignment: Assignment, template: str, context: Callable[[], dict[str, Any]]
) -> HttpResponse:
    """A page that polls. While nothing has changed, a poll is answered with no content."""
    activity = activity_of(assignment)
    pieces = assignment.pieces.order_by("pk", "notices").values_list(
        "updated_at", "state", "wordpress_id", "notices"
    )
    state = [list(pieces), [(step.job.pk, step.job.state, step.detail) for step in activity.steps]]
    token = hashlib.sha256(repr(state).encode()).hexdigest()[:16]
    if request.headers.get("Proofdesk-Seen") == token:
        return HttpResponse(status=204)
    return assignment_page(request, assignment, template, {"activity": activity, "token": token, **context()})


def assignment_page(
    request: HttpRequest, assignment: Assignment, template: str, context: dict[str, Any]
) -> HttpResponse:
    shared: dict[str, Any] = {"assignment": assignment, "may": rights(user_of(request), assignment)}
    if piece := context.get("piece"):
        shared |= {"in_hand": piece, "notices": notices_for(piece, user_of(request))}
    else:
        drafted = list(assignment.pieces.exclude(current=None).order_by("pk").only("pk", "assignment"))
        shared |= {"drafted": drafted, "in_hand": drafted[0] if len(drafted) == 1 else None}
    response = render(request, template, shared | context)
    add_never_cache_headers(response)
    return response


def attachment(download: Download) -> HttpResponse:
    disposition = content_disposition_header(True, download.name) or "attachment"
    return HttpResponse(download.body, download.media_type, headers={"Content-Disposition": disposition})

"""Everything needs a sign-in, unless its view opts out; and a failure is told as what it is."""

import logging
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from common.disk import caused_by_full_disk
from editorial.api.v1 import ERRORS, problem
from editorial.operations.storage import note_full_disk

log = logging.getLogger("proofdesk.site")


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        """When a session ends under an open page, load the sign-in page whole, not into a fragment."""
        if htmx := HtmxDetails(request):
            back = urlencode({"next": htmx.current_url_abs_path or "/"})
            return HttpResponseClientRedirect(f"{reverse('sign-in')}?{back}")
        return super().handle_no_permission(request, view_func)


class PlainFailures(MiddlewareMixin):
    """A full disk is named, and the API's caller gets JSON even where Django itself answers."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not caused_by_full_disk(error):
            return None
        note_full_disk()
        log.error("The disk is full, so a request was refused.")
        return HttpResponse(render_to_string("507.html"), status=507)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        status, is_json = response.status_code, "json" in response.get("Content-Type", "")
        if status in ERRORS and request.path.startswith("/api/v1/") and not is_json:
            response.content, response["Content-Type"] = (
                problem(status, ERRORS[status]).content,
                "application/json",
            )
            response["Content-Length"] = len(response.content)
        return response

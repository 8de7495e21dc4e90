from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path, re_path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from editorial.api.reference import openapi, reference
from editorial.api.v1 import api, problem


def _by_token(route: Any) -> URLPattern:
    """The API asks for a token itself, so a caller is not sent to the sign-in page."""
    route.callback = login_not_required(never_cache(route.callback))
    return route


@login_not_required
@csrf_exempt
def _unknown(request: HttpRequest) -> HttpResponse:
    return problem(404, "The API has no such path. Paths end without a slash; /api/ lists them.")


_routes, _app, _namespace = api.urls

urlpatterns = [
    path("", reference, name="api-docs"),
    path("v1/openapi.json", openapi, name="api-schema"),
    path("v1/", ([_by_token(route) for route in _routes], _app, _namespace)),
    re_path(r"^v1/.", _unknown, name="api-unknown"),
]

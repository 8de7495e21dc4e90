"""The API put together: its routes, and one shape for every error."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import ninja.errors
import pydantic
from django.conf import settings
from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from ninja import NinjaAPI

from common.errors import ProofdeskError
from editorial.access import display_name
from editorial.accounts.people import roles_held
from editorial.api import assignments, pieces, releases
from editorial.api.gate import REQUESTS_A_MINUTE, Caller, RateLimit, Token
from editorial.api.replies import Person, Problem
from editorial.fairness import api as fairness
from editorial.filing.orders import MAX_SOURCES
from editorial.publishing.exporting import NoDraft
from editorial.revisions import Overtaken
from research.validation import InvalidHandoff

ERRORS = {
    400: "The request was understood and refused, or is not JSON.",
    401: "The token is missing, wrong or revoked.",
    403: "Your roles do not allow it.",
    404: "There is no such thing, or not yet.",
    405: "The path does not take this method. Allow lists those that it does.",
    409: "Somebody changed it first. The message says who, and how.",
    413: "The request is too large.",
    422: "A field is missing, unknown or of the wrong type.",
    429: f"More than {REQUESTS_A_MINUTE} requests in a minute. Wait as long as Retry-After says.",
    500: "Proofdesk could not finish that. The server's log has the details.",
    507: "The server's disk is full, so nothing was stored.",
}
_MAX_FAULTS_TOLD = 20


class _Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Any) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **kwargs: Any) -> Any:
        schema = super().get_openapi_schema(**kwargs)
        schema["components"]["schemas"]["Problem"] = Problem.model_json_schema()
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
        for methods in schema["paths"].values():
            for operation in methods.values():
                operation["responses"]["4XX"] = {"description": "Refused", "content": content}
        return schema


api = _Api(
    title="Proofdesk API",
    version="1",
    description="File an assignment, follow it, decide its findings, approve it and export it.",
    urls_namespace="api",
    auth=Token(),
    throttle=RateLimit(),
    openapi_url=None,
)
api.add_router("", assignments.router)
api.add_router("", pieces.router)
api.add_router("", releases.router)
api.add_router("", fairness.router)


@api.get("/me", response=Person, tags=["Account"])
def who_am_i(request: Caller) -> Person:
    """The token's owner."""
    person = request.auth
    return Person(username=person.username, name=display_name(person), roles=roles_held(person))


def problem(status: int, detail: str) -> HttpResponse:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JsonResponse({"detail": detail}, status=status, headers=headers)


def _invalid(faults: Iterable[Mapping[str, Any]]) -> HttpResponse:
    """Ninja starts each field's path with where it was sent, and for a body the argument's name too."""
    lines = []
    for fault in list(faults)[:_MAX_FAULTS_TOLD]:
        path = ".".join(map(str, fault["loc"])).removeprefix("body.body").lstrip(".")
        lines.append(f"{path or 'body'}: {fault['msg']}")
    return problem(422, "\n".join(lines))


def _too_large(error: Exception) -> HttpResponse:
    megabytes, files = settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20, MAX_SOURCES
    return problem(413, f"A request takes at most {megabytes} MB besides its files, and {files} files.")


def _http_error(error: ninja.errors.HttpError) -> HttpResponse:
    if isinstance(error.__cause__, ValueError | RecursionError):
        return problem(400, f"The body is not valid JSON: {error.__cause__}")
    return problem(
        error.status_code, ERRORS[error.status_code] if error.status_code in (401, 429) else str(error)
    )


_ANSWERS: dict[type[Exception], Callable[[Any], HttpResponse]] = {
    ProofdeskError: lambda error: problem(400, str(error)),
    MultiPartParserError: lambda error: problem(400, f"The multipart form cannot be read: {error}"),
    PermissionDenied: lambda error: problem(403, str(error)),
    Http404: lambda error: problem(404, str(error)),
    NoDraft: lambda error: problem(404, str(error)),
    Overtaken: lambda error: problem(409, str(error)),
    SuspiciousOperation: _too_large,
    InvalidHandoff: lambda error: problem(422, str(error)),
    ninja.errors.ValidationError: lambda error: _invalid(error.errors),
    pydantic.ValidationError: lambda error: _invalid(error.errors()),
    ninja.errors.HttpError: _http_error,
}


def _answer(request: HttpRequest, error: Any) -> HttpResponse:
    return next(_ANSWERS[kind] for kind in type(error).__mro__ if kind in _ANSWERS)(error)


for _kind in _ANSWERS:
    api.add_exception_handler(_kind, _answer)

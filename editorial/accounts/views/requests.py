"""What the account pages need from a request."""

from django.conf import settings
from django.http import HttpRequest, QueryDict


def posted(request: HttpRequest, action: str = "") -> QueryDict | None:
    """The data for a form, if it was the one sent. A page with several tells them apart by `action`."""
    sent = request.method == "POST" and (not action or request.POST.get("action") == action)
    return request.POST if sent else None


def full_url(request: HttpRequest, path: str) -> str:
    """For a link that leaves the site, in an email or a message."""
    return settings.PROOFDESK_URL + path if settings.PROOFDESK_URL else request.build_absolute_uri(path)

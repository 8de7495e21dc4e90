"""Finding a page's copy in the Wayback Machine."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from django.conf import settings

from common.network import call_service

_SECONDS = 20
_CAPTURE = re.compile(r"(https?://[^/]+/web/)(\d{14})(?:[a-z]{2}_)?(/.+)")


@dataclass(frozen=True)
class Copy:
    url: str
    """For a reader."""
    raw_url: str
    """The bytes as captured, without the archive's toolbar and rewritten links."""
    captured_at: datetime


def copy_at(url: str) -> Copy | None:
    if not (
        parts := _CAPTURE.fullmatch(url.replace("http://web.archive.org/", "https://web.archive.org/", 1))
    ):
        return None
    prefix, timestamp, original = parts.groups()
    try:
        captured_at = datetime.strptime(timestamp, "%Y%m%d%H%M%S").replace(tzinfo=UTC)
    except ValueError:
        return None
    return Copy(f"{prefix}{timestamp}{original}", f"{prefix}{timestamp}id_{original}", captured_at)


def latest_copy(url: str) -> Copy | None:
    """None also when the archive cannot say, as its own "no copy" covers that case too."""
    try:
        reply = call_service("GET", settings.PROOFDESK_ARCHIVE_URL, seconds=_SECONDS, params={"url": url})
        closest = reply.json()["archived_snapshots"]["closest"]
        return copy_at(closest["url"]) if closest["available"] and str(closest["status"]) == "200" else None
    except (ConnectionError, ValueError, LookupError, TypeError, AttributeError):
        return None

"""What is asked of the fetcher, and what comes back."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class Request:
    """`etag` and `last_modified` come from an earlier fetch, and make this one conditional."""

    url: str
    etag: str = ""
    last_modified: str = ""


@dataclass(frozen=True)
class Fetched:
    url: str
    final_url: str
    body: bytes = field(repr=False)
    """Empty when `not_modified`."""
    content_type: str = ""
    etag: str = ""
    last_modified: str = ""
    not_modified: bool = False
    archive_url: str | None = None
    archived_at: datetime | None = None


class FetchFailed(Exception):
    """Becomes a Miss."""

    def __init__(self, kind: Literal["gone", "outage", "refused", "unreadable"], reason: str) -> None:
        super().__init__(reason)
        self.kind = kind
        self.reason = reason


class UnknownName(FetchFailed):
    """The resolver says that there is no such host; but so it may when this machine is offline."""

    def __init__(self, host: str) -> None:
        super().__init__("outage", f"The name {host} could not be looked up.")
        self.host = host


class TimedOut(FetchFailed):
    def __init__(self, seconds: float) -> None:
        super().__init__("outage", f"The site did not send the page within {seconds:g} seconds.")


def status_failure(status: int) -> FetchFailed:
    if status == 404:
        return FetchFailed("gone", "The site says that there is no such page (HTTP 404).")
    if status == 410:
        return FetchFailed("gone", "The site says that the page has been removed (HTTP 410).")
    if status in (401, 402, 407):
        return FetchFailed("refused", f"The page needs a sign-in or a subscription (HTTP {status}).")
    if status == 451:
        return FetchFailed("refused", "The site withholds the page for legal reasons (HTTP 451).")
    if status == 429:
        return FetchFailed("outage", "The site is limiting how often it is read (HTTP 429).")
    if status in (408, 425) or 500 <= status < 600:
        return FetchFailed("outage", f"The site is having trouble (HTTP {status}).")
    if status < 400:
        return FetchFailed("outage", f"The site answered without a whole page (HTTP {status}).")
    return FetchFailed("refused", f"The site refused the request (HTTP {status}); it may block programs.")

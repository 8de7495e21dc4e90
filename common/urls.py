"""Telling when two spellings of a URL name one page."""

import posixpath
import re
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

_TRACKING = re.compile(r"utm_.*|fbclid|gclid|msclkid|mc_[ce]id|igshid|ref_src", re.IGNORECASE)
_ARCHIVE_PREFIX = re.compile(r"^(?:https?://)?web\.archive\.org/web/\d+[a-z_]*/", re.IGNORECASE)


def is_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def page_key(url: str) -> str:
    """Equal for URLs that differ only in scheme, `www`, default port, escapes, tracking or fragment."""
    url = url.strip()
    try:
        parts = urlsplit(url if re.match(r"[a-z][a-z0-9+.-]*:(?!\d)", url, re.IGNORECASE) else f"//{url}")
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
        host = (parts.hostname or "").rstrip(".").encode("idna").decode().removeprefix("www.")
    except ValueError:
        return url
    path = posixpath.normpath("/" + unquote(parts.path).lstrip("/")).rstrip("/")
    pairs = sorted(pair for pair in parse_qsl(parts.query, True) if not _TRACKING.fullmatch(pair[0]))
    return f"{host}{port}{path}?{urlencode(pairs)}".rstrip("?")


def original_page_key(url: str) -> str:
    """Like `page_key`, but also sees through letter case and a Wayback Machine prefix."""
    return page_key(_ARCHIVE_PREFIX.sub("", url.strip())).casefold()


def file_name(url: str) -> str:
    return unquote(urlsplit(url).path.rstrip("/").rpartition("/")[2])

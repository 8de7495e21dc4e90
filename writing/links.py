"""Web addresses that open a source at its passage."""

import re
from urllib.parse import SplitResult, quote, urlsplit

from research.handoff import Source

_END_WORDS = 7
_LONGEST_TERM = 60
_PAGE = re.compile(r"(?:^|[›>,;(|·] ?)(?:pages?|pp?\.?) ?([0-9]{1,5})\b", re.IGNORECASE)
# A text fragment's term cannot reach across a line, a table cell or words left out.
_TERM_BREAK = re.compile(r"\n| \| |\[?(?:…|\.\.\.)\]?")


def passage_link(source: Source) -> str | None:
    """Uploads and confidential sources have none, nor has a dead page of which only we have a copy."""
    address = web_address(source.archive_url or "") or web_address(source.url)
    if source.confidential or address is None or is_own_copy(source):
        return None
    if page := _PAGE.search(source.locator):
        fragment = f"page={page[1]}"
    elif address.path.lower().endswith(".pdf"):
        fragment = address.fragment
    else:
        fragment = address.fragment.partition(":~:")[0] + _text_directive(source)
    return quote(address._replace(fragment=fragment).geturl(), safe="%/:?#@!$&*+,;=~[]", errors="replace")


def is_own_copy(source: Source) -> bool:
    """Whether the page is gone, and the newsroom's dated capture stands in for it."""
    return bool(source.archived_at and not source.archive_url)


def web_address(url: str) -> SplitResult | None:
    """Without any user name and password, which must not reach a reader."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return None
    return parts._replace(netloc=parts.netloc.rpartition("@")[2])


def _text_directive(source: Source) -> str:
    """A browser stops at the first match, so the opening term is as much of the passage as it can be."""
    runs = [words for run in _TERM_BREAK.split(source.excerpt) if (words := run.split())]
    if not runs:
        return ""
    first, last = runs[0], runs[-1]
    if " | " in source.excerpt and len(runs) > 1:
        # A row's first cell may stand in many rows. With the second beside it, it stands in few.
        return f":~:text={_term(first)},-{_term(runs[1][:_END_WORDS])}"
    terms = [_term(first[:_LONGEST_TERM])]
    if rest := (last if len(runs) > 1 else first[_LONGEST_TERM:]):
        terms.append(_term(rest[-_END_WORDS:]))
    if len(first) < 2 * _END_WORDS and (before := _words_before(source)):
        terms.insert(0, f"{_term(before)}-")
    return ":~:text=" + ",".join(terms)


def _words_before(source: Source) -> list[str]:
    """In its own paragraph. They tell a short passage from the same words earlier on the page."""
    paragraph = (source.context or "").removeprefix(source.lead_in or "")
    before, found, _ = paragraph.partition(source.excerpt)
    return _TERM_BREAK.split(before)[-1].split()[-3:] if found and ":" not in before else []


def _term(words: list[str]) -> str:
    return quote(" ".join(words), safe="", errors="replace").replace("-", "%2D")

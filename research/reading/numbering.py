"""The numbers and bullets that documents type at the start of a paragraph."""

import re

BULLET = re.compile(r"[•◦▪▫■□●○‣⁃·➢➤►✓✔\uf0a7\uf0b7\uf0d8]\s*|[-–—*+]\s+(?=\D)")

# "1.5 GB is free" and "2.5 Million users" open with a figure, not with a clause number.
_UNIT = (
    r"(?:[KMGT]i?B|[KMG]bps|[KMGk]?Hz|[kMGT]Wh?|USD|EUR|GBP|[AP]M"
    r"|(?i:(?:m|b|tr)illi\w+|\w+bytes?|percent|prozent"
    r"|(?:minute|hour|day|week|month|year|dollar|euro)s?|stunden|tage|wochen|monate|jahre|mio|mrd"
    r"|januar|februar|märz|april|mai|juni|juli|august|september|oktober|november|dezember))\b"
)
_CLAUSE = re.compile(
    r"(?:(?i:section|article|clause|§) ?(?=\d+(?:\.\d+)*[.:]? [A-Z–—-])|(?=\d{1,3}[.)]))"
    r"(?P<number>\d{1,3}(?:\.\d{1,2}){0,5})(?:[.):] ?| )(?:[–—-] )?"
    rf"(?!{_UNIT})(?=[\"“‘(\[]?[^\W\d_a-z])"
)
_ITEM_MARKER = re.compile(
    r"(?:\((?:\d{1,2}|[a-zA-Z]|[ivx]{1,5})\) ?|(?:\d{1,2}|[a-z]|[ivx]{1,5})[.)] )(?=\D)"
)
_OUTLINE_LETTER = re.compile(r"(?:[A-Z]|[IVX]{1,5})[.)] (?=[A-Z])")


def clause_number(text: str) -> str:
    """The "14.5" of "14.5. Deletion. We delete…", or nothing."""
    match = _CLAUSE.match(text)
    return match["number"] if match else ""


def item_marker(text: str) -> str:
    """The "(a)", "iv." or "2)" that opens a list item, or nothing."""
    match = _ITEM_MARKER.match(text)
    return match[0].strip() if match else ""


def without_number(text: str) -> str:
    match = _CLAUSE.match(text) or _ITEM_MARKER.match(text) or _OUTLINE_LETTER.match(text)
    return text[match.end() :] if match else text


def opens_item(text: str) -> bool:
    return bool(BULLET.match(text) or clause_number(text) or item_marker(text))

"""Lists and numbers as people type or paste them."""

import csv
import re
from collections.abc import Iterable

from common.errors import ProofdeskError

_BULLET = re.compile(r"^\s*(?:[•‣◦▪·●○■]\s*|[-*+–—]\s+(?:\[[ xX]?\]\s+)?|\(?(?:\d{1,2}|[a-z])[.)]\s+)")
_SEPARATOR = re.compile(r"[\t;|•·、，；]")
_COMPANY_SUFFIX = re.compile(
    r"(?:inc|ltd|llc|llp|plc|gmbh|corp|co|s\.?a|n\.?v|b\.?v|ag|jr|sr)\.?", re.IGNORECASE
)
_ADDRESS = re.compile(
    r"[a-z][a-z0-9+.-]{1,9}://\S+|(?<![\w@.-])(?:[\w-]+\.)+[a-z]{2,}(?:[:/]\S*)?", re.IGNORECASE
)
_BETWEEN_ADDRESSES = re.compile(r"[,;|](?=https?://|www\.)|\]\(|[<>\"“”]")


def distinct(items: Iterable[str]) -> list[str]:
    """Without blanks, stray spacing, or repeats in another letter case."""
    seen: dict[str, str] = {}
    for item in items:
        if item := " ".join(item.split()):
            seen.setdefault(item.casefold(), item)
    return list(seen.values())


def lines(text: str) -> list[str]:
    """One item a line, less bullets, numbering and a title such as "Questions:"."""
    items = distinct(_BULLET.sub("", line) for line in text.splitlines())
    return items[1:] if len(items) > 1 and items[0].endswith(":") else items


def questions(text: str) -> list[str]:
    parts = (part for line in lines(text) for part in re.split(r"(?<=[?？])[,;]?\s+|\t", line))
    return distinct(_BULLET.sub("", part) for part in parts)


def names(text: str) -> list[str]:
    """A name a line, or one run of them. In a column, a comma belongs to its name: "Portland, Maine"."""
    rows = lines(text.replace("\t", ";").strip().removeprefix("[").removesuffix("]"))
    parts = [part for row in rows for part in _SEPARATOR.split(row) if part.strip()]
    if not parts:
        return []
    if len(parts) == 1 or any(part.endswith(",") or part.count(",") > 1 for part in parts):
        parts = _comma_separated(", ".join(parts))
    elif len(rows) == 1:
        parts[-1] = re.sub(r"^\s*(?:and|or|&)\s+", "", parts[-1])
    return distinct(_BULLET.sub("", part).strip().strip("\"“”'‘’") for part in parts)


def addresses(text: str) -> list[str]:
    """Every web address in the text, whatever stands around it."""
    found = []
    for line in lines(text):
        words = _ADDRESS.findall(_BETWEEN_ADDRESSES.sub(" ", line))
        if not words:
            raise ProofdeskError(f"“{line}” holds no web address.")
        full = [word for word in words if "://" in word or word.lower().startswith("www.")]
        found += [_trimmed(word if "://" in word else f"https://{word}") for word in full or words]
    return list(dict.fromkeys(found))


def word_count(text: str) -> int:
    match = re.fullmatch(
        r"(?:about|~)?\s*(\d{1,6}|\d{1,3}[,.\s'’]\d{3})\s*(?:words?|w)?", text.strip().lower()
    )
    if not match:
        raise ProofdeskError(f"“{text}” is not a number of words. Try 800 or 1,400.")
    return int(re.sub(r"\D", "", match[1]))


def _comma_separated(text: str) -> list[str]:
    parts: list[str] = []
    for part in filter(None, map(str.strip, next(csv.reader([text], skipinitialspace=True)))):
        if parts and _COMPANY_SUFFIX.fullmatch(part):
            parts[-1] += f", {part}"
        else:
            parts.append(part)
    if len(parts) > 1:  # Alone, "Marks and Spencer" is one name.
        parts[-1:] = re.split(r"^(?:and|or|&)\s+|\s(?:and|or)\s", parts[-1], maxsplit=1)
    return parts


def _trimmed(address: str) -> str:
    address = address.rstrip(".,;:!?'’]")
    return (
        address[:-1].rstrip(".,")
        if address.count(")") > address.count("(") and address[-1] == ")"
        else address
    )

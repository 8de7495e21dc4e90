"""The date that a document gives for itself, and the language it is in."""

import re
from contextlib import suppress
from datetime import date

from common.english.sentences import split_sentences
from research.documents import Passage
from research.reading.blocks import Block, ends_sentence

_MONTH_NAMES = (
    "january jan januar janvier enero",
    "february feb februar février febrero",
    "march mar märz mars marzo",
    "april apr avril abril",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet julio",
    "august aug août agosto",
    "september sep sept septembre septiembre",
    "october oct oktober octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember décembre diciembre",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, start=1) for name in names.split()}
_MONTH = rf"\b(?P<month>{'|'.join(_MONTHS)})\b\.?"
_DAY = r"\b(?P<day>\d{1,2})(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b{_YEAR}[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)",
        rf"{_MONTH} {_DAY},? ?{_YEAR}",
        rf"{_DAY}[ -](?:of |de )?{_MONTH},?[ -](?:de )?{_YEAR}",
        rf"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        # 01/02/2024 could be either of two days, so slashes are read only where one order is possible.
        rf"\b(?P<day>1[3-9]|[23]\d)/(?P<month>\d\d?)/{_YEAR}",
        rf"\b(?P<month>\d\d?)/(?P<day>1[3-9]|[23]\d)/{_YEAR}",
        rf"{_MONTH},? {_YEAR}",
    )
]
_LABEL = (
    r"\b(?:effective|updated?|modified|revised|revision|amended|published|posted|in effect|version|dated?"
    r"|stand|aktualisiert|gültig ab|mise? à jour|actualizaci[oó]n)\b"
)
_DATE_LINE = re.compile(
    rf"{_LABEL}(?=\W{{0,3}}(?:(?:date|as|of|on|from|since|at|le|am|vom)\W{{1,3}}){{0,3}}(.{{6,32}}))", re.I
)
_OPENING_LABEL = re.compile(
    rf"\W*(?:last |date )?{_LABEL}|this (?:\w+ ){{1,3}}(?:is|was) (?:last )?{_LABEL}", re.I
)
_THIS = re.compile(r"\b(?:this|these|our)\b", re.IGNORECASE)


def find_date(text: str) -> date | None:
    """The date with which the text begins. A month alone counts as its first day."""
    for pattern in _DATES:
        if match := pattern.match(text):
            month = match["month"].lower()
            with suppress(ValueError):
                day = int(match.groupdict().get("day", 1))
                return date(int(match["year"]), _MONTHS.get(month) or int(month), day)
    return None


def stated_date(blocks: list[Block]) -> date | None:
    """The first "Effective…" or "Last updated…" line near either end of the document."""
    for index in [*range(len(blocks))[:80], *range(len(blocks))[-25:]]:
        text = blocks[index].text
        if blocks[index].kind == "record":
            continue
        if len(text) < 30 and index + 1 < len(blocks):
            text = f"{text} {blocks[index + 1].text[:40]}"
        for match in _DATE_LINE.finditer(text[:200]):
            if (found := find_date(match[1])) and _dates_the_document(blocks[index].text, match.start()):
                return found
    return None


def _dates_the_document(line: str, label: int) -> bool:
    """A label on a line of its own, or a sentence about this document. Not a sentence of the story."""
    first = split_sentences(line[:300])[0]
    if _OPENING_LABEL.match(line):
        is_brief = len(first.split()) <= 9 or ":" in first[:30]
        return is_brief or bool(_THIS.search(first)) or not ends_sentence(first)
    if len(line) > 90:
        return False
    opens_a_sentence = _OPENING_LABEL.match(line[:label].rpartition(". ")[2] + line[label:])
    return not ends_sentence(line) or bool(_THIS.match(line) or opens_a_sentence)


def language_of(passages: list[Passage]) -> str:
    """Judged from the text, since templates often declare the wrong language. Empty for too little text."""
    longest = sorted(passages, key=lambda passage: len(passage.text), reverse=True)[:12]
    sample = " ".join(passage.text[:200] for passage in longest).lower()
    if len(sample.encode()) < 60:
        return ""
    import py3langid  # Its model takes most of a second to load.

    language, _ = py3langid.classify(sample)
    return str(language) if len(language) == 2 else ""

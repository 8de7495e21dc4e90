"""Citations, rendered from claim ids: what a reader is told of a source, and the link to its passage.

Every export goes through `describe`, so what is withheld here is withheld everywhere.
"""

import re
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import SplitResult, quote, unquote, urlsplit

from common.english.wording import long_date
from common.urls import is_web
from research.handoff import Handoff, Source
from writing.draft import Draft, Sentence

Style = Literal["footnotes", "links", "ids"]

CONFIDENTIAL = "a confidential document"

_TERM_WORDS = 7
_NOTE_EXCERPT_LENGTH = 240
_PAGE = re.compile(r"(?:^|[›>,;(|·] ?)(?:pages?|pp?\.?) ?([0-9]{1,5})\b", re.IGNORECASE)
# A text fragment's term cannot reach across a line, a table cell or words left out.
_TERM_BREAK = re.compile(r"\n| \| |\[?(?:…|\.\.\.)\]?")
_STATUS = {"changed": "passage has since changed", "unavailable": "source is gone"}


def passage_link(source: Source) -> str | None:
    """A web address that opens the source at its passage. Uploads and confidential sources have none."""
    address = _web_address(source.archive_url or "") or _web_address(source.url)
    if source.confidential or address is None:
        return None
    if page := _PAGE.search(source.locator):
        fragment = f"page={page[1]}"
    elif address.path.lower().endswith(".pdf"):
        fragment = address.fragment
    else:
        fragment = address.fragment.partition(":~:")[0] + _text_directive(source.excerpt)
    return quote(address._replace(fragment=fragment).geturl(), safe="%/:?#@!$&*+,;=~[]", errors="replace")


def source_name(source: Source) -> str:
    """The document as a reader would name it: "Acme, Privacy policy"."""
    if source.confidential:
        return (source.public_name or "").strip() or CONFIDENTIAL
    title, publisher = (source.title or "").strip(), (source.publisher or "").strip()
    if not is_web(source.url) and title in ("", file := upload_name(source.url)):
        return f"{publisher}, {source.source_type}" if publisher else file
    if not title:
        return f"{_short_name(source)}, {source.source_type}"
    return title if publisher.casefold() in title.casefold() else f"{publisher}, {title}"


def upload_name(url: str) -> str:
    """The file's name without the folders, which say where a reporter keeps things."""
    return re.split(r"[/\\]", unquote(url).rstrip("/"))[-1].removeprefix("upload:") or "an uploaded file"


@dataclass(frozen=True)
class Reference:
    """All that an export may say of one passage."""

    name: str
    short_name: str
    link: str | None = None
    place: str = ""
    """The locator, after the file's name for an upload."""
    excerpt: str = ""
    dates: str = ""
    caveat: str = ""
    """That this is an archive's copy, or that the passage no longer stands."""

    @property
    def details(self) -> str:
        """What follows the name in a note."""
        place = f", {self.place.rstrip('.')}" if self.place else ""
        dates = f" ({self.dates})" if self.dates else ""
        excerpt = f": “{self.excerpt}”" if self.excerpt else "."
        return place + dates + excerpt

    @property
    def label(self) -> str:
        """What stands in the text, for an inline link."""
        return f"{self.short_name}, {self.caveat}" if self.caveat else self.short_name


def describe(source: Source) -> Reference:
    name = source_name(source)
    caveats = [_STATUS.get(source.access_status, "")]
    if source.confidential:
        return Reference(name, name, caveat=caveats[0])
    if source.archive_url:
        day = f" of {long_date(source.archived_at)}" if source.archived_at else ", undated"
        caveats.append(f"archive copy{day}")
    file = "" if is_web(source.url) else upload_name(source.url)
    dates = (("dated", source.published), ("read", source.retrieved_at))
    return Reference(
        name=name,
        short_name=_short_name(source),
        link=passage_link(source),
        place=", ".join(part for part in (file, source.locator) if part and part != name),
        excerpt=source.excerpt,
        dates=", ".join(f"{verb} {long_date(day)}" for verb, day in dates if day),
        caveat="; ".join(filter(None, caveats)),
    )


@dataclass(frozen=True)
class Note:
    """One entry in the list of sources: a footnote, or a claim id with its passages."""

    label: str
    references: tuple[Reference, ...]


class Citations:
    """A draft's notes, in order of first use. A passage that is cited twice has one footnote."""

    def __init__(self, draft: Draft, handoff: Handoff, style: Style) -> None:
        sources = handoff.sources_by_claim()
        quoted = {
            source.source_id
            for sentence in draft.sentences
            for claim_id in sentence.claim_ids
            for source in sources.get(claim_id, [])
            if _letters(source.excerpt) in _letters(sentence.text)
        }
        numbered: dict[Reference, Note] = {}
        self._by_claim: dict[str, list[Note]] = {}
        for claim_id in draft.cited_claim_ids():
            unknown = Reference(f"Unknown claim {claim_id}", f"unknown claim {claim_id}")
            references = [_for_a_note(s, s.source_id in quoted) for s in sources.get(claim_id, [])] or [
                unknown
            ]
            if style == "ids":
                self._by_claim[claim_id] = [Note(claim_id, tuple(dict.fromkeys(references)))]
            else:
                self._by_claim[claim_id] = [
                    numbered.setdefault(reference, Note(str(len(numbered) + 1), (reference,)))
                    for reference in references
                ]
        self.notes = list(dict.fromkeys(note for notes in self._by_claim.values() for note in notes))
        self._places = {note: place for place, note in enumerate(self.notes)}

    def of(self, sentence: Sentence) -> list[Note]:
        notes = {note for key in sentence.claim_ids for note in self._by_claim[key]}
        return sorted(notes, key=self._places.__getitem__)


def _for_a_note(source: Source, quoted: bool) -> Reference:
    """Notes would crowd out the text if they repeated what it quotes, or gave a long clause in full."""
    reference = describe(source)
    excerpt = "" if quoted else reference.excerpt
    if len(excerpt) > _NOTE_EXCERPT_LENGTH:
        excerpt = excerpt[:_NOTE_EXCERPT_LENGTH].rsplit(" ", 1)[0] + "…"
    return replace(reference, excerpt=excerpt)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text).casefold()


def _web_address(url: str) -> SplitResult | None:
    """Without any user name and password, which must not reach a reader."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return None
    return parts._replace(netloc=parts.netloc.rpartition("@")[2])


def _short_name(source: Source) -> str:
    if publisher := (source.publisher or "").strip():
        return publisher
    address = _web_address(source.url)
    return (address.hostname or "").removeprefix("www.") if address else upload_name(source.url)


def _text_directive(excerpt: str) -> str:
    runs = [words for run in _TERM_BREAK.split(excerpt) if (words := run.split())]
    if not runs:
        return ""
    whole = len(runs) == 1 and len(runs[0]) <= 2 * _TERM_WORDS
    terms = runs if whole else [runs[0][:_TERM_WORDS], runs[-1][-_TERM_WORDS:]]
    encoded = (quote(" ".join(words), safe="", errors="replace").replace("-", "%2D") for words in terms)
    return ":~:text=" + ",".join(encoded)

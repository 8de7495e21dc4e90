"""Citations, rendered from claim ids: what a reader is told of a source, and the link to its passage.

Every export goes through `describe`, so what is withheld here is withheld everywhere.
"""

import re
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import unquote

from common.english.wording import capitalised, listed, long_date, quoted
from common.urls import is_web
from research.handoff import Claim, Computation, Handoff, Reporting, Source
from writing.draft import Draft, Sentence
from writing.evidence import is_news
from writing.framing.credits import with_role
from writing.framing.remarks import remark_in
from writing.framing.statements import bare_excerpt
from writing.links import is_own_copy, passage_link, web_address

__all__ = [
    "Citations",
    "Note",
    "Reference",
    "Style",
    "describe",
    "passage_link",
    "source_name",
    "upload_name",
    "working",
]

Style = Literal["footnotes", "links", "ids"]

CONFIDENTIAL = "a confidential document"

_NOTE_EXCERPT_LENGTH = 240
_CELLS_IN_A_NOTE = 12
_STATUS = {"changed": "passage has since changed", "unavailable": "source is gone"}


def source_name(source: Source) -> str:
    """The document as a reader would name it: "Acme, Privacy policy"."""
    if source.confidential:
        return (source.public_name or "").strip() or CONFIDENTIAL
    title, publisher = _title(source), (source.publisher or "").strip()
    if not (title or publisher or is_web(source.url)):
        return upload_name(source.url)
    if not title:
        return f"{_short_name(source)}, {source.source_type}"
    if publisher and is_news(source):
        return f"{publisher}, ‘{title}’"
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
    """The locator and the scope, after the file's name for an upload of no known publisher."""
    excerpt: str = ""
    dates: str = ""
    caveat: str = ""
    """That this is an archive's copy, or that the passage no longer stands."""
    credit: str = ""
    """What stands before the name: "Ada Vale, the mayor, reported in"."""
    short_credit: str = ""
    working: str = ""
    """How a computed figure follows from its cells."""

    @property
    def details(self) -> str:
        """What follows the name in a note."""
        place = f", {self.place.rstrip('.')}" if self.place else ""
        dates = "" if not self.dates else f" ({self.dates})" if place else f", {self.dates}"
        excerpt = f": {quoted(self.excerpt)}" if self.excerpt else "."
        return place + dates + excerpt + (f" {self.working}" if self.working else "")

    @property
    def label(self) -> str:
        """What stands in the text, for an inline link."""
        return ", ".join(filter(None, [f"{self.short_credit} {self.short_name}".strip(), self.caveat]))


def describe(source: Source) -> Reference:
    if source.reporting:
        return _reporter_s_record(source, source.reporting)
    name = source_name(source)
    caveats = [_STATUS.get(source.access_status, "")]
    if source.confidential:
        return Reference(name, name, caveat=caveats[0])
    day = f" of {long_date(source.archived_at)}" if source.archived_at else ", undated"
    origin = "" if is_web(source.url) or source.publisher else upload_name(source.url)
    if source.archive_url:
        caveats.append(f"archive copy{day}")
    elif is_own_copy(source):
        caveats.append(f"the page is gone; our copy{day}")
    dates = [
        f"{verb} {long_date(on)}"
        for verb, on in (("dated", source.published), ("read", source.retrieved_at))
        if on
    ]
    scope = f"on {source.scope}" if source.scope and not source.scope.startswith("in ") else source.scope
    return Reference(
        name=name,
        short_name=_short_name(source),
        link=passage_link(source),
        place=", ".join(part for part in (origin, _place(source), scope) if part and part != name),
        excerpt=source.excerpt,
        dates=", ".join(dates + ["text recognised by machine"] * source.machine_read),
        caveat="; ".join(filter(None, caveats)),
        credit=_credit(source, source.speaker_role or ""),
        short_credit=_credit(source),
    )


def working(computation: Computation, most_cells: int | None = None) -> str:
    """The operation, its cells and the result, so that a reader can work it out again."""
    cells = computation.cells
    columns = list(dict.fromkeys(cell.column for cell in cells))
    shown = [
        f"{cell.value} ({cell.row}{f', {cell.column}' if len(columns) > 1 else ''})"
        for cell in cells[:most_cells]
    ]
    shown += [f"{len(cells) - len(shown):,} more"] * (len(cells) > len(shown))
    under = f" under ‘{columns[0]}’" if len(columns) == 1 and columns[0] else ""
    if computation.operation == "cell":
        return f"Read from the table{under}: {listed(shown)}."
    operation = "ranking" if computation.operation == "rank" else computation.operation
    cited = f"{len(cells):,} cell{'s' * (len(cells) != 1)}{under}"
    return f"Working: {operation} from {cited}: {'; '.join(shown)}. Result: {computation.result.rstrip('.')}."


@dataclass(frozen=True)
class Note:
    """One entry in the list of sources: a footnote, or a claim id with its passages."""

    label: str
    references: tuple[Reference, ...]


class Citations:
    """A draft's notes, in order of first use. A passage that is cited twice has one footnote."""

    def __init__(self, draft: Draft, handoff: Handoff, style: Style) -> None:
        claims, sources = handoff.claims_by_id(), handoff.sources_by_claim()
        in_text = {
            source.source_id
            for sentence in draft.sentences
            for claim_id in sentence.claim_ids
            for source in sources.get(claim_id, [])
            if _is_quoted(source, sentence)
        }
        numbered: dict[Reference, Note] = {}
        self._by_claim: dict[str, list[Note]] = {}
        for claim_id in draft.cited_claim_ids():
            unknown = Reference(f"Unknown claim {claim_id}", f"unknown claim {claim_id}")
            claim = claims.get(claim_id)
            references = _references(claim, sources[claim_id], in_text) if claim else [unknown]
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


def _references(claim: Claim, sources: list[Source], in_text: set[str]) -> list[Reference]:
    """A computed figure has one note for each document, with its working, however many rows it rests on."""
    if not claim.computation or any(source.confidential for source in sources):
        return [_for_a_note(source, source.source_id in in_text) for source in sources]
    documents = {source.url: source for source in reversed(sources)}.values()
    places = {source.url: len({s.locator for s in sources if s.url == source.url}) for source in documents}
    references = [
        replace(
            describe(source.model_copy(update={"locator": ""} if places[source.url] > 1 else {})), excerpt=""
        )
        for source in documents
    ]
    return [*references[:-1], replace(references[-1], working=working(claim.computation, _CELLS_IN_A_NOTE))]


def _for_a_note(source: Source, is_quoted: bool) -> Reference:
    """Notes would crowd out the text if they repeated what it quotes, or gave a long clause in full."""
    reference = describe(source)
    excerpt = "" if is_quoted else reference.excerpt
    if len(excerpt) > _NOTE_EXCERPT_LENGTH:
        excerpt = excerpt[:_NOTE_EXCERPT_LENGTH].rsplit(" ", 1)[0] + "…"
    return replace(reference, excerpt=excerpt)


def _is_quoted(source: Source, sentence: Sentence) -> bool:
    remark = remark_in(source) if source.reported else None
    return _letters(remark.words if remark else bare_excerpt(source)) in _letters(sentence.text)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text).casefold()


def _short_name(source: Source) -> str:
    if publisher := (source.publisher or "").strip():
        return publisher
    address = web_address(source.url)
    return (
        (address.hostname or "").removeprefix("www.")
        if address
        else _title(source) or upload_name(source.url)
    )


def _title(source: Source) -> str:
    """A file's name is no title."""
    title, file = (source.title or "").strip(), upload_name(source.url)
    return "" if not is_web(source.url) and title in (file, file.rpartition(".")[0]) else title


def _place(source: Source) -> str:
    """The locator, less the document's title and the speaker's name, which the note gives already."""
    title = (source.title or "").strip()
    steps = [step for step in source.locator.split(" › ") if step not in (title, source.publisher)]
    place = " › ".join(step for step in steps if not (step.endswith("…") and title.startswith(step[:-1])))
    return place.removeprefix(f"{title}, " if title else "").removeprefix(f"{source.speaker}, ")


def _credit(source: Source, role: str = "") -> str:
    """Whose words they are, as it stands before the document's name."""
    where = "reported in" if source.reported or is_news(source) else "in"
    if not source.speaker or source.speaker == source.publisher:
        return f"Speaker not identified, {where}" if source.speaker_uncertain else ""
    doubt = " (speaker uncertain)" if source.speaker_uncertain else ""
    return f"{capitalised(with_role(source.speaker, role))}{doubt}, {where}"


def _reporter_s_record(source: Source, record: Reporting) -> Reference:
    if record.terms != "on_the_record" or source.confidential:
        name = source.public_name or "A source who asked not to be named"
        return Reference(name, name)
    place = f"{record.how}, recorded by {record.by}"
    return Reference(record.with_whom, record.with_whom, None, place, source.excerpt, long_date(record.when))

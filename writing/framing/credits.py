"""How a sentence names a document and a speaker."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import takewhile
from typing import Literal

from common.english.lexicon import DETERMINERS, FUNCTION_WORDS, ROLES, TITLES, word_set
from common.english.names import same_name, split_title
from common.english.tokens import words
from common.english.wording import indefinite, is_plural, long_date, possessive, run_on
from common.urls import file_name, is_web
from research.handoff import Claim, Source
from writing.evidence import Evidence, document_kind, host, is_news, is_standing, public_name

Company = Literal["alone", "distinct", "namesake"]
"""Whether a document is the evidence's only one, one of several, or shares its name with another."""

_OLD = timedelta(days=365)
_LONGEST_TITLE = 14
_SHORT_TITLE = 4
_VAGUE_KINDS = ("document", "web page")
_DOCUMENT_NOUNS = word_set(
    """agenda agreement audit budget call complaint contract email filing hearing indictment interview
    judgment letter memo memorandum minutes notice order plan policy release report review ruling statement
    study survey testimony transcript"""
)
_HONORIFIC = re.compile(r"(?:Mr|Mrs|Ms|Miss|(?:Right |Rt\.? )?Hon)\.?")
_NAMES_ITS_DOCUMENT = re.compile(r"According to (?!an? (?:document|web page))([^“”\":,]{3,80})[:,] [“\"]")


@dataclass(frozen=True)
class Credit:
    url: str
    document: str
    """In full: "Acme’s May 2019 privacy policy", "The Bugle", "the audit of the harbour"."""
    again: str
    """For a later mention. It names the document by itself, so it holds when its neighbour is cut."""
    kind: str = ""
    owner: str = ""
    """Set when the document is the subject's own word."""
    is_outlet: bool = False
    date: str = ""
    """The day of an outlet's report. Any other document's date is part of its name."""
    speaker: str = ""
    role: str = ""

    @property
    def person(self) -> str:
        """At first mention: "Ada Vale, the mayor", or "Mayor Ada Vale" where the role is a title."""
        return with_role(self.speaker, self.role)

    @property
    def person_again(self) -> str:
        """Without titles, unless a surname would be left alone."""
        return _without_titles(self.speaker)

    def verb(self, stem: str) -> str:
        return stem if is_plural(self.kind) else f"{stem}s"


def credit_for(claim: Claim, source: Source, evidence: Evidence, company: Company | None = None) -> Credit:
    if record := source.reporting:
        named = record.terms == "on_the_record" and not source.confidential
        name = record.with_whom if named else source.public_name or "a person who asked not to be named"
        return Credit(source.url, name, name)
    if source.confidential:
        return Credit(source.url, public_name(source), public_name(source))
    company = company or _company(source, evidence)
    kind, publisher = document_kind(source), evidence.publisher(claim, source)
    speaker, role = _speaker(claim, source, evidence)
    day = source.published if company == "namesake" or _needs_its_date(claim, source) else None
    if publisher and is_news(source):
        dated = long_date(source.published) if source.published else ""
        return Credit(source.url, publisher, publisher, "", "", True, dated, speaker, role)
    title = _title(source)
    by_title = bool(title) and (kind in _VAGUE_KINDS or not publisher or (company == "namesake" and not day))
    if not by_title and publisher and publisher.casefold() == evidence.subject(claim).casefold():
        kind = f"{day:%B %Y} {kind}" if day else kind
        name = f"{possessive(publisher)} {kind}"
        again = f"the {document_kind(source)}" if company == "alone" and not is_standing(source) else name
        return Credit(source.url, name, again, kind, publisher, speaker=speaker, role=role)
    if by_title:
        name, kind = _titled(title, kind, evidence)
        name += f" from {publisher}" if publisher and publisher.casefold() not in title.casefold() else ""
    else:
        name = _untitled(claim, source, kind, publisher)
    if company == "namesake" and not day and not is_web(source.url) and file_name(source.url) not in name:
        name += f" ({file_name(source.url)})"
    is_dated = day and company != "namesake" and by_title and str(day.year) in title
    full = f"{name} dated {long_date(day)}" if day and not is_dated else name
    short = name.replace(f"‘{title}’", f"‘{_shortened(title, _SHORT_TITLE)}’")
    again = {"alone": f"the {kind}", "distinct": short, "namesake": full}[company]
    return Credit(source.url, full, again, kind, speaker=speaker, role=role)


def with_role(speaker: str, role: str) -> str:
    """ "Ada Vale, the mayor", or "Mayor Ada Vale" where the role is a title."""
    office = role.split()
    if not office:
        return speaker
    is_title = office[-1].rstrip(".").lower() in TITLES and office[0].lower() not in DETERMINERS
    if is_title and len(office) <= 5 and not FUNCTION_WORDS & set(office) and not re.search("['’]", role):
        return f"{role} {_without_titles(speaker)}"
    if ROLES.isdisjoint(words(role)) and role[0].isupper():  # A seat, a party or an employer.
        return f"{speaker} ({role})"
    return f"{speaker}, {role}"


def _without_titles(speaker: str) -> str:
    name = split_title(speaker)[1]
    return name if " " in name and "’" not in speaker else speaker


def as_named(speaker: str) -> str:
    """A transcript's "Chair" is "the chair" in a sentence."""
    office = speaker.lower().removeprefix("the ")
    return f"the {office}" if office in TITLES else speaker


def _speaker(claim: Claim, source: Source, evidence: Evidence) -> tuple[str, str]:
    name = " ".join((source.speaker or claim.speaker or "").split())
    if name.casefold() == (source.publisher or "").casefold():
        return "", ""
    party = next((p for p in evidence.handoff.parties if name in (p.name, *p.aliases)), None)
    name = party.name if party and same_name(name, party.name) else name
    role = " ".join((source.speaker_role or (party and party.role) or "").split()).strip(", ")
    name = _without_titles(name) if _HONORIFIC.fullmatch(split_title(name)[0]) else name
    return as_named(name), "" if set(words(role)) - DETERMINERS <= set(words(name)) else run_on(role)


def _needs_its_date(claim: Claim, source: Source) -> bool:
    """A policy holds until it is replaced, so it is dated once it is old. All else speaks of its own day."""
    if not source.published:
        return False
    read = source.retrieved_at.date() if source.retrieved_at else date.today()
    asked = re.search(r"\b(?:give|with) (?:its|the) date", claim.allowed_use)
    return bool(asked) or not is_standing(source) or read - source.published > _OLD


def _company(source: Source, evidence: Evidence) -> Company:
    others = [other for url, other in evidence.documents.items() if url != source.url]

    def name(document: Source) -> tuple[str, str]:
        kind = document_kind(document)
        by_kind = document.publisher and kind not in _VAGUE_KINDS
        return document.publisher or host(document), kind if by_kind else _shortened(
            _title(document), _SHORT_TITLE
        ) or kind

    return "namesake" if name(source) in map(name, others) else "distinct" if others else "alone"


def _title(source: Source) -> str:
    """As much of the title as a sentence can carry."""
    title = " ".join((source.title or "").split()).rstrip(".:")
    file = file_name(source.url)
    is_file = title in (file, file.rpartition(".")[0])
    is_serial_number = re.fullmatch(r"[\d\W]{7,}", title)
    return "" if is_file or is_serial_number else _shortened(title, _LONGEST_TITLE)


def _shortened(title: str, length: int) -> str:
    """Its first words, where that saves several, ending on one that is no figure or preposition."""
    found = title.split()
    while length < len(found) and (
        found[length - 1].lower() in FUNCTION_WORDS or found[length - 1][-1].isdigit()
    ):
        length += 1
    return title if len(found) <= length + 2 else " ".join(found[:length]).rstrip(",:;") + "…"


def _titled(title: str, kind: str, evidence: Evidence) -> tuple[str, str]:
    """The name, and the noun in it. "Audit of the harbour" names itself; "Mayor charged" does not."""
    opening = list(takewhile(lambda word: word not in FUNCTION_WORDS, words(title)))
    is_phrase = not title.isupper() and not set(title) & set(":|?—–…")
    if is_phrase and opening[:1] == ["form"]:
        return f"the {title}", "filing"
    if is_phrase and opening and opening[-1] in _DOCUMENT_NOUNS:
        in_sentence_case = not title.istitle() or " " not in title
        lowered = title[0].lower() + title[1:] if len(opening) == 1 else run_on(title, evidence.usage)
        return f"the {lowered if in_sentence_case else title}", opening[-1]
    return f"the {kind} ‘{title}’", kind


def _untitled(claim: Claim, source: Source, kind: str, publisher: str) -> str:
    if publisher:
        return f"{indefinite(kind)} from {publisher}"
    named = _NAMES_ITS_DOCUMENT.match(claim.claim_text)
    if named and "’s " in named[1] and not source.speaker:
        return named[1]
    if is_web(source.url):
        return f"{'a page' if kind in _VAGUE_KINDS else indefinite(kind)} on {host(source)}"
    if kind == "table":
        return f"the table {file_name(source.url)}"
    return f"the file {file_name(source.url)}" if kind in _VAGUE_KINDS else f"the {kind}"

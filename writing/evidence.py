"""A handoff as a writer sees it: which claims may be used, whom each is about, and what may be named."""

import re
from functools import cached_property
from urllib.parse import urlsplit

from common.english.wording import mentions
from common.urls import file_name, is_web
from research.handoff import Claim, Handoff, Source

UNNAMED_SOURCE = "a confidential document"

_STANDING = ("policy", "terms", "agreement", "contract", "help")
_BARRED = re.compile(
    r"\s*(?:do not (?:use|publish|cite)|not for (?:use|publication|print)|none|background only"
    r"|off the record)\s*(?:$|[.;:,])",
    re.IGNORECASE,
)


class Evidence:
    def __init__(self, handoff: Handoff, subjects: list[str] | None = None) -> None:
        self.handoff = handoff
        self.claims = handoff.claims_by_id()
        self.sources = handoff.sources_by_claim()
        self.confidential = handoff.confidential_claim_ids()
        named = [claim.subject for claim in handoff.claims if claim.subject]
        self.subjects = list(dict.fromkeys([*(subjects or []), *handoff.subjects, *named]))

    @cached_property
    def usable(self) -> list[Claim]:
        """Best first, less what has gone stale or was handed over as not for print."""
        stale = self.handoff.stale_claim_ids()
        return [
            claim
            for claim in self.handoff.claims
            if claim.claim_id not in stale and not _BARRED.match(claim.allowed_use)
            if not any(
                s.reporting and s.reporting.terms == "off_the_record" for s in self.sources[claim.claim_id]
            )
        ]

    @cached_property
    def documents(self) -> dict[str, Source]:
        """One passage of each document, by its address."""
        return {source.url: source for source in self.handoff.sources}

    @cached_property
    def usage(self) -> str:
        """The evidence's own prose less the names in it, to tell whether a word needs its capital."""
        passages = (source.context or source.excerpt for source in self.handoff.sources)
        prose = " ".join([*(c.claim_text for c in self.claims.values()), *passages])
        names = {*self.subjects, *(source.publisher or "" for source in self.handoff.sources)}
        lowered = {word for name in names for word in name.lower().split()}
        return " ".join(word for word in set(prose.split()) if word.strip(".,;:").lower() not in lowered)

    def known(self, claim_ids: list[str]) -> list[Claim]:
        return [self.claims[key] for key in dict.fromkeys(claim_ids) if key in self.claims]

    def source(self, claim: Claim) -> Source:
        return self.sources[claim.claim_id][0]

    def subject(self, claim: Claim) -> str:
        """As recorded; else the one subject that the claim, or failing that its address, names; else ""."""
        if claim.subject:
            return claim.subject
        for text in (claim.claim_text, self.source(claim).url):
            if len(named := [name for name in self.subjects if mentions(text, name)]) == 1:
                return named[0]
        return ""

    def voice(self, claim: Claim) -> str:
        """Whose turn the claim counts as: its subject's or, if none is recorded, its document's."""
        return self.subject(claim) or self.source(claim).url

    def teller(self, claim: Claim) -> str:
        """Who says it: its speaker or, if it has none, its document."""
        source = self.source(claim)
        return source.url if source.confidential else source.speaker or claim.speaker or source.url

    def publisher(self, claim: Claim, source: Source) -> str:
        """As recorded; else the subject, if the document is plainly its own; else ""."""
        if source.confidential:
            return ""
        subject = self.subject(claim)
        address = host(source) if is_web(source.url) else file_name(source.url)
        return source.publisher or (subject if mentions(address, subject.replace(" ", "")) else "")

    @cached_property
    def opponents(self) -> dict[str, list[str]]:
        """For each usable claim, the usable claims that it conflicts with."""
        usable = {claim.claim_id for claim in self.usable}
        found: dict[str, list[str]] = {}
        for conflict in self.handoff.conflicts:
            sides = [key for key in conflict.claim_ids if key in usable]
            for key in sides:
                found[key] = list(dict.fromkeys([*found.get(key, []), *(k for k in sides if k != key)]))
        return {key: others for key, others in found.items() if others}

    @cached_property
    def responses(self) -> dict[str, list[str]]:
        """For each accusation, the usable claims in which the accused answers it."""
        found: dict[str, list[str]] = {}
        for claim in self.usable:
            for key in claim.responds_to:
                found.setdefault(key, []).append(claim.claim_id)
        return found

    def companions(self, claim: Claim) -> list[str]:
        """The claims without which it is not reported: its other sides, and the response to it."""
        return list(
            dict.fromkeys(self.responses.get(claim.claim_id, []) + self.opponents.get(claim.claim_id, []))
        )

    def links(self, claim: Claim) -> set[str]:
        """Its companions, and the accusations that it answers."""
        return {*self.companions(claim), *claim.responds_to}

    def discreet(self, text: str, claim: Claim) -> str:
        """With a confidential document's public name in place of its file name, title and speaker."""
        for source in self.sources[claim.claim_id]:
            if source.confidential:
                for secret in filter(None, (file_name(source.url), source.title, source.speaker)):
                    if secret not in self.subjects:
                        text = text.replace(secret, public_name(source))
        return text


def public_name(source: Source) -> str:
    return source.public_name or UNNAMED_SOURCE


def document_kind(source: Source) -> str:
    """ "privacy policy", however another tool spelled it."""
    words = re.sub(r"[_\s]+", " ", source.source_type).strip()
    kind = " ".join(word if word.isupper() and len(word) <= 4 else word.lower() for word in words.split())
    return "document" if kind in ("", "other", "unknown", "primary", "secondary", "official", "web") else kind


def is_news(source: Source) -> bool:
    return mentions(document_kind(source), "news") and not mentions(document_kind(source), "release")


def is_transcript(source: Source) -> bool:
    return mentions(document_kind(source), "transcript")


def is_standing(source: Source) -> bool:
    """Whether the document sets out what an organisation does, until it is replaced."""
    return any(mentions(document_kind(source), word) for word in _STANDING)


def host(source: Source) -> str:
    try:
        return (urlsplit(source.url).hostname or "").removeprefix("www.") if is_web(source.url) else ""
    except ValueError:
        return ""

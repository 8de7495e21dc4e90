"""Takes what would identify a confidential source out of the records that leave the newsroom."""

import re
from typing import Any
from urllib.parse import quote

from common.urls import is_web
from research.handoff import Claim, Coverage, Handoff, Party, RejectedSource, Source
from writing.citations import source_name, upload_name
from writing.draft import Draft

WITHHELD = "[withheld]"
UNRELEASED = "[Withheld until an editor releases it.]"

_UNNAMED_UPLOAD = "withheld:upload"
_ID = re.compile(r"\b(?:[CS]-[0-9]+|s[0-9]+)\b")
# What is kept of a finding or decision that touches a confidential source: its words may quote it.
_SAFE_FIELDS = {"key", "kind", "action", "by", "at", "revision", "sentence_ids", "claim_ids", "can_overrule"}


class Withholding:
    def __init__(self, draft: Draft, handoff: Handoff, also: str = "") -> None:
        """`also` is a further text to take out, wherever research has repeated it."""
        self._handoff = handoff
        sources = [source for source in handoff.sources if source.confidential]
        self._claim_ids = handoff.confidential_claim_ids()
        self._ids = self._claim_ids | {source.source_id for source in sources}
        self._ids |= {s.id for s in draft.sentences if self._claim_ids.intersection(s.claim_ids)}
        self._ids |= {s.id for s in draft.sentences if s.text == UNRELEASED}
        self._hashes = {source.snapshot_hash for source in sources}
        public = {text for s in handoff.sources if not s.confidential for text in (s.title, s.excerpt)}
        public |= {source_name(source) for source in sources}
        known = _public_words(handoff)
        self._parties = [party for party in handoff.parties if not sources or party.name.casefold() in known]
        secrets = {
            text
            for source in sources
            for text in (source.url, upload_name(source.url), source.title, source.excerpt)
            if text and text.strip() and text not in public
        }
        secrets |= {also} - {""}
        patterns = (rf"(?<!\w){re.escape(text)}(?!\w)" for text in sorted(secrets, key=len, reverse=True))
        self._secrets = re.compile("|".join(patterns), re.IGNORECASE) if secrets else None

    def handoff(self) -> Handoff:
        """Still a valid handoff, with every id in its place."""
        handoff = self._handoff
        conflicts = [
            conflict.model_copy(update={"reason": WITHHELD})
            if self._claim_ids.intersection(conflict.claim_ids)
            else conflict
            for conflict in handoff.conflicts
        ]
        searches = [
            search.model_copy(
                update={
                    "gap": self.text(search.gap),
                    "topic": search.topic and self.text(search.topic),
                    "queries": [self.text(query) for query in search.queries],
                    "rejected_urls": [url for url in search.rejected_urls if self._is_public(url)],
                }
            )
            for search in handoff.searches
        ]
        return handoff.model_copy(
            update={
                "assignment_scope": self.text(handoff.assignment_scope),
                "topics": [self.text(topic) for topic in handoff.topics],
                "further_matches": [m for m in handoff.further_matches if self.text(m.topic) == m.topic],
                "claims": [self._claim(claim) for claim in handoff.claims],
                "sources": [_source(source) for source in handoff.sources],
                "coverage_gaps": [self.text(gap) for gap in handoff.coverage_gaps],
                "rejected_sources": [self._rejected(rejected) for rejected in handoff.rejected_sources],
                "conflicts": conflicts,
                "searches": searches,
                "parties": [self._party(party) for party in self._parties],
                "coverage": [self._coverage(entry) for entry in handoff.coverage],
            }
        )

    def snapshot_hashes(self) -> set[str]:
        """Of the documents that may be included."""
        return {key for s in self._handoff.sources if (key := s.snapshot_hash) and key not in self._hashes}

    def record(self, record: dict[str, Any]) -> dict[str, Any]:
        """A finding or a decision."""
        if self._ids.intersection(_ID.findall(str(record))):
            return {key: value if key in _SAFE_FIELDS else WITHHELD for key, value in record.items()}
        return {key: self._value(value) for key, value in record.items()}

    def text(self, text: str) -> str:
        return self._secrets.sub(WITHHELD, text) if self._secrets else text

    def _value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return self.record(value)
        if isinstance(value, list | tuple):
            return [self._value(item) for item in value]
        return self.text(value) if isinstance(value, str) else value

    def _claim(self, claim: Claim) -> Claim:
        """A confidential claim is built afresh, so that no field can be let through by oversight."""
        if claim.claim_id not in self._claim_ids:
            known = {party.party_id for party in self._parties}
            about = [key for key in claim.about if key in known]
            asked = {name: self._value(getattr(claim, name)) for name in ("topic", "limitation")}
            return claim.model_copy(update={"about": about, **asked})
        fields = ("claim_text", "allowed_use", "limitation", "reasoning")
        return Claim(
            **claim.model_dump(include={"claim_id", "support", "confidence", "source_ids", "replaces"}),
            **{field: WITHHELD for field in fields if getattr(claim, field)},
            topic=self._value(claim.topic) if claim.topic in self._handoff.topics else None,
        )

    def _party(self, party: Party) -> Party:
        """An alias or a role may have been learnt from a confidential document."""
        has_secrets = self._claim_ids or any(entry.confidential for entry in self._handoff.coverage)
        return party.model_copy(update={"aliases": [], "role": None}) if has_secrets else party

    def _coverage(self, entry: Coverage) -> Coverage:
        if entry.confidential:
            return Coverage(url=_UNNAMED_UPLOAD, read=entry.read, confidential=entry.confidential)
        return entry.model_copy(update={"url": _without_folder(entry.url)})

    def _rejected(self, rejected: RejectedSource) -> RejectedSource:
        """A rejected upload carries no mark of whether it was confidential, so none is named."""
        if self._is_public(rejected.url):
            return rejected.model_copy(update={"reason": self.text(rejected.reason)})
        return rejected.model_copy(
            update={"url": _UNNAMED_UPLOAD, "reason": rejected.reason_code or WITHHELD}
        )

    def _is_public(self, url: str) -> bool:
        return is_web(url) and self.text(url) == url


def _public_words(handoff: Handoff) -> str:
    """A party who is not named in these is known from a confidential document alone."""
    fields = ("title", "publisher", "speaker", "speaker_role", "excerpt", "context")
    texts = [getattr(s, field) or "" for s in handoff.sources if not s.confidential for field in fields]
    return "\n".join([handoff.assignment_scope, *handoff.subjects, *texts]).casefold()


def _source(source: Source) -> Source:
    if source.confidential:
        return Source(
            source_id=source.source_id,
            url=f"withheld:{source.source_id}",
            source_type="confidential document",
            locator=WITHHELD,
            excerpt=WITHHELD,
            access_status=source.access_status,
            confidential=True,
            public_name=source_name(source),
        )
    return source.model_copy(update={"url": _without_folder(source.url)})


def _without_folder(url: str) -> str:
    return url if is_web(url) else f"upload:///{quote(upload_name(url))}"

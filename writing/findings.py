"""What the checks ask a person to look at."""

import hashlib
import json
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict

from research.handoff import Claim, Source
from writing.draft import Sentence

Kind = Literal["unsupported", "inference", "conflict", "stale"]
Level = Literal["wrong", "unconfirmed"]
KINDS: tuple[Kind, ...] = ("unsupported", "inference", "conflict", "stale")


class Finding(BaseModel):
    model_config = ConfigDict(frozen=True)

    key: str
    """From `finding_key`. A decision holds for as long as its finding keeps this key."""
    kind: Kind
    sentence_ids: list[str]
    claim_ids: list[str]
    reason: str
    """In a newsroom's words."""
    draft_marks: list[str] = []
    """The sentence's words at issue, exactly as they stand in it."""
    source_marks: list[str] = []
    """The passage's words at issue, exactly as they stand in its excerpt or context."""
    can_overrule: bool = True
    """False for the marker, for an id that names no claim, and for a rejected source."""
    level: Level | None = None
    """Of an `unsupported` finding: the source says otherwise, or nothing bears it out."""
    accuses: list[str] = []
    """The parties whom the sentence accuses. Such a finding comes first."""
    harmless: bool = False
    """Unconfirmed, and could harm nobody, so it may be approved together with others."""
    gap: str = ""
    """Of a statement that the documents do not answer: the handoff's gap, word for word."""
    party: str = ""
    """Who has had no chance to reply. It is about the piece: its sentences accuse, and may well be sound."""


def finding_key(
    kind: Kind, sentences: Iterable[Sentence], claims: Iterable[Claim], sources: Iterable[Source]
) -> str:
    """Changes when, and only when, the words that an editor weighed change."""
    weighed = [
        kind,
        sorted((sentence.id, sentence.text, sentence.claim_ids) for sentence in sentences),
        sorted((c.claim_id, c.claim_text, c.support, c.limitation or "") for c in claims),
        sorted({(s.url, s.excerpt, s.access_status, s.current_text or "") for s in sources}),
    ]
    return hashlib.sha256(json.dumps(weighed).encode()).hexdigest()[:20]

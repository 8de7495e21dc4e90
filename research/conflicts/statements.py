"""Reads a handoff's passages as statements, a sentence each."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from common.english.lexicon import FUNCTION_WORDS, SPEECH
from common.english.quantities import Quantity, find_quantities
from common.english.sentences import split_sentences
from common.english.tokens import content_words, words
from research.handoff import Claim, Handoff, Source
from research.sources.kinds import TRANSCRIPT

# A claim is narrow, so its passage is seldom more than two sentences. What lies past these is not compared.
MAX_SENTENCES = 12
MAX_SENTENCE_LENGTH = 1500

_DATELINE = re.compile(r"^[A-Z][a-z]{2,8}\.? \d\d?, \d{4} (?:[—–-]|\.\.\.) ")
_ATTRIBUTION = re.compile(rf", (?:according to [^,]{{3,60}}|(?:[\w'’]+ ){{1,4}}{SPEECH.pattern})\.$")
_OPENING_ATTRIBUTION = re.compile(
    r"^(?:[\w'’]+ ){1,3}(?:said|says|say|testified) (?:that )?(?=the |an? |[A-Z\d])"
)

Kind = Literal["answers", "figures", "exception", "contradiction"]


@dataclass(frozen=True, eq=False)
class Statement:
    claim: Claim
    source: Source
    text: str

    @cached_property
    def figures(self) -> list[Quantity]:
        return [q for q in find_quantities(self.text) if not (is_year(q) or _thing_numbered(q, self.text))]

    @cached_property
    def numbered(self) -> dict[str, str]:
        """The number of each thing that it knows by one."""
        return {_thing_numbered(q, self.text): q.words for q in find_quantities(self.text) if not is_year(q)}

    @property
    def is_spoken(self) -> bool:
        return bool(self.source.speaker) and self.source.source_type == TRANSCRIPT

    @property
    def said(self) -> str:
        """Less who said it, which the other statement could never imply."""
        said = _OPENING_ATTRIBUTION.sub("", _ATTRIBUTION.sub(".", self.text))
        return said[:1].upper() + said[1:]

    @property
    def is_row(self) -> bool:
        return bool(self.source.anchor and self.source.anchor.row is not None) or " | " in self.source.excerpt

    @property
    def voice(self) -> tuple[str, str]:
        """Its document, by snapshot since one address may be read at two dates, and its speaker."""
        return self.source.snapshot_hash or self.source.url, self.source.speaker or ""


@dataclass(frozen=True)
class Probe:
    """A question for the entailment model, and the least score that counts as yes."""

    premise: str
    hypothesis: str
    verdict: Literal["entailed", "contradicted"]
    threshold: float


@dataclass(frozen=True)
class Suspicion:
    """A reason to think that two statements disagree."""

    kind: Kind
    first: Statement
    """For an exception, the absolute."""
    second: Statement
    probes: tuple[Probe, ...] = ()
    """All must be confirmed."""


def read_statements(handoff: Handoff) -> list[Statement]:
    """Of the claims that still stand. A passage that several claims cite is read once, for the plainest."""
    stale, sources = handoff.stale_claim_ids(), handoff.sources_by_claim()
    claims = [
        claim for claim in handoff.claims if not (claim.claim_id in stale or claim.computation or claim.lead)
    ]
    statements: dict[tuple[str | None, ...], Statement] = {}
    for claim in sorted(claims, key=lambda claim: (claim.support == "inference", len(claim.source_ids))):
        for source in sources[claim.claim_id]:
            for sentence in split_sentences(" ".join(passage_of(claim, source).split()))[:MAX_SENTENCES]:
                text = _DATELINE.sub("", sentence[:MAX_SENTENCE_LENGTH]) or sentence
                if not text.endswith("?"):
                    key = claim.subject, source.url, source.speaker, source.scope, text
                    statements.setdefault(key, Statement(claim, source, text))
    return list(statements.values())


def passage_of(claim: Claim, source: Source) -> str:
    """A list item follows its lead-in ("We never:"). Of another language, only the claim can be read."""
    if source.language not in (None, "", "en") and source.excerpt not in claim.claim_text:
        return claim.claim_text
    before, found, _ = (source.context or "").partition(source.excerpt)
    if found and before.rstrip().endswith(":"):
        return f"{split_sentences(before)[-1]} {source.excerpt}"
    return source.excerpt


def is_year(figure: Quantity) -> bool:
    return (
        not figure.unit
        and figure.words[-4:].isdigit()
        and 1000 <= figure.value <= 2100
        and not figure.noun.endswith("s")
    )


def _thing_numbered(figure: Quantity, text: str) -> str:
    """ "Room" in "room 14", whose figure measures nothing. Otherwise empty."""
    before = re.search(r"([^\W\d]+) $", text[: figure.start])
    counts = content_words("".join(words(text[figure.start + len(figure.words) :][:30])[:1]))
    if figure.unit or counts or not figure.words.isdigit() or not before:
        return ""
    word = before[1].lower()
    return "" if word in FUNCTION_WORDS or word.endswith(("ed", "s", "ing", "ly")) else word


def is_heading(text: str) -> bool:
    """Title Case With No Full Stop states nothing. A clause shouted in capitals does."""
    long_words = [word for word in text.split() if word.isalpha() and word.lower() not in FUNCTION_WORDS]
    return len(words(text)) < 3 or (all(map(str.istitle, long_words)) and not text.endswith("."))

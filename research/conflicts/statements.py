"""Reads a handoff's passages as statements, a sentence each."""

from dataclasses import dataclass

from common.english.quantities import Quantity
from common.english.sentences import split_sentences
from research.conflicts.clauses import Clause, Words, read_clauses, things, words
from research.handoff import Claim, Handoff, Source

# A claim is narrow, so its passage is seldom more than two sentences. What lies past these is not compared.
MAX_SENTENCES = 12
MAX_SENTENCE_LENGTH = 1500

_VERBS = {
    "is",
    "are",
    "was",
    "were",
    "has",
    "have",
    "had",
    "do",
    "does",
    "will",
    "may",
    "can",
    "not",
    "never",
}


@dataclass(frozen=True, eq=False)
class Statement:
    claim: Claim
    source: Source
    text: str
    clauses: tuple[Clause, ...]
    things: Words
    """The words that say what it is about, conditions included."""

    @property
    def voiced(self) -> str:
        """For the model, which cannot know who "we" or "the company" is."""
        subject = self.claim.subject
        return f"{subject}: {self.text}" if subject and subject not in self.text else self.text

    @property
    def figures(self) -> list[Quantity]:
        return [figure for clause in self.clauses for figure in clause.figures]


def read_statements(handoff: Handoff) -> list[Statement]:
    """Of the claims that still stand. A passage that several claims cite is read once, for the plainest."""
    stale, sources = handoff.stale_claim_ids(), handoff.sources_by_claim()
    claims = [claim for claim in handoff.claims if claim.claim_id not in stale]
    statements: dict[tuple[str | None, str, str], Statement] = {}
    for claim in sorted(claims, key=lambda claim: (claim.support == "inference", len(claim.source_ids))):
        for source in sources[claim.claim_id]:
            for sentence in split_sentences(" ".join(_passage(claim, source).split()))[:MAX_SENTENCES]:
                text = sentence[:MAX_SENTENCE_LENGTH]
                if (key := (claim.subject, source.url, text)) not in statements and not _is_heading(text):
                    statements[key] = _statement(claim, source, text)
    return list(statements.values())


def is_first_person(text: str) -> bool:
    """Whether a party speaks for itself, to "you", as in terms or a help page."""
    return not {"we", "our", "you", "your"}.isdisjoint(words(text))


def _passage(claim: Claim, source: Source) -> str:
    """A list item follows its lead-in ("We never:"). Of another language, only the claim can be read."""
    if source.language not in (None, "", "en"):
        return claim.claim_text
    before, found, _ = (source.context or "").partition(source.excerpt)
    if found and before.rstrip().endswith(":"):
        return f"{split_sentences(before)[-1]} {source.excerpt}"
    return source.excerpt


def _is_heading(text: str) -> bool:
    """Title Case With No Helping Verb states nothing. A clause shouted in capitals does."""
    long_words = [word for word in text.split() if len(word) > 3 and word.isalpha()]
    return len(long_words) > 1 and all(map(str.istitle, long_words)) and _VERBS.isdisjoint(words(text))


def _statement(claim: Claim, source: Source, text: str) -> Statement:
    own_name = frozenset(words(claim.subject or source.publisher or ""))
    clauses = read_clauses(text, own_name)
    about = things(" ".join(clause.text for clause in clauses), own_name)
    return Statement(claim, source, text, clauses, about)

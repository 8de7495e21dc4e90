"""The document as it is now, prepared for finding a citation's words or their successors."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel, LCSseq

from research.documents import Document, Passage
from research.staleness.citation import Citation, headings_of
from research.staleness.wording import Sentence, Wording, Words, words_of

_MAX_OCCURRENCES = 500
_MAX_CANDIDATES = 12
_LONGEST_LEAD_IN = 2_000


@dataclass(frozen=True)
class Place:
    """A run of words, the passage in which it begins, and all the sentences of the passages it touches."""

    start: int
    end: int
    passage: Passage
    sentences: list[Sentence]

    @cached_property
    def lead_in(self) -> Words:
        return Wording(self.passage.lead_in).words

    @cached_property
    def headings(self) -> tuple[Words, ...]:
        return headings_of(self.passage.locator)


class Fit(NamedTuple):
    """How well a place answers to where the excerpt stood. What is not known counts as a perfect fit."""

    under_same_headings: bool
    like_paragraph: float


class Candidate(NamedTuple):
    likeness: float
    place: Place


class Current:
    def __init__(self, document: Document) -> None:
        self.passages = document.passages
        self.text = Wording(*(passage.text for passage in self.passages))
        self._lead_ins = {words_of(lead_in) for lead_in in {passage.lead_in for passage in self.passages}}
        self._by_full_text = {passage.full_text: passage for passage in self.passages}
        self._sentence_words = [sentence.words for sentence in self.text.sentences]

    def paragraphs_of(self, context: str) -> list[str]:
        """The context cut after its lead-in, if the document still has that lead-in."""
        if passage := self._by_full_text.get(context):
            return [passage.lead_in, passage.text]
        for colon in reversed(list(islice(re.finditer(r"[:：]\s", context[:_LONGEST_LEAD_IN]), 8))):
            if words_of(context[: colon.end()]) in self._lead_ins:
                return [context[: colon.end()], context[colon.end() :]]
        return [context]

    def place(self, start: int, end: int) -> Place:
        first, last = self.text.paragraph_at(start), self.text.paragraph_at(end - 1)
        sentences = [
            sentence for paragraph in self.text.paragraphs[first : last + 1] for sentence in paragraph
        ]
        return Place(start, end, self.passages[first], sentences)

    def occurrences(self, cited: Citation) -> list[Place]:
        """Where the excerpt stands word for word. Only at a sentence's start may its number be a clause's."""
        return [
            self.place(at, at + len(words))
            for words in ([cited.words] if cited.context else cited.spellings)
            for at in islice(self.text.find(words), _MAX_OCCURRENCES)
            if cited.context or words == cited.spellings[-1] or self.text.sentence_at(at).start == at
        ]

    def occurrence_in_labels(self, cited: Citation) -> Passage | None:
        """Finds words that have become a heading, or that another tool quoted along with their lead-in."""
        for passage, headings, with_lead_in in self._labels:
            if not cited.words and cited.excerpt in passage.text:
                return passage
            if cited.words and (cited.words in headings or cited.words in with_lead_in):
                return passage
        return None

    @cached_property
    def _labels(self) -> list[tuple[Passage, tuple[Words, ...], Wording]]:
        return [
            (
                passage,
                headings_of(passage.locator),
                Wording(passage.lead_in, passage.lead_in and passage.text),
            )
            for passage in self.passages
        ]

    def fit(self, cited: Citation, place: Place) -> Fit:
        under_same_headings = not cited.headings or place.headings == cited.headings
        if cited.context is None:
            return Fit(under_same_headings, 1)
        old = cited.context.words
        own = self.text.words[place.sentences[0].start : place.sentences[-1].end]
        opening = max(place.start - cited.start, 0)
        if self.text.words[opening : opening + len(old)] == old and len(own) < len(old):
            return Fit(under_same_headings, 1)  # The paragraph was only split.
        likeness = max(Indel.normalized_similarity(old, words) for words in (own, place.lead_in + own))
        return Fit(under_same_headings, likeness)

    def candidates(self, cited: Citation) -> list[Candidate]:
        """Runs of sentences that resemble the excerpt, other than those that stood beside it before."""
        beside = cited.context.sentences if cited.context else []
        neighbours = {old.words for old in beside if old.end <= cited.start or old.start >= cited.end}
        nearest = [
            index
            for scorer in (Indel.normalized_similarity, LCSseq.similarity)
            for words, _, index in process.extract(
                cited.words, self._sentence_words, scorer=scorer, limit=_MAX_CANDIDATES
            )
            if words not in neighbours
        ]
        return [self._widened(cited, index) for index in dict.fromkeys(nearest)]

    def _widened(self, cited: Citation, index: int) -> Candidate:
        """One sentence, with as many on either side as make it more like the excerpt."""
        sentences = self.text.sentences

        def scored(first: int, last: int) -> tuple[float, int, int]:
            if first < 0 or last >= len(sentences):
                return 0, index, index
            return (
                _likeness(cited.words, self.text.words[sentences[first].start : sentences[last].end]),
                first,
                last,
            )

        likeness, first, last = scored(index, index)
        for _ in range(min(cited.sentence_count + 1, 30)):
            wider = max(scored(first - 1, last), scored(first, last + 1))
            if wider[0] <= likeness + 0.1 / (cited.sentence_count or 1):
                break
            likeness, first, last = wider
        return Candidate(likeness, self.place(sentences[first].start, sentences[last].end))


def _likeness(old: Words, new: Words) -> float:
    """Words in common, in order. Extra words count for less than lost ones: the excerpt may be a fragment."""
    shared = LCSseq.similarity(old, new)
    return shared / (len(old) + 0.2 * (len(new) - shared)) if shared else 0

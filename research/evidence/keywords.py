"""A question's words, weighed and widened by the documents' own vocabulary."""

import logging
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import bm25s
import numpy as np

from common.english.tokens import content_words, stem, stems, words
from research.evidence.meanings import Meanings
from research.evidence.quotes import Quote
from research.rounds.questions import BROAD_WORDS, Question

logging.getLogger("bm25s").setLevel(logging.WARNING)  # It sets itself to DEBUG.

_NEIGHBOURS = 16
_NEAR = 0.55
_EVENT_WORDS = 40
_LOOSELY_NEAR = 0.42
_OPENS_CLAUSE = frozenset({"after", "before", "following", "if", "once", "unless", "until", "upon", "when"})
_SETS_THE_SCENE = re.compile(
    r"\b(?:after(?! which)|following|if|once|until|upon|when|whenever|where|on|in the event|in case"
    r"|as part of|in connection with|within [^,;]{0,40}? of)\b([^,;]{0,100})",
    re.IGNORECASE,
)
_BEFALLS_THE_SUBJECT = re.compile(r"\w+ (?:they|(?:the|a) (?:company|firm|business|provider))\b")
_WIDER_TERMS = ("content", "data", "information", "files", "materials", "copies", "records")
_COVERS = 0.33
_VOCABULARY = 6000
_SHARED_TERMS = 15


@dataclass(frozen=True)
class Keywords:
    question: Question
    weights: dict[str, float]
    neighbours: dict[str, dict[str, float]]
    """For each of the question's words, the stems that may stand for it, and how well."""
    event: frozenset[str] = frozenset()
    """Stems that may stand for what happens in the circumstance: "ends" in "after a lease ends"."""
    is_information: bool = False
    """Whether the thing asked about is one that "content" or "data" may cover."""

    @property
    def key(self) -> str:
        """The word that most sets the question apart."""
        return self._heaviest(self.question.terms)

    @property
    def focus(self) -> str:
        """The thing asked about, which a passage must name to answer in full."""
        return self._heaviest([word for word in self.question.matter if word not in BROAD_WORDS])

    def coverage(self, quote: Quote, wanted: Sequence[str]) -> float:
        """The weighted share of the wanted words that a sentence uses, or comes near to using."""
        used, reached = set(quote.terms), 0.0
        for word in wanted:
            near = self.neighbours[word]
            reached += self.weights[word] * max((near[term] for term in used & near.keys()), default=0)
        return reached / sum(self.weights[word] for word in wanted) if wanted else 0

    def tells_of_event(self, quote: Quote) -> int:
        """1 if the sentence speaks of the event, but -1 if it has the wrong party act: "we" for a user."""
        used = words(quote.text)
        places = [place for place, word in enumerate(used) if stem(word) in self.event]
        by_person = not BROAD_WORDS.isdisjoint(self.question.circumstance_words[:1])
        if by_person and places and all(_done_by_us(used[:place]) for place in places):
            return -1
        by_us = _BEFALLS_THE_SUBJECT.match(self.question.circumstance)
        if by_us and places and all("you" in used[max(place - 3, 0) : place] for place in places):
            return -1
        return int(bool(places))

    def is_set_in_event(self, text: str) -> bool:
        """Whether the event is the occasion of what is said: "after cancellation", not "you may cancel"."""
        opener = re.escape(self.question.circumstance.partition(" ")[0])
        clauses = [*_SETS_THE_SCENE.findall(text), *re.findall(rf"(?i)\b{opener}\b([^,;]{{0,40}})", text)]
        return any(map(self._is_the_event, clauses))

    def uses_wider_term(self, text: str) -> bool:
        return self.is_information and not set(words(text)).isdisjoint(_WIDER_TERMS)

    def has_its_sense(self, text: str) -> bool:
        """A "data breach" is not a breach of contract: the passage has to speak of data too."""
        compound = rf"(?i)\b(?:{'|'.join(_WIDER_TERMS)}) {re.escape(self.key)}\b"
        named = self.key in self.question.things and re.search(compound, self.question.text)
        return not named or not set(words(text)).isdisjoint(_WIDER_TERMS)

    def _is_the_event(self, clause: str) -> bool:
        """Not if it befalls something else: "if you delete a message", asked of an account."""
        used = content_words(re.sub(r"\b[A-Z]\w+ [A-Z]\w+", "", clause) if not clause.isupper() else clause)
        told = [word for word in used if stem(word) in self.event]
        others = [
            w for w in self.question.circumstance_words if w not in BROAD_WORDS and stem(w) not in self.event
        ]
        if not told or not others or told[-1] == used[-1] or any(word.endswith("tion") for word in told):
            return bool(told)
        return any(stem(word) in self.neighbours[other] for word in used for other in others)

    def _heaviest(self, among: Sequence[str]) -> str:
        return max(among, key=lambda word: self.weights[word], default="")


class Vocabulary:
    """The words of all the documents read."""

    def __init__(self, sentences: list[Quote], meanings: Meanings) -> None:
        self._meanings = meanings
        self._size = len(sentences)
        self._frequency = Counter(term for quote in sentences for term in set(quote.terms))
        counts = Counter(word for quote in sentences for word in content_words(quote.full_text))
        self._words = [word for word, _ in counts.most_common(_VOCABULARY) if word.isalpha()] or ["-"]

    def keywords(self, question: Question) -> Keywords:
        terms = question.terms
        if not terms:
            return Keywords(question, {}, {})
        nearness = self._meanings.of(terms) @ self._meanings.of(self._words).T
        neighbours = {}
        for term, row in zip(terms, nearness, strict=True):
            nearest = [i for i in np.argsort(-row, kind="stable")[:_NEIGHBOURS] if row[i] >= _NEAR]
            neighbours[term] = {stem(self._words[i]): float(row[i]) for i in nearest[::-1]} | {stem(term): 1}
        weights = {
            term: carried
            * self._rarity(term)
            * (0.4 if term in BROAD_WORDS else 1 + 0.25 * (term in question.things))
            for term, carried in zip(terms, self._meaning_carried(terms), strict=True)
        }
        keywords = Keywords(question, weights, neighbours, self._event(question))
        return replace(keywords, is_information=self._is_information(keywords))

    def _is_information(self, keywords: Keywords) -> bool:
        """Judged by every word of the thing's name: in "locker photos", the telling one is not the noun."""
        focus, things = keywords.focus, keywords.question.things
        name = {focus} | (things - BROAD_WORDS if focus in things else set())
        return not focus or any(self._meanings.closeness(w, " ".join(_WIDER_TERMS)) >= _COVERS for w in name)

    def _event(self, question: Question) -> frozenset[str]:
        told = [word for word in question.circumstance_words if word not in BROAD_WORDS]
        if not told:
            return frozenset()
        verb = next((word for word in told if re.search("(?:[^s]s|ed)$", word)), told[0])
        row = self._meanings.of(self._words) @ self._meanings.of([verb])[0]
        nearest = [i for i in np.argsort(-row, kind="stable")[:_EVENT_WORDS] if row[i] >= _LOOSELY_NEAR]
        others = {stem(term) for term in question.terms if term != verb}
        return frozenset(map(stem, [verb, *(self._words[i] for i in nearest)])) - others

    def _meaning_carried(self, terms: Sequence[str]) -> list[float]:
        """How far the terms' joint meaning moves when each is left out."""
        left_out = [" ".join(other for other in terms if other != term) or "-" for term in terms]
        whole, *without = self._meanings.of([" ".join(terms), *left_out])
        return [math.sqrt(max(1 - float(rest @ whole), 1e-4)) for rest in without]

    def _rarity(self, term: str) -> float:
        """Smoothed, so that a few short documents say little about any word."""
        return math.log(1 + (self._size + 200) / (self._frequency[stem(term)] + 10))


class KeywordIndex:
    """BM25 over sentences and their headings."""

    def __init__(self, quotes: list[Quote]) -> None:
        self._size = len(quotes)
        self._index = bm25s.BM25(b=0.4)
        self._index.index([quote.terms for quote in quotes], show_progress=False)

    def scores(self, term: str) -> np.ndarray:
        return self._index.get_scores([term]) if term in self._index.vocab_dict else np.zeros(self._size)

    def widened(self, keywords: Keywords) -> np.ndarray:
        """Each of the question's words counts once, by itself or by its best neighbour. From 0 to 1."""
        total = np.zeros(self._size)
        for word, near in keywords.neighbours.items():
            best = np.max([share * self.scores(term) for term, share in near.items()], axis=0)
            total += keywords.weights[word] * best
        return total / max(total.max(), 1e-9)

    def like(self, examples: list[Quote], keywords: Keywords) -> np.ndarray:
        """Scores for the words that the examples share and the question lacks. From 0 to 1."""
        asked = set(map(stem, [*keywords.weights, *BROAD_WORDS]))
        times = Counter(t for quote in examples for t in dict.fromkeys(stems(quote.text)) if t not in asked)
        total = np.zeros(self._size)
        for term, count in times.most_common(_SHARED_TERMS):
            total += (count - 1) * self.scores(term)
        return total / max(total.max(), 1e-9)


def _done_by_us(before: list[str]) -> bool:
    """Whether the clause that these words lead into opens with "if we" or has "we may" or "we elect"."""
    start = max((place for place, word in enumerate(before) if word in _OPENS_CLAUSE), default=0)
    ours = re.search(r"^(?:if|when) we\b|\bwe (?:may|elect|reserve)\b", " ".join(before[start:]))
    return bool(ours) and before[-1] not in ("of", "from", "on")

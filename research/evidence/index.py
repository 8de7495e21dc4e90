"""Keyword search over every sentence read, by which the models are spared all but a few."""

import logging
import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import bm25s
import numpy as np

from common.english.questions import Question
from common.english.tokens import content_words, stem, stems
from research.evidence.meanings import NEAR_MEANING, Meanings
from research.evidence.quotes import Quote

logging.getLogger("bm25s").setLevel(logging.WARNING)  # It sets itself to DEBUG.

_VOCABULARY = 4000
_FEW_SENTENCES = 60
_NEIGHBOURS = 12
_NEAR = 0.55
_REACH = 4
_FADES = 0.85
_WINDOW_CHARACTERS = 650
_SHARED_TERMS = 15
_LONG_STRETCH = 15
_NEARLY_KEY = 0.8


class Index:
    """Of sentences in reading order. Each is indexed with its heading, lead-in and scope."""

    def __init__(self, quotes: list[Quote], meanings: Meanings) -> None:
        self.quotes = quotes
        self.rows = {quote: row for row, quote in enumerate(quotes)}
        self._meanings = meanings
        self._pages = np.unique([quote.page.id for quote in quotes], return_inverse=True)[1]
        self._terms = [stems(f"{q.heading} {q.passage.scope} {q.full_text}") or ["-"] for q in quotes]
        self._bm25 = bm25s.BM25(b=0.4)
        self._bm25.index(self._terms or [["-"]], show_progress=False)
        self._scores: dict[tuple[str, ...], tuple[np.ndarray, np.ndarray]] = {}

    def scores(self, terms: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
        """Each sentence's score by its own words, and with the words of the sentences around it.

        A term counts once, by itself or by the nearest in meaning that the documents use.
        """
        if terms not in self._scores:
            own, around = np.zeros((2, len(self.quotes)))
            for term, weight in self.weights(terms).items():
                near = self._stand_ins(term)
                best = np.max([share * self._of(other) for other, share in near.items()], axis=0)
                own += weight * best
                around += weight * self._spread(best)
            self._scores[terms] = own, around
        return self._scores[terms]

    def weights(self, terms: Sequence[str]) -> dict[str, float]:
        """By how far the terms' joint meaning moves when each is left out."""
        left_out = [" ".join(other for other in terms if other != term) or "-" for term in terms]
        whole, *without = self._meanings.of([" ".join(terms), *left_out])
        moved = [math.sqrt(max(1 - float(rest @ whole), 1e-4)) for rest in without]
        return {term: by / (1 + term.isdigit()) for term, by in zip(terms, moved, strict=True)}

    def key(self, question: Question) -> str:
        """The word that most sets the question apart."""
        telling = self._telling(question)
        return max(telling, key=telling.__getitem__, default="")

    def focus(self, question: Question) -> str:
        """The thing that the question asks about, if it plainly names one that not every passage would."""
        telling = self._telling(question)
        focus = max(question.things, key=telling.__getitem__, default="")
        return focus if focus and telling[focus] >= _NEARLY_KEY * max(telling.values()) else ""

    def covers(self, question: Question, text: str) -> float:
        """The share of the question's matter that a text has words for. Years and figures are no matter."""
        telling = {term: by for term, by in self._telling(question).items() if term.isalpha()}
        has = sum(by for term, by in telling.items() if self._meanings.closeness(term, text) >= NEAR_MEANING)
        return has / sum(telling.values()) if telling else 1

    def earliness(self, term: str) -> np.ndarray:
        """A long stretch on a matter gives its gist before its details: 1 at its start, and then less."""
        rows = np.flatnonzero(self._of(term and stem(term)))
        breaks = (np.diff(rows) > _LONG_STRETCH) | (np.diff(self._pages[rows]) != 0) if len(rows) else []
        earliness = np.zeros(len(self.quotes))
        for stretch in np.split(rows, np.flatnonzero(breaks) + 1):
            earliness[stretch] = _FADES ** np.arange(len(stretch)) * min(len(stretch) / _LONG_STRETCH, 1) ** 2
        return earliness

    def like(self, examples: Sequence[int], terms: Sequence[str]) -> np.ndarray:
        """Scores for the words that the examples share and the question lacks."""
        asked = set(map(stem, terms))
        times = Counter(t for row in examples for t in dict.fromkeys(stems(self.quotes[row].text)))
        shared = [(term, count) for term, count in times.most_common() if term not in asked][:_SHARED_TERMS]
        return sum(((count - 1) * self._of(term) for term, count in shared), np.zeros(len(self.quotes)))

    def pages_with(self, word: str) -> set[str]:
        rows = np.flatnonzero(self._of("".join(stems(word)[:1])))
        return {self.quotes[row].page.id for row in rows[np.unique(self._pages[rows], return_index=True)[1]]}

    def text_around(self, quote: Quote) -> str:
        rows = self.window(self.rows[quote]) if quote in self.rows else range(0)
        return " ".join(self.quotes[row].text for row in rows)

    def terms_of(self, quote: Quote) -> list[str]:
        return self._terms[self.rows[quote]]

    def window(self, row: int) -> range:
        """The sentence with about a hundred words around it, in its own document."""
        first, last, size = row, row, len(self.quotes[row].text)
        for step in range(1, 2 * _REACH):
            for other in (row - step, row + step):
                if other in (first - 1, last + 1) and 0 <= other < len(self.quotes):
                    added = len(self.quotes[other].text)
                    if self._pages[other] == self._pages[row] and size + added <= _WINDOW_CHARACTERS:
                        first, last, size = min(first, other), max(last, other), size + added
        return range(first, last + 1)

    def _telling(self, question: Question) -> dict[str, float]:
        """Rarity is smoothed, so that a few short documents say little about any word."""
        weights = self.weights(question.terms) if question.terms else {}
        used = {term: np.count_nonzero(self._of(stem(term))) for term in weights}
        return {t: by * math.log(1 + (len(self.quotes) + 200) / (used[t] + 10)) for t, by in weights.items()}

    def _of(self, term: str) -> np.ndarray:
        known = term and self.quotes and term in self._bm25.vocab_dict
        return self._bm25.get_scores([term]) if known else np.zeros(len(self.quotes))

    def _spread(self, scores: np.ndarray) -> np.ndarray:
        spread = scores.copy()
        for step in range(1, _REACH + 1):
            share = _FADES**step * (self._pages[step:] == self._pages[:-step])
            np.maximum(spread[step:], share * scores[:-step], out=spread[step:])
            np.maximum(spread[:-step], share * scores[step:], out=spread[:-step])
        return spread

    def _stand_ins(self, term: str) -> dict[str, float]:
        if len(self.quotes) <= _FEW_SENTENCES or not term.isalpha() or not self._vocabulary[0]:
            return {stem(term): 1}
        forms, vectors = self._vocabulary
        nearness = vectors @ self._meanings.of([term])[0]
        nearest = [i for i in np.argsort(-nearness, kind="stable")[:_NEIGHBOURS] if nearness[i] >= _NEAR]
        return {stem(forms[i]): float(nearness[i]) ** 2 for i in nearest[::-1]} | {stem(term): 1}

    @cached_property
    def _vocabulary(self) -> tuple[list[str], np.ndarray]:
        """The commonest words, one for each stem."""
        sample = self.quotes[:: 1 + len(self.quotes) // 20_000]
        counts = Counter(word for quote in sample for word in content_words(quote.text) if word.isalpha())
        forms: dict[str, str] = {}
        for word, _ in counts.most_common():
            forms.setdefault(stem(word), word)
        kept = list(forms.values())[:_VOCABULARY]
        return kept, self._meanings.of(kept or ["-"])

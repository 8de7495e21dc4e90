"""Finding the sentences that bear on a question.

Documents seldom use the reporter's words. So the search widens the question's terms to their neighbours
in the documents' own vocabulary, takes the best sentences of all subjects as examples, and looks again for
sentences like those. Keywords make the shortlists, so the models read a bounded number for each subject.
"""

import logging
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import bm25s
import numpy as np

from common.local_models import Cache, rank_pairs
from research.evidence.meanings import Meanings
from research.evidence.quotes import Quote
from research.questions import Question, parse_question
from research.words import content_words, stem, stems, without_names

logging.getLogger("bm25s").setLevel(logging.WARNING)  # It sets itself to DEBUG.

_SHORTLIST = 30
_READ_CLOSELY = 14
_EXAMPLES = 10
_NEIGHBOURS = 6
_NEAR = 0.5
_FEEDBACK_TERMS = 12
_VOCABULARY = 6000


@dataclass(frozen=True)
class Match:
    quote: Quote
    score: float
    detail: tuple = ()


class Ranker:
    def __init__(self, cache: Cache | None) -> None:
        self.meanings = Meanings(cache)
        self._cache = cache
        self._logits: dict[tuple[str, str], float] = {}

    def search(
        self, query: str, pool: dict[str, list[Quote]], names: list[str], *, generous: bool = False
    ) -> dict[str, list[Match]]:
        """For each subject of the pool, its best sentences in order. `names` count for nothing."""
        question = parse_question(query, names)
        quotes = list(dict.fromkeys(quote for quotes in pool.values() for quote in quotes))
        if not quotes or not question.terms:
            return {subject: [] for subject in pool}
        position = {quote: index for index, quote in enumerate(quotes)}
        rows = {subject: [position[quote] for quote in pool[subject]] for subject in pool}
        index = _Keywords(quotes)
        asked = self.meanings.of([question.text, " ".join(question.terms)]).mean(axis=0)

        def vectors(chosen):
            return self.meanings.of([_as_read(quotes[row], names) for row in chosen])

        keywords = self._keyword_scores(question, quotes, index)
        first = _best_of_each(rows, dict(enumerate(keywords)), _SHORTLIST)
        similar = dict(zip(first, vectors(first) @ asked, strict=True))
        close = _best_of_each(rows, {r: similar[r] + 0.3 * keywords[r] for r in first}, _READ_CLOSELY // 2)
        logits = dict(zip(close, self.logits(question.text, [_as_read(quotes[r], names) for r in close])))
        opening = {r: similar[r] + 0.3 * keywords[r] + 0.03 * logits[r] for r in close}
        examples = _best_of_each(rows, opening, max(2, _EXAMPLES // len(rows)))
        examples = sorted(examples, key=lambda r: -opening[r])[:_EXAMPLES]
        share = np.exp(np.array([opening[r] for r in examples]) * 5)
        share /= share.sum()
        typical = share @ vectors(examples)
        typical /= np.linalg.norm(typical)
        echoes = index.like([quotes[r] for r in examples], share, names)

        second = _best_of_each(rows, dict(enumerate(keywords + echoes)), _SHORTLIST)
        both = list(dict.fromkeys(first + second))
        similar = dict(zip(both, vectors(both) @ asked, strict=True))
        alike = dict(zip(both, vectors(both) @ typical, strict=True))
        rough = {r: similar[r] + alike[r] + 0.3 * keywords[r] + 0.3 * echoes[r] for r in both}
        final = _best_of_each(rows, rough, _READ_CLOSELY)
        logits = dict(zip(final, self.logits(question.text, [_as_read(quotes[r], names) for r in final])))
        scores = {r: rough[r] + 0.04 * logits[r] for r in final}
        return {
            subject: sorted(
                (
                    Match(
                        quotes[r], float(scores[r]), (similar[r], alike[r], keywords[r], echoes[r], logits[r])
                    )
                    for r in own
                    if r in scores and (generous or scores[r] > 0.7)
                ),
                key=lambda match: -match.score,
            )
            for subject, own in rows.items()
        }

    def finder(self, quotes: list[Quote], names: list[str]) -> Callable[[str], list[Match]]:
        """A search for the quotes that restate a sentence. Its scores are the ranking model's logits."""
        index = _Keywords(quotes) if quotes else None

        def find(sentence: str) -> list[Match]:
            wanted = without_names(sentence, names, "we")
            if index is None or not stems(wanted):
                return []
            keywords = np.sum([index.scores(term) for term in set(stems(wanted))], axis=0)
            shortlist = [quotes[row] for row in np.argsort(-keywords, kind="stable")[:_READ_CLOSELY]]
            logits = self.logits(wanted, [_as_read(quote, names) for quote in shortlist])
            return sorted(map(Match, shortlist, logits), key=lambda match: -match.score)

        return find

    def likeliest(self, wanted: str, labels: list[str]) -> list[int]:
        """The positions of the labels, nearest in meaning first, less those with nothing in common."""
        if not labels:
            return []
        similar = self.meanings.of(labels) @ self.meanings.of([wanted])[0]
        return [int(index) for index in np.argsort(-similar, kind="stable") if similar[index] > 0.15]

    def logits(self, query: str, texts: list[str]) -> list[float]:
        missing = [(query, text) for text in dict.fromkeys(texts) if (query, text) not in self._logits]
        self._logits.update(zip(missing, rank_pairs(missing, self._cache), strict=True))
        return [self._logits[query, text] for text in texts]

    def _keyword_scores(self, question: Question, quotes: list[Quote], index: "_Keywords") -> np.ndarray:
        """Each of the question's terms counts once, by itself or by its best neighbour."""
        counts = Counter(
            word for quote in quotes for word in content_words(quote.full_text) if word.isalpha()
        )
        spelling = {stem(word): word for word, _ in reversed(counts.most_common())}
        vocabulary = sorted(spelling.values(), key=lambda word: -counts[word])[:_VOCABULARY] or ["none"]
        nearness = self.meanings.of(question.terms) @ self.meanings.of(vocabulary).T
        weights = self.meanings.weights(question.terms)
        total = np.zeros(len(quotes))
        for term, row in zip(question.terms, nearness, strict=True):
            near = {stem(vocabulary[i]): row[i] for i in np.argsort(-row)[:_NEIGHBOURS] if row[i] >= _NEAR}
            near[stem(term)] = 1
            total += weights[term] * np.max([w * index.scores(t) for t, w in near.items()], axis=0)
        return total / max(total.max(), 1e-9)


class _Keywords:
    """BM25 over sentences and their headings."""

    def __init__(self, quotes: list[Quote]) -> None:
        self._size = len(quotes)
        self._frequency = Counter(term for quote in quotes for term in set(quote.terms))
        self._index = bm25s.BM25(b=0.4)
        self._index.index([quote.terms + stems(quote.heading) for quote in quotes], show_progress=False)

    def scores(self, term: str) -> np.ndarray:
        return self._index.get_scores([term]) if term in self._index.vocab_dict else np.zeros(self._size)

    def like(self, examples: list[Quote], shares: np.ndarray, names: list[str]) -> np.ndarray:
        """Scores for the words that the examples have in common and other sentences lack."""
        held: Counter[str] = Counter()
        times: Counter[str] = Counter()
        for quote, share in zip(examples, shares, strict=True):
            for term in dict.fromkeys(stems(without_names(quote.full_text, names))):
                held[term] += share
                times[term] += 1
        telling = {
            term: share * math.log(self._size / max(self._frequency[term], 1) + 1)
            for term, share in held.items()
            if times[term] > 1
        }
        total = np.zeros(self._size)
        for term in sorted(telling, key=lambda term: -telling[term])[:_FEEDBACK_TERMS]:
            total += held[term] * self.scores(term)
        return total / max(total.max(), 1e-9)


def _best_of_each(rows: dict[str, list[int]], scores: dict[int, float], count: int) -> list[int]:
    best = (
        sorted((r for r in own if r in scores), key=lambda r: -scores[r])[:count] for own in rows.values()
    )
    return list(dict.fromkeys(row for chosen in best for row in chosen))


def _as_read(quote: Quote, names: list[str]) -> str:
    """What the models see: the sentence under its heading, with no subject's name to distract them."""
    text = f"{quote.heading}: {quote.full_text}" if quote.heading else quote.full_text
    return without_names(text, [*names, quote.page.party] if quote.page.party else names, "we")[:700]

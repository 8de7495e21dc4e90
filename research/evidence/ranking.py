"""Finding the sentences that bear on a question.

Keywords choose stretches of text, and the ranking model reads those: that finds where a matter is discussed.
Documents seldom use the reporter's words, so the best sentences of all subjects then serve as examples of
more to seek. Last, the ranking model reads the likeliest sentences alone. However long the documents are,
the models read a bounded amount.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from common.english.names import same_name, without_names
from common.english.questions import Question
from common.local_models import Cache, rank_pairs
from research.evidence.index import Index
from research.evidence.meanings import Meanings
from research.evidence.quotes import Quote, gives_figure
from research.sources.kinds import NEWS

UNREAD = -11.0
"""About the lowest logit that the ranking model gives."""

_WINDOWS = 32
_BEST_WINDOWS = 5
_MANY_SUBJECTS = 3
_HEADINGS = 300
_SHORTLIST = 60
_EXAMPLES = 12
_READ_CLOSELY = 24
_PAGES = 8
OCCASION = re.compile(
    r"\b(?:after(?! which)|following|if|once|until|upon|when|whenever|in the event|in case|as part of"
    r"|in connection with|within [^,;]{0,40}? of)\b[^,;.]{3,80}",
    re.IGNORECASE,
)


class _Signs(NamedTuple):
    """What speaks for a sentence, or how much each of those things counts."""

    likeness: float
    """The cosine of the sentence and the question."""
    typical: float
    """Its cosine with the examples."""
    words: float
    """Its keyword score. Like the next three, from 0 to 1."""
    around: float
    """The same, with the sentences around it."""
    echoes: float
    """The same, for the words that the examples share."""
    early: float
    setting: float
    """The ranking model's logit for the stretch around it."""
    figure: float
    own_words: float
    """The subject is its speaker."""
    occasion: float = 0
    """The cosine of the question's circumstance and the sentence's "after…" or "if…"."""
    logit: float = 0
    """The ranking model's, for the sentence alone."""


# Rounded from logistic fits on the benchmarks' tuning documents. In speech a matter spreads over several
# sentences, so the setting counts most. Among many subjects, each one's sentences show what the others' mean.
_IN_SPEECH = _Signs(4, 0, 0.7, 2.4, 0, 0, 0.5, 0, 2.4, 0, 0.08)
_IN_WRITING = _Signs(4, 1, 1, 2, 0.3, 0.7, 0.2, 0.7, 1, 1.5, 0.25)
_IN_COMPARISON = _Signs(6, 5, 0.6, 0.4, 0.8, 1.5, 0, 1.2, 1, 3, 0.2)


@dataclass(frozen=True)
class Match:
    quote: Quote
    score: float
    """Orders the matches of one search, and means nothing beyond it."""
    logit: float = UNREAD
    """The ranking model's, for the sentence: above zero it usually answers."""
    setting: float = UNREAD
    likeness: float = 0
    typical: float = 0
    """How like it is to the other subjects' best sentences, where there are several."""
    occasion: float = 0
    words: float = 0
    margin: float | None = None
    """The answer model's, where it read the whole paragraph and pointed at this sentence."""


@dataclass
class _Search:
    """One subject's search. The arrays have a place for each sentence of the index."""

    subject: str
    question: Question
    rows: np.ndarray
    """The sentences that may be cited."""
    setting: np.ndarray
    words: np.ndarray
    around: np.ndarray
    heading: np.ndarray
    weights: _Signs = _IN_WRITING
    read: list[int] = field(default_factory=list)

    def best(self, scores: np.ndarray, count: int) -> list[int]:
        return self.rows[np.argsort(-scores[self.rows], kind="stable")[:count]].tolist()


class Ranker:
    def __init__(self, cache: Cache | None) -> None:
        self.meanings = Meanings(cache)
        self._cache = cache
        self._logits: dict[tuple[str, str], float] = {}

    def search(self, index: Index, asked: dict[str, tuple[Question, list[Quote]]]) -> dict[str, list[Match]]:
        """For each subject's question, the best of its sentences in order."""
        wanted = {subject: entry for subject, entry in asked.items() if entry[0].terms and entry[1]}
        searches = {s: self._shortlist(index, s, *entry, len(wanted)) for s, entry in wanted.items()}
        if not searches:
            return {subject: [] for subject in asked}
        examples, typical = self._examples(index, list(searches.values()))
        return {
            s: self._ranked(index, searches[s], examples, typical) if s in searches else [] for s in asked
        }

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

    def occasions(self, question: Question, texts: list[str]) -> list[float]:
        """How near each text comes to being set in the question's circumstance."""
        clauses = [OCCASION.findall(text)[:3] if question.circumstance else [] for text in texts]
        self.meanings.of([question.circumstance or "-", *(clause for own in clauses for clause in own)])
        return [
            max((self.meanings.similarity(question.circumstance, c) for c in own), default=0)
            for own in clauses
        ]

    def _shortlist(
        self, index: Index, subject: str, question: Question, pool: list[Quote], among: int
    ) -> _Search:
        rows = np.array([index.rows[quote] for quote in pool])
        words, around = (_scaled(scores, rows) for scores in index.scores(question.terms))
        search = _Search(subject, question, rows, np.full(len(words), UNREAD), words, around, 0 * words)
        by_keywords = [index.quotes[row].heading for row in search.best(around, 10 * _HEADINGS)]
        headings = list(dict.fromkeys(filter(None, by_keywords)))[:_HEADINGS]
        asked, *headed = self.meanings.of([question.text, *headings])
        nearness = {heading: float(row @ asked) for heading, row in zip(headings, headed, strict=True)}
        search.heading[rows] = [nearness.get(quote.heading, 0) for quote in pool]
        search.read = search.best(words + around / 2 + 2 * search.heading, _SHORTLIST)
        if 2 * sum(bool(index.quotes[row].passage.speaker) for row in search.read) > len(search.read):
            search.weights = _IN_SPEECH
        elif among >= _MANY_SUBJECTS or (question.circumstance and index.quotes[rows[0]].page.owners):
            search.weights = _IN_COMPARISON
        if search.weights.setting:
            search.read = list(dict.fromkeys(self._discussed(index, search, among) + search.read))
        return search

    def _discussed(self, index: Index, search: _Search, among: int) -> list[int]:
        """Has the ranking model read the likeliest stretches, and returns the sentences of the best."""
        count = max(_WINDOWS // among, 2 * _BEST_WINDOWS)
        stretches: list[range] = []
        for row in search.best(search.around + search.words / 2 + search.heading / 2, 12 * count):
            if len(stretches) < count and not any(row in stretch for stretch in stretches):
                stretches.append(index.window(row))
        logits = self.logits(search.question.text, [_stretch(index, stretch) for stretch in stretches])
        for stretch, logit in zip(stretches, logits, strict=True):
            search.setting[stretch] = np.maximum(search.setting[stretch], logit)
        least = sorted(logits)[-_BEST_WINDOWS:][0]
        return [row for row in search.best(search.setting, _SHORTLIST) if search.setting[row] >= least]

    def _examples(self, index: Index, searches: list[_Search]) -> tuple[list[int], np.ndarray]:
        """The best sentences of all subjects, and what sets their meaning apart from the rest."""
        each = max(2, _EXAMPLES // max(len(searches), 3))
        best: list[tuple[float, int]] = []
        for search in searches:
            # The documents may cover the thing asked about by a wider word, and share only its circumstance.
            focus = index.focus(search.question).split() if search.question.circumstance else []
            asked = self.meanings.of([search.question.text, without_names(search.question.text, focus)])
            merit = self._vectors(index, search.read) @ asked.mean(axis=0) + 0.1 * search.words[search.read]
            best += sorted(zip(merit.tolist(), search.read, strict=True), reverse=True)[:each]
        examples = [row for _, row in sorted(best, reverse=True)[:_EXAMPLES]]
        read = [row for search in searches for row in search.read]
        commonplace = 0.7 * min(len(read) / 100, 1) * self._vectors(index, read).mean(axis=0)
        typical = self._vectors(index, examples).mean(axis=0) - commonplace
        return examples, typical / max(np.linalg.norm(typical), 1e-9)

    def _ranked(self, index: Index, search: _Search, examples: list[int], typical: np.ndarray) -> list[Match]:
        question, weights = search.question, search.weights
        echoes = _scaled(index.like(examples, question.terms), search.rows)
        echoing = search.best(echoes + search.heading, round(_SHORTLIST * weights.echoes))
        elsewhere = _of_other_pages(index, search)
        rows = list(dict.fromkeys(search.read + echoing + elsewhere))
        early = index.earliness(index.focus(question) or index.key(question)) * (not question.circumstance)
        asked = self.meanings.of([question.text])[0]
        signs = {
            (quote := index.quotes[row]): _Signs(
                float(vector @ asked),
                float(vector @ typical),
                words=float(search.words[row]),
                around=float(search.around[row]),
                echoes=float(echoes[row]),
                early=float(early[row]),
                setting=float(search.setting[row]),
                figure=quote.first == 0 if question.asks_whether else gives_figure(quote.text),
                own_words=bool(search.subject and quote.speaker) and same_name(quote.speaker, search.subject),
            )
            for row, vector in zip(rows, self._vectors(index, rows), strict=True)
        }
        close = sorted(signs, key=lambda quote: -np.dot(signs[quote], weights))[:_READ_CLOSELY]
        close = list(dict.fromkeys(close + [index.quotes[row] for row in elsewhere]))
        logits = self.logits(question.text, list(map(as_read, close)))
        occasions = self.occasions(question, [quote.full_text for quote in close])
        matches = []
        for quote, logit, occasion in zip(close, logits, occasions, strict=True):
            own = signs[quote]._replace(logit=logit, occasion=occasion)
            score, compared = float(np.dot(own, weights)), weights is _IN_COMPARISON
            typicality = own.typical * compared
            matches.append(
                Match(quote, score, logit, own.setting, own.likeness, typicality, occasion, own.words)
            )
        return sorted(matches, key=lambda match: -match.score)

    def _vectors(self, index: Index, rows: list[int]) -> np.ndarray:
        return self.meanings.of([as_read(index.quotes[row]) for row in rows])


def page_of(quote: Quote) -> tuple[str, int] | None:
    """None for speech, and for a document without pages."""
    number = quote.passage.anchor.page
    return (quote.page.id, number) if number and not quote.passage.speaker else None


def _of_other_pages(index: Index, search: _Search) -> list[int]:
    """The best sentence of each of the best pages, lest one table take every place."""
    rows = []
    for scores in (search.setting + search.words, search.words) if search.weights is _IN_WRITING else ():
        firsts = {page_of(index.quotes[row]): row for row in reversed(search.best(scores, 20 * _PAGES))}
        rows += sorted((row for page, row in firsts.items() if page), key=lambda row: -scores[row])[:_PAGES]
    return rows


def as_read(quote: Quote) -> str:
    """What the models see: the sentence under its heading and scope.

    A headline is a statement of its own, and would make an answer of every sentence in its report.
    """
    is_headline = quote.page.source_type == NEWS and quote.heading[:40] in quote.page.title
    heading = "" if is_headline else quote.heading
    labels = [label for label in dict.fromkeys([heading, quote.passage.scope]) if label]
    return _in_own_voice(": ".join([*labels, quote.full_text]), quote)[:700]


def _stretch(index: Index, rows: range) -> str:
    first, *others = index.quotes[rows.start : rows.stop]
    return _in_own_voice(" ".join([as_read(first), *(quote.text for quote in others)]), first)[:1200]


def _in_own_voice(text: str, quote: Quote) -> str:
    """A document's name for its author would only distract from the matter."""
    page = quote.page
    return without_names(text, [*page.owners, *filter(None, [page.party])], "we") if page.owners else text


def _scaled(scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return scores / max(scores[rows].max(), 1e-9)

"""Finding the sentences that bear on a question.

Documents seldom use the reporter's words. So the search takes the best sentences of all subjects as
examples, and favours sentences like those. Keywords make the shortlists, so that the models read a bounded
number of sentences for each subject, however long its documents are.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from common.local_models import Cache, rank_pairs
from research.evidence.keywords import KeywordIndex, Keywords
from research.evidence.meanings import NEAR_MEANING, Meanings
from research.evidence.quotes import Quote, gives_figure, is_whole
from research.questions import BROAD_WORDS
from research.words import stems, without_names

_SHORTLIST = 100
_READ_CLOSELY = 20
_EXAMPLES = 12


@dataclass(frozen=True)
class Match:
    quote: Quote
    score: float
    relevant: bool = True
    """False for the best of a bad lot, which a model may be shown but the local engine must not cite."""
    names_key: bool = False
    in_circumstance: bool = True
    """Whether it speaks of the event that the question is set in, if there is one."""


@dataclass(frozen=True)
class _Signs:
    """What is known of one sentence. Likenesses are cosines, and coverage runs from 0 to 1."""

    similar: float
    """To the question."""
    owed_to_key: float
    """How much of that likeness is lost when the question's key word is left out."""
    alike: float
    """To the examples."""
    key: float
    """Coverage of the key word, or of the thing asked about."""
    matter: float
    rest: float
    """Coverage of the question's telling words other than the key."""
    logit: float

    def relevant(self, has_circumstance: bool, key_stands_alone: bool) -> bool:
        names_it = self.key >= NEAR_MEANING and (self.logit > -3 or self.similar >= 0.28)
        rewords_it = self.owed_to_key >= 0.03 and (self.similar >= 0.45 or self.logit > 0)
        if key_stands_alone:
            return (names_it and (self.key > 0.75 or self.owed_to_key > 0.02)) or rewords_it
        with_the_rest = self.rest >= (0.15 if self.matter >= 0.6 else 0.3) or self.logit > -3
        like_the_examples = has_circumstance and self.similar + self.alike / 2 >= 0.59
        speaks_more_widely = self.similar >= 0.34 and (self.rest >= 0.55 or like_the_examples)
        return (names_it and with_the_rest) or rewords_it or speaks_more_widely


class Ranker:
    def __init__(self, cache: Cache | None) -> None:
        self.meanings = Meanings(cache)
        self._cache = cache
        self._logits: dict[tuple[str, str], float] = {}

    def search(
        self, keywords: Keywords, pool: dict[str, list[Quote]], names: list[str]
    ) -> dict[str, list[Match]]:
        """For each subject of the pool, its best sentences in order. `names` count for nothing."""
        question = keywords.question
        quotes = list(dict.fromkeys(quote for quotes in pool.values() for quote in quotes))
        if not quotes or not question.terms:
            return {subject: [] for subject in pool}
        position = {quote: row for row, quote in enumerate(quotes)}
        rows = [[position[quote] for quote in own] for own in pool.values()]
        keyless = re.sub(rf"\b{re.escape(keywords.key)}\b\S*", "", question.text, flags=re.IGNORECASE)
        asked, asked_keyless, circumstance = self.meanings.of(
            [question.text, keyless, question.circumstance or question.text]
        )
        if question.circumstance and keywords.key not in question.matter:
            # The circumstance would drown the thing asked about.
            asked = asked + self.meanings.of([question.text.replace(question.circumstance, "")])[0] / 2
            asked /= np.linalg.norm(asked)
        covered = np.array([keywords.coverage(quote, question.terms) for quote in quotes])
        events = np.array([keywords.tells_of_event(quote) for quote in quotes])
        vectors, form = np.zeros((len(quotes), len(asked))), np.full(len(quotes), -np.inf)

        def read(chosen: list[int]) -> list[int]:
            vectors[chosen] = self.meanings.of([_as_read(quotes[row], names) for row in chosen])
            form[chosen] = [_form(quotes[row], question.asks_whether) for row in chosen]
            return chosen

        index = KeywordIndex(quotes)
        headings = self.meanings.of([quote.heading or "-" for quote in quotes]) @ asked
        first = read(_best_of_each(rows, index.widened(keywords) + 2 * headings, _SHORTLIST))
        opening = vectors @ asked + form + 0.1 * covered
        examples = _best_of_each(rows, opening, max(2, _EXAMPLES // max(len(rows), 3)))
        examples = sorted(examples, key=lambda row: -opening[row])[:_EXAMPLES]
        echoes = index.like([quotes[row] for row in examples], keywords)
        read(_best_of_each(rows, echoes + headings, _SHORTLIST))

        # What the examples share with every other sentence of such documents says nothing.
        commonplace = 0.7 * min(len(first) / 100, 1) * vectors[first].mean(axis=0)
        typical = vectors[examples].mean(axis=0) - commonplace
        similar, alike = vectors @ asked, vectors @ typical / max(np.linalg.norm(typical), 1e-9)
        scores = (
            0.5 * similar
            + 0.1 * vectors @ circumstance
            + 0.4 * alike
            + form
            + 0.1 * (covered + echoes + events)
        )

        close = _best_of_each(rows, scores, _READ_CLOSELY)
        logits = self.logits(question.text, [_as_read(quotes[row], names) for row in close])
        rest = [word for word in question.terms if word != keywords.key and word not in BROAD_WORDS]
        matches = {}
        for row, logit in zip(close, logits, strict=True):
            signs = _Signs(
                similar=similar[row],
                owed_to_key=similar[row] - vectors[row] @ asked_keyless,
                alike=alike[row],
                key=max(keywords.coverage(quotes[row], [w]) for w in (keywords.key, keywords.focus) if w),
                matter=keywords.coverage(quotes[row], [w for w in question.matter if w not in BROAD_WORDS]),
                rest=keywords.coverage(quotes[row], rest),
                logit=logit,
            )
            relevant = bool(signs.relevant(bool(question.circumstance), not rest))
            matches[row] = Match(
                quotes[row],
                float(scores[row] + 0.008 * logit + 0.01 * max(logit + 3, 0)),
                relevant,
                signs.key >= NEAR_MEANING,
                in_circumstance=events[row] > 0 or not keywords.event,
            )
        return {
            subject: sorted((matches[row] for row in own if row in matches), key=lambda match: -match.score)
            for subject, own in zip(pool, rows, strict=True)
        }

    def finder(self, quotes: list[Quote], names: list[str]) -> Callable[[str], list[Match]]:
        """A search for the quotes that restate a sentence. Its scores are the ranking model's logits."""
        index = KeywordIndex(quotes) if quotes else None

        def find(sentence: str) -> list[Match]:
            wanted = without_names(sentence, names, "we")
            if index is None or not stems(wanted):
                return []
            keywords = np.sum([index.scores(term) for term in sorted(set(stems(wanted)))], axis=0)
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


def _form(quote: Quote, asks_whether: bool) -> float:
    """Favours a whole sentence that has the figure, or for a yes or no, that opens its paragraph.

    A very long sentence resembles everything a little.
    """
    wanted = quote.first == 0 if asks_whether else gives_figure(quote.text)
    return 0.06 * (wanted - (not is_whole(quote))) - min(max(len(quote.text) - 400, 0) / 2000, 0.25)


def _best_of_each(rows: list[list[int]], scores: np.ndarray, count: int) -> list[int]:
    best = (sorted(own, key=lambda row: -scores[row])[:count] for own in rows)
    return list(dict.fromkeys(row for chosen in best for row in chosen))


def _as_read(quote: Quote, names: list[str]) -> str:
    """What the models see: the sentence under its heading, with no subject's name to distract them."""
    text = f"{quote.heading}: {quote.full_text}" if quote.heading else quote.full_text
    own = [*names, quote.page.party] if quote.page.party else names
    return without_names(text, own, "we" if quote.page.owners else "it")[:700]

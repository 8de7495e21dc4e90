"""Finding the sentences that bear on a question.

Documents seldom use the reporter's words. So the search takes the best sentences of all subjects as
examples, and favours sentences like those. Keywords make the shortlists, so that the models read a bounded
number of sentences for each subject, however long its documents are.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from common.english.names import without_names
from common.english.tokens import stem, stems
from common.local_models import Cache, rank_pairs
from research.evidence.keywords import KeywordIndex, Keywords
from research.evidence.meanings import NEAR_MEANING, Meanings
from research.evidence.quotes import Quote, completed, dangles, gives_figure, is_absolute, is_whole
from research.rounds.questions import BROAD_WORDS

SURE = 3
"""A logit at which the ranking model seldom errs."""

_OWN_WORD = 0.75
_SHORTLIST = 100
_READ_CLOSELY = 20
_EXAMPLES = 12
_LONG_STRETCH = 15
_BREAKS_A_STRETCH = 15


@dataclass(frozen=True)
class Match:
    quote: Quote
    score: float
    relevant: bool = True
    """False for the best of a bad lot, which a model may be shown but the local engine must not cite."""
    names_thing: bool = False
    in_circumstance: bool = True
    """Whether it says what holds in the event that the question is set in, if there is one."""
    on_matter: float = 1
    """Its likeness to the question less that event."""
    stands_in: bool = False
    """Whether it has a wider term or a near one for the thing: "content" for audio, "charges" for fees."""
    doubtful: bool = False
    """Neither the question's own word nor the ranking model speaks for it, but only a likeness."""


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
            return (names_it and (self.key > _OWN_WORD or self.owed_to_key > 0.02)) or rewords_it
        with_the_rest = self.rest >= (0.15 if self.matter >= 0.6 else 0.3) or self.logit > -3
        like_the_examples = has_circumstance and self.similar + self.alike / 2 >= 0.59
        speaks_more_widely = self.similar >= 0.34 and (self.rest >= 0.55 or like_the_examples)
        return (names_it and with_the_rest) or rewords_it or speaks_more_widely

    def misses_the_point(self, is_definite: bool) -> bool:
        """Whether it shares only the question's setting: "privacy policy", asked of changes to one."""
        if self.key > _OWN_WORD or self.logit >= SURE:
            return False
        unlikely = self.key < NEAR_MEANING and self.logit < -7
        return not (is_definite and self.rest >= 0.55) and (self.owed_to_key < 0.025 or unlikely)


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
        main_clause = question.text.replace(question.circumstance, "")
        if question.circumstance and keywords.key not in question.matter:
            # The circumstance would drown the thing asked about.
            asked = asked + self.meanings.of([main_clause])[0] / 2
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
            + 0.3 * _earliness(quotes, keywords)
        )

        close = _best_of_each(rows, scores, _READ_CLOSELY)
        logits = self.logits(question.text, [_as_read(quotes[row], names) for row in close])
        rest = [word for word in question.terms if word != keywords.key and word not in BROAD_WORDS]
        # Without its heading, which makes every sentence of a section look alike.
        bare = self.meanings.of([without_names(quotes[row].full_text, names, "we")[:700] for row in close])
        on_matter = bare @ self.meanings.of([main_clause])[0]
        matches = {}
        for row, logit, likeness in zip(close, logits, on_matter.tolist(), strict=True):
            quote = quotes[row]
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
            staged = bool(events[row] >= 0 and keywords.is_set_in_event(_with_antecedent(quote)))
            score = scores[row] + 0.008 * logit + 0.01 * max(logit + 3, 0) + 0.08 * staged
            names_thing = bool(keywords.focus) and keywords.coverage(quote, [keywords.focus]) >= NEAR_MEANING
            stands_in = bool(keywords.event) and self._stands_in(keywords, quote.full_text, likeness)
            if keywords.event:
                telling = staged or gives_figure(quote.text)
                widely = stands_in and telling and likeness >= 0.15 and alike[row] >= 0.35
                relevant = bool(widely or (relevant and (names_thing or stands_in or not keywords.focus)))
                doubtful = not (names_thing or gives_figure(quote.text)) and alike[row] < 0.52 and logit < -3
            else:
                definite = gives_figure(quote.text) or is_absolute(quote.text)
                relevant &= keywords.has_its_sense(quote.full_text) and not signs.misses_the_point(definite)
                has_the_figure = question.asks_for_figure and gives_figure(quote.text)
                doubtful = signs.key <= _OWN_WORD and logit < -5.5 and not has_the_figure
                relevant &= not doubtful or self.meanings.mentions(keywords.key, quote.full_text)
                score -= 0.1 * max(similar[row] - likeness - 0.1, 0)
            matches[row] = Match(
                quote,
                float(score),
                relevant,
                names_thing,
                in_circumstance=staged or not keywords.event,
                on_matter=likeness,
                stands_in=stands_in,
                doubtful=bool(doubtful or (events[row] < 0 and not names_thing)),
            )
        return {
            subject: sorted((matches[row] for row in own if row in matches), key=lambda match: -match.score)
            for subject, own in zip(pool, rows, strict=True)
        }

    def _stands_in(self, keywords: Keywords, text: str, on_matter: float) -> bool:
        if keywords.uses_wider_term(text):
            return on_matter >= 0.08
        return on_matter >= 0.25 and self.meanings.closeness(keywords.focus or keywords.key, text) >= 0.5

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

    A very long sentence resembles everything a little, and one in capitals is hard to read.
    """
    wanted = quote.first == 0 if asks_whether else gives_figure(quote.text)
    faults = (not is_whole(quote)) + quote.text.isupper() + dangles(quote)
    return 0.06 * (wanted - faults) - min(max(len(quote.text) - 400, 0) / 2000, 0.25)


def _earliness(quotes: list[Quote], keywords: Keywords) -> np.ndarray:
    """A long stretch on the key word gives its rule before its details: 1 at its start, then less and less.

    A question set in an event asks for one of the details.
    """
    stretches: list[list[int]] = []
    for row, quote in enumerate([] if keywords.event else quotes):
        if stem(keywords.key) in stems(quote.text):
            last = stretches[-1][-1] if stretches else None
            if last is None or row - last > _BREAKS_A_STRETCH or quotes[last].page.id != quote.page.id:
                stretches.append([])
            stretches[-1].append(row)
    earliness = np.zeros(len(quotes))
    for stretch in stretches:
        earliness[stretch] = 0.85 ** np.arange(len(stretch)) * min(len(stretch) / _LONG_STRETCH, 1) ** 2
    return earliness


def _with_antecedent(quote: Quote) -> str:
    return quote.covering(completed(quote).first, quote.last).full_text


def _best_of_each(rows: list[list[int]], scores: np.ndarray, count: int) -> list[int]:
    best = (sorted(own, key=lambda row: -scores[row])[:count] for own in rows)
    return list(dict.fromkeys(row for chosen in best for row in chosen))


def _as_read(quote: Quote, names: list[str]) -> str:
    """What the models see: the sentence under its heading, with no subject's name to distract them."""
    text = f"{quote.heading}: {quote.full_text}" if quote.heading else quote.full_text
    own = [*names, quote.page.party] if quote.page.party else names
    return without_names(text, own, "we" if quote.page.owners else "it")[:700]

"""Which sentences of a source bear on a statement. One statement often rests on several."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from common.english.names import mentions_in
from common.english.quantities import find_quantities
from common.english.tokens import stems

MOST_WORDS = 260
"""With a sentence, about as much as the entailment model can read."""

_CANDIDATES = 40
_MOST_SENTENCES = 14
_LEAST_GAIN = 0.07
"""The share of a statement's weight that a further sentence must add, unless it adds a name or a figure."""
_LIKENESS_WEIGHT = 0.6
_RESTATED = 0.6
"""The share of its weight that a statement's two best sentences hold, if it is no summary."""
_COPIED = 0.85
_NEARLY_AS_LIKE = 0.15
_JUST_AS_LIKE = 0.08
_UNKNOWN_WORD = math.log(4)
"""A word that no sentence has weighs as a common one, for it may be a synonym."""


class Lines:
    """Sentences among which to choose. A word counts for more the fewer of them have it."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._terms = [frozenset(_stems(text)) for text in texts]
        self._lengths = [len(text.split()) for text in texts]
        self._holding: dict[str, list[int]] = defaultdict(list)
        for row, terms in enumerate(self._terms):
            for term in terms:
                self._holding[term].append(row)

    def having(self, word: str) -> list[int]:
        return self._holding.get("".join(_stems(word)[-1:]), [])

    def shortlist(
        self, statement: str, count: int, allowed: Callable[[int], bool] | None = None
    ) -> list[int]:
        """By words alone, for when there are too many to compare by meaning. Failing those, the first."""
        weights = self._weights(statement)
        scores = dict.fromkeys(range(min(count, len(self._terms))), 0.0)
        for term, weight in weights.items():
            for row in self._holding.get(term, []):
                scores[row] = scores.get(row, 0) + weight
        best = heapq.nlargest(count, filter(allowed, scores) if allowed else scores, key=scores.__getitem__)
        # A name or a figure may stand only in a sentence that has little else of the statement.
        for term in sorted(_exact_terms(statement).difference(*(self._terms[row] for row in best))):
            rows = [row for row in self._holding.get(term, []) if not allowed or allowed(row)]
            best += heapq.nlargest(1, rows, key=scores.__getitem__)
        return list(dict.fromkeys(best))

    def coverage(self, statement: str, rows: Sequence[int]) -> float:
        """The share of the statement's weight that these sentences hold."""
        held = frozenset[str]().union(*(self._terms[row] for row in rows))
        return sum(weight for term, weight in self._weights(statement).items() if term in held)

    def bearing_on(self, statement: str, likeness: dict[int, float]) -> list[int]:
        """Of the rows whose `likeness` in meaning is given, best first.

        Each adds words of the statement that the others lack. A summary, which no two sentences hold the
        most of, then also gets the sentences nearest to it in meaning.
        """
        missing, exact = self._weights(statement), _exact_terms(statement)

        def gain(row: int) -> float:
            return sum(weight for term, weight in missing.items() if term in self._terms[row])

        def fits(row: int) -> bool:
            length = sum(self._lengths[other] for other in [*chosen, row])
            return not chosen or (
                length <= MOST_WORDS and len(chosen) < _MOST_SENTENCES and row not in chosen
            )

        def adds(row: int) -> bool:
            return not chosen or gain(row) >= _LEAST_GAIN or bool(exact & self._terms[row] & missing.keys())

        chosen: list[int] = []
        while useful := [row for row in likeness if adds(row) and fits(row)]:
            chosen.append(max(useful, key=lambda row: gain(row) + _LIKENESS_WEIGHT * likeness[row]))
            missing = {
                term: weight for term, weight in missing.items() if term not in self._terms[chosen[-1]]
            }
        nearest = heapq.nlargest(_CANDIDATES, likeness, key=likeness.__getitem__)
        held = self.coverage(statement, chosen[:2])
        is_summary = held < _RESTATED
        margin = _NEARLY_AS_LIKE if is_summary else _JUST_AS_LIKE
        for row in nearest if is_summary else nearest[: 3 if held < _COPIED else 1]:
            if likeness[row] >= likeness[nearest[0]] - margin and fits(row):
                chosen.append(row)
        return chosen

    def _weights(self, statement: str) -> dict[str, float]:
        """They add up to one."""
        rarity = {
            term: math.log(2 + len(self._terms) / len(rows))
            if (rows := self._holding.get(term))
            else _UNKNOWN_WORD
            for term in _stems(statement)
        }
        total = sum(rarity.values())
        return {term: weight / total for term, weight in rarity.items()}


def _exact_terms(statement: str) -> frozenset[str]:
    figures = [figure.words.replace(figure.bound_words, "", 1) for figure in find_quantities(statement)]
    return frozenset(_stems(" ".join([*figures, *(mention.name for mention in mentions_in(statement))])))


def _stems(text: str) -> list[str]:
    """A figure with a decimal point is one term, so "$2.5bn" does not supply "$5bn"."""
    return stems(re.sub(r"(?<=\d)\.(?=\d)", "x", text))

"""The embedding model, asked once for each text, and what it says of a question's words."""

import base64
from collections.abc import Sequence

import numpy as np
from django.conf import settings

from common.local_models import Cache, embed, remembered
from research.questions import Question
from research.words import content_words, stem

_SAME_MEANING = 0.7
_NEARLY = 0.6


class Meanings:
    def __init__(self, cache: Cache | None) -> None:
        self._cache = cache
        self._known: dict[str, np.ndarray] = {}

    def of(self, texts: Sequence[str]) -> np.ndarray:
        """A unit row for each text; there must be at least one."""
        missing = [text for text in dict.fromkeys(texts) if text not in self._known]
        packed = remembered(self._cache, ["embed", settings.PROOFDESK_EMBEDDING_MODEL], missing, _packed)
        for text, row in zip(missing, packed, strict=True):
            self._known[text] = np.frombuffer(base64.b64decode(row), np.float16)
        return np.array([self._known[text] for text in texts], np.float32)

    def weights(self, terms: Sequence[str]) -> dict[str, float]:
        """How much of the terms' joint meaning each carries, the greatest being 1."""
        if len(terms) < 2:
            return dict.fromkeys(terms, 1.0)
        whole, *without = self.of([" ".join(terms), *(" ".join(t for t in terms if t != x) for x in terms)])
        lost = np.sqrt(np.maximum(1 - np.array(without) @ whole, 1e-4))
        return dict(zip(terms, (lost / lost.max()).tolist(), strict=True))

    def focus(self, question: Question) -> str:
        """The one word that a passage must have to answer in full."""
        weights = self.weights(question.matter)
        return max(weights, key=lambda word: weights[word] + 0.1 * (word in question.things), default="")

    def event(self, question: Question) -> str:
        """The word that tells the question's circumstance from others: "ends" in "after a lease ends"."""
        verbs = [word for word in question.circumstance_words[1:] if word.endswith(("s", "ed"))]
        weights = self.weights(verbs or question.circumstance_words)
        return max(weights, key=lambda word: weights[word], default="")

    def stands_for(self, word: str, thing: str) -> bool:
        return self.closeness(thing, word) >= _NEARLY

    def closeness(self, word: str, text: str) -> float:
        """How near the text comes to using the word: 1 if it does."""
        used = content_words(text)
        if not used or stem(word) in map(stem, used):
            return float(bool(used))
        return float((self.of(used) @ self.of([word])[0]).max())

    def mentions(self, word: str, text: str) -> bool:
        return self.closeness(word, text) >= _SAME_MEANING


def _packed(texts: list[str]) -> list[str]:
    return [base64.b64encode(row.astype(np.float16).tobytes()).decode() for row in embed(texts)]

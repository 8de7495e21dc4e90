"""The embedding model, asked once for each text."""

import base64
from collections.abc import Sequence

import numpy as np
from django.conf import settings

from common.english.tokens import content_words, stem
from common.local_models import Cache, embed, remembered

SAME_MEANING = 0.65
NEAR_MEANING = 0.6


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

    def similarity(self, one: str, other: str) -> float:
        first, second = self.of([one, other])
        return float(first @ second)

    def closeness(self, word: str, text: str) -> float:
        """How near the text comes to using the word: 1 if it does."""
        used = content_words(text)
        ends_a_compound = len(word) > 6 and any(other.endswith(word) for other in used)
        if not used or ends_a_compound or stem(word) in map(stem, used):
            return float(bool(used))
        return float((self.of(used) @ self.of([word])[0]).max())

    def mentions(self, word: str, text: str) -> bool:
        return self.closeness(word, text) >= SAME_MEANING


def _packed(texts: list[str]) -> list[str]:
    return [base64.b64encode(row.astype(np.float16).tobytes()).decode() for row in embed(texts)]

"""The plainest methods that could work, beside which research is measured."""

import bm25s
import numpy as np

from common.english.tokens import stems, words
from common.local_models import rank_pairs
from common.local_models.answers import find_answers

WINDOW, READ = 120, 40


class PlainSearch:
    """BM25 on overlapping windows of each turn or page, then the ranking model on the best forty."""

    def __init__(self, texts, cache=None):
        self.cache = cache
        self.windows = [
            (place, " ".join(found[start : start + WINDOW]))
            for place, found in enumerate(text.split() for text in texts)
            for start in range(0, max(len(found) - WINDOW // 2, 1), WINDOW // 2)
        ]
        self.index = bm25s.BM25()
        self.index.index([stems(text) or ["-"] for _, text in self.windows], show_progress=False)

    def ranked(self, question):
        """The windows, each with the place of its text, best first."""
        shortlist = [self.windows[row] for row in np.argsort(-self.index.get_scores(stems(question)))[:READ]]
        logits = rank_pairs([(question, text) for _, text in shortlist], self.cache)
        return [shortlist[row] for row in np.argsort(logits)[::-1]]

    def best(self, question, count):
        return list(dict.fromkeys(place for place, _ in self.ranked(question)))[:count]


def answers_differ(question, passages, cache=None):
    """Each passage's answer; they differ if neither's words contain the other's."""
    spans = find_answers([(question, passage) for passage in passages], cache)
    one, other = (set(words(text[span.start : span.end])) for text, span in zip(passages, spans, strict=True))
    return not (one <= other or other <= one)

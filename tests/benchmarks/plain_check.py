"""The plainest sentence check that could work, beside which the real one is measured."""

from functools import lru_cache

import numpy as np
from django.conf import settings

from common.english.sentences import split_sentences
from common.local_models import embed, entail

PREMISE_WORDS = 220

_vectors = lru_cache(embed)


def sentences_in(text):
    return [sentence for line in text.splitlines() for sentence in split_sentences(line)]


def plain_scores(sentences, documents, cache=None):
    """For each sentence: the most similar sentences up to 220 words, in order, read by the large model."""
    lines = tuple(line for document in documents for line in sentences_in(document))
    lengths = [len(line.split()) for line in lines]
    is_short = sum(lengths) <= PREMISE_WORDS
    likeness = np.zeros((len(sentences), len(lines))) if is_short else embed(sentences) @ _vectors(lines).T
    pairs = []
    for sentence, row in zip(sentences, likeness, strict=True):
        chosen, room = [], PREMISE_WORDS
        for index in np.argsort(-row, kind="stable"):
            if chosen and lengths[index] > room:
                break
            chosen.append(index)
            room -= lengths[index]
        pairs.append((" ".join(lines[index] for index in sorted(chosen)), sentence))
    return [score.entailed for score in entail(pairs, cache, settings.PROOFDESK_CLOSE_READING_MODEL)]

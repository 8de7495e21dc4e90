"""The plainest sentence check that could work, beside which the real one is measured."""

import json
import os
import sqlite3
from functools import lru_cache

import numpy as np
from django.conf import settings

from common.english.sentences import split_sentences
from common.local_models import embed, entail

PREMISE_WORDS = 220

_vectors = lru_cache(embed)


class Scores:
    """Keeps the models' outputs for a run or, if BENCH_SCORES names a file, from one run to the next."""

    def __init__(self):
        self.db = sqlite3.connect(os.environ.get("BENCH_SCORES", ":memory:"), timeout=60)
        self.db.execute("create table if not exists scores (key text primary key, value text)")

    def get_many(self, keys):
        found = (self.db.execute("select * from scores where key = ?", [key]).fetchone() for key in keys)
        return {key: json.loads(value) for key, value in filter(None, found)}

    def set_many(self, values):
        with self.db:
            rows = [(key, json.dumps(value)) for key, value in values.items()]
            self.db.executemany("replace into scores values (?, ?)", rows)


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

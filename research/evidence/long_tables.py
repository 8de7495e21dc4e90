"""Searching a table of many rows by plain matching, so that few rows are indexed and fewer reach a model."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np

from common.english.questions import telling_words
from common.english.tokens import stem, stems
from research.documents import Document, Passage

_LONG = 1000
_ROWS_OF_SHORT_TABLES = 10_000
_ROWS_KEPT = 200


def is_long_table(document: Document) -> bool:
    """An annual report has as many rows, but in short tables, and each must be searched."""
    lengths = Counter(p.anchor.table for p in document.passages if p.anchor.row is not None).values()
    return max(lengths, default=0) > _LONG or sum(lengths) > _ROWS_OF_SHORT_TABLES


def without_rows(document: Document) -> Document:
    return document.model_copy(update={"passages": [p for p in document.passages if p.anchor.row is None]})


def with_likeliest_rows(document: Document, query: str) -> Document:
    """The document with its prose, and the rows that hold the rarest of the query's words."""
    rows = [passage for passage in document.passages if passage.anchor.row is not None]
    texts = [row.text.casefold() for row in rows]
    scores = np.zeros(len(rows))
    for word in telling_words(query):
        root = stem(word) if word.startswith(stem(word)) else word
        holds = np.fromiter((root in text for text in texts), bool, len(texts))
        scores += holds * math.log(1 + len(rows) / (1 + holds.sum()))
    kept = {rows[place].id for place in np.argsort(-scores, kind="stable")[:_ROWS_KEPT]}
    passages = [passage for passage in document.passages if passage.anchor.row is None or passage.id in kept]
    return document.model_copy(update={"passages": passages})


def rows_holding(document: Document, like: Passage, terms: Iterable[str]) -> int:
    """How many rows of a row's own table hold all the stems."""
    wanted = set(terms)
    table = [
        p.text for p in document.passages if p.anchor.row is not None and p.anchor.table == like.anchor.table
    ]
    for term in wanted:
        if term[:-1] in like.text.casefold():
            table = [text for text in table if term[:-1] in text.casefold()]
    return sum(wanted.issubset(stems(text)) for text in table)

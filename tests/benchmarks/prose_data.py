"""Summaries that people labelled, with the documents for tuning apart from those for reporting."""

import random
import zlib
from itertools import groupby

from tests.benchmarks.harness import rows

TUNING, HELD_OUT = "tuning", "held out"


def by_document(examples):
    ordered = sorted(examples, key=lambda row: row["document"])
    return {document: list(group) for document, group in groupby(ordered, lambda row: row["document"])}


def summedits(part, name="summedits", most=None):
    """Each domain's documents go to the two parts in turn, by checksum. `most` samples each document."""
    examples, chosen = rows(f"prose/{name}.jsonl"), []
    for domain in sorted({row["domain"] for row in examples}):
        documents = by_document(row for row in examples if row["domain"] == domain)
        for document in sorted(documents, key=lambda text: zlib.crc32(text.encode()))[part == HELD_OUT :: 2]:
            summaries = documents[document]
            chosen += random.Random(0).sample(summaries, min(most, len(summaries))) if most else summaries
    return chosen

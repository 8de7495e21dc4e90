"""Summaries that people labelled, with the documents for tuning apart from those for reporting."""

import os
import random
import zlib
from itertools import groupby, zip_longest

from tests.benchmarks.harness import rows

TUNING, HELD_OUT = "tuning", "held out"


def by_document(examples):
    ordered = sorted(examples, key=lambda row: row["document"])
    return {document: list(group) for document, group in groupby(ordered, lambda row: row["document"])}


def sample(examples):
    """All of them or, if BENCH_SAMPLE is set, so many. A larger sample holds every smaller one."""
    shuffled = random.Random(0).sample(examples, len(examples))
    return shuffled[: int(os.environ.get("BENCH_SAMPLE", len(shuffled)))]


def balanced(summaries):
    """A faithful and an unfaithful summary of each document in turn, until BENCH_SAMPLE are drawn."""
    turns = []
    for group in by_document(summaries).values():
        shuffled = random.Random(0).sample(group, len(group))
        kinds = ([row for row in shuffled if row["faithful"] == faithful] for faithful in (True, False))
        turns.append(list(zip(*kinds, strict=False)))
    drawn = [row for turn in zip_longest(*turns, fillvalue=()) for pair in turn for row in pair]
    return drawn[: int(os.environ.get("BENCH_SAMPLE", len(drawn)))]


def summedits(part):
    """The documents of chats and podcasts go to the two parts in turn, by checksum. The other domains have
    only four each, and all were tuned on."""
    examples = rows("prose/summedits_dialogue.jsonl")
    chosen = rows("prose/summedits.jsonl") if part == TUNING else []
    for domain in sorted({row["domain"] for row in examples}):
        documents = by_document(row for row in examples if row["domain"] == domain)
        for document in sorted(documents, key=lambda text: zlib.crc32(text.encode()))[part == HELD_OUT :: 2]:
            chosen += documents[document]
    return chosen


def faithbench():
    """One summary of each document, drawn with a fixed seed. None is ever tuned on."""
    chance = random.Random(0)
    return [chance.choice(group) for group in by_document(rows("prose/faithbench.jsonl")).values()]


def label_of(sentence, row):
    """False if annotators marked any of it unwanted, None if only questionable, and otherwise True."""
    start = row["summary"].find(sentence)
    if start < 0:
        return None
    spans = [span for span in row["spans"] if span["start"] < start + len(sentence) and start < span["end"]]
    labels = {label for span in spans for label in span["labels"]}
    return False if "Unwanted" in labels else None if "Questionable" in labels else True


def rates(outcomes):
    """From pairs of "is faithful" and "was passed": balanced accuracy, faithful passed and faults caught."""
    passed = [accepted for faithful, accepted in outcomes if faithful]
    caught = [not accepted for faithful, accepted in outcomes if not faithful]
    shares = [100 * sum(right) / max(len(right), 1) for right in (passed, caught)]
    return f"{sum(shares) / 2:.1f} ({shares[0]:.0f}%, {shares[1]:.0f}%)"

"""What each rule about meaning adds to the models, found by taking it out. On the tuning parts alone."""

import os
import random
from unittest.mock import patch

from tests.benchmarks.articles import check_articles, flagged
from tests.benchmarks.harness import table
from tests.benchmarks.plain_check import Scores
from tests.benchmarks.prose_data import TUNING, by_document, summedits
from tests.benchmarks.support_data import rewordings
from writing.checks import rules, verify_pairs


def rewording_verdicts(cache):
    examples = random.Random(0).sample(rewordings(TUNING), int(os.environ.get("BENCH_SAMPLE", 600)))
    for example in examples:
        yield example.supported, verify_pairs([example.pairs[0]], cache=cache)[0].verdict == "supported"


def summary_verdicts(cache):
    for document, group in by_document(summedits(TUNING)).items():
        checked = check_articles([row["summary"] for row in group], {"source.txt": document}, cache)
        for row, (_, findings) in zip(group, checked, strict=True):
            yield row["faithful"], not flagged(findings)


def alone(verdicts):
    """For each rule, the faulty and the sound texts that it flags and that would pass without it."""
    fired, counts = set(), {name: [0, 0] for name in rules.OF_MEANING}

    def noting(name, rule):
        return lambda reading: fired.update(name for _ in rule(reading)) or []

    silent = {name: noting(name, rule) for name, rule in rules.OF_MEANING.items()}
    # Verdicts are not remembered, as these are not the product's.
    afresh = patch(
        "writing.checks.verify.remembered", lambda cache, purpose, items, judge: judge(list(items))
    )
    with patch.dict(rules.OF_MEANING, silent), afresh:
        for is_sound, passed in verdicts:
            if passed and len(fired) == 1:
                counts[next(iter(fired))][is_sound] += 1
            fired.clear()
    return counts


def main():
    cache = Scores()
    pairs, summaries = alone(rewording_verdicts(cache)), alone(summary_verdicts(cache))
    body = [[name, *("{}, {}".format(*counts[name]) for counts in (pairs, summaries))] for name in pairs]
    table(
        "Faults that only this rule catches, and its false alarms", ["Rule", "Rewordings", "SummEdits"], body
    )

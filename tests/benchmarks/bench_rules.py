"""What each rule about meaning adds to the models, found by taking it out. On the tuning parts alone."""

from unittest.mock import patch

from tests.benchmarks.articles import checker, flagged
from tests.benchmarks.harness import kept_scores, table
from tests.benchmarks.prose_data import TUNING, by_document, sample, summedits
from tests.benchmarks.support_data import public, rewordings
from writing.checks import rules, verify_pairs


def pair_trials(examples, cache):
    for example in sample(examples):
        yield (
            example.supported,
            lambda x=example: verify_pairs(x.pairs, cache=cache)[0].verdict == "supported",
        )


def summary_trials(cache):
    for document, group in by_document(sample(summedits(TUNING))).items():
        check = checker({"source.txt": document}, cache)
        for row in group:
            yield row["faithful"], lambda row=row, check=check: not flagged(check(row["summary"])[1])


def alone(trials):
    """For each rule, the faulty and the sound texts that it flags and that would pass without it."""
    fired, counts = set(), {name: [0, 0] for name in rules.OF_MEANING}

    def noting(name, rule):
        return lambda reading: fired.update(name for _ in rule(reading)) or []

    silent = {name: noting(name, rule) for name, rule in rules.OF_MEANING.items()}
    # Verdicts are not remembered, as these are not the product's.
    afresh = patch("writing.checks.verify.remembered", lambda cache, why, items, judge: judge(list(items)))
    with patch.dict(rules.OF_MEANING, silent), afresh:
        for is_sound, passes in trials:
            fired.clear()
            # The models need read only what one rule alone would stop.
            with patch("writing.checks.verify.doubts", lambda readings, cache: [[] for _ in readings]):
                is_open = passes()
            if is_open and len(fired) == 1 and passes():
                counts[next(iter(fired))][is_sound] += 1
    return counts


def main():
    cache = kept_scores()
    columns = {
        "Rewordings": alone(pair_trials(rewordings(TUNING), cache)),
        "SummEdits": alone(summary_trials(cache)),
        "Factcheck-Bench": alone(pair_trials(public("factcheck_bench", TUNING), cache)),
    }
    body = [[name, *("{}, {}".format(*x[name]) for x in columns.values())] for name in rules.OF_MEANING]
    table("Faults that only this rule catches, and its false alarms", ["Rule", *columns], body)

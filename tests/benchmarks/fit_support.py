"""Fits the weights in writing/checks/support.py, on the tuning parts alone.

    python -m tests.benchmarks.fit_support

Logistic regression in which each data set, and each label within it, counts alike.
"""

import os

import numpy as np

from tests.benchmarks.support_data import TUNING, public
from writing.checks.alignment import Reading
from writing.checks.entailment import WEIGHTS, measure
from writing.checks.verify import apply_rules, as_case


def open_examples(examples, cache):
    """For each example that the weights decide: its chunks' features, its label and how much it counts."""
    outcomes = [[apply_rules(as_case(pair)) for pair in example.pairs] for example in examples]
    readings = [outcome for chunks in outcomes for outcome in chunks if isinstance(outcome, Reading)]
    features = {
        reading: found for reading, (_, found) in zip(readings, measure(readings, cache), strict=True)
    }
    for example, chunks in zip(examples, outcomes, strict=True):
        weighed = [features[chunk] for chunk in chunks if isinstance(chunk, Reading) and features[chunk]]
        if weighed and [] not in chunks:
            rows = np.array([[chunk[name] for name in WEIGHTS] for chunk in weighed])
            yield rows, example.supported, 100 / sum(x.supported == example.supported for x in examples)


def fit(cache=None):
    sets = [public("wice_oracle", TUNING), public("factcheck_bench", TUNING)]
    chunks, labels, counts = zip(*(row for found in sets for row in open_examples(found, cache)), strict=True)
    labels, counts = np.array(labels), np.array(counts)
    weights = np.zeros(len(WEIGHTS))
    for _ in range(30):
        best = np.array([rows[(rows @ weights).argmax()] for rows in chunks])
        chance = 1 / (1 + np.exp(-best @ weights))
        curvature = best.T @ (best * (counts * chance * (1 - chance))[:, None]) + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, best.T @ (counts * (chance - labels)) + weights)
    return dict(zip(WEIGHTS, weights.round(2).tolist(), strict=True))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    print(fit())

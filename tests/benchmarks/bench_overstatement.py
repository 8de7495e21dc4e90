"""Overstatements caught and faithful rewordings passed, on model-labelled pairs."""

from collections import Counter

from tests.benchmarks.harness import kept_scores, table
from tests.benchmarks.prose_data import HELD_OUT, rates, sample
from tests.benchmarks.support_data import checkers, outcomes, rewordings


def main():
    examples = sample(rewordings(HELD_OUT))
    plain, ours = (outcomes(examples, accepts) for accepts in checkers(kept_scores()))
    title = "Rewordings: balanced accuracy (faithful passed, overstatements caught; targets 92% and 93%)"
    table(title, ["Pairs", "Plain", "Proofdesk"], [[len(examples), rates(plain), rates(ours)]])

    kinds = Counter(example.kind for example in examples if example.kind).most_common()
    missed = Counter(example.kind for example, (_, passed) in zip(examples, ours, strict=True) if passed)
    table("By kind", ["Kind", "Pairs", "Missed"], [[kind, count, missed[kind]] for kind, count in kinds])

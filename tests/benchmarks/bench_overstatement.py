"""Overstatements caught and faithful rewordings passed, on model-labelled pairs."""

from collections import Counter

from tests.benchmarks.harness import table
from tests.benchmarks.support_data import HELD_OUT, TUNING, checkers, rates, rewordings


def main(cache=None):
    plain, ours = checkers(cache)
    body = []
    for part in (HELD_OUT, TUNING):
        examples = rewordings(part)
        body.append(
            [part, len(examples), *(f"{x:.1f}%" for x in rates(examples, plain) + rates(examples, ours))]
        )
    header = ["Part", "Pairs", "Plain: caught", "Plain: passed", "Proofdesk: caught", "Proofdesk: passed"]
    table("Overstatement (targets: 95% caught, 90% passed)", header, body)

    wrong = [example for example in rewordings(HELD_OUT) if not example.supported]
    passed = ours([example.pairs[0] for example in wrong])
    missed = Counter(example.kind for example, slipped in zip(wrong, passed, strict=True) if slipped)
    kinds = Counter(example.kind for example in wrong).most_common()
    table("Held out, by kind", ["Kind", "Pairs", "Missed"], [[kind, n, missed[kind]] for kind, n in kinds])

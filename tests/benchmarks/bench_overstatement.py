"""Overstatements caught and faithful rewordings passed, on model-labelled pairs."""

from collections import Counter

from django.test import override_settings

from tests.benchmarks.harness import table
from tests.benchmarks.support_data import HELD_OUT, TUNING, checkers, rates, rewordings


def main(cache=None):
    plain, ours = checkers(cache)
    body = []
    for part in (HELD_OUT, TUNING):
        examples = rewordings(part)
        with override_settings(PROOFDESK_CLOSE_READING_MODEL="off"):
            smaller = rates(examples, ours)
        results = rates(examples, plain), smaller, rates(examples, ours)
        body.append([part, len(examples), *("{:.1f}%, {:.1f}%".format(*result) for result in results)])
    header = ["Part", "Pairs", "Plain model", "Without close reading", "Proofdesk"]
    table("Overstatements caught, and rewordings passed (targets: 95%, 90%)", header, body)

    wrong = [example for example in rewordings(HELD_OUT) if not example.supported]
    passed = ours([example.pairs[0] for example in wrong])
    missed = Counter(example.kind for example, slipped in zip(wrong, passed, strict=True) if slipped)
    kinds = Counter(example.kind for example in wrong).most_common()
    table("Held out, by kind", ["Kind", "Pairs", "Missed"], [[kind, n, missed[kind]] for kind, n in kinds])

"""The sentence check against public labels, on the rows that nothing was fitted on."""

from tests.benchmarks.harness import table
from tests.benchmarks.support_data import HELD_OUT, checkers, public, rates

SETS = {
    "wice_oracle": "WiCE, oracle chunks",
    "factcheck_bench": "Factcheck-Bench",
    "wice_full": "WiCE, whole pages",
    "expertqa": "ExpertQA",
}


def main(cache=None):
    body = []
    for name, title in SETS.items():
        examples = public(name, HELD_OUT)
        plain, ours = (rates(examples, accepts) for accepts in checkers(cache))
        body.append([title, len(examples), *(f"{x:.1f}" for x in (sum(plain) / 2, sum(ours) / 2, *ours))])
    header = ["Data", "Claims", "Plain model", "Proofdesk", "Unsupported caught", "Supported passed"]
    table("Support: balanced accuracy (target 75 on the first two)", header, body)

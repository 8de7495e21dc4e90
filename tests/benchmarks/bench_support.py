"""`proofdesk verify` against public labels, on the rows that nothing was fitted on."""

from tests.benchmarks.harness import kept_scores, table
from tests.benchmarks.prose_data import HELD_OUT, rates, sample
from tests.benchmarks.support_data import checkers, outcomes, public

SETS = {"wice_oracle": "WiCE, oracle chunks", "factcheck_bench": "Factcheck-Bench"}


def main():
    body, judges = [], checkers(kept_scores())
    for name, title in SETS.items():
        examples = sample(public(name, HELD_OUT))
        body.append([title, len(examples), *(rates(outcomes(examples, accepts)) for accepts in judges)])
    header = ["Data", "Claims", "Plain", "Proofdesk"]
    table("Support: balanced accuracy (supported passed, unsupported caught)", header, body)

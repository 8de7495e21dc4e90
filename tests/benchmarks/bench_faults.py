"""The fault run, on PostgreSQL, Redis and Celery and then on the embedded server. It stops by itself.

`python -m tests.benchmarks.bench_faults --kills N --seed N` runs a shorter or another one. The seed fixes the
plan; where each blow lands still depends on timing.
"""

import argparse
import tempfile

from tests.operations.installation import Installation
from tests.operations.services import PostgreSQL, Redis


def main(kills=100, seed=1):
    runs = {"services": kills, "embedded": max(kills // 4, 1)}
    if not (PostgreSQL.programs() and Redis.programs()):
        print("Skipped the run on PostgreSQL and Redis, which are not installed.")
        del runs["services"]
    for kind, count in runs.items():
        with tempfile.TemporaryDirectory(prefix="proofdesk-faults-") as folder:
            # Killed workers leave semaphores behind, and Python warns as it clears them up.
            desk = Installation(
                folder, FAULTS_ON=kind, OMP_NUM_THREADS=1, PYTHONWARNINGS="ignore:resource_tracker"
            )
            desk.run_module("tests.operations.faults", count, seed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    main(**vars(parser.parse_args()))

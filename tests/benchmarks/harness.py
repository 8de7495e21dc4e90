"""What every benchmark uses: the public data, and a table to print."""

import json
import os
from pathlib import Path

from tests.support.scores import Scores

DATA = Path(os.environ.get("BENCH_DATA", Path(__file__).parents[3] / "shared" / "data"))


def rows(path):
    """The objects of a JSON Lines file; a relative path is taken from the data folder."""
    with (DATA / path).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def kept_scores():
    """The models' outputs, kept for this run or, if BENCH_SCORES names a file, from one run to the next."""
    return Scores(os.environ.get("BENCH_SCORES"))


def table(title, header, body):
    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *body]:
        print("| " + " | ".join(str(cell) for cell in row) + " |", flush=True)

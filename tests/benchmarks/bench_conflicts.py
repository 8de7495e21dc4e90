"""Conflicts found and false pairs, beside the entailment model's plain contradiction score."""

import time
import zlib
from pathlib import Path

from common.local_models import entail, load_models
from research.conflicts import find_conflicts
from tests.benchmarks.harness import rows, table
from tests.conflicts.records import CountingCache, handoff_of

LABELLED = Path(__file__).parent / "labelled" / "conflicts.jsonl"


def flagged(pair):
    passages = zip(pair["excerpts"], pair["subjects"], strict=True)
    return bool(find_conflicts(handoff_of(*({"excerpt": text, "subject": name} for text, name in passages))))


def plainly_flagged(pairs, either_way):
    """Contradiction is the model's likeliest label. It too is spared the pairs of two subjects."""
    orders = [1, -1] if either_way else [1]
    scores = [entail([tuple(pair["excerpts"][::order]) for pair in pairs]) for order in orders]
    return [
        len(set(pair["subjects"])) == 1 and any(score.contradicted == max(score) for score in both)
        for pair, *both in zip(pairs, *scores, strict=True)
    ]


def rates(pairs, flags):
    """The share of conflicts that are flagged, then of the other pairs."""
    cells = []
    for conflict in (True, False):
        marks = [flag for pair, flag in zip(pairs, flags, strict=True) if pair["conflict"] == conflict]
        cells.append(f"{sum(marks) / len(marks):.0%} ({sum(marks)}/{len(marks)})" if marks else "")
    return cells


def compare(title, pairs):
    body = []
    for part in dict.fromkeys(pair["part"] for pair in pairs):
        chosen = [pair for pair in pairs if pair["part"] == part]
        body.append([part, "Proofdesk", *rates(chosen, [flagged(pair) for pair in chosen])])
        body.append([part, "Plain score", *rates(chosen, plainly_flagged(chosen, either_way=False))])
        body.append([part, "Plain, either way", *rates(chosen, plainly_flagged(chosen, either_way=True))])
    table(title, ["Part", "Method", "Conflicts found", "False pairs"], body)


def key_passage_pair():
    first, second = (row for row in rows("policies/key-passages.jsonl") if row["conflict_group"])
    return {
        "part": f"{first['service']} (tuning)",
        "conflict": True,
        "subjects": [first["service"], second["service"]],
        "excerpts": [first["excerpt"], second["excerpt"]],
    }


def contract_pairs():
    """Split by contract, so that none is on both sides."""
    return [
        {
            "part": "held out" if zlib.crc32(row["group"].encode()) % 2 else "tuning",
            "conflict": row["label"] == "contradiction",
            "subjects": ["Contract", "Contract"],
            "excerpts": [row["evidence"], row["claim"]],
        }
        for row in rows("contradiction/contractnli.jsonl")
    ]


def growth(pairs):
    """Every claim is given the same subject, which is the worst case."""
    excerpts = list(dict.fromkeys(excerpt for pair in pairs for excerpt in pair["excerpts"]))
    body = []
    for size in (60, 120, 240):
        handoff = handoff_of(*({"excerpt": excerpt, "subject": "One"} for excerpt in excerpts[:size]))
        cache, seconds = CountingCache(), []
        for _ in range(2):
            start = time.perf_counter()
            find_conflicts(handoff, cache=cache)
            seconds.append(f"{time.perf_counter() - start:.1f}")
        verdicts = sum(not isinstance(value, str) for value in cache.values())
        body.append([size, size * (size - 1) // 2, verdicts, *seconds])
    table("Cost of finding conflicts", ["Claims", "Pairs", "Model calls", "Seconds", "Seconds, cached"], body)


def main():
    load_models()
    labelled = rows(LABELLED)
    compare("Conflicts, on model-labelled pairs", [*labelled, key_passage_pair()])
    compare("Conflicts, on ContractNLI", contract_pairs())
    growth(labelled)

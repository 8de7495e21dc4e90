"""The labelled pairs for the sentence check, each in the part for tuning or the part held out."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from common.local_models import entail
from tests.benchmarks.harness import rows
from writing.checks import Pair, verify_pairs

TUNING, HELD_OUT = "tuning", "held out"


@dataclass(frozen=True)
class Example:
    pairs: tuple[Pair, ...]
    """One, or one for each chunk of a page. The claim is supported if any chunk supports it."""
    supported: bool
    kind: str = ""


def public(name, part):
    """Split by a checksum of the group, so that no claim is in both parts."""
    claims = {}
    for row in rows(f"support/{name}.jsonl"):
        # WiCE's whole pages take the part of their chunks, whose group is the page's id.
        group = row["id"] if name == "wice_full" else row["group"]
        if (zlib.crc32(group.encode()) % 2 == 0) == (part == TUNING):
            claims.setdefault(group if name == "wice_oracle" else row["id"], []).append(row)
    return [
        Example(
            tuple(Pair(row["claim"], row["evidence"]) for row in chunks),
            chunks[0].get("claim_label", chunks[0]["label"]) == "supported",
        )
        for chunks in claims.values()
    ]


def rewordings(part):
    """Model-labelled: invented passages, each with faithful and overstated rewordings."""
    examples = []
    for row in rows(Path(__file__).parent / "labelled" / "overstatement.jsonl"):
        if row["part"] == part:
            claims = [(claim, "") for claim in row["faithful"]]
            claims += [(wrong["claim"], wrong["kind"]) for wrong in row["overstated"]]
            examples += [
                Example((Pair(claim, row["evidence"], row["speaker"]),), not kind, kind)
                for claim, kind in claims
            ]
    return examples


def checkers(cache):
    """The plain model, given the whole evidence and a threshold of one half, and then Proofdesk."""

    def plain(pairs):
        texts = [(f"{p.speaker}: {p.evidence}" if p.speaker else p.evidence, p.claim) for p in pairs]
        return [score.entailed >= 0.5 for score in entail(texts, cache)]

    def ours(pairs):
        return [found.verdict == "supported" for found in verify_pairs(pairs, cache=cache)]

    return plain, ours


def rates(examples, accepts):
    """Percentages of the unsupported caught and the supported passed. `accepts` judges a list of pairs."""
    answers = iter(accepts([pair for example in examples for pair in example.pairs]))
    right = {True: [], False: []}
    for example in examples:
        chunks = [next(answers) for _ in example.pairs]
        right[example.supported].append(any(chunks) == example.supported)
    return tuple(100 * sum(right[label]) / len(right[label]) for label in (False, True))

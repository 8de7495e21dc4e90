"""The labelled pairs for the sentence check, each in the part for tuning or the part held out."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from tests.benchmarks.harness import rows
from tests.benchmarks.plain_check import plain_scores
from tests.benchmarks.prose_data import TUNING
from writing.checks import Pair, verify_pairs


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
    """The plain method, and then Proofdesk. Each judges a list of pairs."""

    def plain(pairs):
        texts = [f"{p.speaker}: {p.evidence}" if p.speaker else p.evidence for p in pairs]
        return [
            plain_scores([p.claim], [text], cache)[0] >= 0.5 for p, text in zip(pairs, texts, strict=True)
        ]

    def ours(pairs):
        return [found.verdict == "supported" for found in verify_pairs(pairs, cache=cache)]

    return plain, ours


def outcomes(examples, accepts):
    """Whether each example is supported, and whether it passed. Chunks are read until one passes."""
    passed = [False] * len(examples)
    for chunk in range(max(len(example.pairs) for example in examples)):
        asked = [n for n, example in enumerate(examples) if example.pairs[chunk:] and not passed[n]]
        for n, accepted in zip(asked, accepts([examples[n].pairs[chunk] for n in asked]), strict=True):
            passed[n] = accepted
    return [(example.supported, accepted) for example, accepted in zip(examples, passed, strict=True)]

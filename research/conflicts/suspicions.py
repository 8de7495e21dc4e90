"""A reason to think that two statements disagree, and what the entailment model must confirm first."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Literal

from research.conflicts.clauses import Clause, Words
from research.conflicts.statements import Statement
from research.conflicts.vocabulary import KIND_OF_DATA

Kind = Literal["figures", "exception", "contradiction"]

# Steps of similarity between two sentences' embeddings. Like all thresholds here, set on the tuning pairs.
DISTANT, RELATED, CLOSE, PARAPHRASE, RESTATEMENT = 0.2, 0.3, 0.4, 0.55, 0.65
SOME_WORDS = 0.3
"""The least share of one statement's words that another must have for the two to be on one matter."""


@dataclass(frozen=True)
class Probe:
    """A question for the model, and the least score that counts as yes."""

    premise: str
    hypothesis: str
    verdict: Literal["entailed", "contradicted"]
    threshold: float


@dataclass(frozen=True)
class Suspicion:
    kind: Kind
    first: Statement
    """For an exception, the absolute."""
    second: Statement
    quotes: tuple[str, str]
    point: str
    """What they differ on, where the words show it: an act, or two figures."""
    probes: tuple[Probe, ...]
    """All must be confirmed."""


@dataclass(frozen=True)
class Likeness:
    """What the embedding model makes of two statements."""

    similarity: float
    alike: Callable[[str, str], bool]
    """Whether two of their words mean much the same."""

    def overlap(self, things: Words, others: Words) -> float:
        """The share of `things` that `others` also speak of."""
        found = sum(any(self.alike(thing, other) for other in others) for thing in things)
        return found / len(things) if things else 0

    def either_overlap(self, a: Words, b: Words) -> float:
        return max(self.overlap(a, b), self.overlap(b, a))

    def same_objects(self, a: Clause, b: Clause) -> bool:
        """So "tickets" takes in "season tickets", which does not take in "season dates"."""
        kinds = [set(KIND_OF_DATA.findall(clause.main.lower())) for clause in (a, b)]
        if all(kinds) and kinds[0].isdisjoint(kinds[1]):
            return False
        pairs = product(a.objects, b.objects)
        return not (a.objects and b.objects) or any(
            not (x and y) or self.either_overlap(x, y) == 1 for x, y in pairs
        )


def each_rules_out_the_other(a: str, b: str) -> tuple[Probe, Probe]:
    return Probe(a, b, "contradicted", 0.85), Probe(b, a, "contradicted", 0.85)

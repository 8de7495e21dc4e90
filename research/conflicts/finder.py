"""Pairs each statement with its nearest neighbours, and has the model confirm what the rules suspect."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from common.local_models import Cache, embed, entail
from research.conflicts.rules import suspect
from research.conflicts.scope import Scope, read_scope
from research.conflicts.statements import Statement, read_statements
from research.conflicts.suspicions import DISTANT, RESTATEMENT, Likeness, Suspicion
from research.conflicts.vocabulary import stem
from research.handoff import Conflict, Handoff

NEIGHBOURS = 12
"""The most statements that one is compared with, by rule."""
SUSPICIONS = 8
"""The most suspicions about one statement that go to the model, so that its work grows linearly."""

_SYNONYM = 0.6
_QUOTE_LENGTH = 170
_REASONS = {
    "figures": "The figures differ: {} against {}.",
    "exception": "One passage makes an exception to the other: {}, yet {}.",
    "contradiction": "The passages contradict each other: {} against {}.",
}


def find_conflicts(handoff: Handoff, *, cache: Cache | None = None) -> list[Conflict]:
    """Pairs of standing claims whose passages disagree. An absolute comes before its exception."""
    statements = read_statements(handoff)
    if len(statements) < 2:
        return []
    scopes = {statement: read_scope(statement, handoff.subjects) for statement in statements}
    vectors = dict(zip(statements, embed([statement.text for statement in statements]), strict=True))
    pairs = sorted(_neighbours(scopes, vectors), key=lambda pair: -pair[2])
    alike = _synonyms(sorted({word for a, b, _ in pairs for word in a.things | b.things}))

    suspicions = []
    asked: Counter[Statement] = Counter()
    for a, b, similarity in pairs:
        for suspicion in suspect(a, b, (scopes[a], scopes[b]), Likeness(similarity, alike))[
            : SUSPICIONS // 2
        ]:
            if max(asked[a], asked[b]) < SUSPICIONS:
                asked.update((a, b))
                suspicions.append(suspicion)

    raised = _distinct(_confirmed(suspicions, cache), vectors)
    return [Conflict(claim_ids=_claim_ids(suspicion), reason=_reason(suspicion)) for suspicion in raised]


def _neighbours(
    scopes: dict[Statement, Scope], vectors: dict[Statement, np.ndarray]
) -> Iterator[tuple[Statement, Statement, float]]:
    statements, matrix = list(scopes), np.stack(list(vectors.values()))
    subjects = np.array([scope.subject for scope in scopes.values()])
    seen = set()
    for index, a in enumerate(statements):
        similarities = matrix @ vectors[a]
        if scopes[a].subject:
            similarities[(subjects != scopes[a].subject) & (subjects != "")] = 0
        found = 0
        for other in np.argsort(-similarities, kind="stable")[: 10 * NEIGHBOURS]:
            b = statements[other]
            if found == NEIGHBOURS or similarities[other] < DISTANT:
                break
            if _independent(a, b) and scopes[a].same_party(scopes[b]):
                found += 1
                if (key := (min(index, other), max(index, other))) not in seen:
                    seen.add(key)
                    yield a, b, float(similarities[other])


def _independent(a: Statement, b: Statement) -> bool:
    """Not so an inference and its premises, or two sentences of one passage."""
    return a.text != b.text and set(a.claim.source_ids).isdisjoint(b.claim.source_ids)


def _synonyms(words: list[str]) -> Callable[[str, str], bool]:
    vectors = dict(zip(words, embed(words), strict=True))

    def alike(a: str, b: str) -> bool:
        known = a in vectors and b in vectors
        return stem(a) == stem(b) or (known and float(vectors[a] @ vectors[b]) >= _SYNONYM)

    return alike


def _confirmed(suspicions: list[Suspicion], cache: Cache | None) -> list[Suspicion]:
    """A probe at a time, so that a second is spent only where the first was confirmed."""
    for turn in range(max((len(suspicion.probes) for suspicion in suspicions), default=0)):
        probes = [suspicion.probes[turn] for suspicion in suspicions if turn < len(suspicion.probes)]
        scores = entail([(probe.premise, probe.hypothesis) for probe in probes], cache)
        denied = {
            p for p, score in zip(probes, scores, strict=True) if getattr(score, p.verdict) < p.threshold
        }
        suspicions = [suspicion for suspicion in suspicions if denied.isdisjoint(suspicion.probes)]
    return suspicions


def _distinct(suspicions: list[Suspicion], vectors: dict[Statement, np.ndarray]) -> list[Suspicion]:
    """Each disagreement once: three rival figures are two conflicts, and a restated exception is one."""
    raised: list[Suspicion] = []
    disputes: defaultdict[str, list[Suspicion]] = defaultdict(list)
    by_point: defaultdict[tuple[str | None, str], list[Suspicion]] = defaultdict(list)
    for new in suspicions:
        first, second = (disputes[claim_id] for claim_id in _claim_ids(new))
        same_claims = any(old in second for old in first)
        both_in_dispute = all(any(old.kind == new.kind for old in side) for side in (first, second))
        on_this_point = by_point[new.first.claim.subject, new.point]
        if not (same_claims or both_in_dispute or any(_restates(new, old, vectors) for old in on_this_point)):
            for record in (raised, first, second, on_this_point):
                record.append(new)
    return raised


def _restates(new: Suspicion, old: Suspicion, vectors: dict[Statement, np.ndarray]) -> bool:
    sides = ((new.first, old.first), (new.second, old.second))
    return all(vectors[a] @ vectors[b] >= RESTATEMENT for a, b in sides)


def _claim_ids(suspicion: Suspicion) -> list[str]:
    return [suspicion.first.claim.claim_id, suspicion.second.claim.claim_id]


def _reason(suspicion: Suspicion) -> str:
    first, second = (
        _quote(statement, words)
        for statement, words in zip((suspicion.first, suspicion.second), suspicion.quotes, strict=True)
    )
    return _REASONS[suspicion.kind].format(first, second)


def _quote(statement: Statement, words: str) -> str:
    """A reason travels to writers and exports, where a confidential passage must not."""
    if statement.source.confidential:
        return "something confidential"
    return f"“{textwrap.shorten(words, _QUOTE_LENGTH, placeholder='…').rstrip('.')}”"

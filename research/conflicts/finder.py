"""Compares the answers to each question, and each statement with its nearest neighbours."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from common.local_models import Cache, entail
from research.conflicts.answers import different_answers
from research.conflicts.denials import contradictions, exceptions
from research.conflicts.figures import if_made_equal, rival_figures
from research.conflicts.scope import (
    each_of_themselves,
    is_advice,
    namesakes,
    other_names,
    other_periods,
    same_matter,
)
from research.conflicts.statements import Statement, Suspicion, is_heading, read_statements
from research.evidence.meanings import Meanings
from research.handoff import Conflict, Handoff

NEIGHBOURS = 6
"""The most statements that one is compared with, by rule."""
SUSPICIONS = 6
"""The most suspicions about one statement that go to the model, so that its work grows linearly."""

_RELATED, _SAME_MEASURE, _RESTATEMENT = 0.3, 0.45, 0.65
_QUOTE_LENGTH = 170
_REASONS = {
    "answers": "The sources give different answers: {} against {}.",
    "figures": "The figures differ: {} against {}.",
    "exception": "One passage makes an exception to the other: {}, yet {}.",
    "contradiction": "The passages contradict each other: {} against {}.",
}


def find_conflicts(handoff: Handoff, *, cache: Cache | None = None) -> list[Conflict]:
    """Pairs of standing claims whose passages disagree. An absolute comes before its exception."""
    statements = read_statements(handoff)
    if len(statements) < 2:
        return []
    vectors = dict(zip(statements, Meanings(cache).of([s.text for s in statements]), strict=True))
    suspicions = list(different_answers(handoff, statements, cache))
    asked: Counter[Statement] = Counter()
    for a, b, similarity in sorted(_neighbours(vectors), key=lambda pair: -pair[2]):
        for suspicion in _suspect(a, b, similarity):
            if max(asked[a], asked[b]) < SUSPICIONS:
                asked.update((a, b))
                suspicions.append(suspicion)
    raised = _distinct(_confirmed(suspicions, cache), vectors)
    return [Conflict(claim_ids=_claim_ids(suspicion), reason=_reason(suspicion)) for suspicion in raised]


def _suspect(a: Statement, b: Statement, similarity: float) -> Iterator[Suspicion]:
    """The ways in which two statements may disagree, whatever was asked."""
    if each_of_themselves(a, b) or other_names(a, b) or namesakes(a, b):
        return
    if is_advice(a) != is_advice(b):
        return
    rivals = rival_figures(a, b)
    if periods := other_periods(a.text, b.text):
        # Another date is another matter, unless it is the very point: "opened in 1962".
        if not rivals and a.voice != b.voice and similarity >= _RESTATEMENT:
            yield from if_made_equal(a, b, periods)
        return
    yield from exceptions(a, b, similarity)
    if rivals and similarity >= _SAME_MEASURE:
        yield from if_made_equal(a, b, rivals)
    if not (a.figures and b.figures) or {f.words for f in a.figures} == {f.words for f in b.figures}:
        yield from contradictions(a, b, similarity)


def _neighbours(vectors: dict[Statement, np.ndarray]) -> Iterator[tuple[Statement, Statement, float]]:
    statements = [statement for statement in vectors if not is_heading(statement.text)]
    matrix = np.array([vectors[statement] for statement in statements])
    subjects = np.array([statement.claim.subject or "" for statement in statements])
    seen = set()
    for index, a in enumerate(statements):
        similarities = matrix @ vectors[a]
        found = 0
        # Its own subject's statements come first, however many like it the other subjects have.
        for other in np.argsort(-similarities - (subjects == subjects[index]), kind="stable")[
            : 10 * NEIGHBOURS
        ]:
            b = statements[other]
            if found < NEIGHBOURS and similarities[other] >= _RELATED and same_matter(a, b):
                found += 1
                if (key := (min(index, other), max(index, other))) not in seen:
                    seen.add(key)
                    yield statements[key[0]], statements[key[1]], float(similarities[other])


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
    by_subject: defaultdict[str | None, list[Suspicion]] = defaultdict(list)
    for new in suspicions:
        first, second = (disputes[claim_id] for claim_id in _claim_ids(new))
        earlier = by_subject[new.first.claim.subject]
        if not (first and second) and not any(_restates(new, old, vectors) for old in earlier):
            for record in (raised, first, second, earlier):
                record.append(new)
    return raised


def _restates(new: Suspicion, old: Suspicion, vectors: dict[Statement, np.ndarray]) -> bool:
    return any(
        all(vectors[a] @ vectors[b] >= _RESTATEMENT and not rival_figures(a, b) for a, b in sides)
        for sides in (
            ((new.first, old.first), (new.second, old.second)),
            ((new.first, old.second), (new.second, old.first)),
        )
    )


def _claim_ids(suspicion: Suspicion) -> list[str]:
    return [suspicion.first.claim.claim_id, suspicion.second.claim.claim_id]


def _reason(suspicion: Suspicion) -> str:
    return _REASONS[suspicion.kind].format(_quote(suspicion.first), _quote(suspicion.second))


def _quote(statement: Statement) -> str:
    """A reason travels to writers and exports, where a confidential passage must not."""
    if statement.source.confidential:
        return "something confidential"
    return f"“{textwrap.shorten(statement.text, _QUOTE_LENGTH, placeholder='…').rstrip('.')}”"

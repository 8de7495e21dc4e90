"""Which claims a piece has room for, and in what order they are told."""

from collections import Counter

from rapidfuzz import fuzz, utils

from common.english.quantities import find_quantities
from research.handoff import Claim
from writing.evidence import Evidence
from writing.local.statements import quotation

Unit = list[Claim]
"""One claim, or all the sides of a conflict, which are reported together or not at all."""

_NEAR_DUPLICATE = 92
_COMPARED_WITH = 40
_CLAIMS_A_PARAGRAPH = 3
_WORDS_A_PARAGRAPH = 95
_TURNING_WORDS = frozenset({"not", "no", "never", "may", "unless", "except", "only", "until", "t"})


def by_priority(evidence: Evidence) -> list[Unit]:
    """Every subject's best claim, then the conflicts, then every subject's second best, and so on."""
    told: Counter[str] = Counter()
    ranked = []
    for unit in units(_distinct(evidence), evidence):
        subject = evidence.subject(unit[0]) or unit[0].topic or evidence.voice(unit[0])
        ranked.append((min(told[subject], 0.5) if len(unit) > 1 else told[subject], unit))
        told[subject] += len(unit)
    return [unit for _, unit in sorted(ranked, key=lambda pair: pair[0])]


def units(claims: list[Claim], evidence: Evidence) -> list[Unit]:
    waiting = {claim.claim_id: claim for claim in claims}
    # A conflict names its rule before the exception.
    sides = dict.fromkeys(key for conflict in evidence.handoff.conflicts for key in conflict.claim_ids)
    places = {key: place for place, key in enumerate(sides)}
    found = []
    for claim in claims:
        if waiting.pop(claim.claim_id, None):
            unit = [claim]
            for side in unit:  # Grows as it goes, to take in the opponents' opponents.
                unit += [
                    waiting.pop(key) for key in evidence.opponents.get(side.claim_id, []) if key in waiting
                ]
            found.append(sorted(unit, key=lambda side: places.get(side.claim_id, 0)))
    return found


def paragraphs(told: list[Unit], evidence: Evidence) -> list[list[Claim]]:
    """Best first, with the claims on one question together, each conflict apart, and inferences last."""
    groups: dict[object, list[Claim]] = {}
    for unit in sorted(told, key=lambda unit: len(unit) == 1 and unit[0].support == "inference"):
        first = unit[0]
        alike = (evidence.voice(first), first.support == "inference", first.topic)
        groups.setdefault(first.claim_id if len(unit) > 1 else alike, []).extend(unit)
    found: list[list[Claim]] = []
    for key, claims in groups.items():
        found += [claims] if isinstance(key, str) else _in_runs(_by_document(claims, evidence), evidence)
    return found


def _by_document(claims: list[Claim], evidence: Evidence) -> list[Claim]:
    order = {url: n for n, url in enumerate(dict.fromkeys(evidence.source(claim).url for claim in claims))}
    return sorted(claims, key=lambda claim: order[evidence.source(claim).url])


def _in_runs(claims: list[Claim], evidence: Evidence) -> list[list[Claim]]:
    runs: list[list[Claim]] = [[]]
    for claim in claims:
        words = sum(len(_words(other, evidence).split()) for other in [*runs[-1], claim])
        if runs[-1] and (len(runs[-1]) == _CLAIMS_A_PARAGRAPH or words > _WORDS_A_PARAGRAPH):
            runs.append([])
        runs[-1].append(claim)
    return runs


def _distinct(evidence: Evidence) -> list[Claim]:
    """Less each claim that repeats a better one of its subject. A side of a conflict always stays."""
    kept = []
    said: dict[tuple[object, ...], list[str]] = {}
    for claim in evidence.usable:
        text = _words(claim, evidence)
        words = utils.default_process(text)
        figures = frozenset((quantity.value, quantity.unit) for quantity in find_quantities(text))
        alike = said.setdefault(
            (evidence.subject(claim), figures, _TURNING_WORDS.intersection(words.split())), []
        )
        repeats = any(fuzz.ratio(words, other) >= _NEAR_DUPLICATE or words in other for other in alike)
        if not repeats or claim.claim_id in evidence.opponents:
            kept.append(claim)
            if len(alike) < _COMPARED_WITH:
                alike.append(words)
    return kept


def _words(claim: Claim, evidence: Evidence) -> str:
    return quotation(claim, evidence) or claim.claim_text

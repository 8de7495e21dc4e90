"""Which claims a piece has room for, and in what order they are told."""

from collections import Counter

from common.english.lexicon import CONDITION, HEDGE, NEGATION
from common.english.names import same_name
from common.english.tokens import flat, stems
from research.handoff import Claim
from writing.evidence import Evidence, is_news, is_standing
from writing.framing.remarks import inner_quotations
from writing.framing.statements import quotation

Unit = list[Claim]
"""One claim, or those that are reported together: a conflict's sides, an accusation and its response."""

_CLAIMS_A_PARAGRAPH = 3
_WORDS_A_PARAGRAPH = 95
_SHORTEST_REMARK = 8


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
    """A response to several accusations goes with the first of them."""
    waiting = {claim.claim_id: claim for claim in claims}
    # A conflict names its rule before the exception.
    sides = dict.fromkeys(key for conflict in evidence.handoff.conflicts for key in conflict.claim_ids)
    places = {key: place for place, key in enumerate(sides)}
    found = []
    for claim in claims:
        if waiting.pop(claim.claim_id, None):
            unit = [claim, *[waiting.pop(key) for key in claim.responds_to[:1] if key in waiting]]
            for side in unit:  # Grows as it goes, to take in the opponents' opponents.
                unit += [waiting.pop(key) for key in evidence.companions(side) if key in waiting]
            found.append(sorted(unit, key=lambda c: (bool(c.responds_to), places.get(c.claim_id, 0))))
    return found


def with_responses(told: list[Unit], ranked: list[Unit], evidence: Evidence) -> list[Unit]:
    """With the units that hold the response to any accusation among them, however little room is left."""
    told = list(told)
    home = {claim.claim_id: unit for unit in ranked for claim in unit}
    for unit in told:
        for key in (key for claim in unit for key in evidence.responses.get(claim.claim_id, [])):
            if key in home and not any(home[key] is other for other in told):
                told.append(home[key])
    return told


def paragraphs(told: list[Unit], evidence: Evidence, *, by_teller: bool = False) -> list[list[Claim]]:
    """Best first, with the claims on one question together, each conflict apart, and inferences last."""
    groups: dict[object, list[Claim]] = {}
    for unit in sorted(told, key=lambda unit: len(unit) == 1 and unit[0].support == "inference"):
        first = unit[0]
        voice = evidence.teller(first) if by_teller else evidence.voice(first)
        alike = (voice, first.support == "inference", first.topic)
        groups.setdefault(first.claim_id if len(unit) > 1 else alike, []).extend(unit)
    found: list[list[Claim]] = []
    for key, claims in groups.items():
        found += [claims] if isinstance(key, str) else _in_runs(_by_document(claims, evidence), evidence)
    return found


def _by_document(claims: list[Claim], evidence: Evidence) -> list[Claim]:
    order = {url: n for n, url in enumerate(dict.fromkeys(evidence.source(claim).url for claim in claims))}

    def place(claim: Claim) -> tuple[int, int]:
        """A story or a speech reads best in its own order; a policy's best clause comes first."""
        source = evidence.source(claim)
        is_told = source.anchor and (is_news(source) or source.speaker) and not is_standing(source)
        return order[source.url], (source.anchor.start or 0) if source.anchor and is_told else 0

    return sorted(claims, key=place)


def _in_runs(claims: list[Claim], evidence: Evidence) -> list[list[Claim]]:
    runs: list[list[Claim]] = [[]]
    for claim in claims:
        words = sum(len(_words(other, evidence).split()) for other in [*runs[-1], claim])
        if runs[-1] and (len(runs[-1]) == _CLAIMS_A_PARAGRAPH or words > _WORDS_A_PARAGRAPH):
            runs.append([])
        runs[-1].append(claim)
    return runs


def _distinct(evidence: Evidence) -> list[Claim]:
    """Less each claim whose words a better one from the same mouth already gives.

    One differing word can reverse a statement, so only words such as "all" and "any" may differ.
    """
    kept = []
    remarks: list[tuple[str, str]] = []
    said: dict[tuple[str, ...], list[tuple[str, list[str]]]] = {}
    for claim in _once_each(evidence):
        text, source = _words(claim, evidence), evidence.source(claim)
        qualifiers = [found.lower() for kind in (NEGATION, HEDGE, CONDITION) for found in kind.findall(text)]
        words, gist = flat(text), stems(text) + qualifiers
        setting = (evidence.subject(claim), source.speaker, claim.scope or source.scope, source.lead_in)
        alike = said.setdefault((*(part or "" for part in setting), *qualifiers), [])
        repeats = any(words in other or gist == other_gist for other, other_gist in alike)
        # Two outlets' reports of one remark differ only around it.
        remark = flat(max(inner_quotations(text), key=len, default="")) if source.reported else ""
        if source.speaker and len(remark.split()) > min(len(words.split()) / 2, 2 * _SHORTEST_REMARK):
            is_long = len(remark.split()) >= _SHORTEST_REMARK
            repeats = repeats or any(
                same_name(source.speaker, speaker) and (remark in other if is_long else remark == other)
                for speaker, other in remarks
            )
            remarks.append((source.speaker, remark))
        if not repeats or claim.claim_id in evidence.opponents or claim.responds_to:
            kept.append(claim)
            alike.append((words, gist))
    return kept


def _once_each(evidence: Evidence) -> list[Claim]:
    """A passage that was taken for two subjects or questions is told once, unless each has its own terms.

    The record that is kept is the one that a conflict or a response refers to.
    """
    records: dict[object, list[Claim]] = {}
    for claim in evidence.usable:
        source = evidence.source(claim)
        words = "" if is_standing(source) else quotation(claim, evidence)
        place = (source.url, source.locator, source.speaker, source.scope, words)
        records.setdefault(place if words else claim.claim_id, []).append(claim)
    kept = set()
    for same in records.values():
        best = min(same, key=lambda claim: (not evidence.links(claim), claim.support != "direct"))
        kept |= {c.claim_id for c in same if c is best or evidence.links(c) - evidence.links(best)}
    return [claim for claim in evidence.usable if claim.claim_id in kept]


def _words(claim: Claim, evidence: Evidence) -> str:
    return quotation(claim, evidence) or claim.claim_text

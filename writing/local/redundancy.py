"""Passages that would add nothing to a brief: headlines, dangling sentences, leads, asides and repeats."""

import re
from itertools import permutations

from common.english.attribution import outside_quotations
from common.english.lexicon import is_negated
from common.english.names import mentions_in
from common.english.quantities import find_quantities
from common.english.roles import is_role
from common.english.tokens import flat, stems
from common.local_models import Cache, entail
from research.handoff import Claim
from writing.evidence import Evidence, is_standing, is_transcript
from writing.framing.statements import CELL_BREAK, question_answered, quotation
from writing.local.answers import adding_nothing, read_answers
from writing.local.selection import Unit

_PRONOUN = re.compile(r"^(?:His|Her)\b|^(?!The |An? )[^.,]{0,90}, s?he\b|^(?:He|She)\b")
_FEW_WORDS = 4
_SHARED = 0.7
_ENTAILED = 0.9
_MOST_COMPARED = 40


def worth_telling(ranked: list[Unit], evidence: Evidence, cache: Cache | None) -> list[Unit]:
    """A side of a conflict, an answered accusation, a response and a question's last passage all stay."""
    loose = [unit[0] for unit in ranked if len(unit) == 1 and not evidence.links(unit[0])]
    weak = {claim.claim_id for claim in loose if _is_headline(claim, evidence) or dangles(claim, evidence)}
    weak |= {claim.claim_id for claim in loose if _is_small_talk(claim, evidence)}
    leads = [claim.claim_id for claim in loose if claim.lead]
    weak.update(leads)
    standing = [claim for unit in ranked for claim in unit if claim.claim_id not in weak]
    idle = adding_nothing(read_answers(standing, evidence, cache), evidence)
    # An accusation and its response go together, if neither is any answer.
    weak |= {
        unit[0].claim_id
        for unit in ranked
        if not any(claim.claim_id in evidence.opponents for claim in unit)
        and all(claim.claim_id in idle or (claim.responds_to and not claim.topic) for claim in unit)
        and {key for claim in unit for key in evidence.links(claim)} <= {claim.claim_id for claim in unit}
    }
    weak |= _said_again([claim for claim in loose if claim.claim_id not in weak], evidence, cache)

    def question(unit: Unit) -> tuple[str, str | None]:
        return evidence.subject(unit[0]), unit[0].topic

    answered = {question(unit) for unit in ranked if unit[0].claim_id not in weak}
    firsts = {question(unit): unit for unit in reversed(ranked)}
    return [
        unit
        for unit in ranked
        if unit[0].claim_id not in weak
        or (
            question(unit) not in answered
            and (unit[0].claim_id not in leads or firsts[question(unit)] is unit)
        )
    ]


def dangles(claim: Claim, evidence: Evidence) -> bool:
    """Whether it speaks of a "he" before it names anybody."""
    words = outside_quotations(quotation(claim, evidence))
    pronoun = _PRONOUN.search(words)
    if not pronoun or evidence.source(claim).speaker:
        return False
    return all(is_role(mention.name) for mention in mentions_in(pronoun[0]))


def _is_small_talk(claim: Claim, evidence: Evidence) -> bool:
    """A few spoken words that name nothing, deny nothing and answer nobody: "It is a strange situation"."""
    source, words = evidence.source(claim), quotation(claim, evidence)
    if not is_transcript(source) or not words or question_answered(source):
        return False
    gist = set(stems(words))
    is_definite = is_negated(words) or find_quantities(words) or mentions_in(words)
    return len(gist) < _FEW_WORDS and not is_definite and gist.isdisjoint(stems(claim.topic or words))


def _is_headline(claim: Claim, evidence: Evidence) -> bool:
    source = evidence.source(claim)
    is_heading = source.excerpt in source.locator.split(" › ") and not source.excerpt.endswith(".")
    return is_heading or flat(source.excerpt) == flat(source.title or "")


def _said_again(claims: list[Claim], evidence: Evidence, cache: Cache | None) -> set[str]:
    """Those that follow from another from the same mouth, as a release's summary does from its text."""
    said = {
        claim.claim_id: words
        for claim in claims[:_MOST_COMPARED]
        if not is_standing(evidence.source(claim)) and CELL_BREAK not in (words := quotation(claim, evidence))
    }
    gists = {key: set(stems(words)) for key, words in said.items() if words}

    def setting(key: str) -> tuple[str, str | None, str]:
        claim = evidence.claims[key]
        return evidence.teller(claim), evidence.source(claim).scope, claim.support

    pairs = [
        (full, part)
        for full, part in permutations(gists, 2)
        if len(gists[part] & gists[full]) > _SHARED * len(gists[part]) and setting(full) == setting(part)
        if all(word.isalpha() for word in gists[part] - gists[full])
    ]
    scores = entail([(said[full], said[part]) for full, part in pairs], cache)
    again: set[str] = set()
    for (full, part), score in zip(pairs, scores, strict=True):
        if score.entailed > _ENTAILED and full not in again:
            again.add(part)
    return again

"""How many independent sources bear a claim out."""

from common.english.names import same_name
from common.english.tokens import runs_of
from common.local_models import entail
from research.handoff import Claim, Source
from research.rounds.tools import Tools

_RELATED = 0.55
_COMPARED = 4
_BEARS_OUT = 0.8
_RUN_LENGTH = 8


def count_sources(tools: Tools) -> None:
    """Of the new claims. One speaker, one publisher, or one text that several reprint, is one source."""
    ws = tools.ws
    cited = [(claim, ws.sources_of(claim)[0]) for claim in ws.claims if claim.support != "inference"]
    fresh = {claim.claim_id for claim in tools.new_claims() if not claim.computation}
    for claim, source in cited:
        if claim.claim_id not in fresh:
            continue
        others = [
            s for other, s in cited if _may_bear_out(other, claim, s, source) and _independent(source, s)
        ]
        likeness = {s.source_id: tools.ranker.meanings.similarity(source.excerpt, s.excerpt) for s in others}
        near = sorted(
            (s for s in others if likeness[s.source_id] >= _RELATED), key=lambda s: -likeness[s.source_id]
        )
        witnesses = [source]
        for other in near[:_COMPARED]:
            if all(_independent(witness, other) for witness in witnesses):
                [verdict] = entail([(other.context or other.excerpt, source.excerpt)], tools.kit.cache)
                witnesses += [other] * (verdict.entailed >= _BEARS_OUT)
        ws.update_claim(claim.claim_id, independent_sources=len(witnesses))


def _may_bear_out(other: Claim, claim: Claim, theirs: Source, own: Source) -> bool:
    """What two subjects each say of themselves is two matters."""
    of_themselves = theirs.publisher == other.subject or own.publisher == claim.subject
    return theirs.access_status == "available" and (other.subject == claim.subject or not of_themselves)


def _independent(one: Source, other: Source) -> bool:
    origins = [source.speaker or source.publisher for source in (one, other)]
    if origins[0] and origins[1] and same_name(origins[0], origins[1]):
        return False
    if one.url == other.url and not (one.speaker and other.speaker):
        return False
    return runs_of(one.excerpt, _RUN_LENGTH).isdisjoint(runs_of(other.excerpt, _RUN_LENGTH))

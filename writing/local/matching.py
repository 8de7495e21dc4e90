"""Finds the claims that bear on a point which a person named in words."""

import re

from common.brief import Brief
from common.english import tokens
from common.english.wording import mentions
from common.local_models import Cache, rank_pairs
from research.handoff import Claim
from writing.evidence import Evidence

_ANSWERS = 0.0
_RELATED = -9.0
_NOT_A_POINT = re.compile(
    r"\W*(?:intro(?:duction)?|lede|lead|opening|overview|summary|conclusions?"
    r"|(?:comparison )?table|gaps)?\W*",
    re.IGNORECASE,
)


def outline_points(brief: Brief) -> list[str]:
    """Less the parts that every piece has, which need no evidence of their own."""
    points = dict.fromkeys(" ".join(point.split()) for point in brief.outline)
    return [point for point in points if not _NOT_A_POINT.fullmatch(point)]


def claims_on(point: str, claims: list[Claim], evidence: Evidence, cache: Cache | None) -> list[Claim]:
    """Best first. The ranking model must find that a claim answers the point, or that one sharing most of
    its words is related. A point that names subjects is about those alone."""
    named = [subject for subject in evidence.subjects if mentions(point, subject)]
    claims = [claim for claim in claims if not named or evidence.subject(claim) in named]
    if asked := [claim for claim in claims if stems(claim.topic or "") == stems(point)]:
        return asked
    wanted = stems(point) - stems(" ".join(named))
    if not wanted:
        return claims if named else []
    scores = rank_pairs([(point, claim.claim_text) for claim in claims], cache) if claims else []
    found = []
    for score, claim in sorted(zip(scores, claims, strict=True), key=lambda pair: -pair[0]):
        shared = len(wanted & stems(claim.claim_text)) / len(wanted)
        if (score > _ANSWERS and shared > 0.3) or (score > _RELATED and shared > 0.5) or shared == 1:
            found.append(claim)
    return found


def stems(text: str) -> set[str]:
    """Of the words that say what a point is about."""
    return set(tokens.stems(text.replace("-up", "up"))) - set(tokens.stems("happen point say"))

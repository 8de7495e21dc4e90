"""The sentences that speak of the review itself: its scope, its labels, its gaps and its limitations.

Code words them from the handoff, so the checks can verify them by wording them again. None may state a fact
about a subject.
"""

from common.brief import Brief
from research.handoff import Handoff
from writing.draft import MARKER, Draft, Sentence
from writing.evidence import Evidence
from writing.framing.gaps import gap_sentence, gaps_in, gaps_stated, is_restated_gap, restate_as_gap
from writing.framing.labels import is_label, pointer_cell
from writing.framing.limitations import (
    is_limitation,
    is_orphan,
    limitation_is_stated,
    without_limitation,
)
from writing.framing.quoting import words_quoted
from writing.framing.scope import is_scope

__all__ = [
    "gap_sentence",
    "gaps_stated",
    "is_framing",
    "limitation_is_stated",
    "quoted_by_code",
    "restate_as_gap",
    "without_limitation",
]


def is_framing(sentence: Sentence, draft: Draft, handoff: Handoff, brief: Brief) -> bool:
    """True only for a label, scope statement, gap or limitation that the handoff or the brief bears out."""
    evidence, text = Evidence(handoff, brief.subjects), sentence.text
    if MARKER in text:
        return False
    if sentence.claim_ids and sentence.role == "cell":
        claims = evidence.known(sentence.claim_ids)
        return len(claims) == len(sentence.claim_ids) and text == pointer_cell(claims, evidence)
    if sentence.claim_ids:
        return is_limitation(sentence, evidence) and not is_orphan(sentence, draft)
    if sentence.role != "body" and is_label(text, evidence, brief):
        return True
    return is_scope(text, evidence) or bool(gaps_in(text, evidence, brief)) or is_restated_gap(text, handoff)


def quoted_by_code(sentence: Sentence, handoff: Handoff) -> str:
    """The words that the sentence quotes, if it is exactly one of code's wordings of the claim it cites."""
    return words_quoted(sentence, Evidence(handoff))

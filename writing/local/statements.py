"""What a sentence can say of one claim: the source's own words where they are the claim, else the claim's."""

import re

from rapidfuzz import fuzz, utils

from common.english.sentences import split_sentences
from research.handoff import Claim, Source
from writing.evidence import Evidence

_SAME_WORDS = 88
_LONGEST_LEAD_IN = 40
_NO_QUOTING = re.compile(r"\b(?:do not|don.t|never|not to|no) (?:be )?quot|paraphrase only", re.IGNORECASE)
_LIST_MARK = re.compile(r"^(?:[-•*|]|\(?(?:\d{1,3}(?:\.\d{1,3})+\.?|(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]))\s+")
_QUALIFIES = re.compile(r"\b(?:may|might|if|when|unless|except|only|not|never|no)\b", re.IGNORECASE)
_LIST_TAIL = re.compile(r"[;,](?: and| or| and/or)?$")


def quotation(claim: Claim, evidence: Evidence) -> str:
    """The excerpt, after any lead-in that it needs; "" if the claim is narrower, or may not be quoted."""
    sources = evidence.sources[claim.claim_id]
    if claim.support == "inference" or _NO_QUOTING.search(claim.allowed_use):
        return ""
    source = sources[0]
    excerpt = " ".join(source.excerpt.split())
    claimed, said = utils.default_process(claim.claim_text), utils.default_process(excerpt)
    if len(claimed) < 0.9 * len(said) or fuzz.partial_ratio(said, claimed) < _SAME_WORDS:
        return ""
    words = _LIST_TAIL.sub("", unnumbered(excerpt))
    lead_in = _lead_in(source, excerpt, claimed)
    if not lead_in and _introduces_it(claim.claim_text, excerpt):
        return ""
    return f"{lead_in} {words}".strip() if len(lead_in.split()) + len(words.split()) >= 4 else ""


def unnumbered(words: str) -> str:
    return _LIST_MARK.sub("", words)


def _introduces_it(claim_text: str, excerpt: str) -> bool:
    """Whether the claim quotes a lead-in, which the record holds nowhere else and the excerpt needs."""
    return bool(claim_text.partition(excerpt)[0].partition("“")[2].strip()) and excerpt in claim_text


def _lead_in(source: Source, excerpt: str, claimed: str) -> str:
    """The words that introduce a list item, if it needs them, with an ellipsis for what stands between."""
    before, found, _ = " ".join((source.context or "").split()).partition(excerpt)
    introduction, colon, between = before.rpartition(":")
    if not (found and colon) or introduction.endswith(("http", "https")):
        return ""
    lead_in = split_sentences(f"{introduction}:")[-1]
    while len(lead_in.split()) > _LONGEST_LEAD_IN and ": " in lead_in:
        lead_in = lead_in.partition(": ")[2]
    is_claimed = utils.default_process(lead_in)[-30:] in claimed
    needed = excerpt[0].islower() or is_claimed or (_QUALIFIES.search(lead_in) and not between.strip())
    return f"{unnumbered(lead_in)}{' …' if between.strip() else ''}" if needed else ""


def statement(claim: Claim, evidence: Evidence) -> str:
    return " ".join(evidence.discreet(claim.claim_text, claim).split())

"""A partial claim's limitation, stated once for the run of passages that share it."""

import re

from research.handoff import Claim, Handoff
from writing.draft import Draft, Sentence
from writing.evidence import Evidence
from writing.layout import Line
from writing.phrases import capitalised, run_on, stopped

IN_PART = "(in part)"
_PASSAGE = re.compile(r"(?:The|This) (?:passage|source|excerpt|document|policy|text) (?=\w+s\b)")
_UNMENTIONED = re.compile(r"(?:speaks|refers|talks) .*\bdoes not (?:mention|name) (?P<what>[^.;]+)\.")


def limitation_wordings(limitation: str, passages: int) -> list[str]:
    """The limitation in full, then ways to say it again without a refrain."""
    limitation = capitalised(stopped(" ".join(limitation.split())))
    if not (opener := _PASSAGE.match(limitation)):
        lead = "One caveat applies" if passages == 1 else "One caveat applies to these passages"
        note = run_on(limitation)
        return [
            f"{lead}: {note}",
            f"The same caveat applies here: {note}",
            f"Here, too, there is a caveat: {note}",
        ]
    rest = limitation[opener.end() :]
    each, those = ("That passage", "that passage") if passages == 1 else ("Each passage", "those passages")
    if not (silent := _UNMENTIONED.fullmatch(rest)):
        return [f"{each} {rest}", f"Here, too, the wording {rest}", f"{each} likewise {rest}"]
    what = silent["what"]
    none = {1: "That wording does not mention", 2: "Neither passage mentions"}
    return [
        f"{each} {rest}",
        f"{none.get(passages, 'None of those passages mentions')} {what}.",
        f"There is no mention of {what} in {those}.",
        f"Here, too, the wording stops short of naming {what}.",
        f"Nothing in {those} refers expressly to {what}.",
    ]


def _wordings(claim: Claim) -> list[str]:
    limitation = claim.limitation
    return (
        [text for count in (1, 2, 3) for text in limitation_wordings(limitation, count)] if limitation else []
    )


def limitation_like(text: str, claims: list[Claim]) -> str:
    """A limitation sentence in the same form, for another number of passages."""
    wordings = limitation_wordings(claims[0].limitation or "", len({k for c in claims for k in c.source_ids}))
    known = _wordings(claims[0])
    return wordings[known.index(text) % len(wordings) if text in known else 0]


def is_limitation(sentence: Sentence | Line, evidence: Evidence) -> bool:
    """Whether the sentence is nothing but the limitation of every claim that it cites."""
    claims = evidence.known(sentence.claim_ids)
    whole = bool(claims) and len(claims) == len(sentence.claim_ids)
    return whole and all(sentence.text in _wordings(claim) for claim in claims)


def limitation_is_stated(claim: Claim, sentence: Sentence, draft: Draft, handoff: Handoff) -> bool:
    """In code's wording: in the sentence's own section or, for a cell marked as partial, anywhere."""
    if sentence.role == "cell":
        near = draft.sentences if sentence.text.endswith(IN_PART) else []
    else:
        near = next((part for part in draft.sections() if any(s.id == sentence.id for s in part)), [])
    texts = [other.text for other in [sentence, *near] if claim.claim_id in other.claim_ids]
    return any(wording in text for wording in _wordings(claim) for text in texts)


def without_limitation(sentence: Sentence, handoff: Handoff) -> str:
    text = sentence.text.removesuffix(IN_PART) if sentence.role == "cell" else sentence.text
    for claim in handoff.claims:
        for wording in _wordings(claim) if claim.claim_id in sentence.claim_ids else []:
            text = text.replace(wording, "")
    return text.strip()


def orphaned_limitations(draft: Draft, handoff: Handoff) -> list[str]:
    """The ids of limitation sentences whose passages have all been cut, so that they refer to nothing."""
    evidence = Evidence(handoff)
    return [s.id for s in draft.sentences if is_limitation(s, evidence) and is_orphan(s, draft)]


def is_orphan(limitation: Sentence, draft: Draft) -> bool:
    prose = (s for s in draft.sentences if s.role == "body" and s.id != limitation.id)
    return not any(key in sentence.claim_ids for sentence in prose for key in limitation.claim_ids)

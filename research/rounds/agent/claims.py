"""Entering what the model made of a sitting, and ranking its claims when research ends."""

from collections import Counter

from research.evidence.records import (
    Proposal,
    add_claim,
    inference_was_withdrawn,
    remove_claims,
    was_withdrawn,
)
from research.evidence.repeats import says_the_same
from research.handoff import Conflict
from research.rounds.agent.briefing import open_claims, questions_for, visible_pages
from research.rounds.agent.notes import ClaimNote
from research.rounds.agent.reading_calls import Sitting, claim_cap
from research.rounds.agent.shapes import ProposedClaim, ResearchReading, SetAside
from research.rounds.agent.vetting import Refused, vet_claim, vet_gap
from research.rounds.tools import Tools
from research.workspace.state import Workspace

_WEIGHTS = {"definition": 0, "background": 1, "useful": 2, "essential": 3}
_MOST_CLAIMS_A_REPLY = 100
_SET_ASIDE = {
    "outdated": "Outdated: a later source on the same matter was found.",
    "unsupported_aggregation": "An unsupported aggregation: it repeats others and shows no evidence itself.",
    "overruled": "Overruled: the subject’s own document says otherwise.",
    "off_topic": "Off topic: it does not bear on the question.",
}


def take_reading(tools: Tools, sitting: Sitting, reading: ResearchReading) -> list[Proposal]:
    """Returns an errand's claims, which its caller enters."""
    ws = tools.ws
    vetted = []
    for claim in reading.claims[:_MOST_CLAIMS_A_REPLY]:
        try:
            vetted.append((claim, _vetted(tools, sitting, claim)))
        except Refused as refusal:
            ws.record("refusal", f"Refused a claim, as {refusal}.", sitting.subjects[0])
    if not sitting.errand:
        own = {c.claim_id for s in sitting.subjects for c in ws.claims_about(s)} & set(ws.agent.claims)
        _remove(ws, own.intersection(reading.withdraw))
        for claim, proposal in vetted:
            _enter(ws, claim, proposal, own, _lasting(claim.sentence_ids, sitting))
        for disagreement in reading.conflicts:
            _note_conflict(ws, _lasting(disagreement.sentence_ids, sitting), disagreement.reason)
    for verdict in reading.set_aside:
        _set_aside(tools, sitting.subjects[0], verdict)
    for subject in sitting.subjects:
        summary = f"Learned: {reading.learned} Next: {reading.next_step or 'Nothing.'}"
        ws.record("reflection", summary[:1000], subject)
    return [proposal for _, proposal in vetted] if sitting.errand else []


def take_gaps(tools: Tools, subject: str, sitting: Sitting, reading: ResearchReading) -> None:
    """From a reply that had all the subject's evidence in view.

    A question that it leaves out is answered, provided that some claim on it has no limitation.
    """
    ws, topics = tools.ws, questions_for(tools, None)
    claims = open_claims(tools, subject)
    said = " ".join([subject, *topics.values(), *(s.excerpt for c in claims for s in ws.sources_of(c))])
    unsaid: dict[str, str] = {}
    for gap in reading.gaps:
        if gap.question_id in topics and _subject_named(gap.subject, sitting) == subject:
            try:
                unsaid[topics[gap.question_id]] = vet_gap(gap.do_not_say, said)
            except Refused as refusal:
                unsaid.setdefault(topics[gap.question_id], "")
                ws.record("refusal", f"Refused the wording of a gap, as {refusal}.", subject)
    ws.agent.unsaid[subject] = unsaid
    for claim in claims:
        if note := ws.agent.claims.get(claim.claim_id):
            for answer in ws.answers_by(claim):
                answer.complete = bool(note.weight) and not claim.limitation and answer.topic not in unsaid


def apply_cap(ws: Workspace, subject: str) -> None:
    """Each question's best claim and the sides of conflicts stay first; then the weightiest."""
    notes = ws.agent.claims
    counted = [c for c in ws.claims_about(subject) if c.claim_id in notes and notes[c.claim_id].weight]
    counted.sort(key=lambda claim: -notes[claim.claim_id].weight)
    disputed = {key for conflict in ws.imported_conflicts for key in conflict.claim_ids}
    told: Counter[str] = Counter()
    needed = set()
    for claim in counted:
        topics = [answer.topic for answer in ws.answers_by(claim)]
        if claim.claim_id in disputed or not all(told[topic] for topic in topics):
            needed.add(claim.claim_id)
        told.update(topics)
    spare = [claim.claim_id for claim in counted if claim.claim_id not in needed]
    if dropped := spare[max(claim_cap(ws) - len(needed), 0) :]:
        _remove(ws, set(dropped))
        ws.record(
            "note", f"Left out the {len(dropped)} least telling claims, to keep {claim_cap(ws)}.", subject
        )
    # A writer takes earlier claims for the better.
    ws.claims.sort(key=lambda claim: -notes[claim.claim_id].weight if claim.claim_id in notes else -4)


def _vetted(tools: Tools, sitting: Sitting, claim: ProposedClaim) -> Proposal:
    subject = _subject_named(claim.subject, sitting)
    if subject is None:
        raise Refused("it is about none of the subjects")
    proposal = vet_claim(claim, subject, sitting.citable, questions_for(tools, sitting.errand))
    if not all(quote.page.bears_on(subject) for quote in proposal.quotes):
        raise Refused("it cites a document that is not about its subject")
    if inference_was_withdrawn(tools.ws, proposal) or any(
        was_withdrawn(tools.ws, sitting.citable[key], subject) for key in claim.sentence_ids
    ):
        raise Refused("an editor has rejected it")
    return proposal


def _subject_named(name: str, sitting: Sitting) -> str | None:
    if len(sitting.subjects) == 1:
        return sitting.subjects[0]
    return next((s for s in sitting.subjects if s.casefold() == name.strip().casefold()), None)


def _lasting(keys: list[str], sitting: Sitting) -> list[str]:
    """The ids that the sentences keep from one prompt to the next."""
    return [sitting.citable[key].id for key in keys if key in sitting.citable]


def _enter(ws: Workspace, claim: ProposedClaim, proposal: Proposal, own: set[str], cited: list[str]) -> None:
    amended = own & {claim.amends}
    others = [held for held in ws.claims_about(proposal.subject) if held.claim_id not in amended]
    if any(says_the_same(held.claim_text, proposal.text) for held in others):
        return
    key = add_claim(ws, proposal)
    ws.agent.claims[key] = ClaimNote(sentence_ids=cited, weight=_WEIGHTS[claim.weight])
    ws.imported_conflicts = [
        conflict.model_copy(update={"claim_ids": [key if k in amended else k for k in conflict.claim_ids]})
        for conflict in ws.imported_conflicts
    ]
    _remove(ws, amended)


def _remove(ws: Workspace, claim_ids: set[str]) -> None:
    remove_claims(ws, claim_ids)
    ws.agent.claims = {key: note for key, note in ws.agent.claims.items() if key not in claim_ids}


def _note_conflict(ws: Workspace, sentence_ids: list[str], why: str) -> None:
    notes = sorted(ws.agent.claims.items(), key=lambda item: (not item[1].weight, len(item[1].sentence_ids)))
    citing = (next((k for k, note in notes if s in note.sentence_ids), "") for s in sentence_ids)
    sides = list(dict.fromkeys(filter(None, citing)))
    reason = " ".join(why.split())[:400]
    if len(sides) > 1 and reason and all(set(c.claim_ids) != set(sides) for c in ws.imported_conflicts):
        ws.imported_conflicts.append(Conflict(claim_ids=sides, reason=reason))


def _set_aside(tools: Tools, subject: str, verdict: SetAside) -> None:
    """A page cannot talk the model into discarding what a reporter supplied, or the subject's own word."""
    page = next((page for page in visible_pages(tools, subject) if page.id == verdict.page_id), None)
    if page is None or page.supplied or len(page.about) > 1 or (page.owners and verdict.why != "off_topic"):
        tools.ws.record("refusal", "Refused to set aside a page that the model may not judge.", subject)
    else:
        tools.reject(page, verdict.why, _SET_ASIDE[verdict.why], subject)

"""What an editor sends back: a rejected record, one to confirm, or a question that the draft raises."""

import dataclasses
from typing import Literal

from pydantic import BaseModel

from common.english.names import names
from research.evidence.records import Proposal, add_claim, lineage, withdraw
from research.handoff import Claim
from research.rounds.agent.briefing import Errand
from research.rounds.agent.rounds import run_errand
from research.rounds.context import Kit
from research.rounds.local.rounds import held_excerpts, keywords, search_leads
from research.rounds.local.selection import choose, find_matches
from research.rounds.tools import Tools
from research.workspace.checklist import unanswered
from research.workspace.derive import settle
from research.workspace.state import OpenQuestion, Workspace

_CLAIMS_FOR_A_QUESTION = 2
_AS_RELEVANT = 0.4
_NOTE_WITHHELD = "(The note is kept on the desk, as the assignment has a confidential source.)"


class FollowUp(BaseModel):
    kind: Literal["reject", "confirm", "question"]
    claim_ids: list[str] = []
    question: str = ""
    note: str = ""


def follow_up(ws: Workspace, request: FollowUp, kit: Kit) -> tuple[Workspace, list[str]]:
    """Also returns the claims that answer the request. Every other claim stays exactly as it was."""
    tools = Tools(ws.model_copy(deep=True), kit)
    ws = tools.ws
    gone = {withdrawal.claim.claim_id for withdrawal in ws.withdrawn}
    claims = [ws.claim(key) for key in dict.fromkeys(request.claim_ids) if key not in gone]
    if request.kind == "question":
        found = _answer(tools, request, claims)
    elif request.kind == "confirm":
        found = [key for claim in claims for key in _confirm(tools, claim, request.note)]
    else:
        secret = {claim.claim_id for claim in claims if _is_confidential(ws, claim)}
        note = _for_the_record(tools, request.note)
        for claim in claims:
            ws.record("note", f"An editor rejected {claim.claim_id}: {note}", claim.subject or "")
            withdraw(ws, claim, note)
        found = [key for c in claims for key in replace(tools, c, request.note, c.claim_id in secret)]
    return settle(tools), found


def replace(tools: Tools, claim: Claim, note: str, confidential: bool) -> list[str]:
    """Researches a lost claim's cell again. A gap is recorded if nothing can take its place."""
    ws, subject, topic = tools.ws, claim.subject or "", _topic(tools.ws, claim)
    proposals = _research(tools, Errand(subject, topic, note, claim.claim_text), confidential)
    if alike := [proposal for proposal in proposals if _on_the_same_point(tools, proposal, claim)]:
        return [add_claim(ws, alike[0], lineage(claim))]
    about = f" on {subject}" if subject else ""
    gap = (
        f"A passage{about} was set aside and no other was found to take its place, on the question “{topic}”"
    )
    others = [other for other in ws.claims_about(subject) if other.claim_id != claim.claim_id]
    if not any(answer.topic == topic for other in others for answer in ws.answers_by(other)):
        gap = unanswered(subject, topic)
    _leave_open(ws, OpenQuestion(subject=subject, question=topic, gap=gap, claim_id=claim.claim_id))
    return []


def _confirm(tools: Tools, claim: Claim, note: str) -> list[str]:
    ws, subject, recorded = tools.ws, claim.subject or "", _for_the_record(tools, note)
    ws.record("note", f"An editor asked for better evidence than {claim.claim_id}: {recorded}", subject)
    errand = Errand(subject, _topic(ws, claim), note, claim.claim_text)
    first_hand = all(source.publisher == subject for source in ws.sources_of(claim))
    was = (claim.support == "direct", first_hand)
    for proposal in _research(tools, errand, _is_confidential(ws, claim), apart_from=claim.claim_id):
        now = (proposal.support == "direct", all(subject in quote.page.owners for quote in proposal.quotes))
        if (
            now != was
            and now[0] >= was[0]
            and now[1] >= was[1]
            and _on_the_same_point(tools, proposal, claim)
        ):
            successor = add_claim(ws, proposal, lineage(claim))
            withdraw(ws, claim, recorded)
            return [successor]
    ws.record("reflection", f"Nothing better was found, so {claim.claim_id} stands.", subject)
    return []


def _answer(tools: Tools, request: FollowUp, claims: list[Claim]) -> list[str]:
    ws, question = tools.ws, " ".join((request.question or request.note).split())
    named = [subject for subject in ws.subjects if names(question, subject)]
    subjects = named or list(dict.fromkeys(claim.subject or "" for claim in claims)) or ws.rows
    # A question about a draft may repeat what a confidential file says.
    cited = [source for claim in claims for source in ws.sources_of(claim)]
    confidential = any(source.confidential for source in cited) or tools.repeats_confidential(question)
    unread = confidential or bool(tools.kit.hold)
    if tools.kit.cleared_query:
        confidential = unread = False
    found = []
    for subject in subjects:
        errand = Errand(subject, question, request.note, "")
        proposals = _research(tools, errand, confidential, apart_from="*")[:_CLAIMS_FOR_A_QUESTION]
        if unread:
            proposals = [_without_the_question(ws, proposal) for proposal in proposals]
        found += [_existing_claim(ws, proposal) or add_claim(ws, proposal) for proposal in proposals]
    if not found:
        subject = subjects[0] if len(subjects) == 1 else ""
        left = OpenQuestion(subject=subject, question=question, gap=unanswered(subject, question))
        if confidential:
            left.question, left.gap = "", "Nothing more was found on a point from a confidential document."
        elif unread:
            left.question, left.gap = "", "Nothing more was found on a point that was sent back to research."
        _leave_open(ws, left)
    return list(dict.fromkeys(found))


def _research(tools: Tools, errand: Errand, confidential: bool, apart_from: str = "") -> list[Proposal]:
    """`apart_from` is a claim whose passage may come up again in another source, or "*" for all."""
    ws, subject = tools.ws, errand.subject
    tools.open_supplied()
    tools.open_cited(subject)
    held = [] if apart_from == "*" else held_excerpts(ws, subject, frozenset({apart_from}))
    proposals = []
    if tools.kit.chat and not confidential:
        offered = run_errand(tools, tools.kit.chat, errand).proposals
        proposals = [p for p in offered if not all(quote.text in held for quote in p.quotes)]
    elif not confidential:
        _search_the_web(tools, errand)
    by_model = tools.kit.chat is not None and not confidential
    if by_model and not any(page.confidential for page in ws.pages):
        return proposals
    searches = len(ws.searches)
    found = find_matches(tools, [subject], [errand.question])[subject]
    if confidential or (tools.kit.hold and not tools.kit.cleared_query):
        del ws.searches[searches:]  # Searches are listed in the handoff.
    if by_model:
        found = {topic: [m for m in matches if m.quote.page.confidential] for topic, matches in found.items()}
    return proposals + choose(tools, subject, found, held, room=4)


def _search_the_web(tools: Tools, errand: Errand) -> None:
    ws, kit, subject = tools.ws, tools.kit, errand.subject
    asked = (errand.question, f"{errand.note} {errand.question}")
    queries = list(dict.fromkeys(f"{subject} {keywords(ws, text)}".strip() for text in asked))
    if kit.cleared_query:
        queries = [kit.cleared_query]
    elif kit.hold:
        kit.hold(queries[-1])
        return
    ws.record("plan", f"Look again for: {errand.question}", subject)
    tools.open_pages([lead for q in queries for lead in search_leads(tools, subject, q, errand.question)])


def _for_the_record(tools: Tools, note: str) -> str:
    """The log and the reasons for rejections are exported, and shown to models."""
    return _NOTE_WITHHELD if tools.kit.hold and note else note


def _without_the_question(ws: Workspace, proposal: Proposal) -> Proposal:
    """A claim's topic and limitation repeat the question, and would carry its words out in the handoff."""
    limitation = proposal.limitation and "The passage answers only part of what research was asked."
    return dataclasses.replace(proposal, topic=ws.brief.question, limitation=limitation, also_answers={})


def _on_the_same_point(tools: Tools, proposal: Proposal, claim: Claim) -> bool:
    """A successor is patched into the sentences that cited the claim, so it must speak to the same thing."""
    said = claim.claim_text.partition(": “")[2] or claim.claim_text
    old, new = tools.ranker.meanings.of([said, " ".join(quote.full_text for quote in proposal.quotes)])
    return bool(proposal.text) or float(old @ new) >= _AS_RELEVANT


def _existing_claim(ws: Workspace, proposal: Proposal) -> str:
    for claim in ws.claims_about(proposal.subject):
        sources = ws.sources_of(claim)
        if len(sources) == len(proposal.quotes) and all(
            quote.text in source.excerpt and source.access_status == "available"
            for quote, source in zip(proposal.quotes, sources, strict=True)
        ):
            return claim.claim_id
    return ""


def _leave_open(ws: Workspace, question: OpenQuestion) -> None:
    ws.record("reflection", question.gap, question.subject)
    if question not in ws.open_questions:
        ws.open_questions.append(question)


def _topic(ws: Workspace, claim: Claim) -> str:
    return claim.topic or ws.brief.question


def _is_confidential(ws: Workspace, claim: Claim) -> bool:
    return any(source.confidential for source in ws.sources_of(claim))

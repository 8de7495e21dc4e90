"""A round of the model engine.

Subjects advance in step: their plans are asked for together, the tools run on this thread in the subjects'
order, and their reflections are asked for together. So the calls overlap, yet the outcome does not depend
on which reply came first.
"""

import time
from typing import TypeVar

from django.conf import settings
from pydantic import BaseModel

from common.chat import BadReply, Chat, as_data
from research.evidence.records import Proposal, add_claim, inference_was_withdrawn, says_the_same
from research.rounds.agent import prompts
from research.rounds.agent.briefing import (
    Briefing,
    Errand,
    fitted,
    options,
    questions_for,
    situation,
    visible_pages,
)
from research.rounds.agent.shapes import ResearchFrame, ResearchReflection, ResearchStep, SetAside
from research.rounds.agent.steps import Inquiry, take_steps
from research.rounds.agent.vetting import Refused, vet_claim, vet_sub_question
from research.rounds.tools import Tools
from research.workspace.checklist import open_topics
from research.workspace.state import CLAIMS_PER_SUBJECT, Workspace

Reply = TypeVar("Reply", bound=BaseModel)

_STEPS_A_ROUND = 3
_MAX_TOPICS = 4
_MAX_SUBJECTS = 6
_SET_ASIDE = {
    "outdated": "Outdated: a later source on the same matter was found.",
    "unsupported_aggregation": "An unsupported aggregation: it repeats others and shows no evidence itself.",
    "overruled": "Overruled: the subject’s own document says otherwise.",
    "off_topic": "Off topic: it does not bear on the question.",
}


def plan_assignment(tools: Tools, chat: Chat) -> None:
    """Has the model derive the sub-questions, and the subjects too if only the web can supply them."""
    ws = tools.ws
    may_name = tools.can_search and not ws.subjects and not ws.pages
    asked = {
        "question": ws.brief.question[:3000],
        "subjects": ws.subjects[:30],
        "may_name_subjects": may_name,
    }
    frame = chat.ask("frame the research", prompts.FRAME, as_data(asked), ResearchFrame)
    questions = [" ".join(question.split()) for question in frame.sub_questions]
    ws.topics = list(dict.fromkeys(filter(vet_sub_question, questions)))[:_MAX_TOPICS]
    if may_name:
        named = [" ".join(name.split()) for name in frame.subjects if 0 < len(name.strip()) <= 40]
        ws.subjects = list(dict.fromkeys(name for name in named if "/" not in name))[:_MAX_SUBJECTS]


def run_agent_round(tools: Tools, chat: Chat) -> None:
    ws = tools.ws
    # An answered subject gets one more round, in which to look for exceptions and contrary evidence.
    early = ws.rounds_done - ws.run_began_after < 2
    subjects = [
        subject
        for subject in ws.rows
        if (early or open_topics(ws, subject))
        and len(ws.claims_about(subject)) < CLAIMS_PER_SUBJECT
        and (ws.web or visible_pages(tools, subject))
    ]
    _pursue(tools, chat, [Inquiry(subject) for subject in subjects], capped=True)


def run_errand(tools: Tools, chat: Chat, errand: Errand) -> Inquiry:
    inquiry = Inquiry(errand.subject, errand)
    if tools.ws.web or visible_pages(tools, errand.subject):
        _pursue(tools, chat, [inquiry], capped=False)
    return inquiry


def cap_reached(ws: Workspace, calls: int = 0, tokens: int = 0, seconds: float = 0) -> str:
    """Names the cap that this run would pass, given what the round under way adds to it."""
    rounds = ws.rounds[ws.run_began_after :]
    for spent, unit, name in (
        (calls + sum(r.calls for r in rounds), "model calls", "PROOFDESK_MAX_CALLS"),
        (tokens + sum(r.tokens for r in rounds), "tokens", "PROOFDESK_MAX_TOKENS"),
        ((seconds + sum(r.seconds for r in rounds)) / 60, "minutes", "PROOFDESK_MAX_MINUTES"),
    ):
        if spent > (cap := getattr(settings, name)):
            return (
                f"Research stopped at its cap of {cap:,} {unit} ({name}), so its gaps may not be real ones."
            )
    return ""


def _pursue(tools: Tools, chat: Chat, inquiries: list[Inquiry], *, capped: bool) -> None:
    """A subject whose replies stay bad lets the others finish before its failure is raised."""
    ws, began = tools.ws, time.monotonic()
    failures: list[BadReply] = []
    for _ in range(_STEPS_A_ROUND):
        active = [inquiry for inquiry in inquiries if not inquiry.done]
        calls, tokens = tools.spent()
        cap = ""
        while (
            capped
            and active
            and (passed := cap_reached(ws, calls + 2 * len(active), tokens, time.monotonic() - began))
        ):
            active, cap = active[:-1], passed
        if cap:
            ws.stop_reason = cap
            ws.notify(cap)
        tools.kit.report(
            f"Round {ws.current_round}: the researcher is at work on {len(active)} of {len(ws.rows)}"
        )

        asks = [(i, situation(tools, i.subject, i.errand) | options(tools, i.subject)) for i in active]
        steps = _ask_each(chat, "plan a step", prompts.STEP, ResearchStep, asks, failures)
        for inquiry, step in steps:
            sought = ", ".join(step.entities)
            ws.record(
                "plan",
                f"Question: {step.question} Seeking: {sought}. Plan: {step.plan}"[:1000],
                inquiry.subject,
            )
            inquiry.done = step.tool == "stop"
        _act_and_reflect(tools, chat, [(i, step) for i, step in steps if not i.done], failures)
    if failures:
        raise failures[0]


def _act_and_reflect(
    tools: Tools, chat: Chat, steps: list[tuple[Inquiry, ResearchStep]], failures: list[BadReply]
) -> None:
    """A search whose passages the model never read is forgotten, or a retry would take it for fruitless.

    A web search stays, as its leads are kept.
    """
    ws, before = tools.ws, len(tools.ws.searches)
    read: set[str] = set()
    try:
        take_steps(tools, steps)
        asks = [(inquiry, _outcome(tools, inquiry, step)) for inquiry, step in steps]
        for inquiry, reflection in _ask_each(
            chat, "reflect on a step", prompts.REFLECTION, ResearchReflection, asks, failures
        ):
            _take_reflection(tools, inquiry, reflection)
            read.add(inquiry.subject)
    finally:
        ws.searches[before:] = [s for s in ws.searches[before:] if s.on_web or s.subject in read]


def _ask_each(
    chat: Chat,
    purpose: str,
    system: str,
    shape: type[Reply],
    asks: list[tuple[Inquiry, Briefing]],
    failures: list[BadReply],
) -> list[tuple[Inquiry, Reply]]:
    def ask(prompt: str) -> Reply | BadReply:
        try:
            return chat.ask(purpose, system, prompt, shape)
        except BadReply as failure:
            return failure

    replies = chat.each(ask, [fitted(chat, system, briefing, shape) for _, briefing in asks])
    answered = []
    for (inquiry, _), reply in zip(asks, replies, strict=True):
        if isinstance(reply, BadReply):
            inquiry.done = True
            failures.append(BadReply(f"Research on {inquiry.subject or 'the question'} failed. {reply}"))
        else:
            answered.append((inquiry, reply))
    return answered


def _outcome(tools: Tools, inquiry: Inquiry, step: ResearchStep) -> Briefing:
    return situation(tools, inquiry.subject, inquiry.errand) | {
        "step": {"tool": step.tool, "query": step.query[:200], "plan": step.plan[:300]},
        "room": _room(tools.ws, inquiry),
        "result": inquiry.result,
    }


def _room(ws: Workspace, inquiry: Inquiry) -> int:
    return (
        2 - len(inquiry.proposals)
        if inquiry.errand
        else CLAIMS_PER_SUBJECT - len(ws.claims_about(inquiry.subject))
    )


def _take_reflection(tools: Tools, inquiry: Inquiry, reflection: ResearchReflection) -> None:
    ws, subject = tools.ws, inquiry.subject
    # Trimming for the window may have cut some of what the tool returned.
    seen = {key: inquiry.shown[key] for entry in inquiry.result for key in entry.get("sentences", ())}
    for claim in reflection.claims[: max(_room(ws, inquiry), 0)]:
        try:
            proposal = vet_claim(claim, subject, seen, questions_for(tools, inquiry.errand))
        except Refused as refusal:
            ws.record("refusal", f"Refused a claim, as {refusal}.", subject)
            continue
        if inquiry.errand:
            if not inference_was_withdrawn(ws, proposal):
                inquiry.proposals.append(proposal)
        elif _is_new(ws, proposal):
            add_claim(ws, proposal)
    for verdict in reflection.set_aside:
        _set_aside(tools, subject, verdict)
    summary = f"Learned: {reflection.learned} Gaps: {reflection.gaps} Next: {reflection.next_step}"
    ws.record("reflection", summary[:1000], subject)
    inquiry.done = reflection.done or _room(ws, inquiry) <= 0


def _is_new(ws: Workspace, proposal: Proposal) -> bool:
    if inference_was_withdrawn(ws, proposal):
        return False
    for claim in ws.claims_about(proposal.subject):
        excerpts = [source.excerpt for source in ws.sources_of(claim)]
        same_passages = excerpts == [quote.text for quote in proposal.quotes]
        if says_the_same(claim.claim_text, proposal.text) or (
            same_passages and claim.topic == proposal.topic
        ):
            return False
    return True


def _set_aside(tools: Tools, subject: str, verdict: SetAside) -> None:
    """A page cannot talk the model into discarding what a reporter supplied, or the subject's own word."""
    page = next((page for page in visible_pages(tools, subject) if page.id == verdict.page_id), None)
    if page is None or page.supplied or len(page.about) > 1 or (page.owners and verdict.why != "off_topic"):
        tools.ws.record("refusal", "Refused to set aside a page that the model may not judge.", subject)
    else:
        tools.reject(page, verdict.why, _SET_ASIDE[verdict.why], subject)

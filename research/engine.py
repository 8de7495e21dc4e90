"""Research's public face. Every function returns a new workspace, and none touches a database.

A run is `start`, then `run_round` until the workspace is finished, then `to_handoff`.
"""

import time

from common.brief import Brief
from common.english.questions import derive_topics
from common.errors import ProofdeskError, TemporaryError
from research.handoff import GapSearch, Handoff
from research.rounds.agent.rounds import plan_assignment, run_agent_round
from research.rounds.amendments import (
    SourceChange,
    adopt_passage,
    apply_recheck,
    cite_archive_copy,
    reverse_rejection,
)
from research.rounds.context import Kit
from research.rounds.follow_ups import FollowUp, follow_up
from research.rounds.local.rounds import read_confidential, run_local_round
from research.rounds.matching import evidence_for
from research.rounds.tools import Tools
from research.tables.answering import answer_from_tables
from research.workspace.checklist import open_topics, update_checklist
from research.workspace.derive import settle, to_handoff
from research.workspace.notices import note_limits
from research.workspace.state import Answer, Rejection, ResearchStopped, Round, Workspace

__all__ = [
    "FollowUp",
    "Kit",
    "SourceChange",
    "adopt_passage",
    "apply_recheck",
    "cite_archive_copy",
    "evidence_for",
    "extend",
    "follow_up",
    "from_handoff",
    "reverse_rejection",
    "run_round",
    "start",
    "to_handoff",
]


def start(brief: Brief, *, supplied: list[str], web: bool, rounds: int) -> Workspace:
    """With no rounds, the one call of `run_round` only captures the supplied sources."""
    if not brief.question.strip():
        raise ProofdeskError("The assignment has no question.")
    ws = Workspace(
        brief=brief,
        supplied=list(dict.fromkeys(supplied)),
        web=web,
        budget=rounds,
        subjects=_distinct(brief.subjects),
        topics=_distinct(brief.sub_questions),
    )
    update_checklist(ws)
    return ws


def run_round(ws: Workspace, kit: Kit) -> Workspace:
    """Raises `ResearchStopped`, with the work so far, or `TemporaryError`, after which to call it again."""
    tools = Tools(ws.model_copy(deep=True), kit)
    if ws.finished:
        return tools.ws
    try:
        _work(tools)
    except TemporaryError:
        raise
    except ProofdeskError as error:
        tools.ws.record("note", f"Stopped: {error}")
        update_checklist(tools.ws)
        raise ResearchStopped(str(error), tools.ws) from error
    return settle(tools)


def extend(ws: Workspace, rounds: int) -> Workspace:
    """ "Research further": more rounds on the same workspace. Its claims and their ids stay."""
    more = {"finished": False, "stop_reason": "", "provisional": []}
    more |= {"budget": ws.rounds_done + max(rounds, 1), "run_began_after": ws.rounds_done}
    return ws.model_copy(update=more, deep=True)


def from_handoff(brief: Brief, handoff: Handoff, kit: Kit) -> Workspace:
    """A finished workspace around another tool's handoff. Its records stay as they came."""
    subjects = [*handoff.subjects, *(claim.subject or "" for claim in handoff.claims), *brief.subjects]
    topics = [*handoff.topics, *(claim.topic or "" for claim in handoff.claims)]
    efforts = {search.gap: search for search in handoff.searches}
    claim_ids = [key for claim in handoff.claims for key in (claim.claim_id, *claim.replaces)]
    ws = Workspace(
        brief=brief,
        web=kit.search is not None,
        finished=True,
        stop_reason="The evidence was imported.",
        subjects=_distinct(subjects),
        topics=_distinct(topics),
        claims=list(handoff.claims),
        sources=list(handoff.sources),
        parties=list(handoff.parties),
        further_matches=list(handoff.further_matches),
        imported_coverage=list(handoff.coverage),
        answers=[
            Answer(claim_id=claim.claim_id, topic=claim.topic, complete=claim.support == "direct")
            for claim in handoff.claims
            if claim.topic
        ],
        rejections=[
            Rejection(
                url=r.url, reason=r.reason, code=r.reason_code or "", related_claim_ids=r.related_claim_ids
            )
            for r in handoff.rejected_sources
        ],
        imported_gaps=[efforts.get(gap) or GapSearch(gap=gap) for gap in handoff.coverage_gaps],
        imported_conflicts=list(handoff.conflicts),
        claims_issued=max((int(key[2:]) for key in claim_ids), default=0),
        sources_issued=max((int(source.source_id[2:]) for source in handoff.sources), default=0),
    )
    ws.record("note", f"Imported {len(ws.claims)} claims on {len(ws.sources)} passages.")
    return settle(Tools(ws, kit))


def _work(tools: Tools) -> None:
    ws, chat = tools.ws, tools.kit.chat
    began, pages, claims = time.monotonic(), len(ws.usable_pages()), ws.claims_issued
    ws.engine = "model" if chat else "local"
    if ws.budget and not (ws.supplied or ws.pages or ws.sources or tools.can_search):
        raise ProofdeskError("There is nothing to read: no source was supplied, and web search is off.")
    tools.kit.report(f"Round {ws.current_round} of {max(ws.budget, 1)}")
    tools.open_supplied()
    if not ws.budget:
        ws.finished, ws.stop_reason = True, "Only the supplied sources were to be captured."
        note_limits(ws)
        return

    _frame(tools)
    answer_from_tables(tools)
    if chat:
        read_confidential(tools)
        run_agent_round(tools, chat)
    else:
        run_local_round(tools)
    note_limits(ws)
    _refuse_failed_search(ws)

    update_checklist(ws)
    answered, partial, cells = ws.coverage()
    calls, tokens = tools.spent()
    ws.rounds.append(
        Round(
            number=ws.current_round,
            sources_gained=max(len(ws.usable_pages()) - pages, 0),
            claims_gained=ws.claims_issued - claims,
            answered=answered,
            partial=partial,
            cells=cells,
            calls=calls,
            tokens=tokens,
            seconds=round(time.monotonic() - began, 1),
        )
    )
    ws.stop_reason = ws.stop_reason or _reason_to_stop(tools)
    ws.finished = bool(ws.stop_reason)
    if ws.finished:
        ws.record("note", ws.stop_reason)


def _frame(tools: Tools) -> None:
    """Settles the checklist's columns."""
    ws, chat = tools.ws, tools.kit.chat
    if not ws.topics:
        if chat:
            plan_assignment(tools, chat)
        ws.topics = ws.topics or derive_topics(ws.brief.question)
        ws.record("note", f"Derived the sub-questions: {' '.join(ws.topics)}")


def _refuse_failed_search(ws: Workspace) -> None:
    """With every search failed and nothing to read, gaps would pass a fault off as a finding."""
    searches = [search for search in ws.searches if search.on_web]
    if searches and all(search.error for search in searches) and not ws.pages:
        raise ProofdeskError(f"Web search failed, and there is no other source to read. {searches[-1].error}")


def _reason_to_stop(tools: Tools) -> str:
    ws, last = tools.ws, tools.ws.rounds[-1]
    rounds_this_run = ws.rounds_done - ws.run_began_after
    if tools.kit.chat is None and not ws.web:
        return "The supplied documents have been read."
    if ws.rounds_done >= ws.budget:
        return "All the rounds allowed have been used."
    if tools.kit.chat:
        return ""  # The model engine gives its own reason.
    if rounds_this_run > 1 and not any(open_topics(ws, subject) for subject in ws.rows):
        return "Every question on the checklist is answered."
    if rounds_this_run > 1 and not last.claims_gained and not last.sources_gained:
        return "The last round found nothing new."
    return ""


def _distinct(texts: list[str]) -> list[str]:
    tidy = [" ".join(text.split()) for text in texts if text.strip()]
    first = {text.casefold(): text for text in reversed(tidy)}
    return list(dict.fromkeys(first[text.casefold()] for text in tidy))

"""What the model is shown, made from the stored workspace alone and trimmed to its window.

Nothing here varies between two runs of one round, so a repeated round recalls its finished calls. Nothing
of a confidential document is ever included.
"""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from common.chat import Chat, as_data
from common.urls import is_web
from research.evidence.quotes import Quote
from research.rounds.tools import Tools
from research.workspace.checklist import open_topics
from research.workspace.state import Page

Briefing = dict[str, Any]

_LISTED = 12
# What goes first when a prompt is too long, and how much of each is kept for as long as possible.
_EXPENDABLE = [("tried", 3), ("claims", 2), ("pages", 3), ("leads", 4), ("result", 2)]


@dataclass(frozen=True)
class Errand:
    """One question for one subject, outside the rounds."""

    subject: str
    question: str
    note: str
    earlier_claim: str


def questions_for(tools: Tools, errand: Errand | None) -> dict[str, str]:
    topics = [errand.question] if errand else tools.ws.topics
    return {f"Q{number}": topic for number, topic in enumerate(topics, 1)}


def situation(tools: Tools, subject: str, errand: Errand | None) -> Briefing:
    ws = tools.ws
    still_open = [errand.question] if errand else open_topics(ws, subject)
    claims = [c for c in ws.claims_about(subject) if not any(s.confidential for s in ws.sources_of(c))]
    briefing: Briefing = {
        "assignment": ws.brief.question[:1200],
        "subject": subject,
        "questions": [
            {"id": key, "text": topic[:400], "answered": topic not in still_open}
            for key, topic in questions_for(tools, errand).items()
        ],
        "claims": [f"({claim.support}) {claim.claim_text[:300]}" for claim in claims],
    }
    if errand:
        briefing |= {"editor_note": errand.note[:600], "earlier_claim": errand.earlier_claim[:400]}
    return briefing


def options(tools: Tools, subject: str) -> Briefing:
    """What a step can work with."""
    ws = tools.ws
    pages = visible_pages(tools, subject)
    leads = [lead for lead in ws.leads if lead.subject == subject and not tools.was_tried(lead.url)]
    searches = [search for search in ws.searches if search.subject == subject]
    reflections = [e.text for e in ws.log if e.subject == subject and e.kind in ("reflection", "refusal")]
    usable = {
        "search_documents": bool(pages),
        "search_web": tools.can_search,
        "open_pages": ws.web and bool(leads),
        "follow_links": ws.web and any(is_web(page.url) for page in pages),
        "earlier_claims": ws.web,
        "stop": True,
    }
    return {
        "round": ws.current_round,
        "tools": [tool for tool, offered in usable.items() if offered],
        "pages": [describe(page, subject) for page in pages[:_LISTED]],
        "leads": [
            {"id": lead.id, "title": lead.title[:100], "at": lead.url[:120]} for lead in leads[-_LISTED:]
        ],
        "tried": [
            f"{s.service}: {s.query[:120]}{' (failed)' * bool(s.error)}" for s in searches[::-1][:_LISTED]
        ],
        "last_reflection": reflections[-1][:500] if reflections else "",
    }


def visible_pages(tools: Tools, subject: str) -> list[Page]:
    return [page for page in tools.ws.usable_pages() if page.bears_on(subject) and not page.confidential]


def describe(page: Page, subject: str) -> Briefing:
    return {
        "id": page.id,
        "title": page.title[:100],
        "type": page.source_type,
        "dated": page.published,
        "subjects_own": subject in page.owners,
    }


def passage_entry(sentences: list[Quote], subject: str) -> Briefing:
    first = sentences[0]
    return {
        "page": describe(first.page, subject),
        "where": first.passage.locator[-100:],
        "lead_in": first.passage.speaker or first.passage.lead_in[-200:],
        "sentences": {quote.id: quote.text for quote in sentences},
    }


def fitted(chat: Chat, system: str, briefing: Briefing, shape: type[BaseModel]) -> str:
    """The briefing as a prompt. Its lists are shortened, in place, until that fits."""
    for key, keep in [*_EXPENDABLE, *((key, int(key == "result")) for key, _ in _EXPENDABLE)]:
        while len(briefing.get(key, ())) > keep and not chat.fits(system, as_data(briefing), shape):
            briefing[key].pop()
    return as_data(briefing)

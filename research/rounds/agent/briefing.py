"""What the model is shown, made from the stored workspace alone and trimmed to its window.

Nothing here varies between two runs of one round, so a repeated round recalls its finished calls. Nothing
of a confidential document is ever included.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from pydantic import BaseModel

from common.chat import Chat, as_data
from common.urls import is_web
from research.evidence.quotes import Quote
from research.handoff import Claim
from research.rounds.tools import Tools
from research.workspace.checklist import open_topics
from research.workspace.state import Page

Briefing = dict[str, Any]

_LISTED = 12
_LEAD_IN_END, _LEAD_IN_REACH = 30, 3000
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
    briefing: Briefing = {
        "assignment": ws.brief.question[:1200],
        "subject": subject,
        "questions": [
            {"id": key, "text": topic[:400], "answered": topic not in still_open}
            for key, topic in questions_for(tools, errand).items()
        ],
        "claims": [f"({claim.support}) {claim.claim_text[:300]}" for claim in open_claims(tools, subject)],
    }
    return briefing | errand_notes(errand)


def errand_notes(errand: Errand | None) -> Briefing:
    return {"editor_note": errand.note[:600], "earlier_claim": errand.earlier_claim[:400]} if errand else {}


def open_claims(tools: Tools, subject: str) -> list[Claim]:
    """Those that rest on nothing confidential."""
    ws = tools.ws
    return [c for c in ws.claims_about(subject) if not any(s.confidential for s in ws.sources_of(c))]


def options(tools: Tools, subject: str) -> Briefing:
    """What a step can work with."""
    ws = tools.ws
    read = ws.agent.read.get(subject, [])
    pages = sorted(visible_pages(tools, subject), key=lambda page: page.id in read)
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
        "pages": [describe(page) | {"read": page.id in read} for page in pages[:_LISTED]],
        "leads": [
            {"id": lead.id, "title": lead.title[:100], "at": lead.url[:120]} for lead in leads[-_LISTED:]
        ],
        "tried": [
            f"{s.service}: {s.query[:120]}{' (failed)' * bool(s.error)}" for s in searches[::-1][:_LISTED]
        ],
        "last_reflection": reflections[-1][:500] if reflections else "",
    }


def visible_pages(tools: Tools, subject: str) -> list[Page]:
    ws = tools.ws
    vanished = {source.url for source in ws.sources if source.access_status == "unavailable"}
    return [
        page
        for page in ws.usable_pages()
        if page.bears_on(subject)
        and not (page.confidential or page.id in ws.agent.refused or page.url in vanished)
    ]


def describe(page: Page) -> Briefing:
    return filled(
        {
            "id": page.id,
            "title": page.title[:150],
            "type": page.source_type,
            "from": ", ".join(page.owners) or page.publisher or page.party,
            "dated": page.published,
            "superseded": page.superseded,
            "left_unread": " ".join(page.unread)[:300],
        }
    )


def numbered(sentences: Sequence[Quote]) -> dict[str, Quote]:
    """Under the ids that one prompt gives them, which are short because there are thousands."""
    return {str(number): quote for number, quote in enumerate(sentences, 1)}


def documents(sentences: Sequence[Quote]) -> list[Briefing]:
    """The sentences under their ids, in runs. A heading, role or lead-in is not repeated for each."""
    shown = []
    for _, of_page in groupby(numbered(sentences).items(), lambda entry: entry[1].page.id):
        entries = list(of_page)
        runs: list[Briefing] = []
        setting, heading, recent, roles = None, "", "", {""}
        for key, quote in entries:
            passage = quote.passage
            now = (quote.heading, passage.speaker, passage.scope, passage.lead_in)
            if now != setting:
                role = f"{passage.speaker}: {passage.role}" if passage.role else ""
                is_known = passage.lead_in == quote.heading or passage.lead_in[-_LEAD_IN_END:] in recent
                is_turn = passage.speaker and quote.heading.startswith(passage.speaker)
                labels = {
                    "heading": "" if quote.heading == heading or is_turn else quote.heading,
                    "speaker": passage.speaker,
                    "role": "" if role in roles else passage.role,
                    "scope": passage.scope,
                    "lead_in": "" if is_known else passage.lead_in[-400:],
                }
                runs.append(filled(labels))
                roles.add(role)
            setting, heading, recent = now, quote.heading, f"{recent[-_LEAD_IN_REACH:]} {quote.text}"
            runs[-1][key] = quote.text
        shown.append(describe(entries[0][1].page) | {"text": runs})
    return shown


def filled(briefing: Briefing) -> Briefing:
    return {name: value for name, value in briefing.items() if value}


def fitted(chat: Chat, system: str, briefing: Briefing, shape: type[BaseModel]) -> str:
    """The briefing as a prompt. Its lists are shortened, in place, until that fits."""
    for key, keep in [*_EXPENDABLE, *((key, 0) for key, _ in _EXPENDABLE)]:
        while len(briefing.get(key, ())) > keep and not chat.fits(system, as_data(briefing), shape):
            briefing[key].pop()
    return as_data(briefing)

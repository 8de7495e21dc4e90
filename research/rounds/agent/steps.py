"""Carrying out the steps that the model chose. All of it runs on the thread that owns the store."""

from dataclasses import dataclass, field

from research.evidence.quotes import Quote
from research.evidence.ranking import Match
from research.rounds.agent.briefing import Briefing, Errand, questions_for, visible_pages
from research.rounds.agent.shapes import ResearchStep
from research.rounds.agent.vetting import Refused, vet_query
from research.rounds.tools import Tools
from research.workspace.state import Lead, Page

_PAGES_A_STEP = 4
_PASSAGES = 30


@dataclass
class Inquiry:
    """One subject's part of a round."""

    subject: str
    errand: Errand | None = None
    done: bool = False
    result: list[Briefing] = field(default_factory=list)
    """What the last step gave that is no evidence: leads, and failures."""
    found: list[list[Quote]] = field(default_factory=list)
    """The passages that the last step gave, best first."""
    opened: list[Page] = field(default_factory=list)


def take_steps(tools: Tools, steps: list[tuple[Inquiry, ResearchStep]]) -> None:
    """Leaves each step's result on its inquiry. The pages of all subjects are fetched together."""
    opening: list[tuple[Inquiry, list[Lead]]] = []
    for inquiry, step in steps:
        inquiry.result, inquiry.found, inquiry.opened = [], [], []
        try:
            if step.tool == "open_pages":
                opening.append((inquiry, _chosen_leads(tools, inquiry.subject, step.ids)))
            else:
                _use_tool(tools, inquiry, step)
        except Refused as refusal:
            tools.ws.record("refusal", f"Refused a step: {refusal}.", inquiry.subject)
    tools.open_pages([lead for _, leads in opening for lead in leads])
    for inquiry, leads in opening:
        inquiry.opened = [page for lead in leads if (page := tools.page_at(lead.url))]
        urls = {lead.url: lead.id for lead in leads}
        rejected = [r for r in tools.ws.standing_rejections() if r.url in urls]
        inquiry.result += [{"lead": urls[r.url], "not_used": r.reason[:200]} for r in rejected]


def _use_tool(tools: Tools, inquiry: Inquiry, step: ResearchStep) -> None:
    subject, query = inquiry.subject, " ".join(step.query.split())[:300] or step.question[:300]
    if step.tool == "search_documents":
        matches = tools.search_documents([subject], query, confidential=False)[subject]
        tools.ws.record("tool", f"Searched the captured documents for “{query}”.", subject)
        _show(tools, inquiry, matches)
    elif not tools.ws.web or (step.tool == "search_web" and not tools.can_search):
        raise Refused("that tool is off for this assignment")
    elif step.tool == "search_web":
        query = vet_query(tools.ws, step.query, subject, inquiry.errand.note if inquiry.errand else "")
        hits = tools.search_web(subject, query)
        inquiry.result = [
            {"lead": lead.id, "title": lead.title, "snippet": text[:200]} for lead, text in hits
        ]
        if tools.ws.searches[-1].error:
            inquiry.result = [{"failure": "The search failed. That does not mean that nothing exists."}]
    elif step.tool == "follow_links":
        page = next((page for page in visible_pages(tools, subject) if page.id in step.ids), None)
        if page is None:
            raise Refused("it names a page that was not among those shown")
        inquiry.result = [
            {"lead": lead.id, "title": lead.title} for lead in tools.site_links(page, subject, query)
        ]
    else:
        inquiry.opened = tools.earlier_claims(subject, query)


def _chosen_leads(tools: Tools, subject: str, ids: list[str]) -> list[Lead]:
    offered = {lead.id: lead for lead in tools.ws.leads if lead.subject == subject and tools.ws.web}
    if not ids or any(key not in offered for key in ids):
        raise Refused("it names a lead that was not among those shown")
    return [offered[key] for key in dict.fromkeys(ids)][:_PAGES_A_STEP]


def search_pages(tools: Tools, inquiry: Inquiry, pages: list[Page]) -> None:
    """A page too long to read through is shown by its passages that bear on the questions."""
    subject = inquiry.subject
    matches: list[tuple[int, Match]] = []
    for topic in questions_for(tools, inquiry.errand).values() if pages else ():
        found = tools.search_documents([subject], topic, topic, confidential=False, only=pages)
        matches += enumerate(found[subject])
    _show(tools, inquiry, [match for _, match in sorted(matches, key=lambda ranked: ranked[0])])


def _show(tools: Tools, inquiry: Inquiry, matches: list[Match]) -> None:
    """Each match comes with the sentences on either side, where an exception would stand."""
    pages = {page.id for page in visible_pages(tools, inquiry.subject)}
    shown = {quote.id for passage in inquiry.found for quote in passage}
    for quote in (match.quote for match in matches):
        if quote.id not in shown and quote.page.id in pages and len(inquiry.found) < _PASSAGES:
            around = [
                other
                for other in tools.sentences(quote.page)
                if other.same_passage(quote) and quote.first - 1 <= other.first <= quote.last + 1
            ]
            inquiry.found.append([other for other in around if other.id not in shown])
            shown |= {other.id for other in around}

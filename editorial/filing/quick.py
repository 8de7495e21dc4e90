"""Quick mode: one model context reads a few supplied documents and drafts a summary.

The model only points at sentences. Code cuts the claims from them, so the draft meets the usual checks.
"""

from dataclasses import replace

from pydantic import BaseModel

from common.brief import Brief
from common.chat import Chat, as_data
from common.errors import ProofdeskError
from research.evidence.quotes import Quote, completed
from research.evidence.records import Proposal, add_claim
from research.rounds.context import Kit
from research.rounds.tools import Tools
from research.workspace.checklist import unanswered
from research.workspace.derive import settle, to_handoff
from research.workspace.state import OpenQuestion, Page, Workspace
from writing.draft import Draft
from writing.evidence import Evidence
from writing.framing.labels import headline_for
from writing.layout import lay_out
from writing.local.composing import closing
from writing.model import prompts
from writing.model.briefing import Material, assignment
from writing.model.replies import Paragraph, Worded, lines_from

MAX_WORDS = 600
_USE_RESEARCH = "File the assignment with full research instead."


class QuickSummary(BaseModel):
    headline: str
    paragraphs: list[Paragraph]
    unanswered: list[int]


def quick_draft(ws: Workspace, kit: Kit, brief: Brief, *, chat: Chat) -> tuple[Workspace, Draft]:
    """`ws` holds the captured documents. Returns it with the claims that the draft cites."""
    tools = Tools(ws.model_copy(deep=True), kit)
    ws = tools.ws
    pages = _readable(ws, chat)
    quotes = {quote.id: quote for page in pages for quote in tools.sentences(page)}
    questions = dict(enumerate([brief.question, *brief.sub_questions], 1))
    material = {
        "brief": assignment(brief),
        "words": min(brief.words, MAX_WORDS),
        "questions": questions,
        "documents": [_shown(page, tools.sentences(page)) for page in pages],
    }
    if not chat.fits(prompts.QUICK, as_data(material), QuickSummary):
        raise ProofdeskError(f"The documents are too long for {chat.model} to read at once. {_USE_RESEARCH}")
    kit.report("Reading the documents and writing the summary")
    reply = chat.ask("quick summary", prompts.QUICK, as_data(material), QuickSummary, check=_faults)

    claims = _Claims(ws, quotes)
    nothing_yet = to_handoff(ws)
    paragraphs = [
        [
            replace(line, claim_ids=claims.for_ids(line.claim_ids))
            for line in lines_from(p.sentences, nothing_yet)
        ]
        for p in reply.paragraphs
    ]
    for question in (text for number, text in questions.items() if number in reply.unanswered):
        ws.open_questions.append(OpenQuestion(subject="", question=question, gap=unanswered("", question)))
    ws.engine = "model"
    ws.record("note", f"Quick mode: {chat.model} read the documents and cited {len(ws.claims)} passages.")
    handoff = to_handoff(settle(tools))

    title = Worded(text=reply.headline.strip() or headline_for(brief), claim_ids=[], question="")
    ending = closing(brief, Evidence(handoff, brief.subjects), {claim.claim_id for claim in handoff.claims})
    notes = [f"A quick summary runs to {MAX_WORDS} words at most."] if brief.words > MAX_WORDS else []
    return ws, lay_out([lines_from([title], handoff, "headline"), *paragraphs, *ending], notes=notes)


def _readable(ws: Workspace, chat: Chat) -> list[Page]:
    pages = ws.usable_pages()
    if not pages:
        reasons = " ".join(rejection.reason for rejection in ws.standing_rejections())
        raise ProofdeskError(f"None of the supplied sources could be read. {reasons}".strip())
    if chat.remote and any(page.confidential for page in pages):
        raise ProofdeskError(
            f"Quick mode would send a confidential document to a remote model. {_USE_RESEARCH}"
        )
    return pages


def _shown(page: Page, quotes: list[Quote]) -> Material:
    origin = {"document": page.name}
    if not page.confidential:
        origin |= {"kind": page.source_type, "from": next(iter(page.owners), page.publisher)}
        origin |= {"dated": str(page.published)} if page.published else {}
    roles = {q.passage.speaker: q.passage.role for q in quotes if q.passage.role}
    spoken = {q.id: f"{q.passage.speaker}: {q.full_text}".removeprefix(": ") for q in quotes}
    return {**origin, **({"roles": roles} if roles else {}), "sentences": spoken}


def _faults(reply: QuickSummary) -> list[str]:
    written = any(sentence.text.strip() for paragraph in reply.paragraphs for sentence in paragraph.sentences)
    return [] if written or reply.unanswered else ["The summary has no sentences."]


class _Claims:
    """Makes one claim of each sentence that is cited, with any exception that follows it."""

    def __init__(self, ws: Workspace, quotes: dict[str, Quote]) -> None:
        self.ws, self.quotes = ws, quotes
        self.made: dict[tuple[str, int], str] = {}

    def for_ids(self, ids: list[str]) -> list[str]:
        """An id that names no sentence stays, to become a finding. The mark stops it naming a claim."""
        return [self._claim(completed(self.quotes[id])) if id in self.quotes else f"{id}?" for id in ids]

    def _claim(self, quote: Quote) -> str:
        key = (quote.id, quote.last)
        if key not in self.made:
            self.made[key] = add_claim(self.ws, Proposal(next(iter(quote.subjects), ""), "", [quote]))
        return self.made[key]

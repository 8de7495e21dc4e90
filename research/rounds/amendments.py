"""Changes to the evidence that start with a person or a recheck, rather than with a round."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from common.errors import ProofdeskError
from common.urls import page_key
from research.documents import Capture, Passage
from research.evidence.quotes import MAX_EXCERPT, Quote, completed, whole_passage
from research.evidence.records import Proposal, add_claim, add_successor, lineage, next_source_id
from research.handoff import AccessStatus, Claim, Source
from research.rounds.context import Kit
from research.rounds.follow_ups import replace
from research.rounds.local.grading import grade
from research.rounds.local.rounds import held_excerpts
from research.rounds.local.selection import choose, find_matches
from research.rounds.matching import claim_for
from research.rounds.tools import Tools
from research.workspace.checklist import update_checklist
from research.workspace.derive import settle
from research.workspace.state import CLAIMS_PER_SUBJECT, Answer, Lead, Page, Workspace

_CLAIMS_FROM_A_REVERSAL = 3


@dataclass(frozen=True)
class SourceChange:
    source_id: str
    access_status: AccessStatus
    reason: str = ""
    current_text: str = ""
    capture: Capture | None = None
    passage: Passage | None = None
    """Where the changed words now stand. None when they are gone."""


def apply_recheck(ws: Workspace, changes: list[SourceChange], kit: Kit) -> Workspace:
    """Marks the sources, and gives each claim that went stale a successor where the evidence allows."""
    tools = Tools(ws.model_copy(deep=True), kit)
    ws = tools.ws
    news = {change.source_id: change for change in changes if _mark(ws, change)}
    if not news:
        return ws
    for change in news.values():
        if change.capture:
            _admit(tools, change.capture)
    for subject in dict.fromkeys(claim.subject or "" for claim in ws.claims):
        for claim in ws.claims_about(subject):
            stale = [news[key] for key in claim.source_ids if key in news]
            if any(change.access_status != "available" for change in stale):
                _refresh(tools, claim, news)
    return settle(tools)


def cite_archive_copy(ws: Workspace, claim_id: str) -> Workspace:
    """Adds a successor that cites the page as it was captured, with that date."""
    ws = ws.model_copy(deep=True)
    claim, source_ids = ws.claim(claim_id), []
    sources = ws.sources_of(claim)
    if any(source.access_status == "changed" for source in sources):
        raise ProofdeskError("The page is still there and its words have changed, so cite what it says now.")
    if all(source.access_status == "available" for source in sources):
        raise ProofdeskError(f"The sources of {claim_id} can still be read, so no archive copy is needed.")
    copies = [c for c in ws.claims if claim_id in c.replaces and c.claim_text == claim.claim_text]
    # A page that changed and changed back left a successor with these words, now as dead as the claim.
    if any(all(source.access_status == "available" for source in ws.sources_of(c)) for c in copies):
        return ws
    for source in sources:
        if source.access_status == "unavailable":
            if not (captured := source.archived_at or source.retrieved_at):
                raise ProofdeskError(f"There is no dated capture of {source.url} to cite.")
            copy = {"source_id": next_source_id(ws), "access_status": "available", "status_reason": None}
            source = source.model_copy(update=copy | {"archived_at": captured})
            ws.sources.append(source)
        source_ids.append(source.source_id)
    successor = add_successor(ws, claim, source_ids)
    ws.open_questions = [q for q in ws.open_questions if q.claim_id != claim_id]
    ws.conflicts += [
        conflict.model_copy(
            update={"claim_ids": [successor if k == claim_id else k for k in conflict.claim_ids]}
        )
        for conflict in ws.conflicts
        if claim_id in conflict.claim_ids
    ]
    ws.record("note", f"{successor} cites our dated capture in place of {claim_id}.", claim.subject or "")
    update_checklist(ws)
    return ws


def reverse_rejection(ws: Workspace, url: str, reason: str, kit: Kit) -> Workspace:
    """Takes a rejected source after all, and draws claims from it."""
    tools = Tools(ws.model_copy(deep=True), kit)
    ws = tools.ws
    rejection = next((r for r in ws.standing_rejections() if page_key(r.url) == page_key(url)), None)
    if rejection is None:
        raise ProofdeskError("That source is not among the rejected ones.")
    if not reason.strip():
        raise ProofdeskError("Give a reason for using a rejected source.")
    page = tools.page_at(rejection.url)
    if page is None:
        [capture] = kit.store.capture([rejection.url])
        if not isinstance(capture, Capture):
            raise ProofdeskError(f"The source still cannot be read. {capture.reason}")
        page = _admit(tools, capture)
    rejection.reversed_because, page.supplied = reason.strip(), True
    ws.record("note", f"An editor reversed the rejection of {page.name}: {reason}", rejection.subject)
    if ws.subjects and not page.owners and not page.about:
        _credit_anew(tools, page, rejection.subject)
    subjects = [subject for subject in ws.rows if page.bears_on(subject)]
    for subject, found in find_matches(
        tools, subjects, ws.topics or [ws.brief.question], only=[page]
    ).items():
        room = max(CLAIMS_PER_SUBJECT - len(ws.claims_about(subject)), 1)
        held = held_excerpts(ws, subject)
        for proposal in choose(tools, subject, found, held, min(room, _CLAIMS_FROM_A_REVERSAL)):
            add_claim(ws, proposal)
    return settle(tools)


def adopt_passage(
    ws: Workspace, capture: Capture, passage_id: str, *, subject: str | None, kit: Kit, gap: str = ""
) -> tuple[Workspace, str]:
    """Makes a claim of a passage that a person chose. With `gap`, they took it as that gap's answer."""
    tools = Tools(ws.model_copy(deep=True), kit)
    ws = tools.ws
    passage = next((p for p in capture.document.passages if p.id == passage_id), None)
    if passage is None:
        raise ProofdeskError(f"The document has no passage {passage_id}.")
    if any(page_key(r.url) == page_key(capture.url) for r in ws.standing_rejections()):
        raise ProofdeskError("That source was rejected. An editor must reverse the rejection first.")
    page = _admit(tools, capture)
    if subject and page.owners and subject in ws.subjects and subject not in page.owners:
        raise ProofdeskError(f"That document is {page.owners[0]}’s own, so it cannot speak for {subject}.")
    filled = next((search for search in ws.gaps if search.gap == gap), None)
    subject = subject or next(iter(page.owners), (filled and filled.subject) or page.main_subject)
    claim_id = claim_for(ws, subject, whole_passage(page, passage))
    if filled and (filled.subject or "") in ("", subject):
        topic = filled.topic or next(iter(ws.topics), ws.brief.question)
        ws.answers.append(Answer(claim_id=claim_id, topic=topic, complete=True))
        answered = {claim_id: {"topic": ws.claim(claim_id).topic or topic}}
        ws.claims = [claim.model_copy(update=answered.get(claim.claim_id)) for claim in ws.claims]
        ws.open_questions = [question for question in ws.open_questions if question.gap != gap]
        ws.imported_gaps = [search for search in ws.imported_gaps if search.gap != gap]
    ws.record("note", f"A reporter chose a passage of {page.name} as {claim_id}.", subject)
    return settle(tools), claim_id


def _mark(ws: Workspace, change: SourceChange) -> bool:
    """Records a source's status, and says whether that was news."""
    for index, source in enumerate(ws.sources):
        if source.source_id != change.source_id:
            continue
        stale = change.access_status != "available"
        text = change.current_text or None if stale else None
        if (source.access_status, source.current_text) == (change.access_status, text):
            return False
        status = {"access_status": change.access_status, "current_text": text}
        ws.sources[index] = source.model_copy(
            update=status | {"status_reason": change.reason if stale else None}
        )
        ws.record(
            "note", f"A recheck found {source.source_id} {change.access_status}. {change.reason}".strip()
        )
        if not stale:
            citing = {claim.claim_id for claim in ws.claims if source.source_id in claim.source_ids}
            ws.open_questions = [q for q in ws.open_questions if q.claim_id not in citing]
        return True
    return False


def _refresh(tools: Tools, claim: Claim, news: dict[str, SourceChange]) -> None:
    ws, subject = tools.ws, claim.subject or ""
    sources = ws.sources_of(claim)
    quotes = [_as_it_stands(tools, source, news.get(source.source_id)) for source in sources]
    proposal = _reworded(tools, claim, [quote for quote in quotes if quote]) if quotes[0] else None
    if proposal is None:
        replace(tools, claim, "", any(source.confidential for source in sources))
        return
    proposal.also_answers = {answer.topic: answer.complete for answer in ws.answers_by(claim)}
    successor = add_claim(ws, proposal, lineage(claim))
    ws.record("note", f"{successor} gives the present wording in place of {claim.claim_id}.", subject)


def _reworded(tools: Tools, claim: Claim, quotes: Sequence[Quote]) -> Proposal:
    """The source's own new words: a model's old paraphrase of them can no longer be trusted."""
    subject = claim.subject or ""
    if not claim.topic:
        return Proposal(subject, "", [quotes[0]])
    return grade(tools, subject, claim.topic, quotes[0])


def _as_it_stands(tools: Tools, source: Source, change: SourceChange | None) -> Quote | None:
    page = tools.page_at(source.url)
    if page is None:
        return None
    if source.access_status == "available":
        passage = next((p for p in tools.document(page).passages if source.excerpt in p.text), None)
        return _narrowed(whole_passage(page, passage), source) if passage else None
    if change is None or change.passage is None or change.capture is None:
        return None
    return _narrowed(whole_passage(page, change.passage), source)


def _narrowed(whole: Quote, source: Source) -> Quote:
    """The sentences that stand where the excerpt stood, with any that were added to its paragraph."""
    before = source.context or source.excerpt
    sentences = [whole.sentence(index) for index in range(len(whole.spans))]
    likeness = [fuzz.partial_ratio(sentence, source.excerpt) for sentence in sentences]
    kept = [index for index, score in enumerate(likeness) if score >= min(max(likeness), 80)]
    added = [index for index, sentence in enumerate(sentences) if sentence not in before]
    widened = whole.covering(min(kept + added), max(kept + added))
    return completed(widened if len(widened.text) <= 2 * MAX_EXCERPT else whole.covering(kept[0], kept[-1]))


def _admit(tools: Tools, capture: Capture) -> Page:
    return tools.admit(capture, Lead(id="", url=capture.url, title="", subject=""), supplied=True)


def _credit_anew(tools: Tools, page: Page, subject: str) -> None:
    """A document that names no subject is taken for the one it was opened for, or else stands as its own."""
    if page.party and not subject:
        tools.ws.subjects.append(page.party)
        page.owners = [page.party]
    elif subject or len(tools.ws.subjects) == 1:
        tools.take_for(page, subject or tools.ws.subjects[0])

"""The checklist and the gaps, worked out afresh from the claims so that the three never disagree."""

from common.urls import is_web
from research.handoff import GapSearch
from research.workspace.state import UNASKED, Cell, CellStatus, Workspace


def update_checklist(ws: Workspace) -> None:
    ws.topics = [topic for topic in ws.topics if topic not in UNASKED or topic in ws.brief.sub_questions]
    ws.checklist = [_cell(ws, subject, topic) for subject in ws.rows for topic in ws.topics]
    gaps = [gap for subject in ws.rows for gap in _gaps(ws, subject)]
    asked = [_with_efforts(ws, q.gap, q.subject, q.question) for q in ws.open_questions]
    ws.gaps = list({gap.gap: gap for gap in [*ws.imported_gaps, *gaps, *asked]}.values())


def open_topics(ws: Workspace, subject: str) -> list[str]:
    return [topic for topic in ws.topics if _cell(ws, subject, topic).status != "answered"]


def unanswered(subject: str, question: str) -> str:
    return f"The documents reviewed{_about(subject)} do not answer the question {_quoted(question)}"


def _cell(ws: Workspace, subject: str, topic: str) -> Cell:
    available = {source.source_id for source in ws.sources if source.access_status == "available"}
    current = {claim.claim_id for claim in ws.claims_about(subject) if available.issuperset(claim.source_ids)}
    answers = [answer for answer in ws.answers if answer.topic == topic and answer.claim_id in current]
    status: CellStatus = "gap" if ws.finished else "open"
    if answers:
        status = "answered" if any(answer.complete for answer in answers) else "partial"
    return Cell(subject=subject, topic=topic, status=status, claim_ids=[a.claim_id for a in answers])


def _gaps(ws: Workspace, subject: str) -> list[GapSearch]:
    cells = [cell for cell in ws.checklist if cell.subject == subject]
    if not cells or not ws.rounds:
        return []
    if not ws.claims_about(subject):
        return [_with_efforts(ws, _nothing_found(ws, subject), subject, None)]
    texts: dict[str, str] = {}
    for cell in cells:
        if cell.status == "partial":
            texts[cell.topic] = ws.agent.gap(subject, cell.topic) or _partly_answered(subject, cell.topic)
        elif cell.status != "answered":
            texts[cell.topic] = ws.agent.gap(subject, cell.topic) or unanswered(subject, cell.topic)
    return [_with_efforts(ws, text, subject, topic) for topic, text in texts.items()]


def _nothing_found(ws: Workspace, subject: str) -> str:
    question = _quoted(ws.brief.question)
    failed = any(search.error for search in ws.searches if search.subject == subject)
    if any(page.bears_on(subject) for page in ws.usable_pages()):
        found = unanswered(subject, ws.brief.question)
        return f"A web search failed, and t{found[1:]}" if failed else found
    if failed:
        cause = f"The web search{_about(subject)} failed"
    elif any(r.subject == subject and r.code == "inaccessible" for r in ws.standing_rejections()):
        cause = f"The sources{_about(subject)} could not be read"
    else:
        cause = f"No usable document was found{_about(subject)}"
    return f"{cause}, which leaves open the question {question}"


def _partly_answered(subject: str, topic: str) -> str:
    return f"The documents reviewed{_about(subject)} only partly answer the question {_quoted(topic)}"


def _with_efforts(ws: Workspace, gap: str, subject: str, topic: str | None) -> GapSearch:
    searches = [s for s in ws.searches if s.subject == subject and (not topic or s.topic in ("", topic))]
    queries = [f"{s.query} ({s.service}{': failed' if s.error else ''})" for s in searches]
    public = [r for r in ws.standing_rejections() if is_web(r.url) and not r.confidential]
    rejected = [r.url for r in public if r.subject == subject]
    return GapSearch(
        gap=gap,
        subject=subject or None,
        topic=topic,
        queries=list(dict.fromkeys(queries)),
        rejected_urls=rejected,
    )


def _about(subject: str) -> str:
    return f" for {subject}" if subject else ""


def _quoted(question: str) -> str:
    question = " ".join(question.split())
    return f"“{question}”" if question.endswith(("?", ".", "？")) else f"“{question}”."

"""One round of the local engine: look for sources for the open cells, then choose its claims."""

from common.english.names import labelled_with
from common.english.questions import parse_question
from common.english.wording import listed
from research.evidence.records import Proposal, add_claim, note_answers, remove_claims
from research.handoff import Claim
from research.rounds.local.further import note_further_matches
from research.rounds.local.leads import find_leads
from research.rounds.local.selection import Found, add_main_question, choose, find_matches, is_comparison
from research.rounds.tools import Tools
from research.sources.kinds import speaks_for_itself
from research.workspace.checklist import open_topics
from research.workspace.state import CLAIMS_PER_SUBJECT, Lead, Workspace

_QUERIES_A_ROUND = 2
_PAGES_A_QUERY = 3
_LINKS_A_ROUND = 2
_QUERY_WORDS = 12


def run_local_round(tools: Tools) -> None:
    ws = tools.ws
    if ws.web:
        leads = [lead for subject in ws.rows for lead in _leads_for(tools, subject)]
        tools.open_pages(leads)
    found = find_matches(tools, ws.rows, ws.topics)
    add_main_question(tools, found)
    if ws.subjects and (unplaced := [page for page in ws.usable_pages() if page.unplaced]):
        _renew_claims(tools, "", find_matches(tools, [""], ws.topics, only=unplaced)[""])
    for subject in ws.rows:
        _renew_claims(tools, subject, found[subject])
        still_open = open_topics(ws, subject)
        outlook = f"Still open: {' '.join(still_open)}" if still_open else "Nothing is left open."
        ws.record("reflection", f"Claims so far: {len(ws.claims_about(subject))}. {outlook}", subject)


def read_confidential(tools: Tools) -> None:
    """The local engine's share of a model's round: the documents that the model may not see."""
    ws = tools.ws
    subjects = [s for s in ws.rows if any(p.confidential and p.bears_on(s) for p in ws.usable_pages())]
    if not subjects:
        return
    ws.record("note", "Confidential documents were read by the local engine. The model was not shown them.")
    for subject, found in find_matches(tools, subjects, ws.topics).items():
        secret = {
            topic: [m for m in matches if m.quote.page.confidential] for topic, matches in found.items()
        }
        room = min(CLAIMS_PER_SUBJECT // 2, CLAIMS_PER_SUBJECT - len(ws.claims_about(subject)))
        for proposal in choose(tools, subject, secret, held_excerpts(ws, subject), room):
            add_claim(ws, proposal)


def search_leads(tools: Tools, subject: str, query: str, topic: str = "") -> list[Lead]:
    """The search's most promising pages: those that carry the subject's name come first."""
    leads = [lead for lead, _ in tools.search_web(subject, query, topic) if not tools.was_tried(lead.url)]
    leads.sort(key=lambda lead: not labelled_with(f"{lead.url} {lead.title}", subject or lead.url))
    return leads[:_PAGES_A_QUERY]


def keywords(ws: Workspace, question: str) -> str:
    return " ".join(parse_question(question, ws.subjects).terms[:_QUERY_WORDS]) or question[:200]


def held_excerpts(ws: Workspace, subject: str, apart_from: frozenset[str] = frozenset()) -> list[str]:
    """A lead's is not among them, as it may yet be taken as an answer."""
    claims = [c for c in ws.claims_about(subject) if c.claim_id not in apart_from and not c.lead]
    return [source.excerpt for claim in claims for source in ws.sources_of(claim)]


def _leads_for(tools: Tools, subject: str) -> list[Lead]:
    ws = tools.ws
    topics = open_topics(ws, subject)
    # Even a subject that looks answered gets a second round, in which contrary evidence may turn up.
    if not topics and ws.rounds_done - ws.run_began_after > 1:
        return []
    queries = _untried_queries(ws, subject, topics)[:_QUERIES_A_ROUND] if tools.can_search else []
    plan = f"search for {listed([f'“{query}”' for query, _ in queries])}, and " if queries else ""
    ws.record(
        "plan", f"Open: {' '.join(topics) or 'nothing.'} Plan: {plan}follow the sites’ own links.", subject
    )
    if not ws.rounds:
        tools.earlier_claims(subject, keywords(ws, ws.brief.question))
    leads = [lead for query, topic in queries for lead in search_leads(tools, subject, query, topic)]
    own = [page for page in ws.usable_pages() if subject in page.owners or (not subject and page.supplied)]
    wanted = " ".join([keywords(ws, ws.brief.question), *_kinds_to_seek(ws, subject)])
    links = {lead.url: lead for page in own[-3:] for lead in tools.site_links(page, subject, wanted)}
    best = tools.ranker.likeliest(wanted, [lead.title or lead.url for lead in links.values()])
    return leads + [list(links.values())[index] for index in best[:_LINKS_A_ROUND]]


def _untried_queries(ws: Workspace, subject: str, topics: list[str]) -> list[tuple[str, str]]:
    """Made from the reporter's words and from kinds of document, never from a document's text."""
    main = keywords(ws, ws.brief.question)
    asked = [(keywords(ws, topic), topic) for topic in topics]
    wordings = [
        (main, ""),
        *asked[:1],
        (f"official {main}", ""),
        *((kind, "") for kind in _kinds_to_seek(ws, subject)),
        *asked[1:],
        (f"{main} help FAQ", ""),
        (f"{main} report criticism", ""),
    ]
    tried = {s.query for s in ws.searches if s.subject == subject and not s.error and s.query and s.on_web}
    queries = {f"{subject} {text}".strip(): topic for text, topic in reversed(wordings)}
    ordered = dict.fromkeys(f"{subject} {text}".strip() for text, _ in wordings)
    return [(query, queries[query]) for query in ordered if query not in tried]


def _kinds_to_seek(ws: Workspace, subject: str) -> list[str]:
    """Kinds of document that gave evidence on other subjects, and that this one lacks."""
    useful = [s.source_type for s in ws.sources if speaks_for_itself(s.source_type) and not s.confidential]
    held = {page.source_type for page in ws.usable_pages() if subject in page.owners}
    return sorted(set(useful) - held, key=lambda kind: (-useful.count(kind), kind)) if subject else []


def _renew_claims(tools: Tools, subject: str, found: Found) -> None:
    """Chooses this run's claims afresh, so that a better source found late still gets its place."""
    ws = tools.ws
    loose: dict[tuple[object, ...], Claim] = {
        (
            claim.topic,
            claim.lead,
            *(source.excerpt for source in ws.sources_of(claim)),
            ws.sources_of(claim)[0].url,
        ): claim
        for claim in ws.claims_about(subject)
        if claim.claim_id in ws.provisional
    }
    loose_ids = frozenset(claim.claim_id for claim in loose.values())
    settled = [claim for claim in ws.claims_about(subject) if claim.claim_id not in loose_ids]
    room = CLAIMS_PER_SUBJECT - sum(not claim.lead for claim in settled)
    fresh: list[Proposal] = []
    chosen = choose(tools, subject, found, held_excerpts(ws, subject, loose_ids), room)
    # Leads are offered once, with the first answers.
    leads = [] if settled or is_comparison(ws) else find_leads(tools, subject, found, chosen)
    for proposal in chosen + leads[: room - len(chosen)]:
        quotes = proposal.quotes
        key = (proposal.topic, proposal.lead, *(quote.text for quote in quotes), quotes[0].page.url)
        if kept := loose.pop(key, None):
            ws.answers = [answer for answer in ws.answers if answer.claim_id != kept.claim_id]
            note_answers(ws, kept.claim_id, proposal)
        else:
            fresh.append(proposal)
    remove_claims(ws, {claim.claim_id for claim in loose.values()})
    claim_ids = [add_claim(ws, proposal) for proposal in fresh]
    ws.provisional += claim_ids
    note_further_matches(tools, subject, found)

"""Counting what answers a question as well as the claims do, and found no room among them."""

from common.english.tokens import stem, stems
from research.evidence.long_tables import rows_holding
from research.evidence.quotes import Quote
from research.evidence.repeats import says_the_same
from research.handoff import FurtherMatches
from research.rounds.local.grading import query_for
from research.rounds.local.selection import Found, worth_citing
from research.rounds.tools import Tools


def note_further_matches(tools: Tools, subject: str, found: Found) -> None:
    ws = tools.ws
    ws.further_matches = [entry for entry in ws.further_matches if (entry.subject or "") != subject]
    cited = [source.excerpt for claim in ws.claims_about(subject) for source in ws.sources_of(claim)]
    for topic, matches in found.items():
        answers = [c.match.quote for c in worth_citing(tools, subject, topic, matches) if c.verdict.answers]
        shown = [quote for quote in answers if any(quote.text in excerpt for excerpt in cited)]
        left = [q for q in answers if q not in shown and (_is_row(q) or not _is_among(q.text, cited))]
        if not (shown and left):
            continue
        query = query_for(tools, topic)
        shared = set(map(stem, tools.question(query, subject).terms)).intersection(
            *(stems(q.text) for q in answers)
        )
        if rows := all(_is_row(quote) and quote.page.id == shown[0].page.id for quote in answers):
            more = rows_holding(tools.document(shown[0].page), shown[0].passage, shared) - len(shown)
        else:
            more = _like_them(tools, subject, query, shared) - len(shown)
        entry = FurtherMatches(
            subject=subject or None, topic=topic, shown=len(shown), more=max(more, len(left)), rows=rows
        )
        ws.further_matches.append(entry)


def _like_them(tools: Tools, subject: str, query: str, shared: set[str]) -> int:
    """The models read only the best few, so the rest are known by the words that every answer has."""
    if len(shared) < 2:
        return 0
    index, pool = tools.index(query), tools.statements(subject, confidential=True, query=query)
    return len(
        {q.text for q in pool if shared.issubset(index.terms_of(q)) and shared.issubset(stems(q.text))}
    )


def _is_row(quote: Quote) -> bool:
    return quote.passage.anchor.row is not None


def _is_among(text: str, excerpts: list[str]) -> bool:
    return any(says_the_same(text, excerpt) for excerpt in excerpts)

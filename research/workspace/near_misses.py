"""For each gap, the unused passages that come nearest to filling it. Research may have missed the answer."""

from research.evidence.ranking import Match
from research.rounds.tools import Tools
from research.workspace.state import NearMiss

_A_GAP = 3


def find_near_misses(tools: Tools) -> None:
    """A gap keeps those that it has until a search gives it others."""
    ws = tools.ws
    earlier, ws.near_misses = ws.near_misses, []
    if not ws.usable_pages():
        return
    cited = [(s.url, s.excerpt) for claim in ws.claims if not claim.lead for s in ws.sources_of(claim)]
    for gap in ws.gaps:
        subject, topics = gap.subject or "", [gap.topic] if gap.topic else ws.topics or [ws.brief.question]
        kept = [miss for miss in earlier if miss.gap == gap.gap]
        if kept and (subject, topics[0]) not in tools.matches and ws.claims_issued == tools.issued_before:
            ws.near_misses += kept
            continue
        ranked = sorted(
            (
                (place, match)
                for topic in topics
                for place, match in enumerate(_matches(tools, subject, topic))
            ),
            key=lambda entry: entry[0],
        )
        unused = {
            (quote.page.id, quote.passage.id): quote
            for quote in (match.quote for _, match in ranked)
            if not any(url == quote.page.url and quote.text in excerpt for url, excerpt in cited)
        }
        ws.near_misses += [
            NearMiss(gap=gap.gap, url=q.page.url, snapshot_hash=q.page.snapshot_hash, passage_id=q.passage.id)
            for q in list(unused.values())[:_A_GAP]
        ]


def _matches(tools: Tools, subject: str, topic: str) -> list[Match]:
    """A subject with no passage of its own is offered those of documents that are nobody's own."""
    if (subject, topic) not in tools.matches:
        tools.matches[subject, topic] = tools.rank([subject], topic, confidential=True)[subject]
    if tools.matches[subject, topic]:
        return tools.matches[subject, topic]
    unowned = [page for page in tools.ws.usable_pages() if not page.owners]
    return tools.rank([""], topic, confidential=True, only=unowned)[""] if unowned else []

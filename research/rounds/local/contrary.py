"""Looking for the exception to an absolute statement.

An exception seldom repeats the question's words, so it ranks low. But it repeats the rule's.
"""

from common.english.lexicon import HEDGE
from common.english.tokens import stems
from research.conflicts.denials import is_sweeping, may_except
from research.evidence.quotes import Quote, gives_figure
from research.evidence.records import Proposal
from research.evidence.repeats import says_the_same
from research.rounds.tools import Tools

_SHARED_WORDS = 2
_COMPARED = 6
_CLOSE = 0.6


def find_exception(
    tools: Tools, subject: str, chosen: list[Proposal], pages: set[str], held: list[str]
) -> tuple[Proposal, Quote] | None:
    """A chosen absolute, and the new, specific but hedged sentence of the pages that is nearest to it."""
    taken = held + [proposal.quotes[0].text for proposal in chosen]
    pairs = []
    for rule in (proposal for proposal in chosen if not proposal.quotes[0].speaker):
        text = rule.quotes[0].text
        if not is_sweeping(text):
            continue
        stated = set(stems(text))
        sharing = {
            quote: len(stated.intersection(stems(quote.text)))
            for quote in tools.statements(subject, confidential=True, query=rule.topic)
            if quote.page.id in pages and HEDGE.search(quote.text) and may_except(text, quote.text)
        }
        specific = [q for q, shared in sharing.items() if shared >= _SHARED_WORDS and gives_figure(q.text)]
        pairs += [
            (tools.ranker.meanings.similarity(text, quote.text), rule, quote)
            for quote in sorted(specific, key=lambda quote: -sharing[quote])[:_COMPARED]
        ]
    best = max(pairs, key=lambda pair: pair[0], default=None)
    if best and best[0] >= _CLOSE and not any(says_the_same(best[2].text, text) for text in taken):
        return best[1:]
    return None

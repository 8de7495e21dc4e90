"""Looking for the exception to an absolute statement.

An exception seldom repeats the question's words, so it ranks low. But it repeats the rule's.
"""

from research.evidence.quotes import gives_figure, is_absolute, is_hedged
from research.evidence.ranking import Match
from research.evidence.records import Proposal
from research.evidence.repeats import says_the_same
from research.rounds.tools import Tools

_CLOSE = 0.55


def find_exception(
    tools: Tools, chosen: list[Proposal], passed_over: list[tuple[str, Match]], held: list[str]
) -> tuple[Proposal, tuple[str, Match]] | None:
    """A chosen absolute, and the specific but hedged sentence that is nearest to it in meaning, if new."""
    taken = held + [proposal.quotes[0].text for proposal in chosen]
    hedged = [e for e in passed_over if is_hedged(e[1].quote.text) and gives_figure(e[1].quote.text)]
    pairs = [
        (tools.ranker.meanings.similarity(rule.quotes[0].text, entry[1].quote.text), rule, entry)
        for rule in chosen
        if is_absolute(rule.quotes[0].text)
        for entry in hedged
        if not any(says_the_same(entry[1].quote.text, text) for text in taken)
    ]
    best = max(pairs, key=lambda pair: pair[0], default=None)
    return best[1:] if best and best[0] >= _CLOSE else None

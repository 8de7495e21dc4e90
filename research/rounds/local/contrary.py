"""Looking for the exception to an absolute statement.

An exception seldom repeats the question's words, so it ranks low. But it repeats the rule's.
"""

from common.english.names import without_names
from common.english.tokens import stems
from research.evidence.quotes import Quote, gives_figure, is_absolute, is_hedged, makes_exception
from research.evidence.records import Proposal, says_the_same


def find_exception(
    chosen: list[Proposal], passed_over: list[Quote], held: list[str]
) -> tuple[Proposal, Quote] | None:
    """A chosen absolute, and the specific but hedged sentence that shares most of its words, if new."""
    taken = held + [proposal.quotes[0].text for proposal in chosen]
    hedged = [
        quote
        for quote in passed_over
        if is_hedged(quote.text) and (gives_figure(quote.text) or makes_exception(quote.text))
    ]
    rules = [rule for rule in chosen if is_absolute(rule.quotes[0].text)]
    pairs = [
        (_shared_words(rule, quote), rule, quote)
        for rule in rules
        for quote in hedged
        if not quote.overlaps(rule.quotes[0])
    ]
    best = max((pair for pair in pairs if pair[0] >= 2), key=lambda pair: pair[0], default=None)
    return best[1:] if best and not any(says_the_same(best[2].text, text) for text in taken) else None


def _shared_words(rule: Proposal, quote: Quote) -> int:
    stated = set(stems(without_names(rule.quotes[0].text, [rule.subject] if rule.subject else [])))
    return len(stated.intersection(stems(quote.text)) - set(stems(rule.topic)))

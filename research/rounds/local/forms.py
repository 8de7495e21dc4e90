"""Of several documents on one form, what was filled in is the story, in whatever words it was asked for."""

from itertools import zip_longest

from common.english.tokens import stems
from research.evidence.quotes import Quote
from research.rounds.tools import Tools

_LONGEST_FORM, _MOST_FORMS = 40, 30
_SAME_LINE = 0.6


def what_differs(tools: Tools, subject: str, pages: set[str]) -> list[Quote]:
    """The sentences that each has alone, the documents taking turns."""
    documents: dict[str, list[Quote]] = {}
    for quote in tools.statements(subject, confidential=True):
        if quote.page.id in pages and quote.passage.anchor.row is None:
            documents.setdefault(quote.page.id, []).append(quote)
    short = [quotes for quotes in documents.values() if len(quotes) <= _LONGEST_FORM][:_MOST_FORMS]
    wording = {quote: frozenset(stems(quote.text)) for quotes in short for quote in quotes}

    def is_shared(quote: Quote) -> bool:
        own = wording[quote]
        return any(
            other.page is not quote.page and len(own & theirs) >= _SAME_LINE * len(own | theirs)
            for other, theirs in wording.items()
        )

    alone = [[quote for quote in quotes if not is_shared(quote)] for quotes in short]
    filled_in = [own for own, quotes in zip(alone, short, strict=True) if 2 * len(own) <= len(quotes) > 2]
    return [quote for turn in zip_longest(*filled_in) for quote in turn if quote]

"""Other pages worth a look. A long document treats one matter in several places, and the best is often second."""

from collections import Counter
from collections.abc import Callable

from research.evidence.quotes import Quote
from research.evidence.ranking import Match, as_read, page_of
from research.rounds.local.accounts import rows_of_accounts
from research.rounds.local.grading import query_for
from research.rounds.tools import Tools
from research.sources.kinds import speaks_for_itself

_ON_THE_MATTER = -8
"""A logit of the ranking model."""
_MOST_OF_ITS_WORDS = 0.6
_ORDERS: tuple[Callable[[Match], float], ...] = (
    lambda match: match.score,
    lambda match: match.setting,
    lambda match: match.words,
)


def is_in_a_report(quote: Quote) -> bool:
    """A document with pages, other than a transcript or a party's own rules."""
    return bool(page_of(quote)) and not speaks_for_itself(quote.page.source_type)


def find_leads(
    tools: Tools, subject: str, topic: str, matches: list[Match], cited: list[Quote]
) -> list[Quote]:
    """One passage for each page that nothing cites yet, the likeliest first."""
    query = query_for(tools, topic)
    question, index = tools.question(query, subject), tools.index(query)
    paged = [match for match in matches if is_in_a_report(match.quote)]
    if not paged:
        return []
    likely = [
        match
        for match in paged
        if max(match.logit, match.setting) >= _ON_THE_MATTER
        or index.covers(question, as_read(match.quote)) >= _MOST_OF_ITS_WORDS
    ]
    votes = Counter[object]()
    for order in _ORDERS:
        pages = dict.fromkeys(page_of(match.quote) for match in sorted(likely, key=order, reverse=True))
        votes.update({page: 1000 // (2 + place) for place, page in enumerate(pages)})
    likely.sort(key=lambda match: (-votes[page_of(match.quote)], -match.score))
    taken, leads = set(map(page_of, cited)), []
    for quote in [*rows_of_accounts(tools, subject, query), *(match.quote for match in likely)]:
        if page_of(quote) not in taken:
            taken.add(page_of(quote))
            leads.append(quote)
    return leads

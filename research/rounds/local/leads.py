"""Other places worth a look. A report or a hearing returns to a matter, and the best is often second."""

from collections import Counter
from collections.abc import Callable
from itertools import zip_longest

from research.evidence.quotes import Quote, completed
from research.evidence.ranking import UNREAD, Match, as_read, page_of
from research.evidence.records import Proposal, was_withdrawn
from research.evidence.repeats import says_the_same
from research.rounds.local.accounts import rows_of_accounts
from research.rounds.local.grading import MAY_NOT_ANSWER, query_for
from research.rounds.local.replies import says_little
from research.rounds.local.selection import BEHIND_IN_TALK, Found, is_in_a_report
from research.rounds.tools import Tools

_ON_THE_MATTER = -8
"""A logit of the ranking model."""
_MOST_OF_ITS_WORDS = 0.6
_TURNS = 4
_ORDERS: tuple[Callable[[Match], float], ...] = (
    lambda match: match.score,
    lambda match: match.setting,
    lambda match: match.words,
)


def find_leads(tools: Tools, subject: str, found: Found, chosen: list[Proposal]) -> list[Proposal]:
    """A passage for each likely page or turn that nothing cites, the sub-questions taking turns."""
    cited, columns = [proposal.quotes[0] for proposal in chosen], []
    for topic, matches in found.items():
        query = query_for(tools, topic)
        own = [proposal for proposal in chosen if proposal.topic == topic]
        is_answered = any(proposal.support == "direct" for proposal in own)
        accounts = rows_of_accounts(tools, subject, query)
        others = _pages(tools, subject, query, matches) + _turns(matches, [p.quotes[0] for p in own])
        columns.append(
            [
                Proposal(subject, topic, [completed(quote)], "partial", limitation=MAY_NOT_ANSWER, lead=lead)
                for quotes, lead in ((accounts, is_answered), (others, True))
                for quote in quotes
            ]
        )
    leads = []
    for proposal in (proposal for turn in zip_longest(*columns) for proposal in turn if proposal):
        [quote] = proposal.quotes
        if (
            _place(quote) not in map(_place, cited)
            and not was_withdrawn(tools.ws, quote, subject)
            and not any(says_the_same(quote.text, other.text) for other in cited)
        ):
            cited.append(quote)
            leads.append(proposal)
    return leads


def _pages(tools: Tools, subject: str, query: str, matches: list[Match]) -> list[Quote]:
    """By the votes of three rankings, as each alone misses pages that another finds."""
    question, index = tools.question(query, subject), tools.index(query)
    likely = [
        match
        for match in matches
        if is_in_a_report(match.quote)
        and (
            max(match.logit, match.setting if match.words else UNREAD) >= _ON_THE_MATTER
            or index.covers(question, as_read(match.quote)) >= _MOST_OF_ITS_WORDS
        )
    ]
    votes = Counter[object]()
    for order in _ORDERS:
        pages = dict.fromkeys(page_of(match.quote) for match in sorted(likely, key=order, reverse=True))
        votes.update({page: 1000 // (2 + place) for place, page in enumerate(pages)})
    likely.sort(key=lambda match: (-votes[page_of(match.quote)], -match.score))
    return [match.quote for match in likely]


def _turns(matches: list[Match], cited: list[Quote]) -> list[Quote]:
    heard = set(map(_place, cited))
    near = {
        _place(match.quote): match.quote
        for match in reversed(matches)
        if match.quote.passage.speaker and match.score >= matches[0].score - BEHIND_IN_TALK
        if not says_little(match.quote) and _place(match.quote) not in heard
    }
    best_first = [match.quote for match in matches if match.quote in near.values()]
    return best_first[: max(_TURNS - len(heard), 0)] if cited else []


def _place(quote: Quote) -> object:
    return page_of(quote) or (quote.page.id, quote.passage.id)

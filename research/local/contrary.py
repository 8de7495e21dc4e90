"""Looking for the exception to an absolute statement.

An exception seldom repeats the question's words, so it ranks low. But it repeats the rule's.
"""

import re

from research.evidence.quotes import Quote, gives_figure, makes_exception
from research.evidence.records import Proposal, says_the_same
from research.questions import BROAD_WORDS
from research.tools import Tools
from research.words import stem, stems, without_names

_ABSOLUTE = re.compile(
    r"\b(?:never|always|no longer be|permanent\w*|cannot|can['’]t|(?:do|does|will) not)\b", re.I
)
_HEDGED = re.compile(r"(?<!you )\b(?:may|might|in some cases)\b", re.IGNORECASE)
_SAME_POINT = 0.55
_CANDIDATES = 30
_RULES = 4


def find_exception(
    tools: Tools, chosen: list[Proposal], page_ids: set[str], held: list[str]
) -> tuple[Proposal, Quote] | None:
    """A chosen absolute, and the nearest hedged sentence from another section of these pages."""
    rules = [rule for rule in chosen[:_RULES] if _ABSOLUTE.search(rule.quotes[0].text)]
    if not rules:
        return None
    taken = held + [proposal.quotes[0].text for proposal in chosen]
    hedged = [
        quote
        for quote in tools.statements(rules[0].subject, confidential=True)
        if quote.page.id in page_ids and (_HEDGED.search(quote.text) or makes_exception(quote.text))
    ]
    pairs = [(score, rule, quote) for rule in rules for score, quote in _echoes(tools, rule, hedged)]
    for score, rule, quote in sorted(pairs, key=lambda pair: -pair[0]):
        if score >= _SAME_POINT and not any(says_the_same(quote.text, text) for text in taken):
            return rule, quote
    return None


def _echoes(tools: Tools, rule: Proposal, hedged: list[Quote]) -> list[tuple[float, Quote]]:
    stated, names = rule.quotes[0], tools.ws.subjects
    said = without_names(stated.text, names)
    telling = set(stems(said)) - set(stems(rule.topic)) - set(map(stem, BROAD_WORDS))
    shared = {quote: len(telling.intersection(stems(quote.text))) for quote in hedged}
    others = [quote for quote in hedged if shared[quote] and quote.heading != stated.heading]
    others = sorted(others, key=lambda quote: -shared[quote] - gives_figure(quote.text))[:_CANDIDATES]
    rule_vector, *vectors = tools.ranker.meanings.of([said, *(without_names(q.text, names) for q in others)])
    return [
        (float(vector @ rule_vector) + 0.1 * gives_figure(quote.text), quote)
        for vector, quote in zip(vectors, others, strict=True)
    ]

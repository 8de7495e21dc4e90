"""The financial statement behind a question. A ratio is seldom printed, but its terms are there."""

from collections import Counter

import numpy as np

from common.english.lexicon import phrases
from research.evidence.quotes import Quote
from research.evidence.ranking import page_of
from research.rounds.tools import Tools

_STATEMENTS = {
    phrases("statements? of (?:income|operations|earnings), income statements?, profit and loss"): (
        "revenue growth",
        "gross margin",
        "operating margin",
        "net income",
        "effective tax rate",
    ),
    phrases("balance sheets?, statements? of financial (?:position|condition)"): (
        "total assets",
        "liabilities",
        "working capital",
        "liquidity ratio",
        "debt",
        "inventory",
    ),
    phrases("statements? of cash flows?, cash flow statements?"): (
        "cash flow",
        "capital expenditure",
        "dividends paid",
    ),
}
"""Each one's title, and examples of what is worked out from it."""
_ALIKE = 0.5


def rows_of_accounts(tools: Tools, subject: str, query: str) -> list[Quote]:
    """The nearest row of each statement that the question is like, the likest first."""
    rows = [
        quote
        for quote in tools.statements(subject, confidential=True, query=query)
        if quote.passage.anchor.row is not None and page_of(quote)
    ]
    if not rows:
        return []
    meanings = tools.ranker.meanings
    [asked] = meanings.of([" ".join(tools.question(query, subject).terms)])
    likeness = {title: float((meanings.of(uses) @ asked).max()) for title, uses in _STATEMENTS.items()}
    found = []
    for title in sorted(likeness, key=likeness.__getitem__, reverse=True):
        titled = [row for row in rows if title.search(row.passage.scope.partition(";")[0])]
        if likeness[title] >= _ALIKE and titled:
            own = _of_the_whole_company(titled)
            labels = meanings.of([row.text.partition(" | ")[0] for row in own])
            found.append(own[int(np.argmax(labels @ asked))])
    return found


def _of_the_whole_company(rows: list[Quote]) -> list[Quote]:
    """Its statement comes before any part's, and is longer than a summary."""
    lengths = Counter(map(page_of, rows))
    first = next(page for page, length in lengths.items() if 2 * length > max(lengths.values()))
    return [row for row in rows if page_of(row) == first]

"""Computed claims: for a question about a table, and for a sentence that states a figure from one."""

import heapq
from collections.abc import Iterator
from itertools import chain, islice

from common.english.names import mentions_in
from common.english.quantities import Quantity, find_quantities
from common.english.tokens import stems
from common.tables.statements import WORDS_OF_WORKING, Statement
from research.rounds.tools import Tools
from research.tables.asking import MONEY, asked_of
from research.tables.claims import add_working, worded
from research.tables.grid import Grid, grids_of, label_stems
from research.tables.selecting import Selection
from research.tables.workings import Working, between_averages, workings
from research.workspace.state import Page

_TABLES_TRIED = 4
_WORKINGS_TRIED = 40
_ROWS_KEPT = 50_000


class Tables:
    """The tables of a workspace's documents."""

    def __init__(self, tools: Tools) -> None:
        self.ws, self._tools = tools.ws, tools
        self._kept: dict[str, list[Grid]] = {}

    def _grids(self) -> Iterator[tuple[Page, Grid]]:
        """Only so many rows stay in memory, however many large tables there are."""
        for page in (page for page in self.ws.usable_pages() if page.has_tables):
            if (grids := self._kept.get(page.id)) is None:
                grids = grids_of(self._tools.document(page))
                if sum(len(grid.rows) for kept in self._kept.values() for grid in kept) < _ROWS_KEPT:
                    self._kept[page.id] = grids
            yield from ((page, grid) for grid in grids)

    def answer(self, topic: str) -> None:
        """Enters the total, count, change or ranking that a question asks of a table of records."""
        rejected = {withdrawal.claim.claim_text for withdrawal in self.ws.withdrawn}
        question = self.ws.brief.question
        # "…and how did it change?" names no rows or column, so the question's other parts do.
        for page, selection in self._selections(topic if _matter(topic) else f"{topic} {question}", 1):
            is_a_sum = selection.grid.is_ledger or Statement(topic, selection.labels).asked() != "total"
            if is_a_sum and _is_about(selection, topic if _matter(topic) else question, page):
                for working in asked_of(selection, topic, question):
                    if worded(working) not in rejected:
                        add_working(self.ws, page, working, "code", topic)

    def bearing_on(self, sentence: str) -> tuple[list[tuple[Page, Working]], bool]:
        """A working for each figure that a table speaks to, and whether they all bear the sentence out."""
        tried = [self._worked(page, selection, sentence) for page, selection in self._selections(sentence)]
        return next((found for found in tried if found[1]), next((f for f in tried if f[0]), ([], False)))

    def _selections(self, text: str, most: int = _TABLES_TRIED) -> list[tuple[Page, Selection]]:
        """The tables whose labels the words fit best. One company's table does not speak for another."""
        named = {subject for subject in self.ws.subjects if set(stems(subject)) <= set(stems(text))}
        fitting = (
            (page, selection)
            for page, grid in self._grids()
            if not (named and page.owners and named.isdisjoint(page.owners))
            and (selection := Selection(grid, text)).headings
            and (selection.fit or grid.is_ledger)
        )
        selections = heapq.nlargest(most, fitting, key=lambda pair: pair[1].fit)
        return [pair for pair in selections if pair[1].fit >= selections[0][1].fit - 1]

    def _worked(
        self, page: Page, selection: Selection, sentence: str
    ) -> tuple[list[tuple[Page, Working]], bool]:
        statement = Statement(sentence, selection.labels)
        found = [_for_figure(selection, statement, figure) for figure in statement.figures]
        if statement.place and selection.names_rows:
            found += [(rank, True) for rank in workings(selection, "rank", statement.periods)]
        elif not found and statement.direction and selection.names_rows and statement.periods:
            found.append((next(workings(selection, "difference", statement.periods), None), True))
        agrees = bool(found) and all(agreed for _, agreed in found)
        if not agrees and not _is_about(selection, sentence, page):
            found = [pair for pair in found if pair[1]]
        return [(page, working) for working, _ in found if working], agrees


def answer_from_tables(tools: Tools) -> None:
    tables = Tables(tools)
    for topic in tools.ws.topics:
        tables.answer(topic)


def gives_its_figures(sentence: str, prose: list[str]) -> bool:
    """Whether prose has every figure of the sentence, which is then checked against that."""
    given = [figure for text in prose for figure in find_quantities(text)]
    figures = Statement(sentence).figures
    return all(any(map(figure.same_amount, given)) for figure in figures) if figures else bool(prose)


def _for_figure(selection: Selection, statement: Statement, figure: Quantity) -> tuple[Working | None, bool]:
    """The working that gives the figure or, failing that, the likeliest."""
    likeliest = None
    for operation in statement.operations(figure):
        own = statement.period_of(figure) if operation not in ("difference", "change") else None
        is_alone = len(statement.figures) == 1
        periods = [own] if own and (operation == "cell" or not is_alone) else statement.periods
        if operation == "cell" and is_alone and len(statement.periods) > 1 and not statement.compares:
            continue
        tried = workings(selection, operation, periods)
        if statement.averages and operation in ("difference", "change"):
            tried = chain(between_averages(selection, operation, periods), tried)
        for working in islice(tried, _WORKINGS_TRIED):
            if working.worked and statement.states(figure, working.worked):
                return working, True
            likeliest = likeliest or working
    return likeliest, False


def _matter(text: str) -> set[str]:
    """The stems that say what is counted."""
    return {word for word in set(stems(Statement(text).plain)) - WORDS_OF_WORKING if not word[0].isdigit()}


def _is_about(selection: Selection, text: str, page: Page) -> bool:
    """Whether the table's words are much of what the text says, so that it is the table to go by."""
    grid, said = selection.grid, _matter(text)
    own = set(
        stems(f"{selection.labels} {page.title} {page.url} {' '.join(page.owners)} {grid.rows[0].scope}")
    )
    own |= {word for name, _ in grid.names for word in label_stems(name)}
    own |= {word for name in grid.columns if grid.is_ledger for word in label_stems(name)}
    own |= MONEY if own & MONEY and grid.is_ledger else set()
    if (
        any(set(stems(mention.name)).isdisjoint(own) for mention in mentions_in(text))
        and not selection.names_rows
    ):
        return False
    return len(said & own) >= max(1, len(said) * (0.25 if grid.is_ledger else 0.5))

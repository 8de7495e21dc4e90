"""Hearing every document's answer, so that one which words it poorly is not outranked into silence."""

from dataclasses import replace

from common.english.tokens import words
from common.local_models.answers import find_answers
from research.conflicts.answers import SHORT_PASSAGE, is_answered, may_answer
from research.evidence.quotes import Quote
from research.evidence.ranking import Match
from research.evidence.records import was_withdrawn
from research.rounds.tools import Tools
from research.workspace.state import Page

_DOCUMENTS = 5
_FEW_SENTENCES = 8


def with_each_answer(
    tools: Tools, subject: str, query: str, matches: list[Match], pages: list[Page]
) -> list[Match]:
    """Marks the sentence that the answer model points at in each document's likeliest paragraph.

    A doubtful answer counts only beside another document's sure one, which it may dispute.
    """
    question = tools.question(query, subject)
    if not question.has_short_answer or (subject and tools.speaks(subject)):
        return matches
    best = {match.quote.page.id: match.quote for match in reversed(matches)}
    order = dict.fromkeys([*(match.quote.page.id for match in matches), *(page.id for page in pages)])
    by_id = {page.id: page for page in pages}
    paragraphs = []
    for page in [by_id[key] for key in order if key in by_id][:_DOCUMENTS]:
        sentences = tools.searchable(page, query)
        likeliest = best.get(page.id) or (sentences[-1] if 0 < len(sentences) <= _FEW_SENTENCES else None)
        if (
            likeliest
            and len(likeliest.passage.full_text) <= SHORT_PASSAGE
            and likeliest.passage.anchor.row is None
        ):
            paragraphs.append([quote for quote in sentences if quote.passage is likeliest.passage])
    spans = find_answers([(question.text, own[0].passage.full_text) for own in paragraphs], tools.answers)
    if not is_answered(question, [span.margin for span in spans]):
        return matches
    found = {match.quote: match for match in matches}
    for own, span in zip(paragraphs, spans, strict=True):
        passage = own[0].passage
        start = span.start - (len(passage.full_text) - len(passage.text))
        quote = next((q for q in own if start >= 0 and start < q.spans[q.last][1]), None)
        if (
            quote
            and may_answer(question.text, passage.full_text, span.margin, tools.answers)
            and _may_be_cited(tools, quote, subject)
        ):
            found[quote] = replace(
                found.get(quote) or Match(quote, matches[-1].score if matches else 0), margin=span.margin
            )
    return list(found.values())


def _may_be_cited(tools: Tools, quote: Quote, subject: str) -> bool:
    credited = not subject or subject in quote.subjects
    is_statement = len(words(quote.text)) > 1 and not quote.text.endswith("?")
    return credited and is_statement and not was_withdrawn(tools.ws, quote, subject)

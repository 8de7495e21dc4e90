"""Hearing every document's answer, so that one which words it poorly is not outranked into silence."""

from dataclasses import replace

from common.english.questions import Question
from common.english.tokens import words
from common.local_models.answers import find_answers
from research.conflicts.answers import SHORT_PASSAGE, is_answered, may_answer
from research.evidence.quotes import Quote
from research.evidence.ranking import Match
from research.evidence.records import was_withdrawn
from research.rounds.local.grading import is_of_another_kind
from research.rounds.tools import Tools
from research.sources.kinds import NEWS
from research.workspace.state import Page

_DOCUMENTS = 5
_FEW_SENTENCES = 8
_PARAGRAPHS_OF_NEWS = 8
_SURE = 3.0


def with_each_answer(
    tools: Tools, subject: str, query: str, matches: list[Match], pages: list[Page]
) -> list[Match]:
    """Marks the sentence that the answer model points at in each document's likeliest paragraph.

    A doubtful answer counts only beside another document's sure one, which it may dispute.
    """
    question = tools.question(query, subject)
    if not question.has_short_answer or (subject and tools.speaks(subject)):
        return matches
    order = dict.fromkeys([*(match.quote.page.id for match in matches), *(page.id for page in pages)])
    by_id = {page.id: page for page in pages}
    paragraphs, spans = [], []
    for page in [by_id[key] for key in order if key in by_id][:_DOCUMENTS]:
        likely = _likeliest(tools, page, query, matches, question)
        read = find_answers([(question.text, own[0].passage.full_text) for own in likely], tools.answers)
        surest = max(read, key=lambda span: span.margin, default=None)
        for own, span in zip(likely, read, strict=True):
            if own is likely[0] or (span is surest and span.margin >= _SURE):
                paragraphs.append(own)
                spans.append(span)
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
            and not is_of_another_kind(question, quote, passage.full_text[span.start : span.end])
            and _may_be_cited(tools, quote, subject)
        ):
            found[quote] = replace(
                found.get(quote) or Match(quote, matches[-1].score if matches else 0), margin=span.margin
            )
    return list(found.values())


def _likeliest(
    tools: Tools, page: Page, query: str, matches: list[Match], question: Question
) -> list[list[Quote]]:
    """Paragraphs, as their sentences. Of news, several: all of a report is on its matter, and ranks alike."""
    sentences = tools.searchable(page, query)
    ranked = [match.quote for match in matches if match.quote.page.id == page.id]
    ranked = ranked or sentences[-1:] * (len(sentences) <= _FEW_SENTENCES)
    most = 1
    if page.source_type == NEWS and question.is_pointed:
        ranked, most = ranked + sentences, _PARAGRAPHS_OF_NEWS
    passages = list({quote.passage.id: quote.passage for quote in ranked}.values())[:most]
    return [
        [quote for quote in sentences if quote.passage is passage]
        for passage in passages
        if len(passage.full_text) <= SHORT_PASSAGE and passage.anchor.row is None
    ]


def _may_be_cited(tools: Tools, quote: Quote, subject: str) -> bool:
    credited = not subject or subject in quote.subjects
    is_statement = len(words(quote.text)) > 1 and not quote.text.endswith("?")
    return credited and is_statement and not was_withdrawn(tools.ws, quote, subject)

"""In a hearing the question has the reporter's words, and the reply has the news."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from common.english.questions import Question
from common.english.tokens import content_words
from research.evidence.index import Index
from research.evidence.quotes import Quote
from research.evidence.ranking import Match, as_read
from research.rounds.tools import Tools

_QUESTIONS_READ, _QUESTIONS_FOLLOWED = 8, 2
_PUTS_IT = -2
"""A logit of the ranking model."""
_TURNS_AHEAD = 3
_SENTENCES = 6
_FEW_WORDS = 4
_FOR_A_LOGIT = 0.5
"""In points of a match's score."""


def with_replies(tools: Tools, subject: str, query: str, matches: list[Match]) -> list[Match]:
    """Where a speaker puts the reporter's question, the best of the reply ranks as that question would."""
    question, index = tools.question(query, subject), tools.index(query)
    put = _questions_like(tools, index, question) if matches else {}
    if not put:
        return matches
    found, top = {match.quote: match for match in matches}, matches[0]
    citable = set(tools.candidates(subject, query, confidential=True))
    for row, logit in put.items():
        if reply := _reply_to(index.quotes[row : row + 200], citable):
            logits = tools.ranker.logits(question.text, list(map(as_read, reply)))
            # Of sentences that the model finds equally far off, the first is the answer.
            place = int(np.argmax(np.array(logits) - np.arange(len(reply)) / 2))
            own = found.get(reply[place]) or Match(reply[place], -np.inf, logits[place])
            score = top.score + _FOR_A_LOGIT * min(logit - max(top.setting, top.logit), 1)
            found[own.quote] = replace(own, score=max(own.score, score), setting=max(own.setting, logit))
    return sorted(found.values(), key=lambda match: -match.score)


def says_little(quote: Quote) -> bool:
    """ "Thank you very much, Chair." """
    return bool(quote.passage.speaker) and len(content_words(quote.text)) < _FEW_WORDS


def _questions_like(tools: Tools, index: Index, question: Question) -> dict[int, float]:
    """By their rows, each with how well it matches."""
    rows = [row for row, quote in enumerate(index.quotes) if quote.passage.speaker and quote.text[-1:] == "?"]
    if not (rows and question.terms):
        return {}
    words, around = index.scores(question.terms)
    read = sorted(rows, key=lambda row: -words[row] - around[row] / 2)[:_QUESTIONS_READ]
    asked = [index.quotes[row] for row in read]
    led_up = [quote.covering(max(quote.first - 1, 0), quote.last).text[-600:] for quote in asked]
    ranked = sorted(zip(tools.ranker.logits(question.text, led_up), read, strict=True), reverse=True)
    return {row: logit for logit, row in ranked[:_QUESTIONS_FOLLOWED] if logit >= _PUTS_IT}


def _reply_to(sentences: list[Quote], citable: set[Quote]) -> list[Quote]:
    """The opening of the next turn that says something, past a "Yes" or the chair's "Minister"."""
    asking = sentences[0]
    turns = groupby((q for q in sentences if q.page is asking.page), lambda quote: quote.passage.speaker)
    for _, (speaker, turn) in zip(range(_TURNS_AHEAD + 1), turns, strict=False):
        said = [quote for quote in turn if quote in citable and not says_little(quote)]
        if said and speaker != asking.passage.speaker and not said[-1].passage.text.endswith("?"):
            return said[:_SENTENCES]
    return []

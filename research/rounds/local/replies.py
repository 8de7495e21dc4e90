"""In a hearing the question has the reporter's words, and the reply has the news."""

from dataclasses import replace
from itertools import groupby

from research.evidence.quotes import Quote
from research.evidence.ranking import Match, as_read
from research.rounds.tools import Tools

_QUESTIONS = 2
_AMONG_THE_BEST = 4
_TURNS_AHEAD = 3
_SENTENCES = 8
_JUST_BEHIND = 0.01


def with_replies(tools: Tools, subject: str, query: str, matches: list[Match]) -> list[Match]:
    """The best sentence of the reply to each leading match that puts a question, ranked just behind it."""
    asking = {m.quote.passage.id: m for m in reversed(matches[:_AMONG_THE_BEST]) if _asks(m.quote)}
    if not asking:
        return matches
    found = {match.quote: match for match in matches}
    citable = set(tools.statements(subject, confidential=True, query=query))
    question = tools.question(query, subject).text
    for asked in sorted(asking.values(), key=lambda match: -match.score)[:_QUESTIONS]:
        reply = _reply_to(asked.quote, tools.searchable(asked.quote.page, query), citable)
        logits = dict(zip(reply, tools.ranker.logits(question, list(map(as_read, reply))), strict=True))
        known = [found[quote] for quote in reply if quote in found]
        if best := max(known, key=lambda match: match.score, default=None):
            quote = best.quote
        elif logits:
            quote = max(logits, key=logits.__getitem__)
        else:
            continue
        own = best or Match(quote, asked.score - _JUST_BEHIND, logits[quote])
        found[quote] = replace(
            own,
            score=max(own.score, asked.score - _JUST_BEHIND),
            setting=max(own.setting, asked.setting, asked.logit),
            replies=True,
        )
    return sorted(found.values(), key=lambda match: -match.score)


def _asks(quote: Quote) -> bool:
    return bool(quote.passage.speaker) and any(
        quote.sentence(index).endswith("?") for index in range(len(quote.spans))[-2:]
    )


def _reply_to(question: Quote, sentences: list[Quote], citable: set[Quote]) -> list[Quote]:
    """The opening of the next turn that says something, past a "Yes" or the chair's "Minister"."""
    start = next(row for row, quote in enumerate(sentences) if quote.passage is question.passage)
    turns = groupby(sentences[start : start + 200], lambda quote: quote.passage.speaker)
    for _, (speaker, turn) in zip(range(_TURNS_AHEAD + 1), turns, strict=False):
        said = [quote for quote in turn if quote in citable]
        if speaker != question.passage.speaker and len(said) > 1 and not _asks(said[-1]):
            return said[:_SENTENCES]
    return []

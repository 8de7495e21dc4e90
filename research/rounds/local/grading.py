"""Telling an answer from a mention, and saying what a mention leaves out."""

from dataclasses import dataclass

from common.english.names import names, same_name, surname, without_names
from common.english.questions import Question, asks_for_response, derive_topics, leans_on_main_question
from common.english.tokens import WORD, stem
from common.local_models.answers import find_answers
from research.evidence.index import Index
from research.evidence.meanings import NEAR_MEANING, SAME_MEANING
from research.evidence.quotes import Quote, completed
from research.evidence.ranking import UNREAD, Match, as_read
from research.evidence.records import Proposal
from research.rounds.responses import speaks_in_response
from research.rounds.tools import Tools
from research.sources.kinds import NEWS

NO_ANSWER = -15.0
"""About the lowest margin that the answer model gives."""

# Logits of the ranking model: one at which it seldom errs, and one below which it is seldom wrong.
_SURE, _POSSIBLE = 3, -4
_SAME_OCCASION, _NEAR_OCCASION = 0.5, 0.3
MAY_NOT_ANSWER = "The passage touches on the question without settling it."


@dataclass(frozen=True)
class Verdict:
    answers: bool
    bears_on_it: bool
    names_the_thing: bool = False
    limitation: str = ""


def query_for(tools: Tools, topic: str) -> str:
    """A sub-question that is unclear alone borrows the main one's key word."""
    key = _borrowed(tools, topic)
    return f"{topic} {key}" if key else topic


def margins(tools: Tools, question: Question, matches: list[Match]) -> list[float]:
    """How surely the answer model finds an answer in each. It is spared those that cannot hold one."""
    worth = [m for m in matches if max(m.logit, m.setting) >= _POSSIBLE - 2 * question.is_pointed]
    if question.is_open or not worth:
        return [NO_ANSWER] * len(matches)
    texts = [as_read(completed(match.quote)) for match in worth]
    spans = find_answers([(question.text, text) for text in texts], tools.answers)
    found = {}
    for match, text, span in zip(worth, texts, spans, strict=True):
        # An answer in the heading would make an answer of every sentence under it.
        said, quote = text[span.start : span.end], match.quote
        is_the_headings = (
            question.is_pointed and said in quote.heading and said not in completed(quote).full_text
        )
        is_none = is_the_headings or is_of_another_kind(question, quote, said)
        found[quote] = min(span.margin, _POSSIBLE - 1) if is_none else span.margin
    return [found.get(match.quote, NO_ANSWER) for match in matches]


def is_of_another_kind(question: Question, quote: Quote, said: str) -> bool:
    """Judged in news alone: a table or a speaker may give a figure beside the words that are pointed at."""
    return quote.page.source_type == NEWS and not question.admits(said)


def judge(tools: Tools, subject: str, topic: str, match: Match) -> Verdict:
    quote, query = match.quote, query_for(tools, topic)
    question, index, meanings = tools.question(query, subject), tools.index(query), tools.ranker.meanings
    if subject and asks_for_response(topic) and speaks_in_response(tools, quote, subject):
        return Verdict(answers=True, bears_on_it=True)
    borrowed = _borrowed(tools, topic)
    elsewhere = borrowed and (pages := index.pages_with(borrowed)) and quote.page.id not in pages
    if elsewhere or _is_about_another(tools, index, quote, subject):
        return Verdict(answers=False, bears_on_it=False, limitation=MAY_NOT_ANSWER)

    if match.margin is not None and match.margin >= 0:
        return Verdict(answers=True, bears_on_it=True, names_the_thing=True)

    text = as_read(completed(quote))
    around = f"{text} {index.text_around(quote)}" if quote.passage.speaker else text
    focus, key = index.focus(question), index.key(question)
    names_it = not focus or meanings.closeness(focus, around) >= NEAR_MEANING
    has_key = bool(key) and meanings.closeness(key, around) >= NEAR_MEANING
    in_circumstance = not question.circumstance or match.occasion >= _SAME_OCCASION
    strength = max(match.logit, match.setting if quote.passage.speaker else UNREAD)
    complete = strength >= _SURE or (strength >= _POSSIBLE and names_it and has_key and in_circumstance)
    as_others_answer = match.typical >= 0.7 - 0.15 * has_key and match.likeness >= 0.55 - 0.07 * has_key
    complete |= as_others_answer and names_it and in_circumstance
    if question.is_pointed or not complete:
        [margin] = margins(tools, question, [match])
        answered = (
            margin >= (0 if names_it or match.logit >= 0 else _SURE) and match.logit >= _POSSIBLE - margin / 2
        )
        complete = answered or (complete and (margin >= _POSSIBLE or quote.passage.anchor.row is not None))
    if complete and not _only_puts_the_question(quote, question, subject):
        return Verdict(answers=True, bears_on_it=True, names_the_thing=True)

    says_as_others_do = match.likeness >= 0.38 and match.typical >= 0.42
    bears_on_it = (
        complete
        or strength >= _POSSIBLE / 2
        or (match.setting >= _POSSIBLE and match.likeness >= 0.4 and quote.passage.anchor.page is not None)
        or (match.margin is not None and (has_key or question.is_pointed))
        or (names_it and has_key and (match.likeness >= 0.3 or strength >= _POSSIBLE))
        or (match.occasion >= _NEAR_OCCASION and (says_as_others_do or match.likeness >= 0.42))
        or (bool(question.circumstance) and match.likeness >= 0.38 and match.typical >= 0.45)
    )
    as_asked = next((word for word in WORD.findall(question.text)[1:] if word.casefold() == focus), focus)
    faults = [f"does not mention {as_asked}"] * (not names_it and not _in_context(tools, quote, focus))
    if match.occasion < _NEAR_OCCASION and not in_circumstance:
        faults.append(f"does not say outright what happens {question.circumstance}")
    limitation = f"The passage {' and '.join(faults)}." if faults else MAY_NOT_ANSWER
    return Verdict(False, bears_on_it, bool(focus) and names_it, limitation)


def grade(tools: Tools, subject: str, topic: str, quote: Quote) -> Proposal:
    """A claim of a passage that no search chose: direct if it answers the question, and otherwise partial."""
    question, text = tools.question(query_for(tools, topic), subject), as_read(quote)
    [logit], [occasion] = tools.ranker.logits(question.text, [text]), tools.ranker.occasions(question, [text])
    match = Match(
        quote, 0, logit, likeness=tools.ranker.meanings.similarity(question.text, text), occasion=occasion
    )
    return proposed(subject, topic, quote, judge(tools, subject, topic, match))


def proposed(subject: str, topic: str, quote: Quote, verdict: Verdict) -> Proposal:
    return Proposal(
        subject, topic, [quote], "direct" if verdict.answers else "partial", limitation=verdict.limitation
    )


def _borrowed(tools: Tools, topic: str) -> str:
    ws = tools.ws
    if not leans_on_main_question(topic, ws.brief.question) or asks_for_response(topic):
        return ""
    main = without_names(derive_topics(ws.brief.question)[0], ws.subjects, "they")
    question, index = tools.question(main, next(iter(ws.subjects), "")), tools.index(topic)
    key = index.focus(question) or index.key(question)
    return "" if not key or stem(key) in map(stem, tools.question(topic, "").terms) else key


def _only_puts_the_question(quote: Quote, question: Question, subject: str) -> bool:
    """A questioner's preamble is no answer, unless they or the discussion are what is asked about."""
    asks = bool(quote.passage.speaker) and quote.passage.text.endswith("?")
    return asks and not (question.is_open or same_name(quote.passage.speaker, subject))


def _in_context(tools: Tools, quote: Quote, word: str) -> bool:
    """A reader who sees the word in the same paragraph would not believe that the passage lacks it."""
    return tools.ranker.meanings.closeness(word, quote.passage.full_text[:2000]) >= SAME_MEANING


def _is_about_another(tools: Tools, index: Index, quote: Quote, subject: str) -> bool:
    """Whether its document never names the subject, where others do: one of several notices on a form."""
    if not subject or subject in quote.page.owners or not (named := index.pages_with(surname(subject))):
        return False
    return quote.page.id not in named and not tools.speaks(subject) and not names(quote.page.title, subject)

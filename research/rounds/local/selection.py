"""Choosing a subject's few claims from its ranked sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from common.english.lexicon import phrases
from common.english.questions import asks_for_response
from research.evidence.quotes import MAX_EXCERPT, Quote, completed, dangles
from research.evidence.ranking import Match, as_read, page_of
from research.evidence.records import Proposal, was_withdrawn
from research.evidence.repeats import says_the_same
from research.reading.scope import scope_at
from research.rounds.local.contrary import find_exception
from research.rounds.local.each_document import with_each_answer
from research.rounds.local.forms import what_differs
from research.rounds.local.grading import MAY_NOT_ANSWER, Verdict, grade, judge, margins, proposed, query_for
from research.rounds.local.replies import says_little, with_replies
from research.rounds.responses import responses_of, speaks_for
from research.rounds.tools import Tools
from research.sources.choice import standing
from research.sources.kinds import speaks_for_itself
from research.workspace.state import Page, Workspace

Found = dict[str, list[Match]]
"""One subject's matches, by the sub-question that they bear on."""

# In points of a match's score.
_BEHIND_THE_BEST = 5.5
BEHIND_IN_TALK = 3.5
_FOR_AN_ANSWER = 0.15
_FOR_STANDING = 1.5
_SAME_PAGE = 1.2
_SAME_DOCUMENT = 0.6

_LESS_OF_THE_QUESTION = 0.25
_READ_FOR_ANSWERS = 8
_JUDGED = 12
_A_TOPIC_IN_COMPARISONS = 4
_MENTIONS_IN_A_REPORT = 3
_ANNOUNCES = phrases(r"(?:two|three|four|five|several) (?:\w+ ){0,2}\w+s")
_COUNTS_OFF = phrases(
    "first(?:ly)?, second(?:ly)?, third(?:ly)?, fourth, one is, another, the other, finally"
)


@dataclass(frozen=True)
class Candidate:
    topic: str
    match: Match
    verdict: Verdict


def find_matches(
    tools: Tools, subjects: list[str], topics: list[str], only: Sequence[Page] = ()
) -> dict[str, Found]:
    """Searches every captured document, confidential ones too, for each sub-question."""
    found: dict[str, Found] = {subject: {} for subject in subjects}
    for topic in topics:
        tools.kit.report(f"Looking for passages on: {topic[:80]}")
        query = query_for(tools, topic)
        ranked = tools.search_documents(subjects, query, topic, confidential=True, only=only)
        for subject, matches in ranked.items():
            if tools.question(query, subject).is_open:
                matches = [match for match in matches if not says_little(match.quote)] or matches
            matches = _answers_first(tools, subject, query, matches)
            pages = [page for page in only or tools.pages_in_use() if page.bears_on(subject)]
            matches = with_each_answer(
                tools, subject, query, [m for m in matches if not _is_blank_form(m.quote)], pages
            )
            matches = with_replies(tools, subject, query, matches)
            if subject and not only and asks_for_response(topic):
                matches = _responses_first(tools, subject, matches)
            found[subject][topic] = matches
            if not only:
                tools.matches[subject, topic] = matches
    return found


def add_main_question(tools: Tools, found: dict[str, Found]) -> None:
    """Sub-questions may miss what the main question would find. Each such passage joins the nearest."""
    question, topics = tools.ws.brief.question, tools.ws.topics
    if not tools.ws.brief.sub_questions or question in topics:
        return
    meanings = tools.ranker.meanings
    for subject, matches in tools.search_documents(list(found), question, confidential=True).items():
        for match in matches[:2]:
            nearness = meanings.of(topics) @ meanings.of([match.quote.full_text])[0]
            own = found[subject][topics[int(nearness.argmax())]]
            if nearness.max() >= 0.3 and judge(tools, subject, question, match).bears_on_it:
                # Scores mean nothing outside their own search.
                own.insert(1, replace(match, score=own[0].score if own else 0))


def choose(tools: Tools, subject: str, found: Found, held: list[str], room: int) -> list[Proposal]:
    """Up to `room` claims that add to the excerpts `held`, the sub-questions taking turns."""
    chosen: list[Proposal] = []
    most = _A_TOPIC_IN_COMPARISONS if is_comparison(tools.ws) else room
    columns = [worth_citing(tools, subject, topic, matches) for topic, matches in found.items()]
    for candidate in (candidate for turn in zip_longest(*columns) for candidate in turn if candidate):
        excerpt = _excerpt(tools.ws, subject, candidate.match.quote)
        twin = next((p for p in chosen if _joins(p.quotes[0], excerpt)), None)
        twin = twin or next((p for p in chosen if _repeats(p.quotes[0], excerpt)), None)
        if twin:
            _merge(twin, candidate, excerpt)
        elif (
            len(chosen) < room
            and sum(proposal.topic == candidate.topic for proposal in chosen) < most
            and not any(says_the_same(excerpt.text, text) for text in held)
        ):
            chosen.append(proposed(subject, candidate.topic, excerpt, candidate.verdict))
    pages = {match.quote.page.id for matches in found.values() for match in matches}
    if chosen and not any(proposal.support == "direct" for proposal in chosen):
        filled_in = [
            q for q in what_differs(tools, subject, pages) if not any(q.text in text for text in held)
        ]
        fresh = [q for q in filled_in if not any(q.overlaps(proposal.quotes[0]) for proposal in chosen)]
        topic = chosen[0].topic
        chosen = [*(grade(tools, subject, topic, quote) for quote in fresh), *chosen][:room]
    if contrary := find_exception(tools, subject, chosen, pages, held):
        rule, quote = contrary
        if len(chosen) >= room > 1:
            chosen.remove(next(proposal for proposal in reversed(chosen) if proposal is not rule))
        if len(chosen) < room:
            excerpt = _excerpt(tools.ws, subject, quote)
            chosen.insert(chosen.index(rule) + 1, grade(tools, subject, rule.topic, excerpt))
    return chosen


def is_comparison(ws: Workspace) -> bool:
    return sum(any(page.bears_on(row) for page in ws.pages) for row in ws.rows) > 2


def is_in_a_report(quote: Quote) -> bool:
    """A document with pages, other than a transcript or a party's own rules."""
    return bool(page_of(quote)) and not speaks_for_itself(quote.page.source_type)


def worth_citing(tools: Tools, subject: str, topic: str, matches: list[Match]) -> list[Candidate]:
    """Those that bear on the question nearly as well as the best does, answers first."""
    firsts = {match.quote.page.id: match for match in reversed(matches)}.values()
    near = [
        match
        for match in _varied(subject, matches)
        if match.score >= _least(match, matches[0])
        or match.margin is not None
        or (match.logit >= 0 and match in firsts)
    ]
    # Each document's own answer comes before anybody's second.
    near[1:] = sorted(near[1:], key=lambda match: (match.margin or 0) <= 0)
    judged = (Candidate(topic, match, judge(tools, subject, topic, match)) for match in near[:_JUDGED])
    kept = _fullest_answers(tools, subject, [c for c in judged if c.verdict.bears_on_it])
    answers = [candidate for candidate in kept if candidate.verdict.answers]
    if tables := {_table_of(c.match.quote) for c in answers if c.match.quote.passage.anchor.row is not None}:
        # Beside the row that answers, the others are of other things.
        kept = [c for c in kept if c.verdict.answers or _table_of(c.match.quote) not in tables]
    if (answers and tools.question(topic, subject).is_pointed) or len(answers) >= _A_TOPIC_IN_COMPARISONS:
        # The answer model can be sure of a wrong passage, where the ranking model prefers the right one.
        preferred = max(0, *(c.match.logit for c in answers))
        others = [c for c in kept if c not in answers]
        return answers + [c for c in others if c.match.margin is not None or c.match.logit > preferred]
    mentions = [c for c in kept if not c.verdict.answers and (c.match.margin or not dangles(c.match.quote))]
    # Of passages that fall short, the best that at least names the thing is not crowded out.
    naming = [c for c in mentions if c.verdict.names_the_thing][:2]
    best = [c for c in mentions if c not in naming]
    mixed = [c for turn in zip_longest(best[::2], naming, best[1::2]) for c in turn if c]
    # A long report's other pages are offered as leads.
    paged = [c for c in mixed if is_in_a_report(c.match.quote)]
    return answers + [c for c in mixed if c not in paged[_MENTIONS_IN_A_REPORT:]]


def _least(match: Match, best: Match) -> float:
    is_talk = match.quote.passage.speaker and match.quote.page is best.quote.page
    return best.score - (BEHIND_IN_TALK if is_talk else _BEHIND_THE_BEST)


def _fullest_answers(tools: Tools, subject: str, candidates: list[Candidate]) -> list[Candidate]:
    """In a report, the models are sure of any row that has the question's years and one of its words."""
    covered = {}
    for candidate in candidates:
        if candidate.verdict.answers and is_in_a_report(quote := candidate.match.quote):
            query = query_for(tools, candidate.topic)
            question = tools.question(query, subject)
            if any(map(str.isdigit, question.terms)):
                covered[quote] = tools.index(query).covers(question, as_read(completed(quote)))
    enough = max(covered.values(), default=0) - _LESS_OF_THE_QUESTION
    mention = Verdict(answers=False, bears_on_it=True, limitation=MAY_NOT_ANSWER)
    return [c if covered.get(c.match.quote, 1) >= enough else replace(c, verdict=mention) for c in candidates]


def _answers_first(tools: Tools, subject: str, query: str, matches: list[Match]) -> list[Match]:
    """Where a few words would answer, the answer model has a say in the order."""
    question = tools.question(query, subject)
    if not question.is_pointed:
        return matches
    read = matches[: max(_READ_FOR_ANSWERS // len(tools.ws.rows), 3)]
    raised = [
        replace(match, score=match.score + _FOR_AN_ANSWER * min(max(margin + 6, 0), 12))
        for match, margin in zip(read, margins(tools, question, read), strict=True)
    ]
    return sorted(raised + matches[len(read) :], key=lambda match: -match.score)


def _responses_first(tools: Tools, subject: str, matches: list[Match]) -> list[Match]:
    """A denial seldom shares a word with the question that asks for it."""
    responses = responses_of(tools, subject)[:3]
    own = [m for m in matches if m.quote not in responses and speaks_for(m.quote, subject)]
    if not responses:
        return [m for m in matches if m in own or not (own and m.quote.speaker)]
    top = own[0].score if own else 0
    return [Match(quote, top) for quote in responses] + own


def _varied(subject: str, matches: list[Match]) -> Iterator[Match]:
    """Best first, but each one taken makes the next from its document, or its page, count for less."""
    left, taken = list(matches), Counter[object]()

    def merit(match: Match) -> float:
        page, passage = match.quote.page, match.quote.passage
        crowding = _SAME_DOCUMENT * min(taken[page.id], 2)
        if passage.anchor.page and not passage.speaker:
            crowding += _SAME_PAGE * taken[page.id, passage.anchor.page]
        return match.score + _FOR_STANDING * standing(page, subject) - crowding

    while left:
        left.remove(best := max(left, key=merit))
        taken.update([best.quote.page.id, (best.quote.page.id, best.quote.passage.anchor.page)])
        yield best


def _excerpt(ws: Workspace, subject: str, quote: Quote) -> Quote:
    whole = _with_its_items(completed(quote))
    return quote if was_withdrawn(ws, whole, subject) else whole


def _with_its_items(quote: Quote) -> Quote:
    """ "There are three causes" goes on for as long as it counts them off."""
    if not _ANNOUNCES.search(quote.text):
        return quote
    following = range(quote.last + 1, min(quote.last + 8, len(quote.spans)))
    items = [i for i in following if _COUNTS_OFF.search(quote.sentence(i)[:40])]
    longer = [quote.covering(quote.first, last) for last in items]
    return next((excerpt for excerpt in reversed(longer) if len(excerpt.text) <= 1.5 * MAX_EXCERPT), quote)


def _table_of(quote: Quote) -> tuple[str, int | None, bool]:
    return quote.page.id, quote.passage.anchor.table, quote.passage.anchor.row is None


def _is_blank_form(quote: Quote) -> bool:
    return "____" in quote.text


def _repeats(one: Quote, other: Quote) -> bool:
    """The same words are another statement under another scope, or in another mouth."""
    alike = (_scope(one), one.passage.speaker) == (_scope(other), other.passage.speaker)
    rows = one.page.id == other.page.id and other.passage.anchor.row is not None
    return alike and not rows and says_the_same(one.text, other.text)


def _scope(quote: Quote) -> str:
    return scope_at(quote.passage, quote.spans[quote.first][0])


def _joins(one: Quote, other: Quote) -> bool:
    """Whether two excerpts overlap, or one runs on from the other and both are short."""
    if not one.same_passage(other):
        return False
    first, last = min(one.first, other.first), max(one.last, other.last)
    adjacent = last - first == one.last - one.first + other.last - other.first + 1
    short = len(one.covering(first, last).text) <= MAX_EXCERPT // 2
    return one.overlaps(other) or (
        adjacent and short and one.speaker == other.speaker and _scope(one) == _scope(other)
    )


def _merge(proposal: Proposal, candidate: Candidate, excerpt: Quote) -> None:
    quote, verdict = proposal.quotes[0], candidate.verdict
    if _joins(quote, excerpt):
        proposal.quotes = [quote.covering(min(quote.first, excerpt.first), max(quote.last, excerpt.last))]
    if candidate.topic != proposal.topic:
        proposal.also_answers[candidate.topic] = verdict.answers or proposal.also_answers.get(
            candidate.topic, False
        )
    elif verdict.answers:
        proposal.support, proposal.limitation = "direct", ""
    elif proposal.limitation not in ("", verdict.limitation) and proposal.quotes[0].text != quote.text:
        proposal.limitation = MAY_NOT_ANSWER

"""Choosing a subject's few claims from its ranked sentences."""

from collections.abc import Sequence
from itertools import zip_longest

from research.evidence.quotes import MAX_EXCERPT, Quote, completed
from research.evidence.ranking import Match
from research.evidence.records import Proposal, says_the_same, was_withdrawn
from research.local.grading import grade, infer
from research.questions import FACETS, leans_on_main_question
from research.sources.choice import standing
from research.tools import Tools
from research.workspace import CLAIMS_PER_SUBJECT, Page, Workspace

Found = dict[str, list[Match]]
"""One subject's matches, by the sub-question that they bear on."""

_FOR_STANDING = 0.2


def find_matches(
    tools: Tools, subjects: list[str], topics: list[str], only: Sequence[Page] = ()
) -> dict[str, Found]:
    """Searches every captured document, confidential ones too, for each sub-question."""
    found: dict[str, Found] = {subject: {} for subject in subjects}
    for topic in topics:
        if topic not in FACETS:
            tools.kit.report(f"Looking for passages on: {topic[:80]}")
            query = query_for(tools.ws, topic)
            ranked = tools.search_documents(subjects, query, topic, confidential=True, only=only)
            for subject, matches in ranked.items():
                found[subject][topic] = matches
    return found


def add_main_question(tools: Tools, found: dict[str, Found]) -> None:
    """Sub-questions may miss what the main question would find. Each such passage joins the nearest."""
    question, topics = tools.ws.brief.question, [topic for topic in tools.ws.topics if topic not in FACETS]
    if not tools.ws.brief.sub_questions or question in topics or not topics:
        return
    meanings = tools.ranker.meanings
    for subject, matches in tools.search_documents(list(found), question, confidential=True).items():
        for match in matches:
            nearness = meanings.of(topics) @ meanings.of([match.quote.full_text])[0]
            if nearness.max() >= 0.3:
                found[subject][topics[int(nearness.argmax())]].append(match)


def query_for(ws: Workspace, topic: str) -> str:
    return (
        f"{topic} {ws.focus}".strip()
        if leans_on_main_question(topic) and topic != ws.brief.question
        else topic
    )


def choose(tools: Tools, subject: str, found: Found, held: list[str], room: int) -> list[Proposal]:
    """Up to `room` claims that add to the excerpts `held`, the sub-questions taking turns."""
    chosen: list[Proposal] = []
    for topic, quote in _in_turn(subject, found):
        excerpt = _excerpt(tools.ws, subject, quote)
        twin = next((p for p in chosen if _joins(p.quotes[0], excerpt)), None)
        twin = twin or next((p for p in chosen if says_the_same(p.quotes[0].text, excerpt.text)), None)
        if twin:
            chosen[chosen.index(twin)] = _merged(tools, twin, topic, excerpt)
        elif len(chosen) < room and not any(says_the_same(excerpt.text, text) for text in held):
            chosen.append(grade(tools, subject, topic, excerpt))
    if any(proposal.support == "direct" for proposal in chosen if proposal.topic == chosen[0].topic):
        return chosen
    inference = next(filter(None, (infer(tools, proposal) for proposal in chosen[:2])), None)
    if inference and (len(chosen) < room or room == CLAIMS_PER_SUBJECT):
        return [*chosen[: room - 1], inference]
    return chosen


def _in_turn(subject: str, found: Found) -> list[tuple[str, Quote]]:
    def merit(match: Match) -> float:
        return match.score + _FOR_STANDING * standing(match.quote.page, subject)

    columns = [
        [(merit(match), topic, match.quote) for match in sorted(matches, key=merit, reverse=True)]
        for topic, matches in found.items()
    ]
    turns = (sorted(filter(None, turn), key=lambda entry: -entry[0]) for turn in zip_longest(*columns))
    return [(topic, quote) for turn in turns for _, topic, quote in turn]


def _excerpt(ws: Workspace, subject: str, quote: Quote) -> Quote:
    whole = completed(quote)
    return quote if was_withdrawn(ws, whole, subject) else whole


def _joins(one: Quote, other: Quote) -> bool:
    """Whether two excerpts overlap, or are neighbours short enough to be read as one."""
    if not one.same_passage(other):
        return False
    first, last = min(one.first, other.first), max(one.last, other.last)
    adjacent = one.last + 1 == other.first or other.last + 1 == one.first
    return one.overlaps(other) or (adjacent and len(one.covering(first, last).text) <= MAX_EXCERPT // 2)


def _merged(tools: Tools, proposal: Proposal, topic: str, excerpt: Quote) -> Proposal:
    quote = proposal.quotes[0]
    if _joins(quote, excerpt):
        quote = quote.covering(min(quote.first, excerpt.first), max(quote.last, excerpt.last))
    merged = grade(tools, proposal.subject, proposal.topic, quote)
    merged.also_answers = proposal.also_answers | merged.also_answers
    if topic != proposal.topic:
        merged.also_answers[topic] = grade(tools, proposal.subject, topic, quote).support == "direct"
    return merged

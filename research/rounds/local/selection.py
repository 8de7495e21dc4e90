"""Choosing a subject's few claims from its ranked sentences."""

from collections.abc import Sequence
from itertools import zip_longest

from common.english.quantities import find_quantities
from common.english.tokens import words
from research.evidence.keywords import Keywords
from research.evidence.meanings import NEAR_MEANING
from research.evidence.quotes import MAX_EXCERPT, Quote, completed, dangles, gives_figure, is_whole
from research.evidence.ranking import Match
from research.evidence.records import Proposal, says_the_same, was_withdrawn
from research.rounds.local.contrary import find_exception
from research.rounds.local.grading import grade, infer
from research.rounds.questions import BROAD_WORDS, FACETS, leans_on_main_question
from research.rounds.tools import Tools
from research.sources.choice import standing
from research.workspace.state import Page, Workspace

Found = dict[str, list[Match]]
"""One subject's matches, by the sub-question that they bear on."""

_FOR_STANDING = 0.1
_BEHIND_THE_BEST = 0.25
_FOR_BACKGROUND = 0.1
_LONGEST_BACKGROUND = 450
_DIRECT_A_TOPIC = 4
_PARTIAL_A_SECTION = 2
_PARTIAL_A_TOPIC = 5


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
                on_both = [m for m in matches if query == topic or _bears_on_both(tools, topic, m.quote)]
                found[subject][topic] = _worth_citing(on_both)
    return found


def _bears_on_both(tools: Tools, topic: str, quote: Quote) -> bool:
    """A sub-question that borrows the main one's word is not answered by a passage on either alone."""
    keywords, whole = tools.keywords(topic), completed(quote)
    own = [word for word in keywords.question.terms if word not in BROAD_WORDS]
    asked = not own or any(keywords.coverage(quote, [word]) >= NEAR_MEANING for word in own)
    text = f"{whole.heading} {whole.full_text}"
    wider = tools.keywords(tools.ws.brief.question).uses_wider_term(text)
    return asked and (wider or tools.ranker.meanings.closeness(tools.ws.focus, text) >= 0.5)


def add_main_question(tools: Tools, found: dict[str, Found]) -> None:
    """Sub-questions may miss what the main question would find. Each such passage joins the nearest."""
    question, topics = tools.ws.brief.question, [topic for topic in tools.ws.topics if topic not in FACETS]
    if not tools.ws.brief.sub_questions or question in topics or not topics:
        return
    meanings = tools.ranker.meanings
    for subject, matches in tools.search_documents(list(found), question, confidential=True).items():
        for match in _worth_citing(matches):
            nearness = meanings.of(topics) @ meanings.of([match.quote.full_text])[0]
            if nearness.max() >= 0.3:
                found[subject][topics[int(nearness.argmax())]].append(match)


def query_for(ws: Workspace, topic: str) -> str:
    borrows = leans_on_main_question(topic) and topic != ws.brief.question and ws.focus not in words(topic)
    return f"{topic} {ws.focus}".strip() if borrows else topic


def choose(tools: Tools, subject: str, found: Found, held: list[str], room: int) -> list[Proposal]:
    """Up to `room` claims that add to the excerpts `held`, the sub-questions taking turns."""
    chosen: list[Proposal] = []
    foreground = {t: _without_background(matches, tools.keywords(t)) for t, matches in found.items()}
    for topic, quote in _in_turn(subject, foreground):
        excerpt = _excerpt(tools.ws, subject, quote)
        twin = next((p for p in chosen if _joins(p.quotes[0], excerpt)), None)
        twin = twin or next((p for p in chosen if says_the_same(p.quotes[0].text, excerpt.text)), None)
        if twin:
            chosen[chosen.index(twin)] = _merged(tools, twin, topic, excerpt)
        elif len(chosen) < room and not any(says_the_same(excerpt.text, text) for text in held):
            proposal = grade(tools, subject, topic, excerpt)
            if not _is_padding(proposal, chosen, len(found), alone=len(tools.ws.rows) == 1):
                chosen.append(proposal)
    if contrary := find_exception(chosen, [quote for _, quote in _in_turn(subject, found)], held):
        absolute, quote = contrary
        exception = grade(tools, subject, absolute.topic, _excerpt(tools.ws, subject, quote))
        if len(chosen) >= room > 1:
            chosen.remove(next(proposal for proposal in reversed(chosen) if proposal is not absolute))
        if len(chosen) < room:
            chosen.insert(chosen.index(absolute) + 1, exception)
    return _in_reading_order(_with_inference(tools, chosen, room))


def _is_padding(proposal: Proposal, chosen: list[Proposal], topics: int, *, alone: bool) -> bool:
    """A few passages show what a document says. More, or more partial ones of a section, only fill space."""
    quote, rivals = proposal.quotes[0], [other for other in chosen if other.topic == proposal.topic]
    sections = [(other.quotes[0].page.id, other.quotes[0].heading) for other in rivals]
    neighbours = sections.count((quote.page.id, quote.heading)) if quote.heading and quote.page.owners else 0
    if quote.text.isupper() and len(rivals) >= 2:
        return True
    if proposal.support == "direct":
        return len(rivals) >= _DIRECT_A_TOPIC - (topics > 1) + 2 * alone
    if sum(other.support == "direct" for other in rivals) >= 2 or any(
        _repeats(quote, o.quotes[0]) for o in rivals
    ):
        return True
    return neighbours >= _PARTIAL_A_SECTION or len(rivals) >= (_PARTIAL_A_TOPIC if is_whole(quote) else 1)


def _repeats(quote: Quote, other: Quote) -> bool:
    """Whether it only gives again the figures that its document has given already."""
    these, those = ({(q.value, q.unit) for q in find_quantities(x.text) if q.unit} for x in (quote, other))
    return (
        quote.page.id == other.page.id
        and bool(these)
        and these <= those
        and len(quote.text) < len(other.text)
    )


def _in_reading_order(chosen: list[Proposal]) -> list[Proposal]:
    """Claims from one paragraph change places so that its rule comes before its details."""

    def paragraph(proposal: Proposal) -> tuple[str, ...]:
        return proposal.quotes[0].page.id, proposal.quotes[0].passage.id, proposal.topic, proposal.support

    waiting: dict[tuple[str, ...], list[Proposal]] = {}
    for proposal in sorted(chosen, key=lambda proposal: -proposal.quotes[0].first):
        waiting.setdefault(paragraph(proposal), []).append(proposal)
    return [waiting[paragraph(proposal)].pop() for proposal in chosen]


def _with_inference(tools: Tools, chosen: list[Proposal], room: int) -> list[Proposal]:
    """Adds one inference, where nothing answers directly and a definition closes the distance."""
    answered = {proposal.topic for proposal in chosen if proposal.support == "direct"}
    inferences = (infer(tools, proposal) for proposal in chosen[:2] if proposal.topic not in answered)
    inference = next(filter(None, inferences), None)
    if inference is None:
        return chosen
    others = [proposal for proposal in chosen if not proposal.quotes[0].overlaps(inference.quotes[1])]
    return [*others, inference] if len(others) < room else chosen


def _worth_citing(matches: list[Match]) -> list[Match]:
    """Those that bear on the question nearly as well as the best does; for want of any, one doubtful one."""
    relevant = [match for match in matches if match.relevant and not match.doubtful]
    if not relevant:
        return sorted((m for m in matches if m.relevant), key=lambda m: -m.score - m.on_matter)[:1]
    return [
        match
        for match in relevant
        if match.score >= relevant[0].score - _BEHIND_THE_BEST - _FOR_BACKGROUND * (not match.in_circumstance)
    ]


def _without_background(matches: list[Match], keywords: Keywords) -> list[Match]:
    """Those on both the question's matter and its circumstance, and a few on its matter alone.

    Of those few, one names the thing asked about, and the others give a figure for a term that may cover it.
    """
    if not keywords.event:
        return matches
    kept = [match for match in matches if match.in_circumstance]
    aside = [
        match
        for match in matches
        if not match.in_circumstance
        and is_whole(match.quote)
        and not dangles(match.quote)
        and len(match.quote.text) <= _LONGEST_BACKGROUND
    ]
    kept += sorted((m for m in aside if m.names_thing), key=lambda match: -match.score - match.on_matter)[:1]
    wider = [m for m in aside if not m.names_thing and (gives_figure(m.quote.text) or m is matches[0])]
    kept += wider[: 1 + keywords.question.asks_for_figure]
    return [match for match in matches if match in kept]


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
    """Whether two excerpts overlap, or the second runs on from the first and both are short."""
    if not one.same_passage(other):
        return False
    first, last = min(one.first, other.first), max(one.last, other.last)
    adjacent = one.last + 1 == other.first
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

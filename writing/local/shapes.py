"""Which shape suits the material: a comparison, a timeline, or who says what."""

import re
from datetime import timedelta

from common.brief import Brief
from common.english.accusations import accusation
from common.english.lexicon import phrases
from common.english.names import surname
from common.english.questions import parse_question
from common.english.wording import mentions
from common.local_models import Cache, rank_pairs
from common.local_models.answers import find_answers
from research.handoff import Claim
from writing.evidence import Evidence, is_news, is_standing, is_transcript
from writing.framing.credits import credit_for
from writing.framing.dates import When, document_date, stated_date
from writing.framing.statements import CELL_BREAK, quotation
from writing.local.answers import best_answer, read_answers
from writing.local.redundancy import dangles
from writing.local.selection import Unit

_LEADS_TRIED = 6
_PARTS_ANSWERED = 3
_ANSWER_COUNTS = 0.5
_STANDING_ALONE = 3.0
_OPENING = 200
_UNRELATED = -2.0
"""Below this, the ranking model's scores do not tell one passage from another."""
_CONTINUES = re.compile(r"\W*(?:But|And|So|Yet|However|Also|Meanwhile|Rather|They|That|These|Those)\b")
_POINTS_BACK = re.compile(r"\b(?:about|of|on|to|with|at) (?:that|those)\b")
_PLACE_COSTS = 0.5
"""Of the ranking model's score, for each place that research put a claim lower."""
_FEWEST_DATES = 3
_ONE_EVENT = timedelta(days=30)
_ASKS_WHAT_IS_ALLEGED = re.compile(
    r"\b(?:is|are|was|were|has|have) .+ (?:accused of|charged with)"
    r"|(?:allegations|accusations|charges) against .+"
)
_ASKS_FOR_A_SEQUENCE = phrases(r"timeline, chronolog\w+, history, sequence, over time, what happened")


def is_comparison(evidence: Evidence) -> bool:
    """Several subjects, each with documents of its own. People who speak of one matter are not compared."""
    claims = evidence.usable
    if len(evidence.subjects) < 2:
        return False
    sources = [evidence.source(claim) for claim in claims]
    spoken = [s for s in sources if is_news(s) or (s.speaker and not is_standing(s))]
    own = [c for c in claims if evidence.publisher(c, evidence.source(c)) == evidence.subject(c) != ""]
    pairs = {(evidence.subject(claim), evidence.source(claim).url) for claim in claims}
    apart = len({url for _, url in pairs}) == len(pairs) and len({name for name, _ in pairs} - {""}) > 1
    return len(spoken) <= len(claims) / 2 and (apart or len(own) > len(claims) / 2)


def timeline(brief: Brief, told: list[Unit], evidence: Evidence) -> list[tuple[When, Unit]]:
    """The dated units in order, if the question asks for a sequence or most of the evidence is one.

    Reports of one event on successive days are no sequence, so their own dates count only when far apart.
    """
    asked = bool(_ASKS_FOR_A_SEQUENCE.search(brief.question)) or mentions(brief.question, "when")
    if not asked and parse_question(brief.question, []).is_pointed:
        return []
    sources = [evidence.source(unit[0]) for unit in told]
    days = [when.day for source in sources if (when := document_date(source))]
    by_document = bool(days) and max(days) - min(days) > _ONE_EVENT
    dated = [
        (when, unit)
        for unit, source in zip(told, sources, strict=True)
        if not unit[0].computation and unit[0].support != "inference" and CELL_BREAK not in source.excerpt
        if (when := stated_date(source) or (document_date(source) if by_document else None))
    ]
    enough = len({when for when, _ in dated}) >= _FEWEST_DATES and (asked or len(dated) > 0.7 * len(told))
    return sorted(dated, key=lambda pair: pair[0].day) if enough else []


def leads(brief: Brief, ranked: list[Unit], evidence: Evidence, cache: Cache | None) -> list[Unit]:
    """The best answer to each part of the question, with its other side or the response to it."""
    if brief.form == "explainer" and _ASKS_FOR_A_SEQUENCE.search(brief.question):
        # The timeline is the answer, and no event may be missing from it.
        dated = {id(unit) for _, unit in timeline(brief, ranked, evidence)}
        ranked = [unit for unit in ranked if id(unit) not in dated]
    direct = [unit for unit in ranked if any(claim.support == "direct" for claim in unit)]
    topics = evidence.handoff.topics
    is_in_parts = not brief.sub_questions and brief.question not in topics and len(topics) <= _PARTS_ANSWERED
    found: list[Unit] = []
    for part in topics if is_in_parts else []:
        if not any(claim.topic == part for unit in found for claim in unit):
            own = [unit for unit in direct if any(claim.topic == part for claim in unit)]
            found += _best(part, _of_the_accused(part, own, direct, evidence), evidence, cache)
    # A later sub-question often makes no sense before the first is answered.
    first = {None, brief.question, *[topic for topic in topics if topic != brief.question][:1]}
    usual = [unit for unit in direct if unit[0].computation or any(claim.topic in first for claim in unit)]
    return found or _best(
        brief.question, _of_the_accused(brief.question, usual or direct, direct, evidence), evidence, cache
    )


def _of_the_accused(question: str, own: list[Unit], direct: list[Unit], evidence: Evidence) -> list[Unit]:
    """Asked what somebody is accused of: what accuses them, and nothing that they allege of others."""
    if not (asked := _ASKS_WHAT_IS_ALLEGED.search(question)):
        return own

    def accuses_them(unit: Unit) -> bool:
        return any(mentions(asked[0], surname(name)) for name in unit[0].accuses)

    def is_a_charge(unit: Unit) -> bool:
        found = accusation(quotation(unit[0], evidence))
        return bool(found and (found.alleged or found.settled))

    against = list(filter(accuses_them, direct))
    return list(filter(is_a_charge, against)) or [u for u in own if u in against or not u[0].accuses] or own


def _best(question: str, units: list[Unit], evidence: Evidence, cache: Cache | None) -> list[Unit]:
    """Research ranks a passage with its context. A lead has none, so the best few are ranked again alone."""
    computed = [unit for unit in units if unit[0].computation][:1]
    units = computed or [unit for unit in units if _can_lead(unit[0], evidence)] or units[:1]
    if len(units) < 2:
        return units
    if given := best_answer(read_answers([unit[0] for unit in units], evidence, cache), evidence):
        return [unit for unit in units if unit[0] is given.claim]
    units = units[:_LEADS_TRIED]
    pairs = [(question, _as_read(unit[0], evidence)) for unit in units]
    # The ranking model favours a passage that repeats the question; the span model, one that answers it.
    scores = [
        max(score, _UNRELATED) + span.margin * _ANSWER_COUNTS
        for score, span in zip(rank_pairs(pairs, cache), find_answers(pairs, cache), strict=True)
    ]
    return [units[max(range(len(units)), key=lambda at: scores[at] - _handicap(at, units[at][0], evidence))]]


def _handicap(place: int, claim: Claim, evidence: Evidence) -> float:
    """A lead must stand alone, as a news report's first paragraph is written to."""
    source = evidence.source(claim)
    opens_report = is_news(source) and source.anchor is not None and (source.anchor.start or 0) < _OPENING
    # A first paragraph says what happened, and the reasons come later.
    asks_why = (claim.topic or "").lower().startswith("why")
    words = quotation(claim, evidence)
    leans_back = bool(_CONTINUES.match(words) or _POINTS_BACK.search(words))
    # A hearing introduces its witnesses by their roles, and those who question them by name alone.
    is_questioner = (
        is_transcript(source)
        and not source.speaker_role
        and any(other.speaker_role for other in evidence.handoff.sources if other.url == source.url)
    )
    faults = leans_back + is_questioner - (opens_report and not asks_why)
    return place * _PLACE_COSTS + faults * _STANDING_ALONE


def _can_lead(claim: Claim, evidence: Evidence) -> bool:
    """Not what leads up to a question in a hearing, nor words of nobody, about nobody, or in mid-argument."""
    source = evidence.source(claim)
    asks = source.speaker and not source.reported and (source.context or "").endswith("?")
    is_nobodys = source.speaker_uncertain and not source.speaker
    continues = not source.speaker and _CONTINUES.match(quotation(claim, evidence))
    return not (asks or is_nobodys or continues or dangles(claim, evidence))


def _as_read(claim: Claim, evidence: Evidence) -> str:
    source = evidence.source(claim)
    words = quotation(claim, evidence) or claim.claim_text
    return f"{credit_for(claim, source, evidence).person} said: {words}" if source.speaker else words

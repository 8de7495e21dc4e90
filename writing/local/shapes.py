"""Which shape suits the material: a comparison, a timeline, or who says what."""

from datetime import timedelta

from common.brief import Brief
from common.english.lexicon import phrases
from common.english.wording import mentions
from common.local_models import Cache, rank_pairs
from research.handoff import Claim
from writing.evidence import Evidence, is_news, is_standing
from writing.framing.credits import credit_for
from writing.framing.dates import When, document_date, stated_date
from writing.framing.statements import CELL_BREAK, quotation
from writing.local.selection import Unit

_LEADS_TRIED = 8
_FEWEST_DATES = 3
_ONE_EVENT = timedelta(days=30)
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


def lead(brief: Brief, ranked: list[Unit], evidence: Evidence, cache: Cache | None) -> Unit | None:
    """The direct claim that best answers the question, with its other side or the response to it.

    Research ranks a passage with its context. A lead has none, so the best few are ranked again without it.
    """
    if computed := next((unit for unit in ranked if unit[0].computation), None):
        return computed
    if brief.form == "explainer" and _ASKS_FOR_A_SEQUENCE.search(brief.question):
        # The timeline is the answer, and no event may be missing from it.
        dated = {id(unit) for _, unit in timeline(brief, ranked, evidence)}
        ranked = [unit for unit in ranked if id(unit) not in dated]
    direct = [unit for unit in ranked if any(claim.support == "direct" for claim in unit)]
    # Of a question in two parts, the second often makes no sense before the first is answered.
    first = {
        None,
        brief.question,
        *[topic for topic in evidence.handoff.topics if topic != brief.question][:1],
    }
    direct = ([unit for unit in direct if any(c.topic in first for c in unit)] or direct)[:_LEADS_TRIED]
    if len(direct) < 2:
        return next(iter(direct), None)
    scores = rank_pairs([(brief.question, _as_read(unit[0], evidence)) for unit in direct], cache)
    return direct[scores.index(max(scores))]


def _as_read(claim: Claim, evidence: Evidence) -> str:
    source = evidence.source(claim)
    words = quotation(claim, evidence) or claim.claim_text
    return f"{credit_for(claim, source, evidence).person} said: {words}" if source.speaker else words

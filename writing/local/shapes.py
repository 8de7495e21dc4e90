"""Which shape suits the material: a comparison, a timeline, or who says what."""

from datetime import timedelta

from common.brief import Brief
from common.english.lexicon import phrases
from writing.evidence import Evidence, is_news, is_standing
from writing.framing.dates import When, document_date, stated_date
from writing.local.selection import Unit

_FEWEST_DATES = 3
_ONE_EVENT = timedelta(days=30)
_ASKS_FOR_A_SEQUENCE = phrases(r"when, timeline, chronolog\w+, history, sequence, over time, what happened")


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
    asked = bool(_ASKS_FOR_A_SEQUENCE.search(brief.question))
    sources = [evidence.source(unit[0]) for unit in told]
    days = [when.day for source in sources if (when := document_date(source))]
    by_document = bool(days) and max(days) - min(days) > _ONE_EVENT
    dated = [
        (when, unit)
        for unit, source in zip(told, sources, strict=True)
        if not unit[0].computation and unit[0].support != "inference"
        if (when := stated_date(source) or (document_date(source) if by_document else None))
    ]
    enough = len({when for when, _ in dated}) >= _FEWEST_DATES and (asked or len(dated) > 0.7 * len(told))
    return sorted(dated, key=lambda pair: pair[0].day) if enough else []


def lead(brief: Brief, told: list[Unit]) -> Unit | None:
    """The best direct answer to the main question, with its other side or the response to it."""
    direct = [unit for unit in told if any(c.support == "direct" or c.computation for c in unit)]
    return min(
        direct, key=lambda unit: all(c.topic not in (None, brief.question) for c in unit), default=None
    )

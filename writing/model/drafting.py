"""A model's draft: what the model writes, and what code adds because the model could not or did not."""

from common.local_models import Cache
from research.handoff import Claim
from writing.draft import MARKER
from writing.framing.labels import OTHER_HEADING
from writing.layout import Block, Line, count_words
from writing.local.comparison import Comparison
from writing.local.composing import closing, heading
from writing.local.matching import claims_on
from writing.local.selection import by_priority, paragraphs, units
from writing.local.wording import Narrator
from writing.model.briefing import Briefing
from writing.model.comparison import comparison_table, table_words
from writing.model.planning import UNHEADED, WORDS_A_CLAIM, Written
from writing.model.sections import SectionWriter
from writing.model.whole_piece import PieceWriter


def draft_by_model(briefing: Briefing, cache: Cache | None) -> tuple[list[Block], list[str]]:
    """The draft, and notes for the desk."""
    brief, evidence = briefing.brief, briefing.evidence
    ending, withheld = closing(brief, evidence, set(evidence.claims)), _withheld_claims(briefing)
    comparison = Comparison(brief, evidence, cache)
    room = brief.words - count_words(ending) - WORDS_A_CLAIM * len(withheld)
    labels = len(" ".join([*comparison.rows, *next(iter(comparison.rows.values()), {})]).split())

    whole = PieceWriter(briefing, comparison, ending, max(room - labels, brief.words // 3))
    if written := whole.write():
        unserved = [point for number, point in enumerate(whole.points, 1) if number not in whole.served]
        written.sections += [_outline_point(point, written, briefing, cache) for point in unserved]
    else:
        written = SectionWriter(briefing, cache).write(max(room - table_words(comparison), brief.words // 3))
    _word_in_code(written, withheld, briefing)

    body = [
        block for title, blocks in written.sections for block in ([heading(title)] if title else []) + blocks
    ]
    told = _told(written)
    table = comparison_table(briefing, comparison, told, written.cells)
    return [[written.headline], *body, *table, *closing(brief, evidence, told)], sorted(written.notes)


def _told(written: Written) -> set[str]:
    return {
        key for _, blocks in written.sections for block in blocks for line in block for key in line.claim_ids
    }


def _withheld_claims(briefing: Briefing) -> list[Claim]:
    """Those among the claims that the length has room for which the model may not see."""
    ranked = [claim for unit in by_priority(briefing.evidence) for claim in unit]
    room = max(briefing.brief.words // WORDS_A_CLAIM, len(briefing.evidence.subjects))
    return [claim for claim in ranked[:room] if claim.claim_id in briefing.withheld]


def _outline_point(
    point: str, written: Written, briefing: Briefing, cache: Cache | None
) -> tuple[str, list[Block]]:
    """For a point of the reporter's outline that the model passed over. Empty if its evidence is told."""
    evidence = briefing.evidence
    bearing = claims_on(point, evidence.usable, evidence, cache)[:3]
    title = "" if briefing.brief.form in UNHEADED else point
    if not bearing:
        return title, [[Line(MARKER, question=point)]]
    return (
        ("", [])
        if _told(written) & {c.claim_id for c in bearing}
        else (title, [Narrator(evidence).paragraph(bearing)])
    )


def _word_in_code(written: Written, withheld: list[Claim], briefing: Briefing) -> None:
    """Sets in what the model could not see, and any subject, side of a conflict or response that it left out.

    Each goes beside its opponent or its subject, or else at the end.
    """
    evidence, narrator, told = briefing.evidence, Narrator(briefing.evidence), _told(written)
    owed = [claim.claim_id for claim in withheld if claim.claim_id not in told]
    heard = {"", *(evidence.subject(claim) for claim in evidence.known([*told, *owed]))}
    for claim in (unit[0] for unit in by_priority(evidence)):
        if evidence.subject(claim) not in heard:
            heard.add(evidence.subject(claim))
            owed.append(claim.claim_id)
    reported = [*(key for key in evidence.claims if key in told), *owed]
    replies = [key for side in reported for key in evidence.opponents.get(side, [])]
    replies += [claim.claim_id for claim in evidence.usable if set(claim.responds_to) & set(reported)]
    owed = [key for key in [*replies, *owed] if key not in told]

    rest: list[Block] = []
    for claims in paragraphs(units(evidence.known(owed), evidence), evidence):
        against = [
            key for claim in claims for key in evidence.opponents.get(claim.claim_id, []) if key in told
        ]
        subject = evidence.subject(claims[0])
        kin = against or [key for claim in claims for key in claim.responds_to if key in told]
        kin = kin or [key for key, claim in evidence.claims.items() if evidence.subject(claim) == subject]
        narrator.new_section()
        lines = narrator.paragraph(claims, against=against)
        homes = [
            (blocks, index)
            for _, blocks in written.sections
            for index, block in enumerate(blocks)
            if any(key in kin for line in block for key in line.claim_ids)
        ]
        if homes:
            blocks, index = homes[-1]
            blocks.insert(index + 1, lines)
        else:
            rest.append(lines)
    if rest:
        written.sections.append(("" if briefing.brief.form in UNHEADED else OTHER_HEADING, rest))

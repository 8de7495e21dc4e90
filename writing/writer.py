"""Writes a draft from the brief and the handoff, and from nothing else."""

from common.brief import Brief
from common.chat import Chat, Filtered
from common.local_models import Cache
from research.handoff import Handoff
from writing.dependents import add_claims, answer_sentence, patch_dependents
from writing.draft import Draft
from writing.evidence import Evidence
from writing.layout import Block, count_words, lay_out
from writing.local.composing import compose
from writing.local.selection import by_priority
from writing.model.briefing import Briefing
from writing.model.drafting import draft_by_model
from writing.model.planning import TOLERANCE, most_words
from writing.model.repairing import repair

__all__ = ["add_claims", "answer_sentence", "patch_dependents", "write_draft"]


def write_draft(
    brief: Brief, handoff: Handoff, *, chat: Chat | None, cache: Cache | None = None, first_id: int = 1
) -> list[Draft]:
    """The draft as written and then, if a model repaired any of its sentences, as repaired.

    Without `chat` the local engine writes. For a whole rewrite, `first_id` is the old draft's `next_id`.
    """
    evidence = Evidence(handoff, brief.subjects)
    briefing = Briefing(chat, brief, evidence) if chat else None

    def by_code(notes: list[str]) -> list[Draft]:
        blocks = compose(brief, evidence, cache)
        return [lay_out(blocks, first_id, notes + desk_notes(blocks, brief, evidence, by_model=False))]

    if briefing is None:
        return by_code([])
    if not briefing.visible(evidence.usable):
        return by_code(["The model could be shown none of the evidence, so code worded the draft."])
    try:
        blocks, notes = draft_by_model(briefing, cache)
    except Filtered as refusal:
        return by_code([f"The model’s provider refused this material, so code worded the draft. {refusal}"])
    written = lay_out(blocks, first_id, notes + desk_notes(blocks, brief, evidence, by_model=True))
    repaired = repair(written, briefing, cache)
    return [written] if repaired == written else [written, repaired]


def desk_notes(blocks: list[Block], brief: Brief, evidence: Evidence, *, by_model: bool) -> list[str]:
    """What the editor should know of the length, and of evidence that the draft leaves out."""
    words = count_words(blocks)
    told = {key for block in blocks for line in block if line.role == "body" for key in line.claim_ids}
    distinct = [claim for unit in by_priority(evidence) for claim in unit]
    untold = [claim for claim in distinct if claim.claim_id not in told]
    length = f"The draft has {words:,} words of the {brief.words:,} asked for"
    notes = []
    if words > brief.words * (1 + TOLERANCE):
        cause = (
            "the model wrote long"
            if by_model
            else "that is what each subject’s best passage and the gaps take"
        )
        notes.append(f"{length}: {cause}.")
    elif words < brief.words * (1 - TOLERANCE):
        could_fill = sum(map(most_words, distinct)) >= brief.words if by_model else bool(untold)
        notes.append(
            f"{length}."
            if could_fill or any(matches.more for matches in evidence.handoff.further_matches)
            else f"{length}: the evidence is too thin for more, and it has not been padded."
        )
    if untold:
        notes.append(
            f"The text leaves out {len(untold)} of the {len(distinct)} usable claims in the evidence."
        )
    if stale := evidence.handoff.stale_claim_ids():
        notes.append(
            f"Left out because the passage has changed or its source is gone: {', '.join(sorted(stale))}."
        )
    return notes

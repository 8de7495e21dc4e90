"""Turns feedback in words into a patch. The reviser cannot browse: what needs new facts goes to research."""

from common.brief import Brief
from common.chat import Chat
from common.errors import ProofdeskError
from common.local_models import Cache
from research.handoff import Handoff
from writing.draft import Draft
from writing.evidence import Evidence
from writing.feedback import Feedback, Revised, within_reach
from writing.local.revising import CAN_DO, NotUnderstood, revise_by_rule
from writing.model.briefing import Briefing
from writing.model.revising import revise_by_model
from writing.patches import changes

__all__ = ["Feedback", "Revised", "revise"]


def revise(
    draft: Draft,
    handoff: Handoff,
    brief: Brief,
    feedback: Feedback,
    *,
    chat: Chat | None,
    cache: Cache | None = None,
    why_no_model: str = "",
) -> Revised:
    """Raises a ProofdeskError that says why, rather than return the draft unchanged."""
    evidence = Evidence(handoff, brief.subjects)
    reach = within_reach(draft, feedback, evidence)
    briefing = Briefing(chat, brief, evidence) if chat else None
    if briefing and any(map(briefing.may_see, reach)):
        revised, note = revise_by_model(draft, feedback, reach, briefing)
    else:
        try:
            revised, note = revise_by_rule(draft, feedback, evidence, brief, cache)
        except NotUnderstood:
            why = (
                "That rests on a confidential source, which the model may not see"
                if chat
                else why_no_model or "No model is set"
            )
            raise ProofdeskError(f"{why}, so the feedback cannot be followed as worded. {CAN_DO}") from None
    changed = changes(draft, revised)
    if not changed:
        raise ProofdeskError(f"Nothing was changed. {note}".strip())
    questions = [
        (change.id, change.after.question)
        for change in changed
        if change.after and change.after.question not in ("", change.before and change.before.question)
    ]
    return Revised(revised, questions, note)

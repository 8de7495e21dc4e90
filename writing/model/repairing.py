"""The one repair that a model's failing sentences get, and the retelling of evidence that has changed."""

from collections.abc import Sequence

from common.chat import BadReply
from common.local_models import Cache
from research.handoff import Claim
from writing.checks import check_draft
from writing.draft import MARKER, Draft, Sentence
from writing.findings import Finding
from writing.layout import Line, replacing
from writing.model import prompts
from writing.model.briefing import Briefing, Material
from writing.model.replies import Repair, Retelling, lines_from
from writing.patches import Patch, Region, apply_patch, section_of

MAX_REPAIRS = 40
_MOST_SENTENCES = 3


def repair(draft: Draft, briefing: Briefing, cache: Cache | None) -> Draft:
    """A repair stands only if it passes the checks. Otherwise the editor sees the sentence as first written.

    A marker, an invented id and a rejected source are never repaired: the editor should know of them.
    """
    sentences = draft.by_id()
    failing = [
        (sentences[finding.sentence_ids[0]], finding)
        for finding in _unsupported(draft, briefing, cache, None)
        if finding.can_overrule and briefing.may_see(sentences[finding.sentence_ids[0]])
    ][:MAX_REPAIRS]
    replies = briefing.chat.each(lambda failure: _ask_for_repair(draft, *failure, briefing), failing)
    repairs = {sentence.id: lines for (sentence, _), lines in zip(failing, replies, strict=True) if lines}
    if not repairs:
        return draft

    trial, became = _with(draft, repairs)
    findings = _unsupported(trial, briefing, cache, set().union(*became.values()))
    marked = {sentence.id for sentence in trial.sentences if MARKER in sentence.text}
    still_failing = {id for finding in findings for id in finding.sentence_ids} - marked
    return _with(draft, {id: lines for id, lines in repairs.items() if not became[id] & still_failing})[0]


def retell(draft: Draft, sentence: Sentence, claims: list[Claim], briefing: Briefing) -> list[Line]:
    """Sentences from the claims, for the place of one whose old words the model is not shown. May be none."""
    material = {"brief": briefing.assignment, **briefing.neighbours(draft, sentence)}
    material["records"] = briefing.records(claims)
    if briefing.visible(claims) != claims or not briefing.fits(prompts.RETELL, material, Retelling):
        return []
    handoff = briefing.evidence.handoff

    def check(reply: Retelling) -> list[str]:
        lines = lines_from(reply.sentences, handoff)
        if len(lines) > _MOST_SENTENCES * len(claims):
            return ["That is too many sentences."]
        cited = {key for line in lines for key in line.claim_ids}
        return [f"No sentence cites {claim.claim_id}." for claim in claims if claim.claim_id not in cited]

    try:
        reply = briefing.ask(f"rewrite {sentence.id}", prompts.RETELL, material, Retelling, check)
    except BadReply:
        return []
    return lines_from(reply.sentences, handoff)


def _unsupported(
    draft: Draft, briefing: Briefing, cache: Cache | None, only: set[str] | None
) -> list[Finding]:
    findings = check_draft(draft, briefing.evidence.handoff, briefing.brief, cache=cache, only=only)
    return [finding for finding in findings if finding.kind == "unsupported" and finding.sentence_ids]


def _ask_for_repair(draft: Draft, sentence: Sentence, finding: Finding, briefing: Briefing) -> list[Line]:
    section = section_of(draft, sentence)
    nearby = [*sentence.claim_ids, *(key for other in section for key in other.claim_ids)]

    def material(claims: Sequence[Claim]) -> Material:
        failure = {"sentence": sentence.text[:1500], "role": sentence.role, "cited": sentence.claim_ids}
        around = briefing.neighbours(draft, sentence)
        return {**failure, "problem": finding.reason[:600], **around, "records": briefing.records(claims)}

    if not briefing.fits(prompts.REPAIR, material(briefing.evidence.known(sentence.claim_ids)), Repair):
        return []
    claims = briefing.most_that_fit(prompts.REPAIR, briefing.evidence.known(nearby)[:8], material, Repair)
    try:
        reply = briefing.ask(f"repair {sentence.id}", prompts.REPAIR, material(claims), Repair)
    except BadReply:
        return []
    lines = lines_from(reply.sentences, briefing.evidence.handoff, sentence.role)
    is_label = sentence.role in ("headline", "heading")
    faces_the_point = is_label or any(line.claim_ids or MARKER in line.text for line in lines)
    return (
        lines if faces_the_point and len(lines) <= (_MOST_SENTENCES if sentence.role == "body" else 1) else []
    )


def _with(draft: Draft, repairs: dict[str, list[Line]]) -> tuple[Draft, dict[str, set[str]]]:
    """The repaired draft, and the ids that each repaired sentence became."""
    became = {}
    for id, lines in repairs.items():
        first_new = draft.next_id
        draft = apply_patch(draft, Patch(replacing(id, lines)), Region({id}, draft.by_id()[id].claim_ids))
        became[id] = {id, *(f"s{number}" for number in range(first_new, draft.next_id))}
    return draft, became

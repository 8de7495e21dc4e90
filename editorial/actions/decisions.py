"""Deciding a finding, and taking a decision back."""

from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import User

from common import jobs, stored
from common.errors import ProofdeskError
from common.models import Job
from editorial import payloads
from editorial.access import Right, display_name, require
from editorial.actions.conflicts import reporting
from editorial.actions.edits import edited
from editorial.actions.referrals import refer
from editorial.authorship import persons_sentences
from editorial.filing.orders import check_text
from editorial.models import Decision, Piece, Referral, Revision
from editorial.review.near_misses import nearest_passages
from editorial.review.status import Review, review_of
from editorial.review.verified_passages import sighted
from editorial.revisions import (
    Overtaken,
    add_revision,
    changing,
    locked,
    note_decision,
    require_alive,
    save_piece,
)
from research.handoff import Handoff
from research.models import Assignment
from writing import patches
from writing.draft import MARKER, Draft, Sentence
from writing.findings import Finding
from writing.framing import restate_as_gap
from writing.tidying import without

Action = Decision.Action

# Whatever closes a finding while its words stay in the draft is an approval.
RIGHTS = {
    Action.EDIT: Right.WORK,
    Action.CUT: Right.WORK,
    Action.GAP: Right.WORK,
    Action.RESEARCH: Right.WORK,
    Action.ACCEPT: Right.WORK,
    Action.CITE: Right.WORK,
    Action.REJECT: Right.EDIT,
    Action.APPROVE: Right.APPROVE,
    Action.BOTH: Right.APPROVE,
    Action.CHOOSE: Right.APPROVE,
    Action.DISMISS: Right.APPROVE,
    Action.ARCHIVE: Right.APPROVE,
}


@dataclass(frozen=True)
class Ruling:
    action: str
    note: str = ""
    """The reason, or the note for research."""
    text: str = ""
    """With `edit`: the new wording."""
    sentence_id: str = ""
    """With `edit` or `cut`, when the finding has several sentences. `cut` without it cuts them all."""
    claim_id: str = ""
    """With `choose`: the record to keep. With `reject`: the record to withdraw, if not all."""
    follow_up: str = ""
    """With `approve`: what research should still look for."""
    passage: str = ""
    """With `cite`: the id of one of the passages nearest to a gap."""


@dataclass
class _Effect:
    draft: Draft | None = None
    settles: str = ""
    referral: dict = field(default_factory=dict)


def choices(finding: Finding, handoff: Handoff, assignment: Assignment) -> list[Action]:
    """What can be done about a finding."""
    if finding.party:
        return [Action.EDIT] * (len(finding.sentence_ids) == 1) + [Action.CUT, Action.APPROVE]
    if finding.gap:
        near = [Action.CITE] * bool(nearest_passages(assignment, finding.gap))
        return [*near, Action.APPROVE, Action.EDIT, Action.CUT, Action.RESEARCH]
    if finding.kind == "inference":
        back = Action.REJECT if finding.claim_ids else Action.RESEARCH
        return [Action.APPROVE, Action.EDIT, Action.CUT, back]
    if finding.kind == "conflict":
        return [Action.BOTH, Action.CHOOSE, Action.DISMISS, Action.REJECT]
    cited = handoff.sources_by_claim()
    known = [key for key in finding.claim_ids if key in cited]
    if finding.kind == "stale":
        stale = [source for key in known for source in cited[key] if source.access_status != "available"]
        refreshed = any(handoff.successors(key) for key in known)
        copies = sighted(assignment, (source for source in stale if source.access_status == "unavailable"))
        kept = all(source.source_id in copies for source in stale)
        return [Action.ACCEPT] * refreshed + [Action.ARCHIVE] * kept + [Action.CUT, Action.REJECT]
    refer_it = [Action.RESEARCH] + [Action.REJECT] * bool(known)
    # A gap keeps the sentence's words and drops its citation, which is what withholds it from a remote model.
    gap = [Action.GAP] * handoff.confidential_claim_ids().isdisjoint(known)
    return [Action.EDIT, Action.CUT, *gap, *refer_it] + [Action.APPROVE] * finding.can_overrule


def needs_reason(finding: Finding, action: str) -> bool:
    overruling = action == Action.APPROVE and finding.kind == "unsupported"
    return overruling or action in (Action.REJECT, Action.CHOOSE, Action.DISMISS, Action.ARCHIVE)


def decide(piece: Piece, key: str, ruling: Ruling, *, by: User | None) -> Decision:
    """A finding's key stands for the words that the person saw, so a decision can never land on others."""
    return decide_and_review(piece, key, ruling, by=by)[0]


def decide_and_review(piece: Piece, key: str, ruling: Ruling, *, by: User | None) -> tuple[Decision, Review]:
    """Also gives where the piece then stands, so that a screen need not work it out again."""
    if ruling.action not in RIGHTS:
        raise ProofdeskError(f"“{ruling.action}” is not a decision. Choose from: {', '.join(RIGHTS)}.")
    action = Action(ruling.action)
    with locked(piece, by, RIGHTS[action]) as (piece, revision):
        require_alive(piece)
        review = review_of(piece, revision)
        finding = _open_finding(review, key)
        if action not in choices(finding, revision.handoff_version.handoff, piece.assignment):
            raise ProofdeskError(f"“{action}” is not one of the choices for this finding.")
        note = check_text("The note", ruling.note)
        if needs_reason(finding, action) and not note:
            raise ProofdeskError("Give a reason. It goes on the record.")
        effect = _effect(action, finding, piece.assignment, revision, ruling)
        changed = effect.draft is not None and effect.draft != revision.draft
        decision = piece.decisions.create(
            revision=revision,
            action=action,
            note=note,
            by=by,
            finding_key=finding.key,
            finding_json=stored.dump(finding),
            claim_id=ruling.claim_id if action == Action.CHOOSE else "",
            settles=effect.settles,
            result=add_revision(piece, effect.draft, str(action.label), by=by)
            if effect.draft and changed
            else None,
        )
        note_decision(decision, kind=finding.kind, sentences=finding.sentence_ids, claims=finding.claim_ids)
        if effect.referral:
            refer(piece, revision, decision=decision, by=by, **{"note": note, **effect.referral})
        review = review.after(decision)
        save_piece(piece, review.findings)
        return decision, review


def approve_harmless(piece: Piece, keys: list[str], note: str, *, by: User | None) -> list[Decision]:
    """Approve several harmless findings with one reason: all of them, or none."""
    with changing(piece, by, Right.APPROVE) as (piece, revision):
        require_alive(piece)
        if not keys:
            raise ProofdeskError("Choose the sentences to approve.")
        if not (note := check_text("The note", note)):
            raise ProofdeskError("Give a reason. It goes on the record.")
        review, decisions = review_of(piece, revision), []
        for finding in [_open_finding(review, key) for key in dict.fromkeys(keys)]:
            if not is_harmless(finding):
                raise ProofdeskError(f"This finding needs a decision of its own: {finding.reason}")
            decision = piece.decisions.create(
                revision=revision,
                action=Action.APPROVE,
                note=note,
                by=by,
                finding_key=finding.key,
                finding_json=stored.dump(finding),
                settles=finding.key,
            )
            note_decision(
                decision, kind=finding.kind, sentences=finding.sentence_ids, claims=finding.claim_ids
            )
            decisions.append(decision)
        return decisions


def is_harmless(finding: Finding) -> bool:
    return finding.harmless and finding.can_overrule and not finding.accuses and finding.level != "wrong"


def undo(piece: Piece, decision_id: int, *, by: User | None) -> Decision:
    with changing(piece, by, Right.WORK) as (piece, revision):
        require_alive(piece)
        decision = piece.decisions.filter(pk=decision_id, action__in=RIGHTS, undone_by=None).first()
        if decision is None:
            raise ProofdeskError("There is no such decision to undo.")
        require(by, RIGHTS[Action(decision.action)], piece.assignment)
        if piece.state == Piece.State.APPROVED:
            raise ProofdeskError("The piece has been approved. Edit it to reopen it.")
        if (
            referral := Referral.objects.filter(decision=decision)
            .exclude(state=Referral.State.WITHDRAWN)
            .first()
        ):
            _withdraw(referral)
        result = None
        if decision.result:
            if decision.result.draft.sentences != revision.draft.sentences:
                raise Overtaken("The draft has changed since. Restore an earlier revision from the history.")
            draft = patches.restore(revision.draft, decision.revision.draft)
            result = add_revision(piece, draft, f"Undid: {decision.get_action_display().lower()}", by=by)
        undoing = piece.decisions.create(
            revision=revision, action=Action.UNDO, undoes=decision, result=result, by=by
        )
        note_decision(undoing, undoes=decision.pk)
        return undoing


def _open_finding(review: Review, key: str) -> Finding:
    piece, revision = review.piece, review.revision
    finding = next((finding for finding in review.findings if finding.key == key), None)
    if finding and not review.referral_for(finding):
        return finding
    if earlier := piece.decisions.filter(finding_key=key, undone_by=None).order_by("pk").last():
        what = earlier.get_action_display().lower()
        now = revision.draft.by_id()
        words = (
            " ".join(now[s].text for s in earlier.finding.sentence_ids if s in now) if earlier.finding else ""
        )
        reads = f" It now reads: “{words}”" if earlier.result_id and words else ""
        raise Overtaken(f"{display_name(earlier.by)} decided this first: {what}.{reads}")
    if finding:
        raise Overtaken("Its record is already out with research.")
    raise Overtaken(
        f"This finding is no longer open. The piece is at revision {revision.number}: "
        f"{revision.cause} ({display_name(revision.by)})."
    )


def _effect(
    action: Action, finding: Finding, assignment: Assignment, revision: Revision, ruling: Ruling
) -> _Effect:
    draft, handoff = revision.draft, revision.handoff_version.handoff
    claim_ids = [key for key in finding.claim_ids if key in handoff.claims_by_id()]
    if ruling.sentence_id and ruling.sentence_id not in finding.sentence_ids:
        raise ProofdeskError(f"Sentence {ruling.sentence_id} is not part of this finding.")
    if ruling.claim_id and ruling.claim_id not in claim_ids:
        raise ProofdeskError(f"Record {ruling.claim_id} is not part of this finding.")
    if finding.kind == "conflict" and action in (Action.CHOOSE, Action.REJECT) and not ruling.claim_id:
        raise ProofdeskError("Say which of the records you mean.")
    sentence_ids = [ruling.sentence_id] if ruling.sentence_id else finding.sentence_ids
    sentence = draft.by_id()[sentence_ids[0]]

    match action:
        case Action.EDIT:
            return _Effect(edited(revision, sentence.id, ruling.text))
        case Action.CUT:
            return _Effect(without(draft, sentence_ids, handoff))
        case Action.GAP:
            return _Effect(patches.edit(draft, sentence.id, restate_as_gap(sentence, handoff), []))
        case Action.RESEARCH:
            question = (
                sentence.question
                or _asked(finding, handoff)
                or sentence.text.replace(MARKER, "").strip()
                or ruling.note
            )
            if not question.strip():
                raise ProofdeskError("Say what research should find out.")
            return _Effect(referral=_question(sentence, question))
        case Action.CITE:
            nearest = {nearby.id: nearby for nearby in nearest_passages(assignment, finding.gap)}
            if (nearby := nearest.get(ruling.passage)) is None:
                raise ProofdeskError("That is not one of the passages nearest to this gap.")
            chosen = payloads.FollowUp(
                snapshot=nearby.snapshot_id, passage=nearby.passage.id, gap=finding.gap
            )
            return _Effect(referral={"kind": "passage", "sentence_ids": sentence_ids, "payload": chosen})
        case Action.REJECT:
            return _Effect(
                referral={"kind": "reject", "claim_ids": [ruling.claim_id] if ruling.claim_id else claim_ids}
            )
        case Action.ACCEPT | Action.ARCHIVE:
            return _Effect(referral={"kind": action.value, "claim_ids": claim_ids})
        case Action.BOTH | Action.CHOOSE:
            keep = [ruling.claim_id] if action == Action.CHOOSE else claim_ids
            return _Effect(*reporting(keep, finding, draft, handoff, persons_sentences(revision.piece)))
    follow_up = check_text("The follow-up", ruling.follow_up) if action == Action.APPROVE else ""
    asked = {"kind": "confirm", "claim_ids": claim_ids} if claim_ids else _question(sentence, sentence.text)
    return _Effect(settles=finding.key, referral={**asked, "note": follow_up} if follow_up else {})


def _asked(finding: Finding, handoff: Handoff) -> str:
    """The question behind a gap. The sentence itself says only that it has no answer."""
    search = next((search for search in handoff.searches if search.gap == finding.gap), None)
    return ": ".join(filter(None, [search.subject, search.topic])) if search and search.topic else ""


def _question(sentence: Sentence, question: str) -> dict[str, Any]:
    """The records behind the sentence tell research whose it is, and whether it may leave the desk."""
    about = payloads.FollowUp(about=sentence.claim_ids)
    return {"kind": "question", "sentence_ids": [sentence.id], "question": question, "payload": about}


def _withdraw(referral: Referral) -> None:
    runs = Job.objects.filter(assignment_id=referral.piece.assignment_id, payload__referral=referral.pk)
    if referral.state == Referral.State.BACK or runs.filter(state=Job.State.DONE).exists():
        raise Overtaken("Research has already answered, so this cannot be undone. Restore from the history.")
    referral.state = Referral.State.WITHDRAWN
    referral.save()
    jobs.stop(runs.filter(state__in=Job.STOPPED), Job.State.WITHDRAWN)

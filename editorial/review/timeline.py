"""What people did to a piece, in order: for its history, a sentence's trail and the fact-check file."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Model, Q

from editorial.access import display_name
from editorial.fairness.history import fairness_steps
from editorial.models import Approval, Comment, Decision, Piece, Referral


@dataclass(frozen=True)
class Entry:
    record: Model
    at: datetime
    by: User | None
    what: str
    note: str = ""
    follow_up: str = ""
    revision: int | None = None
    """The number of the revision that the person had before them."""
    result: int | None = None
    reason: str = ""
    """Of the finding that was decided."""
    words: str = ""
    """The sentences as they read then, where the record keeps them."""
    sentence_ids: list[str] = field(default_factory=list)
    claim_ids: list[str] = field(default_factory=list)
    """The records that it acted on: rejected, chosen, refreshed or sent to research."""
    undoes: "Entry | None" = None
    undone: bool = False

    @property
    def kind(self) -> str:
        return str(self.record._meta.model_name)

    @property
    def admin_page(self) -> str:
        return f"admin:{self.record._meta.app_label}_{self.kind}_change"


def timeline_of(piece: Piece, after: datetime | None = None) -> list[Entry]:
    recent = Q(created_at__gt=after) if after else Q()
    approvals = Approval.objects.filter(recent, revision__piece=piece).select_related("by", "revision")
    entries = [
        *(entry for entry in decision_entries(piece) if after is None or entry.at > after),
        *map(of_referral, piece.referrals.filter(recent, decision=None).select_related("by")),
        *map(_of_comment, piece.comments.filter(recent).select_related("by")),
        *map(_of_approval, approvals.defer("revision__draft_json")),
        *(
            Entry(row, row.created_at, row.by, what, note, sentence_ids=sentence_ids)
            for row, what, note, sentence_ids in fairness_steps(piece, recent)
        ),
    ]
    return sorted(entries, key=lambda entry: entry.at)


def decision_entries(piece: Piece) -> list[Entry]:
    rows = piece.decisions.select_related("by", "revision", "result", "referral").order_by("pk")
    decisions = list(rows.defer("revision__draft_json", "result__draft_json"))
    undone = {decision.undoes_id for decision in decisions}
    entries: dict[int | None, Entry] = {}
    for decision in decisions:
        entries[decision.pk] = _of_decision(decision, entries.get(decision.undoes_id), decision.pk in undone)
    return list(entries.values())


def decision_records(piece: Piece) -> list[dict[str, Any]]:
    """For the fact-check file, which leaves the desk."""

    def told(note: str) -> str:
        secret = piece.assignment.confidential and note
        return "(withheld: the piece has a confidential source)" if secret else note

    records = []
    for entry in decision_entries(piece):
        finding = entry.record.finding  # type: ignore[attr-defined]
        records.append(
            {
                "id": entry.record.pk,
                "at": entry.at.isoformat(timespec="seconds"),
                "by": display_name(entry.by),
                "action": entry.what,
                "revision": entry.revision,
                "kind": finding.kind if finding else "",
                "sentence_ids": entry.sentence_ids,
                "claim_ids": finding.claim_ids if finding else entry.claim_ids,
                "acted_on": entry.claim_ids,
                "note": told(entry.note),
                "follow_up": told(entry.follow_up),
                "undoes": entry.undoes.record.pk if entry.undoes else None,
            }
        )
    return records


def of_referral(referral: Referral) -> Entry:
    return Entry(
        referral,
        referral.created_at,
        referral.by,
        referral.get_kind_display(),
        referral.note or referral.question,
        words=referral.before,
        sentence_ids=referral.sentence_ids,
        claim_ids=referral.claim_ids,
        undone=referral.state == Referral.State.WITHDRAWN,
    )


def _of_decision(decision: Decision, undoes: Entry | None, undone: bool) -> Entry:
    referral: Referral | None = getattr(decision, "referral", None)
    parts = [part for part in (decision.finding, referral, undoes) if part]
    chosen = [decision.claim_id] if decision.claim_id else []
    return Entry(
        decision,
        decision.created_at,
        decision.by,
        decision.get_action_display(),
        decision.note,
        follow_up=referral.note if referral and decision.action == Decision.Action.APPROVE else "",
        revision=decision.revision.number,
        result=decision.result.number if decision.result else None,
        reason=decision.finding.reason if decision.finding else "",
        sentence_ids=list(dict.fromkeys(key for part in parts for key in part.sentence_ids)),
        claim_ids=referral.claim_ids if referral else undoes.claim_ids if undoes else chosen,
        undoes=undoes,
        undone=undone,
    )


def _of_comment(comment: Comment) -> Entry:
    return Entry(
        comment,
        comment.created_at,
        comment.by,
        "Commented",
        comment.text,
        words=comment.sentence_text,
        sentence_ids=[comment.sentence_id],
    )


def _of_approval(approval: Approval) -> Entry:
    what = "Approved their own piece, as an administrator" if approval.own_piece else "Approved the piece"
    return Entry(approval, approval.created_at, approval.by, what, revision=approval.revision.number)

"""What was done for fairness, worded for a piece's history, a sentence's trail and the fact-check file."""

from typing import Any, NamedTuple

from django.db.models import Q

from editorial.access import display_name
from editorial.fairness.models import LegalStep, Logged, Mark, Outcome, Record, Request
from editorial.fairness.no_comment import moment
from editorial.models import Piece
from writing.exports.withholding import WITHHELD


class Step(NamedTuple):
    row: Logged
    what: str
    """Holds nothing that a person wrote."""
    note: str
    sentence_ids: list[str]


def fairness_steps(piece: Piece, recent: Q) -> list[Step]:
    """A reporter's record gives only its terms here, as more people read a history than may read it."""
    own, shared = recent & Q(piece=piece), recent & Q(assignment=piece.assignment_id)
    steps = []
    for mark in Mark.objects.filter(own).select_related("by"):
        what = "Listed an accusation" if mark.accuses else "Dismissed a possible accusation"
        steps.append(Step(mark, what, ": ".join(filter(None, [mark.party, mark.reason])), [mark.sentence_id]))
    for asked in Request.objects.filter(shared).select_related("by"):
        what = f"Asked for comment {asked.get_how_display().lower()} on {moment(asked.sent_at)}"
        steps.append(
            Step(asked, f"{what}, to be given by {moment(asked.deadline)}", asked.party, _put(asked, piece))
        )
    for reply in Outcome.objects.filter(shared).select_related("by", "request"):
        what = f"Recorded what came of a request ({reply.get_kind_display().lower()}, {moment(reply.at)})"
        steps.append(Step(reply, what, reply.request.party, _put(reply.request, piece)))
    for record in Record.objects.filter(own).select_related("by"):
        what = f"Recorded their own reporting, {record.get_terms_display().lower()}"
        steps.append(Step(record, what, "", [record.sentence_id]))
    for step in LegalStep.objects.filter(own).select_related("by"):
        what = f"Legal read of revision {step.number}: {step.get_kind_display().lower()}"
        steps.append(Step(step, what, ": ".join(filter(None, [step.lawyer_name, step.note])), []))
    return steps


def fairness_records(piece: Piece) -> list[dict[str, Any]]:
    """For the fact-check file, which leaves the desk. A lawyer's advice and a reporter's notes stay."""
    records = []
    for step in sorted(fairness_steps(piece, Q()), key=lambda step: step.row.created_at):
        row, is_secret = step.row, piece.assignment.confidential
        if not (isinstance(row, Record) and row.terms == Record.Terms.OFF):
            about = row.lawyer_name if isinstance(row, LegalStep) else WITHHELD if is_secret else step.note
            at = row.created_at.isoformat(timespec="seconds")
            records.append({"at": at, "by": display_name(row.by), "action": step.what, "about": about})
    return records


def _put(request: Request, piece: Piece) -> list[str]:
    return [point["id"] for point in request.points if request.piece_id == piece.pk]

"""Backing a sentence with a reporter's own record."""

from dataclasses import dataclass
from datetime import date, datetime, time

from django.contrib.auth.models import User

from common import jobs
from common.errors import ProofdeskError
from editorial.actions.referrals import sentence_in
from editorial.fairness.changes import in_the_past, line, recording
from editorial.fairness.models import Record
from editorial.fairness.payloads import Reported
from editorial.fairness.terms import gives_away
from editorial.filing.orders import check_text
from editorial.models import Piece
from editorial.revisions import require_unchanged
from research.models import Assignment


@dataclass(frozen=True)
class Account:
    how: str
    when: date
    terms: str
    words: str
    with_whom: str = ""
    description: str = ""
    verbatim: bool = False


def back_with_record(piece: Piece, sentence_id: str, account: Account, *, seen: int, by: User) -> Record:
    """The record becomes evidence and the sentence cites it, unless it is off the record."""
    with recording(piece, by) as (piece, revision):
        require_unchanged(revision, seen, [sentence_id])
        sentence = sentence_in(revision, sentence_id)
        if account.how not in Record.How.values:
            raise ProofdeskError(f"Say how you know: {', '.join(Record.How.values)}.")
        if account.terms not in Record.Terms.values:
            raise ProofdeskError(f"Say on what terms: {', '.join(Record.Terms.values)}.")
        in_the_past("The day", datetime.combine(account.when, time.min))
        row = Record(
            piece=piece,
            by=by,
            sentence_id=sentence.id,
            sentence_text=sentence.text,
            how=account.how,
            when=account.when,
            terms=account.terms,
            with_whom=line("The name", account.with_whom),
            description=line("The description", account.description).rstrip("."),
            words=" ".join(check_text("The record", account.words).split()),
            verbatim=account.verbatim,
        )
        _require_whole(row)
        row.log()
        if row.terms != Record.Terms.ON:
            Assignment.objects.filter(pk=piece.assignment_id).update(confidential=True)
            piece.assignment.confidential = True
        if row.terms != Record.Terms.OFF:
            jobs.enqueue("reporting", jobs.DESK, piece.assignment_id, piece.pk, Reported(record=row.pk))
        return row


def _require_whole(record: Record) -> None:
    if not any(map(str.isalnum, record.words)):
        raise ProofdeskError("Write down what was said or seen.")
    is_own = record.how in (Record.How.SEEN, Record.How.NOTEBOOK) and record.terms != Record.Terms.BACKGROUND
    if not (record.with_whom or is_own):
        raise ProofdeskError("Say with whom you spoke.")
    if record.terms != Record.Terms.BACKGROUND:
        return
    if not record.description:
        raise ProofdeskError("Give the description that you agreed, such as “a council official”.")
    for what, text in (("The description", record.description), ("What was said", record.words)):
        if gives_away(text, record.with_whom):
            raise ProofdeskError(
                f"{what} holds the source’s name, and others will read it. Take the name out."
            )

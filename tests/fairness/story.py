"""An invented story that accuses a mayor, filed as an article to be checked."""

from datetime import timedelta

from django.utils import timezone

from common.brief import Brief
from editorial.actions.assignments import file_assignment
from editorial.fairness import records, replies
from editorial.filing.orders import Attachment, Order
from research.models import Assignment
from tests.support.desk import settle
from writing.draft import Draft, Sentence

AUDIT = (
    "Audit of the Tarnwick harbour fund\n\n"
    "The auditors found that Dana Pike misused $61,000 of the harbour fund.\n\n"
    "The harbour fund was set up in 2019.\n"
)
ACCUSATION = "The auditors found that Dana Pike misused $61,000 of the harbour fund."
BACKGROUND = "The harbour fund was set up in 2019."
DENIAL = "I deny that I misused any money. Every payment was approved by the council."


def filed(reporter, *texts):
    """Each text is a paragraph. The first is sentence s1."""
    sentences = [Sentence(id=f"s{n}", text=text, block=f"b{n}") for n, text in enumerate(texts, 1)]
    order = Order(
        Brief(question="What did the audit find?"),
        attachments=[Attachment("audit.txt", AUDIT.encode())],
        web=False,
        engine="local",
        mode=Assignment.Mode.CHECK,
        draft=Draft(sentences=sentences, next_id=len(texts) + 1),
    )
    return settle(file_assignment(order, by=reporter).pieces.get())


def ask(piece, by, *, due_in=-1, **fields):
    now = timezone.now()
    times = {"sent_at": now - timedelta(days=3), "deadline": now + timedelta(days=due_in)}
    usual = {"sent_to": "mayor@tarnwick.example", "how": "email", "seen": piece.current.number}
    return replies.record_request(piece, "Dana Pike", **usual | times | fields, by=by)


def back(piece, sentence_id, by, **fields):
    account = records.Account(
        **{"how": "call", "when": timezone.localdate(), "terms": "on_the_record"} | fields
    )
    records.back_with_record(piece, sentence_id, account, seen=piece.current.number, by=by)
    return settle(piece)

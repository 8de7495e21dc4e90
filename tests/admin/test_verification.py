from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection

from common import audit
from common.errors import ProofdeskError
from common.models import AuditEvent
from editorial.actions.referrals import send_back
from tests.support.desk import ready_piece
from tests.support.record import whole_record


@pytest.fixture(autouse=True)
def record(people):
    return whole_record(people)


def verify(*arguments):
    out = StringIO()
    call_command("verify_audit", *arguments, stdout=out, stderr=StringIO())
    return out.getvalue().strip()


def tamper(sql, *values):
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)


def test_an_intact_record_prints_a_head_that_stays_good():
    last = AuditEvent.objects.latest("number")
    head = verify()
    assert head == f"{last.number}:{last.hash}"
    audit.record("token.created")
    assert verify("--head", head) != head


@pytest.mark.parametrize(
    ("sql", "fault"),
    [
        ("UPDATE common_auditevent SET actor = 'someone' WHERE number = 2", "Event 2 was altered"),
        ("UPDATE common_auditevent SET detail = '{}' WHERE number = 3", "Event 3 was altered"),
        ("UPDATE common_auditevent SET detail = '[]' WHERE number = 3", "Event 3 was altered"),
        (
            "UPDATE common_auditevent SET created_at = '2020-01-01 00:00:00' WHERE number = 1",
            "Event 1 was altered",
        ),
        ("DELETE FROM common_auditevent WHERE number = 2", "Events 2 to 2 are missing"),
        ("DELETE FROM common_auditevent WHERE number > 4", "The log should end with event"),
        ("DELETE FROM common_audithead", "beyond the recorded end"),
        (
            "UPDATE editorial_revision SET draft_json = replace(draft_json, 'month', 'day')",
            "Revision 1 of piece",
        ),
        ("UPDATE editorial_decision SET action = 'cut'", r"Decision \d+ differs"),
        ("DELETE FROM editorial_decision", r"Decision \d+, which event \d+ recorded, is gone"),
        ("UPDATE editorial_approval SET by_id = (SELECT min(id) FROM auth_user)", r"Approval \d+ differs"),
        ("UPDATE research_blob SET body = substr(body, 2)", "captured bytes"),
    ],
)
def test_tampering_is_named(sql, fault):
    tamper(sql)
    with pytest.raises(ProofdeskError, match=fault):
        verify()


def test_an_approval_that_the_log_never_saw():
    earlier = AuditEvent.objects.get(number=AuditEvent.objects.get(action="piece.approved").number - 1)
    tamper("DELETE FROM common_auditevent WHERE number > %s", earlier.number)
    tamper("UPDATE common_audithead SET number = %s, hash = %s", earlier.number, earlier.hash)
    with pytest.raises(ProofdeskError, match="is not in the log"):
        verify()


def test_a_log_that_was_rehashed_is_caught_only_by_a_kept_head():
    head, previous = verify(), ""
    tamper("UPDATE common_auditevent SET actor = 'someone' WHERE number = 1")
    for event in AuditEvent.objects.order_by("number"):
        event.previous_hash = previous
        previous = audit.event_hash(event)
        values = (event.previous_hash, previous, event.number)
        tamper("UPDATE common_auditevent SET previous_hash = %s, hash = %s WHERE number = %s", *values)
    tamper("UPDATE common_audithead SET hash = %s", previous)
    assert verify() != head
    with pytest.raises(ProofdeskError, match="rewritten"):
        verify("--head", head)


def test_a_head_that_is_not_one():
    with pytest.raises(ProofdeskError, match="--head takes"):
        verify("--head", "12")


@pytest.mark.parametrize(
    ("table", "field", "name"),
    [
        ("editorial_decision", "note", "Decision"),
        ("editorial_decision", "settles", "Decision"),
        ("editorial_comment", "text", "Comment"),
        ("editorial_revision", "cause", "Revision 1 of piece"),
        ("editorial_referral", "note", "Referral"),
        ("research_handoffversion", "handoff_json", "Handoff version 1 of assignment"),
        ("research_snapshot", "document_json", "Snapshot"),
    ],
)
def test_altered_notes_handoffs_and_captured_text_are_named(people, table, field, name):
    send_back(ready_piece(people.reporter), "C-01", "Find a newer one.", by=people.editor)
    verify()
    tamper(f"UPDATE {table} SET {field} = {field} || ' '")
    with pytest.raises(ProofdeskError, match=rf"{name} \d+ differs"):
        verify()


def test_a_decision_that_the_log_does_not_hold_is_named(record):
    forged = record.piece.decisions.create(revision=record.piece.current, action="approve", settles="f2")
    with pytest.raises(ProofdeskError, match=f"Decision {forged.pk} is not in the log"):
        verify()

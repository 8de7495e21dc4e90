"""Jobs that an earlier version left unfinished still run."""

import pytest

from common import jobs, stored
from common.errors import ProofdeskError
from common.models import Job
from editorial import payloads
from tests.support.desk import settle

# As 1.0.0 wrote them, with no format number.
EARLIER = [
    (payloads.Research, {}),
    (payloads.Research, {"more": 2}),
    (payloads.Write, {}),
    (payloads.Write, {"by": None, "seen": 3}),
    (payloads.Check, {"revision": 7}),
    (payloads.FollowUp, {"referral": 1, "about": ["C-01"]}),
    (payloads.FollowUp, {"referral": 1, "snapshot": 4, "passage": "p2"}),
    (payloads.Align, {}),
    (payloads.Align, {"referral": 1, "found": ["C-09"]}),
    (payloads.Reverse, {"url": "https://example.com/", "reason": "It is theirs. (editor)"}),
    (payloads.Capture, {"url": "upload://1/a.txt"}),
    (payloads.Revise, {"by": 2, "text": "Shorter.", "scope": "piece", "target": "", "seen": 1}),
    (payloads.Recheck, {"everything": True}),
    (payloads.Recheck, {"approver": 1, "seen": 5}),
    (payloads.Email, {"event": "returned", "note": "Mend it."}),
]


@pytest.mark.parametrize(("kind", "payload"), EARLIER)
def test_an_earlier_payload_is_read_whole(kind, payload):
    assert kind.of(Job(payload=payload)).model_dump(exclude_unset=True) == payload


def test_a_draft_and_a_handoff_are_read_in_either_format(piece):
    draft, handoff = piece.current.draft, piece.current.handoff_version.handoff
    assert payloads.Match.of(Job(payload={"draft": draft.model_dump_json()})).draft == draft
    assert payloads.Import.of(Job(payload={"handoff": handoff.model_dump_json()})).handoff == handoff
    job = jobs.enqueue("import", jobs.RESEARCH, 1, payload=payloads.Import(handoff=stored.dump(handoff)))
    job.refresh_from_db()
    assert (job.payload["format"], payloads.Import.of(job).handoff) == (stored.FORMAT, handoff)


def test_an_approval_left_waiting_by_an_earlier_version_goes_through(piece, editor):
    piece.decisions.create(
        revision=piece.current, action="approve", settles=piece.current.checked.findings[0].key
    )
    waiting = {"assignment_id": piece.assignment_id, "piece_id": piece.pk, "queue": "desk"}
    Job.objects.create(stage="recheck", payload={"approver": editor.pk, "seen": 1}, **waiting)
    assert settle(piece).current.approval.by == editor


def test_a_payload_from_a_newer_version_is_refused_by_name():
    with pytest.raises(ProofdeskError, match="newer Proofdesk"):
        payloads.Check.of(Job(payload={"revision": 1, "format": stored.FORMAT + 1}))

import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from common.errors import ProofdeskError
from editorial.actions import approval, decisions, edits
from editorial.admin.verification import faults
from editorial.fairness import citing, legal, replies
from editorial.fairness.models import Request
from editorial.publishing.exporting import export_piece
from editorial.revisions import Overtaken, add_revision, fresh_piece, save_piece
from research.workspace.versions import store_handoff
from tests.fairness.story import ACCUSATION, AUDIT, BACKGROUND, DENIAL, ask, filed
from tests.support.desk import open_findings, pass_checks, person, settle
from tests.support.record import client_for
from tests.support.stories import run_story

SILENCE = "Ms. Pike did not respond to a request for comment."


def approved(piece, editor):
    approval.request_approval(piece, seen=fresh_piece(piece.pk).current.number, by=editor)
    piece = settle(piece)
    assert piece.state == "approved", piece.notice
    return piece


def answer(piece, asked, by):
    replies.record_outcome(
        piece, asked.pk, "answered", at=timezone.now(), words=f"Dear Ana,\n\n{DENIAL}", by=by
    )
    return settle(piece)


def test_an_accusation_is_a_finding_until_an_attempt_is_recorded(reporter, editor):
    piece = filed(reporter, ACCUSATION, BACKGROUND)
    [finding] = open_findings(piece)
    assert (finding.kind, finding.party, finding.sentence_ids) == ("unsupported", "Dana Pike", ["s1"])
    with pytest.raises(ProofdeskError, match="still open"):
        approval.request_approval(piece, seen=1, by=editor)

    asked = ask(piece, reporter)
    assert not open_findings(piece) and not fresh_piece(piece.pk).open_counts
    piece = approved(piece, editor)

    replies.record_outcome(piece, asked.pk, "mistake", at=timezone.now(), words="Never sent.", by=reporter)
    assert settle(piece).state == "correction" and open_findings(piece) == [finding]
    assert not list(faults())
    Request.objects.all()._update([(Request._meta.get_field("deadline"), None, timezone.now())])
    assert "Request for comment" in next(faults())


def test_one_partys_denial_does_not_stand_for_anothers_response(reporter):
    piece = filed(reporter, ACCUSATION, "Tom Voss denied the claims.")
    handoff, draft = piece.current.handoff_version.handoff, piece.current.draft
    charge = handoff.claims_by_id()[draft.sentences[0].claim_ids[0]]
    both = charge.model_copy(update={"accuses": ["Dana Pike", "Tom Voss"]})
    answer = charge.model_copy(update={"claim_id": "C-90", "accuses": [], "responds_to": [charge.claim_id]})
    claims = [both if claim == charge else claim for claim in handoff.claims] + [answer]
    job = piece.assignment.jobs().earliest("pk")
    held = store_handoff(piece.assignment, handoff.model_copy(update={"claims": claims}), "Read", job)
    add_revision(piece, draft, "Read", handoff_version=held)
    save_piece(piece)
    [finding] = open_findings(pass_checks(piece))
    assert (finding.party, finding.claim_ids) == ("Dana Pike", ["C-90"])
    assert finding.reason.startswith("The sources hold a response")


def test_run_lays_it_on_the_piece_and_on_no_sentence(db, tmp_path):
    output = run_story(tmp_path, sources={"audit.txt": AUDIT}, article=f"{ACCUSATION} {BACKGROUND}")
    [finding] = output.findings
    assert (finding["party"], finding["sentence_ids"], len(finding["accused_in"])) == ("Dana Pike", [], 1)


def test_the_fact_check_file_holds_the_findings_of_fairness_and_its_steps_but_no_legal_advice(
    reporter, editor
):
    def filed_as(name):
        body = export_piece(fresh_piece(piece.pk), "zip", by=editor).body
        return json.loads(zipfile.ZipFile(io.BytesIO(body)).read(name))

    piece = filed(reporter, ACCUSATION, SILENCE)
    assert "Dana Pike" in [finding["party"] for finding in filed_as("findings.json")]
    ask(piece, reporter)
    legal.require_sign_off(piece, by=editor)
    legal.give_opinion(piece, signs=True, lawyer_name="Lena Marsh", note="She may sue.", seen=1, by=editor)
    assert filed_as("findings.json") == []
    steps = filed_as("fairness.json")
    assert [step["about"] for step in steps] == ["Dana Pike", "", "Lena Marsh"]
    assert steps[0]["action"].startswith("Asked for comment by email") and "sue" not in str(steps)


def test_the_record_bears_out_silence_until_an_answer_comes(reporter, editor):
    piece = filed(reporter, ACCUSATION, SILENCE)
    assert {key for finding in open_findings(piece) for key in finding.sentence_ids} == {"s1", "s2"}
    asked = ask(piece, reporter)
    piece = approved(piece, editor)
    assert f"{SILENCE}\n" in export_piece(piece, "md", by=editor).body.decode()
    piece = answer(piece, asked, reporter)

    assert piece.state == "correction"
    [wrong] = open_findings(piece, "unsupported")
    assert wrong.level == "wrong" and wrong.reason.startswith("Dana Pike answered on")
    decisions.decide(piece, wrong.key, decisions.Ruling("cut"), by=editor)
    [left_out] = open_findings(settle(piece))
    decisions.decide(piece, left_out.key, decisions.Ruling("both"), by=editor)
    text = export_piece(approved(settle(piece), editor), "md", by=editor).body.decode()
    assert "I deny that I misused any money" in text and "reply to a request for comment" in text
    assert "Dear Ana" not in text and "record:" not in text


def test_a_reporter_words_the_answer_and_cites_it(reporter):
    piece = filed(reporter, ACCUSATION, "Dana Pike said that every payment was approved by the council.")
    piece = answer(piece, ask(piece, reporter), reporter)
    [claim] = [claim for claim in citing.reported_claims(piece.current) if claim.responds_to]
    citing.cite_reporting(piece, "s2", claim.claim_id, seen=piece.current.number, by=reporter)
    piece = settle(piece)
    assert piece.current.draft.by_id()["s2"].claim_ids == [claim.claim_id]
    assert not open_findings(piece, "unsupported")


def test_an_answer_to_an_item_added_by_hand_cannot_be_left_out(reporter):
    piece = filed(reporter, BACKGROUND, "That leaves one question.")
    replies.mark(piece, "s2", "Dana Pike", accuses=True, seen=1, by=reporter)
    piece = answer(piece, ask(piece, reporter), reporter)
    assert any("leaves" in finding.reason and "out" in finding.reason for finding in open_findings(piece))
    claim = citing.reported_claims(piece.current)[-1]
    citing.cite_reporting(piece, "s2", claim.claim_id, after=True, seen=piece.current.number, by=reporter)
    assert not [finding for finding in open_findings(settle(piece)) if finding.accuses]


def test_a_point_added_after_the_request_must_be_put_too(reporter):
    piece = filed(reporter, ACCUSATION, BACKGROUND)
    ask(piece, reporter)
    replies.mark(piece, "s2", "Pike", accuses=True, seen=1, by=reporter)
    [finding] = open_findings(piece)
    assert (finding.sentence_ids, finding.reason) == (
        ["s2"],
        "This was not among the points put to Dana Pike.",
    )


def test_a_dismissal_is_shown_to_the_editor_and_lapses_with_the_words(reporter, editor):
    piece = filed(reporter, ACCUSATION)
    with pytest.raises(ProofdeskError, match="Say why"):
        replies.mark(piece, "s1", "Dana Pike", accuses=False, seen=1, by=reporter)
    replies.mark(piece, "s1", "Dana Pike", accuses=False, reason="She has died.", seen=1, by=reporter)
    assert not open_findings(piece)
    assert "1 possible accusation was dismissed" in client_for(editor).get(piece.get_absolute_url()).text
    edits.edit_sentence(piece, "s1", ACCUSATION.replace("misused", "stole"), seen=1, by=reporter)
    assert [finding.party for finding in open_findings(piece)] == ["Dana Pike"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"sent_at": timezone.now() + timedelta(days=1)}, "in the future"),
        ({"due_in": -4}, "must be after"),
        ({"sent_to": " "}, "is missing"),
        ({"sentence_ids": ["s99"]}, "no sentence s99"),
    ],
)
def test_an_impossible_request_is_refused(piece, reporter, fields, cause):
    with pytest.raises(ProofdeskError, match=cause):
        ask(piece, reporter, **fields)


def test_a_sign_off_covers_the_revision_that_the_lawyer_read(reporter, editor):
    piece, lawyer = filed(reporter, BACKGROUND), person("counsel", "Auditor")
    legal.require_sign_off(piece, lawyer=lawyer, by=editor)
    with pytest.raises(ProofdeskError, match="needs a lawyer"):
        approval.request_approval(piece, seen=1, by=editor)
    for other in (editor, reporter):
        with pytest.raises(PermissionDenied):
            legal.give_opinion(piece, signs=True, lawyer_name="Anybody", seen=1, by=other)
    legal.give_opinion(piece, signs=True, seen=1, by=lawyer)

    edits.edit_sentence(piece, "s1", "In 2019 the harbour fund was set up.", seen=1, by=reporter)
    with pytest.raises(ProofdeskError, match="has changed since"):
        approval.request_approval(settle(piece), seen=2, by=editor)
    with pytest.raises(Overtaken):
        legal.give_opinion(piece, signs=True, seen=1, by=lawyer)
    legal.give_opinion(piece, signs=True, seen=2, by=lawyer)
    piece = approved(piece, editor)

    legal.give_opinion(piece, signs=False, note="A letter has come.", seen=2, by=lawyer)
    assert settle(piece).state == "correction"
    legal.lift_requirement(piece, "The threat was withdrawn.", by=editor)
    approved(piece, editor)

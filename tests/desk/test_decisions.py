"""Every decision for every kind of finding, through the real stages."""

import threading

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection

from common.errors import ProofdeskError
from editorial.actions.decisions import Ruling, choices, decide, undo
from editorial.actions.edits import cut_sentence, edit_sentence
from editorial.actions.referrals import send_back
from editorial.pipeline import run_next
from editorial.revisions import Overtaken
from tests.desk.story import (
    FORTNIGHT,
    OVERSTATED,
    apart_from,
    citing,
    finding,
    handoff_of,
    kinds,
    now,
    reword,
    rule,
    seen,
    sentences,
    text_of,
)
from tests.support.desk import open_findings, person, ready_piece, settle
from writing.draft import MARKER


@pytest.fixture
def overstated(story, reporter):
    return reword(story, citing(story, "C-04"), OVERSTATED, reporter)


def offered(piece, kind):
    return choices(finding(piece, kind), handoff_of(piece), piece.assignment)


def test_each_kind_offers_its_own_choices(overstated, editor):
    assert offered(overstated, "unsupported") == ["edit", "cut", "gap", "research", "reject", "approve"]
    assert offered(overstated, "inference") == ["approve", "edit", "cut", "reject"]
    assert offered(overstated, "conflict") == ["both", "choose", "dismiss", "reject"]
    for kind, action, fields, refusal in [
        ("conflict", "approve", {}, "not one of the choices"),
        ("conflict", "shrug", {}, "not a decision"),
        ("conflict", "dismiss", {"note": " "}, "Give a reason"),
        ("conflict", "choose", {"note": "Newer."}, "which of the records"),
        ("conflict", "choose", {"note": "Newer.", "claim_id": "C-04"}, "not part of this finding"),
        ("inference", "reject", {}, "Give a reason"),
        ("inference", "cut", {"sentence_id": "s1"}, "not part of this finding"),
        ("unsupported", "approve", {}, "Give a reason"),
        ("unsupported", "edit", {"text": "\n"}, "empty"),
        ("unsupported", "edit", {"text": OVERSTATED}, "unchanged"),
    ]:
        with pytest.raises(ProofdeskError, match=refusal):
            rule(overstated, kind, action, editor, **fields)
    assert not overstated.decisions.exists()


def test_a_reporter_can_mend_a_sentence_but_not_pass_it(overstated, reporter):
    for kind, action in [("unsupported", "approve"), ("conflict", "dismiss"), ("inference", "reject")]:
        with pytest.raises(PermissionDenied):
            rule(overstated, kind, action, reporter, note="Fine.")
    rule(overstated, "unsupported", "edit", reporter, text=f"Corvid says: “{FORTNIGHT}”")
    assert "unsupported" not in kinds(overstated)


@pytest.mark.parametrize("action", ["cut", "gap", "approve"])
def test_closing_an_unsupported_sentence_touches_no_other(overstated, editor, action):
    target = citing(overstated, "C-04")
    others = [sentence for sentence in sentences(overstated) if sentence != target]
    if action == "cut":  # A heading goes with the last sentence under it.
        others = [sentence for sentence in others if (sentence.role, sentence.text) != ("heading", "Corvid")]
    rule(overstated, "unsupported", action, editor, note="The company confirmed it.")
    assert "unsupported" not in kinds(overstated)
    assert [sentence for sentence in sentences(overstated) if sentence.id != target.id] == others
    left = now(overstated).current.draft.by_id().get(target.id)
    if action == "gap":
        assert ("do not establish" in left.text, left.claim_ids) == (True, [])
    else:
        assert left == (target if action == "approve" else None)


def test_an_edit_that_is_still_wrong_is_flagged_again(overstated, editor):
    rule(overstated, "unsupported", "edit", editor, text=OVERSTATED.replace("3 days", "4 days"))
    assert "4 days" in finding(overstated, "unsupported").reason


def test_research_offers_wording_for_a_person_s_sentence_that_its_passage_does_not_bear_out(
    overstated, editor
):
    others = apart_from(overstated, "C-04")
    referral = rule(overstated, "unsupported", "research", editor).referral
    referral.refresh_from_db()
    assert (referral.state, referral.before, referral.after) == ("back", OVERSTATED, OVERSTATED)
    assert "14 days" in now(overstated).current.draft.offers[0].text
    assert all(sentence in sentences(overstated) for sentence in others)


def test_a_marker_cannot_be_approved_and_stays_when_research_finds_nothing(story, editor):
    reword(story, citing(story, "C-04"), f"Corvid was fined by a regulator. {MARKER}", editor)
    with pytest.raises(ProofdeskError, match="not one of the choices"):
        rule(story, "unsupported", "approve", editor, note="Surely.")
    before = sentences(story)
    rule(story, "unsupported", "research", editor)
    assert sentences(story) == before
    assert any("fined" in gap for gap in handoff_of(story).coverage_gaps)
    rule(story, "unsupported", "gap", editor)
    assert (MARKER in text_of(story), "unsupported" in kinds(story)) == (False, False)


@pytest.mark.parametrize("action", ["approve", "cut"])
def test_closing_an_inference(story, editor, action):
    target = citing(story, "C-03")
    rule(story, "inference", action, editor)
    assert (target in sentences(story)) == (action == "approve")
    assert all(target.id not in found.sentence_ids for found in open_findings(story))


def test_an_edited_inference_needs_approving_again(story, editor):
    target = citing(story, "C-03")
    rule(story, "inference", "approve", editor)
    reword(story, target, "Taken together, Bolt’s terms suggest that it deletes recordings.", editor)
    assert finding(story, "inference").sentence_ids == [target.id]


def test_rejecting_gives_a_new_handoff_and_patches_only_dependent_sentences(story, editor):
    rule(story, "conflict", "dismiss", editor, note="Backups are another matter.")
    others, old = apart_from(story, "C-03"), now(story).current.handoff_version
    referral = rule(story, "inference", "reject", editor, note="Too much of a stretch.").referral

    new = now(story).current.handoff_version
    assert new.number == old.number + 1
    assert "C-03" in old.handoff.claims_by_id()
    assert "C-03" not in new.handoff.claims_by_id()
    assert all(claim in new.handoff.claims for claim in old.handoff.claims if claim.claim_id != "C-03")
    assert [sentence for sentence in sentences(story) if sentence in others] == others
    assert "C-03" not in now(story).current.draft.cited_claim_ids()
    assert "conflict" not in kinds(story), "the decision on untouched sentences stands"
    referral.refresh_from_db()
    assert referral.state == "back"
    assert referral.after not in ("", referral.before)


def test_a_follow_up_that_finds_nothing_better_leaves_the_approval(story, editor):
    before, target = sentences(story), citing(story, "C-03")
    decision = rule(story, "inference", "approve", editor, follow_up="Find where Bolt says so outright.")
    assert now(story).referrals.get(decision=decision).state == "back"
    assert sentences(story) == before
    assert all(target.id not in found.sentence_ids for found in open_findings(story))


def test_any_record_can_be_sent_back_once(story, editor):
    send_back(story, "C-04", "An old page.", by=editor)
    with pytest.raises(ProofdeskError, match="already out"):
        send_back(story, "C-04", "An old page.", by=editor)
    settle(story)
    assert "14 days" not in text_of(story)
    assert not finding(story, "unsupported").can_overrule
    with pytest.raises(ProofdeskError, match="no record C-04"):
        send_back(story, "C-04", "Again.", by=editor)


def test_reporting_both_adds_the_side_that_the_draft_left_out(story, editor):
    cut_sentence(story, citing(story, "C-02").id, seen=seen(story), by=editor)
    settle(story)
    rule(story, "conflict", "both", editor)
    assert "up to one year" in citing(story, "C-02").text
    assert kinds(story) == {"inference"}


@pytest.mark.parametrize("action", ["choose", "reject"])
def test_taking_a_side_in_a_conflict(story, editor, action):
    others, kept = apart_from(story, "C-01", "C-02"), citing(story, "C-02")
    rule(story, "conflict", action, editor, note="Older.", claim_id="C-02" if action == "choose" else "C-01")
    cited = now(story).current.draft.cited_claim_ids()
    assert ("C-01" in cited, "C-02" in cited) == (False, True)
    assert ("C-01" in handoff_of(story).claims_by_id()) == (action == "choose")
    assert "conflict" not in kinds(story)
    assert all(sentence in sentences(story) for sentence in others)
    table = [sentence for sentence in sentences(story) if sentence.role == "cell"]
    assert any(cell.claim_ids == ["C-02"] for cell in table), "the table gives the side that was kept"
    if action == "choose":
        assert citing(story, "C-02").text == kept.text.removeprefix("But ") != kept.text
        assert kinds(story) == {"inference"}
    else:
        assert citing(story, "C-02") == kept, "only what cites the rejected record is patched"


@pytest.mark.parametrize(
    ("kind", "action"),
    [("inference", "approve"), ("inference", "cut"), ("conflict", "choose"), ("conflict", "dismiss")],
)
def test_undo_brings_back_the_words_and_the_finding(story, editor, kind, action):
    before, findings = sentences(story), open_findings(story)
    decision = rule(story, kind, action, editor, note="Why not.", claim_id="C-01" * (kind == "conflict"))
    undo(story, decision.pk, by=editor)
    settle(story)
    assert (sentences(story), open_findings(story)) == (before, findings)
    with pytest.raises(ProofdeskError, match="no such decision"):
        undo(story, decision.pk, by=editor)


def test_a_rejection_can_be_undone_until_research_has_answered(story, editor):
    key, before = finding(story, "inference").key, handoff_of(story)
    first = decide(story, key, Ruling("reject", note="No."), by=editor)
    undo(story, first.pk, by=editor)
    settle(story)
    assert story.assignment.latest_handoff().handoff == before
    second = decide(story, key, Ruling("reject", note="No."), by=editor)
    run_next()
    with pytest.raises(Overtaken, match="already answered"):
        undo(story, second.pk, by=editor)


def test_undo_never_discards_a_later_edit(story, editor):
    decision = rule(story, "inference", "cut", editor)
    reword(story, citing(story, "C-04"), OVERSTATED, editor)
    with pytest.raises(Overtaken, match="changed since"):
        undo(story, decision.pk, by=editor)


def test_the_later_of_two_editors_is_told_what_changed(piece, editor):
    other, key = person("other", "Editor"), open_findings(piece)[0].key
    decide(piece, key, Ruling("edit", text="Acme may keep copies."), by=editor)
    with pytest.raises(Overtaken, match=r"editor decided this first: edited.*Acme may keep copies"):
        decide(piece, key, Ruling("cut"), by=other)
    with pytest.raises(Overtaken, match=r"editor changed this sentence first.*Acme may keep copies"):
        edit_sentence(piece, "s3", "Something else.", seen=1, by=other)
    edit_sentence(piece, "s2", "Another sentence is free to change.", seen=1, by=other)
    assert [s.text for s in sentences(piece)[1:]] == [
        "Another sentence is free to change.",
        "Acme may keep copies.",
    ]


@pytest.mark.django_db(transaction=True)
def test_of_editors_who_decide_at_the_same_moment_one_succeeds():
    piece = ready_piece(person("reporter", "Reporter"))
    editors = [person(f"editor{number}", "Editor") for number in range(4)]
    key, start, outcomes = open_findings(piece)[0].key, threading.Barrier(len(editors)), []

    def act(editor):
        start.wait()
        try:
            outcomes.append(decide(piece, key, Ruling("edit", text=f"By {editor}."), by=editor))
        except Overtaken as told:
            outcomes.append(told)
        finally:
            connection.close()

    threads = [threading.Thread(target=act, args=[editor]) for editor in editors]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sum(isinstance(outcome, Overtaken) for outcome in outcomes) == 3
    assert sentences(piece)[-1].text == f"By {piece.decisions.get().by}."

"""Work that is cancelled, fails or crashes."""

from dataclasses import replace

import pytest

from common.errors import ProofdeskError
from editorial import pipeline
from editorial.actions.approval import request_approval
from editorial.actions.assignments import abandon, cancel, research_further, resume
from editorial.actions.edits import cut_sentence
from editorial.actions.referrals import send_back
from editorial.progress import DOING, activity_of
from tests.desk.story import (
    BRIEF,
    FORTNIGHT,
    PAGES,
    approve,
    filed,
    handoff_of,
    now,
    playing,
    research_order,
    sentences,
    text_of,
)
from tests.support.chat_server import Reply
from tests.support.desk import settle


def crash(*arguments, **named):
    raise KeyError("a bug")


def stopped(piece):
    return [(step.doing, step.detail) for step in activity_of(piece.assignment).stopped]


def test_every_stage_has_words_for_its_progress():
    assert DOING.keys() == pipeline.STAGES.keys()


def test_cancelling_keeps_finished_rounds_and_resuming_goes_on_from_them(site, reporter, settings):
    unanswered = BRIEF.model_copy(update={"subjects": [*BRIEF.subjects, "Dunlin"]})
    site.pages["/search"] = {"results": []}
    settings.PROOFDESK_SEARCH, settings.SEARXNG_URL = ["searxng"], site.url("")
    piece = filed(replace(research_order(site, rounds=3, web=True), brief=unanswered), reporter)
    pipeline.run_next(stage="research")
    cancel(piece.assignment, by=reporter)
    kept = piece.assignment.latest_workspace().workspace
    assert (kept.rounds_done, pipeline.run_next(), piece.assignment.latest_handoff()) == (1, False, None)
    with pytest.raises(ProofdeskError, match="Nothing is under way"):
        cancel(piece.assignment, by=reporter)

    site.requests.clear()
    resume(piece.assignment, by=reporter)
    assert settle(piece).state == "review"
    assert kept.claims
    later = {(claim.claim_id, claim.claim_text) for claim in handoff_of(piece).claims}
    assert {(claim.claim_id, claim.claim_text) for claim in kept.claims} <= later
    assert PAGES.keys().isdisjoint(site.paths), "no page is fetched again"


@pytest.mark.parametrize(
    ("function", "doing"),
    [
        ("research.engine.run_round", "Researching"),
        ("editorial.stages.drafting.write_draft", "Writing"),
        ("editorial.stages.drafting.check_draft", "Checking the draft"),
    ],
)
def test_a_crash_never_looks_like_an_empty_result(site, reporter, editor, monkeypatch, function, doing):
    piece = filed(research_order(site), reporter)
    with monkeypatch.context() as patch:
        patch.setattr(function, crash)
        with pytest.raises(ProofdeskError, match="crashed"):
            settle(piece)
    assert stopped(piece) == [(doing, "This step crashed (KeyError). The server's log has details.")]
    assert now(piece).state == "preparing"
    assert (piece.assignment.latest_handoff() is None) == (doing == "Researching")
    with pytest.raises(ProofdeskError, match=r"no draft yet|not in review"):
        request_approval(piece, seen=1, by=editor)
    with pytest.raises(ProofdeskError, match="cannot be set aside"):
        abandon(piece.assignment, piece.assignment.jobs().last().pk, by=reporter)

    resume(piece.assignment, by=reporter)
    assert (settle(piece).state, stopped(piece)) == ("review", [])
    assert FORTNIGHT.rstrip(".") in text_of(piece)


def test_an_edit_whose_check_crashed_cannot_be_approved(piece, editor, monkeypatch):
    monkeypatch.setattr("editorial.stages.drafting.check_draft", crash)
    cut_sentence(piece, "s3", seen=1, by=editor)
    with pytest.raises(ProofdeskError, match="crashed"):
        settle(piece)
    with pytest.raises(ProofdeskError, match="still being checked"):
        request_approval(piece, seen=2, by=editor)


def test_a_recheck_that_crashed_approves_nothing(story, editor, monkeypatch):
    monkeypatch.setattr("editorial.stages.watching.recheck_sources", crash)
    with pytest.raises(ProofdeskError, match="crashed"):
        approve(story, editor)
    assert now(story).state == "review"


def test_a_follow_up_that_failed_can_be_set_aside(story, editor, monkeypatch):
    monkeypatch.setattr("research.engine.follow_up", crash)
    before = sentences(story)
    send_back(story, "C-04", "Find a newer page.", keep=True, by=editor)
    with pytest.raises(ProofdeskError, match="crashed"):
        settle(story)
    abandon(story.assignment, story.assignment.jobs().last().pk, by=editor)
    assert (approve(story, editor).state, sentences(story)) == ("approved", before)


def test_a_model_that_fails_is_not_replaced_by_the_local_engine(site, model, reporter):
    model.script = playing(writer=lambda request: Reply(status=401, error={"message": "Incorrect API key"}))
    piece = filed(research_order(site), reporter)
    with pytest.raises(ProofdeskError, match="OPENAI_API_KEY"):
        settle(piece)
    assert now(piece).current is None
    model.script = playing(researcher=crash)
    resume(piece.assignment, by=reporter)
    assert settle(piece).state == "review"


def test_researching_further_leaves_the_draft_as_it_was(story, reporter):
    before = sentences(story)
    research_further(story.assignment, 1, by=reporter)
    with pytest.raises(ProofdeskError, match="still under way"):
        research_further(story.assignment, 1, by=reporter)
    assert sentences(settle(story)) == before
    assert now(story).current.handoff_version == story.assignment.latest_handoff()

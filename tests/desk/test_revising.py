"""Feedback, rewrites and restores, and what they must leave alone."""

import pytest

from common.errors import ProofdeskError
from editorial.actions.edits import add_comment, edit_sentence, give_feedback, restore, rewrite
from editorial.revisions import Overtaken
from tests.desk.story import (
    OVERSTATED,
    REFUNDS,
    citing,
    clear,
    imported_piece,
    kinds,
    now,
    reword,
    seen,
    sentences,
    text_of,
)
from tests.support import scripted_writer
from tests.support.chat_server import Reply
from tests.support.desk import open_findings, settle


def tell(piece, text, by, target=None):
    where = {"scope": "sentence", "target": target.id} if target else {}
    give_feedback(piece, text, seen=seen(piece), by=by, **where)
    return settle(piece)


def test_feedback_changes_its_sentence_and_decisions_on_the_rest_stand(story, editor, reporter):
    clear(story, editor)
    before, target = sentences(story), citing(story, "C-04")
    piece = tell(story, "Reword this.", reporter, target)
    [changed] = [sentence for sentence in sentences(story) if sentence not in before]
    assert (changed.id, changed.claim_ids) == (target.id, target.claim_ids)
    assert [s.id for s in sentences(story)] == [s.id for s in before]
    assert (piece.current.by, open_findings(story)) == (reporter, [])


def test_feedback_that_cannot_be_followed_says_so_and_makes_no_revision(story, reporter):
    piece = tell(story, "Make it sing.", reporter)
    assert piece.current == story.current
    assert "“Make it sing.”, changed nothing" in piece.notice


def test_feedback_that_needs_a_new_fact_goes_to_research(story, reporter):
    before = sentences(story)
    piece = tell(story, "Find out whether Corvid refunds unused months of a subscription.", reporter)
    assert piece.referrals.get().state == "back"
    assert REFUNDS.rstrip(".") in text_of(story)
    assert [sentence for sentence in sentences(story) if sentence in before] == before


def test_feedback_never_overwrites_an_edit_made_while_it_waited(story, reporter, editor):
    target = citing(story, "C-04")
    give_feedback(story, "Reword this.", scope="sentence", target=target.id, seen=1, by=reporter)
    piece = reword(story, target, OVERSTATED, editor)
    assert citing(story, "C-04").text == OVERSTATED
    assert "editor changed this sentence first" in piece.notice


def test_a_reviser_that_rewrites_everything_changes_one_sentence(site, model, reporter):
    model.script = scripted_writer.rewriting_everything
    piece = imported_piece(site, reporter)
    before, target = sentences(piece), citing(piece, "C-04")
    tell(piece, "Vary the attribution.", reporter, target)
    assert [s.id for s, old in zip(sentences(piece), before, strict=True) if s != old] == [target.id]


def test_a_reviser_that_cannot_answer_is_told_from_an_endpoint_that_fails(site, model, reporter):
    model.script = scripted_writer.competent
    piece = imported_piece(site, reporter)
    model.script = lambda request: "I would rather not."
    assert "changed nothing" in tell(piece, "Tighten it.", reporter).notice
    model.script = lambda request: Reply(status=401, error={"message": "Incorrect API key"})
    with pytest.raises(ProofdeskError, match="OPENAI_API_KEY"):
        tell(piece, "Tighten it.", reporter)
    assert now(piece).current == piece.current


def test_restoring_adds_a_revision_and_brings_back_its_findings_and_decisions(story, editor):
    clear(story, editor)
    first = sentences(story)
    reword(story, citing(story, "C-04"), OVERSTATED, editor)
    restore(story, 1, seen=2, by=editor)
    assert (sentences(settle(story)), seen(story), kinds(story)) == (first, 3, set())
    with pytest.raises(Overtaken, match="Restored revision 1"):
        restore(story, 1, seen=2, by=editor)
    restore(story, 2, seen=3, by=editor)
    assert kinds(settle(story)) == {"unsupported"}
    with pytest.raises(ProofdeskError, match="no earlier revision 9"):
        restore(story, 9, seen=4, by=editor)


def test_a_rewrite_reuses_no_sentence_id_and_is_reviewed_afresh(story, editor):
    clear(story, editor)
    first = sentences(story)
    rewrite(story, seen=1, by=editor)
    settle(story)
    assert {s.id for s in first}.isdisjoint(s.id for s in sentences(story))
    assert kinds(story) == {"conflict", "inference"}
    restore(story, 1, seen=seen(story), by=editor)
    assert sentences(story) == first


def test_a_rewrite_gives_way_to_an_edit_made_while_it_waited(story, editor, reporter):
    rewrite(story, seen=1, by=editor)
    edit_sentence(story, citing(story, "C-04").id, OVERSTATED, seen=1, by=reporter)
    assert "not rewritten" in settle(story).notice
    assert OVERSTATED in text_of(story)


def test_a_comment_follows_its_sentence_and_keeps_the_words_it_was_made_on(story, editor):
    target = citing(story, "C-04")
    add_comment(story, target.id, "Is this the newest page?", by=editor)
    tell(story, "Move Corvid before Acme", editor)
    reword(story, target, OVERSTATED, editor)
    comment = story.comments.get()
    assert now(story).current.draft.by_id()[comment.sentence_id].text == OVERSTATED
    assert (comment.sentence_text, seen(story)) == (target.text, 3)

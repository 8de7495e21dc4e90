"""What the review screen shows of each finding, and of a draft that has none."""

import pytest
from playwright.sync_api import expect

from common import stored
from editorial.actions.edits import cut_sentence
from editorial.models import CLEARANCES, Check
from editorial.revisions import add_revision, fresh_piece, save_piece
from tests.support.accusing_story import TOLD_AS_FACT, VOTE, accusing_piece
from tests.support.browser import serious_violations, visit
from tests.support.desk import pass_checks, ready_piece
from writing.clearances import Clearance
from writing.draft import Offer, Wording

pytestmark = pytest.mark.browser


def test_harm_comes_first_and_each_card_says_who_spoke_and_how_a_figure_was_worked_out(
    page, reporter, editor
):
    visit(page, editor, accusing_piece(reporter).get_absolute_url())
    cards = page.locator(".card")
    expect(cards.locator("h2")).to_have_text(
        ["Wrong", "Wrong", "No answer found", "Unconfirmed", "Unconfirmed"]
    )
    expect(page.locator(".card.harmful")).to_be_focused()
    told = [TOLD_AS_FACT, "Could harm Councillor Brandt", "Ines Okoro, the monitoring officer"]
    for words in [*told, "The speaker is uncertain", "2 independent sources"]:
        expect(cards.first).to_contain_text(words)
    for words in ("Applies to: the harbour fund, 2031", "the total from 2 cells is 40,000", "March › Paid"):
        expect(cards.nth(1)).to_contain_text(words)
    expect(page.locator(".not-read")).to_contain_text("Council minutes: read in part. Pages 550 to 600")
    page.set_viewport_size({"width": 360, "height": 740})
    assert serious_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_harmless_sentences_are_approved_together_with_one_reason(page, reporter, editor):
    piece = accusing_piece(reporter)
    visit(page, editor, piece.get_absolute_url())
    page.keyboard.press("h")
    expect(page.locator(".together [type=checkbox]")).to_have_count(2)
    page.keyboard.type("Local knowledge.")
    page.keyboard.press("Enter")
    expect(page.locator(".card h2")).to_have_text(["Wrong", "Wrong", "No answer found"])
    assert [decision.note for decision in piece.decisions.all()] == ["Local knowledge."] * 2


def test_one_key_takes_a_gaps_nearest_passage_as_evidence(page, worker, reporter, editor):
    piece = accusing_piece(reporter)
    visit(page, editor, piece.get_absolute_url())
    gap = page.locator(".card.inference")
    expect(gap.locator(".nearest")).to_contain_text(VOTE)
    gap.press("1")
    expect(page.locator(".returned")).to_contain_text("4 June", timeout=240_000)
    revision = fresh_piece(piece.pk).current
    assert not any("do not answer" in sentence.text for sentence in revision.draft.sentences)
    [answer] = [sentence for sentence in revision.draft.sentences if "4 June" in sentence.text]
    assert revision.handoff_version.handoff.sources_by_claim()[answer.claim_ids[0]][0].excerpt == VOTE


def test_a_thin_or_empty_draft_never_says_that_nothing_is_needed(page, reporter, editor):
    piece = ready_piece(reporter, findings=0)
    visit(page, editor, piece.get_absolute_url())
    expect(page.locator(".all-clear")).to_contain_text("The draft is thin")
    cut_sentence(piece, "s2", seen=1, by=editor)
    pass_checks(piece)
    page.reload()
    expect(page.locator(".all-clear")).to_contain_text("No sentence of this draft rests on a source")
    expect(page.locator("main")).not_to_contain_text("Nothing needs you")


@pytest.mark.parametrize(("button", "taken"), [("Take the new wording", True), ("Keep it as it is", False)])
def test_offered_wording_is_taken_or_left(page, piece, editor, button, taken):
    draft = piece.current.draft
    was, offered = draft.by_id()["s2"].text, Wording(text="Acme may keep them.", claim_ids=["C-01"])
    offer = Offer(sentence_id="s2", was=was, sentences=[offered], reason="Its record was replaced.")
    add_revision(piece, draft.model_copy(update={"offers": [offer]}), "Research")
    save_piece(piece)
    visit(page, editor, piece.get_absolute_url())
    expect(page.locator(".offer")).to_contain_text(offered.text)
    page.get_by_role("button", name=button).click()
    expect(page.locator(".offer")).to_have_count(0)
    assert fresh_piece(piece.pk).current.draft.by_id()["s2"].text == (offered.text if taken else was)


def test_a_sentences_panel_shows_its_speaker_and_a_checkers_clearance(page, reporter, editor):
    piece = accusing_piece(reporter)
    revision = cut_sentence(piece, "s2", seen=1, by=editor)
    cleared = Clearance(
        key="k", sentence_id="s6", doubt="It drops a word.", reason="The word is idle.", model="big"
    )
    Check.objects.create(
        revision=revision, findings_json="[]", clearances_json=stored.dump_list(CLEARANCES, [cleared])
    )
    visit(page, editor, f"/pieces/{piece.pk}/draft/?s=s6")
    for words in ("Queried, then cleared by big", "The word is idle.", "Ines Okoro", "2 independent sources"):
        expect(page.locator(".panel")).to_contain_text(words)

"""The review screen and the draft, as editors use them."""

import pytest
from playwright.sync_api import expect

from editorial.actions.decisions import Ruling, decide
from editorial.revisions import fresh_piece
from tests.support.browser import press_again, sign_in
from tests.support.desk import PASSAGE, open_findings, person, ready_piece

pytestmark = pytest.mark.browser

MENDED = "Acme says it may keep copies of your recordings for up to 90 days."


def test_ten_findings_are_cleared_by_keyboard_alone_with_undo_and_no_page_load(
    page, worker, reporter, editor
):
    piece = ready_piece(reporter, findings=10)
    sign_in(page, editor)
    page.goto(piece.get_absolute_url())
    loads, cards, keys = [], page.locator(".card"), page.keyboard
    page.on("load", loads.append)

    def leaves(count):
        expect(cards).to_have_count(count)
        expect(cards.first if count else page.locator("#approve")).to_be_focused()

    leaves(10)
    keys.press("j")
    expect(cards.nth(1)).to_be_focused()
    keys.press("k")
    keys.press("x")
    leaves(9)
    keys.press("u")
    leaves(10)
    keys.press("e")
    keys.press("Escape")
    expect(cards.first).to_be_focused()
    keys.press("e")
    keys.press("Control+a")
    keys.type(MENDED)
    keys.press("Enter")
    leaves(9)
    keys.press("a")
    keys.type("The next sentence gives the limit.")
    press_again(page, "Enter")
    for left in range(8, 0, -1):
        leaves(left)
        press_again(page, "x")
    leaves(0)
    expect(page.locator("#approve")).to_contain_text("Approve revision")
    expect(page.locator("#approve")).to_be_focused()
    keys.press("Enter")
    expect(page.locator(".state.approved")).to_be_visible()
    assert loads == []
    assert MENDED in [sentence.text for sentence in fresh_piece(piece.pk).current.draft.sentences]


def test_the_later_of_two_editors_is_told_what_changed_and_keeps_their_words(page, piece, editor):
    sign_in(page, editor)
    page.goto(piece.get_absolute_url())
    page.keyboard.press("e")
    page.keyboard.press("Control+a")
    page.keyboard.type("My own wording.")
    decide(piece, open_findings(piece)[0].key, Ruling("edit", text=MENDED), by=person("colleague", "Editor"))
    page.keyboard.press("Enter")
    told = page.locator(".notice.error")
    for words in ("colleague decided this first", MENDED, "My own wording."):
        expect(told).to_contain_text(words)


def test_what_is_being_typed_outlives_a_colleagues_decision_on_another_finding(page, reporter, editor):
    piece = ready_piece(reporter, findings=3)
    sign_in(page, editor)
    page.clock.install()
    page.goto(piece.get_absolute_url())
    page.keyboard.press("a")
    page.keyboard.type("Half a reas")
    decide(piece, open_findings(piece)[2].key, Ruling("cut"), by=person("colleague", "Editor"))
    page.clock.fast_forward(11_000)
    expect(page.locator(".card")).to_have_count(2)
    page.keyboard.type("on")
    expect(page.locator(".ask[open] textarea")).to_have_value("Half a reason")


def test_a_sentence_opens_its_passage_and_its_comment_survives_an_edit(page, worker, piece, editor):
    sign_in(page, editor)
    page.goto(piece.get_absolute_url())
    page.get_by_role("link", name="Read the draft").click()
    page.locator("#s3").click()
    panel = page.locator(".panel.open")
    expect(panel.locator(".captured mark")).to_have_text(PASSAGE)
    panel.get_by_text("Comment", exact=True).click()
    panel.get_by_label("Your comment").fill("Is this still their policy?")
    panel.get_by_role("button", name="Add the comment").click()
    expect(panel.locator(".comment")).to_be_visible()
    panel.get_by_text("Edit", exact=True).click()
    panel.get_by_label("New wording").fill(MENDED)
    panel.get_by_role("button", name="Save and check").click()
    expect(page.locator("#s3")).to_contain_text(MENDED)
    expect(panel.locator(".comment")).to_contain_text("Is this still their policy?")

    page.get_by_role("link", name="What changed").click()
    expect(page.locator("ins").last).to_contain_text("up to")
    page.get_by_role("link", name="History").click()
    page.get_by_role("link", name="1. First draft").click()
    page.get_by_role("button", name="Restore this revision").click()
    expect(page.get_by_role("link", name="3. Restored revision 1")).to_be_visible()


def test_a_returned_piece_waits_for_its_reporter_who_mends_it_and_sends_it_back(
    page, worker, piece, reporter, editor
):
    sign_in(page, editor)
    page.goto(piece.get_absolute_url())
    page.get_by_text("Return to the reporter").click()
    page.get_by_label("What should change?").fill("Keep their hedge.")
    page.get_by_role("button", name="Return the piece").click()
    expect(page.locator(".state.returned")).to_be_visible()

    sign_in(page, reporter)
    expect(page.get_by_role("link", name="Waiting for me (1)")).to_be_visible()
    page.locator(".queue a.headline").click()
    expect(page.locator(".notice")).to_contain_text("Keep their hedge.")
    page.keyboard.press("e")
    page.get_by_label("New wording").fill(MENDED)
    page.keyboard.press("Enter")
    expect(page.locator(".card")).to_have_count(0)
    page.get_by_role("button", name="Send back to review").click()
    expect(page.locator(".state.review")).to_be_visible()


def test_a_reporter_has_their_own_draft_checked(page, worker, reporter):
    sign_in(page, reporter)
    page.get_by_role("link", name="Check my draft").click()
    page.get_by_label("Your article").fill(
        f"What Acme keeps\n\n{MENDED} Acme says it keeps copies of your recordings for 30 days."
    )
    policy = f"Acme privacy policy\n\n{PASSAGE}\n".encode("utf-16")
    page.get_by_label("Files", exact=True).set_input_files(
        {"name": "acme.txt", "mimeType": "text/plain", "buffer": policy}
    )
    page.get_by_role("button", name="Check the draft").click()
    expect(page.locator(".state.review")).to_be_visible(timeout=240_000)
    page.get_by_role("link", name="Review", exact=True).click()
    expect(page.locator(".card")).to_have_count(1)
    expect(page.locator(".card .prose mark").filter(has_text="30")).to_be_visible()
    expect(page.locator(".card blockquote")).to_have_text(PASSAGE)

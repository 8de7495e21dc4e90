"""An article that accuses someone, from filing to export, with two editors at work and the real models."""

import pytest
from playwright.sync_api import expect

from editorial.actions.edits import edit_sentence
from editorial.models import Piece
from tests.support.browser import visit
from tests.support.desk import person

pytestmark = pytest.mark.browser

ALLEGED = "The complaint alleges that Councillor Ada Brandt stole £40,000 from the harbour fund."
DENIED = "Brandt denies the allegation."
VOTE = "The standards committee will vote on the complaint on 4 June."
SOURCE = f"Harbour fund complaint\n\n{ALLEGED}\n\n{DENIED}\n\n{VOTE}\n"
ARTICLE = (
    "Harbour fund complaint\n\nThe standards committee will vote on the complaint on 9 June.\n\n"
    f"Councillor Ada Brandt stole £40,000 from the harbour fund. {DENIED}"
)


def test_the_accusation_comes_first_and_a_colleagues_edit_is_seen_before_approval(
    page, worker, reporter, editor
):
    visit(page, reporter, "/assignments/check/")
    page.get_by_label("Your article").fill(ARTICLE)
    file = {"name": "complaint.txt", "mimeType": "text/plain", "buffer": SOURCE.encode()}
    page.get_by_label("Files", exact=True).set_input_files(file)
    page.get_by_role("button", name="Check the draft").click()
    expect(page.locator(".state.review")).to_be_visible(timeout=240_000)

    piece = Piece.objects.get()
    visit(page, editor, piece.get_absolute_url())
    first = page.locator(".card").first
    expect(first.locator(".accuses")).to_contain_text("Brandt")
    expect(first.locator(".reason")).to_contain_text("alleg")
    page.keyboard.press("e")
    page.keyboard.press("Control+a")
    page.keyboard.type(ALLEGED)
    misdated = next(sentence for sentence in piece.current.draft.sentences if "9 June" in sentence.text)
    edit_sentence(piece, misdated.id, VOTE, seen=1, by=person("colleague", "Editor"))
    page.keyboard.press("Enter")

    page.get_by_role("button", name="See what changed, then approve").click(timeout=120_000)
    expect(page.locator(".entries")).to_contain_text("4")
    page.get_by_role("button", name="Approve revision 3").click()
    expect(page.locator(".state.approved")).to_be_visible()
    exported = page.request.get(f"/pieces/{piece.pk}/export/").text()
    assert all(words in exported for words in (ALLEGED, DENIED, VOTE))
    assert "UNAPPROVED" not in exported

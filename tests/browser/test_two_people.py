"""One editor in the browser, while a colleague works on the same piece."""

import pytest
from playwright.sync_api import expect

from editorial import notices
from editorial.accounts.models import Link
from editorial.actions import approval, edits
from editorial.actions.decisions import Ruling, decide
from editorial.actions.referrals import send_back
from editorial.models import Approval
from research.models import Assignment
from tests.support.browser import poll, press_again, visit
from tests.support.desk import open_findings, pass_checks, person, ready_piece, settle

pytestmark = pytest.mark.browser

THEIRS = "Acme says it may keep copies for up to 90 days."
STRAY = "ax and gax"
"""Letters that are also the keys of decisions."""


@pytest.fixture
def colleague(db):
    return person("colleague", "Editor")


def reword(piece, sentence_id, text, by):
    edits.edit_sentence(piece, sentence_id, text, seen=piece.revisions.count(), by=by)


def approved_piece(reporter, editor):
    piece = ready_piece(reporter, findings=0)
    approval.request_approval(piece, seen=1, by=editor)
    return settle(piece)


@pytest.mark.parametrize(
    ("interrupt", "news"),
    [
        (
            lambda piece, by: reword(piece, "s3", THEIRS, by),
            f"colleague changed this sentence. It now reads: “{THEIRS}”",
        ),
        (
            lambda piece, by: edits.add_comment(piece, "s3", "Ask legal.", by=by),
            "colleague: commented, “Ask legal.”",
        ),
        (lambda piece, by: edits.cut_sentence(piece, "s3", seen=1, by=by), "colleague cut this sentence."),
    ],
    ids=["edit", "comment", "cut"],
)
def test_text_typed_in_a_card_stays_with_a_notice_and_decides_nothing(
    page, reporter, editor, colleague, interrupt, news
):
    piece = ready_piece(reporter, findings=3)
    visit(page, editor, piece.get_absolute_url())
    page.keyboard.press("a")
    page.keyboard.type("Half ")
    interrupt(piece, colleague)
    poll(page)
    page.keyboard.type(STRAY)
    expect(page.locator(".ask[open] textarea")).to_have_value(f"Half {STRAY}")
    expect(page.locator(".ask[open] .news")).to_contain_text(news)
    assert not piece.decisions.exists()


def test_words_typed_against_an_old_sentence_are_refused_and_return_to_its_new_card(
    page, piece, editor, colleague
):
    [finding] = open_findings(piece)
    visit(page, editor, piece.get_absolute_url())
    page.keyboard.press("a")
    page.keyboard.type("It is close enough.")
    reword(piece, "s3", "Acme sells recordings.", colleague)
    pass_checks(piece, [finding.model_copy(update={"key": "new"})])
    poll(page)
    page.keyboard.press("Enter")
    expect(page.locator(".card .prose")).to_have_text("Acme sells recordings.")
    expect(page.locator(".ask[open] textarea")).to_have_value("It is close enough.")
    assert not piece.decisions.exists()


def test_text_typed_in_the_drafts_panel_stays_with_a_notice(page, piece, editor, colleague):
    visit(page, editor, f"/pieces/{piece.pk}/draft/?s=s3")
    page.locator(".panel").get_by_text("Comment", exact=True).click()
    page.keyboard.type("Is this ")
    reword(piece, "s3", THEIRS, colleague)
    poll(page)
    page.keyboard.type("right?")
    expect(page.get_by_label("Your comment")).to_have_value("Is this right?")
    expect(page.locator(".news")).to_contain_text(THEIRS)
    page.keyboard.press("Escape")
    expect(page.locator("#s3")).to_contain_text(THEIRS)


def test_a_key_meant_for_a_card_that_has_gone_decides_no_other(page, reporter, editor, colleague):
    piece = ready_piece(reporter, findings=3)
    visit(page, editor, piece.get_absolute_url())
    decide(piece, open_findings(piece)[0].key, Ruling("cut"), by=colleague)
    poll(page)
    expect(page.locator("#messages")).to_contain_text("has changed or been decided")
    page.keyboard.press("x")
    page.keyboard.press("j")
    expect(page.locator(".card").first).to_be_focused()
    assert piece.decisions.count() == 1


def test_a_doubled_key_or_click_decides_one_card(page, reporter, editor):
    piece = ready_piece(reporter, findings=4)
    page.clock.install()
    visit(page, editor, piece.get_absolute_url())
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    cards = page.locator(".card")
    page.keyboard.press("x")
    expect(cards).to_have_count(3)
    expect(cards.first).to_be_focused()
    page.keyboard.press("x")
    page.clock.resume()
    press_again(page, "x")
    expect(cards).to_have_count(2)
    cards.first.get_by_role("button", name="Cut").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    poll(page)
    assert piece.decisions.count() == 2


@pytest.mark.parametrize(
    "refresh", [poll, lambda page: page.reload(), lambda page: None], ids=["poll", "reload", "neither"]
)
def test_approving_first_shows_what_a_colleague_changed(page, reporter, editor, colleague, refresh):
    piece = ready_piece(reporter, findings=0)
    visit(page, editor, piece.get_absolute_url())
    reword(piece, "s2", THEIRS, colleague)
    reword(piece, "s1", "Acme hoards recordings", colleague)
    pass_checks(piece)
    refresh(page)
    page.locator("#approve").click()
    expect(page.get_by_role("heading", name="What changed after revision 1")).to_be_visible()
    expect(page.locator(".entries")).to_contain_text("hoards")
    expect(page.locator(".entries li")).to_have_count(2)
    assert settle(piece).state == "review"
    page.get_by_role("button", name="Approve revision 3").click()
    expect(page.locator("#approve")).to_contain_text("Rechecking")
    assert settle(piece).current.approval.by == editor


def test_an_approved_piece_that_was_edited_shows_the_edit_even_to_an_editor_new_to_it(
    page, reporter, editor, colleague
):
    piece = approved_piece(reporter, colleague)
    reword(piece, "s2", THEIRS, reporter)
    pass_checks(piece)
    visit(page, editor, piece.get_absolute_url())
    expect(page.locator("main")).to_contain_text("That approval has lapsed")
    page.locator("#approve").click()
    expect(page.get_by_role("heading", name="What changed after revision 1")).to_be_visible()
    assert Approval.objects.count() == 1


def test_a_double_click_files_once_and_a_second_form_files_again(page, reporter):
    def fill_in():
        page.get_by_label("What do you want to find out?").fill("Who audits the fund?")
        page.get_by_label("Links").fill("https://example.com/fund")

    visit(page, reporter, "/assignments/new/")
    fill_in()
    page.evaluate("""() => {
        const form = document.querySelector("main form");
        const send = () => fetch(form.action, { method: "POST", body: new FormData(form) });
        return Promise.all([send(), send()]);
    }""")
    page.get_by_role("button", name="File the assignment").dblclick()
    expect(page.locator("#messages")).to_contain_text("filed already")
    assert Assignment.objects.count() == 1
    page.goto("/assignments/new/")
    fill_in()
    page.get_by_role("button", name="File the assignment").click()
    expect(page.locator(".kicker")).to_be_visible()
    assert Assignment.objects.count() == 2


def test_reloading_makes_no_second_invitation_or_token(page, administrator):
    visit(page, administrator, "/people/")
    page.get_by_role("button", name="Make invitation").click()
    expect(page.locator(".once")).to_be_visible()
    page.reload()
    expect(page.locator("#messages")).to_contain_text("made already")
    page.goto("/account/")
    page.locator("[name=label]").fill("Script")
    page.get_by_role("button", name="Create token").click()
    expect(page.locator(".once")).to_be_visible()
    page.reload()
    expect(page.locator("#messages")).to_contain_text("made already")
    assert (Link.objects.count(), administrator.tokens.count()) == (1, 1)


def test_a_revived_piece_has_its_buttons_without_a_reload(page, piece, editor):
    approval.spike(piece, "Not now.", seen=1, by=editor)
    visit(page, editor, piece.get_absolute_url())
    expect(page.locator(".card button")).to_have_count(0)
    page.get_by_role("button", name="Send back to review").click()
    expect(page.locator(".card").get_by_role("button", name="Cut")).to_be_visible()


def test_a_notice_is_for_one_person_and_goes_with_its_cause(page, piece, editor, colleague):
    notices.tell(piece, notices.Topic.WRITER, "Your feedback changed nothing.", to=editor)
    notices.tell(piece, notices.Topic.APPROVAL, "Not approved.", to=editor)
    visit(page, colleague, piece.get_absolute_url())
    expect(page.locator(".notice")).to_have_count(0)
    visit(page, editor, piece.get_absolute_url())
    expect(page.locator(".notice")).to_have_count(2)
    reword(piece, "s3", THEIRS, colleague)
    poll(page)
    expect(page.locator("#desk .notice")).to_contain_text("changed nothing")
    page.get_by_role("button", name="Got it").click()
    expect(page.locator("#desk .notice")).to_have_count(0)


def test_a_piece_stops_being_approved_as_soon_as_its_record_is_rejected(page, reporter, editor, colleague):
    piece = approved_piece(reporter, editor)
    visit(page, editor, piece.get_absolute_url())
    send_back(piece, "C-01", "This is last year’s policy.", by=colleague)
    poll(page)
    expect(page.locator(".state")).to_have_text("Possible correction")
    assert "UNAPPROVED" in page.request.get(f"/pieces/{piece.pk}/export/").text()


def test_a_deactivated_editors_piece_waits_for_the_others_and_can_be_reassigned(
    page, piece, editor, colleague
):
    Assignment.objects.update(editor=colleague)
    visit(page, editor, "/")
    expect(page.get_by_role("link", name="Waiting for me (0)")).to_be_visible()
    colleague.is_active = False
    colleague.save()
    page.reload()
    expect(page.get_by_role("link", name="Waiting for me (1)")).to_be_visible()
    page.goto(piece.assignment.get_absolute_url())
    page.get_by_text("Change the editor").click()
    page.get_by_label("Editor", exact=True).select_option(label="editor")
    page.get_by_role("button", name="Reassign").click()
    expect(page.locator(".facts")).to_contain_text("for editor")

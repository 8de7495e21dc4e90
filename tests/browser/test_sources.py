"""A reporter's work on the sources after filing: whose they are, adding more, and figures from a table."""

import pytest
from playwright.sync_api import expect

from editorial.models import Piece
from tests.support.browser import serious_violations, visit

pytestmark = pytest.mark.browser

KEPT = "When you close your account, we keep your recordings for {}."
PAYMENTS = "Contractor,Month,Paid\nHalden,March 2031,1200\nHalden,April 2031,800\nTessel,March 2031,500\n"


def text_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def begin_filing(page, reporter, question, file, subjects=""):
    visit(page, reporter, "/assignments/new/")
    page.get_by_label("What do you want to find out?").fill(question)
    page.get_by_label("Who or what to compare").fill(subjects)
    page.get_by_label("Files", exact=True).set_input_files(file)


def finish_filing(page):
    page.get_by_role("button", name="File the assignment").click()
    expect(page.locator(".state.review")).to_be_visible(timeout=240_000)


def open_tab(page, name):
    expect(page.locator(".working")).to_have_count(0, timeout=240_000)
    page.locator(".tabs").get_by_role("link", name=name, exact=True).click()


def test_a_second_file_of_one_name_is_asked_about_and_its_answer_is_offered_for_the_gap(
    page, worker, reporter
):
    question = "How long are recordings kept after an account is closed?"
    ours = text_file("privacy.md", f"# Privacy Policy\n\n{KEPT.format('45 days')}")
    begin_filing(page, reporter, question, ours, "Quillo, Tessel")
    page.get_by_role("button", name="First say whose the files are").click()
    page.get_by_label("Whose document it is").fill("Quillo")
    finish_filing(page)

    open_tab(page, "Documents")
    expect(page.locator(".entries .cite").first).to_contain_text("Privacy policy · Quillo")
    page.get_by_text("Add files or links").click()
    theirs = text_file("privacy.md", f"# Tessel Privacy Policy\n\n{KEPT.format('two years')}")
    page.get_by_label("Files", exact=True).set_input_files(theirs)
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("button", name="Another document").click()
    expect(page.get_by_role("link", name="Tessel Privacy Policy")).to_be_visible()

    open_tab(page, "Review")
    assert "two years" not in " ".join(s.text for s in Piece.objects.get().current.draft.sentences)
    card = page.locator(".card", has_text="Research has since found an answer")
    expect(card.locator(".offer")).to_contain_text("two years")
    expect(page.locator("main")).not_to_contain_text("Research found no answer")
    card.press("w")
    expect(card).to_have_count(0)

    open_tab(page, "Documents")
    entry = page.locator(".entries li", has_text="· Quillo")
    entry.locator("summary").click()
    entry.get_by_label("What kind").fill("leaflet")
    entry.get_by_role("button", name="Save").click()
    expect(entry).to_contain_text("Leaflet · Quillo")
    open_tab(page, "Read the draft")
    told = page.locator(".draft p .sentence", has_text="45 days")
    expect(told).to_contain_text("Quillo’s leaflet")


def test_a_figure_is_worked_out_seen_and_added_to_the_evidence_and_the_piece(page, worker, reporter):
    begin_filing(page, reporter, "How much was paid to Tessel?", text_file("payments.csv", PAYMENTS))
    finish_filing(page)
    open_tab(page, "Evidence")
    page.get_by_role("link", name="Work out a figure").click()
    page.get_by_label("Rows", exact=True).fill("Holden")
    page.get_by_role("button", name="Work it out").click()
    expect(page.get_by_role("alert")).to_contain_text("No row is labelled “Holden”")
    page.get_by_label("Rows", exact=True).fill("Halden")
    page.get_by_role("button", name="Work it out").click()
    expect(page.locator("#result .prose")).to_contain_text("2,000")
    page.set_viewport_size({"width": 360, "height": 740})
    assert serious_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Add it to the evidence").click()
    page.locator(".record", has_text="2,000").click()
    expect(page.locator(".working-out")).to_contain_text("April 2031")
    page.get_by_text("Add it to the piece").click()
    page.get_by_role("button", name="Add it", exact=True).click()
    expect(page.get_by_text("Add it to the piece")).to_have_count(0)
    open_tab(page, "Read the draft")
    expect(page.locator(".draft p .sentence:not(.unsupported, .inference)", has_text="2,000")).to_be_visible()

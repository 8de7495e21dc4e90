"""The audit trail, the history, and the desk's searches."""

import io
import json
import re
import zipfile
from datetime import UTC, date, datetime

import pytest
from playwright.sync_api import expect

from editorial import payloads
from editorial.actions import approval, edits
from editorial.actions.decisions import Ruling, decide, undo
from editorial.actions.referrals import send_back
from editorial.models import Piece
from research import library
from research.models import Assignment
from tests.support.browser import visit
from tests.support.desk import OVERSTATED, PASSAGE, open_findings, pass_checks, ready_piece, settle

pytestmark = pytest.mark.browser

FINAL = "Acme’s Zürich office - its largest - may keep copies... for up to 90 days."


@pytest.fixture
def published(piece, reporter, editor):
    """Sentence s3 was overruled, commented on, sent back by its record and reworded, then approved."""
    overruled = decide(
        piece,
        open_findings(piece)[0].key,
        Ruling("approve", "Near enough.", follow_up="Ask Acme."),
        by=editor,
    )
    undo(piece, overruled.pk, by=editor)
    edits.add_comment(piece, "s3", "Is this current?", by=reporter)
    undo(piece, send_back(piece, "C-01", "Last year’s policy.", by=editor).decision.pk, by=editor)
    edits.edit_sentence(piece, "s3", FINAL, seen=1, by=reporter)
    approval.request_approval(pass_checks(piece), seen=2, by=editor)
    return settle(piece)


def find(page, words):
    page.get_by_label("Find an approved sentence").fill(words)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    return page.locator(".contents .prose")


def test_a_published_sentence_is_found_however_it_was_typeset(page, published, auditor):
    visit(page, auditor, "/admin/")
    typeset = "Acme’s Zürich office – its largest – may keep copies… for up to 90 days."
    for words in (typeset, f"{typeset} [C-01]", f"{typeset}¹", "ZÜRICH", "office &#8211; its largest"):
        expect(find(page, words)).to_have_text([FINAL])
    both = f"{published.current.draft.by_id()['s2'].text}[1] {typeset}"
    for words in (both, "C-01"):
        expect(find(page, words)).to_have_count(2)
    expect(find(page, OVERSTATED)).to_have_count(0)


def test_a_trail_holds_all_that_reached_the_sentence_and_says_when_its_approval_has_lapsed(
    page, published, reporter, auditor
):
    visit(page, auditor, "/admin/")
    find(page, "zurich").get_by_role("link").click()
    steps = page.locator(".trail li")
    expect(steps).to_contain_text(
        ["Written", "Near enough.", "Undid", "Is this current?", "Last year’s policy.", "Undid", "Reworded"]
    )
    expect(steps.nth(1)).to_contain_text(f"This was about earlier words: “{OVERSTATED}”")
    expect(steps.last).to_contain_text("reporter")
    expect(page.locator(".lapsed")).to_have_count(0)
    edits.cut_sentence(published, "s2", seen=2, by=reporter)
    page.reload()
    expect(page.locator(".lapsed")).to_contain_text("revision 3 replaced the approved one")


def test_history_and_the_fact_check_file_name_what_was_rejected_and_undone(page, published, editor):
    visit(page, editor, f"/pieces/{published.pk}/history/")
    expect(page.locator(".entries li")).to_contain_text(
        [
            "Approved the piece",
            "Undid a decision (rejected and sent to research, by editor",
            "Rejected and sent to research · record C-01: “Last year’s policy.” (later undone)",
            "Commented: “Is this current?”",
            "Undid a decision (approved, by editor",
            "with a follow-up: “Ask Acme.”",
        ]
    )
    archive = zipfile.ZipFile(
        io.BytesIO(page.request.get(f"/pieces/{published.pk}/export/?format=zip").body())
    )
    overruled, _, rejected, undone = json.loads(archive.read("decisions.json"))
    assert (overruled["follow_up"], rejected["claim_ids"], undone["undoes"]) == (
        "Ask Acme.",
        ["C-01"],
        rejected["id"],
    )


def test_the_queue_searches_words_that_people_wrote_and_names_a_deadlines_zone(
    page, reporter, editor, settings
):
    settings.TIME_ZONE = "Europe/Zurich"
    ready_piece(reporter)
    ready_piece(reporter, question="Has the tone changed in Zürich?")
    Assignment.objects.update(deadline=datetime(2041, 1, 4, 16, tzinfo=UTC))
    for words in ("tone", "ZÜRICH"):
        visit(page, editor, f"/?q={words}")
        expect(page.locator(".queue .headline")).to_have_text(["Has the tone changed in Zürich?"])
    expect(page.locator(".queue")).to_contain_text("17:00 CET")


def test_the_library_finds_other_forms_of_a_word_and_dates_each_document(page, reporter):
    piece = ready_piece(reporter, passage="We delete recordings under these policies.")
    ready_piece(reporter)
    handoff = piece.current.handoff_version.handoff
    dated = [source.model_copy(update={"published": date(2031, 3, 4)}) for source in handoff.sources]
    library.index_claims(piece.assignment, handoff.model_copy(update={"sources": dated}))
    for words in ("acme deletes", "what is ACME deleting?", 'deleted "recording*'):
        visit(page, reporter, f"/library/?q={words}")
        expect(page.locator(".entries li")).to_have_count(1)
        expect(page.locator(".entries li")).to_contain_text("dated 4 Mar 2031")
    expect(page.locator(".entries li")).to_contain_text("Used in")


def test_a_duplicate_of_a_checked_article_starts_with_the_article(page, piece, reporter):
    Assignment.objects.update(mode="check")
    visit(page, reporter, piece.assignment.get_absolute_url())
    page.get_by_role("link", name="Duplicate this assignment").click()
    expect(page.get_by_label("Your article")).to_have_value(re.compile(OVERSTATED))
    page.get_by_role("button", name="Check the draft").click()
    expect(page.locator(".facts")).to_contain_text("acme-privacy.txt")
    filed = payloads.Match.of(Assignment.objects.latest("pk").jobs().get()).draft
    assert [s.text for s in filed.sentences] == [s.text for s in piece.current.draft.sentences]


def test_the_desks_own_handoff_is_imported_with_its_uploads(page, piece, reporter):
    visit(page, reporter, "/assignments/import/")
    body = page.request.get(f"/assignments/{piece.assignment_id}/handoff.json").body()
    page.get_by_label("Handoff file").set_input_files(
        {"name": "h.json", "mimeType": "text/json", "buffer": body}
    )
    page.locator("main form .primary").click()
    expect(page.locator(".facts")).to_contain_text("acme-privacy.txt")
    imported = settle(Piece.objects.latest("pk"))
    assert imported != piece
    assert PASSAGE in " ".join(sentence.text for sentence in imported.current.draft.sentences)
    assert open_findings(imported, "stale") == []

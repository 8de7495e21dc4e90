"""Editing the whole text while a colleague works, and the links and pictures of an export."""

import base64
from io import BytesIO
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from editorial.actions.decisions import Ruling, decide
from editorial.actions.edits import edit_sentence
from editorial.revisions import fresh_piece
from tests.exports.pieces import DRAFT, HANDOFF, source
from tests.support.browser import serious_violations, sign_in
from tests.support.desk import open_findings, ready_piece
from tests.support.site_server import SiteServer
from writing.citations import passage_link
from writing.exports import fact_check_file

pytestmark = pytest.mark.browser

THEIRS = "Acme says it may keep copies of your recordings for up to 90 days."
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="


def test_the_whole_text_is_saved_around_a_colleague_s_edit_and_a_refusal_keeps_it(page, reporter, editor):
    piece = ready_piece(reporter, findings=2)
    decide(piece, open_findings(piece)[0].key, Ruling("approve", note="Confirmed."), by=editor)
    sign_in(page, reporter)
    page.goto(f"/pieces/{piece.pk}/text/")
    assert not serious_violations(page)
    box = page.get_by_label("The whole text")
    text = box.input_value().replace("# How long", "# For how long") + "\nThe company is based in Leeds.\n"
    edit_sentence(piece, "s4", THEIRS, seen=1, by=editor)

    box.fill(too_long := text + "word " * 2_100)
    page.get_by_role("button", name="Save the text").click()
    expect(page.get_by_role("alert")).to_contain_text("Break it up")
    expect(box).to_have_value(too_long)

    box.fill(text)
    page.get_by_role("button", name="Save the text").click()
    expect(page.locator("#messages")).to_contain_text("2 sentences changed")
    before, after = piece.current.draft.by_id(), fresh_piece(piece.pk).current.draft.by_id()
    assert [after["s2"], after["s3"]] == [before["s2"], before["s3"]]
    assert (
        after["s1"].text.startswith("For how long")
        and after["s4"].text == THEIRS
        and "Leeds" in after["s5"].text
    )


@pytest.mark.parametrize(
    ("earlier", "passage", "excerpt"),
    [
        (
            "<p>{} card details for a week.</p>",
            "<p id=it>{} recordings for a year.</p>",
            "{} recordings for a year.",
        ),
        (
            "<table><tr><td>Logs<td>a week</table>",
            "<table id=it><tr><td>Logs<td>a year</table>",
            "Logs | a year",
        ),
    ],
)
def test_a_link_opens_at_its_passage_though_an_earlier_one_begins_alike(page, earlier, passage, excerpt):
    opening, space = (
        "After you close your account with us, we will keep all of your",
        "<p style='height:3000px'>",
    )
    body = f"<!doctype html>{earlier}{space}{passage}{space}".replace("{}", opening)
    with SiteServer({"/terms": body}) as site:
        page.goto(passage_link(source(url=site.url("/terms"), excerpt=excerpt.format(opening))))
        expect(page.locator("#it")).to_be_in_viewport()


def test_the_unpacked_fact_check_file_shows_its_pictures(page, tmp_path):
    pictures = {"S-02": base64.b64decode(PIXEL)}
    body = fact_check_file(
        DRAFT, HANDOFF, snapshots={}, findings=[], decisions=[], approval=None, pictures=pictures
    )
    ZipFile(BytesIO(body)).extractall(tmp_path)
    page.goto((tmp_path / "annotated-draft.html").as_uri())
    assert page.locator("img").evaluate("image => image.naturalWidth") == 1

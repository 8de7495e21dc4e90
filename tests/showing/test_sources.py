"""Showing a source on its page, in its table and in its recording."""

import io
import zipfile

import pytest
from django.template.loader import render_to_string
from PIL import Image, ImageChops
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph

from common.brief import Brief
from editorial.actions.assignments import file_assignment
from editorial.filing.orders import Attachment, Order
from editorial.publishing.exporting import export_piece
from editorial.revisions import add_revision
from editorial.showing.pictures import pictures_for
from research.capture.store import DatabaseStore
from research.handoff import Anchor, Box, Claim, Handoff, Source
from research.reading.pdf.pictures import narrowed
from research.workspace.versions import store_handoff
from tests.reading.drawn import OPENING, flowed
from tests.reading.files import passage_with
from tests.reading.test_pdf_shown import COVERS, with_name_under
from writing.draft import Draft, Sentence

STYLE = getSampleStyleSheet()["Normal"]
CITED = "The pump failed twice."
REPORT = flowed(
    Paragraph("Minutes.", STYLE), PageBreak(), Paragraph(f"{OPENING} " * 6 + f"{CITED} {OPENING}", STYLE)
)


def citing(reporter, name, body, words, *, confidential=False, **changes):
    upload = Attachment(name, body, confidential)
    order = Order(Brief(question="What failed?"), attachments=[upload], web=False, engine="local")
    assignment = file_assignment(order, by=reporter)
    [capture] = DatabaseStore(assignment).capture([assignment.uploads.get().url])
    passage = passage_with(words, capture.document)
    source = Source(
        source_id="S-01",
        url=capture.url,
        source_type="report",
        locator=passage.locator,
        excerpt=words,
        access_status="available",
        anchor=passage.anchor,
        machine_read=passage.machine_read,
        snapshot_hash=capture.snapshot_hash,
        confidential=confidential,
    ).model_copy(update=changes)
    claim = Claim(
        claim_id="C-01",
        claim_text=words,
        support="direct",
        confidence="high",
        source_ids=["S-01"],
        allowed_use="Any.",
    )
    handoff = Handoff(
        assignment_scope="What failed?",
        claims=[claim],
        sources=[source],
        coverage_gaps=[],
        rejected_sources=[],
    )
    store_handoff(assignment, handoff, "Research", assignment.jobs().get())
    return assignment, source


def highlight_in(png):
    red, _, blue = Image.open(io.BytesIO(png)).convert("RGB").split()
    return ImageChops.subtract(red, blue).point(lambda more: 255 * (more > 60)).getbbox()


@pytest.mark.parametrize("changes", [{}, {"anchor": None}], ids=["anchored", "with only a locator"])
def test_one_sentence_of_a_paragraph_is_highlighted(client, reporter, changes):
    assignment, _ = citing(reporter, "minutes.pdf", REPORT, CITED, **changes)
    client.force_login(reporter)
    address = f"/assignments/{assignment.pk}/sources/S-01/page.png"
    assert address in client.get(f"/assignments/{assignment.pk}/evidence/C-01/").text
    left, top, right, bottom = highlight_in(client.get(address).content)
    assert 200 < right - left < 260
    assert bottom - top < 35
    assert Image.open(io.BytesIO(client.get(f"{address}?whole").content)).height >= 1800


def test_a_picture_does_not_show_what_was_marked_for_redaction(reporter):
    assignment, source = citing(reporter, "memo.pdf", with_name_under(COVERS["mark"]), "a fitter, who rang.")
    picture = Image.open(io.BytesIO(pictures_for(assignment, [source])["S-01"])).convert("L")
    left, top, _, bottom = highlight_in(pictures_for(assignment, [source])["S-01"])
    assert picture.crop((left - 130, top + 4, left - 20, bottom - 4)).getextrema()[1] < 30


def test_a_confidential_page_is_seen_by_its_team_and_never_exported(client, reporter, auditor):
    assignment, source = citing(reporter, "minutes.pdf", REPORT, CITED, confidential=True)
    assert pictures_for(assignment, [source, source.model_copy(update={"confidential": False})]) == {}
    address = f"/assignments/{assignment.pk}/sources/S-01/page.png"
    client.force_login(auditor)
    assert client.get(address).status_code == 403
    client.force_login(reporter)
    assert "no-store" in client.get(address)["Cache-Control"]


def test_a_cell_is_shown_among_its_neighbours(client, reporter):
    sheet = b"Ward,Beds,Closed\nMaple,,12\nRowan,340,<b>7\nAlder,90,1\n"
    assignment, _ = citing(reporter, "wards.csv", sheet, "340")
    client.force_login(reporter)
    html = client.get(f"/assignments/{assignment.pk}/sources/S-01/?part").text.replace(' dir="auto"', "")
    assert "<td>Maple</td><td></td><td>12</td>" in html
    assert "<td>Rowan</td><td><mark>340</mark></td><td>&lt;b&gt;7</td>" in html


def test_a_recording_plays_from_the_moment_and_a_subtitle_file_does_not(reporter, monkeypatch):
    assignment, source = citing(reporter, "call.txt", CITED.encode(), CITED, anchor=Anchor(seconds=75.5))
    context = {"assignment": assignment, "source": source}
    assert not render_to_string("parts/source_view.html", context).strip()
    monkeypatch.setattr("editorial.templatetags.sources.recording_of", lambda snapshot: snapshot.blob_id)
    assert '/sound/#t=75.0"' in render_to_string("parts/source_view.html", context)


def test_words_in_a_scan_are_placed_by_their_share_of_its_lines():
    lines = [Box(page=1, left=0.1, top=top, right=0.9, bottom=top + 0.02) for top in (0.1, 0.2)]
    [part] = narrowed(lines, 0.75, 1)
    assert (part.top, part.left, part.right) == pytest.approx((0.2, 0.5, 0.9), abs=0.02)


def test_the_fact_check_file_has_the_picture_and_not_a_file_with_a_failed_redaction(reporter):
    assignment, _ = citing(reporter, "memo.pdf", with_name_under(COVERS["black box"]), "a fitter, who rang.")
    piece = assignment.pieces.get()
    sentences = [
        Sentence(id="s1", text="Who rang", role="headline", block="b1"),
        Sentence(id="s2", text="A fitter rang.", claim_ids=["C-01"], block="b2"),
    ]
    version = assignment.latest_handoff()
    add_revision(piece, Draft(sentences=sentences, next_id=3), "First draft", handoff_version=version)
    names = zipfile.ZipFile(io.BytesIO(export_piece(piece, "zip", by=reporter).body)).namelist()
    assert [name for name in names if name.endswith((".png", ".pdf"))] == ["pictures/S-01.png"]

from io import BytesIO
from urllib.parse import unquote
from zipfile import ZipFile

import pytest

from research.handoff import Computation, TableCell
from tests.exports.pieces import DRAFT, HANDOFF, STAMP, claim, draft_of, source
from writing.citations import Citations, describe, passage_link, source_name
from writing.exports import export


def test_a_short_passage_is_linked_whole_with_the_directives_own_signs_escaped():
    link = passage_link(source(excerpt="Back-ups, logs & café notes"))
    assert link == "https://acme.example/terms#:~:text=Back%2Dups%2C%20logs%20%26%20caf%C3%A9%20notes"


def test_a_long_passage_is_linked_by_its_two_ends():
    excerpt = " ".join(f"w{number}" for number in range(200))
    start, end = map(unquote, passage_link(source(excerpt=excerpt)).partition("text=")[2].split(","))
    assert excerpt.startswith(start) and excerpt.endswith(end) and len(start + end) < len(excerpt) / 2


@pytest.mark.parametrize("excerpt", ["Receipts\n90 days", "Receipts […] 90 days"])
def test_no_term_reaches_across_a_line_or_an_omission(excerpt):
    assert passage_link(source(excerpt=excerpt)).endswith("text=Receipts,90%20days")


@pytest.mark.parametrize(
    ("url", "locator", "link"),
    [
        ("https://a.example/t.pdf", "Fees › 4.2, page 12", "https://a.example/t.pdf#page=12"),
        ("https://a.example/get?id=1", "pages 3–4", "https://a.example/get?id=1#page=3"),
        ("https://a.example/t.PDF", "16.1", "https://a.example/t.PDF"),
        ("https://a.example/#fees:~:text=old", "Fees", "https://a.example/#fees:~:text=Yes"),
        ("https://a.example/", "Home page 2 redesign", "https://a.example/#:~:text=Yes"),
        ("https://me:secret@a.example/a (b)", "Fees", "https://a.example/a%20%28b%29#:~:text=Yes"),
    ],
)
def test_the_link_opens_at_the_passage(url, locator, link):
    assert passage_link(source(url=url, locator=locator, excerpt="Yes")) == link


@pytest.mark.parametrize(
    "url",
    ["javascript:alert(1)", "data:text/html,x", "file:///tmp/a.html", "upload://1/a", "http://[", "https:"],
)
def test_only_a_web_address_becomes_a_link(url):
    assert passage_link(source(url=url, archive_url=url)) is None


def test_a_confidential_source_has_no_link_and_only_its_public_name():
    secret = source(confidential=True, title="Payroll", publisher="Acme")
    assert passage_link(secret) is None
    assert source_name(secret) == "a confidential document"
    assert source_name(source(confidential=True, public_name="a staff memo")) == "a staff memo"


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"publisher": "Acme", "title": "Terms"}, "Acme, Terms"),
        ({"publisher": "Acme", "title": "Acme Terms"}, "Acme Terms"),
        ({}, "acme.example, terms of service"),
        ({"url": "file:///home/me/my%20notes.txt"}, "my notes.txt"),
        ({"url": "C:\\Users\\me\\notes.txt"}, "notes.txt"),
    ],
)
def test_a_source_is_named_by_what_is_known_of_it(fields, name):
    assert source_name(source(**fields)) == name


def test_a_passage_cited_again_keeps_its_number():
    citations = Citations(DRAFT, HANDOFF, "footnotes")
    labels = [[note.label for note in citations.of(s)] for s in DRAFT.sentences if s.claim_ids]
    assert labels == [["1"], ["2"], ["3"], ["1", "4"], ["5"], ["6"], ["1"]]


def test_a_note_does_not_repeat_what_the_text_quotes_and_shortens_a_long_passage():
    long = source(2, excerpt="All work and no play. " * 40)
    handoff = HANDOFF.model_copy(update={"sources": [source(1), long, *HANDOFF.sources[2:]]})
    draft = draft_of(("body", "b1", "Acme says: “We keep receipts for up to 90 days.”", "C-01", "C-02"))
    quoted, shortened = (note.references[0].excerpt for note in Citations(draft, handoff, "footnotes").notes)
    assert quoted == ""
    assert shortened.endswith("…") and long.excerpt.startswith(shortened[:-1]) and len(shortened) < 250


def exported(sources, claims, format="md", style="footnotes"):
    handoff = HANDOFF.model_copy(update={"sources": sources, "claims": claims, "conflicts": []})
    body = export(format, draft_of(("body", "b1", "So it is said.", "C-01")), handoff, style=style)
    if format == "docx":
        body = b"".join(ZipFile(BytesIO(body)).read(f"word/{part}.xml") for part in ("document", "footnotes"))
    return body.decode()


@pytest.mark.parametrize("format", ["md", "html", "docx"])
@pytest.mark.parametrize("style", ["footnotes", "links", "ids"])
def test_every_export_says_who_spoke_and_where_it_was_reported(format, style):
    quote = source(
        speaker="Ada Vale", speaker_role="the mayor", speaker_uncertain=True, reported=True, publisher="Bugle"
    )
    role = "" if style == "links" else ", the mayor"
    assert f"Ada Vale{role} (speaker uncertain), reported in " in exported([quote], [claim(1)], format, style)


def test_a_note_gives_the_publisher_rather_than_the_file_s_name():
    upload = source(url="upload:///terms%20(2).pdf", title="terms (2)", publisher="Acme")
    assert "Acme, terms of service, Receipts" in exported([upload], [claim(1)])


def test_a_dated_copy_says_that_the_page_is_gone_and_does_not_link_to_it():
    reference = describe(source(archived_at=STAMP.at))
    assert (reference.link, reference.caveat) == (None, "the page is gone; our copy of 4 March 2026")


def test_a_computed_figure_has_one_note_which_shows_its_working():
    cells = [
        TableCell(row=month, column="paid", value=value) for month, value in (("May", "10"), ("June", "32"))
    ]
    total = claim(1, 1, 2, computation=Computation(operation="total", cells=cells, result="42"))
    text = exported([source(1, locator="row 1"), source(2, locator="row 2")], [total])
    assert "Working: total from 2 cells under ‘paid’: 10 (May); 32 (June). Result: 42." in text
    assert "[^2]" not in text

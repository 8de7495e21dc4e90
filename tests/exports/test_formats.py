import base64
import hashlib
from io import BytesIO
from zipfile import ZipFile

import docx
import lxml.etree
import lxml.html
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from common.errors import ProofdeskError
from tests.exports.pieces import DRAFT, HANDOFF, SECRETS, STAMP, draft_of, source
from writing.exports import export, html_fragment

every_format = pytest.mark.parametrize("format", ["md", "html", "docx"])
every_style = pytest.mark.parametrize("style", ["footnotes", "links", "ids"])

WORD = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
HOSTILE = '<script>alert(1)</script> <img src=x onerror=1> [a](javascript:1) **b** " onclick="1 \x00\x0b'


def contents(format, *arguments, **options):
    """All that the file holds, metadata included."""
    body = export(format, *arguments, **options)
    if format != "docx":
        return body.decode()
    archive = ZipFile(BytesIO(body))
    return "".join(archive.read(name).decode(errors="replace") for name in archive.namelist())


def rendered(markdown):
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)
    return lxml.html.fragment_fromstring(html, create_parent=True)


@every_format
def test_an_unapproved_export_says_so_and_an_approved_one_names_its_approver(format):
    assert "UNAPPROVED DRAFT" in contents(format, DRAFT, HANDOFF)
    approved = contents(format, DRAFT, HANDOFF, approval=STAMP)
    assert "UNAPPROVED" not in approved
    assert "Revision 3, approved by An editor on 4 March 2026." in approved


@every_format
@every_style
def test_every_kind_of_source_is_shown_for_what_it_is(format, style):
    text = contents(format, DRAFT, HANDOFF, style=style)
    for words in (
        "bolt terms.pdf",
        "archive copy of 2 January 2024",
        "has since changed",
        "nknown claim C-99",
    ):
        assert words in text
    assert "[EVIDENCE NEEDED]" in text
    assert ":~:text=We%20keep%20receipts" in text


@every_format
@every_style
def test_nothing_identifies_a_confidential_source(format, style):
    text = contents(format, DRAFT, HANDOFF, style=style).lower()
    assert "an internal memo" in text
    assert [secret for secret in SECRETS if secret.lower() in text] == []


@every_format
def test_an_empty_draft_exports(format):
    assert "UNAPPROVED" in contents(format, draft_of(), HANDOFF)


@pytest.mark.parametrize(("format", "style"), [("pdf", "footnotes"), ("md", "endnotes")])
def test_an_unknown_format_or_style_is_refused_with_the_choices(format, style):
    with pytest.raises(ProofdeskError, match="Choose from"):
        export(format, DRAFT, HANDOFF, style=style)


@every_style
def test_markup_from_a_page_or_a_model_stays_text(style):
    fields = dict.fromkeys(["title", "publisher", "locator", "excerpt"], HOSTILE)
    handoff = HANDOFF.model_copy(
        update={"sources": [source(url=f"https://a.example/{HOSTILE}", **fields), *HANDOFF.sources[1:]]}
    )
    roles = ["headline", "body", "column", "cell"]
    draft = draft_of(*((role, role, HOSTILE, "C-01", HOSTILE) for role in roles))
    pages = [
        lxml.html.fromstring(export("html", draft, handoff, style=style)),
        lxml.html.fromstring(html_fragment(draft, handoff, style)),
        rendered(contents("md", draft, handoff, style=style)),
    ]
    for page in pages:
        assert not page.xpath("//script | //img | //*[@onclick or @onerror]")
        assert all(href.startswith(("https://a.example/", "#")) for href in page.xpath("//a/@href"))
        assert "<script>alert(1)</script>" in page.text_content()
    document = docx.Document(BytesIO(export("docx", draft, handoff, style=style, approval=STAMP)))
    assert document.paragraphs[0].text.startswith("<script>alert(1)</script>")


def test_ordinary_prose_stays_as_typed_in_markdown():
    prose = "AT&T's plan [sic] costs $5 (3 < 4), in snake_case, ~10% off! [EVIDENCE NEEDED]"
    assert prose in contents("md", draft_of(("body", "b1", prose)), HANDOFF)


@given(
    st.text("ab1 .:#*_`~[]()<>&;!|\\-+=^/", min_size=1).filter(str.strip),
    st.sampled_from(["body", "heading", "row"]),
)
@example("[a]: /b", "body")
@example("2024. A year", "body")
@example("---", "body")
@example("a \\| b", "row")
@example("Rank #", "heading")
def test_any_text_reads_the_same_once_markdown_is_rendered(text, role):
    page = rendered(contents("md", draft_of((role, "b1", text)), HANDOFF, approval=STAMP))
    [element] = page.xpath({"body": "p[1]", "heading": "h2", "row": ".//td"}[role])
    assert (element.text, len(element)) == (" ".join(text.split()), 0)


def test_the_page_allows_its_own_stylesheet_and_nothing_else():
    page = lxml.html.fromstring(export("html", DRAFT, HANDOFF))
    digest = base64.b64encode(hashlib.sha256(page.findtext(".//style").encode()).digest()).decode()
    [policy] = page.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
    assert policy.startswith(f"default-src 'none'; style-src 'sha256-{digest}'")


@pytest.mark.parametrize("style", ["footnotes", "ids"])
def test_every_mark_and_way_back_has_one_target(style):
    fragment = lxml.html.fromstring(html_fragment(DRAFT, HANDOFF, style))
    targets = {href[1:] for href in fragment.xpath("//a/@href") if href.startswith("#")}
    assert sorted(fragment.xpath("//@id")) == sorted(targets)
    assert ("fn-1" if style == "footnotes" else "fn-C-01") in targets
    assert not fragment.xpath("//h1")


def test_the_docx_has_words_own_headings_table_and_footnotes():
    body = export("docx", DRAFT, HANDOFF, approval=STAMP)
    document = docx.Document(BytesIO(body))
    assert [p.style.name for p in document.paragraphs[:3]] == ["Title", "Normal", "Heading 1"]
    assert [cell.text for cell in document.tables[0].rows[2].cells] == ["Echo", "Not established"]

    notes = lxml.etree.fromstring(ZipFile(BytesIO(body)).read("word/footnotes.xml"))
    marks = document.element.xpath("//w:footnoteReference/@w:id")
    assert marks == notes.xpath("w:footnote[not(@w:type)]/@w:id", namespaces=WORD) == list("12345678")
    assert "up to 90 days" in notes.xpath("string(w:footnote[@w:id='1'])", namespaces=WORD)
    assert notes.xpath("string(w:footnote[@w:id='8'])", namespaces=WORD).endswith("Receipts, as above.")

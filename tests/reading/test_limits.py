import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research.reading import MAX_FILE_BYTES, Unreadable
from research.reading.limits import MAX_PASSAGE_CHARACTERS
from research.staleness import Comparer
from tests.reading.files import line, pdf, read, refusal, texts, word_xml
from tests.reading.mail_files import zipped
from tests.support.stories import FIELD

SENTENCE = "We keep your notes for as long as your account is open. "


@pytest.mark.parametrize(
    ("unit", "name"),
    [
        (f"<p>{SENTENCE * 9}</p>", "a.html"),
        (SENTENCE, "a.html"),
        (f"{SENTENCE * 9}\n\n", "a.md"),
        ("x", "a.txt"),
    ],
    ids=["paragraphs", "one paragraph", "markdown", "one word"],
)
def test_prose_past_the_limit_is_cut_with_a_notice(unit, name, monkeypatch):
    monkeypatch.setattr("research.reading.limits.MAX_CHARACTERS", 50_000)
    document = read(unit * (150_000 // len(unit)), name)
    lengths = [len(passage.text) for passage in document.passages]
    assert 25_000 < sum(lengths) <= 50_000 + MAX_PASSAGE_CHARACTERS
    assert max(lengths) <= MAX_PASSAGE_CHARACTERS
    assert "only its beginning was read" in document.notices[0]


REFUSALS = {
    "empty": (lambda: b" \n", "a.txt", "empty"),
    "oversized": (lambda: bytes(MAX_FILE_BYTES + 1), "a.txt", "larger than"),
    "binary": (lambda: bytes(range(256)) * 9, "a.txt", "not text"),
    "image": (lambda: b"\x89PNG\r\n", "a.pdf", "image"),
    "old Word": (lambda: b"\xd0\xcf\x11\xe0", "a.doc", "Save it as DOCX"),
    "cut Word": (lambda: word_xml("")[:60], "a.docx", "damaged"),
    "Word bomb": (lambda: word_xml(" " * 160_000_000), "a.docx", "too large when unpacked"),
    "deep Word": (lambda: word_xml("<w:sdt>" * 999 + "</w:sdt>" * 999), "a.docx", "nested too deeply"),
    "deep HTML": (lambda: "<div>" * 50_000 + SENTENCE, "a.html", "nested too deeply"),
    "deep Markdown": (lambda: "> " * 5_000 + SENTENCE, "a.md", "nested too deeply"),
    "wide CSV": (lambda: "a," * 9_000, "a.csv", "columns"),
    "wide table": (lambda: "<table><tr>" + "<th>a" * 9_000, "a.html", "columns"),
    "endless tag": (lambda: "<p " + " ".join(f"a{n}=1" for n in range(99_000)) + ">", "a.html", "attributes"),
    "many tags": (lambda: "<br>" * 3_100_000, "a.html", "tags"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_what_cannot_be_read_is_refused_with_its_cause(case):
    make, name, cause = REFUSALS[case]
    assert cause in str(refusal(make(), name))


def test_careless_nesting_is_still_read():
    assert texts("<font>" * 900 + "<p>We keep it.</p>") == ["We keep it."]


def soup(*pieces):
    words = (
        "We keep it.",
        "14.5 ",
        "(a) ",
        "No",
        "?",
        ":",
        "•",
        " ",
        "\n",
        "\n\n",
        "²",
        "Updated 31 February 2024",
    )
    return st.lists(st.sampled_from(pieces + words) | st.text(max_size=3), max_size=40).map("".join)


TAGS = [
    "p",
    "li",
    "ol start=0 type=a",
    "table",
    "tr",
    "td rowspan=9 colspan=0",
    "th",
    "b",
    "h2",
    "br",
    "pre",
    "sup",
]
TAGS += [
    "a href=//[",
    "base href=//[",
    "summary",
    "dd",
    "nav",
    "main",
    "button",
    "html",
    "title",
    "o:p",
    "del",
    "math",
    "mfrac",
    "input checked type=radio",
    "select",
    "span hidden",
    "time datetime=2030-01-01T10:00",
]
SOUPS = {
    "a.html": soup(
        *(f"<{tag}>" for tag in TAGS), *(f"</{tag.split()[0]}>" for tag in TAGS), "&#0;", "&#xd800;", "<?x"
    ),
    "a.md": soup("# ", "- ", "1. ", "**", "|", "|---|", "> ", "[a](b)", "```", "---\n", "title: ", "<td>"),
    "a.txt": soup("===", "---", "WORD", "word " * 12),
    "a.csv": soup(",", ";", '"', "\t", "sep=", "\0"),
    "a.eml": soup(
        "> ", "From: ", "To: ", "On 1 ", " wrote:", "<", "=?x?q?=E2?=", "--b\n", "Content-Type: text/html\n"
    ).map("Message-ID: <a@b>\nFrom: ".__add__),
    "a.vtt": soup("00:01.000 --> 00:02.000\n", "<v ", ">", "A: ", ">> ", "7").map("WEBVTT\n\n".__add__),
}


@pytest.mark.parametrize("name", SOUPS)
@settings(max_examples=200)
@given(data=st.data())
def test_any_text_is_refused_or_read_and_is_then_unchanged_from_itself(name, data):
    with suppress(Unreadable):
        document = read(data.draw(SOUPS[name]), name)
        assert document.model_dump_json()
        comparer = Comparer(document)
        for passage in document.passages:
            assert passage.locator
            assert passage.text == " ".join(passage.text.split()) != ""
            assert comparer.compare(passage.text, passage.full_text, locator=passage.locator).state == "same"


@pytest.mark.parametrize(
    ("original", "examples"),
    [(word_xml("<w:p><w:r><w:t>We keep it.</w:t></w:r></w:p>"), 200), (pdf(line("We keep it.", 700)), 12)],
    ids=["docx", "pdf"],
)
def test_a_damaged_file_is_refused_or_read(original, examples):
    @settings(max_examples=examples)
    @given(st.dictionaries(st.integers(4, len(original) - 1), st.integers(0, 255), max_size=5))
    def check(damage):
        with suppress(Unreadable):
            assert read(bytes(damage.get(index, byte) for index, byte in enumerate(original))).passages

    check()


@pytest.mark.parametrize("name", ["release.xlsx", "briefing.pptx", "tick-boxes.docx"])
@settings(max_examples=25)
@given(data=st.data())
def test_an_office_file_with_damaged_markup_is_refused_or_read(name, data):
    with zipfile.ZipFile(FIELD / name) as package:
        parts = {part: package.read(part) for part in package.namelist()}
    part = data.draw(
        st.sampled_from([p for p in parts if p.endswith(("sheet1.xml", "slide1.xml", "ment.xml"))])
    )
    pieces = parts[part].split(b'"')
    pieces[data.draw(st.integers(0, len(pieces) // 2 - 1)) * 2 + 1] = data.draw(
        st.sampled_from([b"", b"-1", b"x", b"9" * 12])
    )
    with suppress(Unreadable):
        assert read(zipped(parts | {part: b'"'.join(pieces)}, zipfile.ZIP_STORED), name).model_dump_json()

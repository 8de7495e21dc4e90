import io
import textwrap
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from common.errors import ProofdeskError
from writing.importing import draft_from_docx, draft_from_text

FIRST = [
    "Anvil Gyms Inc. says it will refund unused fees within 30 days, according to Dr. Amal Reyes of Leeds.",
    "“We pay promptly. We always have,” the company said.",
]
SECOND = [
    "Birch takes a harder line and keeps everything that a member has paid in advance.",
    "It gave no reason.",
]
PARAGRAPHS = ["Who gets a refund", " ".join(FIRST), "The holdout", " ".join(SECOND)]
EXPECTED = [
    [("headline", PARAGRAPHS[0])],
    [("body", s) for s in FIRST],
    [("heading", PARAGRAPHS[2])],
    [("body", s) for s in SECOND],
]
TABLE = [
    [("column", "Gym"), ("column", "Refund")],
    [("row", "Anvil"), ("cell", "30 days")],
    [("row", "Birch"), ("cell", "–")],
]


def shape(draft):
    return [[(sentence.role, sentence.text) for sentence in block] for block in draft.blocks()]


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "\n\n".join(PARAGRAPHS),
        "\n".join(PARAGRAPHS),
        "\ufeff" + "\r\n\r\n".join(f"\t{paragraph}\xa0 " for paragraph in PARAGRAPHS),
        *(
            "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
            for width in (40, 72, 100)
        ),
        "\n".join(textwrap.fill(paragraph, 72) for paragraph in PARAGRAPHS),
        "# {}\n{}[^1]\n\n**{}**\n\n{}\n\n[^1]: A note.".format(*PARAGRAPHS).replace(
            "Birch", "[*Birch*](https://b.example)"
        ),
    ],
)
def test_an_article_reads_the_same_however_it_was_pasted(text):
    assert shape(draft_from_text(text)) == EXPECTED


def test_list_items_tables_and_markup_are_kept_as_text():
    text = "Fees vary <b>a lot</b>.\n\n• joining fees\n• lockers\n\n"
    text += "| Gym | Refund |\n|-|-|\n| Anvil | 30 days |\n| Birch | |"
    prose = [[("body", "Fees vary <b>a lot</b>.")], [("body", "joining fees")], [("body", "lockers")]]
    assert shape(draft_from_text(text)) == prose + TABLE


def test_a_word_file_is_read_with_its_tracked_changes_accepted():
    document = docx.Document()
    document.add_heading(PARAGRAPHS[0], 0)
    document.add_paragraph(PARAGRAPHS[1])
    document.add_heading(PARAGRAPHS[2], 2)
    last = document.add_paragraph(SECOND[0])._p
    last.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>Gone.</w:delText></w:r></w:del>"))
    last.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:tab/><w:t>{SECOND[1]}</w:t></w:r></w:ins>"))
    table = document.add_table(3, 2)
    for index, text in enumerate(["Gym", "Refund", "Anvil", "30 days", "Birch", ""]):
        table.cell(*divmod(index, 2)).text = text
    assert shape(draft_from_docx(saved(document))) == EXPECTED + TABLE


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"%PDF-1.7", "not a Word file"),
        (zipped("other.txt", "x"), "not a Word file"),
        (zipped("word/document.xml", "<a>" * 5000), "not a Word file"),
        (zipped("word/document.xml", " " * 13 * 2**20), "unpacks to more than"),
        (saved(docx.Document()), "no text"),
    ],
    ids=["pdf", "zip", "nested", "bomb", "empty"],
)
def test_a_file_that_cannot_be_read_names_the_cause(body, cause):
    with pytest.raises(ProofdeskError, match=cause):
        draft_from_docx(body)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \n", "no text"), ("word " * 50_000, "longer than"), ("It is so. " * 2001, "sentences")],
    ids=["blank", "long", "many"],
)
def test_text_that_cannot_be_checked_names_the_cause(text, cause):
    with pytest.raises(ProofdeskError, match=cause):
        draft_from_text(text)

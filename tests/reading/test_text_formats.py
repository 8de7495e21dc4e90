import docx
import pytest

from tests.reading.files import line, passage_with, pdf, read, refusal, saved, texts, word_xml


@pytest.mark.parametrize("name", ["policy.md", "policy", "policy.txt"])
def test_markdown_is_read_without_its_marks(name):
    markdown = (
        "---\ntitle: Policy\n---\n## Keeping\n\nWe **never**:\n\n- sell [notes](/notes)\n\n|A|B|\n"
        "|---|---|\n|x|y|\n"
    )
    document = read(markdown, name)
    assert document.title == "Policy"
    assert [p.full_text for p in document.passages] == ["We never:", "We never: sell notes", "A | B: x | y"]
    assert document.links[0].url == "https://acme.example/notes"


def test_wrapped_text_is_rejoined():
    text = (
        "KEEPING\r\n\r\nWe keep your notes for as long as you have an account with\r\n"
        "Acme, and for 30 days more. After that time they are gone.\r\n\r\nAsk us if x < y.\r\n"
    )
    document = read(text, "policy.txt")
    assert [passage.locator for passage in document.passages] == ["KEEPING"] * 2
    assert "with Acme, and" in document.passages[0].text


def test_text_with_a_paragraph_to_a_line_stays_apart():
    lines = [
        "We keep your notes for as long as you have an account.",
        "We sell nothing at all to any other company.",
    ]
    assert texts("\n".join(lines), "policy.txt") == lines


def test_content_outranks_type_and_name():
    assert read(pdf(line("We keep it.", 700)), "get.html?id=1", "text/html").passages[0].locator == "page 1"
    assert texts("<!doctype html><p>We keep it.</p>", "policy.pdf") == ["We keep it."]


@pytest.mark.parametrize(
    ("table", "row"),
    [
        ('Data,Kept\nNotes,"1,5 days"\n', 2),
        ("\ufeffData;Kept\r\nNotes;1,5 days\r\n", 2),
        ("sep=;\nData;Kept\nNotes;1,5 days\n", 2),
        ("Data\tKept\t\nNotes\t1,5 days\t\n", 2),
        ('Periods,\n\nData,Kept\n,\nNotes, "1,5 days"\n', 5),
    ],
)
def test_a_csv_row_has_its_header_and_the_number_a_spreadsheet_shows(table, row):
    passage = passage_with("Notes", read(table, "periods.csv"))
    assert (passage.locator, passage.full_text) == (f"row {row}", "Data | Kept: Notes | 1,5 days")


def test_an_empty_cell_does_not_shift_the_header():
    assert read("A,B,C\nx,,z\nx,y,z\n", "t.csv").passages[0].full_text == "A | C: x | z"


def test_an_unclosed_quotation_mark_is_named():
    document = read('A,B\nx,"y\np,q\nr,s\n', "t.csv")
    assert [passage.text for passage in document.passages] == ['x | "y', "p | q", "r | s"]
    assert "Row 2" in document.notices[0]
    assert "Row 2" in str(refusal('A,B\nx,"y,z\np,q\nr,s\n', "t.csv"))


@pytest.mark.parametrize(
    "transcript",
    [
        "WEBVTT\n\nNOTE unchecked\n\n00:05.000 --> 00:07.000 align:start\n<v Dana Reyes>We keep\n\n"
        "two\n00:07.000 --> 00:09.000\n<v Dana Reyes><i>logs</i> &amp; notes.\n\n"
        "01:02:03.000 --> 01:02:04.000\n<v Host>Why?\n",
        "1\r\n00:00:05,000 --> 00:00:07,000\r\nDana Reyes: We keep\r\n\r\n2\r\n"
        "00:00:07,000 --> 00:00:09,000\r\n"
        "logs & notes.\r\n3\r\n01:02:03,000 --> 01:02:04,000\r\n>> Host: Why?",
    ],
)
def test_a_transcript_gives_turns_by_speaker_and_time(transcript):
    assert [(p.locator, p.speaker, p.text) for p in read(transcript, "interview").passages] == [
        ("Dana Reyes, 00:00:05", "Dana Reyes", "We keep logs & notes."),
        ("Host, 01:02:03", "Host", "Why?"),
    ]


def test_an_unnamed_voice_is_not_credited_to_the_last_speaker():
    document = read("1\n00:00:01,000 --> 00:00:02,000\nDANA: We keep logs.\n- I doubt it.\n", "a.srt")
    assert [passage.speaker for passage in document.passages] == ["DANA", ""]


def test_a_word_document_keeps_headings_lists_and_tables():
    document = docx.Document()
    document.add_heading("Keeping", 1)
    document.add_paragraph("We never:")
    document.add_paragraph("sell notes", style="List Bullet")
    table = document.add_table(2, 2)
    for index, text in enumerate(["Data", "Kept", "Logs", "30 days"]):
        table.cell(*divmod(index, 2)).text = text
    assert [(p.locator, p.full_text) for p in read(saved(document), "upload").passages] == [
        ("Keeping", "We never:"),
        ("Keeping", "We never: sell notes"),
        ("Keeping › row 1", "Data | Kept: Logs | 30 days"),
    ]


def test_tracked_changes_automatic_numbers_and_footnotes_read_as_they_print():
    def run(text):
        return f"<w:r><w:t>{text}</w:t></w:r>"

    numbered = '<w:pPr><w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr></w:pPr>'
    body = word_xml(
        f"<w:p>{numbered}{run('You may go.')}</w:p>"
        f"<w:sdt><w:p>{numbered}{run('We wait ')}<w:del>{run('60')}</w:del><w:ins>{run('30')}</w:ins>"
        f"{run(' days.')}<w:r><w:footnoteReference w:id='2'/></w:r></w:p></w:sdt>",
        numbering='<w:abstractNum w:abstractNumId="0"><w:lvl><w:start w:val="14"/></w:lvl>'
        '<w:lvl><w:lvlText w:val="%1.%2"/></w:lvl></w:abstractNum><w:num w:numId="1">'
        '<w:abstractNumId w:val="0"/></w:num>',
        footnotes=f"<w:footnote w:id='2'><w:p>{run('Backups aside.')}</w:p></w:footnote>",
    )
    assert [(p.locator, p.text) for p in read(body).passages] == [
        ("14.1", "You may go."),
        ("14.2", "We wait 30 days."),
        ("Footnotes › footnote 1", "Backups aside."),
    ]

from datetime import date

import docx
import openpyxl
import pptx
import pytest
from openpyxl.styles import Font, PatternFill
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from research.reading.office.number_formats import displayed
from research.reading.office.workbook import EPOCH
from tests.reading.files import read, saved, word_xml

MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(data):
    begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
    return f'{begin}<w:r><w:fldChar w:fldCharType="end"/></w:r>'


def term(tag, text):
    return f"<m:{tag}><m:r><m:t>{text}</m:t></m:r></m:{tag}>"


@pytest.mark.parametrize(
    ("middle", "shown", "notice"),
    [
        (run(" not", '<w:rStyle w:val="Child"/>'), "", "Hidden"),
        (run(" not", '<w:rStyle w:val="Child"/><w:vanish w:val="0"/>'), " not", ""),
        (run(" not", '<w:strike w:val="on"/>'), "", "Struck"),
        (run(" not", '<w:color w:val="FFFFFF"/>'), "", "colour"),
        (run(" not", '<w:color w:val="FFFFFF"/><w:shd w:fill="003366"/>'), " not", ""),
        (run(" ") + run("Ann", '<w:highlight w:val="black"/>'), " [redacted]", "redaction"),
        (f"<w:del>{run(' not')}</w:del>", "", "tracked"),
        (run("-", '<w:vertAlign w:val="superscript"/>') + run("6", '<w:position w:val="6"/>'), "⁻⁶", ""),
        (run("th", '<w:vertAlign w:val="superscript"/>'), "th", ""),
        (run(" ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g"), " μg", ""),
        (run(" m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), " μg", ""),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', "☑", ""),
        (field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'), "☐", ""),
        (field('<w:checkBox><w:default w:val="1"/></w:checkBox>'), "☒", ""),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Choose an item.')}</w:sdt>", "", ""),
        (
            f"{run(' ')}<m:oMath {MATH}><m:f>{term('num', 'a+1')}{term('den', '2')}</m:f></m:oMath>",
            " (a+1)/2",
            "",
        ),
        (
            f"{run(' ')}<m:oMath {MATH}><m:sSup>{term('e', '2')}{term('sup', '8')}</m:sSup></m:oMath>",
            " 2⁸",
            "",
        ),
    ],
)
def test_word_text_is_what_the_page_shows(middle, shown, notice):
    styles = (
        '<w:style w:styleId="Base"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Child"><w:basedOn w:val="Base"/></w:style>'
    )
    document = read(word_xml(f"<w:p>{run('It is 10')}{middle}{run(' here.')}</w:p>", styles=styles))
    assert [passage.text for passage in document.passages] == [f"It is 10{shown} here."]
    assert notice in document.notices[0] if notice else not document.notices


def test_clause_numbers_are_those_that_word_prints():
    def level(depth, form, pattern, more=""):
        look = f'<w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{pattern}"/>{more}'
        return f'<w:lvl w:ilvl="{depth}">{look}</w:lvl>'

    def clause(list_id, depth, text="", mark=""):
        place = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
        return f"<w:p><w:pPr>{place}<w:rPr>{mark}</w:rPr></w:pPr>{run(text)}</w:p>"

    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="19"/></w:lvlOverride>'
    levels = level(0, "upperRoman", "Article %1") + level(1, "decimalZero", "%1.%2", "<w:isLgl/>")
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}{level(2, "lowerLetter", "(%3)")}</w:abstractNum>'
    )
    for key, override in ((1, ""), (2, ""), (3, restart)):
        numbering += f'<w:num w:numId="{key}"><w:abstractNumId w:val="0"/>{override}</w:num>'
    clauses = [
        clause(1, 1, "You may go."),
        clause(1, 1),
        clause(1, 1, mark="<w:del/>"),
        clause(2, 1, "We may stay."),
        clause(2, 2, "It is free."),
        clause(3, 0, "It all ends in May of next year."),
        clause(3, 1, "Nothing is owed."),
    ]
    locators = [p.locator for p in read(word_xml("".join(clauses), numbering=numbering)).passages]
    assert [locator.split(" › ")[-1].removeprefix("item ") for locator in locators] == [
        "1.01",
        "1.03",
        "(a)",
        "Article XIX",
        "19.01",
    ]


def test_a_word_table_keeps_its_unit_and_merged_cells():
    document = docx.Document()
    document.add_paragraph("Spending was as follows (in thousands of pounds):")
    table = document.add_table(4, 3)
    for index, text in enumerate(["Unit", "Pay", "", "", "Plan", "Spent", "Fire", "10", "12", "", "", "9"]):
        table.cell(*divmod(index, 3)).text = text
    table.cell(0, 1).merge(table.cell(0, 2))
    table.cell(2, 0).merge(table.cell(3, 0))
    rows = read(saved(document)).passages[1:]
    assert [p.full_text for p in rows] == [
        "Unit | Pay Plan | Pay Spent: Fire | 10 | 12",
        "Unit | Pay Spent: Fire | 9",
    ]
    assert "in thousands of pounds" in rows[1].scope


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (2.675, "0.00", "2.68"),
        (0.2255, "0.0%", "22.6%"),
        (-3402, "#,##0_);(#,##0)", "(3,402)"),
        (-3402, "#,##0;[Red]#,##0", "-3,402"),
        (-4.5, "[$£-809]#,##0.00", "-£4.50"),
        (-0.001, "0.0", "0.0"),
        (0, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)', "$-"),
        (2_980_000, '0.0,,"m"', "3.0m"),
        (1500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "1.5K"),
        (2134, "00000", "02134"),
        (5551234, "000-0000", "555-1234"),
        (0.00012, "0.00E+00", "1.20E-04"),
        (1.75, "# ?/?", "1 3/4"),
        (45720, "d mmmm yyyy", "4 March 2025"),
        (45720.6875, "mm/dd/yy h:mm AM/PM", "03/04/25 4:30 PM"),
        (1.5, "[h]:mm", "36:00"),
    ],
)
def test_a_number_is_shown_in_its_format(number, code, shown):
    assert displayed(number, code, EPOCH) == shown


def test_a_workbook_reads_as_its_sheets_display_it():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Fines"
    for row in (
        ["Fines by firm"],
        ["(in thousands)"],
        ["Firm", "Fine", None, "Paid on", "Secret"],
        [None, 2029, 2030],
        ["Coyle | Sons", 1200, 950, date(2030, 3, 4), "x"],
        ["Hidden Ltd", 1, 2, date(2030, 3, 5), "x"],
        ["Ann Pell", 7, "=B7*2", "never", "x"],
        [],
        ["Inspector", "Visits"],
        ["Bo", 12],
    ):
        sheet.append(row)
    sheet.merge_cells("B3:C3")
    sheet["B5"].number_format, sheet["D5"].number_format = "#,##0", "mm-dd-yy"
    sheet["A7"].fill, sheet["D7"].font = PatternFill("solid", fgColor="000000"), Font(strike=True)
    sheet.row_dimensions[6].hidden = sheet.column_dimensions["E"].hidden = True
    book.create_sheet("Drafts").sheet_state = "hidden"
    document = read(saved(book), "upload")
    rows = [p for p in document.passages if p.anchor.row]
    assert [(p.anchor.table, p.anchor.row, p.full_text) for p in rows] == [
        (1, 5, "Firm | Fine 2029 | Fine 2030 | Paid on: Coyle ¦ Sons | 1,200 | 950 | 2030-03-04"),
        (1, 7, "Firm | Fine 2029: [redacted] | 7"),
        (2, 10, "Inspector | Visits: Bo | 12"),
    ]
    assert (document.title, rows[0].scope) == ("Fines by firm", "Fines; Fines by firm; in thousands")
    assert rows[0].locator == "Fines, row 5 (in thousands)"
    for words in ("hidden rows and columns", "no saved result", "hidden sheet “Drafts”"):
        assert words in " ".join(document.unread)


def test_slides_give_their_words_tables_and_charts_but_not_what_they_hide():
    deck = pptx.Presentation()
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(3))
    first.shapes.title.text, first.placeholders[1].text = "Fares", "We will never:\nraise fares"
    first.shapes.add_textbox(deck.slide_width + 9, 0, 99, 99).text = "Off the slide."
    first.notes_slide.notes_text_frame.text = "Do not mention the deficit."
    hidden.placeholders[1].text = "A draft."
    hidden.element.set("show", "0")
    table = last.shapes.add_table(2, 2, 0, 0, 999, 999).table
    for index, text in enumerate(["Route", "Riders", "North", "1,200"]):
        table.cell(*divmod(index, 2)).text = text
    figures = CategoryChartData(number_format="0%")
    figures.categories = ["North", "South"]
    figures.add_series("Late", [0.12, 0.3])
    last.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 900_000, 999, 999, figures)
    document = read(saved(deck), "upload")
    assert [p.full_text for p in document.passages] == [
        "We will never:",
        "We will never: raise fares",
        "Route | Riders: North | 1,200",
        "| Late: North | 12%",
        "| Late: South | 30%",
    ]
    assert document.passages[1].locator == "Fares › slide 1"
    assert document.unread == ["Hidden slides were not read: 2."]
    assert "notes" in " ".join(document.notices)


def test_a_word_page_header_is_read_once_and_names_nothing():
    document = docx.Document()
    document.add_paragraph("The hall will shut in May, and will not open again.")
    document.sections[0].header.paragraphs[0].text = "Draft, not agreed"
    document.sections[0].footer.paragraphs[0].text = "Page 1 of 2"
    memo = read(saved(document), "memo.docx")
    assert [(p.locator, p.text) for p in memo.passages[1:]] == [
        ("Headers and footers › page header", "Draft, not agreed")
    ]
    assert memo.title == "memo.docx"

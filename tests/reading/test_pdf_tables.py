import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, Spacer, Table

from tests.reading.drawn import OPENING, drawn, flowed, rows_of, write
from tests.reading.files import passage_with, read

STYLE = getSampleStyleSheet()["Normal"]
RULES = {
    "grid": [("GRID", (0, 0), (-1, -1), 0.5, "black")],
    "lines": [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")],
    "shaded": [("ROWBACKGROUNDS", (0, 0), (-1, -1), ["lightgrey", "white"])],
    "bare": [],
}
each_ruling = pytest.mark.parametrize("rules", RULES.values(), ids=RULES)


def table(rows, rules, *more, widths=None, **options):
    return Table(rows, widths, style=[*rules, ("ALIGN", (1, 0), (-1, -1), "RIGHT"), *more], **options)


@each_ruling
def test_a_figure_keeps_its_column_and_sign_past_a_blank(rules):
    rows = [
        ["Fund", "Opening", "Moved", "Closing"],
        ["Roads", "1,200", "(300)", "900"],
        ["Parks", "450", "", "450"],
        ["Docks", "", "-75", "-75"],
    ]
    assert rows_of(flowed(table(rows, rules, widths=90))) == [
        "Fund | Opening | Moved | Closing: Roads | 1,200 | (300) | 900",
        "Fund | Opening | Moved | Closing: Parks | 450 | | 450",
        "Fund | Moved | Closing: Docks | -75 | -75",
    ]


@each_ruling
def test_every_level_of_the_header_and_the_unit(rules):
    rows = [
        ["", "North", "", "South", ""],
        ["Service", "2030", "2031", "2030", "2031"],
        ["Buses", "11", "12", "13", "14"],
        ["Trams", "21", "22", "23", "24"],
    ]
    spans = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0)), ("ALIGN", (1, 0), (-1, 0), "CENTER")]
    body = flowed(
        Paragraph("Fares (in thousands)", STYLE), Spacer(0, 8), table(rows, rules, *spans, widths=80)
    )
    row = passage_with("Trams", read(body))
    assert (
        row.full_text
        == "Service | North 2030 | North 2031 | South 2030 | South 2031: Trams | 21 | 22 | 23 | 24"
    )
    assert "in thousands" in row.scope
    assert (row.anchor.page, row.anchor.table, row.anchor.row) == (1, 1, 2)


@each_ruling
@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_wrapped_cell_stays_in_its_row(rules, align):
    found = [
        "Oil was left in open drums beside the Wend, where Mr Ash saw it leak for a week",
        "Nothing was found",
        "Two fire doors were chained shut while the night shift was at work",
    ]
    sites = zip(["Kiln Road", "Mill Yard", "Ash Wharf"], found, ["900", "0", "4,000"], strict=True)
    rows = [
        ["Site", "Finding", "Fine"],
        *([site, Paragraph(text, STYLE), fine] for site, text, fine in sites),
    ]
    more = [("VALIGN", (0, 0), (-1, -1), align), ("ALIGN", (1, 0), (1, -1), "LEFT")]
    assert rows_of(flowed(table(rows, rules, *more, widths=[90, 150, 70]))) == [
        f"Site | Finding | Fine: Kiln Road | {found[0]} | 900",
        f"Site | Finding | Fine: Mill Yard | {found[1]} | 0",
        f"Site | Finding | Fine: Ash Wharf | {found[2]} | 4,000",
    ]


@each_ruling
@pytest.mark.parametrize("repeats", [0, 1])
def test_the_header_holds_over_page_breaks(rules, repeats):
    records = [
        [f"03/{1 + n % 28:02}/2031", f"Firm {chr(65 + n % 26)} Ltd", str(7 * n), "Closure"] for n in range(90)
    ]
    rows = [["Notice", "Company", "Jobs", "Kind"], *records]
    assert rows_of(flowed(table(rows, rules, widths=100, repeatRows=repeats))) == [
        f"Notice | Company | Jobs | Kind: {' | '.join(record)}" for record in records
    ]


def test_a_cell_that_reaches_down_holds_for_each_row():
    rows = [
        ["Region", "Port", "Ships"],
        ["West", "Aldport", "14"],
        ["", "Brill", "9"],
        ["East", "Corve", "3"],
    ]
    body = flowed(
        table(rows, RULES["grid"], ("SPAN", (0, 1), (0, 2)), ("VALIGN", (0, 0), (-1, -1), "MIDDLE"))
    )
    assert rows_of(body)[1] == "Region | Port | Ships: West | Brill | 9"


def test_a_ruled_table_of_words_is_not_taken_for_columns():
    cells = [["Data", "Why we keep it"]] + [
        [
            Paragraph(f"The {name} that you give to us when you first open an account with us", STYLE),
            Paragraph(f"We keep it for {time} so that we can answer any question about it", STYLE),
        ]
        for name, time in (("address", "a year"), ("card", "a month"))
    ]
    row = passage_with("The card", read(flowed(Table(cells, 170, style=RULES["grid"]))))
    assert row.lead_in == "Data | Why we keep it:"
    assert "a month" in row.text


def test_a_sideways_table_on_an_upright_page_with_dots_and_loose_currency_signs():
    def page(canvas):
        write(canvas, OPENING, y=740)
        canvas.rotate(90)
        for y, (label, first, second) in zip(
            (-200, -215, -230),
            (("", "2031", "2030"), ("Sales", "5,100", "4,800"), ("Loss", "(320)", "(15)")),
            strict=True,
        ):
            write(canvas, label and f"{label} {'.' * 30}", x=100, y=y)
            for x, figure in ((330, first), (420, second)):
                write(canvas, "$" * bool(label), x=x - 55, y=y)
                canvas.drawRightString(x, y, figure)

    assert rows_of(drawn(page))[1].endswith("2031 | 2030: Loss | $(320) | $(15)")


def test_labels_that_stand_on_end_name_their_columns():
    def page(canvas):
        write(canvas, "School")
        for y, cells in ((680, ("Elm Road", "14", "3")), (664, ("Oak Lane", "9", "12"))):
            for x, cell in zip((72, 200, 240), cells, strict=True):
                write(canvas, cell, x=x, y=y)
        canvas.rotate(90)
        write(canvas, "Staff", x=700, y=-210)
        write(canvas, "Posts unfilled", x=700, y=-250)

    assert rows_of(drawn(page))[1] == "School | Staff | Posts unfilled: Oak Lane | 9 | 12"

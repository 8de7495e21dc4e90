import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research.reading.tables import cells_of
from tests.reading.files import passage_with, read, refusal


def rows(body, name="t.csv"):
    return [dict(cells_of(p.lead_in, p.text)) for p in read(body, name).passages if p.anchor.row]


@pytest.mark.parametrize("between", ["\n", "\r\n", "\r\r\n", "\r", "\n\n", "\n,\n", "\n" * 90])
def test_no_line_ending_or_spacer_loses_a_row(between):
    lines = ["Name,Pay", "Ann,10", "Bo,n/a", "Cy,Unpaid", "Di,30"]
    assert [row["Pay"] for row in rows(between.join(lines))] == ["10", "n/a", "Unpaid", "30"]


def test_two_stray_quotation_marks_do_not_merge_the_rows_between_them():
    table = 'Item,Cost\n"Pipe,10\nTap,20\nHose 6",30\nNut,40\n'
    assert [row["Cost"] for row in rows(table)] == ["10", "20", "30", "40"]


@settings(max_examples=60)
@given(st.lists(st.text('ab ,;"\n|', max_size=9).map("x{}x".format), min_size=1, max_size=6))
def test_what_a_spreadsheet_saves_is_read_back_row_for_row(notes):
    buffer = io.StringIO()
    csv.writer(buffer).writerows([["Case", "Note", "Fine"], *([n, note, 5] for n, note in enumerate(notes))])
    assert [row["Note"] for row in rows(buffer.getvalue())] == [
        " ".join(note.split()).replace("|", "¦") for note in notes
    ]


def test_a_csv_header_of_two_rows_names_each_column_by_both():
    table = "Crimes recorded\nDistrict,Burglary,,Arson,\n,2029,2030,2029,2030\nSouth,265,,44,36\n"
    assert rows(table) == [
        {
            "District": "South",
            "Burglary 2029": "265",
            "Burglary 2030": "",
            "Arson 2029": "44",
            "Arson 2030": "36",
        }
    ]


def test_a_long_cell_does_not_break_up_a_record():
    assert len(rows(f"Case,Note\nA,{'Words and more words. ' * 30}\n")) == 1


def test_a_filings_figure_keeps_its_sign_unit_section_and_every_level_of_header():
    def line(label, *figures):
        cells = "".join(f"<td>$<td>{figure.rstrip(')')}<td>{')' * ('(' in figure)}" for figure in figures)
        return f"<tr><td>{label}{cells}"

    document = read(
        "<p>Results (in millions, except per share data)</p><table><tr><td><td colspan=6>Year ended June 30,"
        "<tr><td><td colspan=2>2023<td><td colspan=2>2022<td><tr><td>Cloud:<td colspan=6>"
        f"{line('Loss', '(3.5)', '1.2')}{line('Total cloud', '9', '8')}{line('Tax', '1', '2')}</table>"
    )
    loss, _, tax = document.passages[-3:]
    assert cells_of(loss.lead_in, loss.text) == [
        ("", "Loss"),
        ("Year ended June 30, 2023", "$(3.5)"),
        ("Year ended June 30, 2022", "$1.2"),
    ]
    unit = "in millions, except per share data"
    assert (loss.scope, tax.scope) == (f"{unit}; Cloud", unit)


def test_a_hidden_cell_and_a_foot_written_first_leave_the_columns_in_place():
    table = "<table><thead><tr><th>Who<th>Fine<tfoot><tr><td>Total<td>9"
    table += "<tbody><tr><td>Bo<td hidden>0009<td>9</table>"
    assert rows(table, "t.html") == [{"Who": "Bo", "Fine": "9"}, {"Who": "Total", "Fine": "9"}]


def test_a_table_longer_than_any_prose_is_read_whole(monkeypatch):
    monkeypatch.setattr("research.reading.limits.MAX_BLOCKS", 100)
    monkeypatch.setattr("research.reading.limits.MAX_CHARACTERS", 1_000)
    document = read("Case,Fine\n" + "".join(f"C{n},{n}\n" for n in range(3_000)), "t.csv")
    assert (len(document.passages), document.passages[-1].anchor.row, document.unread) == (3_000, 3_001, [])


def test_too_many_rows_are_refused_and_never_cut():
    assert "more than 750,000 rows" in str(refusal("a,1\n" * 750_001, "t.csv"))


def test_a_csv_groups_its_columns_under_a_sparse_first_row():
    table = "Firm,,Fine,\nName,Town,Due,Paid\nCoyle,Leeds,12,9\n"
    assert rows(table) == [{"Firm Name": "Coyle", "Firm Town": "Leeds", "Fine Due": "12", "Fine Paid": "9"}]


@pytest.mark.parametrize("again", [",2030,\n", ",2030,\n,Low,High\n"])
def test_a_header_that_comes_again_with_another_year_heads_the_rows_below_it(again):
    sheet = f",2031,\n,Low,High\nBread,2.10,2.40\nMilk,1.05,1.20\n{again}Bread,1.90,2.20\nMilk,0.95,1.15\n"
    document = read(sheet, "prices.csv")
    assert "2031 Low | 2031 High" in passage_with("2.10", document).lead_in
    assert "2030 Low | 2030 High" in passage_with("1.90", document).lead_in


def test_an_unlabelled_row_that_names_a_year_is_still_a_row():
    sheet = ",Note,Cost in 2031\nPipe,new,10\n,Ordered in 2029,\nTap,old,20\n"
    assert rows(sheet)[1:] == [{"Note": "Ordered in 2029"}, {"": "Tap", "Note": "old", "Cost in 2031": "20"}]


def test_a_date_that_is_centred_over_a_header_is_every_columns():
    sheet = ",,As of 30 June 2031,\n,Cost,Gains,Value\nBonds,120,4,124\nShares,80,9,89\n"
    assert list(rows(sheet)[0])[1:] == [f"As of 30 June 2031 {name}" for name in ("Cost", "Gains", "Value")]

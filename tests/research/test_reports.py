"""Research in a long report: its accounts, and the pages that it only points to."""

import pytest

from research.documents import Document, Passage
from research.evidence.long_tables import is_long_table
from research.handoff import Anchor
from tests.benchmarks.articles import check_articles, flagged
from tests.reading.files import line, pdf
from tests.support.stories import run_story

ACCOUNTS = [("Sales", "9,100", "8,000"), ("Cost of sales", "6,200", "5,900"), ("Net income", "1,400", "900")]


def prose(*sentences):
    return "".join(line(text, 700 - 40 * row) for row, text in enumerate(sentences))


def accounts():
    rows = [("Year ended December 31", "2031", "2030"), *ACCOUNTS]
    cells = (
        line(text, 660 - 16 * n, x)
        for n, row in enumerate(rows)
        for text, x in zip(row, (72, 330, 430), strict=True)
    )
    return line("Consolidated Statements of Operations", 700, size=13, bold=True) + "".join(cells)


REPORT = pdf(
    prose("The ferry company carried 4.2 million passengers in the year."),
    prose("Our ferries were refitted so that passengers in wheelchairs can board."),
    prose("The directors met nine times, and approved a new head office."),
    accounts(),
)


def pages_cited(output, lead):
    sources = {source["source_id"]: source for source in output.handoff["sources"]}
    claims = [claim for claim in output.handoff["claims"] if claim.get("lead", False) == lead]
    return [sources[claim["source_ids"][0]]["anchor"]["page"] for claim in claims]


@pytest.mark.django_db(transaction=True)
def test_another_page_on_the_matter_is_a_lead_which_the_brief_leaves_out(tmp_path):
    output = run_story(
        tmp_path, question="How many passengers did the ferries carry?", sources={"a.pdf": REPORT}
    )
    assert (pages_cited(output, lead=False), pages_cited(output, lead=True)) == ([1], [2])
    assert "4.2 million" in output.markdown and "wheelchairs" not in output.markdown


@pytest.mark.django_db(transaction=True)
def test_a_ratio_that_is_not_printed_leads_to_the_accounts_and_stays_a_gap(tmp_path):
    output = run_story(tmp_path, question="Is the gross margin improving?", sources={"a.pdf": REPORT})
    assert 4 in pages_cited(output, lead=False)
    assert output.handoff["coverage_gaps"] and output.of_kind("inference")


@pytest.mark.parametrize(("rows_a_table", "is_long"), [(30, False), (1500, True)])
def test_many_short_tables_are_searched_whole(rows_a_table, is_long):
    places = (Anchor(table=1 + n // rows_a_table, row=1 + n % rows_a_table) for n in range(1500))
    rows = [Passage(id=f"p{n}", locator="row", text="Sales | 9", anchor=at) for n, at in enumerate(places)]
    assert is_long_table(Document(title="Report", passages=rows)) == is_long


@pytest.mark.parametrize(
    "rows",
    [
        ",2031,/,Cost,Value/Bonds,$120,$150/Shares,$80,$89/,2030,/,Cost,Value/Bonds,$100,$110/Shares,$70,$75",
        ",Cost,Value/FY 2031,,/Bonds,$120,$150/Shares,$80,$89/FY 2030,,/Bonds,$100,$110/Shares,$70,$75",
    ],
    ids=["headers", "subheadings"],
)
def test_a_change_is_worked_out_between_a_tables_two_years(rows):
    table = "".join(f"<tr><td>{row.replace(',', '<td>')}" for row in rows.split("/"))
    article = "\n\n".join(f"The value of bonds rose by ${rise} from 2030 to 2031." for rise in (40, 25))
    [(draft, findings)] = check_articles([article], {"report.html": f"<title>Report</title><table>{table}"})
    assert flagged(findings) == {draft.sentences[1].id}

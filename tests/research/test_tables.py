import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from common.tables.arithmetic import number_in
from editorial.pipeline import run_to_rest
from research.handoff import Computation
from research.models import Assignment
from research.tables.answering import Tables
from research.tables.claims import add_working
from tests.research.test_whose_document import opened
from tests.support.record import client_for
from writing.checks.cases import Check
from writing.checks.computed import check_computed

CHECKS = (
    "month,state,handgun,totals\n2029-03,Eastmere,100,175776\n2029-03,West Eastmere,10,40000\n"
    "2029-04,Eastmere,200,24224\n2030-03,Eastmere,300,274211\n2030-03,West Eastmere,30,60000\n"
    "2030-03,Tarn,5,65789\n"
)
RESULTS = (
    "# Halden results\n\nThe figures are in thousands of dollars.\n\n| | 2030 | 2029 |\n|---|---|---|\n"
    "| Garden sales | $1,200 | $1,000 |\n| Kitchen sales | 300 | 600 |\n| Total sales | 1,500 | 1,600 |\n"
    "| Net income | (3,402) | 10 |\n"
)
FILES = {"checks.csv": CHECKS, "results.md": RESULTS}
PAYMENTS = (
    "vendor,amount\nBrindle Marine,$1000\nBrindle Marine,$1400\nBrindle Marine,$2000\nCoyle Paving,$3000\n"
)


ACCOUNTS = {
    "accounts.md": "# Halden accounts\n\nThe figures are in thousands of dollars.\n\n"
    "| | 2030 | 2029 | 2028 |\n|---|---|---|---|\n| Fixed assets: | | | |\n| Boats | 700 | 500 | 400 |\n"
    "| Sheds | 200 | 100 | 60 |\n| | 900 | 600 | 460 |\n| Other items: | | | |\n"
    "| Voyage expenses | (80) | (60) | (50) |\n| Tax expense (benefit) | (30) | (10) | (5) |\n"
    "| Insurance receivable from the former owner of the yard | 45 | 90 | 95 |\n"
}


def checked(sentence, tamper=lambda computation: computation, files=FILES):
    tools = opened(files)
    ws = tools.ws
    ids = [add_working(ws, *found, "sentence") for found in Tables(tools).bearing_on(sentence)[0]]
    claims = [
        ws.claim(key).model_copy(update={"computation": tamper(ws.claim(key).computation)}) for key in ids
    ]
    assert claims
    check_computed(check := Check(None, claims), sentence, [s for c in claims for s in ws.sources_of(c)])
    return check


@pytest.mark.parametrize(
    ("sentence", "is_right"),
    [
        ("Total fixed assets rose 50 percent from 2029 to 2030.", True),
        ("Fixed assets were $900,000 in 2030.", True),
        ("Fixed assets in boats were $900,000 in 2030.", False),
        ("Voyage expenses were $80,000 in 2030.", True),
        ("The tax expense was $30,000 in 2030.", False),
        ("The insurance receivable fell 50 percent in 2030.", True),
        ("The difference between average boats and average sheds in 2029 and 2030 was $450,000.", True),
        ("The difference between average boats and average sheds in 2029 and 2030 was $900,000.", False),
    ],
)
def test_the_ways_of_a_set_of_accounts(sentence, is_right):
    assert bool(checked(sentence, files=ACCOUNTS).faults) is not is_right


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("$(3,402)", -3402),
        ("1.250.000", 1250000),
        ("12.5%", 12.5),
        ("—", 0),
        ("(.5)", -0.5),
        ("Up to $5", None),
    ],
)
def test_a_cell_is_read_with_its_sign(cell, value):
    assert number_in(cell) == value


@pytest.mark.parametrize(
    "sentence",
    [
        "Eastmere recorded 274,211 checks in March 2030, the data shows.",
        "Eastmere recorded about 270,000 checks in March 2030.",
        "Eastmere recorded 300 handgun checks in March 2030.",
        "Eastmere recorded 200,000 checks in 2029.",
        "Checks in West Eastmere rose 50 percent from March 2029 to March 2030.",
        "West Eastmere accounted for 15 percent of checks in March 2030.",
        "Tarn had the second highest number of checks in March 2030.",
        "Garden sales rose by $200,000 in 2030.",
        "Garden sales rose from $1 million in 2029 to $1.2 million in 2030.",
        "Kitchen sales fell 50 percent between 2029 and 2030.",
        "Kitchen sales halved between 2029 and 2030.",
        "Handgun checks in Eastmere tripled from March 2029 to March 2030.",
        "Garden sales made up 80 percent of total sales in 2030.",
    ],
)
def test_a_figure_that_the_table_gives_passes(sentence):
    check = checked(sentence)
    assert (check.faults, check.weighed) == ([], [])


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("West Eastmere recorded 274,211 checks in March 2030.", "gives 60,000"),
        ("Eastmere recorded 274,211 checks in March 2029.", "gives 175,776"),
        ("Eastmere recorded 274,211 handgun checks in March 2030.", "gives 300"),
        ("Checks in Eastmere rose 80 percent from March 2029 to March 2030.", "gives 56%"),
        ("Kitchen sales rose 50 percent between 2029 and 2030.", "shows a fall"),
        ("Garden sales nearly doubled between 2029 and 2030.", "gives 20%"),
        ("Kitchen sales doubled between 2029 and 2030.", "shows a fall"),
        ("Garden sales were $1,200 in 2030.", "gives $1,200,000"),
        ("Net income was $3.4 million in 2030.", "gives -3,402,000"),
        ("Garden sales rose from $1.2 million in 2029 to $1 million in 2030.", "gives $1,000,000"),
        ("Tarn had the most checks in March 2030.", "2nd of 3"),
        ("Eastmere falsified 274,211 checks in March 2030.", "falsified"),
        ("Eastmere did not record 274,211 checks in March 2030.", "Denies"),
    ],
)
def test_a_figure_that_it_does_not_give_is_caught_with_the_working(sentence, reason):
    assert reason in " ".join(fault.reason for fault in checked(sentence).faults)


def test_what_the_table_does_not_say_it_counts_is_put_to_the_editor():
    check = checked("Eastmere recorded 274,211 weddings in March 2030.")
    assert not check.faults and "weddings" in check.weighed[0].reason


def test_a_result_is_worked_out_again():
    def doctored(computation):
        return Computation(**computation.model_dump() | {"result": "300,000"})

    [fault] = checked("Eastmere recorded 200,000 checks in 2029.", doctored).faults
    assert "do not give its result" in fault.reason


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How many checks did Eastmere record in 2029?", "is 200,000, over 2 rows"),
        ("Which state had the most checks in March 2030?", "Eastmere has the highest"),
        ("Which state had the fewest handgun checks in March 2030?", "Tarn has the lowest"),
        ("How did checks in West Eastmere change from March 2029 to March 2030?", "rose by 50%"),
        ("How did kitchen sales change in 2030?", "fell by 50%"),
        ("Which month had the most checks?", "March 2030 has the highest"),
        ("Which state had the second most checks in March 2030?", "Tarn has the 2nd highest"),
        (
            "Which state had the biggest rise in checks from March 2029 to March 2030?",
            "Eastmere rose by 98,435",
        ),
        ("How many states had more than 60,000 checks in March 2030?", "has 2 entries"),
        ("How many states had at least 60,000 checks in March 2030?", "has 3 entries"),
        ("How have checks in West Eastmere changed since March 2029?", "to 60,000 in March 2030"),
        ("How many payments went to Brindle Marine?", "has 3 rows for Brindle Marine"),
        ("How many payments were over $1,500?", "has 2 rows with over 1,500"),
        (
            "Which vendor was paid the most?",
            "Brindle Marine has the highest figure under ‘amount’, at $4,400",
        ),
        ("What was the largest payment?", "Coyle Paving has the highest"),
        ("How many checks were there outside Tarn in 2030?", None),
        ("Which state had the most checks per head?", None),
        ("Who chaired the inquiry?", None),
    ],
)
def test_a_question_about_a_table_is_worked_out_and_its_wording_passes(question, answer):
    tools = opened({"ledger.csv": PAYMENTS} if " pa" in question else FILES, question=question)
    Tables(tools).answer(question)
    assert [answer in claim.claim_text for claim in tools.ws.claims] == ([True] if answer else [])
    for claim in tools.ws.claims:
        check_computed(check := Check(None, [claim]), claim.claim_text, tools.ws.sources_of(claim))
        assert (check.faults, check.weighed) == ([], [])


def test_a_kind_of_the_thing_is_not_taken_for_the_whole_and_a_short_year_is_named():
    table = "month,long_gun,totals\n2029-01,1,10\n2029-02,2,20\n2030-01,3,40\n"
    tools = opened({"checks.csv": table}, question=(question := "How many gun checks were there in 2030?"))
    Tables(tools).answer(question)
    [claim] = tools.ws.claims
    assert claim.computation.result == "40"
    assert claim.limitation == "The table ends in January 2030, so 2030 is not a whole year."


def test_a_reporter_works_a_figure_out_and_adds_it(reporter):
    client = client_for(reporter)
    file = SimpleUploadedFile("checks.csv", CHECKS.encode())
    client.post(
        reverse("new-assignment"), {"question": "What about Tarn?", "reach": "documents", "uploads": file}
    )
    run_to_rest(assignment := Assignment.objects.get())
    where = [assignment.pk, assignment.snapshots.get().pk]
    assert reverse("work-out", args=where) in client.get(reverse("evidence", args=where[:1])).text
    choice = {"table": 0, "operation": "change", "column": "totals", "rows": "eastmere, 2029"}
    choice["other_rows"] = "Eastmere, March 2030"
    assert "rose by 37.1%" in client.get(reverse("work-out", args=where), choice).text
    assert (
        "No row is labelled" in client.get(reverse("work-out", args=where), choice | {"rows": "Nowhere"}).text
    )
    client.post(reverse("add-figure", args=where), choice)
    run_to_rest(assignment)
    sums = [claim.computation for claim in assignment.latest_handoff().handoff.claims if claim.computation]
    assert [(s.result, s.split, len(s.cells)) for s in sums if s.chosen_by == "person"] == [("37.1%", 2, 3)]

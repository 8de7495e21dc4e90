"""Pointed questions put to several outlets' reports of one event."""

import pytest

from common.english.attribution import outside_quotations
from common.english.questions import parse_question
from research.documents import Passage
from research.engine import Kit
from research.evidence.quotes import whole_passage
from tests.research.gyms import research, store_with


def report(outlet, headline, *paragraphs):
    body = "".join(f"<p>{text}</p>" for text in (*paragraphs, "“It was a long night,” Ines Corvo said."))
    return (
        f'<html lang="en"><head><meta charset="utf-8"><title>{headline}</title>'
        f'<meta property="og:site_name" content="{outlet}">'
        '<meta property="article:published_time" content="2029-06-30"></head>'
        f"<body><article><h1>{headline}</h1>{body}</article></body></html>"
    )


def asked(scores, question, bugle, courier, headline="News from the harbour"):
    store = store_with()
    store.upload("bugle.html", report("The Bugle", headline, *bugle))
    store.upload("courier.html", report("The Courier", "Night of decisions", *courier))
    ws = research(Kit(store, cache=scores), (), question=question)
    assert {source.source_type for source in ws.sources} == {"news report"}
    return ws


@pytest.mark.parametrize(
    ("question", "bugle", "courier", "conflicts"),
    [
        (
            "Who ordered the evacuation?",
            "Tom Ashby ordered the evacuation.",
            "Mara Voss ordered the evacuation.",
            1,
        ),
        (
            "Who ordered the evacuation?",
            "Tom Ashby ordered the evacuation.",
            "A Labour councillor ordered the evacuation.",
            0,
        ),
        (
            "When will the ferry return?",
            "The ferry will return on June 15.",
            "The ferry will return soon.",
            0,
        ),
        ("Where did the board meet?", "The board met in the Corn Exchange.", "The board met in Leeds.", 0),
        (
            "Who ordered the audit?",
            "The Harbour Committee ordered the audit.",
            "Committee chair Mara Voss ordered the audit.",
            0,
        ),
        ("Where did the board meet?", "The board met in Bristol.", "The board met in Leeds.", 1),
        (
            "Who will pay for the pier?",
            "Tarn Water will pay for the pier.",
            "Tarn Water will not pay for the pier.",
            1,
        ),
    ],
)
def test_a_loose_answer_does_not_dispute_an_exact_one(scores, question, bugle, courier, conflicts):
    ws = asked(scores, question, [bugle], [courier])
    assert len({source.url for source in ws.sources}) == 2
    assert len(ws.conflicts) == conflicts


def test_a_headline_does_not_make_an_answer_of_every_sentence(scores):
    ws = asked(
        scores,
        "Why did the council close the pier?",
        [
            "The council closed the pier because its legs had rusted.",
            "A bakery opened on Mill Road in the spring.",
        ],
        ["The library will lend bicycles from next month."],
        headline="Council closes the pier over rust",
    )
    assert ["rusted" in source.excerpt for source in ws.sources] == [True]


@pytest.mark.parametrize(
    ("question", "answer", "other"),
    [
        ("How many members voted?", "nine", "the council"),
        ("Where did they meet?", "Leeds", "Thursday"),
        ("Who resigned?", "April", "2029"),
    ],
)
def test_an_answer_is_of_the_kind_asked_for(question, answer, other):
    parsed = parse_question(question, [])
    assert parsed.admits(answer) and not parsed.admits(other)


def test_a_full_stop_in_a_cell_does_not_cut_off_the_rows_figures():
    row = "New pipe | Up to 9 hours at $80 an hour. | Up to $3,000 | Up to $70,000."
    assert whole_passage(None, Passage(id="p1", locator="row 1", text=row)).spans == ((0, len(row)),)


def test_a_straight_quotation_mark_may_be_closed_by_a_curly_one():
    own = outside_quotations('"We will not pay!” Ashby told the board. “It is their pier.”')
    assert own.strip() == "Ashby told the board."

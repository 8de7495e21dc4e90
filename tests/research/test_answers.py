"""What research takes as an answer, and what it says of the rest."""

from research.engine import Kit
from research.evidence import ranking
from tests.research.gyms import ALDER, CEDAR, claim_with, handed_over, research, store_with


def asked(scores, question, subjects=(), **documents):
    return research(Kit(store_with(**documents), cache=scores), subjects, question=question)


def test_an_answer_in_other_words_is_direct_and_a_mention_is_left_out(scores):
    text = "We retain audio for 30 days.\n\nYou can share recordings with your team."
    ws = asked(scores, "How long are recordings kept?", terms=text)
    assert [(claim.support, "30 days" in claim.claim_text) for claim in ws.claims] == [("direct", True)]
    assert ws.gaps == []


def test_a_gap_offers_its_nearest_unused_passages(scores):
    ws = research(Kit(store_with(one=ALDER, three=CEDAR), cache=scores), ["Alder", "Cedar"])
    [gap] = ws.gaps
    assert {(miss.gap, miss.url) for miss in ws.near_misses} == {(gap.gap, "upload://files/three.md")}


def test_a_corrected_memo_is_kept_and_disputes_the_first(scores):
    memo = "The pumps were inspected by the county in the usual way.\n\nThe spill released {} litres of oil."
    ws = asked(scores, "How much oil was released?", memo=memo.format(400), corrected=memo.format("9,000"))
    assert handed_over(ws).rejected_sources == []
    [conflict] = ws.conflicts
    assert "400" in conflict.reason and "9,000" in conflict.reason


def test_of_notices_on_one_form_what_differs_is_offered(scores):
    form = (
        "An inspection was carried out under the Food Act on {} May. The operator may appeal within 28 days. "
        "This notice must be displayed at the entrance.\n\n{}"
    )
    ws = asked(
        scores,
        "What did inspectors find at each restaurant?",
        one=form.format(3, "Mouse droppings lay in the dry store."),
        two=form.format(4, "Raw chicken was stored above salad."),
    )
    assert claim_with(ws, "droppings") and claim_with(ws, "chicken")


def test_two_outlets_that_name_different_people_conflict(scores):
    ws = asked(
        scores,
        "Who ordered the evacuation?",
        herald="The evacuation was ordered by Ida Lusk shortly after noon.",
        post="Shortly after noon, Omar Voss gave the order to clear the town.",
    )
    assert len(ws.conflicts) == 1


def test_a_reprint_is_no_second_source_but_another_account_is(scores):
    wire = "The fire at the harbour warehouse killed twelve people on Monday night."
    question = "How many people died in the fire?"
    reprinted = asked(scores, question, wire=wire, reprint=f"{wire}\n\nThe road has since reopened.")
    assert [claim.independent_sources for claim in reprinted.claims] == [1]
    other = "Twelve people died on Monday night in a fire at the warehouse by the harbour."
    confirmed = asked(scores, question, wire=wire, own=other)
    assert [claim.independent_sources for claim in confirmed.claims] == [2, 2]
    assert confirmed.conflicts == []


def test_an_accusation_brings_the_denial_that_nobody_asked_for(scores):
    report = (
        "Prosecutors accuse Dana Pike of spending $61,000 of campaign funds on holidays.\n\n"
        "Omar Voss denied that he had tipped them off.\n\nPike called the case baseless."
    )
    ws = asked(scores, "How much of the campaign funds went on holidays?", report=report)
    accusation = claim_with(ws, "$61,000")
    assert accusation.accuses == ["Dana Pike"]
    assert [c.claim_id for c in ws.claims if c.responds_to] == [claim_with(ws, "baseless").claim_id]
    assert claim_with(ws, "baseless").responds_to == [accusation.claim_id]


def test_answers_that_found_no_room_are_counted(scores):
    payments = "\n\n".join(f"On June {n}, the city paid Brindle Marine ${n},300." for n in range(1, 31))
    handoff = handed_over(asked(scores, "How much did the city pay Brindle Marine?", minutes=payments))
    [further] = handoff.further_matches
    assert (further.shown, further.shown + further.more) == (len(handoff.claims), 30)
    assert handoff.conflicts == []


def test_few_rows_of_a_long_table_reach_a_model(scores, monkeypatch):
    read = set()
    as_read = ranking.as_read
    monkeypatch.setattr(ranking, "as_read", lambda quote: read.add(quote.passage.id) or as_read(quote))
    rows = "".join(f"Supplier {n},Paving,{n}\n" for n in range(8000))
    store = store_with()
    store.upload("payments.csv", f"vendor,service,amount paid\n{rows}Brindle Marine,Dredging,48210\n")
    ws = research(Kit(store, cache=scores), [], question="How much was paid for dredging?")
    assert any("48210" in source.excerpt for source in ws.sources)
    assert len(read) <= 200


HEARING = """Chair: Welcome back, everybody, to the second half of the morning session.

Tom Ashby: We replaced the pumps in spring, and they have run without a fault since then.

Chair: What were the benefits of having an independent inspector at the harbour?

Ines Corvo: Thank you, Chair. Complaints from the crews are now settled within one week. That helps.

Chair: Mr Ashby, do you agree about the inspector?

Tom Ashby: The independent inspector has cost the harbour far more than she has ever saved it.
"""


def test_a_reply_is_found_by_the_question_that_it_answers(scores):
    ws = asked(scores, "What were the benefits of an independent inspector?", hearing=HEARING)
    assert not claim_with(ws, "settled within one week").lead


def test_asked_what_a_witness_said_no_other_witness_is_quoted(scores):
    ws = asked(scores, "What did Ines Corvo say about the independent inspector?", hearing=HEARING)
    assert {source.speaker for source in ws.sources} == {"Ines Corvo"}


def test_two_outlets_that_describe_different_people_conflict(scores):
    ws = asked(
        scores,
        "Who ordered the evacuation?",
        one="The evacuation was ordered by the harbour master shortly after the alarm sounded.",
        two="A police inspector ordered the evacuation when smoke reached the ferry terminal.",
    )
    assert len(ws.conflicts) == 1

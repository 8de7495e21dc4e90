import pytest

from tests.support.scripted_writer import competent
from tests.writing.gyms import (
    BRIEF,
    NOTICE,
    REFUNDS,
    VAGUE,
    citing,
    gyms,
    handoff_of,
    local_draft,
    record,
    secret_record,
    succeeded,
    text_of,
    with_records,
)
from writing.checks import check_draft
from writing.draft import MARKER, NOT_ESTABLISHED
from writing.patches import changes, cut, edit
from writing.writer import add_claims, answer_sentence, patch_dependents

OLD, DRAFT = gyms(), local_draft()
FRESH = "We will refund unused prepaid fees within 60 days of cancellation."


def patched(claim_id, *records, chat=None):
    new = succeeded(OLD, claim_id, *records)
    draft = patch_dependents(DRAFT, OLD, new, [claim_id], BRIEF, chat=chat)
    assert all(draft.by_id()[s.id] == s for s in DRAFT.sentences if claim_id not in s.claim_ids)
    assert claim_id not in draft.cited_claim_ids()
    faults = [f for f in check_draft(draft, new, BRIEF) if f.kind == "unsupported"]
    assert all(MARKER in draft.by_id()[finding.sentence_ids[0]].text for finding in faults)
    return draft


@pytest.mark.parametrize("by_model", [False, True])
def test_only_the_dependent_sentences_take_the_successor_s_words(model, by_model):
    chat, server = model(competent)
    draft = patched("C-01", record(12, "Anvil", REFUNDS, FRESH), chat=chat if by_model else None)
    assert [(c.kind, c.after.role) for c in changes(DRAFT, draft)] == [
        ("changed", "cell"),
        ("changed", "body"),
    ]
    assert "30 days" not in text_of(draft) and text_of(draft).count("60 days") == 2
    assert len(server.requests) == by_model
    assert not any("30 days" in request.user for request in server.requests)


def test_with_no_successor_the_sentence_becomes_a_marker_and_the_cell_is_emptied():
    cell, marker = (change.after for change in changes(DRAFT, patched("C-06")))
    assert cell.text == NOT_ESTABLISHED
    assert (marker.text, marker.question) == (MARKER, f"Birch: {NOTICE}")


def test_a_cell_is_not_emptied_while_the_prose_still_answers_its_question():
    assert citing(patched("C-09"), "C-10", "cell")


def test_a_limitation_stops_speaking_for_a_passage_that_no_longer_has_it():
    handoff = handoff_of(
        [
            record(n, "Anvil", REFUNDS, f"Charges for {thing} are settled monthly.", VAGUE)
            for n, thing in enumerate(["lockers", "personal training"], 1)
        ]
    )
    draft = local_draft(handoff, subjects=[])
    assert citing(draft, "C-01")[-1].text == "Neither passage mentions prepaid fees."
    new = succeeded(handoff, "C-02", record(3, "Anvil", REFUNDS, FRESH))
    limitation = citing(patch_dependents(draft, handoff, new, ["C-02"], BRIEF, chat=None), "C-01")[-1]
    assert (limitation.text, limitation.claim_ids) == (
        "One of the two passages does not mention prepaid fees.",
        ["C-01"],
    )


def test_a_partial_successor_shares_the_limitation_that_is_there():
    draft = patched("C-04", record(12, "Anvil", REFUNDS, "Charges for towels are settled monthly.", VAGUE))
    assert len(draft.sentences) == len(DRAFT.sentences)
    assert set(citing(draft, "C-12")[-1].claim_ids) == {"C-03", "C-12"}


def test_a_limitation_goes_with_its_last_passage():
    assert [change.kind for change in changes(DRAFT, patched("C-08"))] == ["changed", "removed"]


def test_a_claim_that_came_back_unchanged_changes_nothing():
    assert patch_dependents(DRAFT, OLD, OLD, ["C-01"], BRIEF, chat=None) == DRAFT


def test_a_sentence_that_joined_two_claims_keeps_the_one_that_stands():
    id = citing(DRAFT, "C-06")[0].id
    joined = edit(DRAFT, id, "Birch says both things.", ["C-06", "C-10"])
    draft = patch_dependents(joined, OLD, succeeded(OLD, "C-10"), ["C-10"], BRIEF, chat=None)
    assert draft.by_id()[id].claim_ids == ["C-06"] and "14 days" in draft.by_id()[id].text


def test_code_words_a_confidential_successor_and_says_so(model):
    chat, server = model(competent, remote=True)
    draft = patched("C-06", secret_record(), chat=chat)
    assert not server.requests and "an internal memo" in text_of(draft).lower()
    assert "Code worded" in draft.notes[-1]


def test_a_marker_is_filled_from_new_claims_or_left_if_there_are_none():
    id = citing(DRAFT, "C-10")[0].id
    marked = edit(DRAFT, id, f"How long a refund takes is not known. {MARKER}", [])
    handoff = with_records(OLD, record(12, "Cobalt", REFUNDS, FRESH))
    assert answer_sentence(marked, id, [], handoff, BRIEF, chat=None) == marked
    [change] = changes(marked, answer_sentence(marked, id, ["C-12"], handoff, BRIEF, chat=None))
    assert change.after.claim_ids == ["C-12"] and "60 days" in change.after.text


def test_a_person_s_words_stay_when_the_new_claim_bears_them_out():
    id, words = (
        citing(DRAFT, "C-10")[0].id,
        "Cobalt says it will refund unused prepaid fees within 60 days of cancellation.",
    )
    handoff = with_records(OLD, record(12, "Cobalt", REFUNDS, FRESH))
    backed = answer_sentence(edit(DRAFT, id, words, []), id, ["C-12"], handoff, BRIEF, chat=None).by_id()[id]
    assert (backed.text, backed.claim_ids) == (words, ["C-12"])


def test_reporting_both_adds_the_other_side_once():
    [side] = citing(DRAFT, "C-05")
    one_sided = cut(DRAFT, [citing(DRAFT, "C-07")[0].id])
    both = add_claims(one_sided, side.id, ["C-07"], OLD)
    [change] = changes(one_sided, both)
    assert change.after.block == side.block and change.after.text.startswith("But ")
    assert add_claims(both, side.id, ["C-07"], OLD) == both

"""A person's words stay, new wording is offered, and a change leaves nothing behind."""

import pytest

from common.errors import ProofdeskError
from tests.writing.gyms import (
    BRIEF,
    NOTICE,
    REFUNDS,
    citing,
    gyms,
    local_draft,
    record,
    succeeded,
    text_of,
    with_records,
)
from writing.dependents import add_claims, answer_sentence, patch_dependents
from writing.draft import MARKER, NOT_ESTABLISHED
from writing.offered_wordings import accept_offer, decline_offer, open_offers
from writing.patches import edit
from writing.reviser import Feedback, revise
from writing.tidying import without
from writing.updates import offer_updates

OLD, DRAFT = gyms(), local_draft()
MINE = "Birch says a fortnight’s notice will do."
ID = citing(DRAFT, "C-06")[0].id
EDITED = edit(DRAFT, ID, MINE)
NEW = succeeded(OLD, "C-06", record(12, "Birch", NOTICE, "You can cancel with 28 days of notice."))


def rejected(new=NEW):
    return patch_dependents(EDITED, OLD, new, ["C-06"], BRIEF, chat=None, keep={ID})


def test_a_person_s_sentence_stays_and_cites_the_new_evidence_until_they_take_the_offer():
    draft = rejected()
    assert (draft.by_id()[ID].text, draft.by_id()[ID].claim_ids) == (MINE, ["C-12"])
    taken = accept_offer(draft, ID, NEW)
    assert "28 days" in taken.by_id()[ID].text and not open_offers(taken)


def test_an_offer_ends_when_it_is_declined_or_the_sentence_changes():
    draft = rejected()
    assert decline_offer(draft, ID).sentences == draft.sentences
    for later in (decline_offer(draft, ID), edit(draft, ID, "Birch asks for four weeks.")):
        with pytest.raises(ProofdeskError, match="no longer on offer"):
            accept_offer(later, ID, NEW)


def test_an_offer_whose_evidence_has_gone_cannot_be_taken():
    with pytest.raises(ProofdeskError, match="withdrawn"):
        accept_offer(rejected(), ID, succeeded(NEW, "C-12"))


def test_with_no_new_evidence_the_offer_is_to_cut():
    new = succeeded(OLD, "C-06")
    draft = rejected(new)
    assert (draft.by_id()[ID].text, draft.by_id()[ID].claim_ids) == (MINE, [])
    assert ID not in accept_offer(draft, ID, new).by_id()


def test_a_dated_copy_changes_only_the_citation():
    copy = record(6, "Birch", NOTICE, OLD.sources[5].excerpt, source_id="S-12")
    new = succeeded(OLD, "C-06", (copy[0].model_copy(update={"claim_id": "C-12"}), copy[1]))
    assert text_of(rejected(new)) == text_of(EDITED) and rejected(new).by_id()[ID].claim_ids == ["C-12"]


def test_an_answer_that_does_not_bear_a_person_s_words_out_is_offered():
    draft = answer_sentence(edit(DRAFT, ID, MINE, []), ID, ["C-12"], NEW, BRIEF, chat=None, keep={ID})
    assert draft.by_id()[ID].text == MINE and "28 days" in open_offers(draft)[0].text


def test_further_research_offers_to_fill_a_cell_and_to_close_its_gap():
    found = record(12, "Cobalt", NOTICE, "We ask for ten days of notice.")
    new = with_records(OLD, found).model_copy(update={"coverage_gaps": OLD.coverage_gaps[1:], "searches": []})
    draft = offer_updates(DRAFT, OLD, new, BRIEF)
    assert draft.sentences == DRAFT.sentences
    for offer in open_offers(draft):
        draft = accept_offer(draft, offer.sentence_id, new)
    [cobalt] = [section for section in draft.sections() if section[0].text == "Cobalt"]
    assert citing(draft, "C-12", "cell") and citing(draft, "C-12") == cobalt[-1:]
    assert "for Cobalt do not answer" not in text_of(draft) and "for Dune" in text_of(draft)
    assert offer_updates(DRAFT, OLD, OLD, BRIEF) == DRAFT


def test_the_first_evidence_on_a_subject_brings_its_heading():
    found = record(12, "Dune", REFUNDS, "We refund every unused fee.")
    new = with_records(OLD, found).model_copy(update={"coverage_gaps": OLD.coverage_gaps[:1]})
    draft = offer_updates(DRAFT, OLD, new, BRIEF)
    heading, sentence = accept_offer(draft, open_offers(draft)[-1].sentence_id, new).sections()[-2]
    assert (heading.text, sentence.claim_ids) == ("Dune", ["C-12"])


def test_a_successor_that_the_prose_already_reports_is_not_printed_twice():
    both = add_claims(DRAFT, ID, ["C-12"], NEW)
    assert len(citing(patch_dependents(both, OLD, NEW, ["C-06"], BRIEF, chat=None), "C-12")) == 1


def test_a_cut_leaves_no_empty_heading_no_orphaned_limitation_and_no_dangling_but():
    draft = without(DRAFT, [citing(DRAFT, key)[0].id for key in ("C-05", "C-09", "C-10")], OLD)
    assert "Cobalt" not in [sentence.text for sentence in draft.sentences if sentence.role == "heading"]
    assert citing(draft, "C-07")[0].text.startswith("Birch’s")
    assert draft.by_id()[citing(DRAFT, "C-09", "cell")[0].id].text == "Not reported here"
    assert "C-09" not in draft.cited_claim_ids()


def test_a_cut_cell_does_not_deny_the_evidence_beside_it():
    [cell] = citing(DRAFT, "C-06", "cell")
    once = without(DRAFT, [cell.id], OLD)
    assert once.by_id()[cell.id].claim_ids == ["C-06"]
    assert without(once, [cell.id], OLD).by_id()[cell.id].text not in (
        NOT_ESTABLISHED,
        once.by_id()[cell.id].text,
    )


@pytest.mark.parametrize("item", ["fees for missed classes;", "Notice", "We accept notice in these ways:"])
def test_a_successor_that_is_no_sentence_is_not_quoted_in_a_cell(item):
    new = succeeded(OLD, "C-06", record(12, "Birch", NOTICE, item))
    [cell] = citing(patch_dependents(DRAFT, OLD, new, ["C-06"], BRIEF, chat=None), "C-12", "cell")
    assert cell.text.startswith("Addressed in")


@pytest.mark.parametrize(
    "words",
    [
        "Say this more plainly",
        "Check the spelling",
        "Add some colour",
        "Report it neutrally",
        "Is this too harsh?",
    ],
)
def test_a_remark_on_the_writing_is_not_sent_to_research(words):
    with pytest.raises(ProofdeskError, match="edit the sentence"):
        revise(DRAFT, OLD, BRIEF, Feedback(words, "sentence", ID), chat=None)


def test_a_question_of_fact_still_is():
    revised = revise(DRAFT, OLD, BRIEF, Feedback("Check whether it was fined", "sentence", ID), chat=None)
    assert MARKER in text_of(revised.draft) and revised.research_questions

"""The whole text read back as a patch, and joined to what someone else did meanwhile."""

import random

import pytest

from tests.writing.gyms import citing, local_draft
from writing.draft import MARKER
from writing.importing import paragraphs_of_text
from writing.layout import Line, lay_out
from writing.merging import CannotMerge, merge
from writing.offered_wordings import open_offers
from writing.patches import changes, cut, edit
from writing.whole_text import as_text, rewritten

DRAFT = local_draft()
TEXT = as_text(DRAFT)
NOTICE, LATE = citing(DRAFT, "C-06")[0], citing(DRAFT, "C-08")[0]


def saved(text, base=DRAFT, first_id=0):
    return rewritten(base, paragraphs_of_text(text, headings_are_marked=True), first_id)


def kinds(draft):
    return [(change.kind, change.id) for change in changes(DRAFT, draft)]


def test_the_untouched_text_is_the_same_draft_whatever_its_line_endings():
    assert saved(TEXT) == saved(TEXT.replace("\n", "\r\n")) == DRAFT


def test_so_is_one_full_of_what_looks_like_markup():
    awkward = [
        "1. Two. Sentences as one",
        "# 5 * 3_ [a](b) <i> &amp; [^1] \\",
        MARKER,
        "- Short",
        "| a | b |",
    ]
    draft = lay_out([[Line(text, ["C-01"])] for text in awkward] + [[Line(text) for text in awkward[::-1]]])
    assert saved(as_text(draft), draft) == draft


def test_a_reworded_sentence_keeps_its_id_and_citations_and_a_new_one_has_neither():
    draft = saved(TEXT.replace(LATE.text, LATE.text.replace("According to", "Under") + " Nobody knows why."))
    assert kinds(draft) == [("changed", LATE.id), ("added", f"s{DRAFT.next_id}")]
    assert [draft.by_id()[key].claim_ids for _, key in kinds(draft)] == [["C-08"], []]


def test_a_moved_paragraph_keeps_everything():
    draft = saved(
        TEXT.replace(f"{NOTICE.text}\n\n", "").replace("## Cobalt\n", f"## Cobalt\n\n{NOTICE.text}\n")
    )
    assert draft.by_id() == DRAFT.by_id() and draft.sentences != DRAFT.sentences


def test_sentences_that_are_joined_or_split_carry_their_citations():
    base = lay_out(
        [
            [
                Line("Acme says it keeps logs for a year.", ["C-01"]),
                Line("Bolt says it sells the logs to brokers.", ["C-02"]),
            ]
        ]
    )
    joined = saved("Acme says it keeps logs for a year, and Bolt says it sells the logs to brokers.", base)
    assert sorted(joined.sentences[0].claim_ids) == ["C-01", "C-02"]
    assert all("C-01" in s.claim_ids for s in saved(as_text(base), joined).sentences)


def test_a_cell_is_known_by_its_row_and_column():
    [cell] = citing(DRAFT, "C-06", "cell")
    draft = saved(TEXT.replace(f"| {cell.text} |", "| A fortnight |"))
    assert kinds(draft) == [("changed", cell.id)] and draft.by_id()[cell.id].claim_ids == ["C-06"]


def merged(text, theirs):
    return merge(DRAFT, saved(text, first_id=theirs.next_id), theirs, "Both changed it.")


def test_where_both_reword_a_sentence_theirs_stands_and_mine_is_offered():
    mine = NOTICE.text.replace("says", "states")
    draft = merged(TEXT.replace(NOTICE.text, mine), edit(DRAFT, NOTICE.id, "Theirs.")).draft
    assert draft.by_id()[NOTICE.id].text == "Theirs." and open_offers(draft)[0].text == mine


def test_a_sentence_that_they_cut_stays_cut_unless_i_reworded_it():
    theirs = cut(DRAFT, [NOTICE.id, LATE.id])
    result = merged(TEXT.replace(NOTICE.text, NOTICE.text.replace("says", "states")), theirs)
    assert [s.id for s in result.restored] == [NOTICE.id] and LATE.id not in result.draft.by_id()


def test_saving_the_same_text_twice_adds_nothing():
    text = TEXT.replace(LATE.text, f"{LATE.text} Nobody knows why.")
    assert merged(text, saved(text)).draft.sentences == saved(text).sentences


def test_a_cell_of_a_row_that_they_cut_cannot_be_joined():
    [cell] = citing(DRAFT, "C-06", "cell")
    row = next(s for s in DRAFT.sentences if s.role == "row" and s.text == "Birch")
    with pytest.raises(CannotMerge):
        merged(TEXT.replace(f"| {cell.text} |", "| A fortnight |"), cut(DRAFT, [row.id]))


@pytest.mark.parametrize("seed", range(25))
def test_no_words_of_either_are_lost(seed):
    chance = random.Random(seed)

    def scribbled(name):
        text, typed = TEXT, []
        for number, old in enumerate(chance.sample([s for s in DRAFT.sentences if s.role == "body"], 6)):
            mark = f"{name}{number}"
            new = chance.choice(
                ["", f"{mark} {old.text}", f"{old.text} New {mark}.", f"{old.text}\n\nNew {mark}."]
            )
            text, typed = text.replace(old.text, new), typed + [mark] * bool(new)
        return text, typed

    (my_text, my_marks), (their_text, their_marks) = scribbled("Mine"), scribbled("Theirs")
    draft = merged(my_text, saved(their_text)).draft
    words = " ".join([as_text(draft), *(offer.text for offer in open_offers(draft))])
    assert all(words.count(mark) == 1 for mark in my_marks + their_marks)
    assert len(draft.by_id()) == len(draft.sentences)
    assert len(draft.blocks()) == len({sentence.block for sentence in draft.sentences})

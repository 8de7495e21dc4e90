import pytest

from tests.writing.gyms import BRIEF, QUESTION, citing, gyms, handoff_of, local_draft, record, succeeded
from writing.draft import MARKER, NOT_ESTABLISHED, Sentence
from writing.framing import gap_sentence, gaps_stated, is_framing, restate_as_gap
from writing.framing.gaps import gap_sentences
from writing.patches import cut

HANDOFF, DRAFT = gyms(), local_draft()


def sentence(text, **fields):
    return Sentence(id="s900", text=text, block="b900", **fields)


def test_all_that_the_local_writer_leaves_uncited_is_framing():
    assert all(is_framing(s, DRAFT, HANDOFF, BRIEF) for s in DRAFT.sentences if not s.claim_ids)


@pytest.mark.parametrize(
    "text",
    [
        "This review compares what the documents say about Anvil and the fraudsters at Birch.",
        "The material, first read on 5 March 2026, includes refund policies.",
        "The material, first read on 4 March 2026, includes court records.",
        "No usable document was found for Anvil.",
        "No usable document was found for Dune, which keeps all fees.",
        "The documents reviewed do not establish whether Anvil keeps fees, but it does.",
        "The documents reviewed do not establish the statement “x” and Anvil keeps “fees”",
        "That passage does not mention prepaid fees.",
        "Anvil",
        "At least 500 passages matched the question, and not all are reported here.",
    ],
)
def test_a_fact_cannot_pose_as_framing(text):
    assert not is_framing(sentence(text), DRAFT, HANDOFF, BRIEF)


def test_a_heading_that_states_a_fact_is_not_a_label():
    assert not is_framing(sentence("Anvil keeps your money", role="heading"), DRAFT, HANDOFF, BRIEF)


@pytest.mark.parametrize("claim", HANDOFF.claims, ids=lambda claim: claim.claim_id)
def test_the_closing_stays_true_when_any_one_record_is_withdrawn(claim):
    left = [other for other in HANDOFF.claims if other != claim]
    sources = [s for s in HANDOFF.sources if any(s.source_id in other.source_ids for other in left)]
    later = HANDOFF.model_copy(update={"claims": left, "sources": sources, "conflicts": []})
    assert all(is_framing(s, DRAFT, later, BRIEF) for s in DRAFT.blocks()[-1])


def test_a_gap_that_research_has_closed_is_no_longer_framing():
    gap = next(s for s in DRAFT.sentences if "for Dune" in s.text)
    later = succeeded(HANDOFF, "C-10", record(12, "Dune", QUESTION, "Fees are refunded in full."))
    assert not is_framing(gap, DRAFT, later.model_copy(update={"coverage_gaps": []}), BRIEF)


def test_gaps_that_differ_only_in_their_subject_share_a_sentence():
    forms = [
        "No passage found for {} mentions lockers.",
        f"The documents for {{}} do not answer the question “{QUESTION}”",
    ]
    handoff = handoff_of([], coverage_gaps=[form.format(name) for form in forms for name in BRIEF.subjects])
    assert gap_sentences(BRIEF, handoff) == [
        "No passage found for Anvil, Birch, Cobalt or Dune mentions lockers.",
        "The documents for Anvil, Birch, Cobalt and Dune do not answer the main question.",
    ]


def test_gaps_that_differ_only_in_their_question_share_a_sentence_that_states_them_all():
    gaps = [
        *(
            f"The documents for Anvil do not answer the question “{asked}”"
            for asked in (QUESTION, "Who?", "Why?")
        ),
        *(f"The documents for Birch do not say {matter}." for matter in ("who pays", "when")),
    ]
    handoff = handoff_of([], coverage_gaps=gaps)
    brief = BRIEF.model_copy(update={"subjects": ["Anvil", "Birch"]})
    merged = gap_sentences(brief, handoff)
    assert merged == [
        "The documents for Anvil do not answer the main question or the questions “Who?” or “Why?”",
        "The documents for Birch do not say who pays, or when.",
    ]
    assert [gaps_stated(sentence(text), DRAFT, handoff, brief) for text in merged] == [gaps[:3], gaps[3:]]
    assert not gaps_stated(sentence(merged[0].replace("Anvil", "Birch")), DRAFT, handoff, brief)


def test_an_empty_cell_states_the_gap_of_its_row_and_column():
    cell = next(s for s in DRAFT.sentences if s.text == NOT_ESTABLISHED)
    assert gaps_stated(cell, DRAFT, HANDOFF, BRIEF) == HANDOFF.coverage_gaps[:1]


def test_that_an_answer_is_partial_is_not_said_again_after_its_limitation():
    gap = f"The documents reviewed for Cobalt only partly answer the question “{QUESTION}”"
    handoff = HANDOFF.model_copy(update={"coverage_gaps": [gap]})
    assert any("partly" in text for text in gap_sentences(BRIEF, handoff))
    assert not any("partly" in text for text in gap_sentences(BRIEF, handoff, told={"C-09"}))


@pytest.mark.parametrize(
    "text",
    [
        "This review compares what the documents say about Anvil, Birch, Cobalt and Dune.",
        "The material, first read on 4 March 2026, includes refund policies.",
    ],
)
def test_the_opening_of_a_stored_draft_is_still_framing(text):
    assert is_framing(sentence(text), DRAFT, HANDOFF, BRIEF)


def test_another_tool_s_note_of_a_gap_becomes_a_sentence():
    assert gap_sentence("refunds for\nday passes") == "Not established: refunds for day passes."


@pytest.mark.parametrize(
    ("original", "restated"),
    [
        (
            sentence(f"The fee is kept. {MARKER}"),
            "The documents reviewed do not establish whether the fee is kept.",
        ),
        (sentence("Anvil keeps fees."), "The documents reviewed do not establish whether Anvil keeps fees."),
        (
            sentence("Anvil, which is “big”, keeps fees."),
            "The documents reviewed do not establish the statement “Anvil, which is ‘big’, keeps fees.”",
        ),
        (
            sentence(MARKER, question="Anvil: Are fees kept?"),
            "The documents reviewed do not fully answer the question “Are fees kept?” for Anvil.",
        ),
        (sentence("Keeps fees", role="cell"), NOT_ESTABLISHED),
    ],
)
def test_a_sentence_restated_as_a_gap_is_framing(original, restated):
    assert restate_as_gap(original, HANDOFF) == restated
    assert is_framing(sentence(restated, role=original.role), DRAFT, HANDOFF, BRIEF)


def test_a_limitation_whose_passage_was_cut_refers_to_nothing():
    passage, limitation = citing(DRAFT, "C-08")
    shorter = cut(DRAFT, [passage.id])
    assert is_framing(limitation, DRAFT, HANDOFF, BRIEF)
    assert not is_framing(limitation, shorter, HANDOFF, BRIEF)

"""Deciding a conflict between two partial claims, whose limits one sentence gives."""

import pytest

from editorial.actions.conflicts import reporting
from research.handoff import Conflict
from tests.writing.gyms import BRIEF, REFUNDS, VAGUE, handoff_of, record
from writing import patches
from writing.checks import check_draft
from writing.draft import Draft, Sentence
from writing.findings import Finding
from writing.writer import write_draft

HANDOFF = handoff_of(
    [
        record(1, "Anvil", REFUNDS, "Charges already paid are never refunded.", VAGUE),
        record(2, "Anvil", REFUNDS, "We may refund charges if a club closes for a month.", VAGUE),
        record(3, "Birch", REFUNDS, "We refund prepaid fees within 30 days."),
    ],
    subjects=["Anvil", "Birch"],
    topics=[REFUNDS],
    conflicts=[Conflict(claim_ids=["C-01", "C-02"], reason="One makes an exception to the other.")],
)


def conflicts_in(draft):
    """A subject without evidence raises a finding of its own."""
    return [finding for finding in check_draft(draft, HANDOFF, BRIEF) if not finding.gap]


def drafted():
    draft = write_draft(BRIEF, HANDOFF, chat=None)[-1]
    [finding] = conflicts_in(draft)
    return draft, finding


def test_reporting_both_leaves_a_draft_that_does_so_alone():
    draft, finding = drafted()
    assert reporting(finding.claim_ids, finding, draft, HANDOFF) == (draft, finding.key)


def test_the_chosen_side_keeps_its_limit():
    draft, finding = drafted()
    chosen, key = reporting(["C-02"], finding, draft, HANDOFF)
    assert "C-01" not in chosen.cited_claim_ids()
    assert [found.key for found in conflicts_in(chosen)] == [key]


def test_neither_the_limit_nor_the_table_reports_a_side_that_was_cut():
    draft, _ = drafted()
    [side] = [sentence for sentence in draft.sentences if "club closes" in sentence.text]
    [finding] = conflicts_in(patches.cut(draft, [side.id]))
    assert "leaves out C-02" in finding.reason


@pytest.mark.parametrize("cited", [["C-01", "C-02"], ["C-01", "C-02", "C-03"]])
def test_reporting_an_answer_keeps_the_accusation_as_it_was_written(piece, cited):
    handoff = piece.current.handoff_version.handoff
    charges = [handoff.claims[0].model_copy(update={"claim_id": key}) for key in ("C-01", "C-02")]
    answer = charges[0].model_copy(update={"claim_id": "C-03", "responds_to": ["C-01", "C-02"]})
    handoff = handoff.model_copy(update={"claims": [*charges, answer]})
    accusation = Sentence(id="s1", text="Acme hoards recordings.", claim_ids=cited, block="b1")
    sides = ["C-01", "C-02", "C-03"]
    finding = Finding(key="k", kind="conflict", sentence_ids=["s1"], claim_ids=sides, reason="Left out.")
    draft, _ = reporting(sides, finding, Draft(sentences=[accusation], next_id=2), handoff)
    assert draft.sentences[0].text == accusation.text
    assert [sentence.claim_ids for sentence in draft.sentences] == [["C-01", "C-02"], ["C-03"]]


@pytest.mark.parametrize("keep", [["C-01", "C-02"], ["C-02"]])
def test_a_persons_sentence_that_cites_both_sides_keeps_its_words(keep):
    text = "Anvil says it may refund charges, though it seldom does."
    draft = Draft(sentences=[Sentence(id="s1", text=text, claim_ids=["C-01", "C-02"], block="b1")], next_id=2)
    [finding] = [found for found in conflicts_in(draft) if found.kind == "conflict"]
    decided, _ = reporting(keep, finding, draft, HANDOFF, typed={"s1"})
    first, *added = decided.sentences
    assert (first.text, first.claim_ids) == (text, keep)
    assert {key for sentence in added for key in sentence.claim_ids} == (set(keep) if keep[1:] else set())


def test_a_sentence_that_blends_the_sides_gives_way_to_both():
    blend = Sentence(id="s1", text="Anvil says it seldom refunds.", claim_ids=["C-01", "C-02"], block="b1")
    draft = Draft(sentences=[blend], next_id=2)
    [finding] = [found for found in conflicts_in(draft) if found.kind == "conflict"]
    decided, _ = reporting(finding.claim_ids, finding, draft, HANDOFF)
    assert "s1" not in decided.by_id()
    assert set(decided.cited_claim_ids()) == {"C-01", "C-02"}

from tests.writing.gyms import citing, gyms, local_draft, succeeded
from writing.findings import Finding
from writing.history import Step, measure_history
from writing.patches import cut

HANDOFF, DRAFT = gyms(), local_draft()
TRAINING = citing(DRAFT, "C-10")[0].id


def finding(kind, sentence_id, *claim_ids):
    return Finding(
        key="k", kind=kind, sentence_ids=[sentence_id], claim_ids=list(claim_ids), reason="Because."
    )


def test_the_first_draft_is_measured_against_an_empty_page():
    [first] = measure_history([Step(1, DRAFT, HANDOFF, [], 1100, 0.22)]).revisions
    assert (first.supported_claims, first.coverage_gained, first.supported_lost) == (11, 5, 0)
    assert (first.tokens_per_improvement, first.cost_per_improvement) == (100, 0.02)


def test_a_cut_loses_supported_material_but_withdrawn_evidence_does_not():
    shorter = cut(DRAFT, [TRAINING])
    for handoff, lost in ((HANDOFF, 1), (succeeded(HANDOFF, "C-10"), 0)):
        second = measure_history([Step(1, DRAFT, HANDOFF, []), Step(2, shorter, handoff, [])]).revisions[1]
        assert (second.supported_lost, second.citations_kept, second.citations_before) == (lost, 10, 11)


def test_a_mend_that_breaks_again_does_not_last_and_its_section_is_named():
    broken = [finding("unsupported", TRAINING)]
    rounds = [[], broken, [], broken, []]
    history = measure_history([Step(n, DRAFT, HANDOFF, found, 100) for n, found in enumerate(rounds, 1)])
    assert [r.improvements for r in history.revisions] == [11, 0, 2, 0, 2]
    assert [r.lasting_improvements for r in history.revisions] == [10, 0, 0, 0, 2]
    assert history.fragile_sections == [("Cobalt", 2)]
    assert history.revisions[2].tokens_per_improvement is None and history.cost is None


def test_a_resolved_conflict_is_counted():
    conflict = finding("conflict", TRAINING, "C-05", "C-07")
    history = measure_history([Step(1, DRAFT, HANDOFF, [conflict]), Step(2, DRAFT, HANDOFF, [])])
    assert [revision.conflicts_resolved for revision in history.revisions] == [0, 1]


def test_no_revisions_make_an_empty_history():
    assert measure_history([]).tokens_per_improvement is None

from collections import Counter

import pytest

from common.brief import Brief
from research.handoff import Conflict
from research.validation import validate_handoff
from tests.writing.gyms import (
    BRIEF,
    NOTICE,
    REFUNDS,
    citing,
    gyms,
    handoff_of,
    local_draft,
    plenty,
    record,
    secret_record,
    text_of,
    with_records,
)
from writing.checks import check_draft
from writing.draft import MARKER, NOT_ESTABLISHED
from writing.local.comparison import MAX_CELL_WORDS
from writing.tables import tables_in
from writing.writer import write_draft


def headings(draft):
    return [sentence.text for sentence in draft.sentences if sentence.role == "heading"]


@pytest.mark.parametrize("form", ["explainer", "brief", "faq"])
def test_every_form_reports_every_claim_and_raises_no_false_alarm(form):
    draft = local_draft(form=form)
    assert all(citing(draft, claim.claim_id) for claim in gyms().claims)
    findings = check_draft(draft, gyms(), BRIEF.model_copy(update={"form": form}))
    assert sorted(finding.kind for finding in findings if not finding.gap) == ["conflict", "inference"]
    assert [finding.gap for finding in findings if finding.gap] == gyms().coverage_gaps


def test_the_forms_differ_in_shape():
    assert headings(local_draft()) == [
        "At a glance",
        "Anvil",
        "Birch",
        "Cobalt",
        "What the documents do not establish",
    ]
    assert headings(local_draft(form="faq")) == [REFUNDS, NOTICE, "What do the documents leave open?"]
    assert headings(local_draft(form="brief")) == ["What the documents do not establish"]


def test_a_comparison_opens_with_its_table_and_closes_with_when_it_was_read():
    draft = local_draft()
    assert draft.headline == "What gyms do with prepaid fees after a member cancels"
    assert draft.sentences[1].text == "At a glance"
    assert "4 March 2026" in draft.sections()[-1][-2].text


def test_a_shared_limitation_is_kept_for_each_claim_but_never_repeated():
    draft = local_draft()
    limitations = {
        citing(draft, key)[-1].id: citing(draft, key)[-1].text for key in ("C-03", "C-04", "C-08", "C-09")
    }
    assert len(set(limitations.values())) == len(limitations) == 3
    assert all("prepaid fees" in text for text in limitations.values())


def test_the_sides_of_a_conflict_stand_side_by_side():
    draft = local_draft()
    [one], [other] = citing(draft, "C-05"), citing(draft, "C-07")
    assert draft.sentences.index(other) == draft.sentences.index(one) + 1
    assert other.text.startswith("But ")


def test_every_cell_is_short_and_cited_or_not_established():
    [[_, *rows]] = tables_in(local_draft())
    assert [row[0].text for row in rows] == BRIEF.subjects
    cells = [cell for row in rows for cell in row[1:]]
    assert all(bool(cell.claim_ids) != (cell.text == NOT_ESTABLISHED) for cell in cells)
    assert max(len(cell.text.split()) for cell in cells) <= MAX_CELL_WORDS


def test_no_cell_says_not_established_where_research_recorded_no_gap():
    [[header, *_]] = tables_in(local_draft(gyms().model_copy(update={"searches": []})))
    assert NOTICE not in [column.text for column in header]


@pytest.mark.parametrize("words", [300, 600, 1000])
def test_too_much_evidence_is_shared_fairly_best_first_and_conflicts_stay_whole(words):
    handoff = plenty().model_copy(
        update={"conflicts": [Conflict(claim_ids=["C-02", "C-13"], reason="Differ.")]}
    )
    draft = local_draft(handoff, words=words)
    assert abs(draft.word_count - words) <= 0.15 * words
    told = {claim.claim_id: claim.subject for claim in handoff.claims if citing(draft, claim.claim_id)}
    assert {"C-01", "C-14", "C-27", "C-02", "C-13"} <= set(told)
    shares = Counter(told.values()).values()
    assert max(shares) - min(shares) <= 2
    assert any("leaves out" in note for note in draft.notes)


def test_thin_evidence_is_not_padded_and_the_desk_is_told():
    draft = local_draft(words=3000)
    assert draft.sentences == local_draft(words=900).sentences
    assert "too thin" in draft.notes[0]


def test_a_near_duplicate_is_left_out_but_another_figure_is_not():
    said = "We will refund {} unused prepaid fees within {} days of the date of your cancellation."
    excerpts = [said.format("all", 30), said.format("any", 30), said.format("all", 60)]
    handoff = handoff_of([record(n, "Anvil", REFUNDS, excerpt) for n, excerpt in enumerate(excerpts, 1)])
    assert local_draft(handoff, subjects=[]).cited_claim_ids() == ["C-01", "C-03"]


def test_a_list_item_is_quoted_with_its_lead_in():
    context = "We will not refund: joining fees; fees for missed classes; or"
    item = record(1, "Anvil", REFUNDS, "fees for missed classes; or", context=context)
    assert "“We will not refund: … fees for missed classes.”" in text_of(local_draft(handoff_of([item])))


def test_a_handoff_with_only_the_required_fields_reads_as_prose():
    claims = [
        (
            "Anvil refunds unused fees within 30 days.",
            "We refund unused fees within 30 days. Ask at the desk.",
        ),
        ("Joining fees are not refunded", "Joining fees and the cost of a key fob are not refunded."),
    ]
    handoff = validate_handoff(
        {
            "assignment_scope": "Gym refunds",
            "claims": [
                {
                    "claim_id": f"C-0{n}",
                    "claim_text": text,
                    "support": "direct",
                    "confidence": "high",
                    "source_ids": [f"S-0{n}"],
                    "allowed_use": "any",
                }
                for n, (text, _) in enumerate(claims, 1)
            ],
            "sources": [
                {
                    "source_id": f"S-0{n}",
                    "url": "https://www.anvil.example/terms",
                    "source_type": "Terms_of_Service",
                    "locator": "1",
                    "excerpt": excerpt,
                    "access_status": "available",
                }
                for n, (_, excerpt) in enumerate(claims, 1)
            ],
            "coverage_gaps": ["refunds for day passes"],
            "rejected_sources": [],
        }
    )
    [draft] = write_draft(Brief(question="Gym refunds"), handoff, chat=None)
    assert [citing(draft, key)[0].text for key in ("C-01", "C-02")] == [
        "Anvil refunds unused fees within 30 days, according to terms of service on anvil.example.",
        "Joining fees are not refunded, according to the terms of service.",
    ]
    assert "Not established: refunds for day passes." in text_of(draft)


def test_two_documents_of_one_kind_are_never_called_the_same():
    records = [
        record(1, "Anvil", REFUNDS, "We refund unused fees."),
        record(2, "Birch", REFUNDS, "We keep all prepaid fees."),
    ]
    bare = [
        (c.model_copy(update={"subject": None, "topic": None}), s.model_copy(update={"publisher": None}))
        for c, s in records
    ]
    draft = local_draft(handoff_of(bare), subjects=[])
    assert (
        "Anvil’s terms" in citing(draft, "C-01")[0].text and "Birch’s terms" in citing(draft, "C-02")[0].text
    )


def test_a_cell_quotes_a_main_clause_only_if_no_condition_is_left_out():
    rule = (
        "We will return the unused part of any prepaid fee to the bank account that it came from "
        "within 30 days of cancellation, which is the day on which the front desk receives your form"
    )
    records = [
        record(1, "Anvil", REFUNDS, f"{rule}."),
        record(2, "Birch", REFUNDS, f"{rule}, unless you owe us money."),
    ]
    [[_, anvil, birch]] = tables_in(local_draft(handoff_of(records), subjects=[]))
    assert anvil[1].text.endswith("within 30 days of cancellation …”")
    assert birch[1].text == "Addressed in the terms of membership"


def test_an_inference_does_not_quote_again_what_has_just_been_quoted():
    said = "We will return all Charges within 30 days."
    claim, source = record(1, "Anvil", REFUNDS, said)
    conclusion = f"Because “Charges” includes fees, this statement appears to apply to fees: “{said}”"
    inference = claim.model_copy(
        update={"claim_id": "C-02", "support": "inference", "claim_text": conclusion}
    )
    handoff = handoff_of([(claim, source)]).model_copy(update={"claims": [claim, inference]})
    draft = local_draft(handoff, subjects=[])
    assert text_of(draft).count("30 days") == 1 and "just quoted" in citing(draft, "C-02")[0].text


def test_a_confidential_source_is_named_only_by_its_public_name():
    draft = local_draft(with_records(gyms(), secret_record()))
    assert "an internal memo" in citing(draft, "C-20")[0].text.lower()
    assert "okafor" not in draft.model_dump_json().lower()


def test_stale_evidence_and_evidence_not_for_print_are_left_out():
    barred, source = record(21, "Dune", REFUNDS, "We keep every penny.")
    changed = record(22, "Dune", REFUNDS, "We refund half of it.", access_status="changed")
    draft = local_draft(
        with_records(gyms(), (barred.model_copy(update={"allowed_use": "Background only."}), source), changed)
    )
    assert not {"C-21", "C-22"} & set(draft.cited_claim_ids())
    assert any("C-22" in note for note in draft.notes)


def test_an_outline_point_gets_its_evidence_or_a_marker_with_a_question():
    draft = local_draft(
        outline=["Introduction", "Personal training sessions", "Whether regulators have fined any gym"]
    )
    sections = {section[0].text: section[1:] for section in draft.sections()}
    assert "Introduction" not in sections
    assert [s.claim_ids for s in sections["Personal training sessions"]] == [["C-10"]]
    [marker] = sections["Whether regulators have fined any gym"]
    assert MARKER in marker.text and "regulators" in marker.question


def test_no_evidence_gives_a_draft_that_says_so():
    draft = local_draft(handoff_of([]), subjects=[])
    assert draft.sentences[-1].text == "The review found no passage that answers the question."


def test_a_whole_rewrite_reuses_no_id():
    first = local_draft()
    [second] = write_draft(BRIEF, gyms(), chat=None, first_id=first.next_id)
    assert not set(first.by_id()) & set(second.by_id())

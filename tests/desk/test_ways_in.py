"""Imported handoffs, quick summaries, and a reporter's own draft."""

from dataclasses import replace

import pytest

from common.errors import ProofdeskError
from editorial.actions.assignments import add_output
from editorial.actions.decisions import choices
from editorial.actions.edits import edit_sentence
from editorial.actions.referrals import back_sentence
from editorial.filing import pasted
from tests.desk.story import (
    BRIEF,
    CORVID_PAGE,
    FORTNIGHT,
    PAGES,
    approve,
    change_corvid,
    filed,
    finding,
    full_handoff,
    handoff_of,
    imported_piece,
    kinds,
    minimal_handoff,
    now,
    playing,
    recheck,
    research_order,
    seen,
    sentences,
    text_of,
)
from tests.support.desk import open_findings, settle
from writing.importing import draft_from_text

TRUE = "Corvid says it deletes recordings within 14 days after a user closes their account."
WRONG = "Corvid says it refunds unused months of a subscription within nine working days."
UNSOURCED = "The mayor of Lisbon opened 12 new libraries in 2019."


def checked(site, reporter):
    draft = draft_from_text(f"# Leaving Corvid\n\n{TRUE} {WRONG}\n\n{UNSOURCED}\n")
    order = research_order(site, mode="check", draft=draft, urls=[site.url(CORVID_PAGE)])
    return settle(filed(order, reporter))


def flagged(piece):
    keys = {key for found in open_findings(piece) for key in found.sentence_ids}
    return [sentence.text for sentence in sentences(piece) if sentence.id in keys]


def test_a_handoff_with_only_the_required_fields_reaches_approval(site, reporter, editor):
    handoff = minimal_handoff(site)
    for claim in handoff["claims"]:  # With no publisher, nothing shows whose words the excerpts are.
        claim["claim_text"] = claim["claim_text"].rpartition("says: ")[2].strip("“”")
    piece = imported_piece(site, reporter, handoff)
    assert set(piece.current.draft.cited_claim_ids()) == {"C-01", "C-02", "C-03", "C-04"}
    assert kinds(piece) == {"conflict", "inference"}
    assert approve(piece, editor).state == "approved"


def test_an_imported_excerpt_that_its_page_does_not_hold_is_never_written(site, reporter):
    handoff = full_handoff(site)
    handoff["sources"][4]["excerpt"] = FORTNIGHT.replace("14 days", "2 hours")
    handoff["claims"][3]["claim_text"] = handoff["claims"][3]["claim_text"].replace("14 days", "2 hours")
    piece = imported_piece(site, reporter, handoff)
    assert "C-04" in handoff_of(piece).stale_claim_ids()
    assert ("2 hours" in text_of(piece), "14 days" in text_of(piece)) == (False, True)


def test_no_dated_copy_is_offered_for_words_that_the_desk_never_saw(site, reporter):
    handoff = full_handoff(site)
    handoff["sources"][4] |= {"excerpt": "We pay each user 500 dollars.", "retrieved_at": "2020-01-01T00:00Z"}
    piece = imported_piece(site, reporter, handoff)
    del site.pages[CORVID_PAGE]
    recheck(piece, reporter)
    stale = open_findings(piece)[0].model_copy(update={"kind": "stale", "claim_ids": ["C-04"]})
    assert handoff_of(piece).sources_by_id()["S-05"].access_status == "unavailable"
    assert "archive" not in choices(stale, handoff_of(piece), piece.assignment)


def test_an_imported_source_is_watched_although_it_calls_itself_an_archive_copy(site, reporter):
    handoff = full_handoff(site)
    handoff["sources"][4]["archived_at"] = "2020-01-01T00:00Z"
    piece = imported_piece(site, reporter, handoff)
    change_corvid(site)
    recheck(piece, reporter)
    assert finding(piece, "stale").claim_ids == ["C-04"]


def test_an_imported_handoff_cannot_have_the_server_read_its_own_files(site, reporter, tmp_path):
    (private := tmp_path / "private.md").write_text(PAGES[CORVID_PAGE].replace("14 days", "77 days"))
    handoff = full_handoff(site)
    handoff["sources"][4]["url"] = private.as_uri()
    evidence = handoff_of(imported_piece(site, reporter, handoff))
    assert evidence.sources_by_id()["S-05"].access_status == "unavailable"
    assert "77 days" not in evidence.model_dump_json()


def test_quick_mode_reads_and_drafts_in_one_call_and_meets_the_same_checks(site, model, reporter):
    model.script = playing()
    piece = settle(filed(research_order(site, mode="quick"), reporter))
    assert [request.schema_name for request in model.requests] == ["QuickSummary"]
    assert (piece.state, FORTNIGHT in text_of(piece)) == ("review", True)
    assert "conflict" in kinds(piece)


def test_quick_mode_needs_no_model(site, reporter):
    piece = settle(filed(research_order(site, mode="quick", urls=[site.url(CORVID_PAGE)]), reporter))
    assert FORTNIGHT.rstrip(".") in text_of(piece)
    with pytest.raises(ProofdeskError, match="between 1 and 5"):
        filed(research_order(site, mode="quick", urls=[site.url(f"/{n}") for n in range(6)]), reporter)


def test_another_writing_model_uses_the_same_handoff(site, model, reporter):
    model.script = playing()
    first = imported_piece(site, reporter)
    model.requests.clear()
    second = settle(add_output(first.assignment, BRIEF, model="another", by=reporter))
    assert {request.body["model"] for request in model.requests} == {"another"}
    assert second.current.handoff_version == first.current.handoff_version
    assert now(first).current == first.current


def test_a_reporters_draft_keeps_its_words_and_only_its_faults_are_flagged(site, reporter):
    piece = checked(site, reporter)
    assert [sentence.text for sentence in sentences(piece)] == ["Leaving Corvid", TRUE, WRONG, UNSOURCED]
    assert flagged(piece) == [WRONG, UNSOURCED]
    cited = handoff_of(piece).sources_by_claim()
    assert [cited[key][0].excerpt for key in sentences(piece)[1].claim_ids] == [FORTNIGHT]


def test_a_reporter_backs_a_sentence_with_a_passage_and_the_checks_judge_the_pair(site, reporter):
    piece = checked(site, reporter)
    snapshot, last = piece.assignment.snapshots.get(), sentences(piece)[-1]
    passage = next(passage for passage in snapshot.document.passages if FORTNIGHT in passage.text)
    back_sentence(piece, last.id, snapshot.pk, passage.id, seen=seen(piece), by=reporter)
    assert sentences(settle(piece))[-1].claim_ids
    assert UNSOURCED in flagged(piece), "a citation alone proves nothing"
    edit_sentence(piece, last.id, TRUE.replace("says", "states that"), seen=seen(piece), by=reporter)
    assert flagged(settle(piece)) == [WRONG]


def test_a_draft_whose_sources_cannot_be_read_passes_nothing(site, reporter):
    order = research_order(site, mode="check", draft=draft_from_text(f"# Leaving Corvid\n\n{TRUE}"))
    piece = settle(filed(replace(order, urls=[site.url("/missing")]), reporter))
    assert flagged(piece) == [TRUE]
    assert [rejected.url for rejected in handoff_of(piece).rejected_sources] == [site.url("/missing")]


@pytest.mark.parametrize("text", ["", "; ", ";;", "|", " , ", "[]", "\t;\n•"])
def test_a_list_of_nothing_but_separators_is_empty(text):
    assert pasted.names(text) == []

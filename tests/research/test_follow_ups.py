import pytest

from common.brief import Brief
from research import engine
from research.capture.rechecking import recheck_sources
from research.engine import FollowUp, Kit, SourceChange
from tests.research.gyms import (
    ALDER,
    ALDER_HELP,
    BIRCH,
    CEDAR,
    claim_with,
    finish,
    handed_over,
    research,
    store_with,
)


@pytest.fixture
def kit(scores, search):
    return Kit(store_with(one=ALDER, two=BIRCH), search, cache=scores)


def rechecked(ws, kit):
    results = recheck_sources(ws.sources, kit.store.capture, lambda s: kit.store.document(s.snapshot_hash))
    changes = [
        SourceChange(r.source_id, r.access_status, r.reason, r.current_text, r.capture, r.passage)
        for r in results
    ]
    return engine.apply_recheck(ws, changes, kit)


def test_a_rejected_claim_becomes_a_gap_and_stays_out(kit):
    before = research(kit)
    claim = claim_with(before, "30 days")
    after, new = engine.follow_up(
        before, FollowUp(kind="reject", claim_ids=[claim.claim_id], note="Old."), kit
    )
    assert new == [] and after.claims == [other for other in before.claims if other != claim]
    assert any("Alder" in gap for gap in handed_over(after).coverage_gaps)
    assert not finish(engine.extend(after, 1), kit).claims_about("Alder")


def test_a_replacement_names_the_rejected_claim(kit, site):
    before = research(kit, web=True)
    site.pages["/help.md"] = ALDER_HELP
    kit.search.offer(site.url("/help.md"), "Alder help")
    old = claim_with(before, "30 days").claim_id
    after, [new] = engine.follow_up(before, FollowUp(kind="reject", claim_ids=[old], note="See help."), kit)
    assert after.claim(new).replaces == [old] and "45 days" in after.claim(new).claim_text


def test_confirming_keeps_a_claim_unless_the_subject_says_it_itself(scores, search, site):
    story = "# Gym news\n\nAlder deletes locker photos a month after members cancel a membership, staff said."
    kit = Kit(store_with(story=story), search, cache=scores)
    before = research(kit, ["Alder"], web=True)
    request = FollowUp(kind="confirm", claim_ids=["C-01"], note="Find a first-party source.")
    assert engine.follow_up(before, request, kit)[0].claims == before.claims
    site.pages["/privacy.md"] = ALDER
    search.offer(site.url("/privacy.md"), "Privacy")
    after, [new] = engine.follow_up(before, request, kit)
    assert [(claim.claim_id, claim.replaces) for claim in after.claims] == [(new, ["C-01"])]


def test_a_question_is_answered_or_left_as_a_gap(kit):
    ws, [new] = engine.follow_up(
        research(kit), FollowUp(kind="question", question="Does Alder lend towels?"), kit
    )
    assert "one towel" in ws.claim(new).claim_text
    ws, found = engine.follow_up(ws, FollowUp(kind="question", question="Does Alder have a sauna?"), kit)
    assert found == [] and "sauna" in handed_over(ws).coverage_gaps[-1]


def test_a_changed_passage_gets_one_refreshed_claim(kit):
    before = research(kit)
    old = claim_with(before, "30 days")
    kit.store.upload("one.md", ALDER.replace("30 days", "90 days"))
    after = rechecked(before, kit)
    [successor] = handed_over(after).successors(old.claim_id)
    assert "90 days" in successor.claim_text and old in after.claims
    assert rechecked(after, kit) == after


def test_a_vanished_page_can_be_cited_as_a_dated_copy(scores, site):
    site.pages["/privacy.md"] = ALDER
    kit = Kit(store_with(), cache=scores)
    before = research(kit, ["Alder"], urls=[site.url("/privacy.md")])
    site.pages.clear()
    gone = rechecked(before, kit)
    assert handed_over(gone).stale_claim_ids() == {"C-01"}
    archived = engine.cite_archive_copy(gone, "C-01")
    [successor] = handed_over(archived).successors("C-01")
    assert archived.sources_of(successor)[0].archived_at == before.sources[0].retrieved_at
    site.pages["/privacy.md"] = ALDER
    assert handed_over(rechecked(gone, kit)) == handed_over(before)


def test_reversing_a_rejection_records_why_and_reads_the_source(scores, search, site):
    site.pages["/c.md"] = CEDAR + "\nWhen you cancel your membership we burn your locker photos."
    search.offer(url := site.url("/c.md"), "Result")
    kit = Kit(store_with(one=ALDER, two=BIRCH), search, cache=scores)
    before = research(kit, ["Alder", "Birch"], web=True, rounds=1)
    ws = engine.reverse_rejection(before, url, "Cedar matters too.", kit)
    assert handed_over(ws).rejected_sources == []
    assert ws.rejections[0].reversed_because == "Cedar matters too."
    assert ws.sources_of(claim_with(ws, "burn"))[0].url == url


def test_a_persons_sentences_are_matched_to_passages_or_to_none(kit):
    sentences = ["Alder deletes locker photos within 30 days of cancellation.", "The moon is made of basalt."]
    ws, [[cited], uncited] = engine.evidence_for(research(kit, rounds=0), sentences, kit)
    assert "30 days" in ws.claim(cited).claim_text and uncited == []


def test_a_chosen_passage_joins_an_imported_handoff_under_a_new_id(kit):
    handoff = handed_over(research(kit))
    ws = engine.from_handoff(Brief(question=handoff.assignment_scope), handoff, kit)
    assert (handed_over(ws).claims, handed_over(ws).coverage_gaps) == (handoff.claims, handoff.coverage_gaps)
    [capture] = kit.store.capture(["upload://files/one.md"])
    ws, new = engine.adopt_passage(ws, capture, capture.document.passages[-1].id, subject=None, kit=kit)
    assert new not in handoff.claims_by_id() and ws.claim(new).subject == "Alder"

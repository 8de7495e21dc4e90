"""Sources that change, vanish or fail after they were cited."""

from datetime import timedelta

import pytest
from django.utils import timezone

from editorial.actions.assignments import add_output, add_source
from editorial.actions.decisions import Ruling, choices, decide
from editorial.actions.edits import restore
from editorial.filing.orders import Attachment
from editorial.review.status import review_of
from editorial.revisions import Overtaken
from tests.desk.story import (
    BRIEF,
    CORVID_PAGE,
    FORTNIGHT,
    PAGES,
    apart_from,
    approve,
    change_corvid,
    citing,
    clear,
    filed,
    finding,
    handoff_of,
    kinds,
    now,
    playing,
    recheck,
    research_order,
    rule,
    seen,
    sentences,
    text_of,
)
from tests.support.chat_server import Reply
from tests.support.desk import PASSAGE, open_findings, settle
from tests.support.site_server import Page

DOWN = Page("Back soon", 503)


def offered(piece):
    return choices(finding(piece, "stale"), handoff_of(piece), piece.assignment)


def corvids_source(piece):
    return handoff_of(piece).sources_by_claim()["C-04"][0]


def test_new_markup_spacing_and_position_are_no_change(story, site, editor):
    moved = FORTNIGHT.replace("14 days", "**14  days**")
    site.pages[CORVID_PAGE] = f"# Corvid Help\n\n## New\n\nWelcome to our pages.\n\n## Leaving\n\n{moved}\n"
    assert recheck(story, editor).current == story.current
    assert "stale" not in kinds(story)


def test_changed_words_are_flagged_and_accepting_patches_only_their_sentences(story, site, editor):
    clear(story, editor)
    before, others = sentences(story), apart_from(story, "C-04")
    change_corvid(site)
    recheck(story, editor)
    assert sentences(story) == before, "nothing is reworded until a person accepts"
    assert kinds(story) == {"stale"}
    source = corvids_source(story)
    assert (source.access_status, source.excerpt) == ("changed", FORTNIGHT)
    assert "within 90 days" in source.current_text
    assert offered(story) == ["accept", "cut", "reject"]

    rule(story, "stale", "accept", editor)
    assert "within 90 days" in text_of(story)
    assert "14 days" not in text_of(story)
    assert [sentence for sentence in sentences(story) if sentence in others] == others
    assert approve(story, editor).state == "approved"


def test_an_exception_added_to_the_paragraph_is_a_change(story, site, editor):
    exception = "This does not apply to recordings that are under a legal hold."
    site.pages[CORVID_PAGE] = PAGES[CORVID_PAGE].replace(FORTNIGHT, f"{FORTNIGHT} {exception}")
    recheck(story, editor)
    rule(story, "stale", "accept", editor)
    assert exception in text_of(story)


def test_all_sentences_on_one_stale_record_go_out_together(story, site, editor):
    change_corvid(site)
    recheck(story, editor)
    [first] = open_findings(story, "stale")
    assert len(first.sentence_ids) > 1, "the prose and the table both cite it"
    decide(story, first.key, Ruling("accept"), by=editor)
    review = review_of(now(story), now(story).current)
    assert [f.kind for f in review.findings if review.referral_for(f)] == ["stale"]
    with pytest.raises(Overtaken, match="decided this first"):
        decide(story, first.key, Ruling("cut"), by=editor)
    settle(story)
    assert "stale" not in kinds(story)


def test_the_same_change_is_recorded_once_and_a_second_change_again(story, site, editor):
    change_corvid(site)
    flagged = recheck(story, editor).current
    assert recheck(story, editor).current == flagged
    change_corvid(site, "within 60 days")
    recheck(story, editor)
    rule(story, "stale", "accept", editor)
    assert ("60 days" in text_of(story), "90 days" in text_of(story)) == (True, False)
    assert "stale" not in kinds(story)


def test_a_change_that_is_taken_back_clears_the_finding(story, site, editor):
    before = sentences(story)
    change_corvid(site)
    recheck(story, editor)
    site.pages.update(PAGES)
    recheck(story, editor)
    assert sentences(story) == before
    assert approve(story, editor).state == "approved"


def test_restoring_does_not_bring_the_old_wording_back_as_current(story, site, editor):
    change_corvid(site)
    recheck(story, editor)
    rule(story, "stale", "accept", editor)
    restore(story, 1, seen=seen(story), by=editor)
    settle(story)
    assert any(citing(story, "C-04").id in found.sentence_ids for found in open_findings(story, "stale"))


def test_a_removed_passage_cannot_be_accepted_or_cited_from_the_copy(story, site, editor):
    site.pages[CORVID_PAGE] = PAGES[CORVID_PAGE].replace(FORTNIGHT, "Write to us to ask about invoices.")
    recheck(story, editor)
    assert now(story).assignment.rechecks.latest("pk").results["S-05"]["outcome"] == "removed"
    assert offered(story) == ["cut", "reject"]
    rule(story, "stale", "reject", editor, note="Find what it says now.")
    assert "14 days" not in text_of(story)
    assert "[EVIDENCE NEEDED]" in text_of(story)


def test_a_dead_page_can_be_cited_as_a_dated_copy_and_approved(story, site, editor):
    del site.pages[CORVID_PAGE]
    recheck(story, editor)
    assert corvids_source(story).access_status == "unavailable"
    assert offered(story) == ["archive", "cut", "reject"]
    rule(story, "stale", "archive", editor, note="The company has closed.")
    piece = approve(story, editor)
    assert piece.state == "approved"
    cited = handoff_of(story).sources_by_claim()
    [copy] = {s for key in piece.current.draft.cited_claim_ids() for s in cited[key] if s.archived_at}
    assert copy.excerpt == FORTNIGHT
    assert piece.current.approval.recheck.results[copy.source_id]["outcome"] == "archived"


def test_an_outage_raises_no_finding_but_holds_up_approval(story, site, editor):
    site.pages[CORVID_PAGE] = DOWN
    piece = approve(story, editor)
    assert (piece.state, piece.current, kinds(story)) == ("review", story.current, set())
    assert piece.notice.startswith("Not approved.")
    assert "503" in piece.notice
    site.pages.update(PAGES)
    assert (approve(story, editor).state, now(story).notice) == ("approved", "")


def test_an_outage_that_lasts_counts_as_a_dead_page(story, site, editor, monkeypatch):
    site.pages[CORVID_PAGE] = DOWN
    for _ in range(3):
        recheck(story, editor)
    assert "stale" not in kinds(story), "three failures, but all within a day"
    later = timezone.now() + timedelta(hours=25)
    monkeypatch.setattr(timezone, "now", lambda: later)
    recheck(story, editor)
    assert "has not answered since" in corvids_source(story).status_reason
    assert "stale" in kinds(story)


def test_every_output_of_a_handoff_is_flagged_and_each_is_mended_on_its_own(story, site, editor):
    visits = len(site.requests)
    forms = [BRIEF.model_copy(update={"form": form}) for form in ("brief", "faq")]
    others = [settle(add_output(story.assignment, brief, by=editor)) for brief in forms]
    assert len(site.requests) == visits, "no new research"
    assert {piece.current.handoff_version for piece in others} == {story.current.handoff_version}
    assert (approve(others[0], editor).state, now(story).state) == ("approved", "review")

    change_corvid(site)
    recheck(story, editor)
    assert all("stale" in kinds(piece) for piece in [story, *others])
    assert now(others[0]).state == "correction"
    rule(story, "stale", "accept", editor)
    assert ["stale" in kinds(piece) for piece in [story, *others]] == [False, True, True]


def test_a_new_version_of_an_upload_is_rechecked(piece, reporter):
    body = f"Acme privacy policy\n\n{PASSAGE.replace('90', '30')}\n".encode()
    add_source(piece.assignment, Attachment("acme-privacy.txt", body), new_version=True, by=reporter)
    settle(piece)
    assert "stale" in kinds(piece)


def test_a_change_is_flagged_although_the_model_is_down(site, model, reporter):
    model.script = playing()
    piece = settle(filed(research_order(site), reporter))
    model.script = lambda request: Reply(status=401, error={"message": "Incorrect API key"})
    change_corvid(site)
    recheck(piece, reporter)
    assert "stale" in kinds(piece)

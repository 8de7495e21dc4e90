"""Approval, what ends it, and who is told."""

from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from common.errors import ProofdeskError
from editorial import pipeline
from editorial.actions.approval import request_approval, resubmit, return_piece, spike
from editorial.actions.assignments import request_recheck
from editorial.actions.edits import cut_sentence, edit_sentence, restore
from editorial.actions.referrals import send_back
from editorial.models import Approval, Piece
from editorial.publishing.exporting import export_piece
from editorial.revisions import Overtaken
from tests.desk.story import (
    CORVID_PAGE,
    PAGES,
    approve,
    change_corvid,
    citing,
    clear,
    events,
    imported_piece,
    kinds,
    now,
    recheck,
    rule,
    seen,
)
from tests.support.desk import pass_checks, person, ready_piece, settle


def stamped(piece):
    return "unapproved" not in export_piece(now(piece), "md", by=None).name


def watch(piece):
    """Run the scheduled recheck, as if it were due."""
    Piece.objects.filter(pk=piece.pk).update(watch_at=timezone.now())
    pipeline.start_due_rechecks()
    return settle(piece)


def told(mail):
    return [
        (message.subject.partition(":")[0], [to.partition("@")[0] for to in message.to]) for message in mail
    ]


def test_approval_needs_every_finding_closed_and_the_revision_checked(piece, editor):
    with pytest.raises(ProofdeskError, match="1 finding is still open"):
        request_approval(piece, seen=1, by=editor)
    cut_sentence(piece, "s3", seen=1, by=editor)
    with pytest.raises(ProofdeskError, match="still being checked"):
        request_approval(piece, seen=2, by=editor)
    pass_checks(piece)
    with pytest.raises(Overtaken, match="You saw revision 1"):
        request_approval(piece, seen=1, by=editor)
    send_back(piece, "C-01", "Find a newer page.", keep=True, by=editor)
    with pytest.raises(ProofdeskError, match="still out with research"):
        request_approval(piece, seen=2, by=editor)


def test_approval_fetches_every_cited_page_again_and_names_what_it_covers(story, site, editor):
    site.requests.clear()
    assert not stamped(story)
    piece = approve(story, editor)
    assert sorted(site.paths) == sorted(PAGES)
    approval = Approval.objects.get()
    assert (approval.revision, approval.by, approval.own_piece) == (piece.current, editor, False)
    assert {result["outcome"] for result in approval.recheck.results.values()} == {"same"}
    assert events(story)[-3:] == ["approval.requested", "sources.rechecked", "piece.approved"]
    assert stamped(story)


def test_a_change_found_by_the_approvals_recheck_refuses_it(story, site, editor):
    change_corvid(site)
    piece = approve(story, editor)
    assert (piece.state, kinds(story), Approval.objects.count()) == ("review", {"stale"}, 0)
    assert piece.notice.startswith("Not approved.")


def test_an_edit_during_the_recheck_is_not_approved_unseen(reporter, editor):
    piece = ready_piece(reporter, findings=0)
    request_approval(piece, seen=1, by=editor)
    edit_sentence(piece, "s1", "How long are recordings kept?", seen=1, by=reporter)
    assert "You saw revision 1" in settle(piece).notice
    assert not Approval.objects.exists()


def test_two_editors_who_approve_together_make_one_approval(reporter, editor):
    piece = ready_piece(reporter, findings=0)
    for approver in (editor, person("other", "Editor")):
        request_approval(piece, seen=1, by=approver)
    assert (settle(piece).notice, Approval.objects.get().by) == ("", editor)


def test_any_later_revision_needs_a_new_approval_even_with_the_same_words(reporter, editor):
    piece = approve(ready_piece(reporter, findings=0), editor)
    edit_sentence(piece, "s1", "How long are recordings kept?", seen=1, by=reporter)
    assert (now(piece).state, stamped(piece)) == ("review", False)
    restore(piece, 1, seen=2, by=reporter)
    assert (settle(piece).state, stamped(piece)) == ("review", False)
    approve(piece, editor)
    assert list(Approval.objects.order_by("pk").values_list("revision__number", flat=True)) == [1, 3]


def test_only_an_administrator_approves_their_own_piece_and_it_is_recorded(reporter, editor, administrator):
    for author in (reporter, editor):
        with pytest.raises(PermissionDenied):
            request_approval(ready_piece(author, findings=0), seen=1, by=author)
    assert approve(ready_piece(administrator, findings=0), administrator).current.approval.own_piece


def test_an_editor_who_loses_the_role_during_the_recheck_does_not_approve(reporter, editor):
    piece = ready_piece(reporter, findings=0)
    request_approval(piece, seen=1, by=editor)
    editor.groups.clear()
    assert "Only an editor can approve" in settle(piece).notice
    assert not Approval.objects.exists()


def test_a_change_under_an_approved_piece_reopens_it_and_says_so_once(site, reporter, editor, mail):
    piece = approve(imported_piece(site, reporter), editor)
    assert watch(piece).state == "approved"
    change_corvid(site)
    assert (watch(piece).state, kinds(piece), stamped(piece)) == ("correction", {"stale"}, False)
    recheck(piece, editor)
    both = ["editor", "reporter"]
    assert told(mail) == [("Ready for review", both), ("Possible correction", both)]
    assert piece.get_absolute_url() in mail[1].body

    rule(piece, "stale", "accept", editor)
    assert approve(piece, editor).state == "approved"
    first, second = Approval.objects.order_by("pk")
    assert first.revision.handoff_version.number < second.revision.handoff_version.number


def test_the_stamp_goes_as_soon_as_the_change_is_stored(story, site, editor):
    approve(story, editor)
    change_corvid(site)
    request_recheck(story.assignment, by=editor)
    pipeline.run_next(stage="recheck")
    assert not stamped(story)
    with pytest.raises(ProofdeskError, match="New evidence has arrived"):
        request_approval(story, seen=seen(story), by=editor)


def test_a_change_to_a_record_that_is_not_cited_leaves_the_approval(story, site, editor):
    clear(story, editor)
    while citing := [
        sentence for sentence in now(story).current.draft.sentences if "C-04" in sentence.claim_ids
    ]:
        cut_sentence(story, citing[-1].id, seen=seen(story), by=editor)
    approved = approve(settle(story), editor).current
    change_corvid(site)
    piece = recheck(story, editor)
    assert piece.assignment.latest_handoff().handoff.stale_claim_ids() == {"C-04"}
    assert (piece.state, piece.current, stamped(piece)) == ("approved", approved, True)


def test_rejecting_a_record_of_an_approved_piece_reopens_it(story, editor):
    approve(story, editor)
    target = citing(story, "C-04")
    send_back(story, "C-04", "The company disputes this.", by=editor)
    piece = settle(story)
    assert piece.state == "correction"
    assert target not in piece.current.draft.sentences


def test_the_schedule_waits_its_hours_and_ends_after_its_days(story, site, editor, settings):
    approve(story, editor)
    site.requests.clear()
    pipeline.start_due_rechecks()
    settle(story)
    assert site.paths == []
    assert watch(story).watch_at > timezone.now() + timedelta(hours=settings.PROOFDESK_WATCH_HOURS - 1)
    assert site.paths.count(CORVID_PAGE) == 1
    settings.PROOFDESK_WATCH_DAYS = 0
    assert watch(story).watch_at is None
    assert site.paths.count(CORVID_PAGE) == 1


def test_returning_spiking_and_sending_back(piece, reporter, editor, mail):
    with pytest.raises(ProofdeskError, match="Give the reporter a note"):
        return_piece(piece, " ", seen=1, by=editor)
    return_piece(piece, "Too thin & vague.", seen=1, by=editor)
    resubmit(settle(piece), by=reporter)
    settle(piece)
    assert told(mail) == [("Returned to you", ["reporter"]), ("Ready for review", ["editor", "reporter"])]
    assert "Too thin & vague." in mail[0].body

    spike(piece, "Overtaken by events.", seen=1, by=editor)
    with pytest.raises(ProofdeskError, match="spiked"):
        cut_sentence(piece, "s3", seen=1, by=reporter)
    with pytest.raises(PermissionDenied):
        resubmit(now(piece), by=reporter)
    resubmit(now(piece), by=editor)
    assert settle(piece).state == "review"

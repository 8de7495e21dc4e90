"""A reporter and an editor, from the form to the export, with the real local models."""

import re

import pytest
from playwright.sync_api import expect

from common.models import AuditEvent
from editorial.models import Piece
from tests.support.browser import serious_violations, sign_in
from tests.support.site_server import SiteServer

pytestmark = pytest.mark.browser

ACME = """<title>Acme Terms of Service</title><h1>Acme Terms of Service</h1>
<h2>Fair use</h2><p>You must not use the service to send unwanted messages to other people.</p>
<h2>Closing your account</h2>
<p>When you close your account, we permanently delete your recordings, and they can no longer be recovered by
you or by Acme.</p>"""
BACKUPS = """<title>Acme Privacy Policy</title><h1>Acme Privacy Policy</h1><h2>How long we keep it</h2>
<p>Our backup systems may keep copies of your deleted recordings for up to one year after you close your
account.</p>"""
BOLT = b"""# Bolt Privacy Policy

## Retention

We delete your stored recordings within 14 days after you close your account.
"""


def export(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    return download.value.path().read_text()


def test_from_the_form_through_reject_research_and_patch_to_approval_and_export(
    page, worker, reporter, editor, settings
):
    with SiteServer({"/terms.html": ACME, "/privacy.html": BACKUPS}) as site:
        settings.PROOFDESK_FETCH_ALLOW = [site.host]
        sign_in(page, reporter)
        page.get_by_role("link", name="New assignment").click()
        page.get_by_label("What do you want to find out?").fill(
            "What do these apps do with stored recordings after a user closes an account?"
        )
        page.get_by_label("Who or what to compare").fill("- Acme\n- Bolt")
        page.get_by_label("Links").fill(f"{site.url('/terms.html')} {site.url('/privacy.html')}")
        page.get_by_label("Files", exact=True).set_input_files(
            {"name": "bolt-privacy.md", "mimeType": "text/markdown", "buffer": BOLT}
        )
        page.get_by_label("Length in words").fill("long")
        page.get_by_role("button", name="File the assignment").click()
        expect(page.get_by_role("alert")).to_contain_text("not a number of words")
        expect(page.get_by_label("bolt-privacy.md")).to_be_checked()
        page.get_by_label("Length in words").fill("400")
        page.get_by_role("button", name="File the assignment").click()
        expect(page.locator(".state.review")).to_be_visible(timeout=240_000)
        page.get_by_role("link", name="Review", exact=True).click()
        expect(page.locator(".card.conflict")).to_be_visible()
        expect(page.get_by_role("button", name=re.compile("^Approve"))).to_have_count(0)
        first = Piece.objects.get().current

        sign_in(page, editor)
        page.locator(".queue a.headline").click()
        page.wait_for_url("**/pieces/**")  # And for its load event, which is not to be counted.
        loads = []
        page.on("load", loads.append)
        card = page.locator(".card.conflict")
        expect(card.locator("blockquote", has_text="up to one year")).to_be_visible()
        card.get_by_text("Reject and send to research").click()
        card.get_by_role("radio", name="Our backup systems").check()
        card.get_by_label("What is wrong").fill("This policy is out of date.")
        card.get_by_role("button", name="Reject", exact=True).click()
        expect(page.locator(".returned .was")).to_contain_text("up to one year")
        expect(page.locator(".working")).to_have_count(0)

        second = Piece.objects.get().current
        assert second.handoff_version.number == 2
        [rejected] = [c for c in first.handoff_version.handoff.claims if "one year" in c.claim_text]
        untouched = [s for s in first.draft.sentences if s.claim_ids and rejected.claim_id not in s.claim_ids]
        assert untouched and [s for s in second.draft.sentences if s in untouched] == untouched
        assert rejected.claim_id not in second.draft.cited_claim_ids()

        while left := page.locator(".card").count():
            page.locator(".card").first.get_by_role("button", name="Cut").click()
            expect(page.locator(".card")).not_to_have_count(left)
        visits = site.paths.count("/terms.html")
        page.get_by_role("button", name="Approve revision").click()
        expect(page.locator(".notice.success")).to_contain_text("editor approved revision")
        assert site.paths.count("/terms.html") > visits
        assert loads == []

    markdown = export(page, "Markdown")
    assert "within 14 days" in markdown and "[^1]:" in markdown
    assert "UNAPPROVED" not in markdown and "EVIDENCE NEEDED" not in markdown
    assert "within 14 days" in export(page, "HTML")
    steps = iter(AuditEvent.objects.order_by("pk").values_list("action", flat=True))
    expected = ["assignment.filed", "decision.reject", "record.returned", "piece.approved", "piece.exported"]
    assert all(action in steps for action in expected)


def test_the_sample_shows_all_four_kinds_and_one_person_can_clear_it(page, worker, administrator):
    sign_in(page, administrator)
    page.get_by_role("button", name="Run the sample assignment").click()
    expect(page.locator(".queue .kind.stale")).to_be_visible(timeout=240_000)
    page.get_by_role("link", name="Review", exact=True).click()
    for kind in ("unsupported", "inference", "conflict", "stale"):
        expect(page.locator(f".card.{kind}").first).to_be_visible()
    expect(page.locator("main")).to_contain_text("edited one of its own pages")
    expect(page.locator(".card.stale ins").first).to_have_text("90")
    assert serious_violations(page) == []

    for kind, key in (("stale", "a"), ("conflict", "b"), ("inference", "a"), ("unsupported", "g")):
        page.locator(f".card.{kind}").first.press(key)
        expect(page.locator(f".card.{kind}")).to_have_count(0)
        expect(page.locator(".working, body[data-spent-key]")).to_have_count(0)
    page.get_by_role("button", name="Approve revision").click()
    expect(page.locator(".notice.success")).to_contain_text("approving their own piece")
    markdown = export(page, "Markdown")
    assert "within 90 days" in markdown and "14 days" not in markdown

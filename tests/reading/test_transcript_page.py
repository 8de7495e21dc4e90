import pytest
from django.urls import reverse
from playwright.sync_api import expect

from common.local_models import speech
from research.capture.store import DatabaseStore
from tests.reading.test_recordings import filed, recording
from tests.support.browser import serious_violations, sign_in
from tests.support.desk import person

pytestmark = pytest.mark.browser


def test_a_line_plays_from_its_time_and_can_be_corrected(page, monkeypatch):
    phrases = [(0, "Did the council know about the leak before the vote?"), (12, "We were told in Marsh.")]
    monkeypatch.setattr(speech, "transcribe", lambda samples: phrases)
    reporter = person("rae", "Reporter")
    assignment, url = filed(recording(50), reporter)
    DatabaseStore(assignment).capture([url])
    sign_in(page, reporter)
    page.goto(reverse("transcript", args=[assignment.pk, assignment.snapshots.get().pk]))

    page.get_by_label("Play from 00:00:12").click()
    expect(page.locator("#player")).to_have_js_property("paused", False)
    assert page.locator("#player").evaluate("player => player.currentTime") >= 12
    page.get_by_label("Speaker at 00:00:12").fill("Dana Reyes")
    page.get_by_label("Words at 00:00:12").fill("We were told in March.")
    page.get_by_role("button", name="Save corrections").click()

    expect(page.locator("#p2")).to_contain_text("Checked")
    assert assignment.snapshots.latest("pk").document.passages[1].speaker == "Dana Reyes"
    assert not serious_violations(page)

"""A story that accuses somebody, from filing to export, with a reporter, two editors and a lawyer."""

import os
import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from editorial.admin.verification import faults
from editorial.models import Piece
from tests.fairness.story import ACCUSATION, AUDIT, BACKGROUND
from tests.support.browser import serious_violations, sign_in
from tests.support.desk import person

pytestmark = pytest.mark.browser

FROZEN = "The council has frozen 12 contracts since the audit"
SENT, DUE = (timezone.localtime() - timedelta(days=days) for days in (3, 1))
ARTICLE = f"""{ACCUSATION} {BACKGROUND}

{FROZEN}, a council official said.

Ms. Pike did not respond by {DUE:%A} to an emailed request for comment.
"""


def window(page, user):
    tab = page.context.browser.new_context(base_url=page.url).new_page()
    sign_in(tab, user)
    return tab


def look(page, name):
    """With SCREENSHOTS set to a folder, keeps a wide and a narrow picture there."""
    for width in (390, 1200):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)


def test_a_story_is_made_fair(page, worker, tmp_path):
    sign_in(page, person("reporter", "Reporter", first_name="Ana", last_name="Reyes"))
    first = window(page, person("editor", "Editor", first_name="Edith"))
    second = window(page, person("night", "Editor", first_name="Noor"))

    (tmp_path / "audit.txt").write_text(AUDIT)
    page.goto("/assignments/check/")
    page.get_by_label("Your article").fill(ARTICLE)
    page.set_input_files("[name=uploads]", tmp_path / "audit.txt")
    page.locator("main button.primary").click()
    page.wait_for_url(re.compile(r"/(assignments|pieces)/\d+/"))
    page.goto(Piece.objects.get().get_absolute_url())
    expect(page.locator(".card", has_text="No response")).to_contain_text("accuses Dana Pike")
    review = page.url
    look(page, "review")

    page.locator(".card", has_text="12 contracts").get_by_role("link", name="my reporting").click()
    page.get_by_label("On background").check()
    page.get_by_label("With whom").fill("Imogen Quarrel")
    page.get_by_label("What was said").fill(f"{FROZEN}.")
    page.get_by_role("button", name="Record it").click()
    expect(page.locator(".error")).to_contain_text("description that you agreed")
    expect(page.get_by_label("What was said")).to_have_value(f"{FROZEN}.")
    look(page, "record")
    assert not serious_violations(page)
    page.get_by_label("How they may be described").fill("a council official")
    page.get_by_role("button", name="Record it").click()
    expect(page.locator(".card .prose", has_text="12 contracts")).to_have_count(0)

    page.get_by_role("link", name="Right of reply").click()
    page.get_by_role("link", name="Ask Dana Pike for comment").click()
    page.get_by_label("Their deadline").fill(f"{DUE:%Y-%m-%dT%H:%M}")
    page.get_by_role("button", name="Draft again").click()
    letter = page.get_by_label("The request").input_value()
    assert ACCUSATION in letter and f"by {DUE:%A}" in letter
    page.get_by_label("Sent to").fill("mayor@tarnwick.example")
    page.get_by_label("When").fill(f"{SENT:%Y-%m-%dT%H:%M}")
    look(page, "ask")
    page.get_by_label("Sent to").press("Enter")
    expect(page.locator(".party")).to_contain_text("the deadline has passed")

    first.goto(review)
    expect(first.locator(".all-clear")).to_contain_text("Nothing needs you")
    first.get_by_role("link", name="Fairness").click()
    first.get_by_role("link", name="Require one").click()
    first.get_by_role("button", name="Require it").click()
    first.get_by_label("The lawyer who read").fill("Lena Marsh")
    second.goto(review)
    expect(second.locator("#approve")).to_have_text("Approve: not yet")

    page.get_by_role("link", name="Record what came of it").click()
    page.get_by_label("Answered", exact=True).check()
    page.get_by_label("Their answer").fill("I deny that I misused any money.")
    look(page, "reply")
    page.get_by_role("button", name="Record it").click()
    look(page, "fairness")
    assert not serious_violations(page)

    second.reload()
    expect(second.locator(".card.conflict.harmful")).to_contain_text("leaves out the denial")
    look(second, "answered")
    second.locator(".card", has_text="Dana Pike answered on").get_by_role("button", name="Cut").click()
    expect(second.locator(".card")).to_have_count(1)
    second.get_by_role("button", name="Report both").click()
    expect(second.locator(".all-clear")).to_contain_text("needs a lawyer")

    first.get_by_role("button", name="Sign off").click()
    expect(first.locator(".error")).to_contain_text("You saw revision")
    expect(first.locator(".legal-copy")).to_contain_text("I deny that I misused")
    first.get_by_label("The lawyer who read").fill("Lena Marsh")
    look(first, "legal")
    first.get_by_role("button", name="Sign off").click()
    expect(first.locator(".success")).to_contain_text("Lena Marsh signed off")

    second.reload()
    second.get_by_role("link", name="Decide what may leave").click()
    second.get_by_role("button", name="Release").click()
    expect(second.get_by_role("button", name="Withhold again")).to_be_visible()
    second.goto(f"{review}draft/")
    second.locator(".sentence", has_text="12 contracts").click()
    expect(second.locator(".panel")).to_contain_text("Imogen Quarrel")
    look(second, "panel")
    second.goto(review)
    second.get_by_role("button", name="Approve revision").click()
    expect(second.locator(".state.approved")).to_be_visible()
    text = second.request.get(f"{review}export/?format=md").text()
    assert "I deny that I misused" in text and "a council official said" in text
    assert "Quarrel" not in text and "did not respond" not in text
    assert not list(faults())

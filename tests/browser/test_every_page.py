"""Every page of the desk: accessible in light and dark, usable on a phone, and proof against markup."""

import pytest

from tests.support.browser import serious_violations, sign_in
from tests.support.desk import ready_piece
from tests.support.record import hire_people, whole_record

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=alert(1)><b id=planted>"


def pages_of(record):
    assignment, piece = f"/assignments/{record.assignment.pk}", f"/pieces/{record.piece.pk}"
    about = ["", "duplicate/", "workspace/", "log/", f"log/{record.call.pk}/", "evidence/", "evidence/C-01/"]
    about += ["documents/", f"captured/{record.snapshot.pk}/?source=S-01"]
    of_piece = ["", "draft/", "draft/?s=s2", "draft/s2/passages/", "text/", "history/", "history/1/"]
    return [
        "/?view=all",
        *(f"{assignment}/{path}" for path in about),
        *(f"{piece}/{path}" for path in of_piece),
    ]


def test_markup_from_people_pages_and_models_stays_text(page):
    people = hire_people()
    record = whole_record(people, MARKUP)
    flagged = ready_piece(
        people.reporter, question=MARKUP, passage=f"We may keep {MARKUP} for up to 90 days."
    )
    sign_in(page, people.editor)
    for path in [*pages_of(record), "/library/", flagged.get_absolute_url()]:
        reply = page.goto(path)
        assert reply.status == 200, path
        assert "unsafe" not in reply.headers["content-security-policy"]
        assert "onerror=alert(1)" in page.locator("main").text_content(), path
        assert page.locator("main img, #planted").count() == 0, path


def test_axe_finds_nothing_serious_and_nothing_overflows_a_phone(page):
    people = hire_people()
    record = whole_record(people)
    flagged = ready_piece(people.reporter, findings=2)
    forms = ["/assignments/new/", "/assignments/check/", "/assignments/import/"]
    others = ["/library/", f"/assignments/{record.assignment.pk}/output/", flagged.get_absolute_url()]
    sign_in(page, people.editor)
    page.set_viewport_size({"width": 360, "height": 740})
    violations = []
    for path in pages_of(record) + forms + others:
        assert page.goto(path).status == 200, path
        page.evaluate("document.querySelectorAll('main details').forEach(each => each.open = true)")
        violations += serious_violations(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
    assert violations == []

import pytest
from playwright.sync_api import expect

from editorial.accounts.first_account import setup_path
from tests.support.browser import serious_violations, sign_in
from tests.support.desk import PASSWORD
from tests.support.record import hire_people, whole_record

pytestmark = pytest.mark.browser


def test_an_auditor_goes_from_a_sentence_to_its_approver_passage_and_snapshot(page):
    people = hire_people()
    record = whole_record(people, "parsnip")
    whole_record(people, "turnip", confidential=True)
    sign_in(page, people.auditor)
    page.get_by_role("link", name="Audit", exact=True).click()
    violations = serious_violations(page)

    page.get_by_label("Find an approved sentence").fill("recordings in a month")
    page.get_by_role("button", name="Find").click()
    expect(page.locator("main")).not_to_contain_text("turnip")
    page.get_by_role("link", name="Acme deletes").click()
    expect(page.locator(".facts")).to_contain_text("Approved by editor")
    expect(page.locator("blockquote")).to_have_text('We delete "parsnip" recordings within 30 days.')
    violations += serious_violations(page)
    page.get_by_role("link", name="See it in snapshot").click()
    expect(page.locator(":target")).to_contain_text("within 30 days")
    violations += serious_violations(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as captured").click()
    assert download.value.path().read_bytes() == bytes(record.snapshot.blob.body)

    page.goto("/admin/")
    page.get_by_role("link", name="Audit events").click()
    page.get_by_role("link", name="piece.approved", exact=True).click()
    violations += serious_violations(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download these as CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 3
    assert violations == []


def test_the_first_administrator_invites_an_auditor(page):
    def create_account(name):
        page.get_by_label("User name").fill(name)
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("The same password again").fill(PASSWORD)
        page.get_by_role("button", name="Create account").click()
        expect(page.locator(".menu")).to_contain_text(name)

    page.goto(setup_path())
    assert "key" not in page.url
    violations = serious_violations(page)
    create_account("chief")
    for path in ("/account/", "/status/", "/api/", "/people/"):
        page.goto(path)
        violations += serious_violations(page)
    page.get_by_label("Reporter:").uncheck()
    page.get_by_label("Auditor:").check()
    page.get_by_role("button", name="Make invitation").click()
    link = page.locator(".once").inner_text()
    page.locator(".menu summary").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    violations += serious_violations(page)

    page.goto(link)
    create_account("checker")
    expect(page.get_by_role("link", name="Audit", exact=True)).to_be_visible()
    expect(page.get_by_role("link", name="New assignment")).to_have_count(0)
    assert violations == []

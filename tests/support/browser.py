"""Chromium, a background worker, and an accessibility audit, for tests of the live site."""

import os
import shutil
import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.db import connection
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from editorial import pipeline
from tests.support.desk import PASSWORD

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def chromium():
    path = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not path:
        pytest.skip("Chromium is not installed")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django mistakes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()
        connection.close()


@pytest.fixture
def page(live_server, chromium):
    """A tab on the live site. A script error or a breach of the content security policy fails the test."""
    errors = []
    with chromium.new_context(base_url=live_server.url) as context:
        tab = context.new_page()
        tab.on("pageerror", lambda error: errors.append(str(error)))
        tab.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        yield tab
    assert not errors


@pytest.fixture
def worker(transactional_db):
    done = threading.Event()

    def work():
        while not done.is_set():
            if not pipeline.run_next():
                done.wait(0.05)
        connection.close()

    thread = threading.Thread(target=work)
    thread.start()
    yield
    done.set()
    thread.join()


def sign_in(page, user):
    page.context.clear_cookies()
    page.goto("/")
    page.fill("[name=username]", user.username)
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    expect(page.locator(".menu")).to_be_visible()


def visit(page, user, path):
    """Open a page as this person, without going through the sign-in form."""
    client = Client()
    client.force_login(user)
    page.context.clear_cookies()
    page.context.add_cookies(
        [
            {
                "name": "sessionid",
                "value": client.cookies["sessionid"].value,
                "domain": "localhost",
                "path": "/",
            }
        ]
    )
    page.goto(path)


def poll(page):
    """Have the page ask for news now, as it does every few seconds, and wait until it has acted on them."""
    page.evaluate("""() => new Promise((done) => {
        const asking = document.querySelector("[data-poll]");
        asking.addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => {
            xhr.addEventListener("loadend", () => setTimeout(done, 50));
        });
        htmx.trigger(asking, "refresh");
    })""")


def press_again(page, key):
    """A deliberate second press, which the page does not take for the doubling of the first."""
    expect(page.locator("body[data-spent-key]")).to_have_count(0)
    page.keyboard.press(key)


def serious_violations(page):
    """What axe rates serious or critical on the page as it stands, in light and in dark."""
    found = []
    page.evaluate(Axe().axe_script)
    for scheme, rules in (("light", {}), ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]})):
        page.emulate_media(color_scheme=scheme)
        options = {"resultTypes": ["violations"], **rules}
        for violation in page.evaluate("options => axe.run(options).then(all => all.violations)", options):
            if violation["impact"] in ("serious", "critical"):
                found.append((page.url, scheme, violation["id"], [n["html"] for n in violation["nodes"][:3]]))
    return found

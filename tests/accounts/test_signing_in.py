import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from common.models import AuditEvent
from editorial.accounts.passwords import hand_over_reset
from editorial.accounts.people import set_active
from editorial.accounts.tokens import create_token, token_owner
from tests.support.desk import PASSWORD
from tests.support.record import client_for

NEW = {"new_password1": "another fine phrase", "new_password2": "another fine phrase"}


def sign_in(name, password=PASSWORD, **data):
    client = Client()
    return client, client.post("/sign-in/", {"username": name, "password": password, **data})


def signs_in(name, password=PASSWORD):
    return get_user(sign_in(name, password)[0]).is_authenticated


@pytest.fixture
def email_is_set(settings):
    settings.EMAIL_URL, settings.PROOFDESK_URL = "smtp://mail.example.org", "https://desk.example.org"


@pytest.mark.parametrize("name", ["editor", "EDITOR", " Editor@Example.COM "])
def test_user_name_or_email_in_any_case(people, name):
    client, _ = sign_in(name)
    assert get_user(client) == people.editor
    assert AuditEvent.objects.get(action="account.signed_in").actor == "editor"


def test_case_is_ignored_beyond_ascii(db):
    User.objects.create_user("Élodie", password=PASSWORD)
    assert signs_in("éLODIE")


def test_sign_in_leads_back_to_the_page_but_never_off_the_site(people):
    assert sign_in("editor", next="/status/")[1].url == "/status/"
    assert sign_in("editor", next="https://example.com/")[1].url == "/"


def test_failures_under_any_spelling_pause_that_account_alone(people):
    names = ["editor", "EDITOR", "editor@example.com", "Editor", "EDITOR@example.com"]
    assert [sign_in(name, "wrong")[1].status_code for name in names] == [200, 200, 200, 200, 429]
    assert sign_in("editor")[1].status_code == 429
    assert signs_in("reporter"), "a colleague at the same address"
    assert not signs_in("editor"), "and their success does not end the pause"
    failures = AuditEvent.objects.filter(action="account.sign_in_failed").order_by("number")
    assert [event.detail["locked"] for event in failures] == [False] * 4 + [True]

    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert signs_in("editor")


def test_a_password_typed_as_a_name_is_not_logged(people, caplog):
    sign_in("my-secret-phrase", "x")
    assert not AuditEvent.objects.exists()
    assert "my-secret-phrase" not in caplog.text


def test_signing_out_takes_a_post(people):
    client = client_for(people.editor)
    assert client.get("/sign-out/").status_code == 405
    assert client.post("/sign-out/").url == "/sign-in/"
    assert not get_user(client).is_authenticated
    assert AuditEvent.objects.get().action == "account.signed_out"


def test_changing_a_password_ends_the_other_sessions(people):
    here, elsewhere = client_for(people.editor), client_for(people.editor)
    assert here.post("/account/", {"action": "password", "old_password": "wrong", **NEW}).status_code == 200
    assert here.post("/account/", {"action": "password", "old_password": PASSWORD, **NEW}).status_code == 302
    assert (here.get("/account/").status_code, elsewhere.get("/account/").status_code) == (200, 302)
    assert signs_in("editor", NEW["new_password1"])


def test_a_new_email_address_needs_the_password_and_must_be_free(people):
    client = client_for(people.editor)

    def change(**data):
        client.post("/account/", {"action": "details", "name": "Night Editor", **data})
        return User.objects.get(username="editor")

    assert change(email="editor@example.com").get_full_name() == "Night Editor"
    assert change(email="new@example.org").email == "editor@example.com"
    assert change(email="REPORTER@example.com", password=PASSWORD).email == "editor@example.com"
    assert change(email="new@example.org", password=PASSWORD).email == "new@example.org"


def test_without_email_the_page_says_so(people, client, mailoutbox):
    assert b"Email is not set up" in client.post("/password/forgotten/", {"name": "editor"}).content
    assert not mailoutbox


def test_an_emailed_link_sets_a_password_once_and_ends_a_lockout(people, client, email_is_set, mailoutbox):
    for _ in range(5):
        sign_in("editor", "wrong")
    for _ in range(2):
        client.post("/password/forgotten/", {"name": "Editor@example.com"})
    earlier, path = (re.search(r"https://desk\.example\.org(\S+)", mail.body)[1] for mail in mailoutbox)
    assert mailoutbox[0].to == ["editor@example.com"]

    assert client.post(client.get(path).url, NEW).url == "/"
    assert signs_in("editor", NEW["new_password1"])
    assert [Client().get(link).status_code for link in (path, earlier)] == [404, 404]


def test_asking_tells_nothing_of_who_has_an_account_and_floods_nobody(
    people, client, email_is_set, mailoutbox
):
    pages = {
        client.post("/password/forgotten/", {"name": name}).content for name in ["nobody"] + ["editor"] * 5
    }
    assert len(pages) == 1
    assert len(mailoutbox) == 3


def test_an_administrator_hands_over_a_link(people, client):
    page = client_for(people.administrator).post(f"/people/{people.reporter.pk}/", {"action": "reset"})
    client.post(client.get(page.context["url"]).url, NEW)
    assert get_user(client) == people.reporter
    assert list(AuditEvent.objects.order_by("number").values_list("action", "actor")) == [
        ("password.link_made", "administrator"),
        ("password.reset", "reporter"),
    ]


def test_reactivating_signs_no_old_browser_back_in(people):
    browser, colleagues = client_for(people.reporter), client_for(people.editor)
    for active in (False, True):
        set_active(people.reporter, active, by=people.administrator)
    assert (browser.get("/").status_code, colleagues.get("/").status_code) == (302, 200)


def test_each_tab_sets_the_password_of_the_account_that_it_shows(people, client):
    paths = [hand_over_reset(person, by=None)[1] for person in (people.reporter, people.editor)]
    first, _ = (client.get(path, follow=True).text for path in paths)
    assert client.post("/password/new/", NEW).status_code == 404, "a form that names no link"
    client.post("/password/new/", NEW | {"link": re.search(r'name="link" value="(\d+)"', first)[1]})
    assert (signs_in("reporter", NEW["new_password1"]), signs_in("editor")) == (True, True)


def test_a_link_that_this_browser_never_opened_cannot_be_named(people, client):
    client.get(hand_over_reset(people.reporter, by=None)[1])
    other, _ = hand_over_reset(people.editor, by=None)
    assert client.post("/password/new/", NEW | {"link": other.pk}).status_code == 404


def test_a_reset_revokes_api_tokens(people, client):
    key = create_token(people.reporter, "script")
    client.post(client.get(hand_over_reset(people.reporter, by=None)[1]).url, NEW)
    assert token_owner(key) is None


def test_changepassword_is_a_whole_reset(people, monkeypatch):
    key, (_, path) = create_token(people.editor, "script"), hand_over_reset(people.editor, by=None)
    for _ in range(5):
        sign_in("editor", "wrong")
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW["new_password1"])
    call_command("changepassword", "editor")
    event = AuditEvent.objects.latest("number")
    assert (event.action, event.actor, event.detail["person"]) == (
        "password.reset",
        "(command line)",
        "editor",
    )
    assert signs_in("editor", NEW["new_password1"])
    assert (token_owner(key), Client().get(path).status_code) == (None, 404)


def test_createsuperuser_is_audited(db):
    call_command("createsuperuser", username="rescue", email="", interactive=False)
    event = AuditEvent.objects.get()
    assert (event.action, event.detail) == (
        "account.created",
        {"person": "rescue", "roles": ["Administrator"]},
    )

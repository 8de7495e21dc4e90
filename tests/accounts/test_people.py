import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.core import serializers
from django.db import connection
from django.test import Client
from django.utils import timezone

from common.models import AuditEvent
from editorial.accounts.first_account import setup_path
from editorial.accounts.models import Link, Token
from editorial.accounts.people import roles_held
from editorial.accounts.tokens import create_token, token_owner
from tests.support.desk import PASSWORD
from tests.support.record import client_for, hire_people


def details(name, **more):
    return {"username": name, "password1": PASSWORD, "password2": PASSWORD, **more}


def join(link, name, **more):
    client = Client()
    opened = client.get(link)
    return client.post(opened.url, details(name, **more)) if opened.status_code == 302 else opened


def invite(people, **data):
    return client_for(people.administrator).post("/people/", {"roles": ["Editor"], **data})


def at_once(*calls):
    start = threading.Barrier(len(calls))

    def run(call):
        start.wait()
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def test_the_setup_link_makes_one_administrator(db, client):
    earlier, path = setup_path(), setup_path()
    assert [client.get(wrong).status_code for wrong in ("/setup/", "/setup/?key=", path[:-1])] == [404] * 3
    assert client.get(path).url == "/setup/", "the key leaves the address bar, and so every Referer"
    assert client.post("/setup/", details("first", password2="different")).status_code == 200
    assert client.post("/setup/", details("first")).url == "/"
    assert get_user(client).is_superuser
    assert setup_path() is None
    assert [join(link, "second").status_code for link in (path, earlier)] == [404, 404]


def test_of_those_who_race_for_the_first_account_one_wins(transactional_db):
    links = [setup_path()] * 2 + [setup_path(), setup_path()]
    at_once(*(lambda n=n, link=link: Client().post(link, details(f"p{n}")) for n, link in enumerate(links)))
    assert User.objects.count() == 1


def test_an_invitation_gives_its_roles_once(people, settings, mailoutbox):
    settings.EMAIL_URL, settings.PROOFDESK_URL = "smtp://mail.example.org", "http://testserver:8443"
    url = invite(people, email="new@example.org", roles=["Reporter", "Auditor"]).context["url"]
    assert url.startswith("http://testserver:8443/join/")
    assert url in mailoutbox[0].body
    assert join(url.replace("/join/", "/setup/"), "newcomer").status_code == 404
    assert join(url, "newcomer", is_superuser="on").status_code == 302
    assert roles_held(User.objects.get(username="newcomer")) == ["Reporter", "Auditor"]
    assert join(url, "another").status_code == 404


@pytest.mark.parametrize(
    "taken", [{"name": "EDITOR"}, {"name": "editor@example.com"}, {"email": "Editor@example.com"}]
)
def test_a_taken_name_is_refused_and_the_link_still_works(people, taken):
    url = invite(people).context["url"]
    assert b"already an account" in join(url, **{"name": "newcomer", **taken}).content
    assert join(url, "newcomer").status_code == 302


def test_invitations_run_out_are_withdrawn_and_are_replaced(people):
    expired = invite(people).context
    Link.objects.update(expires_at=timezone.now())
    withdrawn, replaced = invite(people).context, invite(people, email="new@example.org").context
    client_for(people.administrator).post(f"/people/invitations/{withdrawn['link'].pk}/withdraw/")
    invite(people, email="NEW@example.org")
    assert [join(dead["url"], "newcomer").status_code for dead in (expired, withdrawn, replaced)] == [404] * 3


def test_when_email_fails_the_link_is_still_shown(people, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = closed.getsockname()
        settings.EMAIL_URL, settings.EMAIL_BACKEND = "smtp://", "django.core.mail.backends.smtp.EmailBackend"
        page = invite(people, email="new@example.org")
    assert b"It was not emailed" in page.content
    assert join(page.context["url"], "newcomer").status_code == 302


def test_deactivating_ends_sessions_and_tokens(people):
    session, key = client_for(people.editor), create_token(people.editor, "script")
    administrator, page = client_for(people.administrator), f"/people/{people.editor.pk}/"
    administrator.post(page, {"action": "deactivate"})
    assert session.get("/account/").status_code == 302
    administrator.post(page, {"action": "reactivate"})
    assert User.objects.get(username="editor").is_active
    assert token_owner(key) is None


@pytest.mark.parametrize("change", [{"action": "deactivate"}, {"action": "roles", "roles": ["Editor"]}])
def test_the_last_administrator_stays(people, change):
    client, own_page = client_for(people.administrator), f"/people/{people.administrator.pk}/"
    url = invite(people, roles=["Administrator"]).context["url"]
    assert b"the last administrator" in client.post(own_page, change, follow=True).content

    client.post(f"/people/{people.editor.pk}/", {"action": "roles", "roles": ["Administrator"]})
    client.post(own_page, change)
    assert list(User.objects.filter(is_superuser=True, is_active=True)) == [people.editor]
    assert join(url, "back-door").status_code == 404, "their invitations go with them"


def test_two_administrators_cannot_remove_each_other(transactional_db):
    people = hire_people()
    User.objects.filter(username="editor").update(is_superuser=True)
    one, other = client_for(people.administrator), client_for(people.editor)
    at_once(
        lambda: one.post(f"/people/{people.editor.pk}/", {"action": "deactivate"}),
        lambda: other.post(f"/people/{people.administrator.pk}/", {"action": "deactivate"}),
    )
    assert User.objects.filter(is_superuser=True, is_active=True).count() == 1


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(people):
    client = client_for(people.reporter)
    page = client.post("/account/", {"action": "token", "label": "nightly script"})
    key, revoke = page.context["key"], f"/account/tokens/{Token.objects.get().pk}/revoke/"
    assert key in page.text
    assert "no-store" in page["Cache-Control"]
    assert key not in client.get("/account/").text
    client_for(people.editor).post(revoke)
    assert token_owner(key) == people.reporter
    client.post(revoke)
    assert token_owner(key) is None


def test_no_secret_is_stored_or_logged(people, caplog):
    caplog.set_level("DEBUG")
    url = invite(people).context["url"]
    join(url, "newcomer")
    join(url, "too-late")
    secrets = [url.partition("key=")[2], create_token(people.editor, "script"), PASSWORD]
    stored = serializers.serialize(
        "json", [*AuditEvent.objects.all(), *Link.objects.all(), *Token.objects.all()]
    )
    assert [secret for secret in secrets if secret in stored + caplog.text] == []
    actions = set(AuditEvent.objects.values_list("action", flat=True))
    assert actions == {"invitation.made", "account.created", "token.created"}

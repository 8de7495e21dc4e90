import csv
import io
import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from common import audit
from common.models import AuditEvent
from editorial.admin.base import admin_url
from editorial.admin.site import site
from editorial.models import Approval, Decision
from research.models import Assignment, Snapshot
from tests.support.record import client_for, whole_record

MODELS = list(site._registry)
WITH_CONTENT = [model for model in MODELS if model is not AuditEvent]
SENTENCES = admin_url(Approval, "sentences")


def listed(client, model, **query):
    page = client.get(admin_url(model, "changelist"), query)
    assert page.status_code == 200, (model, query)
    return list(page.context["cl"].result_list)


def pages_of(client, model):
    """The list, and each record's own page."""
    records = [admin_url(model, "change", row.pk) for row in model.objects.all()]
    pages = [client.get(url) for url in [admin_url(model, "changelist"), *records]]
    assert records and {page.status_code for page in pages} == {200}, model
    return "".join(page.text for page in pages)


def follow(client, page, words):
    [href] = [href for href, text in re.findall(r'<a href="([^"]+)">([^<]+)</a>', page.text) if words in text]
    return href, client.get(href)


def test_every_kind_of_record_shows_its_content_and_is_found_by_it(people):
    whole_record(people, "parsnip")
    client = client_for(people.auditor)
    for model in WITH_CONTENT:
        assert "parsnip" in pages_of(client, model), model
        assert listed(client, model, q="PARSNIP"), model
        assert not listed(client, model, q="parsnip turnip"), model


def test_of_a_confidential_assignment_an_auditor_sees_facts_and_no_content(people):
    record = whole_record(people, "parsnip", confidential=True)
    auditor, administrator = client_for(people.auditor), client_for(people.administrator)
    for model in MODELS:
        shown = pages_of(auditor, model)
        assert "parsnip" not in shown and record.snapshot.blob_id not in shown, model
        assert not listed(auditor, model, q="parsnip"), model
        assert listed(auditor, model, assignment=record.assignment.pk), model
    assert listed(auditor, Approval, q="editor") == [record.approval]
    assert auditor.get(SENTENCES, {"q": "parsnip"}).context["found"] == []
    assert b"parsnip" not in b"".join(auditor.get(admin_url(AuditEvent, "export")).streaming_content)
    assert all(listed(administrator, model, q="parsnip") for model in WITH_CONTENT)


def test_a_typed_filter_cannot_ask_about_content(people):
    client = client_for(people.auditor)
    for model in WITH_CONTENT:
        for field in site._registry[model].content_search:
            for lookup in (field, f"{field}__startswith"):
                assert client.get(admin_url(model, "changelist"), {lookup: "p"}).status_code == 400, lookup
    assert client.get(admin_url(Decision, "changelist"), {"by__password__startswith": "m"}).status_code == 400


def test_every_link_leads_somewhere(people):
    whole_record(people)
    client = client_for(people.auditor)
    links = set()
    for model in MODELS:
        own = admin_url(model, "changelist")
        hrefs = re.findall(r'href="(/admin/[^"#]*|\?[^"]*)', pages_of(client, model))
        links |= {unescape(own + href if href.startswith("?") else href) for href in hrefs}
    assert {link for link in links if client.get(link).status_code != 200} == set()


@pytest.mark.parametrize(
    "query",
    [
        "assignment=x",
        "assignment=" + "9" * 30,
        "by__id__exact=" + "9" * 30,
        "q=%00",
        "q=" + "9" * 30,
        "o=99.x",
        "p=9",
    ],
)
def test_a_mangled_address_is_no_crash(people, query):
    client = client_for(people.auditor)
    assert client.get(f"{admin_url(Decision, 'changelist')}?{query}").status_code in (200, 302)
    assert client.get(f"{admin_url(AuditEvent, 'export')}?{query}").status_code in (200, 400)


def test_nothing_can_be_changed_even_by_a_superuser(people):
    whole_record(people)
    client = client_for(people.administrator)
    for model in MODELS:
        records, pk = admin_url(model, "changelist"), model.objects.first().pk
        assert client.post(records, {"action": "delete_selected", "_selected_action": pk}).status_code == 405
        assert client.post(f"{records}{pk}/").status_code == 405
        assert {client.post(records + page).status_code for page in ("add/", f"{pk}/delete/")} <= {404, 405}
    assert client.get("/admin/auth/user/").status_code == 404


def test_query_counts_stay_flat(people):
    client = client_for(people.auditor)

    def counts():
        found = {}
        for url in [*(admin_url(model, "changelist") for model in MODELS), f"{SENTENCES}?q=recordings"]:
            with CaptureQueriesContext(connection) as queries:
                client.get(url)
            found[url] = len(queries)
        return found

    whole_record(people)
    few = counts()
    for number in range(4):
        whole_record(people, f"word{number}", confidential=number == 0)
    assert counts() == few


@pytest.mark.parametrize("footnote", ["", "[^2]", "[2][13]", "²", "2,13"])
def test_from_a_pasted_sentence_to_its_approver_passage_and_snapshot(people, footnote):
    whole_record(people, "turnip")
    record = whole_record(people, "parsnip")
    client = client_for(people.auditor)
    results = client.get(SENTENCES, {"q": f"“Acme deletes “parsnip” recordings in a month.”{footnote}"})
    _, trail = follow(client, results, "Acme deletes")
    assert "<strong>editor</strong>" in trail.text
    assert "We delete &quot;parsnip&quot; recordings within 30 days." in trail.text
    assert "Fair on parsnip" in trail.text
    href, snapshot = follow(client, trail, "See it in snapshot")
    assert href == admin_url(Snapshot, "change", record.snapshot.pk) + "#p2"
    assert 'id="p2"' in snapshot.text


def test_markup_stays_text_and_captured_bytes_are_a_download(people):
    record = whole_record(people, "<i>x")
    client = client_for(people.auditor)
    for model in MODELS:
        assert "<i>" not in pages_of(client, model), model
    download = client.get(admin_url(Snapshot, "bytes", record.snapshot.pk))
    assert download.content == bytes(record.snapshot.blob.body)
    assert download["Content-Type"] == "application/octet-stream"
    assert download["Content-Disposition"].startswith("attachment")
    assert download["X-Content-Type-Options"] == "nosniff"


def test_an_id_finds_its_record(people):
    whole_record(people)
    wanted = whole_record(people).assignment
    assert listed(client_for(people.auditor), Assignment, q=wanted.pk)[0] == wanted


def test_the_csv_follows_the_filters_and_holds_no_formula(people):
    actors = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1", "Élodie"]
    for actor in actors:
        audit.record("token.created", actor, note='a "b",\nc')
    audit.record("token.revoked")
    reply = client_for(people.auditor).get(admin_url(AuditEvent, "export"), {"action": "token.created"})
    rows = list(csv.DictReader(io.StringIO(b"".join(reply.streaming_content).decode("utf-8-sig"))))
    assert [row["actor"] for row in rows] == [f"'{actor}" for actor in actors[:-1]] + ["Élodie"]
    assert rows[1]["previous_hash"] == rows[0]["hash"]
    assert AuditEvent.objects.latest("number").action == "audit.exported"

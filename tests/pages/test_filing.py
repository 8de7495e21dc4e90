"""The forms, filled in as people fill them in."""

import json
from datetime import datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from editorial.models import HeldFile
from research.models import Assignment
from tests.support.desk import person, ready_piece
from tests.support.record import client_for

NEW = "/assignments/new/"
FORM = {"question": "How long are recordings kept?", "urls": "https://example.com/privacy"}


def filed(reporter, path=NEW, **fields):
    reply = client_for(reporter).post(path, FORM | fields)
    assert reply.status_code == 302, reply.context["form"].errors
    return Assignment.objects.latest("pk")


@pytest.mark.parametrize(
    "typed",
    [
        "Acme, Bolt Notes, Cobalt",
        "Acme, Bolt Notes and Cobalt",
        "Acme; Bolt Notes; Cobalt;",
        "Acme\r\n\r\nBolt Notes\r\nCobalt\r\nacme",
        "Companies:\n• Acme\n• Bolt Notes\n• Cobalt",
        "1. Acme\n2) Bolt Notes\n3. Cobalt",
        "Acme\tBolt Notes\tCobalt",
        '["Acme", "Bolt Notes", "Cobalt"]',
    ],
)
def test_subjects_in_any_common_shape(reporter, typed):
    assert filed(reporter, subjects=typed).brief.subjects == ["Acme", "Bolt Notes", "Cobalt"]


@pytest.mark.parametrize(
    "typed",
    [
        "https://example.com/a\nhttps://example.org/b?x=1",
        "https://example.com/a, https://example.org/b?x=1.",
        "- [Acme](https://example.com/a)\n- Bolt: <https://example.org/b?x=1>",
        "example.com/a example.org/b?x=1",
    ],
)
def test_links_in_any_common_shape(reporter, typed):
    assert filed(reporter, urls=typed).source_urls == ["https://example.com/a", "https://example.org/b?x=1"]


@pytest.mark.parametrize("typed", ["1400", "1,400", "1.400", "1 400 words", "about 1400"])
def test_a_length_in_any_spelling(reporter, typed):
    assert filed(reporter, words=typed).brief.words == 1400


@pytest.mark.parametrize("typed", ["2031-03-04T17:00", "2031-03-04 17:00", "4 March 2031 17:00"])
def test_a_deadline_in_any_clear_spelling(reporter, typed):
    assert filed(reporter, deadline=typed).deadline == timezone.make_aware(datetime(2031, 3, 4, 17))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"question": " "}, "required"),
        ({"urls": ""}, "nothing to read"),
        ({"urls": "their privacy page"}, "holds no web address"),
        ({"urls": "ftp://example.com/terms"}, "not a web address"),
        ({"words": "9"}, "between 50 and 6,000"),
        ({"deadline": "03/04/2031"}, "day and month"),
        ({"subjects": "\n".join(f"Firm {n}" for n in range(41))}, "at most 40 subjects"),
    ],
)
def test_bad_input_names_its_cause_and_keeps_the_rest(reporter, fields, cause):
    reply = client_for(reporter).post(NEW, FORM | {"audience": "Parents of teenagers"} | fields)
    assert cause in reply.text and "Parents of teenagers" in reply.text
    assert not Assignment.objects.exists()


def test_files_outlive_an_error_and_a_confidential_one_stays_so(reporter):
    client = client_for(reporter)
    files = {
        "uploads": SimpleUploadedFile("terms.txt", b"We keep recordings."),
        "confidential_files": SimpleUploadedFile("memo.txt", b"We keep them for ever."),
    }
    kept = client.post(NEW, FORM | files | {"words": "long"}).context["form"]["kept"].value()

    assert not filed(person("colleague", "Reporter"), kept=[]).uploads.exists()
    assert client_for(person("other", "Reporter")).post(NEW, FORM | {"kept": kept}).status_code == 200
    uploads = filed(reporter, kept=kept).uploads
    assert dict(uploads.values_list("name", "confidential")) == {"terms.txt": False, "memo.txt": True}
    assert not HeldFile.objects.exists()


def test_a_duplicate_starts_with_the_brief_and_the_files(reporter):
    original = ready_piece(reporter, confidential=True).assignment
    path = f"/assignments/{original.pk}/duplicate/"
    form = client_for(reporter).get(path).context["form"]
    copy = filed(reporter, path, **{field.name: field.value() or "" for field in form})
    assert copy.brief == original.brief and copy.confidential
    assert copy.uploads.get().blob_id == original.uploads.get().blob_id


def test_an_invalid_handoff_is_refused_with_its_faults(reporter):
    handoff = SimpleUploadedFile("handoff.json", json.dumps({"assignment_scope": "Refunds"}).encode())
    reply = client_for(reporter).post("/assignments/import/", {"document": handoff})
    assert "coverage_gaps" in reply.text and "rejected_sources" in reply.text
    assert not Assignment.objects.exists()

"""A records release, from the ZIP to the handoff."""

import pytest

from tests.reading.mail_files import email, zipped
from tests.support.stories import run_story


@pytest.mark.django_db(transaction=True)
def test_a_release_is_cited_file_by_file_with_what_was_left_unread(tmp_path):
    thread = (
        "The council will not renew the lease of the harbour café.\n\n"
        "On 3 Mar 2025, Bo Lindqvist wrote:\n> Thank you for the agenda."
    )
    release = zipped({"mail/reply.eml": bytes(email(thread)), "minutes.doc": b"\xd0\xcf\x11\xe0"})
    question = "Will the council renew the lease of the harbour café?"
    handoff = run_story(tmp_path, question=question, sources={"release.zip": release}).handoff
    [source] = [source for source in handoff["sources"] if "will not renew" in source["excerpt"]]
    assert source["url"].endswith("release.zip/mail/reply.eml")
    assert (source["title"], source["published"]) == ("The lease", "2025-03-04")
    assert "Ines Caraval" in (source.get("speaker"), source.get("publisher"))
    assert {entry["url"].rpartition("/")[2]: entry["read"] for entry in handoff["coverage"]} == {
        "reply.eml": "whole",
        "minutes.doc": "none",
    }

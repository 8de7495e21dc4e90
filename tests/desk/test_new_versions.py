"""A checked article comes back as a new file, while the desk has been at work on it."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from editorial.actions.decisions import Ruling, decide
from editorial.actions.edits import edit_sentence
from editorial.authorship import persons_sentences
from editorial.revisions import fresh_piece
from tests.desk.story import CORVID_PAGE, filed, research_order
from tests.support.desk import open_findings, settle
from writing.importing import draft_from_text

TRUE = "Corvid says it deletes recordings within 14 days after a user closes their account."
LISBON = "The mayor of Lisbon opened 12 new libraries in 2019."
PORTO = "Porto closed three of its swimming pools in 2020."


def article(*paragraphs):
    return "\n\n".join(["# Leaving Corvid", *paragraphs])


@pytest.fixture
def piece(site, reporter, client):
    client.force_login(reporter)
    draft = draft_from_text(article(LISBON, PORTO))
    return settle(
        filed(research_order(site, mode="check", draft=draft, urls=[site.url(CORVID_PAGE)]), reporter)
    )


def upload(client, piece, body, name="article.md"):
    return client.post(reverse("whole-text", args=[piece.pk]), {"file": SimpleUploadedFile(name, body)})


def texts(piece):
    return [sentence.text for sentence in fresh_piece(piece.pk).current.draft.sentences[1:]]


def test_new_sentences_get_their_passages_and_the_desk_s_work_stands_through_every_version(
    piece, client, editor
):
    [lisbon] = [finding for finding in open_findings(piece) if finding.sentence_ids == ["s2"]]
    decide(piece, lisbon.key, Ruling("approve", note="Seen for myself."), by=editor)
    edit_sentence(piece, "s3", mended := PORTO.replace("three", "two"), seen=1, by=editor)

    upload(client, piece, article(LISBON, PORTO, TRUE).encode("utf-16"))
    draft = settle(piece).current.draft
    assert texts(piece) == [LISBON, mended, TRUE] and draft.sentences[-1].claim_ids
    assert not {"s2", draft.sentences[-1].id} & {key for f in open_findings(piece) for key in f.sentence_ids}
    assert persons_sentences(fresh_piece(piece.pk)) == set(draft.by_id())

    upload(client, piece, article(PORTO, TRUE).encode())
    assert texts(piece) == [mended, TRUE]


def test_the_word_file_with_the_findings_can_come_back_as_it_is_and_another_format_cannot(piece, client):
    body = client.get(reverse("export", args=[piece.pk]), {"format": "comments"}).content
    assert upload(client, piece, body, "article.docx").status_code == 302
    refused = upload(client, piece, b"%PDF-", "article.pdf")
    assert refused.status_code == 400 and b"is not a Word" in refused.content
    assert fresh_piece(piece.pk).current == piece.current

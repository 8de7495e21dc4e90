"""A confidential upload through a piece's whole life, with a remote model and a search service listening."""

import io
import json
import zipfile

import pytest

from editorial.actions.assignments import add_output, add_source, research_further
from editorial.actions.decisions import Ruling, decide
from editorial.actions.edits import give_feedback, rewrite
from editorial.actions.referrals import refer, send_back
from editorial.filing.orders import Attachment
from editorial.publishing import held_searches
from editorial.publishing.exporting import MEDIA_TYPES, export_handoff, export_piece, export_workspace
from tests.desk.story import (
    BRIEF,
    CORVID_PAGE,
    citing,
    filed,
    handoff_of,
    now,
    playing,
    research_order,
    reword,
    seen,
    text_of,
)
from tests.support.desk import open_findings, settle
from tests.support.site_server import SiteServer
from writing.importing import draft_from_text

SECRET = "After an account is closed, Bolt deletes its recordings from the Zanzibar vault in 83 days."
TELLTALES = ["zanzibar", "83 days", "84 days", "quillfeather"]


def memo(text=SECRET):
    body = f"# Bolt memo by Quillfeather\n\n## Retention\n\n{text}\n".encode()
    return Attachment("quillfeather-memo.md", body, confidential=True, public_name="an internal memo")


@pytest.fixture
def leaks(site, model, settings):
    """Called, it gives the telltale words that the model or the search service has been sent."""
    model.script = playing()
    with SiteServer({"/search": {"results": []}}) as search:
        settings.PROOFDESK_MODEL = "scripted:cloud"
        settings.PROOFDESK_SEARCH, settings.SEARXNG_URL = ["searxng"], search.url("")

        def sent():
            assert model.requests
            heard = json.dumps([[r.body for r in model.requests], [v.query for v in search.requests]])
            return [word for word in TELLTALES if word in heard.lower()]

        sent.searches = search.requests
        yield sent


@pytest.fixture
def leaked_story(site, reporter, leaks):
    order = research_order(site, urls=[site.url(CORVID_PAGE)], attachments=[memo()], web=True)
    piece = settle(filed(order, reporter))
    assert "Zanzibar" in text_of(piece), "the upload is used"
    return piece


def secret_sentence(piece):
    return citing(piece, min(handoff_of(piece).confidential_claim_ids()))


def test_research_writing_and_revising_send_none_of_it(leaked_story, reporter, leaks):
    piece = leaked_story
    assert (leaks(), bool(leaks.searches)) == ([], True)
    for scope in ("sentence", "section", "piece"):
        target = secret_sentence(piece).id
        give_feedback(piece, "Tighten it.", scope=scope, target=target, seen=seen(piece), by=reporter)
        settle(piece)
    rewrite(piece, seen=seen(piece), by=reporter)
    add_output(piece.assignment, BRIEF.model_copy(update={"form": "faq"}), by=reporter)
    research_further(piece.assignment, 1, by=reporter)
    settle(piece)
    assert leaks() == []


def test_sending_its_sentence_or_its_record_to_research_sends_none_of_it(leaked_story, editor, leaks):
    piece, target = leaked_story, secret_sentence(leaked_story)
    reword(piece, target, "Bolt sells recordings from the Zanzibar vault after 84 days.", editor)
    found = next(f for f in open_findings(piece, "unsupported") if target.id in f.sentence_ids)
    decide(piece, found.key, Ruling("research"), by=editor)
    settle(piece)
    for keep in (True, False):
        send_back(piece, target.claim_ids[0], "Is Quillfeather right about Zanzibar?", keep=keep, by=editor)
        settle(piece)
    assert leaks() == []


@pytest.mark.parametrize("how", ["note", "sentence"])
def test_a_paraphrase_waits_for_a_person_who_chooses_its_words(leaked_story, editor, leaks, how):
    piece, secret = leaked_story, handoff_of(leaked_story).confidential_claim_ids()
    public = citing(
        piece, next(key for key in now(piece).current.draft.cited_claim_ids() if key not in secret)
    )
    searched, paraphrase = len(leaks.searches), "Corvid hides recordings in Zanzibar for 84 days."
    if how == "note":
        send_back(piece, public.claim_ids[0], paraphrase, by=editor)
    else:
        refer(
            now(piece),
            now(piece).current,
            "question",
            sentence_ids=[public.id],
            question=paraphrase,
            by=editor,
        )
    settle(piece)
    [held] = held_searches.waiting(piece.assignment)
    assert "zanzibar" in held.query.lower()
    assert (leaks(), len(leaks.searches)) == ([], searched)
    assert b"zanzibar" not in export_handoff(piece.assignment.latest_handoff()).body.lower()

    held_searches.send_search(piece, held.pk, "Corvid recordings abroad", by=editor)
    settle(piece)
    assert {visit.query["q"] for visit in leaks.searches[searched:]} == {"Corvid recordings abroad"}
    assert not held_searches.waiting(piece.assignment)
    research_further(piece.assignment, 1, by=editor)
    settle(piece)
    assert leaks() == []


def test_its_words_in_a_sentence_that_cites_a_public_page_reach_no_model(leaked_story, reporter, leaks):
    piece, secret = leaked_story, handoff_of(leaked_story).confidential_claim_ids()
    public = citing(
        piece, next(key for key in now(piece).current.draft.cited_claim_ids() if key not in secret)
    )
    reword(piece, public, "Corvid too takes recordings from the Zanzibar vault in 83 days.", reporter)
    give_feedback(piece, "Tighten it.", scope="piece", target="", seen=seen(piece), by=reporter)
    settle(piece)
    assert leaks() == []


def test_a_new_version_of_it_sends_none_of_it(leaked_story, reporter, leaks):
    piece = leaked_story
    add_source(piece.assignment, memo(SECRET.replace("83", "84")), new_version=True, by=reporter)
    settle(piece)
    decide(piece, open_findings(piece, "stale")[0].key, Ruling("accept"), by=reporter)
    assert "84 days" in text_of(settle(piece))
    assert leaks() == []


def test_a_second_opinion_is_not_asked_about_it(site, reporter, leaks, settings):
    settings.PROOFDESK_SECOND_OPINION = True
    public = "Corvid says it deletes recordings within 14 days after a user closes their account."
    draft = draft_from_text(f"# Closing accounts\n\n{public}\n\nAccording to an internal memo: “{SECRET}”")
    order = research_order(
        site, mode="check", draft=draft, urls=[site.url(CORVID_PAGE)], attachments=[memo()]
    )
    settle(filed(order, reporter))
    assert leaks() == []


def test_exports_name_it_only_as_the_reporter_chose(leaked_story):
    downloads = [export_piece(now(leaked_story), format, by=None) for format in MEDIA_TYPES]
    assert b"an internal memo" in downloads[0].body
    for download in [*downloads, export_workspace(leaked_story.assignment, by=None)]:
        body = download.body
        if body.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(body)) as archive:
                body = b" ".join(name.encode() + archive.read(name) for name in archive.namelist())
        assert [word for word in TELLTALES if word.encode() in body.lower()] == [], download.name

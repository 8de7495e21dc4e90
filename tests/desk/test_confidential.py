"""A confidential upload through a piece's whole life, with a remote model and a search service listening."""

import io
import json
import zipfile

import pytest
from django.utils import timezone
from reportlab.pdfgen.canvas import Canvas

from common.brief import Brief
from editorial.actions.assignments import add_output, add_source, research_further
from editorial.actions.decisions import Ruling, decide
from editorial.actions.edits import give_feedback, rewrite
from editorial.actions.referrals import refer, send_back
from editorial.fairness.letters import draft_letter
from editorial.filing.orders import Attachment, Order
from editorial.publishing import held_searches
from editorial.publishing.exporting import MEDIA_TYPES, export_handoff, export_piece, export_workspace
from editorial.publishing.releases import unreleased
from tests.desk.story import (
    BRIEF,
    CORVID_PAGE,
    FORTNIGHT,
    citing,
    filed,
    full_handoff,
    handoff_of,
    imported_piece,
    now,
    playing,
    recheck,
    research_order,
    reword,
    seen,
    sentences,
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

        def sent(*, asked=True):
            assert model.requests or not asked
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
    assert leaks(asked=False) == []


def test_exports_name_it_only_as_the_reporter_chose(leaked_story):
    assert b"an internal memo" in export_piece(now(leaked_story), "md", by=None).body
    assert exported(leaked_story) == []


def test_feedback_stays_on_the_desk(leaked_story, reporter, leaks):
    piece = leaked_story
    for words in ("Be kinder, or they will guess it was Quillfeather.", "Find out whether Zanzibar is used."):
        give_feedback(piece, words, seen=seen(piece), by=reporter)
        settle(piece)
        if "kinder" in words:
            assert "not sent to a remote model" in piece.notices.get(topic="writer").text
    assert any("Zanzibar" in sentence.question for sentence in sentences(piece))
    assert (leaks(), exported(piece)) == ([], [])


def test_a_paraphrase_under_a_public_citation_waits_for_a_release(leaked_story, reporter, leaks, settings):
    settings.PROOFDESK_SECOND_OPINION = True
    piece, secret = leaked_story, handoff_of(leaked_story).confidential_claim_ids()
    public = citing(piece, min(set(now(piece).current.draft.cited_claim_ids()) - secret))
    reword(piece, public, "Corvid hides its recordings away in Zanzibar.", reporter)
    piece = reword(piece, sentences(piece)[0], "What Quillfeather knew", reporter)
    letter = draft_letter(piece, piece.current, "Corvid", sentences(piece), timezone.now(), reporter)
    assert (leaks(), exported(piece), "Zanzibar" in letter) == ([], [], False)

    piece = reword(piece, public, f"According to Corvid: “{FORTNIGHT}”", reporter)
    assert public.id not in {sentence.id for sentence in unreleased(piece, piece.current)}


def test_a_checked_article_gives_nothing_away_by_its_question(site, reporter, leaks):
    first = "Corvid hides recordings in Zanzibar after an account is closed."
    draft = draft_from_text(f"{first}\n\nAccording to Corvid: “{FORTNIGHT}”")
    urls = [site.url(CORVID_PAGE)]
    order = Order(Brief(question=first), urls=urls, attachments=[memo()], mode="check", draft=draft)
    piece = settle(filed(order, reporter))
    assert [sentence.text for sentence in unreleased(piece, piece.current)] == [first]
    research_further(piece.assignment, 1, by=reporter)
    assert (exported(settle(piece)), leaks(asked=False)) == ([], [])


def test_an_imported_web_page_stays_confidential_when_it_changes(site, reporter, leaks):
    site.pages["/quillfeather.md"] = f"# Bolt memo\n\n## Retention\n\n{SECRET}\n"
    handoff = full_handoff(site)
    handoff["claims"][3] |= {"claim_text": SECRET, "subject": "Bolt"}
    handoff["sources"][4] |= {"url": site.url("/quillfeather.md"), "excerpt": SECRET, "confidential": True}
    piece = imported_piece(site, reporter, handoff)
    site.pages["/quillfeather.md"] = site.pages["/quillfeather.md"].replace("83", "84")
    recheck(piece, reporter)
    research_further(piece.assignment, 1, by=reporter)
    piece = settle(piece)
    assert any("84 days" in source.excerpt for source in handoff_of(piece).sources)
    assert (leaks(), exported(piece)) == ([], [])


def test_what_the_reader_noticed_in_it_stays_out_of_the_workspace(site, reporter):
    page = Canvas(body := io.BytesIO())
    page.drawString(40, 700, SECRET)
    page.textAnnotation("Only Quillfeather has this copy.", Rect=(40, 640, 60, 660))
    page.save()
    attachments = [Attachment("memo.pdf", body.getvalue(), confidential=True)]
    piece = settle(filed(research_order(site, urls=[], attachments=attachments), reporter))
    assert "Quillfeather" in " ".join(piece.assignment.latest_workspace().workspace.notices)
    assert exported(piece) == []


def exported(piece):
    """The telltale words that any download holds."""
    piece = now(piece)
    downloads = [export_piece(piece, format, by=None) for format in MEDIA_TYPES]
    downloads += [export_workspace(piece.assignment, by=None), export_handoff(piece.current.handoff_version)]
    files = {download.name: download.body for download in downloads}
    for name, body in list(files.items()):
        if body.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(files.pop(name))) as archive:
                files |= {f"{name}/{part}": archive.read(part) for part in archive.namelist()}
    texts = {name: (name + body.decode(errors="replace")).lower() for name, body in files.items()}
    return [(name, word) for name, text in texts.items() for word in TELLTALES if word in text]

"""The whole pipeline under the model engine, through the real client, with a model that cannot be trusted."""

import json
import re

import pytest

from common.errors import ProofdeskError
from editorial.actions.approval import request_approval
from editorial.publishing.exporting import write_files
from tests.desk.story import PAGES, filed, handoff_of, now, playing, research_order, seen, sentences
from tests.support import scripted_researcher as researcher
from tests.support import scripted_writer as writer
from tests.support.desk import open_findings, settle

BY_RESEARCHER = ["Ministry of Clouds", "invented.example", "4,321", "nothing at all", "D99"]
BY_WRITER = ["$48 million", "highest bidder", "made-up.example", "opened an inquiry"]


def test_no_invention_reaches_an_excerpt_or_a_draft_without_a_finding(
    site, model, reporter, editor, tmp_path
):
    def truth_among_inventions(request):
        reply = researcher.inventive(request)
        if "claims" in reply:
            reply["claims"][:0] = researcher.competent(request)["claims"]
        return reply

    model.script = playing(truth_among_inventions, writer.inventing)
    piece = settle(filed(research_order(site), reporter))
    replies = json.dumps([model.script(request) for request in model.requests])
    assert all(words in replies for words in [*BY_RESEARCHER, *BY_WRITER, writer.INVENTED_ID])

    handoff, pages = handoff_of(piece), {site.url(path): text for path, text in PAGES.items()}
    assert {claim.subject for claim in handoff.claims} == {"Acme", "Bolt", "Corvid"}
    assert all(source.excerpt in pages[source.url] for source in handoff.sources)
    assert [words for words in BY_RESEARCHER if words in handoff.model_dump_json()] == []

    flagged = {key for found in open_findings(piece, "unsupported") for key in found.sentence_ids}
    for words in BY_WRITER:
        holding = {sentence.id for sentence in sentences(piece) if words in sentence.text}
        assert holding, f"“{words}” is shown to the editor, not dropped"
        assert holding <= flagged
    dangling = {s.id for s in sentences(piece) if set(s.claim_ids) - set(handoff.claims_by_id())}
    assert dangling <= flagged
    assert any(s.claim_ids and s.id not in flagged for s in sentences(piece)), "what is true passes"

    write_files(now(piece), tmp_path)
    footnotes = [line for line in (tmp_path / "draft.md").read_text().splitlines() if line.startswith("[^")]
    assert footnotes
    assert set(re.findall(r"https?://([^/\s]+)", " ".join(footnotes))) == {site.host}
    with pytest.raises(ProofdeskError, match="still open"):
        request_approval(piece, seen=seen(piece), by=editor)


def test_a_fact_that_the_researcher_pins_on_a_real_passage_is_flagged_wherever_it_is_told(
    site, model, reporter
):
    def believing(request):
        """Tells each record's claim, where the competent writer would quote its passage."""
        if request.schema_name != "WholePiece":
            return writer.inventing(request)
        records = json.loads(request.user)["records"]
        told = [writer.worded(f"According to its terms, {r['claim']}", [r["id"]]) for r in records]
        section = {"heading": "", "outline_point": None, "paragraphs": [{"sentences": told}]}
        return writer.competent(request) | {"sections": [section], "cells": []}

    model.script = playing(researcher.inventive, believing)
    piece = settle(filed(research_order(site), reporter))
    assert all("zeppelin" not in source.model_dump_json() for source in handoff_of(piece).sources)
    telling = {sentence.id for sentence in sentences(piece) if "zeppelin" in sentence.text}
    assert len(telling) >= 3
    assert telling <= {key for found in open_findings(piece, "unsupported") for key in found.sentence_ids}
    assert [words for words in BY_RESEARCHER if words in piece.current.draft_json] == []


def test_the_writer_starts_afresh_and_is_shown_no_research_notes(site, model, reporter):
    def noting(request):
        reply = researcher.competent(request)
        notes = {"plan", "question", "learned", "next_step"} & set(reply)
        return reply | {field: f"PRIVATE-NOTE on the {field}." for field in notes}

    model.script = playing(noting)
    piece = settle(filed(research_order(site), reporter))
    assert "PRIVATE-NOTE" in piece.assignment.latest_workspace().workspace.model_dump_json()

    writing = [request for request in model.requests if writer.is_for_writing(request)]
    research_prompts = {request.system for request in model.requests if request not in writing}
    assert {"WholePiece"} <= {request.schema_name for request in writing}
    for request in writing:
        assert [message["role"] for message in request.messages] == ["system", "user"]
        assert request.system not in research_prompts
        assert "tools" not in request.body
        assert "PRIVATE-NOTE" not in json.dumps(request.body)
        assert "refunds unused months" not in request.user, "a passage that was read, but not handed over"

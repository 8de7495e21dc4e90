import json
from datetime import UTC, date, datetime

import pytest

from common.errors import ProofdeskError
from research.handoff import Conflict, Coverage, GapSearch, RejectedSource
from tests.support import scripted_writer as scripts
from tests.support.chat_server import Reply
from tests.support.scripted_writer import competent, worded
from tests.writing.gyms import BRIEF, citing, gyms, plenty, secret_record, text_of, with_records
from writing.checks import check_draft
from writing.draft import MARKER, NOT_ESTABLISHED
from writing.layout import Line
from writing.model.prose import prose_faults
from writing.model.replies import Worded, lines_from
from writing.patches import changes
from writing.tables import tables_in
from writing.writer import write_draft


def asked(server, schema):
    return [json.loads(request.user) for request in server.requests if request.schema_name == schema]


def everything_sent(server):
    return json.dumps([request.body for request in server.requests], ensure_ascii=False)


def flagged(draft, handoff):
    findings = check_draft(draft, handoff, BRIEF)
    return {id for finding in findings if finding.kind == "unsupported" for id in finding.sentence_ids}


def paragraphs_of(reply):
    return [paragraph for section in scripts.sections_of(reply) for paragraph in section["paragraphs"]]


def saying(claim_id, *sentences):
    """The competent writer, but with these sentences for one claim."""

    def script(request):
        reply = competent(request)
        for paragraph in paragraphs_of(reply):
            if paragraph["sentences"][0]["claim_ids"] == [claim_id]:
                paragraph["sentences"] = list(sentences)
        return reply

    return script


def test_in_a_small_window_each_section_sees_what_is_already_written(model):
    chat, server = model(competent, window=4096)
    [draft] = write_draft(BRIEF, gyms(), chat=chat)
    assert server.requests[0].schema_name == "Outline"
    later = [material for material in asked(server, "SectionText") if "faults" not in material][1:]
    assert later and all(material["written"][-30:] in text_of(draft) for material in later)


def test_one_call_sees_the_whole_handoff_and_writes_the_text_and_the_table(model):
    chat, server = model(competent)
    brief = BRIEF.model_copy(update={"audience": "Gym members", "tone": "Plain", "style_notes": "No puns."})
    [draft] = write_draft(brief, gyms(), chat=chat)
    [request] = server.requests
    material = json.loads(request.user)
    assert {record["id"] for record in material["records"]} >= set(draft.cited_claim_ids())
    assert {"Gym members", "Plain", "No puns."} <= set(material["brief"].values())
    assert material["cells"] and material["closing"]
    assert not flagged(draft, gyms())
    [[_, *rows]] = tables_in(draft)
    assert all(cell.claim_ids or cell.text == NOT_ESTABLISHED for row in rows for cell in row[1:])


def test_the_writer_s_requests_hold_no_research_notes(model):
    handoff = gyms()
    notes = {
        "searches": [
            GapSearch(
                gap=handoff.coverage_gaps[0], queries=["NOTE-query"], rejected_urls=["https://NOTE.example"]
            )
        ],
        "rejected_sources": [
            RejectedSource(url="https://NOTE.example", reason="NOTE outdated", related_claim_ids=["C-01"])
        ],
        "conflicts": [Conflict(claim_ids=["C-05", "C-07"], reason="NOTE to self")],
    }
    chat, server = model(scripts.inventing)
    write_draft(BRIEF, handoff.model_copy(update=notes), chat=chat)
    assert asked(server, "Repairs") and "Prepaid fees are never refunded" in everything_sent(server)
    assert "NOTE" not in everything_sent(server)
    assert all(len(request.messages) == 2 and "tools" not in request.body for request in server.requests)


def test_nothing_invented_reaches_the_draft_without_a_finding(model):
    chat, _ = model(scripts.inventing)
    draft = write_draft(BRIEF, gyms(), chat=chat)[-1]
    texts = (scripts.INVENTED_FACT, scripts.INVENTED_QUOTE, scripts.INVENTED_URL)
    invented = [s for s in draft.sentences if s.text in texts or scripts.INVENTED_ID in s.claim_ids]
    assert len(invented) >= 12
    assert {sentence.id for sentence in invented} <= flagged(draft, gyms())


@pytest.mark.parametrize("window", [4096, 128_000])
def test_it_lands_within_the_length_in_any_window(model, window):
    chat, _ = model(competent, window=window)
    brief = BRIEF.model_copy(update={"words": 1100, "subjects": []})
    draft = write_draft(brief, plenty(), chat=chat)[-1]
    assert abs(draft.word_count - 1100) <= 165
    assert not any("words of the" in note for note in draft.notes)


def test_a_writer_that_runs_long_is_given_fewer_claims(model):
    def wordy(request):
        reply = competent(request)
        for paragraph in paragraphs_of(reply):
            paragraph["sentences"].append(worded(f"{'More is needed here ' * 7}{MARKER}"))
        return reply

    brief = BRIEF.model_copy(update={"words": 1100, "subjects": []})
    written = write_draft(brief, plenty(), chat=model(wordy, window=4096)[0])[0]
    assert abs(written.word_count - 1100) <= 165


def test_thin_evidence_is_not_stretched(model):
    chat, server = model(competent)
    [draft] = write_draft(BRIEF.model_copy(update={"words": 2500}), gyms(), chat=chat)
    assert any("too thin" in note for note in draft.notes)
    assert len(asked(server, "WholePiece")) == 1


@pytest.mark.parametrize(("window", "shape"), [(4096, "SectionText"), (128_000, "WholePiece")])
def test_notes_are_written_again_with_the_attempt_in_view(model, window, shape):
    chat, server = model(scripts.clipped_at_first, window=window)
    [draft] = write_draft(BRIEF, gyms(), chat=chat)
    assert "see policy" not in text_of(draft)
    retries = [material for material in asked(server, shape) if "like notes" in str(material.get("faults"))]
    assert retries and all("see policy" in str(material["attempt"]) for material in retries)


def test_prose_faults_are_told_apart():
    fine = Line("Anvil says that it will refund unused prepaid fees within a month.", ["C-01"])
    assert prose_faults([fine], [], 15) == []
    assert "clipped" in prose_faults([fine], [], 100)[0]
    assert "clipped" in prose_faults([Line("Anvil says that it will refund unused fees within")], [], 10)[0]
    assert "repeated" in prose_faults([fine], [fine], 15)[0]
    assert prose_faults([fine], [Line(fine.text, ["C-02"])], 15) == []


def test_a_failing_sentence_gets_one_repair_which_is_kept_as_a_second_draft(model):
    overstated = worded("Birch’s terms say it will refund prepaid fees.", ["C-07"])
    chat, server = model(saying("C-07", overstated))
    written, repaired = write_draft(BRIEF, gyms(), chat=chat)
    assert [change.before.text for change in changes(written, repaired)] == [overstated["text"]]
    [material] = asked(server, "Repairs")
    assert all(
        sentence.text in json.dumps(material["draft"], ensure_ascii=False) for sentence in written.sentences
    )
    assert not flagged(repaired, gyms())


def test_a_repair_cannot_hide_a_failing_sentence_in_vaguer_words(model):
    write = saying("C-07", worded("Birch’s terms say it refunds within 3 days.", ["C-07"]))

    def script(request):
        if request.schema_name != "Repairs":
            return write(request)
        return scripts.repairs(json.loads(request.user), lambda _: [worded("There is more to the story.")])

    chat, _ = model(script)
    [draft] = write_draft(BRIEF, gyms(), chat=chat)
    assert flagged(draft, gyms()) == {citing(draft, "C-07")[0].id}


@pytest.mark.parametrize(
    ("headline", "is_repaired"),
    [("Birch will refund prepaid fees", False), ("Birch refunds in 987 days", True)],
)
def test_only_an_exact_fault_sends_a_headline_for_repair(model, headline, is_repaired):
    def script(request):
        reply = competent(request)
        return (
            reply | {"headline": headline, "headline_claim_ids": ["C-07"]} if "headline" in reply else reply
        )

    chat, server = model(script)
    draft = write_draft(BRIEF, gyms(), chat=chat)[-1]
    assert bool(asked(server, "Repairs")) is is_repaired
    assert draft.headline == headline and "s1" in flagged(draft, gyms())


def test_a_doubt_that_the_checker_clears_is_not_repaired(model):
    write = saying("C-07", worded("Birch’s terms say it will refund prepaid fees.", ["C-07"]))

    def script(request):
        if request.schema_name != "Opinions":
            return write(request)
        return scripts.opinions(json.loads(request.user), scripts.qualified(lambda item: True))

    chat, server = model(script)
    assert len(write_draft(BRIEF, gyms(), chat=chat)) == 1
    assert asked(server, "Opinions") and not asked(server, "Repairs")


def test_a_news_story_is_asked_for_and_has_no_headings_or_table(model):
    chat, server = model(competent)
    draft = write_draft(BRIEF.model_copy(update={"form": "news"}), gyms(), chat=chat)[-1]
    assert "lede" in asked(server, "WholePiece")[0]["brief"]["form"]
    assert not tables_in(draft) and "Anvil" not in [sentence.text for sentence in draft.sentences]


def test_the_writer_is_told_who_speaks_when_and_of_what(model):
    handoff = gyms()
    details = {"speaker": "Ada Quill", "speaker_role": "head of billing", "scope": "the northern clubs"}
    details |= {"published": date(2019, 5, 1), "retrieved_at": datetime(2026, 1, 1, tzinfo=UTC)}
    sources = [handoff.sources[0].model_copy(update=details), *handoff.sources[1:]]
    coverage = [
        Coverage(url="upload:a", title="Annual report", read="part", detail="Page 9 is a picture."),
        Coverage(url="upload:b", title="Leaked minutes", read="none", confidential=True),
    ]
    chat, server = model(competent)
    write_draft(BRIEF, handoff.model_copy(update={"sources": sources, "coverage": coverage}), chat=chat)
    material = asked(server, "WholePiece")[0]
    [passage] = material["records"][0]["passages"]
    assert {"Ada Quill", "head of billing", "the northern clubs", "2019-05-01"} <= set(passage.values())
    assert passage["old"] and material["not_read_whole"][0]["why"] == "Page 9 is a picture."
    assert "Leaked" not in everything_sent(server)


def test_code_adds_the_side_of_a_conflict_that_the_model_left_out(model):
    chat, _ = model(saying("C-07"))
    [draft] = write_draft(BRIEF, gyms(), chat=chat)
    [one], [other] = citing(draft, "C-05"), citing(draft, "C-07")
    assert draft.sentences.index(other) == draft.sentences.index(one) + 1


def test_an_outline_point_without_evidence_becomes_a_marker_with_a_question(model):
    chat, _ = model(competent)
    [draft] = write_draft(
        BRIEF.model_copy(update={"outline": ["Have regulators fined any gym?"]}), gyms(), chat=chat
    )
    assert [s.question for s in draft.sentences if MARKER in s.text] == ["Have regulators fined any gym?"]


def test_a_packed_reply_is_split_but_a_quotation_and_a_marker_are_not():
    text = "**Anvil** says so [C-02]. It adds: “One thing. And another.” "
    text += "The sum is unknown. [evidence needed] Next."
    lines = lines_from([Worded(text=text, claim_ids=["C-77"], question="How much?")], gyms())
    assert [(line.text, line.question) for line in lines] == [
        ("Anvil says so.", ""),
        ("It adds: “One thing. And another.”", ""),
        (f"The sum is unknown. {MARKER}", "How much?"),
        ("Next.", ""),
    ]
    assert lines[0].claim_ids == ["C-77", "C-02"]


def test_a_model_cannot_declare_a_gap_that_research_did_not_record():
    text = "The documents reviewed do not establish whether Anvil refunds fees."
    assert MARKER in lines_from([Worded(text=text, claim_ids=[], question="")], gyms())[0].text


@pytest.mark.parametrize("remote", [True, False])
def test_a_confidential_claim_is_reported_but_never_sent_to_a_remote_model(model, remote):
    chat, server = model(scripts.inventing, remote=remote)
    draft = write_draft(BRIEF, with_records(gyms(), secret_record()), chat=chat)[-1]
    assert "an internal memo" in citing(draft, "C-20")[0].text.lower()
    assert ("stall every refund" in everything_sent(server)) is not remote
    assert "okafor" not in everything_sent(server).lower()


def test_style_notes_too_long_for_the_window_are_named_as_the_cause(model):
    chat, _ = model(competent, window=4096)
    with pytest.raises(ProofdeskError, match="style notes"):
        write_draft(BRIEF.model_copy(update={"style_notes": "Be brief. " * 3000}), gyms(), chat=chat)


def test_if_a_content_filter_refuses_the_piece_code_words_it_and_says_why(model):
    chat, _ = model(lambda request: Reply(status=400, error={"code": "content_filter"}))
    [draft] = write_draft(BRIEF, gyms(), chat=chat)
    assert draft.cited_claim_ids() and "content filter" in draft.notes[0]

import json

import pytest

from common.errors import ProofdeskError
from tests.support import scripted_writer as scripts
from tests.writing.gyms import (
    BRIEF,
    REFUNDS,
    citing,
    gyms,
    local_draft,
    plenty,
    record,
    secret_record,
    text_of,
    with_records,
)
from writing.draft import MARKER
from writing.evidence import Evidence
from writing.feedback import may_drop
from writing.patches import PatchRefused, changes, edit
from writing.reviser import Feedback, revise

DRAFT = local_draft()
HANDOFF = with_records(
    gyms(), record(12, "Cobalt", REFUNDS, "Joining fees are refunded to students in their first week.")
)


def on(claim_id):
    return citing(DRAFT, claim_id)[0].id


def revised(text, scope="piece", target=None, *, chat=None, draft=DRAFT, handoff=HANDOFF):
    return revise(draft, handoff, BRIEF, Feedback(text, scope, target), chat=chat)


def headings(draft):
    return [sentence.text for sentence in draft.sentences if sentence.role == "heading"][1:4]


@pytest.mark.parametrize("window", [4096, 128_000])
def test_ten_rounds_with_a_reviser_that_tries_to_rewrite_everything(model, window):
    chat, _ = model(scripts.rewriting_everything, window=window)
    rounds = [
        (Feedback("Make this plainer.", "sentence", on("C-02")), {on("C-02")}, "According to Anvil’s terms"),
        (Feedback('Replace "Charges for lockers" with "Charges for Lockers"'), {on("C-04")}, "for Lockers"),
        (Feedback("Add C-12 here.", "sentence", on("C-10")), set(), "students"),
        (Feedback("Move Anvil after Birch."), set(), ""),
        (Feedback("Find out whether it is paid in cash.", "sentence", on("C-01")), set(), MARKER),
        (
            Feedback('Replace "Taken together" with "Read together"', "section", on("C-11")),
            {on("C-11")},
            "Read together",
        ),
        (Feedback('Cut the sentence on "personal training".'), {on("C-10")}, ""),
        (Feedback("Smooth this.", "sentence", on("C-07")), {on("C-07")}, "According to Birch’s terms"),
        (Feedback('Replace "gyms do" with "health clubs do" in the headline.'), {"s1"}, "health clubs"),
        (Feedback("Move Cobalt after Birch."), set(), ""),
    ]
    draft = DRAFT
    for feedback, targeted, landed in rounds:
        result = revise(draft, HANDOFF, BRIEF, feedback, chat=chat)
        assert all(result.draft.by_id()[s.id] == s for s in draft.sentences if s.id not in targeted)
        assert all(result.draft.by_id().get(id) != draft.by_id()[id] for id in targeted)
        assert landed in text_of(result.draft) and "refused" in result.note
        draft = result.draft
    assert scripts.VANDALISED not in text_of(draft)
    assert headings(draft) == ["Birch", "Cobalt", "Anvil"]
    assert set(draft.cited_claim_ids()) == set(DRAFT.cited_claim_ids()) - {"C-10"} | {"C-12"}


def test_a_reviser_cannot_claim_the_whole_piece_as_its_region(model):
    chat, server = model(scripts.claiming_everything)
    with pytest.raises(PatchRefused, match="whole rewrite"):
        revised("Make it livelier.", chat=chat)
    assert [request.schema_name for request in server.requests] == ["Location"]


def test_feedback_that_names_a_place_reaches_no_further(model):
    chat, _ = model(scripts.claiming_everything)
    result = revised("The headline is dull.", chat=chat)
    assert [change.after.role for change in changes(DRAFT, result.draft)] == ["headline"]


def test_a_patch_that_drops_a_citation_unasked_is_refused(model):
    chat, server = model(scripts.dropping_citations)
    with pytest.raises(PatchRefused, match="drop the citation of C-02"):
        revised("Lose the jargon.", "sentence", on("C-02"), chat=chat)
    assert "drop the citation" in server.requests[-1].messages[-1]["content"]


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("Cut this.", True),
        ("Please remove the last sentence", True),
        ("Drop Anvil.", True),
        ("Take it out, it adds nothing", True),
        ("The citation is wrong", True),
        ("Cite C-04 instead", True),
        ("Cut the jargon.", False),
        ("Cut this sentence down to 20 words", False),
        ("Remove the word “very” from this sentence", False),
        ("Shorten it, but don't drop any citations.", False),
        ("Tighten without removing claims", False),
        ("Make it punchier", False),
    ],
)
def test_only_feedback_that_asks_for_it_lets_a_citation_go(text, allowed):
    assert bool(may_drop(Feedback(text), citing(DRAFT, "C-02"), Evidence(HANDOFF))) is allowed


@pytest.mark.parametrize("by_model", [False, True])
def test_feedback_that_needs_new_facts_goes_to_research(model, by_model):
    chat = model(scripts.competent)[0] if by_model else None
    result = revised("Add what regulators think of this.", "section", on("C-05"), chat=chat)
    [(id, question)] = result.research_questions
    assert MARKER in result.draft.by_id()[id].text and "regulators" in question
    assert [change.kind for change in changes(DRAFT, result.draft)] == ["added"]


def test_confidential_sentences_never_go_to_a_remote_reviser(model):
    chat, server = model(scripts.competent, remote=True)
    handoff = with_records(gyms(), secret_record())
    draft = local_draft(handoff)
    secret = citing(draft, "C-20")[0]
    for scope, target in (("piece", None), ("section", secret.id), ("sentence", citing(draft, "C-06")[0].id)):
        result = revised(
            "Smooth the wording on Birch.", scope, target, chat=chat, draft=draft, handoff=handoff
        )
        assert secret in result.draft.sentences
    assert "stall" not in json.dumps([request.body for request in server.requests])
    with pytest.raises(ProofdeskError, match="confidential source"):
        revised("Make it sing.", "sentence", secret.id, chat=chat, draft=draft, handoff=handoff)
    with pytest.raises(ProofdeskError, match="Say what research"):
        revised("Confirm this.", "sentence", secret.id, chat=chat, draft=draft, handoff=handoff)


@pytest.mark.parametrize(
    ("feedback", "gone"),
    [
        (("Cut this.", "sentence", on("C-02")), {"C-02"}),
        (("Please delete the sentence about personal training",), {"C-10"}),
        (('Remove the line "Late charges are waived"',), {"C-08"}),
        (("Cut the sentence on lockers", "section", on("C-01")), {"C-04"}),
        (("Cut the Cobalt section",), {"C-09", "C-10"}),
        (("Cut this section", "section", on("C-09")), {"C-09", "C-10"}),
    ],
)
def test_without_a_model_it_cuts_what_is_named(feedback, gone):
    draft = revised(*feedback).draft
    assert {key for key in DRAFT.cited_claim_ids() if not citing(draft, key)} == gone


def test_without_a_model_it_does_not_guess_between_sentences():
    with pytest.raises(ProofdeskError, match="could mean"):
        revised("Cut the sentence about charges")


def test_without_a_model_it_shortens_by_the_least_important_passages():
    long = local_draft(plenty(), words=1200)
    draft = revised("Shorten to 600 words", draft=long, handoff=plenty()).draft
    assert 550 <= draft.word_count <= 600
    assert {change.kind for change in changes(long, draft)} == {"removed"}
    assert all(citing(draft, key) for key in ("C-01", "C-14", "C-27"))


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("Move Cobalt before Anvil", ["Cobalt", "Anvil", "Birch"]),
        ("Put the Birch section first.", ["Birch", "Anvil", "Cobalt"]),
        ("move Anvil to the end", ["Birch", "Cobalt", "Anvil"]),
    ],
)
def test_without_a_model_it_moves_sections(text, order):
    assert headings(revised(text).draft) == order


def test_without_a_model_a_sentence_moves_with_its_limitation():
    draft = revised("Move this to the top", "sentence", on("C-08")).draft
    birch = next(section for section in draft.sections() if section[0].text == "Birch")
    assert birch[1:3] == [draft.by_id()[sentence.id] for sentence in citing(DRAFT, "C-08")]


def test_without_a_model_it_adds_an_unused_claim_to_its_subject_s_section():
    result = revised("Add a point about joining fees for students")
    cobalt = next(section for section in result.draft.sections() if section[0].text == "Cobalt")
    assert cobalt[-1].claim_ids == ["C-12"] and not result.research_questions


@pytest.mark.parametrize("text", ["Cite C-06 instead", "Fix the citation."])
def test_without_a_model_it_fixes_a_citation(text):
    miscited = edit(DRAFT, on("C-06"), DRAFT.by_id()[on("C-06")].text, ["C-01"])
    assert revised(text, "sentence", on("C-06"), draft=miscited).draft == DRAFT


def test_without_a_model_it_replaces_words_outside_quotations_only():
    assert "health clubs" in revised('Replace "gyms" with "health clubs"').draft.headline
    with pytest.raises(ProofdeskError, match="outside quotations"):
        revised('Replace "lockers" with "cupboards"')


@pytest.mark.parametrize(
    ("feedback", "cause"),
    [
        (("Make it sing.",), "No model is set.*cut.*shorten.*move"),
        ((" ",), "empty"),
        (("x" * 5000,), "at most"),
        (("Cut this", "sentence", "s999"), "no sentence s999"),
        (("Cut this", "section"), "Choose the section"),
        (("Cite C-77 instead", "sentence", on("C-06")), "no claim C-77"),
    ],
)
def test_feedback_that_cannot_be_followed_says_why(feedback, cause):
    with pytest.raises(ProofdeskError, match=cause):
        revised(*feedback)


def test_the_reviser_sees_the_whole_draft_and_may_cut_what_is_cited_elsewhere(model):
    def cutting(request):
        [sentence] = json.loads(request.user)["sentences"]
        return {"operations": [scripts.step("delete", id=sentence["id"])], "note": "It was said twice."}

    chat, server = model(cutting)
    twice = edit(DRAFT, on("C-04"), DRAFT.by_id()[on("C-02")].text, ["C-02"])
    result = revised("This repeats an earlier point.", "sentence", on("C-04"), chat=chat, draft=twice)
    assert [(change.kind, change.id) for change in changes(twice, result.draft)] == [("removed", on("C-04"))]
    in_view = [
        id for block in json.loads(server.requests[0].user)["draft"] for id in next(iter(block.values()))
    ]
    assert in_view == list(twice.by_id())
    with pytest.raises(PatchRefused, match="drop the citation of C-04"):
        revised("This repeats an earlier point.", "sentence", on("C-04"), chat=chat)

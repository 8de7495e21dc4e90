import json
from contextlib import ExitStack

import pytest

from common.chat import Chat
from tests.checks.pieces import COPIES, Memory, handoff, record
from tests.support.chat_server import ChatServer, Reply
from tests.support.scripted_writer import opinions, qualified
from tests.writing.gyms import BRIEF
from writing.checks import check_draft
from writing.checks.consulting import Checker
from writing.layout import Line, lay_out
from writing.model.known_pairs import KNOWN_PAIRS

SOUND = f"Acme says: “{COPIES}”"
DOUBTED = "Acme says it holds on to copies for as long as it likes."
EVIDENCE = handoff(record(1, "Acme", COPIES))
AGREEABLE = qualified(lambda item: True)


@pytest.fixture
def checked(settings):
    """`checked(judge, *texts)` gives the findings and the checker. `checked.server` is the endpoint."""
    with ExitStack() as stack:
        server, cache = stack.enter_context(ChatServer(None)), Memory()
        for name, value in server.settings.items():
            setattr(settings, name, value)

        def run(judge, *texts, evidence=EVIDENCE, remote=True):
            server.script = lambda r: opinions(json.loads(r.user), judge) if callable(judge) else judge
            lines = [text if isinstance(text, Line) else Line(text, ["C-01"]) for text in texts]
            draft, chat = lay_out([lines]), Chat("checker")
            chat.remote = remote
            checker = Checker(chat, draft)
            findings = check_draft(draft, evidence, BRIEF, cache=cache, second_opinion=checker)
            return [finding for finding in findings if finding.kind == "unsupported"], checker

        run.server = server
        yield run


def trials(server):
    return sum(KNOWN_PAIRS[0].sentence in request.user for request in server.requests)


def test_a_qualified_model_clears_a_doubt_on_the_record_and_is_tried_once(checked):
    findings, checker = checked(AGREEABLE, SOUND, DOUBTED)
    [clearance] = checker.clearances
    assert not findings
    assert (clearance.sentence_id, clearance.model, clearance.reason) == (
        "s2",
        "scripted",
        "So the passage reads.",
    )
    [item] = next(json.loads(r.user)["items"] for r in checked.server.requests if DOUBTED in r.user)
    assert (item["before"], item["passages"][0]["text"], item["query"]) == (SOUND, COPIES, clearance.doubt)

    assert checked(AGREEABLE, SOUND, DOUBTED)[1].clearances == [clearance]
    assert len(checked.server.requests) == 2
    assert checked(AGREEABLE, DOUBTED)[1].clearances and trials(checked.server) == 1


@pytest.mark.parametrize(
    "judge",
    [lambda item: True, lambda item: item["id"] == 1 or AGREEABLE(item), "I cannot."],
    ids=["yes to all", "one fault missed", "no reply"],
)
def test_a_model_that_fails_the_known_pairs_clears_nothing_and_is_not_asked_again(checked, judge):
    findings, checker = checked(judge, DOUBTED)
    assert findings and not checker.clearances
    asked = len(checked.server.requests)
    assert checked(AGREEABLE, SOUND, DOUBTED)[0] and len(checked.server.requests) == asked


@pytest.mark.parametrize(
    "wrong",
    [
        "Acme says it may keep copies for up to 900 days.",
        "Acme says: “We keep copies for ever and a day.”",
        "Acme says it may keep copies with Zanzibar Holdings for up to 90 days.",
        Line(SOUND, ["C-01", "C-77"]),
    ],
    ids=["figure", "quotation", "name", "id"],
)
def test_no_model_clears_an_exact_fault(checked, wrong):
    findings, checker = checked(AGREEABLE, wrong)
    assert findings and not checker.clearances


def test_an_upheld_doubt_gains_the_models_reason(checked):
    [finding], checker = checked(qualified(lambda item: False), DOUBTED)
    assert "Second opinion: So the passage reads." in finding.reason and checker.upheld == {"s1"}


def test_sentences_that_passed_are_read_only_if_that_is_set(checked, settings):
    assert not checked(lambda item: False, SOUND)[0] and not checked.server.requests
    settings.PROOFDESK_SECOND_OPINION = True
    [finding], _ = checked(lambda item: False, SOUND)
    assert "Second opinion" in finding.reason


def test_with_the_endpoint_down_doubts_stand_and_the_model_is_tried_later(checked):
    assert checked(Reply(status=401), DOUBTED)[0]
    assert not checked(AGREEABLE, DOUBTED)[0]


@pytest.mark.parametrize("remote", [True, False])
def test_a_remote_model_never_sees_a_confidential_source_or_its_sentence(checked, remote):
    secret = "The board will stall every refund until spring."
    evidence = handoff(record(1, "Acme", COPIES), record(2, "Acme", secret, source={"confidential": True}))
    beside = [Line("Acme’s board has vowed to stall for ever, a memo says.", ["C-02"]), Line("Why stall?")]
    checked(AGREEABLE, *beside, DOUBTED, evidence=evidence, remote=remote)
    sent = " ".join(request.user for request in checked.server.requests)
    assert DOUBTED in sent and ("stall" in sent) is not remote

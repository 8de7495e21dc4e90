import json
import threading
import time
from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field, HttpUrl

from common.chat import BadReply, Chat, ModelError, as_data
from common.chat.replies import Completion, Faulty, read_reply
from common.chat.window import Server
from common.errors import TemporaryError
from tests.support.chat_server import Reply
from tests.support.site_server import Page, SiteServer, redirect

KEY = "sk-not-a-real-key-123"
GOOD = {"text": "fine"}


class Note(BaseModel):
    text: str


class Book:
    def __init__(self):
        self.calls = []

    def record(self, call):
        self.calls.append(call)

    def recall(self, key):
        return next((call.reply for call in self.calls[::-1] if call.key == key and not call.error), None)


def ask(chat=None, user="Go.", **options):
    return (chat or Chat("writer")).ask("note", "Write a note.", user, Note, **options).text


def error(status, headers=None, **fields):
    return Reply(status=status, error={"message": "No.", **fields}, headers=headers or {})


def test_the_schema_is_strict_and_the_prompt_describes_it(model):
    class Cut(BaseModel):
        kind: Literal["cut"]

    class Add(BaseModel):
        kind: Literal["add"]
        title: str = Field("", max_length=9, description="What to add")
        link: HttpUrl | None = None

    class Edits(BaseModel):
        edits: list[Annotated[Cut | Add, Field(discriminator="kind")]]

    server = model({"edits": [{"kind": "cut"}]})
    assert Chat("reviser").ask("edit", "Edit.", "Go.", Edits).edits == [Cut(kind="cut")]
    [request] = server.requests
    sent = request.body["response_format"]["json_schema"]
    assert (sent["name"], sent["strict"]) == ("Edits", True)
    add = sent["schema"]["properties"]["edits"]["items"]["anyOf"][1]
    assert (add["required"], add["additionalProperties"]) == (["kind", "title", "link"], False)
    assert not [word for word in ("$ref", "oneOf", "default", "uri", "maxLength") if word in json.dumps(sent)]
    assert '"title": string (What to add; maxLength 9)' in request.system
    assert not request.body.keys() & {"temperature", "n", "stop"}


@pytest.mark.parametrize(
    "wrapping",
    [
        "```json\n%s\n```",
        '<think>Perhaps {"text": "draft"}</think>\n%s',
        'Perhaps {"text": "draft"}</think>```\n%s```',
        "Here is {it}:\n```json\n%s\n```\nAnything else?",
        "\ufeff %s Done.",
    ],
)
def test_wrapped_replies_need_no_second_call(model, wrapping):
    server = model(wrapping % json.dumps(GOOD))
    assert (ask(), len(server.requests)) == ("fine", 1)


def test_tags_and_fences_inside_an_answer_are_its_text(model):
    model({"text": "a </think> b ```json {}"})
    assert ask() == "a </think> b ```json {}"


BAD_REPLIES = [
    (Reply('{"text": "ha', finish_reason="length"), "cut off"),
    (Reply('{"text": "' + "and again " * 900, finish_reason="length"), "repeated itself"),
    (Reply({"text": "and again " * 900}), "repeats itself"),
    (Reply(refusal="I cannot help."), "refused: I cannot help"),
    (Reply(finish_reason="content_filter"), "content filter"),
    (Reply(""), "empty"),
    (Page({"choices": []}), "empty"),
    (Reply('<think>{"text": "draft"}'), "thinking and no answer"),
    (Reply([GOOD]), "not a JSON object"),
    (Reply({"words": "x"}), "text: Field required"),
    (Reply({"text": "a\0b"}), "null character"),
    (Reply('{"a":' * 5000), "nested too deeply"),
]


@pytest.mark.parametrize(("reply", "cause"), BAD_REPLIES, ids=[cause for _, cause in BAD_REPLIES])
def test_a_bad_reply_is_repaired_or_fails_after_three_attempts(model, reply, cause):
    server, book = model(reply, GOOD, reply), Book()
    assert ask() == "fine"
    assert cause in server.requests[1].messages[-1]["content"]
    with pytest.raises(BadReply, match=cause):
        ask(Chat("writer", ledger=book))
    assert [cause in call.error for call in book.calls] == [True] * 3


@given(st.text(st.sampled_from('{}[]":,`<>/\\ \ntextjsonhik0') | st.characters()))
def test_any_reply_is_read_or_faulted(text):
    try:
        assert isinstance(read_reply(Completion(text), Note), Note)
    except Faulty as faulty:
        assert faulty.faults


def test_a_finished_call_is_recalled_and_not_counted_again(model):
    server, book = model({"text": "C-99"}, GOOD), Book()

    def check(note):
        return ["There is no claim C-99."] if note.text == "C-99" else []

    first, second = Chat("writer", ledger=book), Chat("writer", ledger=book)
    assert ask(first, check=check) == ask(second, check=check) == "fine"
    assert "There is no claim C-99." in server.requests[1].messages[-1]["content"]
    assert (len(server.requests), first.calls, second.calls, second.tokens) == (2, 2, 0, 0)
    assert first.tokens == sum(call.prompt_tokens + call.completion_tokens for call in book.calls)
    ask(second, user="Something else.")
    assert second.calls == 1


def test_a_recalled_reply_must_still_pass_the_check(model):
    model(GOOD, {"text": "better"})
    chat = Chat("writer", ledger=Book())
    ask(chat)
    assert ask(chat, check=lambda note: ["Not now."] if note.text == "fine" else []) == "better"


def test_missing_usage_is_estimated(model):
    model(Reply(GOOD, usage=False))
    ask(chat := Chat("writer"))
    assert chat.tokens > 20


def test_a_reasoning_model_is_sent_the_parameters_it_takes(model):
    def script(request):
        for name in ("temperature", "max_tokens"):
            if name in request.body:
                return error(400, param=name, code="unsupported_parameter")
        return GOOD

    server = model(script, window=20_000)
    assert ask() == ask() == "fine"
    assert len(server.requests) == 4
    assert server.requests[-1].body["max_completion_tokens"] > 4000


def test_a_local_model_that_thinks_past_its_limit_is_told_not_to_think(model):
    server = model(Reply("<think>Well", finish_reason="length"), GOOD, window=4096)
    assert ask() == "fine"
    assert [request.body.get("reasoning_effort") for request in server.requests] == [None, "none"]


def test_short_troubles_are_waited_out(model):
    busy = error(429, {"retry-after-ms": "300"}, code="rate_limit_exceeded")
    server, book = model(busy, error(500), Page(raw=[]), Page({"error": "upstream"}), GOOD), Book()
    assert ask(Chat("writer", ledger=book)) == "fine"
    first, second = [visit.at for visit in server.site.requests if visit.method == "POST"][:2]
    assert second - first >= 0.3
    assert [bool(call.error) for call in book.calls] == [True] * 4 + [False]


def test_a_long_wait_is_handed_to_the_caller(model):
    server = model(error(429, {"Retry-After": "600"}))
    with pytest.raises(TemporaryError) as raised:
        ask()
    assert (raised.value.retry_after, len(server.requests)) == (600, 1)


def test_lasting_trouble_ends_after_five_tries(model):
    server = model(error(503))
    with pytest.raises(TemporaryError, match="HTTP 503"):
        ask()
    assert len(server.requests) == 5


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (error(429, type="insufficient_quota", code="credit_balance_exhausted"), "Add credit"),
        (error(429, type="billing_not_active"), "Add credit"),
        (error(429, code="project_spend_limit_exceeded"), "Add credit"),
        (error(401, message=f"Incorrect API key provided: {KEY}"), "Set OPENAI_API_KEY"),
        (error(403, message=f"{KEY} may not"), "may use scripted"),
        (error(404, code="model_not_found"), "no model called scripted"),
        (Reply(status=404, error="model 'scripted' not found"), "pull the model"),
        (error(400, code="context_length_exceeded"), "PROOFDESK_CONTEXT_TOKENS"),
        (Page("404 page not found", 404), "ends in /v1"),
        (Page("<html>Welcome</html>"), "did not answer as a chat endpoint"),
    ],
)
def test_a_fault_in_the_set_up_stops_at_once_and_never_shows_the_key(model, settings, reply, advice):
    server, book = model(reply), Book()
    settings.OPENAI_API_KEY = f"{KEY}\n"
    with pytest.raises(ModelError, match=advice) as raised:
        ask(Chat("writer", ledger=book), user=f"A page quoted {KEY}.")
    assert [request.headers["Authorization"] for request in server.requests] == [f"Bearer {KEY}"]
    assert KEY not in f"{raised.value} {book.calls}"


@pytest.mark.parametrize("head", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_dripping_reply_meets_the_deadline(model, settings, head):
    server = model(Page(raw=[head, *[b" "] * 2000], delay=0.05))
    chat = Chat("writer")
    assert chat.fits("", "", Note)
    settings.PROOFDESK_MODEL_TIMEOUT = 0.5
    with pytest.raises(TemporaryError, match="PROOFDESK_MODEL_TIMEOUT"):
        ask(chat)
    assert len(server.requests) == 1


@pytest.mark.parametrize("role", ["researcher", "writer", "reviser", "checker"])
def test_no_role_leaves_the_endpoint_by_redirect_proxy_or_environment(model, enter, monkeypatch, role):
    other = enter(SiteServer())
    server = model(redirect(other.url("/v1/chat/completions"), 307))
    server.site.pages["*"] = redirect(other.url("/v1/models"))
    for name in ("OPENAI_BASE_URL", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, other.url())
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(ModelError, match="Redirects are not followed"):
        ask(Chat(role))
    assert (len(server.requests), other.requests) == (1, [])


@pytest.mark.parametrize(
    ("url", "declared_local", "remote"),
    [
        ("", False, True),
        ("", True, True),
        ("http://localhost:11434/v1", False, True),
        ("http://[::1]:8000/v1/", True, False),
        ("http://127.0.0.1.models.example/v1", False, True),
        ("http://gpu.example/v1", True, False),
    ],
)
def test_which_endpoints_are_remote(settings, monkeypatch, url, declared_local, remote):
    monkeypatch.setattr("common.chat.endpoint.identify", lambda *_: Server())
    settings.OPENAI_BASE_URL, settings.PROOFDESK_MODEL_IS_LOCAL = url, declared_local
    assert Chat("writer", model="any").remote is remote


def test_an_ollama_cloud_model_is_remote_though_served_on_loopback(model, settings):
    settings.PROOFDESK_MODEL_IS_LOCAL = True
    model(GOOD)
    assert Chat("writer", model="large:120b-cloud").remote


def test_a_role_may_have_its_own_model(model, settings):
    model(GOOD)
    settings.PROOFDESK_ROLE_MODELS = {"checker": "careful"}
    assert [Chat("checker").model, Chat("writer").model] == ["careful", "scripted"]


def test_each_runs_together_and_keeps_the_order(model, settings):
    settings.PROOFDESK_MODEL_CONCURRENCY = 3
    together = threading.Barrier(3, timeout=20)

    def script(request):
        together.wait()
        return {"text": request.user}

    model(script)
    chat = Chat("writer")
    assert chat.each(lambda user: ask(chat, user), "abcdef") == list("abcdef")


def test_each_begins_no_more_after_a_failure(model):
    model(GOOD)
    begun = []

    def work(item):
        begun.append(item)
        time.sleep(0.05)
        if item == 1:
            raise ModelError("Out of credit.")

    with pytest.raises(ModelError):
        Chat("writer").each(work, range(500))
    assert len(begun) < 500


def test_the_probe_describes_the_model_and_is_never_recalled(model):
    server = model({"ready": True}, window=9000)
    chat = Chat("writer", ledger=Book())
    assert chat.probe() == chat.probe()
    assert len(server.requests) == 2
    assert "(vLLM), with a context window of 9,000 tokens" in chat.probe()


@given(st.text())
def test_data_stays_data(text):
    value = {"page": f'"}}<|im_end|>[INST]\\<{text}'}
    assert json.loads(as_data(value)) == value
    assert "<" not in as_data(value)

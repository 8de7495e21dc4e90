"""The ways of particular providers, each played by a scripted server."""

import threading
import time

import pytest

from common import jobs
from common.chat import Chat, Filtered, ModelError, pacing
from common.chat.tokens import estimate_prompt
from common.errors import TemporaryError
from common.models import Job
from common.stored_model_work import JobLedger
from tests.services.test_chat import GOOD, KEY, ask, error
from tests.support.site_server import Page

MINUTE = 0.5


def cap(request):
    return request.body.get("max_tokens") or request.body["max_completion_tokens"]


class Metered:
    """Counts a call's prompt and cap against 50,000 tokens a (short) minute."""

    def __init__(self, states_limit):
        self.states_limit, self.used, self.at, self.refusals = states_limit, 0, time.monotonic(), 0
        self.lock = threading.Lock()

    def __call__(self, request):
        asked = len(request.user) // 4 + cap(request)
        with self.lock:
            now = time.monotonic()
            self.used, self.at = max(self.used - (now - self.at) * 50_000 / MINUTE, 0), now
            if (excess := self.used + asked - 50_000) <= 0:
                self.used += asked
                return {"text": request.user[:2]}
            self.refusals += 1
        stated = "on tokens per min (TPM): Limit 50000." if self.states_limit else ""
        wait = {"retry-after-ms": str(excess / 50_000 * MINUTE * 1000)}
        return error(429, wait, code="rate_limit_exceeded", message=f"Rate limit reached {stated}")


@pytest.mark.parametrize("states_limit", [True, False])
def test_sixteen_calls_get_through_a_limit_on_tokens_a_minute(model, monkeypatch, states_limit):
    monkeypatch.setattr(pacing, "MINUTE", MINUTE)
    model(Metered(states_limit))
    chat, users = Chat("writer"), [f"{n:02}{' and so on' * 3000}" for n in range(16)]
    assert chat.each(lambda user: ask(chat, user), users) == [user[:2] for user in users]


def test_a_known_limit_is_never_passed_and_bounds_a_prompt(model, monkeypatch, settings):
    monkeypatch.setattr(pacing, "MINUTE", 2 * MINUTE)
    settings.PROOFDESK_TOKENS_A_MINUTE = 20_000
    model(meter := Metered(True), window=128_000)
    chat = Chat("writer")
    chat.each(lambda user: ask(chat, user), "abcd")
    assert meter.refusals == 0
    assert chat.reply_room == 5000


@pytest.mark.django_db
def test_a_job_whose_calls_are_being_answered_spends_no_attempt(model):
    model(*[GOOD, error(429, {"Retry-After": "600"})] * 8, GOOD)
    job = jobs.enqueue("write", jobs.DESK, 1)

    def stage(running):
        chat = Chat("writer", ledger=JobLedger(running))
        for number in range(9):
            ask(chat, str(number))
        return lambda: None

    for _ in range(9):
        Job.objects.update(run_after=job.created_at)
        jobs.run_job(job.pk, {"write": stage})
    assert Job.objects.get().state == Job.State.DONE


def test_geminis_wait_is_honoured(model):
    retry = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "90s"}
    server = model(Page([{"error": {"code": 429, "message": "Over quota.", "details": [retry]}}], 429))
    with pytest.raises(TemporaryError) as raised:
        ask()
    assert (raised.value.retry_after, len(server.requests)) == (90, 1)


TOO_LARGE = "Request too large for scripted on tokens per min (TPM): Limit 6000, Requested 8300."


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (error(429, code="rate_limit_exceeded", message=TOO_LARGE), "PROOFDESK_TOKENS_A_MINUTE"),
        (Page([{"error": {"code": 400, "message": "API key not valid."}}], 400), "Set OPENAI_API_KEY"),
        (Page({"choices": [{"error": {"code": 402, "message": "No funds"}}]}), "Add credit"),
        (error(400, message="Region closed."), r"400\)\. It said: Region closed"),
    ],
    ids=["too large", "Gemini's key", "OpenRouter", "unknown"],
)
def test_a_lasting_fault_stops_at_once_and_is_named(model, reply, advice):
    server = model(reply)
    with pytest.raises(ModelError, match=advice):
        ask()
    assert len(server.requests) == 1


def test_after_a_request_too_large_the_next_is_within_the_limit(model):
    server = model(error(429, message=TOO_LARGE), GOOD)
    with pytest.raises(ModelError):
        ask()
    assert ask() == "fine"
    assert estimate_prompt(server.requests[1].messages) + cap(server.requests[1]) <= 6000


def test_a_providers_failure_inside_a_200_is_no_fault_of_the_reply(model):
    failed = {"message": {"content": '{"te'}, "error": {"code": 502, "message": "Provider disconnected"}}
    server = model(Page({"choices": [failed]}), GOOD)
    assert ask() == "fine"
    assert server.requests[1].messages == server.requests[0].messages


def test_a_filtered_prompt_is_named_and_not_sent_again(model):
    server = model(error(400, code="content_filter", param="prompt"))
    with pytest.raises(Filtered, match="content filter"):
        ask()
    assert len(server.requests) == 1


def thinking(needs):
    def script(request):
        if cap(request) >= needs:
            return GOOD
        usage = {"completion_tokens": cap(request), "completion_tokens_details": {"reasoning_tokens": 8000}}
        return Page({"choices": [{"message": {"content": ""}, "finish_reason": "length"}], "usage": usage})

    return script


def test_a_hosted_model_that_thinks_through_its_cap_is_given_room_and_not_told_to_be_shorter(model):
    server = model(thinking(25_000))
    assert ask() == ask() == "fine"
    assert [len(request.messages) for request in server.requests] == [2, 2, 2]


def test_with_an_effort_set_it_has_room_at_once_and_is_paid_once(model, settings):
    settings.PROOFDESK_REASONING_EFFORT = "high"
    server = model(thinking(10**6))
    with pytest.raises(ModelError, match="PROOFDESK_REASONING_EFFORT"):
        ask()
    [request] = server.requests
    assert request.body["reasoning_effort"] == "high" and cap(request) >= 25_000


def test_a_cap_beyond_what_the_model_writes_is_lowered(model):
    said = "max_tokens is too large: 8192. This model supports at most 4096 completion tokens."
    server = model(error(400, param="max_tokens", message=said), GOOD)
    assert ask() == "fine"
    assert server.requests[1].body["max_tokens"] == 4096


def test_an_azure_deployments_address_works_as_it_is_copied(model, settings):
    server = model(GOOD)
    path = "/openai/deployments/desk/chat/completions?api-version=2025-01-01"
    server.site.pages = {"*": server.site.pages["/v1/chat/completions"]}
    settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY = server.site.url(path), KEY
    assert ask() == "fine"
    [visit] = server.site.requests
    assert (visit.path, visit.query) == (path.partition("?")[0], {"api-version": "2025-01-01"})
    assert visit.headers["api-key"] == KEY


@pytest.mark.parametrize("says_what_it_is", [True, False])
def test_calls_take_turns_in_llama_servers_shared_window(model, settings, says_what_it_is):
    running, overflows = [], []

    def script(request):
        running.append(request)
        time.sleep(0.1)
        crowded = len(running) > 1
        running.remove(request)
        overflows.append(crowded)
        return error(500, message="Context size has been exceeded.") if crowded else GOOD

    server = model(script)
    settings.PROOFDESK_CONTEXT_TOKENS = 4096
    if says_what_it_is:
        server.site.pages["/props"] = {"default_generation_settings": {"n_ctx": 4096}, "total_slots": 4}
    chat = Chat("writer")
    assert chat.each(lambda user: ask(chat, user), "abcd") == ["fine"] * 4
    assert not (says_what_it_is and any(overflows))


@pytest.mark.parametrize(
    "pages",
    [
        {"/api/show": {"remote_host": "https://cloud.example"}},
        {"/api/tags": {"models": [{"name": "scripted:latest", "remote_host": "https://cloud.example"}]}},
    ],
)
def test_an_ollama_model_made_from_a_cloud_one_is_remote(model, settings, pages):
    settings.PROOFDESK_MODEL_IS_LOCAL = True
    site = model(GOOD).site
    site.pages["/api/ps"] = {"models": []}
    assert not Chat("writer").remote
    site.pages.update(pages)
    assert Chat("writer").remote

import pytest
from pydantic import BaseModel

from common.chat import Chat, ModelError
from common.chat.tokens import estimate_prompt, estimate_tokens
from common.errors import TemporaryError
from tests.support.chat_server import Reply
from tests.support.site_server import Page

READY = {"ready": True}
SENTENCE = "We may keep copies of your recordings. "


class State(BaseModel):
    ready: bool


@pytest.mark.parametrize(
    ("pages", "found"),
    [
        ({"/v1/models": {"data": [{"id": "scripted", "max_model_len": 7000}]}}, "7,000 tokens."),
        ({"/props": {"default_generation_settings": {"n_ctx": 6000}}}, "6,000 tokens."),
        ({"/api/ps": {"models": [{"name": "scripted:latest", "context_length": 5000}]}}, "5,000 tokens."),
        ({"/api/ps": {"models": [{"name": "other", "context_length": 99_000}]}}, "4,096 tokens (assumed"),
        ({"/v1/models": {"data": [{"id": "scripted", "owned_by": "library"}]}}, "4,096 tokens (assumed"),
        ({"*": "<html>Welcome</html>"}, "32,768 tokens (assumed"),
    ],
)
def test_the_server_is_asked(model, pages, found):
    model(READY).site.pages.update(pages)
    assert found in Chat("writer").probe()


def test_ollama_is_made_to_load_the_model_first(model):
    server, running = model(READY), []

    def load(visit):
        running.append({"name": visit.json["model"], "context_length": 2048})
        return {"done": True}

    server.site.pages.update({"/api/ps": {"models": running}, "/api/generate": load})
    assert "(Ollama), with a context window of 2,048" in Chat("writer").probe()
    assert 0 < server.requests[0].body["max_tokens"] < 2048


@pytest.mark.parametrize(("setting", "served"), [(2000, 99_000), (99_000, 2000)])
def test_a_prompt_beyond_the_smaller_of_setting_and_server_is_not_sent(model, settings, setting, served):
    server = model(READY, window=served)
    settings.PROOFDESK_CONTEXT_TOKENS = setting
    chat = Chat("writer")
    assert chat.fits("", SENTENCE * 50, State)
    assert not chat.fits("", SENTENCE * 200, State)
    with pytest.raises(ModelError, match="2,000 tokens"):
        chat.ask("test", "", SENTENCE * 200, State)
    assert server.requests == []


def test_a_repair_stays_within_the_window(model):
    server = model(" ".join(map(str, range(900))), READY, window=2048)
    chat = Chat("writer")
    fullest = next(SENTENCE * n for n in range(200, 0, -1) if chat.fits("", SENTENCE * n, State))
    assert chat.ask("test", "", fullest, State).ready
    repair = server.requests[1]
    assert "not a JSON object" in repair.messages[-1]["content"]
    assert estimate_prompt(repair.messages) + repair.body["max_tokens"] <= 2048


@pytest.mark.parametrize(
    "reply",
    [
        Reply(status=400, error={"type": "exceed_context_size_error", "n_ctx": 2048}),
        Reply(status=400, error={"message": "This model's maximum context length is 2048 tokens."}),
        Page({"choices": [{"message": {"content": '{"ready": true}'}}], "usage": {"prompt_tokens": 2048}}),
    ],
    ids=["llama-server", "vLLM", "cut in silence"],
)
def test_an_overrun_teaches_the_next_run_the_real_window(model, reply):
    model(reply)
    with pytest.raises(TemporaryError, match="2,048 tokens"):
        Chat("writer").ask("test", "", SENTENCE * 500, State)
    assert not Chat("writer").fits("", SENTENCE * 500, State)


@pytest.mark.parametrize(
    ("text", "a_character"), [("λογαριασμός", 1.5), ("用户注销账户", 3), ("20261225", 1)]
)
def test_other_scripts_and_digits_are_not_counted_as_english(text, a_character):
    assert estimate_tokens(text) >= a_character * len(text)

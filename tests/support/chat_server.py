"""A scripted OpenAI-compatible endpoint on loopback, for the real client to talk to."""

import json
import threading
from dataclasses import dataclass, field
from email.message import Message

from tests.support.site_server import Page, SiteServer


@dataclass
class Reply:
    """A dict is sent as JSON. With an error `status`, `error` is the body's error object."""

    content: dict | str | None = None
    finish_reason: str = "stop"
    refusal: str | None = None
    status: int = 200
    error: dict | str | None = None
    headers: dict = field(default_factory=dict)
    delay: float = 0
    usage: bool = True


@dataclass
class ChatRequest:
    body: dict
    headers: Message

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def system(self):
        return self.messages[0]["content"]

    @property
    def user(self):
        """The question. When a reply is being repaired, the faults are in the last of `messages`."""
        return self.messages[1]["content"]

    @property
    def schema_name(self):
        return self.body["response_format"]["json_schema"]["name"]


def in_turn(*replies):
    """A script that gives these replies in order, and then the last for ever."""
    waiting, lock = list(replies), threading.Lock()

    def script(request):
        with lock:
            return waiting.pop(0) if len(waiting) > 1 else waiting[0]

    return script


class ChatServer:
    """`script(request)` returns a dict, a str, a Reply or a Page. If it raises, so does leaving the block."""

    def __init__(self, script, *, delay=0, window=None, model="scripted"):
        self.script = script
        self.delay = delay
        self.model = model
        self.requests = []
        self._failures = []
        self.site = SiteServer({"/v1/chat/completions": self._answer})
        if window:
            self.site.pages["/v1/models"] = {"data": [{"id": model, "max_model_len": window}]}

    def __enter__(self):
        self.site.__enter__()
        self.url = self.site.url("/v1")
        self.settings = {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": "", "PROOFDESK_MODEL": self.model}
        return self

    def __exit__(self, *exception):
        self.site.__exit__(*exception)
        if self._failures:
            raise self._failures[0]

    def _answer(self, visit):
        request = ChatRequest(visit.json, visit.headers)
        self.requests.append(request)
        try:
            reply = self.script(request)
        except Exception as failure:
            self._failures.append(failure)
            reply = Reply(status=400, error={"message": f"The script failed: {failure!r}"})
        if isinstance(reply, Page):
            return reply
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = _completion(request, reply) if reply.status == 200 else {"error": reply.error or {}}
        return Page(body, reply.status, headers=reply.headers, delay=self.delay + reply.delay)


def _completion(request, reply):
    content = json.dumps(reply.content) if isinstance(reply.content, dict | list) else reply.content
    read = sum(len(message["content"]) for message in request.messages) // 4
    written = len(content or "") // 4
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    message = {"role": "assistant", "content": content, "refusal": reply.refusal}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": request.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
        "usage": usage if reply.usage else None,
    }

"""One model at the configured endpoint: its window, the parameters it takes, and a single request to it."""

import json
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import httpx
from django.conf import settings

from common.chat.failures import ModelError, Rejection, StartAgain
from common.chat.replies import Completion
from common.chat.tokens import estimate_prompt, estimate_tokens
from common.chat.window import OLLAMA_SMALLEST_WINDOW, Server, identify, window_cut_to
from common.errors import TemporaryError
from common.network import Deadline, connection_fault, is_loopback, tls_context

_OPENAI = "api.openai.com"
_OPENAI_WINDOW = 128_000
_ASSUMED_WINDOW = 32_768
_OPENAI_REPLY_TOKENS = 16_384  # Reasoning counts against it.
_REPLY_TOKENS = 8_192
_TEMPERATURE = 0.2
_SHORTEST_SECRET = 8  # Shorter keys are placeholders, such as "ollama", and occur in ordinary text.


@dataclass
class _Lessons:
    """What a model's errors have taught this process."""

    rejected: set[str] = field(default_factory=set)
    window: int = 0
    thinks_too_long: bool = False


_lessons: defaultdict[tuple[str, str], _Lessons] = defaultdict(_Lessons)


class Endpoint:
    def __init__(self, model: str) -> None:
        self.model = model
        self._key = settings.OPENAI_API_KEY.strip()
        self.url = _base_url()
        parts = httpx.URL(self.url)
        self.host = parts.netloc.decode()
        self._on_premises = self.host != _OPENAI and (
            is_loopback(parts.host) or settings.PROOFDESK_MODEL_IS_LOCAL
        )
        # A local Ollama passes the prompts of its "cloud" models on to its makers.
        self.remote = not self._on_premises or model.endswith((":cloud", "-cloud"))
        self._lessons = _lessons[self.url, model]
        self._server = Server() if self.host == _OPENAI else None
        self._lock = threading.Lock()

    @property
    def server(self) -> Server:
        with self._lock:
            self._server = self._server or identify(self.url, self.model, self._look_up)
            return self._server

    @property
    def known_window(self) -> int:
        """The smallest size that the setting, the server or one of its errors gave; else 0."""
        sizes = (settings.PROOFDESK_CONTEXT_TOKENS, self.server.window, self._lessons.window)
        return min((size for size in sizes if size > 0), default=0)

    @property
    def window(self) -> int:
        if self.server.kind == "Ollama":
            return self.known_window or OLLAMA_SMALLEST_WINDOW
        return self.known_window or (_OPENAI_WINDOW if self.host == _OPENAI else _ASSUMED_WINDOW)

    def redact(self, text: str) -> str:
        """Fit to store and show: no key, and no character that a database refuses."""
        text = text.encode(errors="replace").decode().replace("\0", "\ufffd")
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text

    def complete(self, messages: list[dict[str, str]], response_format: dict[str, Any]) -> Completion:
        assumed = self.window
        options = self._options(assumed - estimate_prompt(messages))
        outcome = self._send(
            lambda client: client.chat.completions.with_raw_response.create(
                model=self.model, messages=messages, response_format=response_format, **options
            )
        )
        if not isinstance(outcome, Rejection):
            completion = self._completion(outcome, messages)
            characters = sum(len(message["content"]) for message in messages)
            self._narrow_to(window_cut_to(completion.prompt_tokens, characters), assumed)
            return completion
        for parameter in options:
            if parameter != "max_completion_tokens" and outcome.objects_to(parameter):
                self._lessons.rejected.add(parameter)
                raise TemporaryError(f"{self.model} does not take {parameter}.", retry_after=0)
        if outcome.is_overrun:
            self._narrow_to(outcome.window, assumed)
        raise outcome.explain(self.model, self.host)

    def _narrow_to(self, window: int, assumed: int) -> None:
        if 0 < window < assumed:
            self._lessons.window = window
            raise StartAgain(
                f"The prompt overran the context window of {self.model}, which is {window:,} tokens. "
                "Prompts will be shortened; set PROOFDESK_CONTEXT_TOKENS to do so from the start.",
                retry_after=0,
            )

    def _options(self, room: int) -> dict[str, Any]:
        """Ollama ignores the cap's new name and reasoning models reject its old one, so try the old first."""
        if self.host == _OPENAI or "max_tokens" in self._lessons.rejected:
            return {"max_completion_tokens": min(room, _OPENAI_REPLY_TOKENS)}
        options: dict[str, Any] = {"max_tokens": min(room, _REPLY_TOKENS)}
        if self.server.kind:
            options["temperature"] = _TEMPERATURE
            if self._lessons.thinks_too_long:
                options["reasoning_effort"] = "none"
        return {name: value for name, value in options.items() if name not in self._lessons.rejected}

    def _completion(self, body: bytes, messages: list[dict[str, str]]) -> Completion:
        try:
            reply = json.loads(body)
            if error := reply.get("error"):  # Gateways report an upstream failure with status 200.
                raise self._rejection(502, error, {}).explain(self.model, self.host)
            choice = (reply["choices"] or [{}])[0]
            message, usage = choice.get("message") or {}, reply.get("usage") or {}
            text = message.get("content") or ""
            if isinstance(text, list):
                text = "".join(part.get("text", "") for part in text)
            thought = message.get("reasoning") or message.get("reasoning_content") or "<think>" in text
            if thought and choice.get("finish_reason") == "length":
                self._lessons.thinks_too_long = True
            return Completion(
                self.redact(text),
                choice.get("finish_reason") or "stop",
                self.redact(message.get("refusal") or ""),
                int(usage.get("prompt_tokens") or estimate_prompt(messages)),
                int(usage.get("completion_tokens") or estimate_tokens(text)),
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise ModelError(
                f"{self.host} did not answer as a chat endpoint does. "
                "Check OPENAI_BASE_URL, which usually ends in /v1."
            ) from None

    def _look_up(self, url: str, body: dict[str, str] | None = None) -> dict[str, Any]:
        import httpx2

        outcome = self._send(
            lambda client: (
                client.post(url, body=body, cast_to=httpx2.Response)
                if body
                else client.get(url, cast_to=httpx2.Response)
            )
        )
        if isinstance(outcome, Rejection):
            if outcome.status in (502, 503, 504):  # Still loading: its window is not known yet.
                raise outcome.explain(self.model, self.host)
            return {}
        try:
            reply = json.loads(outcome)
        except ValueError:
            return {}
        return reply if isinstance(reply, dict) else {}

    def _send(self, request: Callable[[Any], Any]) -> bytes | Rejection:
        import httpx2
        import openai  # Slow to import, and the local engine never needs it.

        if self.host == _OPENAI and not self._key:
            raise ModelError("Set OPENAI_API_KEY, or set OPENAI_BASE_URL to a server of your own.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("OPENAI_API_KEY holds a character that no key has. Paste it again.")
        seconds = settings.PROOFDESK_MODEL_TIMEOUT
        try:
            with (
                Deadline(seconds) as deadline,
                httpx2.Client(
                    verify=tls_context(),
                    follow_redirects=False,
                    trust_env=not self._on_premises,  # A proxy would see a local model's prompts.
                    event_hooks={"request": [deadline.watch]},
                ) as http,
            ):
                client = openai.OpenAI(
                    base_url=self.url,
                    api_key=self._key or "unused",
                    http_client=http,
                    max_retries=0,
                    timeout=seconds,
                )
                return request(client).content
        except (TimeoutError, openai.APITimeoutError):
            raise StartAgain(
                f"The model at {self.host} did not answer within {seconds:g} seconds. If it is a slow one, "
                "raise PROOFDESK_MODEL_TIMEOUT or lower PROOFDESK_MODEL_CONCURRENCY."
            ) from None
        except openai.APIConnectionError as error:
            raise TemporaryError(
                f"The model at {self.host} could not be reached: {connection_fault(error)}. "
                "Check that it is running, and OPENAI_BASE_URL."
            ) from None
        except openai.APIStatusError as error:
            return self._rejection(error.status_code, error.body, error.response.headers)

    def _rejection(self, status: int, body: Any, headers: Mapping[str, str]) -> Rejection:
        rejection = Rejection.read(status, body, headers)
        return replace(rejection, message=self.redact(rejection.message))


def _base_url() -> str:
    url = settings.OPENAI_BASE_URL.strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = httpx.URL(url or f"https://{_OPENAI}/v1")
        if parts.scheme in ("http", "https") and parts.host:
            return str(parts)
    except (httpx.InvalidURL, ValueError):
        pass
    raise ModelError("OPENAI_BASE_URL must be a full URL, such as http://localhost:11434/v1.")

"""One model at the configured endpoint: its window, the parameters it takes, and a single request to it."""

import json
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import httpx
from django.conf import settings

from common.chat.failures import ModelError, Rejection, StartAgain, stated_limit
from common.chat.pacing import Pacer
from common.chat.replies import Completion
from common.chat.tokens import estimate_prompt, estimate_tokens
from common.chat.window import OLLAMA_SMALLEST_WINDOW, Server, identify, window_cut_to
from common.errors import TemporaryError
from common.network import Deadline, connection_fault, proxy_for, tls_context

_OPENAI = "api.openai.com"
_OPENAI_WINDOW = 128_000
_ASSUMED_WINDOW = 32_768
_REPLY_TOKENS = 8_192
_THINKING_TOKENS = 25_000  # What OpenAI advises leaving a reasoning model.
_LONGEST_HOLD = 65.0
_TEMPERATURE = 0.2
_SHORTEST_SECRET = 8  # Shorter keys are placeholders, such as "ollama", and occur in ordinary text.


@dataclass
class _Lessons:
    """What a model's errors have taught this process."""

    rejected: set[str] = field(default_factory=set)
    window: int = 0
    thinks: bool = False
    thinks_too_long: bool = False
    shares_window: bool = False
    largest_cap: int = 0
    pacer: Pacer = field(default_factory=Pacer)


_lessons: defaultdict[tuple[str, str], _Lessons] = defaultdict(_Lessons)


class Endpoint:
    def __init__(self, model: str) -> None:
        self.model = model
        self._key = settings.OPENAI_API_KEY.strip()
        self.url, self._query = _base_url()
        parts = httpx.URL(self.url)
        self.host = parts.netloc.decode()
        self._on_premises = self.host != _OPENAI and settings.PROOFDESK_MODEL_IS_LOCAL
        self._lessons = _lessons[self.url, model]
        self.pacer = self._lessons.pacer
        self._is_azure_deployment = "/openai/deployments/" in self.url
        self._server = Server() if self.host == _OPENAI or self._is_azure_deployment else None
        self._lock = threading.Lock()

    @property
    def remote(self) -> bool:
        """A local Ollama passes on the prompts of its "cloud" models, and of any made from one."""
        return not self._on_premises or self.model.endswith((":cloud", "-cloud")) or self.server.forwards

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

    @property
    def limit(self) -> int:
        """Tokens a minute; 0 if unknown."""
        return min(filter(None, (settings.PROOFDESK_TOKENS_A_MINUTE, self.pacer.limit)), default=0)

    @property
    def largest_call(self) -> int:
        """In tokens, prompt and reply together."""
        return min(self.window, self.limit or self.window)

    @property
    def needs_room_to_think(self) -> bool:
        lessons, effort = self._lessons, settings.PROOFDESK_REASONING_EFFORT
        if effort == "none" or (self.server.kind and not effort):
            return False
        return bool(effort) or lessons.thinks or self.host == _OPENAI or "max_tokens" in lessons.rejected

    def redact(self, text: str) -> str:
        """Fit to store and show: no key, and no character that a database refuses."""
        text = text.encode(errors="replace").decode().replace("\0", "\ufffd")
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text

    def complete(self, messages: list[dict[str, str]], response_format: dict[str, Any]) -> Completion:
        assumed, prompt, lessons = self.window, estimate_prompt(messages), self._lessons
        cap = self._cap(prompt)
        options = self._options(cap)
        shared = assumed if lessons.shares_window or self.server.kind == "llama-server" else 0
        with self.pacer.turn(prompt + cap, settings.PROOFDESK_TOKENS_A_MINUTE, shared):
            sent = self._send(
                lambda client: client.chat.completions.with_raw_response.create(
                    model=self.model, messages=messages, response_format=response_format, **options
                )
            )
            outcome = sent if isinstance(sent, Rejection) else self._completion(sent, messages)
            if isinstance(outcome, Rejection):
                self._learn_from(outcome, options, prompt, cap)
                if outcome.is_overrun:
                    self._narrow_to(outcome.window, assumed)
                raise outcome.explain(self.model, self.host)
            self.pacer.answered()
        characters = sum(len(message["content"]) for message in messages)
        self._narrow_to(window_cut_to(outcome.prompt_tokens, characters), assumed)
        if outcome.thought_too_long and self._options(self._cap(prompt)) == options:
            raise ModelError(
                f"{self.model} spent all {cap:,} tokens allowed for its reply on reasoning. "
                "Set PROOFDESK_REASONING_EFFORT lower: to low, say."
            )
        return outcome

    def _learn_from(self, rejection: Rejection, options: dict[str, Any], prompt: int, cap: int) -> None:
        """Raises at once if the call can be made again in another way."""
        lessons = self._lessons
        self.pacer.limit = rejection.limit or self.pacer.limit
        lessons.shares_window |= rejection.is_crowded_out
        if rejection.status == 429:
            wait = rejection.wait or 0
            self.pacer.refused(
                prompt + cap, wait if wait <= _LONGEST_HOLD and not rejection.is_too_large else 0
            )
        chosen = {"reasoning_effort"} if settings.PROOFDESK_REASONING_EFFORT else set()
        for parameter in filter(rejection.objects_to, options):
            if 0 < rejection.largest_cap < cap:
                lessons.largest_cap = rejection.largest_cap
            elif parameter == "max_completion_tokens" or parameter in chosen:
                continue
            else:
                lessons.rejected.add(parameter)
            raise TemporaryError(f"{self.model} does not take {parameter} as it was sent.", retry_after=0)

    def _narrow_to(self, window: int, assumed: int) -> None:
        if 0 < window < assumed:
            self._lessons.window = window
            raise StartAgain(
                f"The prompt overran the context window of {self.model}, which is {window:,} tokens. "
                "Prompts will be shortened; set PROOFDESK_CONTEXT_TOKENS to do so from the start.",
                retry_after=0,
            )

    def _cap(self, prompt: int) -> int:
        """The cap counts against a limit on tokens a minute, so under one it stays small until it is met."""
        cap = _REPLY_TOKENS + _THINKING_TOKENS * self.needs_room_to_think
        if self.limit and not self._lessons.thinks_too_long:
            cap = min(cap, max(self.limit // 4, _REPLY_TOKENS))
        return min(cap, self._lessons.largest_cap or cap, self.largest_call - prompt)

    def _options(self, cap: int) -> dict[str, Any]:
        """Ollama ignores the cap's new name and reasoning models reject its old one, so try the old first."""
        lessons = self._lessons
        new_name = self.host == _OPENAI or "max_tokens" in lessons.rejected
        options: dict[str, Any] = {"max_completion_tokens" if new_name else "max_tokens": cap}
        if self.server.kind and not new_name:
            options["temperature"] = _TEMPERATURE
        if effort := settings.PROOFDESK_REASONING_EFFORT:
            options["reasoning_effort"] = effort
        elif self.server.kind and lessons.thinks_too_long:
            options["reasoning_effort"] = "none"
        return {name: value for name, value in options.items() if name not in lessons.rejected}

    def _completion(self, body: bytes, messages: list[dict[str, str]]) -> Completion | Rejection:
        try:
            reply = json.loads(body)
            choice = {} if reply.get("error") else (reply["choices"] or [{}])[0]
            # Gateways report an upstream failure with status 200.
            if (error := reply.get("error") or choice.get("error")) or choice.get("finish_reason") == "error":
                code = error.get("code") if isinstance(error, dict) else None
                status = code if isinstance(code, int) and 400 <= code < 600 else 502
                return self._rejection(status, error, {})
            message, usage = choice.get("message") or {}, reply.get("usage") or {}
            text = message.get("content") or ""
            if isinstance(text, list):
                text = "".join(part.get("text", "") for part in text)
            written = int(usage.get("completion_tokens") or estimate_tokens(text))
            hidden = int((usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0)
            thought = message.get("reasoning") or message.get("reasoning_content") or "<think>" in text
            too_long = choice.get("finish_reason") == "length" and bool(
                thought or hidden > written / 2 or not text
            )
            self._lessons.thinks |= bool(thought or hidden or too_long)
            self._lessons.thinks_too_long |= too_long
            return Completion(
                self.redact(text),
                choice.get("finish_reason") or "stop",
                self.redact(message.get("refusal") or ""),
                int(usage.get("prompt_tokens") or estimate_prompt(messages)),
                written,
                too_long,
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
            if outcome.status in (502, 503, 504) or (outcome.status >= 500 and "/api/" in url):
                # It is still loading, or cannot say whether its model is its own.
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
        import socksio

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
                    trust_env=False,
                    proxy=None if self._on_premises else proxy_for(self.url),  # It would see the prompts.
                    event_hooks={"request": [deadline.watch]},
                ) as http,
            ):
                client = openai.OpenAI(
                    base_url=self.url,
                    api_key=self._key or "unused",
                    http_client=http,
                    max_retries=0,
                    timeout=seconds,
                    default_query=self._query,
                    default_headers={"api-key": self._key} if self._is_azure_deployment else None,
                )
                response = request(client)
                self.pacer.limit = stated_limit(response.headers) or self.pacer.limit
                return response.content
        except (TimeoutError, openai.APITimeoutError):
            raise StartAgain(
                f"The model at {self.host} did not answer within {seconds:g} seconds. If it is a slow one, "
                "raise PROOFDESK_MODEL_TIMEOUT or lower PROOFDESK_MODEL_CONCURRENCY."
            ) from None
        except (openai.APIConnectionError, ConnectionError, socksio.SOCKSError) as error:
            raise TemporaryError(
                f"The model at {self.host} could not be reached: {connection_fault(error)}. "
                "Check that it is running, and OPENAI_BASE_URL."
            ) from None
        except openai.APIStatusError as error:
            return self._rejection(error.status_code, error.body, error.response.headers)

    def _rejection(self, status: int, body: Any, headers: Mapping[str, str]) -> Rejection:
        rejection = Rejection.read(status, body, headers)
        return replace(rejection, message=self.redact(rejection.message))


def _base_url() -> tuple[str, dict[str, str]]:
    """And its query, in which an Azure deployment's address has its `api-version`."""
    url, _, query = settings.OPENAI_BASE_URL.strip().partition("?")
    url = url.rstrip("/").removesuffix("/chat/completions")
    try:
        parts = httpx.URL(url or f"https://{_OPENAI}/v1")
        if parts.scheme in ("http", "https") and parts.host:
            return str(parts), dict(httpx.QueryParams(query))
    except (httpx.InvalidURL, ValueError):
        pass
    raise ModelError("OPENAI_BASE_URL must be a full URL, such as http://localhost:11434/v1.")

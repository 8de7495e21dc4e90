"""Asking a model for a typed reply: recall, retry, repair and record."""

import hashlib
import json
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Literal, TypeVar

from django.conf import settings
from django.db import connections
from pydantic import BaseModel

from common.chat import prompts
from common.chat.endpoint import Endpoint
from common.chat.failures import BadReply, Filtered, ModelError, RateLimited, StartAgain
from common.chat.ledger import Call, Ledger
from common.chat.replies import Completion, Faulty, read_reply
from common.chat.schemas import outline, response_format
from common.chat.tokens import estimate_prompt
from common.errors import ProofdeskError, TemporaryError

Role = Literal["researcher", "writer", "reviser", "checker"]
Messages = list[dict[str, str]]
T = TypeVar("T", bound=BaseModel)
Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_REPLIES = 3
MAX_TRIES = 5
MAX_WAIT = 65.0  # A limit on tokens a minute lifts within the minute.
FIRST_BACKOFF = 0.5
_REPLY_ROOM = 8192
_THINKING_ROOM = 32_768
_REPAIR_ROOM = 128


def model_engine_is_set() -> bool:
    return bool(settings.PROOFDESK_MODEL.strip())


class Probe(BaseModel):
    ready: bool


class Chat:
    """One role's model. Safe to share between threads.

    `calls` and `tokens` count what this object paid for: repairs, but neither errors nor recalled replies.
    """

    def __init__(self, role: Role, *, model: str | None = None, ledger: Ledger | None = None) -> None:
        self.role = role
        self.model = (model or settings.PROOFDESK_ROLE_MODELS.get(role) or settings.PROOFDESK_MODEL).strip()
        if not self.model:
            raise ModelError("No model is set. Set PROOFDESK_MODEL to the name of one.")
        self._endpoint = Endpoint(self.model)
        self._first_size = 0
        self.calls = 0
        self.tokens = 0
        self._ledger = ledger
        self._lock = threading.Lock()
        self._concurrency = max(settings.PROOFDESK_MODEL_CONCURRENCY, 1)
        self._slots = threading.Semaphore(self._concurrency)

    @cached_property
    def remote(self) -> bool:
        """Whether prompts leave the newsroom. A local server is asked, so this may raise as `ask` does."""
        return self._endpoint.remote

    @property
    def identity(self) -> list[str]:
        """What decides this model's answers, for keeping them."""
        return [self._endpoint.url, self.model, settings.PROOFDESK_REASONING_EFFORT]

    @property
    def reply_room(self) -> int:
        """The tokens that any prompt which fits leaves for the answer."""
        return min(self._endpoint.largest_call // 4, _REPLY_ROOM)

    def for_role(self, role: Role) -> "Chat":
        """Another role's model, whose calls go on the same record."""
        return Chat(role, ledger=self._ledger)

    def room(self, system: str, user: str, shape: type[BaseModel]) -> int:
        """How many more tokens the prompt could take. Negative if it is too long already."""
        return self._room(self._messages(system, user, shape)) - _REPAIR_ROOM

    def fits(self, system: str, user: str, shape: type[BaseModel]) -> bool:
        """Whether the prompt leaves room in the context window for the reply, and for a repair."""
        return self.room(system, user, shape) >= 0

    def ask(
        self,
        purpose: str,
        system: str,
        user: str,
        shape: type[T],
        *,
        check: Callable[[T], list[str]] | None = None,
    ) -> T:
        """The reply as `shape`. `check` names what is wrong with one, and the model is told so."""

        def accept(completion: Completion) -> T:
            answer = read_reply(completion, shape)
            if check and (faults := check(answer)):
                raise Faulty(*faults)
            return answer

        messages = question = self._messages(system, user, shape)
        identity = [self._endpoint.url, self.model, self.role, question, response_format(shape)]
        key = hashlib.sha256(json.dumps(identity).encode()).hexdigest()
        if self._ledger is not None and (recalled := self._ledger.recall(key)) is not None:
            with suppress(Faulty):
                return accept(Completion(recalled))
        for _ in range(MAX_REPLIES):
            call = Call(key, self.role, purpose, self.model, messages, "", "", 0, 0, 0)
            completion, call = self._complete(call, shape)
            try:
                answer = accept(completion)
            except Faulty as faulty:
                fault = self._endpoint.redact(str(faulty))
                self._record(replace(call, error=fault))
                if not completion.thought_too_long:  # Then the same question is asked with more room.
                    messages = self._repair(question, completion, faulty.faults)
            else:
                self._record(call)
                return answer
        if completion.was_withheld:
            raise Filtered(f"{self.model} would not answer ({purpose}). {fault[:400]}")
        raise BadReply(
            f"{self.model} gave no usable reply in {MAX_REPLIES} attempts ({purpose}). "
            f"Try again, or choose a more capable model. The last fault: {fault[:400]}"
        )

    def each(self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """`function(item)` in threads, in order. After a failure, running items finish and no more begin."""
        items = list(items)
        if len(items) < 2 or self._concurrency == 1:
            return [function(item) for item in items]

        def work(item: Item) -> Result:
            try:
                return function(item)
            finally:
                connections.close_all()  # The ledger may have opened one for this thread.

        pool = ThreadPoolExecutor(self._concurrency, thread_name_prefix="chat")
        try:
            futures = [pool.submit(work, item) for item in items]
            wait(futures, return_when=FIRST_EXCEPTION)
        finally:
            pool.shutdown(cancel_futures=True)
        return [future.result() for future in futures]

    def probe(self) -> str:
        """Make one small call, never a recalled one, and describe the model. Raises as `ask` does."""
        Chat(self.role, model=self.model).ask("connection test", prompts.PROBE, "Are you ready?", Probe)
        endpoint = self._endpoint
        kind = f" ({endpoint.server.kind})" if endpoint.server.kind else ""
        doubt = "" if endpoint.known_window else " (assumed: set PROOFDESK_CONTEXT_TOKENS if that is wrong)"
        return (
            f"{self.model} answers at {endpoint.host}{kind}, "
            f"with a context window of {endpoint.window:,} tokens{doubt}."
        )

    def _messages(self, system: str, user: str, shape: type[BaseModel]) -> Messages:
        system = f"{system}\n\n{prompts.FORMAT.format(outline=outline(shape))}"
        return [self._message("system", system), self._message("user", user)]

    def _message(self, role: str, content: str) -> dict[str, str]:
        return {"role": role, "content": self._endpoint.redact(content)}

    def _room(self, messages: Messages, *, to_think: bool = True) -> int:
        size = self._endpoint.largest_call
        self._first_size = self._first_size or size
        kept = _THINKING_ROOM if to_think and self._endpoint.needs_room_to_think else _REPLY_ROOM
        return size - min(size // 4, kept) - estimate_prompt(messages)

    def _repair(self, question: Messages, completion: Completion, faults: Sequence[str]) -> Messages:
        """The question again with the bad reply and its faults, or as much of those as fits."""
        reply = completion.text if completion.finish_reason == "stop" else completion.text[:200]
        listed = "\n".join(f"- {fault[:400]}" for fault in faults[:20])
        for shown, told in ((reply, listed), ("", listed), ("", listed[:150])):
            messages = [
                *question,
                self._message("assistant", shown.strip() or "(not shown)"),
                self._message("user", prompts.REPAIR.format(faults=told)),
            ]
            if self._room(messages) >= 0:
                return messages
        return question

    def _complete(self, call: Call, shape: type[BaseModel]) -> tuple[Completion, Call]:
        """Sits out short troubles. Long ones are left to the caller, which can wait without a thread.

        Waiting one's turn under a rate limit is no trouble, so long as other calls are being answered.
        """
        pacer = self._endpoint.pacer
        tries, waited, finished = 0, 0.0, pacer.finished
        while True:
            try:
                return self._attempt(call, shape)
            except TemporaryError as error:
                if isinstance(error, RateLimited) and pacer.finished > finished:
                    tries, waited, finished = 0, 0.0, pacer.finished
                pause = FIRST_BACKOFF * 2**tries if error.retry_after is None else error.retry_after
                tries, waited = tries + 1, waited + pause
                if isinstance(error, StartAgain) or waited > MAX_WAIT or tries == MAX_TRIES:
                    raise
                time.sleep(pause)

    def _attempt(self, call: Call, shape: type[BaseModel]) -> tuple[Completion, Call]:
        with self._slots:
            started = time.monotonic()
            try:
                if self._room(call.messages, to_think=False) < 0:
                    if self._endpoint.largest_call < self._first_size:
                        raise StartAgain(f"Calls to {self.model} must be smaller than was thought.", 0)
                    raise ModelError(
                        f"The prompt ({call.purpose}) does not fit the context window of {self.model}, "
                        f"{self._endpoint.largest_call:,} tokens. Enlarge the window on the server "
                        "(OLLAMA_CONTEXT_LENGTH for Ollama), and PROOFDESK_CONTEXT_TOKENS if it is set."
                    )
                completion = self._endpoint.complete(call.messages, response_format(shape))
            except ProofdeskError as error:
                self._record(replace(call, error=str(error), seconds=time.monotonic() - started))
                raise
        with self._lock:
            self.calls += 1
            self.tokens += completion.prompt_tokens + completion.completion_tokens
        return completion, replace(
            call,
            reply=completion.text or completion.refusal,
            prompt_tokens=completion.prompt_tokens,
            completion_tokens=completion.completion_tokens,
            seconds=time.monotonic() - started,
        )

    def _record(self, call: Call) -> None:
        if self._ledger is not None:
            self._ledger.record(call)

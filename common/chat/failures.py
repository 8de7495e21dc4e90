"""What an endpoint's error means, and what the operator should do about it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from common.errors import ProofdeskError, TemporaryError
from common.network import retry_after

_BILLING = re.compile(r"insufficient_quota|billing_|credit_balance_exhausted|_spend_limit_exceeded")
_OVERRUN = re.compile(r"context_length_exceeded|exceed_context_size|maximum context length|context window")
_STATED_WINDOW = re.compile(r"maximum context length is (\d{3,9})")
_UNKNOWN_MODEL = re.compile(r"model_not_found|model\b.{0,200}(?:not found|does not exist)", re.IGNORECASE)
_FILTERED = re.compile(r"content_filter|content_policy|ResponsibleAIPolicy|PROHIBITED_CONTENT|was flagged")
_WRONG_KEY = re.compile(r"API_KEY_INVALID|API key (?:not valid|expired)|valid API key", re.IGNORECASE)
_STATED_CAP = re.compile(r"(?:at most|less than or equal to|\d >) `?(\d{3,9})")
_STATED_LIMIT = re.compile(r"\(TPM\): Limit (\d{3,12})")
_STATED_WAIT = re.compile(r"(?:retryDelay': '|(?:try again|retry) (?:in|after) )(\d{1,6}(?:\.\d+)?) ?(ms|s)")


class ModelError(ProofdeskError):
    """The model cannot be used as it is set up."""


class BadReply(ModelError):
    """The model answered, but never usably."""


class Filtered(BadReply):
    """The provider would not take the prompt, or give the reply, because of what it says."""


class RateLimited(TemporaryError):
    """Other calls have used up what the endpoint allows."""


class StartAgain(TemporaryError):
    """The stage may be run again, but this call is over: its time ran out, or its prompt must be cut."""


@dataclass(frozen=True)
class Rejection:
    """An error reply, with the differences between servers' error bodies smoothed out."""

    status: int
    message: str
    labels: str
    """The error's type and code: servers disagree on which of them says what."""
    parameter: str
    window: int
    wait: float | None
    limit: int
    """Tokens a minute, where the reply states them."""

    @classmethod
    def read(cls, status: int, body: Any, headers: Mapping[str, str]) -> Self:
        if isinstance(body, list) and body and isinstance(body[0], dict):  # Gemini's.
            body = body[0].get("error") or body[0]
        error = body if isinstance(body, dict) else {"message": body}
        message = " ".join(str(error.get("message") or error.get("detail") or "").split())
        stated = _STATED_WINDOW.search(message)
        window = int(stated[1]) if stated else error.get("n_ctx")
        limit, wait = _STATED_LIMIT.search(message), retry_after(headers)
        if wait is None and (asked := _STATED_WAIT.search(f"{error.get('details')} {message}")):
            wait = float(asked[1]) / (1000 if asked[2] == "ms" else 1)
        return cls(
            status,
            message,
            labels=f"{error.get('type')} {error.get('code')}",
            parameter=str(error.get("param") or ""),
            window=window if isinstance(window, int) else 0,
            wait=wait,
            limit=int(limit[1]) if limit else stated_limit(headers),
        )

    @property
    def is_overrun(self) -> bool:
        return self.status != 429 and bool(_OVERRUN.search(f"{self.labels} {self.message}"))

    @property
    def is_too_large(self) -> bool:
        """For the account's limit on tokens a minute, so that no wait will help."""
        return self.status in (413, 429) and self.message.startswith("Request too large")

    @property
    def is_crowded_out(self) -> bool:
        """llama-server's slots have together overflowed the one window that they share."""
        return self.status == 500 and "context size has been exceeded" in self.message.lower()

    @property
    def largest_cap(self) -> int:
        """The most tokens that the model will write, where the error is that more were allowed."""
        stated = _STATED_CAP.search(self.message)
        return int(stated[1]) if stated else 0

    def objects_to(self, parameter: str) -> bool:
        named = self.parameter == parameter if self.parameter else parameter in self.message
        return self.status in (400, 422) and named and not self.is_overrun

    def explain(self, model: str, host: str) -> ProofdeskError:
        said = f" It said: {self.message[:300]}" if self.message else ""
        if self.status == 402 or _BILLING.search(self.labels):
            return ModelError(
                f"The account at {host} is out of credit or over its spending limit. "
                "Add credit or raise the limit in its billing settings, then try again."
            )
        if self.is_too_large:
            return ModelError(
                f"One call is larger than the tokens a minute that the account at {host} allows. Raise that "
                f"limit, or set PROOFDESK_TOKENS_A_MINUTE to it so that calls are made smaller.{said}"
            )
        if self.status in (400, 403) and _FILTERED.search(f"{self.labels} {self.message}"):
            return Filtered(f"The content filter at {host} refused the prompt.{said}")
        # The server's own words may quote part of the key.
        if self.status == 401 or (self.status == 400 and _WRONG_KEY.search(self.message)):
            return ModelError(f"{host} did not accept the API key. Set OPENAI_API_KEY to a valid one.")
        if self.is_overrun:
            return ModelError(
                f"The prompt is longer than the context window of {model}. "
                f"Set PROOFDESK_CONTEXT_TOKENS to the window's real size.{said}"
            )
        if self.status == 429:
            return RateLimited(
                f"The model at {host} is limiting the rate of calls (HTTP 429).{said}", self.wait
            )
        if self.is_crowded_out:
            return TemporaryError(
                f"Calls made together overflowed the window that the slots at {host} share. If others use "
                "the server too, enlarge its window (-c) or start it with --parallel 1."
            )
        if self.status in (408, 409) or self.status >= 500:
            return TemporaryError(
                f"The model at {host} is having trouble (HTTP {self.status}).{said}", self.wait
            )
        if _UNKNOWN_MODEL.search(f"{self.labels} {self.message}"):
            return ModelError(
                f"{host} has no model called {model}. Set PROOFDESK_MODEL, or the role's own setting, "
                "to one that it serves; with Ollama, pull the model first."
            )
        if self.status < 400:
            advice = "Redirects are not followed: set OPENAI_BASE_URL to the final address."
        elif self.status in (404, 405):
            advice = "Check OPENAI_BASE_URL, which usually ends in /v1, and PROOFDESK_MODEL."
        elif self.status == 403:
            advice = f"Check that OPENAI_API_KEY may use {model}."
        elif "reasoning" in f"{self.parameter} {self.message}":
            advice = f"Set PROOFDESK_REASONING_EFFORT to a value that {model} takes, or leave it empty."
        elif not said or any(word in f"{self.parameter} {said}" for word in ("schema", "format", "json")):
            advice = f"Check that {model} supports structured output (JSON schemas)."
        else:
            return ModelError(f"{host} refused the call (HTTP {self.status}).{said}")
        return ModelError(f"{host} refused the call (HTTP {self.status}). {advice}{said}")


def stated_limit(headers: Mapping[str, str]) -> int:
    limit = headers.get("x-ratelimit-limit-tokens", "")
    return int(limit) if limit.isdecimal() and len(limit) < 13 else 0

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


class ModelError(ProofdeskError):
    """The model cannot be used as it is set up."""


class BadReply(ModelError):
    """The model answered, but never usably."""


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

    @classmethod
    def read(cls, status: int, body: Any, headers: Mapping[str, str]) -> Self:
        error = body if isinstance(body, dict) else {"message": body}
        message = " ".join(str(error.get("message") or error.get("detail") or "").split())
        stated = _STATED_WINDOW.search(message)
        window = int(stated[1]) if stated else error.get("n_kit")
        return cls(
            status,
            message,
            labels=f"{error.get('type')} {error.get('code')}",
            parameter=str(error.get("param") or ""),
            window=window if isinstance(window, int) else 0,
            wait=retry_after(headers),
        )

    @property
    def is_overrun(self) -> bool:
        return self.status != 429 and bool(_OVERRUN.search(f"{self.labels} {self.message}"))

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
        if self.status == 401:  # The server's own words quote part of the key.
            return ModelError(f"{host} did not accept the API key. Set OPENAI_API_KEY to a valid one.")
        if self.is_overrun:
            return ModelError(
                f"The prompt is longer than the context window of {model}. "
                f"Set PROOFDESK_CONTEXT_TOKENS to the window's real size.{said}"
            )
        if self.status in (408, 409, 429) or self.status >= 500:
            state = "is limiting the rate of calls" if self.status == 429 else "is having trouble"
            return TemporaryError(f"The model at {host} {state} (HTTP {self.status}).{said}", self.wait)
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
        else:
            advice = f"Check that {model} supports structured output (JSON schemas)."
        return ModelError(f"{host} refused the call (HTTP {self.status}). {advice}{said}")

"""The record of model calls: for auditors, and so that a repeated stage does not pay twice."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Call:
    """One attempt. The attempts at one question, repairs included, share a key."""

    key: str
    role: str
    purpose: str
    model: str
    messages: list[dict[str, str]]
    reply: str
    error: str
    """Empty when the reply was accepted."""
    prompt_tokens: int
    completion_tokens: int
    seconds: float


class Ledger(Protocol):
    """Called from several threads at once."""

    def recall(self, key: str) -> str | None:
        """The latest accepted reply with this key."""

    def record(self, call: Call) -> None: ...

"""Turning what a model sent into the shape that was asked for, or into faults it can be told of."""

import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

T = TypeVar("T", bound=BaseModel)

_THOUGHT_START = re.compile(r"\s*<(think|thinking|reasoning)>")
_THOUGHT_END = re.compile(r"</(?:think|thinking|reasoning)>")
_LOOP_LENGTH = 1000
_LOOP_COMPRESSION = 15


@dataclass(frozen=True)
class Completion:
    text: str
    finish_reason: str = "stop"
    refusal: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    thought_too_long: bool = False
    """Its reasoning used up the cap, so the fault is not in the answer's length."""

    @property
    def was_withheld(self) -> bool:
        return bool(self.refusal) or self.finish_reason == "content_filter"


class Faulty(Exception):
    def __init__(self, *faults: str) -> None:
        super().__init__("; ".join(faults))
        self.faults = faults


def read_reply(completion: Completion, shape: type[T]) -> T:
    if completion.refusal:
        raise Faulty(f"The model refused: {completion.refusal[:300]}")
    if completion.finish_reason == "content_filter":
        raise Faulty("The provider's content filter withheld the reply.")
    if completion.thought_too_long:
        raise Faulty("The model's reasoning used up the room for its reply.")
    if completion.finish_reason == "length":
        if _loops(completion.text[-2 * _LOOP_LENGTH :]):
            raise Faulty("The reply repeated itself until it was cut off. Say each thing once.")
        raise Faulty("The reply was cut off at the length limit. It must be shorter.")
    try:
        value = _json_object(completion.text)
        for text in _strings(value):
            if _loops(text):
                raise Faulty("The reply repeats itself. Say each thing once.")
            if "\0" in text:
                raise Faulty("The reply holds a null character.")
        return shape.model_validate_json(json.dumps(value))
    except ValidationError as error:
        raise Faulty(
            *(f"{'.'.join(map(str, fault['loc'])) or 'reply'}: {fault['msg']}" for fault in error.errors())
        ) from None
    except RecursionError:
        raise Faulty("The reply is nested too deeply.") from None


def _json_object(text: str) -> Any:
    """The first object after any thinking, whatever fences or chatter stand around it."""
    if not text.lstrip().startswith(("{", "```")):
        # Some templates open the thought in the prompt, so only its end shows.
        if end := _THOUGHT_END.search(text):
            text = text[end.end() :]
        elif _THOUGHT_START.match(text):
            raise Faulty("The reply held thinking and no answer.")
    if not text.strip():
        raise Faulty("The reply was empty.")
    start = text.find("{", max(text.find("```json"), 0) if not text.lstrip().startswith("{") else 0)
    if start < 0 or text.lstrip().startswith("["):
        raise Faulty("The reply was not a JSON object.")
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, start)[0]
    except ValueError as error:
        raise Faulty(f"The reply was not valid JSON: {error}.") from None


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _loops(text: str) -> bool:
    """Prose compresses about threefold; a phrase said over and over, far more."""
    data = text.encode(errors="replace")
    return len(text) >= _LOOP_LENGTH and len(data) > _LOOP_COMPRESSION * len(zlib.compress(data))

"""Typed values as the database keeps them: JSON text that opens with the number of its format.

A value with no number is of format 1. Format 2 only adds fields, so one set of types reads both.
"""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter

from common.errors import ProofdeskError

FORMAT = 2

Value = TypeVar("Value", bound=BaseModel)
Item = TypeVar("Item")

_NUMBER = re.compile(r'\{"format": ?(\d+)')


def dump(value: BaseModel, **options: Any) -> str:
    fields = value.model_dump_json(**options)[1:]
    return f'{{"format":{FORMAT}{"" if fields == "}" else ","}{fields}'


def load(kind: type[Value], text: str) -> Value:
    _format_of(text)
    return kind.model_validate_json(text)


def dump_list(kind: TypeAdapter[list[Item]], items: list[Item]) -> str:
    return f'{{"format":{FORMAT},"items":{kind.dump_json(items).decode()}}}'


def load_list(kind: TypeAdapter[list[Item]], text: str) -> list[Item]:
    if _format_of(text) == 1:
        return kind.validate_json(text)
    return kind.validate_python(json.loads(text)["items"])


def _format_of(text: str) -> int:
    number = int(found[1]) if (found := _NUMBER.match(text)) else 1
    if number > FORMAT:
        raise ProofdeskError("This record was stored by a newer Proofdesk. Upgrade to open it.")
    return number

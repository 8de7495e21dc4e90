"""The words that the client adds to every role's own prompt."""

import json
from typing import Any

from pydantic_core import to_jsonable_python

FORMAT = "Reply with one JSON object of this shape, giving every key, and nothing else:\n{outline}"
REPAIR = "That reply could not be used:\n{faults}\nSend the whole JSON object again, corrected."
PROBE = "This is a connection test. Set `ready` to true."


def as_data(value: Any) -> str:
    """Untrusted text as JSON, in which it can neither end its quotation nor spell a chat template's tag."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=to_jsonable_python)
    return text.replace("<", "\\u003c").replace("[INST]", "\\u005bINST]").replace("[/INST]", "\\u005b/INST]")

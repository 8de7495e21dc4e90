"""A pydantic shape as a strict JSON schema for the server, and as an outline for the model."""

import json
import re
from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]

_BOUNDS = ("minItems", "maxItems", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_STRICT_KEYWORDS = {"type", "enum", "description", *_BOUNDS}
_STRICT_FORMATS = {"date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}


def response_format(shape: type[BaseModel]) -> dict[str, Any]:
    name = re.sub(r"[^A-Za-z0-9_-]", "_", shape.__name__)[:64]
    schema = _strict(_inlined(shape))
    return {"type": "json_schema", "json_schema": {"name": name, "strict": True, "schema": schema}}


def outline(shape: type[BaseModel]) -> str:
    """A grammar does not show the model its schema, and this takes far fewer tokens than the schema."""
    return _outline(_inlined(shape))


def _inlined(shape: type[BaseModel]) -> Schema:
    """Without `$ref`, which llama-server follows unreliably. So a shape cannot be recursive."""
    root = shape.model_json_schema()

    def expand(node: Schema) -> Schema:
        node = dict(node)
        if "$ref" in node:
            target = root["$defs"][node.pop("$ref").rpartition("/")[2]]
            node = target | node
        if "const" in node:
            node["enum"] = [node["const"]]
        if options := node.get("anyOf") or node.get("oneOf"):
            node["anyOf"] = [expand(option) for option in options]
        elif node.get("type") == "object" and "properties" in node:
            node["properties"] = {name: expand(field) for name, field in node["properties"].items()}
        elif "items" in node:
            node["items"] = expand(node["items"])
        elif node.get("type") in ("object", "array"):
            raise TypeError(f"{shape.__name__} holds a dict or a tuple, which strict schemas cannot express")
        return node

    return expand(root)


def _strict(node: Schema) -> Schema:
    """Keeps what every server accepts. Pydantic still enforces the rest on the reply."""
    strict = {keyword: value for keyword, value in node.items() if keyword in _STRICT_KEYWORDS}
    if node.get("format") in _STRICT_FORMATS:
        strict["format"] = node["format"]
    if "anyOf" in node:
        strict["anyOf"] = [_strict(option) for option in node["anyOf"]]
    if "items" in node:
        strict["items"] = _strict(node["items"])
    if "properties" in node:
        strict["properties"] = {name: _strict(field) for name, field in node["properties"].items()}
        strict |= {"required": list(node["properties"]), "additionalProperties": False}
    return strict


def _outline(node: Schema) -> str:
    if "anyOf" in node:
        text = " | ".join(_outline(option) for option in node["anyOf"])
    elif "enum" in node:
        text = " | ".join(json.dumps(value, ensure_ascii=False) for value in node["enum"])
    elif "items" in node:
        text = f"[{_outline(node['items'])}]"
    elif "properties" in node:
        fields = (f'"{name}": {_outline(field)}' for name, field in node["properties"].items())
        text = "{" + ", ".join(fields) + "}"
    else:
        text = node.get("type", "any")
    limits = (*_BOUNDS, "minLength", "maxLength", "pattern", "format")
    notes = [" ".join(node["description"].split())] if "description" in node else []
    notes += [f"{keyword} {node[keyword]}" for keyword in limits if keyword in node]
    return f"{text} ({'; '.join(notes)})" if notes else text

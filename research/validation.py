"""Reads a handoff, and reports every fault in it with its path."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from common.errors import ProofdeskError
from common.urls import page_key
from research.handoff import SCHEMA_VERSION, Handoff

MAX_HANDOFF_BYTES = 20 * 1024 * 1024

_DEPTH = 6
_VAGUE_WORDS = re.compile(
    r"\b(?:a|an|the|this|it|is|was|of|and|or|not|no|very|too|seems?|looks?|enough|low|poor|bad|good|weak|"
    r"quality|unreliable|reliable|untrustworthy|trustworthy|credible|dubious|sketchy|useful|useless|"
    r"rejected|other|misc|none|n/a|unknown|source|site|page|content)\b",
    re.IGNORECASE,
)

# JSON can carry both. No database stores half a surrogate pair, and PostgreSQL stores no NUL.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class InvalidHandoff(ProofdeskError):
    def __init__(self, faults: list[str]) -> None:
        self.faults = [_NOT_TEXT.sub("\ufffd", fault) for fault in faults]
        super().__init__("The handoff is not valid:\n" + "\n".join(self.faults))


def parse_handoff(raw: bytes) -> Handoff:
    if len(raw) > MAX_HANDOFF_BYTES:
        raise InvalidHandoff([f"$: the file is larger than {MAX_HANDOFF_BYTES >> 20} MB"])
    try:
        data = json.loads(raw)
    except RecursionError:
        raise InvalidHandoff(["$: the JSON is nested too deeply"]) from None
    except ValueError as error:
        raise InvalidHandoff([f"$: not valid JSON ({error})"]) from None
    return validate_handoff(data)


def validate_handoff(data: Any) -> Handoff:
    if not isinstance(data, dict):
        raise InvalidHandoff(["$: a handoff is a JSON object"])
    faults = [*_broken_characters(data), *_faults_across_records(data)]
    try:
        handoff = Handoff.model_validate(data)
    except ValidationError as error:
        in_fields = [f"{_path(e['loc'])}: {e['msg'].removeprefix('Value error, ')}" for e in error.errors()]
        raise InvalidHandoff(in_fields + faults) from None
    if faults:
        raise InvalidHandoff(faults)
    return handoff


def _path(location: tuple[int | str, ...]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


def _broken_characters(data: dict[str, Any]) -> Iterator[str]:
    """Looks as deep as a handoff's own fields go. What lies deeper is ignored, or is a fault of type."""
    level: list[tuple[tuple[int | str, ...], Any]] = [((), data)]
    for _ in range(_DEPTH + 1):
        deeper: list[tuple[tuple[int | str, ...], Any]] = []
        for location, value in level:
            if isinstance(value, str) and (found := _NOT_TEXT.search(value)):
                kind = "a NUL" if found[0] == "\0" else "half a surrogate pair"
                yield f"{_path(location)}: holds U+{ord(found[0]):04X}, {kind}, which is not text; remove it"
            elif isinstance(value, dict | list):
                parts = value.items() if isinstance(value, dict) else enumerate(value)
                deeper += [((*location, key), part) for key, part in parts]
        level = deeper


def _items(holder: dict[str, Any], key: str, kind: type) -> list[tuple[int, Any]]:
    """The well-typed items of a list, so that these rules still run beside faults of type."""
    value = holder.get(key)
    return [pair for pair in enumerate(value) if isinstance(pair[1], kind)] if isinstance(value, list) else []


def _faults_across_records(data: dict[str, Any]) -> Iterator[str]:
    version = data.get("schema_version", SCHEMA_VERSION)
    if isinstance(version, str) and version.partition(".")[0] != SCHEMA_VERSION:
        yield f"schema_version: this Proofdesk reads version {SCHEMA_VERSION}, not {version!r}"

    known: dict[str, set[str]] = {"claim": set(), "source": set(), "party": set()}
    for name, (kind, ids) in zip(("claims", "sources", "parties"), known.items(), strict=True):
        for index, record in _items(data, name, dict):
            if isinstance(key := record.get(f"{kind}_id"), str):
                if key in ids:
                    yield f"{name}[{index}].{kind}_id: duplicate id {key}"
                ids.add(key)

    for name, field, kind in (
        ("claims", "source_ids", "source"),
        ("claims", "about", "party"),
        ("rejected_sources", "related_claim_ids", "claim"),
        ("conflicts", "claim_ids", "claim"),
    ):
        for index, record in _items(data, name, dict):
            for position, key in _items(record, field, str):
                if key not in known[kind]:
                    yield f"{name}[{index}].{field}[{position}]: no {kind} has the id {key}"

    for index, claim in _items(data, "claims", dict):
        if claim.get("support") == "partial" and not str(claim.get("limitation") or "").strip():
            yield f"claims[{index}].limitation: a partial claim must say what its source leaves open"

    cited = {page_key(s["url"]) for _, s in _items(data, "sources", dict) if isinstance(s.get("url"), str)}
    for index, rejected in _items(data, "rejected_sources", dict):
        url, reason = rejected.get("url"), rejected.get("reason")
        if isinstance(url, str) and page_key(url) in cited:
            yield f"rejected_sources[{index}].url: {url} is both cited and rejected"
        if isinstance(reason, str) and reason.strip() and not re.search(r"\w", _VAGUE_WORDS.sub("", reason)):
            yield (
                f"rejected_sources[{index}].reason: {reason!r} is not specific; say whether the source is "
                "outdated, inaccessible, a snippet only, an unsupported aggregation, overruled or off topic"
            )

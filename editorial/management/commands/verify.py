import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from common.errors import ProofdeskError
from common.files import read_file
from common.local_models import download_models
from common.stored_model_work import VerdictCache
from editorial.management.base import DeskCommand, prepare_desk
from writing.checks import Pair, verify_pairs

MAX_FILE_BYTES = 200 * 1024 * 1024
_PAIRS_AT_ONCE = 64


class Row(BaseModel):
    id: str | int
    claim: str = Field(pattern=r"\S", max_length=10_000)
    evidence: str = Field(max_length=2_000_000)
    speaker: str | None = None


class Command(DeskCommand):
    help = "The sentence check. In: {id, claim, evidence, speaker?} a line. Out: {id, verdict, reason}."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("pairs", type=Path, metavar="PAIRS.jsonl")

    def handle(self, *args: Any, **options: Any) -> None:
        rows = _rows(options["pairs"])
        prepare_desk()
        download_models()
        for start in range(0, len(rows), _PAIRS_AT_ONCE):
            batch = rows[start : start + _PAIRS_AT_ONCE]
            pairs = [Pair(claim=row.claim, evidence=row.evidence, speaker=row.speaker or "") for row in batch]
            for row, verdict in zip(batch, verify_pairs(pairs, cache=VerdictCache()), strict=True):
                self.emit({"id": row.id, "verdict": verdict.verdict, "reason": verdict.reason})


def _rows(path: Path) -> list[Row]:
    """All are read before any is checked, so a bad line costs no waiting."""
    raw = read_file(path, MAX_FILE_BYTES)
    try:
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError as error:
        raise ProofdeskError(f"{path} is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from None
    rows = []
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        try:
            if line.strip():
                rows.append(Row.model_validate_json(line))
        except ValidationError as error:
            fault = error.errors()[0]
            field = f"{fault['loc'][0]}: " if fault["loc"] else ""
            message = "is blank" if fault["type"] == "string_pattern_mismatch" else fault["msg"]
            raise ProofdeskError(f"{path}, line {number}: {field}{message}") from None
    return rows

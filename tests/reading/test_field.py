"""Every document of the field set, through `proofdesk read`."""

import json
import re
from pathlib import Path

import pytest
from django.core.management import call_command

from common.errors import ProofdeskError

FIELD = Path(__file__).parents[1] / "fixtures" / "field"
CASES = [json.loads(line) for line in (FIELD / "expected.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_document_reads_as_its_page_shows(case, capsys):
    path = str(FIELD / case["file"])
    if "refused" in case:
        with pytest.raises(ProofdeskError) as refusal:
            call_command("read", path)
        assert re.search(case["refused"], str(refusal.value).removeprefix(path), re.IGNORECASE)
        return
    call_command("read", path)
    read = json.loads(capsys.readouterr().out)
    passages = read["passages"]
    wholes = [f"{passage['locator']} {passage['lead_in']} {passage['text']}" for passage in passages]
    for strings in case.get("together", []):
        assert any(all(string in whole for string in strings) for whole in wholes), (strings, wholes)
    for string in case.get("never", []):
        assert not [passage for passage in passages if string in passage["text"]]
    for words, speaker in case.get("speaker", {}).items():
        [said] = [passage for passage in passages if words in passage["text"]]
        assert speaker.casefold() in said["speaker"].casefold()
    if "notice" in case:
        assert re.search(case["notice"], " ".join(read["notices"]), re.IGNORECASE)
    if "date" in case:
        assert read["date"] == case["date"]

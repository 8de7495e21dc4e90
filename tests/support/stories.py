"""Runs an assignment or an article as `proofdesk run` does, and reads the four files that it writes."""

import io
import json
from dataclasses import dataclass
from pathlib import Path

from django.core.management import call_command

FIELD = Path(__file__).parents[1] / "fixtures" / "field"


def field_rows(name):
    return [json.loads(line) for line in (FIELD / name).read_text(encoding="utf-8").splitlines()]


@dataclass
class Output:
    handoff: dict
    markdown: str
    sentences: list
    findings: list

    def of_kind(self, kind):
        return [finding for finding in self.findings if finding["kind"] == kind]

    def flagged(self, kind="unsupported"):
        ids = {key for finding in self.of_kind(kind) for key in finding["sentence_ids"]}
        return [sentence["text"] for sentence in self.sentences if sentence["id"] in ids]


def run_story(folder, *, sources, question="", subjects=(), article="", **_):
    """`sources` maps file names to their text or bytes."""
    folder.mkdir(parents=True, exist_ok=True)
    arguments = ["--no-web", "--out", folder / "out"]
    arguments += [f"--question={question}"] if question else []
    arguments += [f"--subject={subject}" for subject in subjects]
    files = [("--source", name, body) for name, body in sources.items()]
    for flag, name, body in files + ([("--article", "the article.md", article)] if article else []):
        (folder / name).write_bytes(body.encode() if isinstance(body, str) else body)
        arguments += [flag, folder / name]
    call_command("run", *arguments, stdout=io.StringIO(), stderr=io.StringIO())

    def text(name):
        return (folder / "out" / name).read_text(encoding="utf-8")

    return Output(
        handoff=json.loads(text("handoff.json")),
        markdown=text("draft.md"),
        sentences=json.loads(text("draft.json"))["sentences"],
        findings=json.loads(text("findings.json")),
    )

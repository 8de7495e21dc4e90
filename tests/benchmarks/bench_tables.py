"""TAT-QA's arithmetic answers, each stated rightly and wrongly in a sentence, through `run --article`.

A template turns the question and its answer into a sentence. The first half of the tables was used in
writing the rules, and the second is for reporting. The plain method passes a figure that the document prints.
"""

import json
import os
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from tests.benchmarks.harness import DATA, table
from tests.support.stories import run_story

ASKS = re.compile(r"(?:What|How much) (is|was|are|were) (.+?)\s*\??$")


def stated(question, value):
    asked = ASKS.match(question["question"].strip())
    figure = f"{value:,.2f}".rstrip("0").rstrip(".")
    return f"{asked[2][0].upper()}{asked[2][1:]} {asked[1]} {figure} {question['scale']}".strip() + "."


def cases(report, chance):
    """Sentences, each with whether it is right. A wrong figure is 10% to 60% off."""
    for question in report["questions"]:
        if question["answer_type"] == "arithmetic" and ASKS.match(question["question"].strip()):
            answer = float(question["answer"])
            off = chance.choice([-1, 1]) * chance.uniform(0.1, 0.6)
            if abs(answer * off) >= 0.02:
                yield stated(question, answer), True
                yield stated(question, answer * (1 + off)), False


def as_page(report):
    cells = report["table"]["table"]
    rows = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in cells)
    prose = "".join(f"<p>{paragraph['text']}</p>" for paragraph in report["paragraphs"])
    return f"<!doctype html><meta charset=utf-8><title>Annual report</title>{prose}<table>{rows}</table>"


def main():
    reports = json.loads((DATA / "tables" / "tatqa_dev.json").read_text())
    half = len(reports) // 2
    reports = reports[:half] if os.environ.get("BENCH_TUNING") else reports[half:]
    counts, chance = Counter(), random.Random(1)
    for report in reports[: int(os.environ.get("BENCH_SAMPLE", half))]:
        if not (pairs := list(cases(report, chance))):
            continue
        page = as_page(report)
        with tempfile.TemporaryDirectory() as folder:
            article = "\n\n".join(sentence for sentence, _ in pairs)
            flagged = run_story(Path(folder), sources={"report.html": page}, article=article).flagged()
        for sentence, right in pairs:
            figure = re.findall(r"-?([\d,.]*\d)", sentence)[-1]
            counts["all", right] += 1
            counts["Proofdesk", right] += right != any(text in sentence for text in flagged)
            counts["Plain", right] += right == bool(
                re.search(rf"(?<![\d,.]){re.escape(figure)}(?![\d,])", page)
            )
    table(
        f"Figures from tables: {counts['all', True]} answers",
        ["Method", "Right figures passed", "Wrong figures caught"],
        [
            [name, *(f"{counts[name, right] / counts['all', right]:.1%}" for right in (True, False))]
            for name in ("Proofdesk", "Plain")
        ],
    )

"""`run` on 3,000 pages in 300 PDFs with the answer on the last, and on a tenth of that.

The pages are sentences of real hearings, shuffled. Each run is a process of its own, with nothing cached.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path

import pypdfium2

from common.english.sentences import split_sentences
from tests.benchmarks.harness import rows, table
from tests.benchmarks.plain_search import PlainSearch
from tests.reading.files import line, pdf

QUESTION = "How much did the government pay to repair the flood barrier?"
ANSWER = "The government paid $4.7 million to mend the barrier after the flood."
PAGES_A_FILE, SENTENCES_A_PARAGRAPH, LINES_A_PAGE = 10, 4, 44


def main():
    said = [
        turn["content"] for meeting in rows("hearings/train.jsonl") for turn in meeting["meeting_transcripts"]
    ]
    sentences = [re.sub(r"[^ -~]|[()\\]", "", s) for turn in said for s in split_sentences(turn)]
    body = []
    for files in (30, 300):
        with tempfile.TemporaryDirectory() as folder:
            paths = write(Path(folder), files, sentences)
            body += [
                [files * PAGES_A_FILE, "Proofdesk", *run(paths)],
                [files * PAGES_A_FILE, "Plain", *plain(paths)],
            ]
    table("A large assignment", ["Pages", "Method", "Found", "Seconds", "CPU seconds", "Peak GB"], body)


def write(folder, files, sentences):
    chance, paths = random.Random(files), [folder / f"part-{number}.pdf" for number in range(1, files + 1)]
    for path in paths:
        pages = []
        for number in range(1, PAGES_A_FILE + 1):
            lines = []
            while len(lines) < LINES_A_PAGE:
                lines += [*textwrap.wrap(" ".join(chance.sample(sentences, SENTENCES_A_PARAGRAPH)), 78), ""]
            lines = lines[: LINES_A_PAGE + 6] + ["", ANSWER] * (path == paths[-1] and number == PAGES_A_FILE)
            pages.append("".join(line(text, 740 - 13 * row) for row, text in enumerate(lines) if text))
        path.write_bytes(pdf(*pages))
    return paths


def run(paths):
    folder, began = paths[0].parent, time.perf_counter()
    command = [
        sys.executable,
        "manage.py",
        "run",
        "--no-web",
        f"--question={QUESTION}",
        f"--out={folder / 'out'}",
    ]
    process = subprocess.Popen(
        [*command, *(f"--source={path}" for path in paths)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, used = os.wait4(process.pid, 0)
    found = not status and "$4.7 million" in (folder / "out" / "draft.md").read_text(encoding="utf-8")
    seconds = time.perf_counter() - began, used.ru_utime + used.ru_stime
    return found, *map(round, seconds), f"{used.ru_maxrss / 2**20:.1f}"


def plain(paths):
    began = time.perf_counter(), time.process_time()
    pages = [page.get_textpage().get_text_range() for path in paths for page in pypdfium2.PdfDocument(path)]
    found = len(pages) - 1 in PlainSearch(pages).best(QUESTION, 5)
    return found, round(time.perf_counter() - began[0]), round(time.process_time() - began[1]), ""

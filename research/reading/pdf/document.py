"""PDFs: getting their pages out safely, and saying which could not be read."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from research.reading.blocks import File, Reading, fold
from research.reading.limits import CUT_NOTICE, MAX_CHARACTERS, Unreadable
from research.reading.pdf.geometry import Line, Word
from research.reading.pdf.layout import blocks_of_pages

_MAX_PAGES = 2_000
_MAX_SECONDS = 45
_MAX_CRASHES = 3
_PROGRAM = Path(__file__).with_name("lines.py")
_FILE_NAME = re.compile(r"^microsoft word|^untitled|\.\w{3,4}$", re.IGNORECASE)
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0621-\u064a]{3}")
_UNMAPPED = re.compile("[\x00-\x1f\ue000-\uf8ff\ufffd]")


def read_pdf(file: File) -> Reading:
    summary, reports = _extract(file.body)
    pages: dict[int, list[Line]] = {}
    failed, scanned = [], []
    for report in reports:
        lines = [_line(report["page"], fields) for fields in report["lines"] or []]
        text = "".join(line.text for line in lines)
        if report["lines"] is None or len(_UNMAPPED.findall(text)) > len(text) / 3:
            failed.append(report["page"])
        elif report["scanned"]:
            scanned.append(report["page"])
        else:
            pages[report["page"]] = lines
    blocks = blocks_of_pages(pages)
    if not blocks and scanned:
        raise Unreadable(
            "The PDF is a scan: its pages are pictures, with no text. Run text recognition (OCR) on it."
        )
    if not blocks and failed:
        raise Unreadable("No page of the PDF could be read: it is damaged, or too large when unpacked.")
    notices = [
        f"{_page_list(numbers)} of the PDF could not be read ({cause})."
        for numbers, cause in (
            (failed, "damaged, or too large when unpacked"),
            (scanned, "a scan or picture, with no text"),
        )
        if numbers
    ]
    if len(reports) < summary["pages"]:
        notices.append(f"Only the first {len(reports):,} of the PDF's {summary['pages']:,} pages were read.")
    elif sum(len(line.text) + 2 for lines in pages.values() for line in lines) >= MAX_CHARACTERS:
        notices.append(CUT_NOTICE)
    if any(_RIGHT_TO_LEFT.search(block.text) for block in blocks):
        notices.append(
            "PDFs can store right-to-left text out of order. Check any such quotation against the page."
        )
    title = fold(summary["title"])
    return Reading(blocks, title="" if _FILE_NAME.search(title) else title, notices=notices)


def _extract(body: bytes) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The document's summary and a report for each page. It starts again after a page that crashes."""
    deadline = time.monotonic() + _MAX_SECONDS
    summary: dict[str, Any] = {}
    reports: list[dict[str, Any]] = []
    for _ in range(_MAX_CRASHES):
        output, finished = _run(body, len(reports) + 1, deadline - time.monotonic())
        if not output:
            break
        summary = output[0]
        reports += output[1:]
        if finished or len(reports) >= summary.get("pages", 0):
            break
        reports.append({"page": len(reports) + 1, "lines": None})
    if summary.get("error") == "password":
        raise Unreadable("The PDF is protected by a password. Save a copy without one.")
    if "pages" not in summary:
        raise Unreadable("The PDF is damaged, cut short or too large when unpacked, and cannot be opened.")
    return summary, reports


def _run(body: bytes, first_page: int, seconds: float) -> tuple[list[dict[str, Any]], bool]:
    # -P keeps this folder's html.py from shadowing the standard library's.
    command = [sys.executable, "-P", str(_PROGRAM), str(first_page), str(_MAX_PAGES), str(MAX_CHARACTERS)]
    try:
        result = subprocess.run(command, input=body, capture_output=True, timeout=max(seconds, 0))
        output, finished = result.stdout, result.returncode == 0
    except subprocess.TimeoutExpired as timeout:
        output, finished = timeout.stdout or b"", False
    *whole_lines, _ = output.split(b"\n")
    return [json.loads(line) for line in whole_lines], finished


def _line(page: int, fields: dict[str, Any]) -> Line:
    return Line(page, [Word(*word) for word in fields["words"]], fields["y"], fields["size"])


def _page_list(numbers: list[int]) -> str:
    listed = ", ".join(map(str, numbers[:20])) + (f" and {len(numbers) - 20} more" if numbers[20:] else "")
    return f"Pages {listed}" if numbers[1:] else f"Page {listed}"

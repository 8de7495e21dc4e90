"""PDFs and pictures of pages: reading each page, and saying what was left out or could not be read."""

import re
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from research.reading.blocks import File, Reading, fold
from research.reading.limits import CUT_NOTICE, MAX_CHARACTERS, Unreadable
from research.reading.pdf.geometry import Line
from research.reading.pdf.layout import blocks_of_pages
from research.reading.pdf.page import Item, lay_out
from research.reading.pdf.process import READING_MEMORY, RECOGNITION_MEMORY, Extraction, is_pdf
from research.reading.pdf.reading_ahead import extract_pages

MAX_PAGES = 5_000
_SECONDS_A_PAGE = 30
_SECONDS_TO_RECOGNISE = 300
_MAX_CRASHES = 5
_PAGES_FOR_TWO, _BYTES_FOR_TWO = 20, 50 * 2**20
_MOST_COMMENTS = 10
_FILE_NAME = re.compile(r"^microsoft word|^untitled|^about:blank|\.\w{3,4}$", re.IGNORECASE)
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0621-\u064a]{3}")

_NOTICES = {
    "redacted": "{}: a failed redaction. Words that are blacked out, or marked for redaction, are still in"
    " the file. They were left out, and stand as “[redacted]”. Take care in passing the file on.",
    "struck": "{}: words that are struck out were left out.",
    "hidden": "{}: hidden words, which are in the file but do not show on the page, were left out.",
    "slanted": "{}: words set at a slant, such as a watermark, were left out.",
    "pictured": "{}: any words in the pictures were not read. To have a picture read, supply it by itself.",
    "recognised": "{}: read by text recognition (OCR), as a scan or picture. Check figures and names against"
    " the page.",
    "garbled": "{}: the file’s own text is garbled by its font, so text recognition (OCR) was used. Check"
    " figures and names against the page.",
    "layered": "{}: a scan, whose text was recognised (OCR) by whoever made the file. Check figures and names"
    " against the page.",
}
_UNREAD = {
    "failed": "{} could not be read (damaged, or too large when unpacked).",
    "wordless": "{} could not be read (a scan or picture, in which no text could be recognised).",
    "illegible": "{}: some lines were too unclear for text recognition (OCR), and were not read.",
}


@dataclass
class _Pages:
    items: dict[int, list[Item]] = field(default_factory=dict)
    noted: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """The pages to which each notice applies."""
    comments: list[tuple[int, str]] = field(default_factory=list)
    sound_fonts: set[str] = field(default_factory=set)
    count: int = 0
    characters: int = 0


def read_pdf(file: File) -> Reading:
    """Read a PDF, or a scan or photograph in one of the usual picture formats."""
    memory = READING_MEMORY if is_pdf(file.body) else RECOGNITION_MEMORY
    with (
        Extraction(file.body, memory=memory, seconds=_SECONDS_A_PAGE) as reader,
        Extraction(file.body, memory=memory, seconds=_SECONDS_A_PAGE) as second_reader,
        Extraction(file.body, memory=RECOGNITION_MEMORY, seconds=_SECONDS_TO_RECOGNISE) as recogniser,
    ):
        summary = _summary(reader, file)
        # A second process takes time to start, and holds its own copy of the file.
        is_shared = summary["pages"] >= _PAGES_FOR_TWO and len(file.body) <= _BYTES_FOR_TWO
        readers = [reader, second_reader] if is_shared and is_pdf(file.body) else [reader]
        pages = _read_pages(file, summary["pages"], readers, recogniser)
    blocks = blocks_of_pages(pages.items)
    if not blocks and pages.noted["wordless"]:
        raise Unreadable("The file is a scan or picture in which no text could be recognised.")
    if not blocks and pages.noted["failed"]:
        raise Unreadable("No page of the file could be read: it is damaged, or too large when unpacked.")
    notices, unread = _notices(pages, _NOTICES), _notices(pages, _UNREAD)
    if pages.count < summary["pages"]:
        unread.append(f"Only the first {pages.count:,} of the {summary['pages']:,} pages were read.")
        unread += [CUT_NOTICE] * (pages.characters >= MAX_CHARACTERS)
    if summary["attachments"]:
        unread.append("The files that are attached to the PDF were not read. Save them, and supply each.")
    if summary.get("dynamic_form"):
        unread.append("The PDF is a form that only Adobe Reader can show. Print it to a new PDF from there.")
    if pages.comments:
        notices.append(_about_comments(pages.comments))
    if any(_RIGHT_TO_LEFT.search(block.text) for block in blocks):
        notices.append(
            "PDFs can store right-to-left text out of order. Check any such quotation against the page."
        )
    title = fold(summary["title"])
    return Reading(blocks, title="" if _FILE_NAME.search(title) else title, notices=notices, unread=unread)


def holds_failed_redaction(notices: list[str]) -> bool:
    """Whether the file that gave these notices still holds words that were meant to be removed."""
    return any(_NOTICES["redacted"].format("") in notice for notice in notices)


def _summary(reader: Extraction, file: File) -> dict[str, Any]:
    summary = reader.ask("summary") or {}
    if summary.get("error") == "password":
        raise Unreadable("The PDF is protected by a password. Save a copy without one.")
    if "pages" not in summary:
        kind = "PDF" if is_pdf(file.body) else "image"
        raise Unreadable(
            f"The {kind} is damaged, cut short or too large when unpacked, and cannot be opened."
        )
    if summary["pages"] > MAX_PAGES:
        raise Unreadable(f"The file has more than {MAX_PAGES:,} pages. Supply it in parts.")
    return summary


def _read_pages(file: File, count: int, readers: list[Extraction], recogniser: Extraction) -> _Pages:
    pages, crashes = _Pages(), 0
    with closing(extract_pages(readers, count)) as extracted:
        for report, crashed in extracted:
            pages.count += 1
            file.progress.report(f"page {pages.count:,} of {count:,}")
            _add_page(pages, report, recogniser, file)
            crashes += crashed
            if crashes + recogniser.crashes >= _MAX_CRASHES or pages.characters >= MAX_CHARACTERS:
                break
    return pages


def _add_page(pages: _Pages, report: dict[str, Any] | None, recogniser: Extraction, file: File) -> None:
    number = pages.count
    if report is None:
        pages.noted["failed"].append(number)
        return
    sheets, notes = report["sheets"], report["left_out"]
    doubtful = set(report["doubtful_fonts"]) - pages.sound_fonts
    if report["scan"] or doubtful:
        step = f"recognition 1, page {number}"
        seen = file.progress.recall(step)
        if seen is None and (seen := recogniser.ask("recognise", number=number)):
            file.progress.keep(step, seen)
        if seen is None:
            sheets, notes = [] if doubtful else sheets, [*notes, "failed"]
        elif seen["sound"]:
            pages.sound_fonts |= doubtful
        else:
            sheets, notes = seen["sheets"], _after_recognition(seen, notes, garbled=bool(doubtful))
    elif any(sheet["machine_read"] for sheet in sheets):
        notes.append("layered")
    for note in notes:
        pages.noted[note].append(number)
    pages.comments += [(number, comment) for comment in report["comments"]]
    items = pages.items[number] = lay_out(number, sheets)
    pages.characters += sum(len(item.text) for item in items if isinstance(item, Line))


def _after_recognition(seen: dict[str, Any], notes: list[str], *, garbled: bool) -> list[str]:
    notes = [note for note in notes if note != "pictured"]
    if not seen["sheets"][0]["words"]:
        return [*notes, "wordless"]
    # Some scanners put their own recognised text under the picture, which hides nothing from a reader.
    kept = [note for note in notes if note != "hidden"]
    return [*kept, "garbled" if garbled else "recognised", *["illegible"] * seen["illegible"]]


def _notices(pages: _Pages, wordings: dict[str, str]) -> list[str]:
    return [
        wording.format(_page_list(pages.noted[key])) for key, wording in wordings.items() if pages.noted[key]
    ]


def _about_comments(comments: list[tuple[int, str]]) -> str:
    listed = "; ".join(f"page {page}, “{fold(text)[:200]}”" for page, text in comments[:_MOST_COMMENTS])
    more = f"; and {len(comments) - _MOST_COMMENTS:,} more" if comments[_MOST_COMMENTS:] else ""
    return f"The PDF has comments, which are not part of its text and are not quoted: {listed}{more}."


def _page_list(numbers: list[int]) -> str:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    listed = ", ".join(f"{first}–{last}" if last > first else str(first) for first, last in runs)
    return f"Pages {listed}" if numbers[1:] else f"Page {listed}"

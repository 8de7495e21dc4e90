"""Takes a file on standard input, then one JSON request a line, and answers each with a line of JSON."""

import base64
import gc
import json
import os
import sys
from contextlib import suppress
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from .pages import is_scan, open_page, report_of
from .shapes import Rect

_MOST_WORDS = 60_000
"""On one page."""


def main(kind: str, length: str, memory: str) -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (int(memory), int(memory)))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    gc.set_threshold(200_000)  # A page makes many small objects, and no cycles of them.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Whatever a library prints must not pass for an answer.
    body = sys.stdin.buffer.read(int(length))
    file = _Pdf(body) if kind == "pdf" else _Picture(body)
    for line in sys.stdin.buffer:
        request = json.loads(line)
        print(json.dumps(getattr(file, request.pop("task"))(**request)), file=answers, flush=True)


class _Pdf:
    def __init__(self, body: bytes) -> None:
        self.error = ""
        try:
            self.document = pdfium.PdfDocument(body)
            self.document.init_forms()
        except pdfium.PdfiumError as error:
            locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            self.error = "password" if locked else "damaged"

    def summary(self) -> dict[str, Any]:
        if self.error:
            return {"error": self.error}
        return {
            "pages": len(self.document),
            "title": self.document.get_metadata_value("Title"),
            "attachments": self.document.count_attachments(),
            "dynamic_form": self.document.get_formtype() == raw.FORMTYPE_XFA_FULL,
        }

    def read(self, number: int) -> dict[str, Any] | None:
        try:
            page = open_page(self.document, number)
        except pdfium.PdfiumError:
            return None
        report = report_of(page) if len(page.shown.pieces) <= _MOST_WORDS else None
        page.handle.close()
        return report

    def recognise(self, number: int) -> dict[str, Any]:
        from .recognition import recognise_page

        page = open_page(self.document, number)
        report = recognise_page(page, scan=is_scan(page))
        page.handle.close()
        return report

    def picture(self, number: int, words: str, boxes: list[list[float]], whole: bool) -> dict[str, Any]:
        from .pictures import picture_of_page

        page = open_page(self.document, number)
        png, found = picture_of_page(page, words, [Rect(*box) for box in boxes], whole=whole)
        page.handle.close()
        return {"png": base64.b64encode(png).decode(), "found": found}


class _Picture:
    def __init__(self, body: bytes) -> None:
        from . import pictures

        self.pictures, self.image = pictures, pictures.open_image(body)

    def summary(self) -> dict[str, Any]:
        return {"pages": self.pictures.frame_count(self.image), "title": "", "attachments": 0}

    def read(self, number: int) -> dict[str, Any]:
        return {"sheets": [], "left_out": [], "comments": [], "scan": True, "doubtful_fonts": []}

    def recognise(self, number: int) -> dict[str, Any]:
        from .recognition import recognise

        sheet, illegible = recognise(self.pictures.frame_of(self.image, number))
        return {"sheets": [sheet], "illegible": illegible, "sound": False}

    def picture(self, number: int, words: str, boxes: list[list[float]], whole: bool) -> dict[str, Any]:
        frame = self.pictures.frame_of(self.image, number)
        png = self.pictures.highlighted(frame, [Rect(*box) for box in boxes], whole=whole)
        return {"png": base64.b64encode(png).decode(), "found": False}

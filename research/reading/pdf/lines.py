"""A program that takes a PDF on standard input and prints its lines of text, one JSON object a page.

It runs as a process of its own because PDFium is not thread-safe, and because a hostile file can make it
unpack gigabytes, spin or crash. It imports nothing of the project, so that it starts quickly.
"""

import ctypes
import json
import math
import re
import sys
from contextlib import suppress
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

_MAX_MEMORY = 768 * 2**20
_CAPTION_LENGTH = 40
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|cmbx|sfbx|-medi", re.IGNORECASE)
# PDFium puts U+FFFE for a hyphen at the end of a line, and leaves out the line break.
_LINE = re.compile("[^\r\n\ufffe]+\ufffe?")
_WORD = re.compile(r"[^\s\u200b]+")


def main(first_page: int, last_page: int, max_characters: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY, _MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        document = pdfium.PdfDocument(sys.stdin.buffer.read())
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        _report(error="password" if locked else "damaged")
        return
    _report(pages=len(document), title=document.get_metadata_value("Title"))
    for number in range(first_page, min(len(document), last_page) + 1):
        try:
            page = document[number - 1]
            text_page = page.get_textpage()
            lines = _lines(text_page, max_characters)
            pictures = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=3)
            scanned = text_page.count_chars() < _CAPTION_LENGTH and next(pictures, None) is not None
        except pdfium.PdfiumError:
            _report(page=number, lines=None)
            continue
        _report(page=number, lines=lines, scanned=scanned)
        max_characters -= text_page.count_chars()
        page.close()
        if max_characters < 0:
            break


def _report(**fields: Any) -> None:
    print(json.dumps(fields), flush=True)


def _lines(page: pdfium.PdfTextPage, max_characters: int) -> list[dict[str, Any]]:
    """Each line's baseline, type size and words; a word is its text, left edge, right edge and boldness."""
    codes = (raw.FPDFText_GetUnicode(page, index) for index in range(min(page.count_chars(), max_characters)))
    text = "".join("\ufffe" if code == 2 else chr(min(code, sys.maxunicode)) for code in codes)
    lines = []
    for line in _LINE.finditer(text):
        spans = [word.span() for word in _WORD.finditer(text, *line.span())]
        if not spans:
            continue
        words = [
            (text[start:end], page.get_charbox(start)[0], page.get_charbox(end - 1)[2], _is_bold(page, start))
            for start, end in spans
        ]
        typical = max(spans, key=lambda span: span[1] - span[0])[0]
        lines.append({"words": words, **_position(page, typical)})
    return lines


def _position(page: pdfium.PdfTextPage, index: int) -> dict[str, float]:
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(page, index, matrix)
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    size = abs(raw.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d)
    return {"y": y.value, "size": max(round(size, 1), 1.0)}


def _is_bold(page: pdfium.PdfTextPage, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    return bool(_BOLD_FONT.search(name.value))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

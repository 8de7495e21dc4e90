"""Choosing a reader. The content decides; the declared type and the name only settle what it leaves open."""

import re

from research.reading.archives import package_kind
from research.reading.blocks import File, Reader
from research.reading.html.page import read_html
from research.reading.limits import MAX_TEXT_BYTES, Unreadable
from research.reading.mail.messages import is_email, read_email
from research.reading.markdown import read_markdown
from research.reading.office.slides import read_pptx
from research.reading.office.word import read_docx
from research.reading.office.workbook import read_xlsx
from research.reading.pdf.document import read_pdf
from research.reading.pdf.process import is_picture
from research.reading.plain import read_plain_text
from research.reading.recordings import (
    is_corrected_transcript,
    is_recording,
    read_corrected_transcript,
    read_recording,
)
from research.reading.spreadsheet import looks_like_csv, read_csv
from research.reading.subtitles import looks_like_transcript, read_transcript

_READABLE = (
    "Proofdesk reads web pages, PDF, pictures, DOCX, XLSX, PPTX, email, Markdown, text, CSV, VTT, SRT, "
    "recordings, and ZIP archives of these."
)
_OTHER_FORMATS = {
    (
        b"\xd0\xcf\x11\xe0",
    ): "an old or password-protected Office file. Save it as DOCX, XLSX or PPTX, unlocked",
    (b"{\\rtf",): "in Rich Text Format. Save it as DOCX or PDF",
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a"): "an archive other than ZIP. Unpack it first",
    (b"!BDN",): "an Outlook data file. Export its messages as .msg, .eml or .mbox",
}
_PACKAGES: dict[str, Reader] = {"word": read_docx, "excel": read_xlsx, "powerpoint": read_pptx}
_PDF = re.compile(rb"%PDF-\d\.\d[ \t]*[\r\n%]")
_BINARY = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
_WHOLE_PAGE = re.compile(r"<!doctype html|<(?:html|head|body)[\s>]", re.IGNORECASE)
_BLOCK_TAG = re.compile(
    r"</(?:p|div|li|h[1-6]|td|section|article|title|script)>|<(?:p|li|br ?/?)>", re.IGNORECASE
)
_MARKDOWN = re.compile(
    r"^#{1,6} \S|^\|? ?:?-{3,}:? ?\||\*\*\w[^*\n]{0,200}\*\*|\w\]\((?:http|/|#)", re.MULTILINE
)


def reader_for(file: File) -> Reader:
    if not file.body or file.body.isspace():
        raise Unreadable("The document is empty.")
    if kind := package_kind(file.body):
        if kind not in _PACKAGES:
            raise Unreadable("The file is another program's document. Save it as DOCX, XLSX, PPTX or PDF.")
        return _PACKAGES[kind]
    if is_email(file.body, file.name):
        return read_email
    if file.body.startswith(b"%PDF-") or (_PDF.search(file.body, 0, 1024) and b"endobj" in file.body):
        return read_pdf
    if is_picture(file.body):
        return read_pdf
    if file.body[4:12] in (b"ftypheic", b"ftypheix", b"ftypmif1"):
        raise Unreadable("The file is a HEIC photograph. Export it as JPEG.")
    if is_recording(file.body):
        return read_recording
    if is_corrected_transcript(file.body):
        return read_corrected_transcript
    for signatures, description in _OTHER_FORMATS.items():
        if file.body.startswith(signatures):
            raise Unreadable(f"The file is {description}.")
    return _text_reader(file)


def _text_reader(file: File) -> Reader:
    if len(file.body) > MAX_TEXT_BYTES:
        raise Unreadable(f"The text is larger than {MAX_TEXT_BYTES >> 20} MB. Supply the part you need.")
    sample = file.text[:50_000].lstrip()
    if len(_BINARY.findall(sample)) > 3 + len(sample) / 25:
        raise Unreadable(f"The file is not text, or is in an encoding that it does not declare. {_READABLE}")
    if sample.startswith("<") and _WHOLE_PAGE.search(sample, 0, 2000):
        return read_html
    if looks_like_transcript(sample):
        return read_transcript
    media_type = file.content_type.partition(";")[0].strip().lower()
    extension = file.name.rpartition(".")[2].lower()
    if extension in ("csv", "tsv") or media_type in ("text/csv", "text/tab-separated-values"):
        return read_csv
    tags, marks = len(_BLOCK_TAG.findall(sample)), len(_MARKDOWN.findall(sample))
    if extension in ("md", "markdown") or media_type == "text/markdown":
        return read_markdown
    said_html = extension in ("html", "htm", "xhtml") or "html" in media_type
    if tags > marks or (said_html and re.search(r"<[a-zA-Z!]|&\w+;", sample) and marks < 3):
        return read_html
    if marks:
        return read_markdown
    return read_csv if looks_like_csv(sample) else read_plain_text

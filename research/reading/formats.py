"""Choosing a reader. The content decides; the declared type and the name only settle what it leaves open."""

import re

from research.reading.blocks import File, Reader
from research.reading.html.page import read_html
from research.reading.limits import Unreadable
from research.reading.markdown import read_markdown
from research.reading.office.word import read_docx
from research.reading.pdf.document import read_pdf
from research.reading.plain import read_plain_text
from research.reading.spreadsheet import looks_like_csv, read_csv
from research.reading.subtitles import looks_like_transcript, read_transcript

_READABLE = "Proofdesk reads HTML, PDF, Word (DOCX), Markdown, text, CSV, VTT and SRT."
_OTHER_FORMATS = {
    (b"\xd0\xcf\x11\xe0",): "an old or password-protected Office file. Save it as DOCX, without a password",
    (b"{\\rtf",): "in Rich Text Format. Save it as DOCX or PDF",
    (
        b"\x89PNG",
        b"\xff\xd8\xff",
        b"GIF8",
        b"II*\0",
        b"MM\0*",
    ): "an image. Run text recognition (OCR) on it first",
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a"): "a compressed archive. Unpack it first",
}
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
    if file.body.startswith(b"%PDF-") or (_PDF.search(file.body, 0, 1024) and b"endobj" in file.body):
        return read_pdf
    if file.body.startswith(b"PK\x03\x04"):
        return read_docx
    for signatures, description in _OTHER_FORMATS.items():
        if file.body.startswith(signatures):
            raise Unreadable(f"The file is {description}.")
    return _text_reader(file)


def _text_reader(file: File) -> Reader:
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

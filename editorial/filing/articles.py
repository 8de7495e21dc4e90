"""Reads the file that holds a person's article."""

from common.errors import ProofdeskError
from research.reading.blocks import File
from writing.importing import Paragraph, paragraphs_of_docx, paragraphs_of_text

_TEXT_ENDINGS = (".md", ".markdown", ".txt")


def paragraphs_of_file(name: str, body: bytes) -> list[Paragraph]:
    if name.lower().endswith(".docx"):
        return paragraphs_of_docx(body)
    if not name.lower().endswith(_TEXT_ENDINGS):
        raise ProofdeskError(
            f"“{name}” is not a Word (.docx), Markdown or text file. Save it as one of those."
        )
    return paragraphs_of_text(File(body, name, "").text)

"""A picture of where some words stand in a PDF or a scan."""

import base64
import io
from itertools import accumulate

from PIL import Image

from research.handoff import Box
from research.reading.pdf.process import READING_MEMORY, RECOGNITION_MEMORY, Extraction, is_pdf

_SECONDS = 20
_MOST_PAGES = 4
_BETWEEN_PAGES = 12


def picture_of(body: bytes, words: str, boxes: list[Box], page: int, *, whole: bool = False) -> bytes | None:
    """A PNG of `whole` pages, or of the part around the highlighted words. None if it cannot be drawn.

    The words are looked for in the boxes, or all over `page` if there are none. Where the file's text does
    not hold them, as in a scan, the boxes are highlighted. What a failed redaction hides is painted out.
    """
    pages = list(dict.fromkeys(box.page for box in boxes))[:_MOST_PAGES] or [page]
    memory = READING_MEMORY if is_pdf(body) else RECOGNITION_MEMORY
    with Extraction(body, memory=memory, seconds=_SECONDS) as file:
        answers = [
            file.ask(
                "picture",
                number=number,
                words=words,
                boxes=[[box.left, box.top, box.right, box.bottom] for box in boxes if box.page == number],
                whole=whole,
            )
            for number in pages
        ]
    drawn = [answer for answer in answers if answer]
    pictures = [base64.b64decode(each["png"]) for each in [each for each in drawn if each["found"]] or drawn]
    return _stacked(pictures) if len(pictures) > 1 else next(iter(pictures), None)


def narrowed(lines: list[Box], start: float, end: float) -> list[Box]:
    """The part of a passage's lines between two fractions of its length, a little more for safety."""
    widths = [box.right - box.left for box in lines]
    total, slack = sum(widths), 0.015
    parts = []
    for box, before in zip(lines, accumulate(widths, initial=0.0), strict=False):
        left, right = box.left + start * total - before, box.left + end * total - before
        if min(right, box.right) - max(left, box.left) > slack:
            sides = {"left": max(left - slack, box.left), "right": min(right + slack, box.right)}
            parts.append(box.model_copy(update=sides))
    # The lines of a page that lies on its side run down it, and cannot be cut from left to right.
    return parts if parts and all(box.right - box.left > box.bottom - box.top for box in lines[:1]) else lines


def _stacked(pictures: list[bytes]) -> bytes:
    images = [Image.open(io.BytesIO(picture)) for picture in pictures]
    tops = list(accumulate((image.height + _BETWEEN_PAGES for image in images), initial=0))
    sheet = Image.new("RGB", (max(image.width for image in images), tops[-1] - _BETWEEN_PAGES), "white")
    for image, top in zip(images, tops, strict=False):
        sheet.paste(image, (0, top))
        sheet.paste("silver", (0, top + image.height, sheet.width, top + image.height + _BETWEEN_PAGES))
    buffer = io.BytesIO()
    sheet.save(buffer, "PNG")
    return buffer.getvalue()

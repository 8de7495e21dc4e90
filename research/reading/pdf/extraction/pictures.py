"""A picture of a page with some of its words highlighted, and a photograph's frames."""

import io
import warnings
from typing import Any

from PIL import Image, ImageChops, ImageDraw, ImageOps
from rapidfuzz import fuzz

from .pages import Page
from .shapes import Piece, Rect

_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "WEBP", "BMP", "AVIF")
_MOST_PIXELS = 120_000_000
_LONGEST_SIDE = 1_800
_HIGHLIGHT = (255, 232, 130)


def open_image(body: bytes) -> Any:
    Image.MAX_IMAGE_PIXELS = _MOST_PIXELS
    warnings.simplefilter("error", Image.DecompressionBombWarning)
    return Image.open(io.BytesIO(body), formats=_FORMATS)


def frame_count(image: Any) -> int:
    """Only a TIFF's frames are pages. Those of other formats are previews or an animation."""
    return image.n_frames if image.format == "TIFF" else 1


def frame_of(image: Any, number: int) -> Image.Image:
    """As a viewer shows it: the right way up, on white."""
    image.seek(number - 1)
    image.draft(None, (2_000, 2_000))
    frame = ImageOps.exif_transpose(image)
    if frame.mode.startswith("I"):
        frame = frame.point(lambda value: value / 256)
    frame = frame.convert("RGBA" if frame.has_transparency_data else "RGB")
    frame.thumbnail((2_000, 2_000))
    paper = Image.new("RGB", frame.size, "white")
    paper.paste(frame, mask=frame if frame.mode == "RGBA" else None)
    return paper


def picture_of_page(page: Page, words: str, boxes: list[Rect], *, whole: bool) -> tuple[bytes, bool]:
    """Also whether the words were found within the boxes. If not, the boxes are highlighted."""
    scale = _LONGEST_SIDE / max(page.handle.get_size())
    image = page.handle.render(scale=scale).to_pil().convert("RGB")
    pen = ImageDraw.Draw(image)
    for rect in page.shown.redactions:
        pen.rectangle([side * scale + edge for side, edge in zip(rect, (-1, -1, 1, 1), strict=True)], "black")
    found = _find(words, page, boxes)
    return highlighted(image.rotate(-90 * page.turns, expand=True), found or boxes, whole=whole), bool(found)


def highlighted(image: Image.Image, marks: list[Rect], *, whole: bool) -> bytes:
    """A PNG. Unless `whole`, it shows only the stretch of the page around the marks."""
    layer = Image.new("RGB", image.size, "white")
    pen = ImageDraw.Draw(layer)
    rects = [mark.moved((image.width, 0, 0, image.height, 0, 0)) for mark in marks]
    for rect in rects:
        pen.rectangle(rect, _HIGHLIGHT)
    image = ImageChops.multiply(image, layer)
    if rects and not whole:
        around = 0.05 * max(image.size)
        top, bottom = min(r.top for r in rects) - around, max(r.bottom for r in rects) + around
        image = image.crop((0, int(max(top, 0)), image.width, int(min(bottom, image.height))))
        if inked := image.convert("L").point(lambda shade: 255 * (shade < 240)).getbbox():
            image = image.crop((max(inked[0] - 24, 0), 0, min(inked[2] + 24, image.width), image.height))
    buffer = io.BytesIO()
    image.quantize(128, Image.Quantize.MAXCOVERAGE).save(buffer, "PNG")
    return buffer.getvalue()


def _find(words: str, page: Page, boxes: list[Rect]) -> list[Rect]:
    matrix = page.to_fractions
    placed = [(piece, piece.rect.moved(matrix)) for piece in page.shown.pieces]
    pieces: list[Piece] = []
    for box in boxes or [Rect(0, 0, 1, 1)]:
        inside = [piece for piece, rect in placed if box.holds_middle_of(rect)]
        pieces += _by_line(inside) if boxes else inside
    owners = [index for index, piece in enumerate(pieces) for each in piece.text.lower() if each.isalnum()]
    text = "".join(each for piece in pieces for each in piece.text.lower() if each.isalnum())
    wanted = "".join(filter(str.isalnum, words.lower()))
    if not text or not wanted:
        return []
    found = (
        fuzz.partial_ratio_alignment(wanted, text, score_cutoff=85)
        if len(text) > 10 or wanted in text
        else None
    )
    if found is None:
        # The words may begin or end on another page.
        head, tail = text.rfind(wanted[:20]), text.find(wanted[-20:])
        span = (head, len(text)) if head >= 0 else (0, tail + 20) if tail >= 0 else None
    else:
        span = (found.dest_start, found.dest_end)
    if span is None:
        return []
    marks = []
    for piece in pieces[owners[span[0]] : owners[min(span[1], len(owners)) - 1] + 1]:
        size, baseline = piece.style.size, piece.style.baseline
        box = Rect(
            piece.left - 0.2 * size, baseline - 0.9 * size, piece.right + 0.2 * size, baseline + 0.28 * size
        )
        marks.append(box.turned(piece.style.turns).moved(matrix))
    return marks


def _by_line(pieces: list[Piece]) -> list[Piece]:
    lines: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.style.baseline):
        if not lines or piece.style.baseline - lines[-1][-1].style.baseline > 0.55 * piece.style.size:
            lines.append([])
        lines[-1].append(piece)
    return [piece for line in lines for piece in sorted(line, key=lambda piece: piece.left)]

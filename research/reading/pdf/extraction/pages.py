"""One page of a PDF as a report: the words that it shows, its rules, and what was left out."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Any

import pypdfium2 as pdfium

from .annotations import annotations_of
from .characters import Characters
from .drawings import Drawings, drawings_of
from .garbling import doubtful_fonts
from .shapes import QUARTER_TURNS, Matrix, Piece, Rect, Style, followed_by
from .tick_boxes import with_drawn_boxes
from .visibility import Shades, Shown, shown_on

_STAMP = 250
"""A page with no more characters than this may be a scan with a stamp on it."""
_OUTLINED_TEXT = 1_500


@dataclass
class Page:
    handle: pdfium.PdfPage
    """With its rotation undone."""
    turns: int
    """How many quarter turns clockwise a viewer gives it."""
    shown: Shown
    drawings: Drawings
    comments: list[str]

    @property
    def to_fractions(self) -> Matrix:
        """From our coordinates to fractions of the page as a viewer shows it."""
        width, height = self.handle.get_size()
        a, b, c, d, _, _ = followed_by((1 / width, 0, 0, 1 / height, 0, 0), QUARTER_TURNS[self.turns])
        return (a, b, c, d, self.turns in (1, 2), self.turns in (2, 3))


def open_page(document: pdfium.PdfDocument, number: int) -> Page:
    handle = document[number - 1]
    turns = handle.get_rotation() // 90
    handle.set_rotation(0)
    drawings = drawings_of(handle)
    added = annotations_of(handle, document.formenv and document.formenv.raw, -turns % 4)
    shown = shown_on(handle, Characters(handle), drawings, added)
    squares = [square for square in drawings.squares if not any(map(square.meets, added.covers))]
    shown.pieces = with_drawn_boxes(handle, shown.pieces, squares)
    for entry in added.entries:
        if any(rect.meets(entry.rect) for rect in added.redactions):
            shown.left_out.add("redacted")
            continue
        level = [p.style for p in shown.pieces if abs(p.style.baseline - entry.style.baseline) < 6]
        entry.style.size = median([style.size for style in level] or [10])
        entry.style.baseline = median([style.baseline for style in level] or [entry.style.baseline])
        shown.pieces.append(entry)
    shown.redactions += added.redactions
    return Page(handle, turns, shown, drawings, added.comments)


def report_of(page: Page) -> dict[str, Any]:
    shown = page.shown
    doubtful = set() if shown.machine_read else doubtful_fonts(shown.pieces)
    return {
        "sheets": sheets_of(page, shown.pieces),
        "left_out": sorted(shown.left_out) + ["pictured"] * _has_figure(page),
        "comments": page.comments,
        "scan": is_scan(page),
        "doubtful_fonts": sorted(doubtful),
    }


def sheets_of(page: Page, pieces: list[Piece]) -> list[dict[str, Any]]:
    """The pieces, in a sheet for each way that text runs, each turned so that its text is upright."""
    by_way = defaultdict(list)
    for piece in _with_labels_upright(pieces):
        by_way[piece.style.turns].append(piece.fields())
    return [
        {
            "words": words,
            "rules": [rule.turned(-turns) for rule in page.drawings.rules],
            "bounds": Rect(0, 0, *page.handle.get_size()).turned(-turns),
            "to_fractions": followed_by(QUARTER_TURNS[turns], page.to_fractions),
            "machine_read": page.shown.machine_read,
        }
        for turns, words in sorted(by_way.items(), key=lambda pair: -len(pair[1]))
    ]


def _with_labels_upright(pieces: list[Piece]) -> list[Piece]:
    """Short labels that stand on end, side by side on one level, head a table's narrow columns."""
    ways = Counter(piece.style.turns for piece in pieces)
    if len(ways) != 2:
        return pieces
    (usual, _), (other, _) = ways.most_common()
    lines = defaultdict(list)
    for piece in pieces:
        if piece.style.turns == other:
            lines[round(piece.style.baseline)].append(piece)
    labels = []
    for line in lines.values():
        size, rects = line[0].style.size, [piece.rect.turned(-usual) for piece in line]
        if len(line) > 6 or any(after.left - before.right > size for before, after in pairwise(line)):
            return pieces
        style = Style(size, max(rect.bottom for rect in rects), usual, bold=line[0].style.bold)
        labels.append(Piece(" ".join(piece.text for piece in line), rects[0].left, rects[0].right, style))
    feet = [label.style.baseline for label in labels]
    if len(labels) < 2 or (usual - other) % 2 == 0 or max(feet) - min(feet) > 2 * labels[0].style.size:
        return pieces
    return [piece for piece in pieces if piece.style.turns == usual] + labels


def is_scan(page: Page) -> bool:
    """Whether the page shows what may be writing and is not in its text."""
    pieces, drawings = page.shown.pieces, page.drawings
    sheet = Rect(0, 0, *page.handle.get_size())
    area, length = sheet.width * sheet.height, sum(len(piece.text) for piece in pieces)
    if length <= _STAMP and not (page.shown.machine_read and length > 40):
        pictured = sum(rect.width * rect.height for rect in drawings.pictures) / area
        return pictured > (0.2 if length > 40 else 0.03) or drawings.curves > _OUTLINED_TEXT * (
            10 if length > 40 else 1
        )
    for rect in drawings.pictures:
        if rect.width * rect.height > 0.3 * area:
            over = sum(len(piece.text) for piece in pieces if rect.holds_middle_of(piece.rect))
            if over <= (40 if page.shown.machine_read else _STAMP) and _looks_like_paper(page, rect):
                return True
    return False


def _has_figure(page: Page) -> bool:
    """A picture that may hold words: not an icon, a letterhead, or the ground of the page's own text."""
    height = page.handle.get_size()[1]
    return any(
        rect.width > 100
        and rect.height > 20
        and 0.12 < (rect.top + rect.bottom) / 2 / height < 0.9
        and not any(rect.holds_middle_of(piece.rect) for piece in page.shown.pieces)
        for rect in page.drawings.pictures[:200]
    )


def _looks_like_paper(page: Page, rect: Rect) -> bool:
    pixels = b"".join(Shades(page.handle, 0.5).rows(rect))
    return 0.7 < sum(pixel > 200 for pixel in pixels) / len(pixels) < 0.998

"""Tick boxes that are only drawn, as on a form that was printed to PDF."""

import pypdfium2 as pdfium

from .shapes import Piece, Rect, Style
from .visibility import Shades

_TICKS = frozenset("Xx✓✔✗✘")
_MOST_SQUARES = 600


def with_drawn_boxes(page: pdfium.PdfPage, pieces: list[Piece], squares: list[Rect]) -> list[Piece]:
    """A square with a mark in it counts as ticked only beside an empty one of its size, unlike an icon."""
    if not 1 < len(squares) <= _MOST_SQUARES:
        return pieces
    placed = [(piece, piece.rect) for piece in pieces if not piece.style.turns]
    labels: dict[Rect, Style] = {}
    for square in sorted(squares, key=lambda square: -square.width):
        level = [(piece, rect) for piece, rect in placed if square.top < rect.bottom - 2 < square.bottom]
        if any(map(square.meets, labels)) or any(square.meets(r) and p.text not in _TICKS for p, r in level):
            continue
        for piece, rect in level:
            if 0 < max(rect.left - square.right, square.left - rect.right) < 1.5 * piece.style.size:
                labels[square] = piece.style
    if len(labels) < 2:
        return pieces
    shades = Shades(page, 3)
    inner = {square: _inset(square, 0.24 * square.width) for square in labels}
    empty = [
        square
        for square in labels
        if shades.is_blank(inner[square])
        and not shades.is_dark(inner[square])
        and _is_outlined(square, shades)
    ]
    ticked = [
        square
        for square in labels
        if not shades.is_blank(inner[square]) and any(abs(square.width - e.width) < 1.5 for e in empty)
    ]
    kept = [p for p in pieces if p.text not in _TICKS or not any(square.meets(p.rect) for square in ticked)]
    return kept + [
        Piece(sign, square.left + 1, square.right - 2, Style(labels[square].size, labels[square].baseline))
        for sign, found in (("☐", empty), ("☒", ticked))
        for square in found
    ]


def _inset(rect: Rect, by: float) -> Rect:
    return Rect(rect.left + by, rect.top + by, rect.right - by, rect.bottom - by)


def _is_outlined(square: Rect, shades: Shades) -> bool:
    return min(b"".join(shades.rows(square))) < 170

"""What a page draws besides text: rules, patches of colour and pictures."""

import ctypes
from dataclasses import dataclass, field
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from .characters import address_of, by_address
from .shapes import Matrix, Rect, followed_by

_THICKEST_RULE = 3.2
_MOST_SEGMENTS = 4_000
_DEEPEST_FORM = 12
_ADDRESS, _INT = ctypes.c_void_p, ctypes.c_int
_page_object = by_address(raw.FPDFPage_GetObject, _ADDRESS, _ADDRESS, _INT)
_form_object = by_address(raw.FPDFFormObj_GetObject, _ADDRESS, _ADDRESS, ctypes.c_ulong)
_type = by_address(raw.FPDFPageObj_GetType, _INT, _ADDRESS)


class Patch(NamedTuple):
    """Something that hides what was drawn before it."""

    rect: Rect
    order: float
    shade: float | None = None
    """From 0 for black to 255 for white, if it is one colour."""


@dataclass
class Drawings:
    rules: list[Rect] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    pictures: list[Rect] = field(default_factory=list)
    squares: list[Rect] = field(default_factory=list)
    """Outlines of the size of a tick box."""
    order: dict[int, int] = field(default_factory=dict)
    """When each text object is drawn, by its address."""
    curves: int = 0
    """How many segments its outlines have. Letters that were turned into drawings have thousands."""


def flattening(page: pdfium.PdfPage) -> Matrix:
    """From the PDF's own coordinates to ours."""
    left, _, _, top = page.get_bbox()
    return (1, 0, 0, -1, -left, top)


def drawings_of(page: pdfium.PdfPage) -> Drawings:
    drawings, address = Drawings(), address_of(page.raw)
    objects = list(map(_page_object, repeat(address), range(raw.FPDFPage_CountObjects(page))))
    _gather(objects, flattening(page), drawings, 0)
    return drawings


def _gather(objects: list[int], matrix: Matrix, drawings: Drawings, depth: int) -> None:
    sides = [ctypes.c_float() for _ in range(4)]
    order, text = drawings.order, raw.FPDF_PAGEOBJ_TEXT
    for address, kind in zip(objects, map(_type, objects), strict=True):
        if kind == text:
            order[address] = len(order)
            continue
        handle = ctypes.cast(address, raw.FPDF_PAGEOBJECT)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            if depth < _DEEPEST_FORM:
                inner = [_form_object(address, at) for at in range(raw.FPDFFormObj_CountObjects(handle))]
                _gather(inner, followed_by(_matrix_of(handle), matrix), drawings, depth + 1)
            continue
        raw.FPDFPageObj_GetBounds(handle, *sides)
        rect = Rect(*(side.value for side in sides)).moved(matrix)
        if kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(handle, rect, matrix, drawings)
        elif min(rect.width, rect.height) <= _THICKEST_RULE:
            drawings.rules.append(rect)
        else:
            drawings.patches.append(Patch(rect, len(drawings.order)))
            if kind == raw.FPDF_PAGEOBJ_IMAGE:
                drawings.pictures.append(rect)


def _add_path(path: Any, rect: Rect, matrix: Matrix, drawings: Drawings) -> None:
    filled, stroked, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    if not (filled.value or stroked.value):
        return
    shade = _shade(raw.FPDFPageObj_GetFillColor if filled.value else raw.FPDFPageObj_GetStrokeColor, path)
    if min(rect.width, rect.height) <= _THICKEST_RULE:
        if shade < 250:
            drawings.rules.append(rect)
        return
    if 6.5 < rect.width < 18 and abs(rect.width - rect.height) < 1.5:
        drawings.squares.append(rect)
    count = raw.FPDFPath_CountSegments(path)
    drawings.curves += count if count > 8 else 0
    raw.FPDFPageObj_GetStrokeWidth(path, width)
    if filled.value or width.value > _THICKEST_RULE:
        drawings.patches.append(Patch(rect, len(drawings.order), shade if count <= 5 else None))
    if (stroked.value or count > 5) and count < _MOST_SEGMENTS:
        for points in _outlines(path, count, followed_by(_matrix_of(path), matrix)):
            spans = pairwise(points) if stroked.value else [(min(points), max(points))]
            for (x, y), (u, v) in spans:
                if min(abs(x - u), abs(y - v)) <= (1 if stroked.value else 2) < abs(x - u) + abs(y - v) - 2:
                    drawings.rules.append(Rect(min(x, u), min(y, v), max(x, u), max(y, v)))


def _outlines(path: Any, count: int, matrix: Matrix) -> list[list[tuple[float, float]]]:
    """The corners of each of a path's parts. None for a path with curves, which rules nothing."""
    a, b, c, d, e, f = matrix
    outlines: list[list[tuple[float, float]]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        outlines[-1].append((a * x.value + c * y.value + e, b * x.value + d * y.value + f))
    return outlines


def _matrix_of(handle: Any) -> Matrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return (matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f)


def _shade(colour_of: Any, path: Any) -> float:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    colour_of(path, red, green, blue, alpha)
    return 255 - (255 - 0.3 * red.value - 0.59 * green.value - 0.11 * blue.value) * alpha.value / 255

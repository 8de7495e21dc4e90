"""What was added on top of a page: form fields, comments, and marks that strike or hide words."""

import ctypes
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from .drawings import flattening
from .shapes import Matrix, Piece, Rect, Style

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_NOT_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_PASSWORD = 1 << 13


@dataclass
class Annotations:
    entries: list[Piece] = field(default_factory=list)
    """What was typed, ticked or chosen."""
    comments: list[str] = field(default_factory=list)
    redactions: list[Rect] = field(default_factory=list)
    strikes: list[Rect] = field(default_factory=list)
    covers: list[Rect] = field(default_factory=list)


def annotations_of(page: pdfium.PdfPage, form: Any, turns: int) -> Annotations:
    """`turns` is the way that text runs on the unrotated page if it is shown upright."""
    found, matrix = Annotations(), flattening(page)
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_REDACT:
            found.redactions += _marked(annotation, matrix)
        elif kind not in _NOT_COMMENTS and not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            rects = _marked(annotation, matrix)
            (found.strikes if kind == raw.FPDF_ANNOT_STRIKEOUT else found.covers).extend(rects)
            contents = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
            if kind == raw.FPDF_ANNOT_WIDGET:
                found.entries += _set_in(rects[0], _value(form, annotation) if form else "", turns)
            elif _string(raw.FPDFAnnot_GetStringValue, annotation, b"IT").lower() == "freetexttypewriter":
                found.entries += _set_in(rects[0], contents, turns)
            elif contents:
                found.comments.append(contents)
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def _marked(annotation: Any, matrix: Matrix) -> list[Rect]:
    rects: list[Rect] = []
    quad, whole = raw.FS_QUADPOINTSF(), raw.FS_RECTF()
    while raw.FPDFAnnot_GetAttachmentPoints(annotation, len(rects), quad):
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        rects.append(Rect(min(xs), min(ys), max(xs), max(ys)).moved(matrix))
    raw.FPDFAnnot_GetRect(annotation, whole)
    return rects or [Rect(whole.left, whole.top, whole.right, whole.bottom).moved(matrix)]


def _value(form: Any, widget: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _TICKED:
        return "☒" if raw.FPDFAnnot_IsChecked(form, widget) else "☐"
    if kind in _CHOSEN:
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        chosen = [at for at in options if raw.FPDFAnnot_IsOptionSelected(form, widget, at)]
        if chosen:
            return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, widget, at) for at in chosen)
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD or raw.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD:
        return ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)


def _set_in(rect: Rect, value: str, turns: int) -> list[Piece]:
    """A field's value as one piece, on the field's first line. Its size of 0 is settled by its neighbours."""
    box = rect.turned(-turns)
    if not value or not box.width:
        return []
    style = Style(0, box.top + min(box.height / 2 + 3.5, 14), turns)
    width = min(box.width - 2, 5 * len(value))
    return [Piece(value, box.left + 1, box.left + 1 + width, style)]


def _string(function: Any, *arguments: Any) -> str:
    length = function(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(length)
    function(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), length)
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())

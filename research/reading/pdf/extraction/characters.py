"""A page's characters, gathered into pieces of words."""

import ctypes
import math
import re
from array import array
from collections.abc import Iterator
from itertools import repeat
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from .shapes import Piece, Rect, Style
from .symbols import ACCENTS, as_shown, with_accent

_BOLD_FONT = re.compile("bold|black|heavy|demi|cmbx|sfbx|-medi")
_WORD = re.compile(r"[^\s\u200b\x02]+\x02?|\x02")
_MOST_ACCENTS = 2_000
_ADDRESS, _INT = ctypes.c_void_p, ctypes.c_int


def by_address(function: Any, result: Any, *arguments: Any) -> Any:
    """A PDFium function that takes and gives plain addresses, which is several times as fast."""
    return ctypes.PYFUNCTYPE(result, *arguments)(ctypes.cast(function, _ADDRESS).value or 0)


def address_of(handle: Any) -> int:
    return ctypes.cast(handle, _ADDRESS).value or 0


_unicode = by_address(raw.FPDFText_GetUnicode, ctypes.c_uint, _ADDRESS, _INT)
_loose_box = by_address(raw.FPDFText_GetLooseCharBox, _INT, _ADDRESS, _INT, _ADDRESS)
_object = by_address(raw.FPDFText_GetTextObject, _ADDRESS, _ADDRESS, _INT)
_font = by_address(raw.FPDFTextObj_GetFont, _ADDRESS, _ADDRESS)
_mode = by_address(raw.FPDFTextObj_GetTextRenderMode, _INT, _ADDRESS)


class Characters:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self.page = page.get_textpage()
        self.left, _, _, self.top = page.get_bbox()
        self._address, count = address_of(self.page.raw), self.page.count_chars()
        codes = map(_unicode, repeat(self._address), range(count))
        self._text = "".join([chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes])
        self.letters = list(self._text)
        """What each character shows. A hyphen at the end of a line is U+0002."""
        boxes = array("f", bytes(16 * count))
        first = boxes.buffer_info()[0]
        sum(map(_loose_box, repeat(self._address), range(count), range(first, first + 16 * count, 16)))
        self._lefts, self._tops, self._rights, self._bottoms = (boxes[side::4].tolist() for side in range(4))
        self._styles: dict[int, Style] = {}
        self._alike: dict[tuple[float, float, int, int], Style] = {}
        self._fonts: dict[int, tuple[str, bool]] = {}
        self._matrix, self._x, self._y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        self._colour = [ctypes.c_uint() for _ in range(4)]
        self._place_accents()

    def object_of(self, index: int) -> int:
        return _object(self._address, index) or 0

    def rect_of(self, index: int) -> Rect:
        return Rect(
            self._lefts[index] - self.left,
            self.top - self._tops[index],
            self._rights[index] - self.left,
            self.top - self._bottoms[index],
        )

    def pieces(self) -> list[Piece]:
        pieces = []
        for word in _WORD.finditer(self._text):
            start, end = word.span()
            style = self._style(start)
            if not style.turns and self._is_even(start, end, style.size):
                left, right = self._lefts[start] - self.left, self._rights[end - 1] - self.left
                pieces.append(self._piece(start, end, left, right, style))
            else:
                pieces += self._split(start, end)
        return [piece for piece in pieces if piece.text]

    def part(self, start: int, end: int, style: Style) -> Piece:
        rects = [self.rect_of(index).turned(-style.turns) for index in range(start, end)]
        return self._piece(start, end, min(r.left for r in rects), max(r.right for r in rects), style)

    def _piece(self, start: int, end: int, left: float, right: float, style: Style) -> Piece:
        text = "".join(self.letters[start:end]).replace("\x02", "\ufffe")
        if not text.isascii() or "wingdings" in style.font or "cmex" in style.font:
            text = as_shown(text, style.font)
        return Piece(text, left, right, style, start, end, self._text[start - 1 : start] in " \xa0\t")

    def _is_even(self, start: int, end: int, size: float) -> bool:
        """Whether the characters stand side by side at one height, as those of most words do."""
        if end - start == 1:
            return True
        tops, bottoms = self._tops[start:end], self._bottoms[start:end]
        widths = sum(self._rights[start:end]) - sum(self._lefts[start:end])
        is_level = bottoms.count(bottoms[0]) == end - start or (
            max(bottoms) - min(bottoms) < 0.08 * size and max(tops) - min(tops) < 0.08 * size
        )
        return is_level and -0.3 * widths <= self._rights[end - 1] - self._lefts[start] - widths < 0.4 * size

    def _split(self, start: int, end: int) -> Iterator[Piece]:
        style, last = self._style(start), None
        for index in range(start, end):
            if not self.letters[index]:
                continue
            other = self._style(index)
            rect = self.rect_of(index).turned(-other.turns)
            if last and (
                other.turns != style.turns
                or abs(other.size - style.size) > 0.1 * style.size
                or (abs(other.baseline - style.baseline) > 0.12 * style.size and not style.slanted)
                or max(rect.left - last.right, last.left - rect.right) > 0.4 * style.size
            ):
                yield self.part(start, index, style)
                last = None
            if last is None:
                start, style = index, other
            last = rect
        yield self.part(start, end, style)

    def _style(self, index: int) -> Style:
        drawn_by = self.object_of(index)
        if drawn_by in self._styles:
            return self._styles[drawn_by]
        # Some files draw each letter apart. Upright letters of one font at one height are set alike.
        key = (self._tops[index], self._bottoms[index], _font(drawn_by), _mode(drawn_by))
        style = self._alike.get(key) or self._measure(drawn_by, index)
        if not style.turns and not style.slanted and not style.faint:
            self._alike[key] = style
        self._styles[drawn_by] = style
        return style

    def _measure(self, drawn_by: int, index: int) -> Style:
        page, matrix = self.page.raw, self._matrix
        raw.FPDFText_GetMatrix(page, index, matrix)
        raw.FPDFText_GetCharOrigin(page, index, self._x, self._y)
        raw.FPDFText_GetFillColor(page, index, *self._colour)
        red, green, blue, alpha = self._colour
        shade = 0.3 * red.value + 0.59 * green.value + 0.11 * blue.value
        nominal = raw.FPDFText_GetFontSize(page, index)
        angle = (math.atan2(-matrix.b, matrix.a) / (math.pi / 2)) + (2 if nominal < 0 else 0)
        turns = round(angle) % 4
        size = abs(nominal) * math.hypot(matrix.c, matrix.d)
        if size < 3 and (height := self.rect_of(index).turned(-turns).height) > 2.5 * size:
            size = height  # A font that is drawn from bitmaps has a scale of its own.
        x, y = self._x.value - self.left, self.top - self._y.value
        font, bold = self._font(drawn_by, index)
        mode = _mode(drawn_by)
        return Style(
            size=max(round(size, 1), 0.1),
            baseline=(y, -x, -y, x)[turns],
            turns=turns,
            slanted=abs(angle - round(angle)) > 0.15,
            bold=bold or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
            font=font,
            shade=shade,
            faint=(255 - shade) * alpha.value < 30 * 255,
            inkless=mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
        )

    def _font(self, drawn_by: int, index: int) -> tuple[str, bool]:
        font = _font(drawn_by)
        if font not in self._fonts:
            buffer = ctypes.create_string_buffer(128)
            raw.FPDFText_GetFontInfo(self.page.raw, index, buffer, len(buffer), None)
            name = buffer.value.decode("latin-1").lower()
            self._fonts[font] = name, bool(_BOLD_FONT.search(name))
        return self._fonts[font]

    def _place_accents(self) -> None:
        """An accent that is drawn over a letter becomes part of it."""
        if ACCENTS.keys().isdisjoint(self._text):
            return
        accents = [index for index, each in enumerate(self._text) if each in ACCENTS]
        lefts, rights, tops, bottoms = self._lefts, self._rights, self._tops, self._bottoms
        for index in accents[:_MOST_ACCENTS]:
            x, y = (lefts[index] + rights[index]) / 2, (tops[index] + bottoms[index]) / 2
            count = len(lefts)
            for at in (min(index + 1, count - 1), max(index - 1, 0), *range(count)):
                is_under = lefts[at] < x < rights[at] and bottoms[at] < y < tops[at]
                if is_under and self._text[at].isalpha() and self._text[at] not in ACCENTS:
                    self.letters[at] = with_accent(self.letters[at], self._text[index])
                    self.letters[index] = ""
                    break

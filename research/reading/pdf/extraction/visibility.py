"""Telling the words that a page shows from those that are only in the file.

Geometry and colour name the suspects. The page is then drawn with and without them: a character that
changes nothing is not on the page, whatever hides it.
"""

import ctypes
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import sub

import pypdfium2 as pdfium
from pypdfium2 import raw

from .annotations import Annotations
from .characters import Characters
from .drawings import Drawings, Patch
from .shapes import REDACTED, Piece, Rect, Style

_CONTRAST = 24
_DARK = 170
_SMALLEST_TYPE = 1.2
_MOST_PIXELS = 9_000_000
_BAND = 16


class Shades:
    """The page, drawn in grey."""

    def __init__(self, page: pdfium.PdfPage, scale: float) -> None:
        self.scale = min(scale, math.sqrt(_MOST_PIXELS / max(math.prod(page.get_size()), 1)))
        bitmap = page.render(scale=self.scale, grayscale=True, may_draw_forms=False)
        self.pixels, self.stride = bytes(bitmap.buffer), bitmap.stride
        self.width, self.height = bitmap.width, bitmap.height
        bitmap.close()

    def rows(self, rect: Rect) -> Iterator[bytes]:
        scale = self.scale
        left = min(max(int(rect.left * scale + 0.5), 0), self.width - 1)
        right = min(max(int(rect.right * scale + 0.5), left + 1), self.width)
        top = min(max(int(rect.top * scale + 0.5), 0), self.height - 1)
        for y in range(top, min(max(int(rect.bottom * scale + 0.5), top + 1), self.height)):
            yield self.pixels[y * self.stride + left : y * self.stride + right]

    def is_blank(self, rect: Rect) -> bool:
        left, top, right, bottom = rect
        if left >= 0 and right * self.scale < self.width and top >= 0:
            start = int((top + bottom) / 2 * self.scale) * self.stride
            middle = self.pixels[start + int(left * self.scale + 0.5) : start + int(right * self.scale + 0.5)]
            if middle and max(middle) - min(middle) > _CONTRAST:
                return False
        least, most = 255, 0
        for row in self.rows(rect):
            least, most = min(least, min(row)), max(most, max(row))
            if most - least > _CONTRAST:
                return False
        return True

    def is_dark(self, rect: Rect) -> bool:
        """Whether the ground is, whatever is written on it."""
        pixels = sorted(b"".join(self.rows(rect)))
        return pixels[len(pixels) * 2 // 3] < _DARK

    def differs(self, other: "Shades", rect: Rect) -> bool:
        pairs = zip(self.rows(rect), other.rows(rect), strict=True)
        return any(a != b and max(map(abs, map(sub, a, b))) > _CONTRAST for a, b in pairs)


@dataclass
class Shown:
    pieces: list[Piece] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)
    """Why words were left out: "redacted", "struck", "hidden" or "slanted"."""
    redactions: list[Rect] = field(default_factory=list)
    """Where the file still holds words that were meant to be removed."""
    machine_read: bool = False
    """The text is an invisible layer, which some other program recognised from the page's picture."""


def shown_on(page: pdfium.PdfPage, characters: Characters, drawings: Drawings, added: Annotations) -> Shown:
    pieces = characters.pieces()
    shown = Shown(machine_read=sum(piece.style.inkless for piece in pieces) > len(pieces) / 2)
    if not pieces:
        return shown
    fates = _unseen(page, characters, pieces, drawings, added, layered=shown.machine_read)
    for fate, rects in (("struck", added.strikes), ("redacted", added.redactions)):
        for rect in rects:
            for piece in pieces:
                if rect.meets(piece.rect):
                    fates.update({at: fate for at, _ in _within(rect, piece, characters)})
    fates = dict.fromkeys(_struck(pieces, characters, drawings.rules), "struck") | fates
    for piece in pieces:
        if not fates or fates.keys().isdisjoint(range(piece.start, piece.end)):
            shown.pieces.append(piece)
            continue
        for reason, run in groupby(range(piece.start, piece.end), key=fates.get):
            indices = list(run)
            part = characters.part(indices[0], indices[-1] + 1, piece.style)
            if reason == "redacted":
                part.text = REDACTED
                shown.redactions += map(characters.rect_of, indices)
            if reason in (None, "redacted"):
                shown.pieces.append(part)
            if reason and any(characters.letters[at].isalnum() for at in indices):
                shown.left_out.add(reason)
    shown.pieces += _black_boxes(shown.pieces, drawings.patches)
    return shown


def _unseen(
    page: pdfium.PdfPage,
    characters: Characters,
    pieces: list[Piece],
    drawings: Drawings,
    added: Annotations,
    *,
    layered: bool,
) -> dict[int, str]:
    """Why each character that cannot be seen is left out, by its index."""
    sheet, glance = Rect(0, 0, *page.get_size()), Shades(page, 1)
    patches = defaultdict(list)
    for patch in [*drawings.patches, *(Patch(rect, math.inf) for rect in added.covers)]:
        if not patch.order and (patch.shade is None or patch.shade > 250):
            continue  # The page's own ground.
        for band in range(
            int(max(patch.rect.top, 0) // _BAND), int(min(patch.rect.bottom, sheet.bottom) // _BAND) + 1
        ):
            patches[band].append(patch)
    fates: dict[int, str] = {}
    # Words in one place may hide one another's absence, so those under a patch are tried apart from the rest.
    suspects: dict[float, list[Piece]] = defaultdict(list)
    overprinted = _overprinted(pieces)
    for piece in pieces:
        style, rect = piece.style, piece.rect
        indices = range(piece.start, piece.end)
        if style.slanted:
            fates.update(dict.fromkeys(indices, "slanted"))
        elif style.size < _SMALLEST_TYPE or not sheet.meets(rect) or (style.inkless and not layered):
            fates.update(dict.fromkeys(indices, "hidden"))
        elif style.inkless:
            if glance.is_blank(_body(rect, piece)) and any(map(str.isalnum, piece.text)):
                fates.update(dict.fromkeys(indices, "redacted" if glance.is_dark(rect) else "hidden"))
        elif patches and (layers := _layers_over(piece, rect, patches, characters, drawings)):
            suspects[min(layers, 3)].append(piece)
        elif piece.start in overprinted:
            suspects[overprinted[piece.start]].append(piece)
        elif style.faint or (
            glance.is_blank(rect) and _is_lost(piece, characters.rect_of(piece.start), glance)
        ):
            suspects[0].append(piece)
    if suspects:
        whole = Shades(page, 2)
        for group in suspects.values():
            fates.update(_without_effect(page, characters, group, whole))
    return fates


def _overprinted(pieces: list[Piece]) -> dict[int, int]:
    """Different words in one place, as on a layer that is switched off: -1 for the earlier, -2 the later."""
    placed = sorted(
        (round(piece.style.baseline / 3), piece.left, index) for index, piece in enumerate(pieces)
    )
    found = {}
    for (level, _, first), (other_level, left, second) in pairwise(placed):
        a, b = pieces[first], pieces[second]
        if level == other_level and min(a.right, b.right) - left > 0.7 * a.style.size and a.text != b.text:
            found[min(a.start, b.start)], found[max(a.start, b.start)] = -1, -2
    return found


def _is_lost(piece: Piece, first: Rect, glance: Shades) -> bool:
    """Letters of a script for which this machine has no font are not drawn either, but a reader sees them."""
    is_drawn = max(piece.text) < "\u0250" and any(map(str.isalnum, piece.text))
    return glance.is_dark(piece.rect) or (is_drawn and (len(piece.text) > 1 or glance.is_blank(first)))


def _layers_over(
    piece: Piece, rect: Rect, patches: dict[int, list[Patch]], characters: Characters, drawings: Drawings
) -> float:
    """How many patches are drawn over the piece. Half a one if it lies on a patch of its own colour."""
    layers, order = 0.0, None
    for patch in patches.get(int((rect.top + rect.bottom) / 2 // _BAND), ()):
        if patch.rect.meets(rect):
            order = drawings.order.get(characters.object_of(piece.start), 0) if order is None else order
            if patch.order > order:
                layers = int(layers) + 1
            elif patch.shade is not None and abs(patch.shade - piece.style.shade) < 2 * _CONTRAST:
                layers = layers or 0.5
    return layers


def _without_effect(
    page: pdfium.PdfPage, characters: Characters, pieces: list[Piece], whole: Shades
) -> Iterator[tuple[int, str]]:
    addresses = {characters.object_of(at) for piece in pieces for at in range(piece.start, piece.end)}
    objects = [ctypes.cast(address, raw.FPDF_PAGEOBJECT) for address in addresses]
    for each in objects:
        raw.FPDFPageObj_SetIsActive(each, False)
    without = Shades(page, 2)
    for each in objects:
        raw.FPDFPageObj_SetIsActive(each, True)
    for piece in pieces:
        indices = range(piece.start, piece.end)
        unseen = [
            at
            for at in indices
            if not whole.differs(without, _body(characters.rect_of(at), piece, characters.letters[at]))
        ]
        letters = [at for at in unseen if characters.letters[at].isalnum()]
        if len(unseen) == len(indices) or letters:
            stretch = characters.part(unseen[0], unseen[-1] + 1, piece.style)
            if whole.is_dark(stretch.rect):
                yield from ((at, "redacted") for at in range(stretch.start, stretch.end))
            elif len(unseen) > len(indices) / 3 or len(letters) > 2:  # A thin letter may fall between pixels.
                yield from ((at, "hidden") for at in unseen)


def _body(rect: Rect, piece: Piece, letter: str = "x") -> Rect:
    """The middle of a letter, clear of its neighbours and of the tails that a black box may leave showing."""
    style = piece.style
    box = rect.turned(-style.turns)
    edge = min(0.15 * box.width, 0.2 * style.size)
    above, below = (0.5, -0.05) if letter.isalnum() else (0.75, 0.2)
    top, bottom = style.baseline - above * style.size, style.baseline + below * style.size
    return Rect(box.left + edge, top, box.right - edge, bottom).turned(style.turns)


def _within(rect: Rect, piece: Piece, characters: Characters) -> Iterator[tuple[int, Rect]]:
    for at in range(piece.start, piece.end):
        if rect.holds_middle_of(body := _body(characters.rect_of(at), piece)):
            yield at, body


def _struck(pieces: list[Piece], characters: Characters, rules: list[Rect]) -> Iterator[int]:
    """The characters with a line through them. A table's rule, which runs on past them, strikes nothing."""
    for piece in pieces:
        if "\u0336" in piece.text:
            yield from range(piece.start, piece.end)
    if not rules:
        return
    for turns in {piece.style.turns for piece in pieces}:
        crossed = defaultdict(list)
        levels = {round(rule.turned(-turns).bottom / 8) for rule in rules}
        near = {level + step for level in levels for step in (-1, 0, 1, 2)}
        for piece in pieces:
            style = piece.style
            if style.turns == turns and (style.size > 16 or round(style.baseline / 8) in near):
                for level in range(
                    round(style.baseline - 0.5 * style.size), round(style.baseline - 0.14 * style.size) + 1
                ):
                    crossed[level].append(piece)
        for rule in rules:
            left, top, right, bottom = rule.turned(-turns)
            y = (top + bottom) / 2
            hit = [p for p in crossed.get(round(y), ()) if p.left < right and left < p.right]
            hit = [p for p in hit if 0.14 < (p.style.baseline - y) / p.style.size < 0.52]
            if not hit or right - left < max(bottom - top, 0.4 * hit[0].style.size):
                continue
            if sum(p.right - p.left + p.style.size for p in hit) > 0.7 * (right - left):
                for piece in hit:
                    reach = Rect(left, y - piece.style.size, right, y + piece.style.size).turned(turns)
                    yield from (at for at, _ in _within(reach, piece, characters))


def _black_boxes(pieces: list[Piece], patches: list[Patch]) -> Iterator[Piece]:
    """A mark for each black box in a line of text, so that the words on either side do not close up."""
    dark = [
        p.rect
        for p in patches
        if p.shade is not None and p.shade < 30 and 5 < min(p.rect.width, p.rect.height) < 30
    ]
    rects = [piece.rect for piece in pieces] if dark else []
    for rect in dict.fromkeys(dark[:300]):
        if any(rect.holds_middle_of(other) for other in rects):
            continue
        for piece in pieces:
            style, box = piece.style, rect.turned(-piece.style.turns)
            is_level = box.top < style.baseline - 0.4 * style.size and style.baseline - 1 < box.bottom
            is_beside = min(abs(box.left - piece.right), abs(piece.left - box.right)) < 0.7 * style.size
            if is_level and is_beside and box.height < 1.8 * style.size and box.width > 1.5 * style.size:
                yield Piece(REDACTED, box.left + 1, box.right, Style(style.size, style.baseline, style.turns))
                break

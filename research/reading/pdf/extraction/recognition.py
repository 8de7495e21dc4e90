"""Recognising the text in a picture of a page, with the models that come with RapidOCR."""

import math
import os
from functools import cache
from statistics import mean, median
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw
from rapidfuzz import fuzz
from rapidocr import RapidOCR

from .garbling import doubtful_fonts, unmapped_share
from .pages import Page, sheets_of
from .shapes import IDENTITY, REDACTED, Matrix, Piece, Rect, followed_by

LONGEST_SIDE = 2_000
_SURE = 0.9
_LEGIBLE = 0.7


def recognise_page(page: Page, *, scan: bool) -> dict[str, Any]:
    """The page's typed words where they are sound, and what can be recognised in the rest of it."""
    scale = LONGEST_SIDE / max(page.handle.get_size())
    image = page.handle.render(scale=scale, may_draw_forms=False).to_pil().convert("RGB")
    pieces = page.shown.pieces
    doubtful = doubtful_fonts(pieces)
    pen = ImageDraw.Draw(image)
    for rect in page.shown.redactions:
        pen.rectangle([side * scale for side in rect], fill="black")
    if not doubtful:
        for piece in pieces:
            style = piece.style
            box = Rect(
                piece.left - 1, style.baseline - style.size, piece.right + 1, style.baseline + style.size / 3
            )
            pen.rectangle([side * scale for side in box.turned(style.turns)], fill="white")
    shown = image.rotate(-90 * page.turns, expand=True)
    sheet, illegible = recognise(shown)
    if not doubtful:
        return {"sheets": [sheet, *sheets_of(page, pieces)], "illegible": illegible, "sound": False}
    if not scan and _agree([piece for piece in pieces if piece.style.font in doubtful], sheet):
        return {"sheets": sheets_of(page, pieces), "illegible": False, "sound": True}
    return {"sheets": [sheet], "illegible": illegible or not sheet["words"], "sound": False}


def _agree(typed: list[Piece], sheet: dict[str, Any]) -> bool:
    seen = "".join(word[0] for word in sheet["words"])
    words = [piece.text for piece in typed if len(piece.text) > 2][:60]
    found = sum(fuzz.partial_ratio(word, seen) >= 80 for word in words)
    return found > len(words) / 2 and unmapped_share("".join(words)) < 0.1


def recognise(image: Image.Image) -> tuple[dict[str, Any], bool]:
    """A sheet of words, set upright and level, and whether some lines were too unclear to keep."""
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    turns, lines = 0, _lines(image)
    tall = sum(len(text) for text, _, box, _ in lines if np.ptp(box[:, 1]) > 1.5 * np.ptp(box[:, 0]))
    if tall > sum(len(text) for text, *_ in lines) / 2:
        turns, lines = 1, _lines(image.rotate(90, expand=True))
    if lines and mean(score for _, score, *_ in lines) < _SURE:
        other = _lines(image.rotate(90 * turns + 180, expand=True))
        if _legible_length(other) > _legible_length(lines):
            turns, lines = turns + 2, other
    upright = image.rotate(90 * turns, expand=True)
    slopes = [
        math.atan2(box[1][1] - box[0][1], box[1][0] - box[0][0])
        for text, _, box, _ in lines
        if len(text) > 12
    ]
    angle = median(slopes or [0])
    cos, sin, points = math.cos(angle), math.sin(angle), 792 / max(upright.size)
    level = np.array([[cos, sin], [-sin, cos]]) * points
    words = _words([line for line in lines if line[1] >= _LEGIBLE], level)
    size = median([word[4] for word in words] or [10])
    rules, boxes = _drawn(upright, level, size)
    words += _redactions(boxes, words)
    back: list[Matrix] = [IDENTITY, (0, 1, -1, 0, 1, 0), (-1, 0, 0, -1, 1, 1), (0, -1, 1, 0, 0, 1)]
    across, down = upright.width * points, upright.height * points
    sheet = {
        "words": words,
        "rules": rules,
        "bounds": Rect(0, 0, across, down),
        "to_fractions": followed_by((cos / across, sin / down, -sin / across, cos / down, 0, 0), back[turns]),
        "machine_read": True,
    }
    return sheet, any(score < _LEGIBLE and len(text) > 3 for text, score, *_ in lines)


@cache
def _engine() -> RapidOCR:
    threads = int(os.environ.get("OMP_NUM_THREADS") or min(os.cpu_count() or 1, 4))
    cv2.setNumThreads(1)
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.text_score": 0.0,
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )


def _lines(image: Image.Image) -> list[Any]:
    """Each line's text, score, corners and words."""
    if min(image.size) < 16 or np.ptp(np.asarray(image.convert("L"))) < 24:
        return []
    result: Any = _engine()(image, use_cls=False, return_word_box=True)
    if not getattr(result, "txts", None):
        return []
    return list(zip(result.txts, result.scores, result.boxes, result.word_results, strict=False))


def _legible_length(lines: list[Any]) -> int:
    return sum(len(text) for text, score, *_ in lines if score >= _SURE)


def _words(lines: list[Any], level: Any) -> list[list[Any]]:
    corners = [box @ level.T for _, _, box, _ in lines]
    heights = [float(box[2][1] + box[3][1] - box[0][1] - box[1][1]) / 2 for box in corners]
    usual = median(heights or [0])
    words = []
    for (text, _, _, parts), box, height in zip(lines, corners, heights, strict=True):
        # A line's height varies with the letters in it, so only a clear difference is one of type size.
        size = round(0.72 * (height if height > 1.45 * usual else usual), 1)
        baseline = float(box[:, 1].mean()) + 0.3 * size
        spans = [(part, (np.array(at) @ level.T)[:, 0]) for part, _, at in parts if at is not None]
        if "".join(part for part, _ in spans) != "".join(text.split()):
            spans = [(text, box[:, 0])]
        at, end = 0, None
        for part, xs in spans:
            at = text.index(part, at)
            spaced = not at or text[at - 1].isspace()
            left = float(xs.min())
            if end is not None and left - end < 1.5 * size:
                left = end + (0.3 * size if spaced else 0)
            end = max(float(xs.max()), left + 0.1 * size)
            words.append([part, left, end, baseline, size, False, spaced])
            at += len(part)
    return words


def _drawn(image: Image.Image, level: Any, size: float) -> tuple[list[Rect], list[Rect]]:
    """The picture's rules, and its black boxes."""
    fine = 2
    grey = cv2.warpAffine(
        np.asarray(image.convert("L")), np.c_[level * fine, [0, 0]], (800 * fine, 800 * fine), borderValue=255
    )
    ink = cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 31, 25)

    def shapes(mask: Any, across: float, down: float) -> list[Rect]:
        kernel = np.ones((max(int(down * fine), 1), max(int(across * fine), 1)), np.uint8)
        _, _, found, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(mask, cv2.MORPH_OPEN, kernel))
        return [
            Rect(x / fine, y / fine, (x + w) / fine, (y + h) / fine) for x, y, w, h, _ in found[1:].tolist()
        ]

    boxes = shapes((grey < 70).astype(np.uint8), 1.5 * size, 0.7 * size)
    across = shapes(ink, 4 * size, 0)
    # The stem of a large letter is no rule.
    down = [r for r in shapes(ink, 0, 1.6 * size) if r.height > 5 * size or any(map(r.meets, across))]
    rules = [rule for rule in across + down if min(rule.width, rule.height) < 5]
    return [rule for rule in rules if not any(rule.meets(box) for box in boxes)], boxes


def _redactions(boxes: list[Rect], words: list[list[Any]]) -> list[list[Any]]:
    marks = []
    for box in boxes:
        for _, left, right, baseline, size, *_ in words:
            is_level = box.top < baseline - 0.3 * size < box.bottom and box.height < 2.2 * size
            if is_level and min(abs(box.left - right), abs(left - box.right)) < 1.5 * size:
                marks.append([REDACTED, box.left, box.right, baseline, size, False, True])
                break
    return marks

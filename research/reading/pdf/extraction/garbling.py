"""Noticing text whose font maps its glyphs to the wrong letters."""

import unicodedata
from collections import defaultdict

from .shapes import Piece

# These make up about two thirds of any language in the Latin alphabet, and a third of letters at random.
_COMMONEST = frozenset("etaoinsr")
_LEAST_SHARE = 0.44
_SIGN_FONTS = ("math", "symbol", "dings", "dingbats", "cmmi", "cmsy", "cmex", "msbm", "stix", "code")


def doubtful_fonts(pieces: list[Piece]) -> set[str]:
    """The fonts whose words do not look like language. Only recognising the page can settle it."""
    words = defaultdict(set)
    for piece in pieces:
        words[piece.style.font].add(piece.text)
    lengths = {font: sum(map(len, texts)) for font, texts in words.items()}
    enough = min(0.3 * sum(lengths.values()), 250)  # A few terms or names prove nothing about a font.
    return {
        font
        for font, texts in words.items()
        if lengths[font] >= enough and not _is_for_signs(font) and _is_odd(texts)
    }


def _is_for_signs(font: str) -> bool:
    return any(part in font for part in _SIGN_FONTS)


def _is_odd(words: set[str]) -> bool:
    text = "".join(word for word in words if len(word) > 2).lower()
    if len(text) < 24:
        return False
    if not text.isprintable() and unmapped_share(text) > 0.1:
        return True
    if not text.isascii():
        # Accented letters and signs at random, as a wrong code page gives.
        if sum("\x80" <= each < "\u0250" for each in text) > 0.5 * len(text):
            return True
        text = unicodedata.normalize("NFD", text)
    letters = sum(map(text.count, "abcdefghijklmnopqrstuvwxyz"))
    if sum(map(text.count, '!"#&*+;<=>?@[\\]^{|}~')) > 0.2 * len(text):
        return True
    return letters >= max(30, len(text) / 2) and sum(map(text.count, _COMMONEST)) < _LEAST_SHARE * letters


def unmapped_share(text: str) -> float:
    unmapped = sum(each < " " or "\ue000" <= each <= "\uf8ff" or each == "\ufffd" for each in text)
    return unmapped / max(len(text), 1)

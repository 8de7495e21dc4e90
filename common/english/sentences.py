"""Cutting prose into sentences, legal prose included."""

import re

import sentencex

from common.english.lexicon import FUNCTION_WORDS, SHORT_TITLES, word_set
from common.english.tokens import is_common

# A clause number, list marker or stray mark opens the sentence after it.
_MARKER = re.compile(
    r"[^\w]{0,3}(?:(?:(?:section|article|clause) )?\d{1,3}(?:\.\d{1,3}){0,5}|[a-z]|[ivx]{1,5})[.)]{1,2}",
    re.IGNORECASE,
)
# sentencex never cuts after a closing bracket.
_AFTER_ASIDE = re.compile(r"(?<=[a-z]{4}[.!?]\))\s+(?=[A-Z])")
_ORDINAL = re.compile(r"\b(?:am|vom|zum|dem|den|ab|bis|seit) \d{1,2}\.$", re.IGNORECASE)
_LAST_WORD = re.compile(r"(?<![\w'’-])([^\W\d_]{1,6})\.$")
_INITIAL = re.compile(r"[ -][A-Z]\.$")
_ABBREVIATIONS = word_set(
    """al art assn ave blvd ch cir cl co corp ct dept dist div ed eq ex exh fed fig inc jr ltd mt no nos ord
    para pp pt pub reg res sch sr st stat supp univ vol vs jan feb mar apr jun jul aug sep sept oct nov dec"""
)


def split_sentences(text: str) -> list[str]:
    """The sentences in order, each a verbatim substring of the text, with no space around it."""
    spans: list[tuple[int, int]] = []
    previous = ""
    end = 0
    for piece in _pieces(text):
        start = text.index(piece, end)
        end = start + len(piece)
        if spans and _runs_on(previous, piece):
            start = spans.pop()[0]
        spans.append((start, end))
        previous = piece
    return [text[start:end] for start, end in spans]


def _pieces(text: str) -> list[str]:
    # Half a surrogate pair, which JSON can carry, cannot be passed to the splitter.
    runs = re.split(r"([\ud800-\udfff]+)", text)
    segments = [
        segment
        for index, run in enumerate(runs)
        for segment in ([run] if index % 2 else sentencex.segment("en", run))
    ]
    return [piece.strip() for segment in segments for piece in _AFTER_ASIDE.split(segment) if piece.strip()]


def _runs_on(previous: str, piece: str) -> bool:
    if _MARKER.fullmatch(previous) or _ORDINAL.search(previous[-12:]) or piece[0] in ",;":
        return True
    return breaks_off(previous, piece)


def breaks_off(text: str, following: str) -> bool:
    """Whether the full stop that ends the text is an abbreviation's, and the sentence goes on."""
    if _INITIAL.search(text[-3:]) and _INITIAL.match(f" {following}"[:3]):
        return True
    last = _LAST_WORD.search(text[-8:])
    if not last or not following:
        return False
    word, next_word = last[1], following.split(maxsplit=1)[0].strip(",:;")
    if word.istitle() and word.lower() in SHORT_TITLES:
        return True
    is_short_form = (word.lower() in _ABBREVIATIONS and (word.istitle() or word in ("al", "vs"))) or (
        word.istitle() and not set(word.lower()) & set("aeiouy")
    )
    if word == "No":
        return next_word[:1].isdigit()
    if word == "m" or (is_short_form and word.lower() in ("inc", "ltd", "corp", "co", "jr", "sr")):
        return next_word.rstrip(".").endswith("day") and next_word != "Today"
    return is_short_form and next_word.lower() not in FUNCTION_WORDS and not is_common(next_word)


def may_be_abbreviation(text: str) -> bool:
    """Whether the text's last full stop could be an abbreviation's that no list has."""
    last = _LAST_WORD.search(text[-8:])
    return last is not None and (last[1].istitle() or not is_common(last[1]))

"""Cutting prose into sentences, legal prose included."""

import re

import sentencex

# A clause number, list marker or stray mark opens the sentence after it.
_MARKER = re.compile(
    r"[^\w]{0,3}(?:(?:(?:section|article|clause) )?\d{1,3}(?:\.\d{1,3}){0,5}|[a-z]|[ivx]{1,5})[.)]{1,2}",
    re.IGNORECASE,
)
# sentencex never cuts after a closing bracket.
_AFTER_ASIDE = re.compile(r"(?<=[a-z]{4}[.!?]\))\s+(?=[A-Z])")
_ORDINAL = re.compile(r"\b(?:am|vom|zum|dem|den|ab|bis|seit) \d{1,2}\.$", re.IGNORECASE)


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
    return bool(_MARKER.fullmatch(previous) or _ORDINAL.search(previous[-12:]) or piece[0] in ",;")

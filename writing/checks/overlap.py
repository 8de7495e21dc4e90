"""Which words of one text another has."""

from functools import lru_cache

from common.english.tokens import WORD, stems


@lru_cache(maxsize=4096)
def _short_set(text: str) -> frozenset[str]:
    return frozenset(stems(text))


def stem_set(text: str) -> frozenset[str]:
    """The rules ask again and again about the same sentence."""
    return _short_set(text) if len(text) < 1000 else frozenset(stems(text))


@lru_cache(maxsize=50_000)
def content_stem(word: str) -> str:
    """Empty for a function word."""
    return next(iter(stems(word)), "")


def words_outside(text: str, known: frozenset[str]) -> list[str]:
    """The words that carry meaning and whose stems are not known, as they stand in the text."""
    found = ((word, content_stem(word)) for word in WORD.findall(text))
    return list(dict.fromkeys(word for word, stem in found if stem and stem not in known))

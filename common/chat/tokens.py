"""Counting tokens without the model's tokenizer, erring high: some servers cut a long prompt in silence."""

import math
import re
from functools import lru_cache

_PER_MESSAGE = 8
# A few ASCII letters, or any other character; a single space rides with the word after it.
_PIECE = re.compile(r" ?(?:[A-Z]?[a-z]{1,4}|[A-Z]{1,2}|[^\w\s])|.", re.DOTALL)
_CLAUSE = re.compile(r'[^.\n"]{24,}')
_ENGLISH = re.compile(r"\b(?:the|of|and|that|with|you|your|our|for|this|from|may|are|or|not)\b", re.I)
_GREEK_OR_CYRILLIC = re.compile("[\u0386-\u045f]")


@lru_cache(maxsize=64)  # A prompt is measured several times on its way out.
def estimate_tokens(text: str) -> int:
    """Beyond ASCII, a token for each byte, the worst case; a little less for Greek and Cyrillic."""
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    discount = len(_GREEK_OR_CYRILLIC.findall(text)) / 2
    # Tokenizers trained on English cut German or Polish words into smaller pieces.
    foreign = (clause for clause in _CLAUSE.findall(text) if not _ENGLISH.search(clause))
    surcharge = sum(len(clause.encode("ascii", errors="ignore")) for clause in foreign) / 7
    return math.ceil(len(_PIECE.findall(text)) + extra_bytes - discount + surcharge)


def estimate_prompt(messages: list[dict[str, str]]) -> int:
    return sum(estimate_tokens(message["content"]) + _PER_MESSAGE for message in messages)

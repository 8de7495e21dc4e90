"""Small pieces of English that code needs when it words a sentence."""

import re
from collections.abc import Sequence
from datetime import date

from common.english.lexicon import FUNCTION_WORDS

_STOPPED = re.compile(r"[.!?…。！？][\"'”’)\]]*$")
# Function words that are also names keep their capital.
_COMMON_OPENERS = (FUNCTION_WORDS | {"few", "many", "one", "several", "since"}) - {"i", "may", "will"}


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def stopped(text: str) -> str:
    """With a full stop, unless it already ends like a sentence."""
    text = text.strip()
    return text if _STOPPED.search(text) else f"{text.rstrip(',;: ')}."


def capitalised(text: str) -> str:
    """Names such as "iPhone" and "meet.example.org" keep their spelling."""
    first = text.partition(" ")[0]
    return text if "." in first.rstrip(".") or first[1:] != first[1:].lower() else text[:1].upper() + text[1:]


def run_on(text: str, usage: str = "") -> str:
    """For the middle of a sentence. The capital stays, as for a name, unless the word is known without it."""
    first = re.match(r"[A-Z][a-z]*\b(?![&-])", text)
    word = first[0].lower() if first else ""
    if word and (word in _COMMON_OPENERS or re.search(rf"(?<![\w./-]){word}(?![\w/-]|\.\w)", usage)):
        return word + text[len(word) :]
    return text


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def possessive(name: str) -> str:
    return f"{name}’" if name.endswith("s") else f"{name}’s"


def is_plural(noun_phrase: str) -> bool:
    """True of "terms of service" and "meeting minutes"; false of "analysis" and "news"."""
    head = re.split(r" (?:of|for|on|to|from|at|by) ", noun_phrase)[0].lower()
    return head.endswith("s") and not head.endswith(("ss", "is", "us", "news", "series"))


def plural(noun_phrase: str) -> str:
    if is_plural(noun_phrase) or noun_phrase.endswith(
        ("documentation", "research", "news", "guidance", "reporting", "marketing", "training")
    ):
        return noun_phrase
    head, of, rest = noun_phrase.partition(" of ")
    head = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"is$", "e", head))
    return f"{head}{'es' if head.endswith(('s', 'x', 'ch', 'sh')) else 's'}{of}{rest}"


def indefinite(noun_phrase: str) -> str:
    if is_plural(noun_phrase) or plural(noun_phrase) == noun_phrase:
        return noun_phrase
    vowel = re.match(r"(?!use|uni|eu|one)[aeiou]|[FHLMNRSX][A-Z]", noun_phrase) or noun_phrase[0] in "AEIO"
    return f"{'an' if vowel else 'a'} {noun_phrase}"


def quoted(words: str) -> str:
    """Quotation marks inside a quotation become single ones."""
    inner = re.sub(r'(?<![^\s(\[])"', "‘", words).translate(str.maketrans('“”"', "‘’’"))
    return f"“{inner}”"


def mentions(text: str, name: str) -> bool:
    return bool(name) and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE) is not None


def lists_only(text: str, names: list[str]) -> bool:
    """Whether the text is a list of these names, or of some of them."""
    for name in sorted(set(names), key=len, reverse=True):
        text = text.replace(name, "\0")
    return re.fullmatch(r"\0(?:(?:, | and | or )\0)*", text) is not None

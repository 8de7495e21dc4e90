"""Words as they are compared: without case, accents or typography, and by stem."""

import re
import unicodedata
from functools import lru_cache

import simplemma
import snowballstemmer

from common.english.lexicon import FUNCTION_WORDS

# Scripts written without spaces are taken a character at a time.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_RAISED = "¹²³⁰-ⁿ"  # A footnote's mark is no part of the word or figure before it.
WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}{_RAISED}]+(?:['’][^\W\d_]+)?")

_CLITIC = re.compile(r"(?<=\w)'(?:s|re|ve|ll|d|m)$")
_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall"}
_BRITISH = re.compile(r"(?<=\w{3})(?:(?<=[iy])s(?=e$|e[ds]$|ing$|ations?$)|(?<=o)u(?=rs?$))")


def folded(word: str) -> str:
    if not word.isascii():
        word = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    return word.casefold().replace("’", "'")


def tokens(text: str) -> list[str]:
    """The words, folded and otherwise as written: "didn't" stays one."""
    return [folded(word) for word in WORD.findall(text.replace("\xad", ""))]


def words(text: str) -> list[str]:
    """The words, folded and less their clitics. "Didn't" gives "did" and "not"."""
    return [word for token in WORD.findall(text.replace("\xad", "")) for word in _spelt_out(token)]


@lru_cache(maxsize=100_000)
def _spelt_out(token: str) -> tuple[str, ...]:
    token = folded(token)
    if token.endswith("n't"):
        return _BEFORE_NOT.get(token[:-3], token[:-3]), "not"
    return ("can", "not") if token == "cannot" else (_CLITIC.sub("", token),)


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Irregular forms ("kept", "children") and British spellings share a stem with their plain ones."""
    word = _spelt_out(word)[0]
    if word.isascii() and word.isalpha():
        word = simplemma.lemmatize(word, lang="en").casefold()
        word = _BRITISH.sub(lambda letter: "z" * (letter[0] == "s"), word)
    # A stemmer keeps state, so threads may not share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


@lru_cache(maxsize=100_000)
def is_common(word: str) -> bool:
    """Whether the dictionary has it as an ordinary word alone: "Answer", but not "Mark" or "Ashby"."""
    if not (word.isascii() and word.isalpha() and simplemma.is_known(word.lower(), lang="en")):
        return False
    return word.lower() in FUNCTION_WORDS or simplemma.lemmatize(word.capitalize(), lang="en").islower()


def is_uninflected(word: str) -> bool:
    """ "Lawmaker", but not "lied" or "steals": after a singular name, such a word is no verb."""
    return simplemma.lemmatize(word, lang="en") == word


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in FUNCTION_WORDS]


def stems(text: str) -> list[str]:
    """Of the content words, in order."""
    return [stem(word) for word in content_words(text)]


def flat(text: str) -> str:
    """The words alone, with a space at each end, so that `in` finds whole words."""
    return f" {' '.join(tokens(text))} "


def runs_of(text: str, length: int) -> set[tuple[str, ...]]:
    """Every run of so many words, by which copied text is recognised."""
    found = words(text)
    return set(zip(*(found[offset:] for offset in range(length)), strict=False))

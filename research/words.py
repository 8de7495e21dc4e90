"""Words and names, as research compares them."""

import re
from functools import lru_cache

import snowballstemmer

# Scripts written without spaces are taken a character at a time.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+(?:['’][a-z]{1,2}\b)?")

_FUNCTION_WORDS = """
    a about above according across after again against all also am an and any anything are as at be because
    been before being below between both but by can cannot could did do does doing down during each either
    even ever every for from further had has have having he her here hers him his how however i if in into
    is it its itself just may me might more most much must my neither no nor not now of off on once only or
    other our ours out over own per regarding same shall she should so some someone something such than that
    the their theirs them then there these they this those through to too under unless until up upon us very
    via was we were what when whenever where whether which while who whom whose why will with within without
    would you your yours
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

_LEGAL_FORM = re.compile(r"[ ,]+(?:inc|llc|ltd|limited|corp|corporation|gmbh|plc|ab|bv|ag|oy)\.?$", re.I)


def words(text: str) -> list[str]:
    """The words in lower case, less any apostrophe and what follows it."""
    return [re.split("['’]", word)[0] for word in _WORD.findall(text.casefold())]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in FUNCTION_WORDS]


def stems(text: str) -> list[str]:
    return [stem(word) for word in content_words(text)]


def runs_of(text: str, length: int) -> set[tuple[str, ...]]:
    """Every run of so many words, by which copied text is recognised."""
    found = words(text)
    return set(zip(*(found[offset:] for offset in range(length)), strict=False))


def plain_name(name: str) -> str:
    """A company's name without its legal form."""
    return _LEGAL_FORM.sub("", name.strip()) or name


@lru_cache(maxsize=1024)
def _name_pattern(name: str) -> re.Pattern[str]:
    parts = [re.escape(part) for part in re.findall(r"[^\W_]+", plain_name(name))] or [re.escape(name)]
    return re.compile(rf"(?<![^\W_\u3040-\u9fff]){r'[-_. ’&]{0,3}'.join(parts)}(?![^\W_\u3040-\u9fff])", re.I)


def labelled_with(label: str, name: str) -> bool:
    """Whether a title, file name or address holds the name as whole words, in any case."""
    return bool(_name_pattern(name).search(label))


def names(text: str, name: str) -> bool:
    """Whether running text names the subject: "Slack" is not named by "cut some slack".

    A long name counts in lower case too, as a drug's is written.
    """
    any_case = not name[:1].isupper() or len(name) > 6
    return any(any_case or not match[0].islower() for match in _name_pattern(name).finditer(text))


def without_names(text: str, subjects: list[str], stand_in: str = " ") -> str:
    for subject in subjects:
        text = _name_pattern(subject).sub(stand_in, text)
    return " ".join(text.split())


def possessive(name: str) -> str:
    return f"{name}’" if name.endswith("s") else f"{name}’s"


def listed(items: list[str], joiner: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)

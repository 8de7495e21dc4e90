"""What a person is or does, from the words that introduce them."""

import re

from common.english.lexicon import CALENDAR, FUNCTION_WORDS, ROLES, SPEECH
from common.english.tokens import words

_LONGEST = 16
_LONGEST_TITLE = 5
_AFTER_NAME = re.compile(
    r"(?: [A-Z]{2,3}\b| \([^()]{1,20}\))?(?:,|,? (?:--|[—–])|,? (?:who|and I)(?: is|['’]s| am|['’]m)) "
    r"(?:who(?: is|['’]s) )?(?P<role>[^,;:.!?—–“”\"()]{2,160})"
)
_OF_ONESELF = re.compile(r"\bI(?: am|['’]m) (?P<role>(?:the|an?) [^,;:.!?—–“”\"()]{2,160})")
_NEXT_PERSON = re.compile(r" (?:and|who|which|that|to (?:the )?(?:committee|meeting)|this morning|today)\b")
_ENDS_ROLE = frozenset({"i", "we", "you", "he", "she", "is", "was", "are", "were", "has", "had", "will"})


def role_after(text: str, end: int) -> str:
    """The role that follows a name which ends there: "Dana Pike, the mayor of Tarnwick, …"."""
    found = _AFTER_NAME.match(text, end)
    return as_role(found["role"]) if found else ""


def role_before(text: str, start: int) -> str:
    """The role that leads up to a name: "city press secretary Lee Park", "Pike’s opponent, Omar Voss"."""
    before = text[max(0, start - 70) : start].removesuffix(", ").split()
    if not before or before[-1] not in ROLES:
        return ""
    role = [before.pop()]
    while before and len(role) < _LONGEST_TITLE and _describes(before[-1]):
        role.insert(0, before.pop())
    return " ".join(role)


def _describes(word: str) -> bool:
    """Whether it may stand in a noun phrase before its head. A verb or a plural would end another phrase."""
    if word.lower() in FUNCTION_WORDS | CALENDAR or not re.fullmatch(r"[\w’'-]+|(?:[A-Z]\.)+", word):
        return False
    return not (word.islower() and (SPEECH.fullmatch(word) or re.search(r"(?:ed|ing|[^s’']s)$", word)))


def own_role(text: str) -> str:
    """The role that a speaker gives as their own: "I am the director of…"."""
    found = _OF_ONESELF.search(text)
    return as_role(found["role"]) if found else ""


def as_role(phrase: str) -> str:
    """The phrase, less whatever follows the role in it. Empty if it is no role."""
    phrase = phrase.partition(" who ")[0]
    for link in _NEXT_PERSON.finditer(phrase):
        rest = words(phrase[link.end() :])
        if link[0] != " and" or not rest or _ENDS_ROLE & set(rest) or len(rest) > 6:
            phrase = phrase[: link.start()]
            break
    found = words(phrase)
    if len(found) > _LONGEST or _ENDS_ROLE & set(found) or SPEECH.search(phrase):
        return ""
    head = next((index for index, word in enumerate(found[:7]) if word in ROLES), None)
    if head is None or {"and", "as", "to", "with", "by", "for", "in", "at"} & set(found[:head]):
        return ""
    return phrase.strip()


def is_role(phrase: str) -> bool:
    return any(word in ROLES or word.removesuffix("s") in ROLES for word in words(phrase))


def head_words(role: str) -> list[str]:
    found = words(role)
    head = found[: next((at for at, word in enumerate(found) if word in ("of", "for", "at")), None)]
    return (
        []
        if {"former", "vice", "deputy"} & set(head)
        else [{"gov": "governor", "sen": "senator"}.get(w, w) for w in head[-1:]]
    )


def title_of_one(title: str) -> str:
    """The first name of a list takes the title of them all: "Sens. Holm and Alder"."""
    return re.sub(r"\b(Rep|Sen)s\.$", r"\1.", title)

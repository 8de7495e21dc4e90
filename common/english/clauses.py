"""The parts of a sentence, and whether it is English at all."""

import re

import simplemma

from common.english.tokens import WORD

_ASIDE = re.compile(
    r"\b(?P<noun>(?:\w+ )?\w+), which (?P<said>[^,;]+),(?! (?:and|or) )"
    r"(?=(?P<subject> (?:we|you|it|they)\b)?)"
)
_BETWEEN_DASHES = re.compile(
    r" ?[—–] ?(?P<said>(?!(?:if|unless|when|where|as|but|or|and|it|this|that|which)\b)"
    r"\w+ (?:is|are|was|were|has|have|may|might|will|know)\b[^—–]+)[—–] ?"
)
_EARLIER_DEED = re.compile(r"^(After \w+ing .+?), (?=(?:he|she|they|it) \w+ed\b)")
_CLAUSE_BREAK = re.compile(
    r"; |, in which (?!case)|,? (?=but (?!not\b|only\b)|whereas )|"
    r", (?=while |although |though |however|yet )|"
    r",? and (?=(?:we|it|they|you|he|she|will|may|might|could|must|can|does|do|did|is|are|was|were|"
    r"has|had|declined|refused|said|that (?:it|they|he|she|there))\b)|"
    r", and (?=(?:[\w’'-]+ ){1,4}(?:will|may|must|can|is|are|was|were|has|have)\b)"
)
_PAUSE = re.compile(
    r"(?:[,;:]|(?<!\b[A-Z])\.)(?!\d)|\((?!\d+\))|(?<!\d)\)|[—–]| (?=(?:we|then) (?:will|may|can)\b)"
)


def clauses(sentence: str) -> list[str]:
    """The parts that make statements of their own, each with its conditions and exceptions."""
    asides = [f"{aside['noun']} {aside['said']}" for aside in _ASIDE.finditer(sentence)]
    main = _ASIDE.sub(lambda aside: aside["noun"] + ("," if aside["subject"] else ""), sentence)
    asides += _BETWEEN_DASHES.findall(main)
    main = _EARLIER_DEED.sub(r"\1; ", _BETWEEN_DASHES.sub(" ", main))
    return [clause for clause in [*_CLAUSE_BREAK.split(main), *asides] if clause.strip()]


def phrase_at(text: str, start: int) -> str:
    """From `start` to the next pause."""
    end = _PAUSE.search(text, start + 1)
    return text[start : end.start() if end else None]


def is_english(text: str) -> bool:
    """True when in doubt, as for a fragment or a list of names."""
    found = [word for word in WORD.findall(text[:3000]) if word.isalpha()]
    letters = "".join(found)
    if sum(letter > "\u024f" for letter in letters) > len(letters) / 3:
        return False
    ordinary = [word for word in found if word.islower() and len(word) > 2]
    unknown = sum(not simplemma.is_known(word, lang="en") for word in ordinary)
    return unknown < 3 or unknown < 0.45 * len(ordinary)

"""Comparing the few words that answer a question."""

from common.english.lexicon import TITLES
from common.english.tokens import content_words, stems


def same_answer(one: str, other: str) -> bool:
    """Whether one has all the other's words: "Mr. Ashby" and "Tom Ashby"."""
    these, those = (set(stems(said)) - TITLES for said in (one, other))
    return bool(these and those) and (these <= those or those <= these)


def is_name(said: str) -> bool:
    telling = [word for word in said.split() if content_words(word)]
    return 2 * sum(not word.islower() for word in telling) >= len(telling) > 0


def is_description(said: str) -> bool:
    """ "A Labour councillor" is one, for all its capital."""
    return not is_name(said) or said.split()[-1].islower()

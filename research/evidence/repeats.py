"""Telling a repeated statement from a different one in much the same words."""

from common.english.lexicon import CONDITION, DENIAL, HEDGE, NEGATION, SPEECH
from common.english.tokens import stem, words

_MOST_OF_IT = 0.75
_IDLE = frozenset({"a", "an", "the", "do", "does", "did", "that", "also"})


def says_the_same(one: str, other: str) -> bool:
    """Whether one only adds words to the other, none of which turns its sense.

    Where each has a word that the other lacks, as with "rose" and "fell", they are two statements.
    """
    short, long = sorted((_wording(one), _wording(other)), key=len)
    kept = iter(short)
    wanted, added = next(kept, None), []
    for word in long:
        if wanted and word[0] == wanted[0]:
            wanted = next(kept, None)
        else:
            added.append(word[1])
    if wanted:
        return False
    if one in other or other in one:
        return not _turns(max(one, other, key=len).partition(min(one, other, key=len))[0])
    rest = " ".join(added)
    return len(short) >= _MOST_OF_IT * len(long) and not (_turns(rest) or any(map(str.isdigit, rest)))


def _wording(text: str) -> list[tuple[str, str]]:
    return [(stem(word), word) for word in words(text) if word not in _IDLE]


def _turns(text: str) -> bool:
    """Of the words that lead up to a statement in its own sentence."""
    own = text.rpartition(". ")[2]
    return any(pattern.search(own) for pattern in (NEGATION, DENIAL, HEDGE, CONDITION, SPEECH))

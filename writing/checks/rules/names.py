"""Names must be the passage's own, and must play the same parts."""

import re
from collections.abc import Iterator
from itertools import pairwise

import simplemma

from common.english.lexicon import CALENDAR, phrases
from common.english.names import NAME, mentions_in
from common.english.sentences import split_sentences
from common.english.tokens import WORD, tokens
from writing.checks.alignment import Reading
from writing.checks.cases import Fault, in_quotes
from writing.checks.frames import beyond_attribution
from writing.checks.overlap import content_stem, stem_set

_NAME = re.compile(NAME)
_SAME_PLACE = [
    {"us", "usa", "america", "american", "americans", "states"},
    {"uk", "britain", "british", "kingdom", "britons"},
    {"eu", "europe", "european", "europeans"},
    {"dutch", "netherlands"},
    {"french", "france"},
    {"ai", "artificial", "machine"},
]
_MUTUAL = phrases(
    r"""and, or, with, met, meets?, marri\w+, join\w*, play\w*, faced?, borders?, near, is, was(?! \w+ed)"""
)
_KINDS_OF_NAME = stem_set(
    """university college school institute hospital county division district province state city river lake
    mount island street road park act bank group corporation inc ltd association council committee party award
    prize museum church mr mrs ms dr president mayor senator professor"""
)


def names(text: str) -> list[str]:
    """None in a headline in title case, where a capital marks nothing."""
    words = [word for word in WORD.findall(text) if content_stem(word) and word[0].isalpha()]
    if len(words) > 3 and all(word[0].isupper() for word in words):
        return []
    # Whatever follows a colon or opens a quotation may have a capital too.
    parts = (part for told in split_sentences(text) for part in re.split(r"(?<=[:?!] )|(?<=[“\"‘(])", told))
    found = (mention.name for part in parts for mention in mentions_in(part))
    return [name for name in found if name.lower() not in CALENDAR and not _is_a_word(name, text)]


def _is_a_word(name: str, text: str) -> bool:
    """ "Lab" or "Sixty-two", with a capital only because it comes first."""
    parts = name.lower().split("-")
    is_known = all(simplemma.is_known(part, lang="en") or not part.isalpha() for part in parts)
    return name[0].isdigit() or (text.startswith(name) and " " not in name and is_known)


def _unknown_names(reading: Reading) -> list[str]:
    """Names of which the passage has no word, no shortening and no initials."""
    words = set(tokens(reading.evidence.replace(".", ""))) | set(tokens(reading.evidence)) | reading.known
    words |= {place for places in _SAME_PLACE if places & words for place in places}
    beginnings = {word[:4] for word in words}
    initials = "".join(word[0] for word in WORD.findall(reading.evidence) if word[0].isupper()).casefold()

    near = " ".join(line.text for line in reading.basis)

    def is_known(name: str) -> bool:
        parts = [
            part.partition("'")[0]
            for part in tokens(name.replace(".", ""))
            if content_stem(part) or part == "us"
        ]
        shortened = "".join(part[0] for part in parts)
        parts = [part for part in parts if content_stem(part) not in _KINDS_OF_NAME] or parts
        if (
            len(parts) == 2
            and parts[1] not in words
            and re.search(rf"(?i:\b{re.escape(parts[0])}) [A-Z][a-z]", near)
        ):
            return parts[1][:4] in beginnings  # The same first name, with another surname.
        return (
            not beyond_attribution(name, frozenset())
            or any(
                part in words or content_stem(part) in words or (len(part) > 4 and part[:4] in beginnings)
                for part in parts
            )
            or (len(parts) > 1 and shortened in words)
            or (name.isupper() and "".join(parts) in initials)
        )

    return [
        name
        for name in names(reading.statement)
        if name not in ("Celsius", "Fahrenheit") and not is_known(name) and not _is_a_nation(name)
    ]


def _is_a_nation(name: str) -> bool:
    """That London is in the U.K., or that a Sydney man is Australian, is for the model to judge."""
    word = name.replace(".", "").lower()
    return any(word in places for places in _SAME_PLACE) or bool(
        re.fullmatch(r"\w{3,}(?:[ceil]an|ese|ish)s?", word)
    )


def wrong_names(reading: Reading) -> Iterator[Fault]:
    if unknown := _unknown_names(reading):
        yield Fault(f"The passage does not name {in_quotes(unknown)}.", tuple(unknown))


def swapped_parties(reading: Reading) -> Iterator[Fault]:
    """ "A sued B" for "B sued A": the same two names around the same verb, in the same voice."""
    theirs = {triple for line in reading.basis for triple in _actions(line.text)}
    for doer, verb, other in _actions(reading.statement):
        if (other, verb, doer) in theirs and (doer, verb, other) not in theirs:
            marks = tuple(w for w in WORD.findall(reading.statement) if content_stem(w) in (doer, other))
            yield Fault(f"The passage has {in_quotes(list(marks))} the other way round.", marks, marks, True)


def _actions(text: str) -> Iterator[tuple[str, str, str]]:
    found = [match for match in _NAME.finditer(text) if stem_set(match[0])]
    for first, second in pairwise(found):
        between = text[first.end() : second.start()]
        if len(between.split()) <= 6 and not _MUTUAL.search(between):
            passive = " by " in between
            for doer in stem_set((second if passive else first)[0]):
                for other in stem_set((first if passive else second)[0]) - {doer}:
                    yield from ((doer, verb, other) for verb in stem_set(between))

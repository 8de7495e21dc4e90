"""Names must be the passage's own, and must play the same parts."""

import re
from collections.abc import Iterator
from itertools import pairwise

from writing.checks.alignment import Reading
from writing.checks.attribution import beyond_attribution
from writing.checks.cases import Fault, in_quotes
from writing.checks.figures import MONTH
from writing.checks.words import WORD, phrases, stem, stems, tokens

_NAME = re.compile(
    r"(?<![\w’'-])(?:(?:[A-Z]\.){2,}|[A-Z][\w&’'-]*)(?:\.? (?:of |the |de |van |von |for )?[A-Z][\w&’'-]*)*"
)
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
_KINDS_OF_NAME = stems(
    """university college school institute hospital county division district province state city river lake
    mount island street road park act bank group corporation inc ltd association council committee party award
    prize museum church mr mrs ms dr president mayor senator professor"""
)


def names(text: str) -> list[str]:
    """Runs of capitalised words, less a lone first word, and nothing of a headline in title case."""
    words = [word for word in WORD.findall(text) if stem(word) and word[0].isalpha()]
    if len(words) > 3 and all(word[0].isupper() for word in words):
        return []
    found = []
    for match in _NAME.finditer(text):
        opens = re.search(r"(?:^|[.:?!] |[“\"‘(])$", text[max(0, match.start() - 2) : match.start()])
        name = match[0]
        if opens and (" " not in name or not stem(name.split()[0])):
            name = name.partition(" ")[2]
        if stems(name) and not MONTH.fullmatch(name) and name != "May":
            found.append(name)
    return found


def _unknown_names(reading: Reading) -> list[str]:
    """Names of which the passage has no word, no shortening and no initials."""
    words = set(tokens(reading.evidence.replace(".", ""))) | set(tokens(reading.evidence)) | reading.known
    words |= {place for places in _SAME_PLACE if places & words for place in places}
    beginnings = {word[:4] for word in words}
    initials = "".join(word[0] for word in WORD.findall(reading.evidence) if word[0].isupper()).casefold()

    near = " ".join(line.text for line in reading.basis)

    def is_known(name: str) -> bool:
        parts = [
            part.partition("'")[0] for part in tokens(name.replace(".", "")) if stem(part) or part == "us"
        ]
        shortened = "".join(part[0] for part in parts)
        parts = [part for part in parts if stem(part) not in _KINDS_OF_NAME] or parts
        if (
            len(parts) == 2
            and parts[1] not in words
            and re.search(rf"(?i:\b{re.escape(parts[0])}) [A-Z][a-z]", near)
        ):
            return parts[1][:4] in beginnings  # The same first name, with another surname.
        return (
            not beyond_attribution(name, frozenset())
            or any(
                part in words or stem(part) in words or (len(part) > 4 and part[:4] in beginnings)
                for part in parts
            )
            or (len(parts) > 1 and shortened in words)
            or (name.isupper() and "".join(parts) in initials)
        )

    return [
        name
        for name in names(reading.statement)
        if name not in ("Celsius", "Fahrenheit") and not is_known(name)
    ]


def wrong_names(reading: Reading) -> Iterator[Fault]:
    if unknown := _unknown_names(reading):
        yield Fault(f"The passage does not name {in_quotes(unknown)}.", tuple(unknown))


def swapped_parties(reading: Reading) -> Iterator[Fault]:
    """ "A sued B" for "B sued A": the same two names around the same verb, in the same voice."""
    theirs = {triple for line in reading.basis for triple in _actions(line.text)}
    for doer, verb, other in _actions(reading.statement):
        if (other, verb, doer) in theirs and (doer, verb, other) not in theirs:
            marks = tuple(w for w in WORD.findall(reading.statement) if stem(w) in (doer, other))
            yield Fault(f"The passage has {in_quotes(list(marks))} the other way round.", marks, marks, True)


def _actions(text: str) -> Iterator[tuple[str, str, str]]:
    found = [match for match in _NAME.finditer(text) if stems(match[0])]
    for first, second in pairwise(found):
        between = text[first.end() : second.start()]
        if len(between.split()) <= 6 and not _MUTUAL.search(between):
            passive = " by " in between
            for doer in stems((second if passive else first)[0]):
                for other in stems((first if passive else second)[0]) - {doer}:
                    yield from ((doer, verb, other) for verb in stems(between))

"""Cuts a sentence into clauses, and reads what each affirms or denies, and of what. No parser is used."""

import re
from dataclasses import dataclass

from common.english.quantities import Quantity, find_quantities
from research.conflicts import vocabulary
from research.conflicts.vocabulary import ACT_NOUNS, ACTS, FILLER, MONTH, NEGATION, UMBRELLAS, stem

Stance = tuple[str, bool]
"""An act, or any other word's stem, and whether it is affirmed."""
Words = frozenset[str]

_WORD = re.compile(r"[^\W\d_]+(?:['’]t)?")
_NEW_CLAUSE = re.compile(
    r"; |,? (?:but|whereas|although|though|after which(?: time)?|during which|however,?) |"
    r", (?:and|so|while) (?=(?:we|you|your|it|they|the|from|in)\b)|"
    r" and (?=(?:we|you|they|it) |your \w+ (?:can|will|may|is|are)\b|cannot )"
)
_OPENING_CONDITION = re.compile(
    r"(?:for example, |however, )?(?:if|when|once|after|upon|while|where|following|unless|until|"
    r"in the event|to|because|notwithstanding|despite|even)\b[^,]{1,200}, ",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r" (?:if|when|whenever|once|after|upon|following|while|where|unless|until|because|except|in order to|"
    r"so that|as soon as|(?:for )?as long as)\b"
)
_SAYS = r"(?:said|says|estimated|concluded|found|shows?|showed|reported|states?|stated|announced|confirmed)"
_ATTRIBUTION = re.compile(
    rf"^(?:according to [^,]{{1,60}}, |(?:[\w'’.-]+ ){{1,5}}(?:{_SAYS} that|said|says) (?!to\b))|"
    rf",[”\"]? (?:according to [^,]{{1,60}}|(?:[\w'’.-]+ ){{1,5}}{_SAYS})\.?$",
    re.IGNORECASE,
)

_MANNER = re.compile(r"\w{3,}(?:t|ve|re|ed|ful|ous|ab|ck|al)ly")
_PAPERWORK = re.compile(r" (?:period|polic|request|procedure|protocol|schedule)")
_WITHOUT = re.compile(r"\bwithout(?! limit)")
_NEGATION_GOES_ON = re.compile(r",? (?:or|nor|to|or otherwise) |, ")
_NEGATION_SHADOW = 35
"""Characters after a negation in which an act is denied, and any other word is not affirmed."""
_UNDONE = re.compile(r"un(?!der|limit|ited)(\w{3,}(?:ed|able))")

_PASSIVE = re.compile(r"\b(?:is|are|was|were|be|been)(?: \w+ly,?| and| not| never| also| then| only)* $")
_INTRANSITIVE = ("remain", "persist", "stay")
_PHRASE_END = re.compile(
    r" (?:for|from|in|on|at|to|with|within|by|as|that|which|you|we|associated|related|subject|"
    r"\w{4,}ed (?=for|by|in))\b"
)
LIST_BREAK = re.compile(r", |\b(?:and|or|including|such as)\b")

_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d$")
_ORDINAL = re.compile(r"\d(?:st|nd|rd|th)$")
_NUMBERING = re.compile(r"(?:[A-Za-z]-?|§ ?|\b(?i:section|clause|article|phase|version|route|flight|type) )$")


@dataclass(frozen=True)
class Clause:
    text: str
    main: str
    """Without its conditions: "until you delete it" deletes nothing."""
    stances: frozenset[Stance]
    things: Words
    """The words of `main` that say what it is about."""
    objects: tuple[Words, ...]
    """What its first act is done to, a phrase each. An empty phrase is as wide as "your data"."""
    figures: tuple[Quantity, ...]

    @property
    def negated(self) -> bool:
        return NEGATION.search(self.main) is not None

    @property
    def acts(self) -> set[str]:
        return {act for act, _ in self.stances if act in vocabulary.ACT_NAMES}


def read_clauses(sentence: str, own_name: Words) -> tuple[Clause, ...]:
    """`own_name` holds the words of the speaker's name, which say nothing of the matter."""
    clauses: list[Clause] = []
    for part in _NEW_CLAUSE.split(_ATTRIBUTION.sub("", sentence)):
        if text := part.strip(" ,"):
            opening = _OPENING_CONDITION.match(text)
            main = _CONDITION.split(text[opening.end() :] if opening else text)[0]
            objects = _objects(main, own_name) or (clauses[-1].objects if clauses else ())
            figures = tuple(q for q in find_quantities(text) if q.unit or not _is_label(q, text))
            clauses.append(
                Clause(text, main, _stances(main, own_name), things(main, own_name), objects, figures)
            )
    return tuple(clauses)


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def things(text: str, own_name: Words) -> Words:
    for quantity in find_quantities(text):
        text = text.replace(quantity.words, " ")
    return frozenset(
        word
        for word in words(text)
        if _has_meaning(word, own_name) and (stem(word) not in ACTS or stem(word) in ACT_NOUNS)
    )


def _has_meaning(word: str, own_name: Words) -> bool:
    if word in FILLER or word in own_name:
        return False
    return len(word) > 1 and not NEGATION.fullmatch(word) and not _MANNER.fullmatch(word)


def _stances(text: str, own_name: Words) -> frozenset[Stance]:
    # "Pets are prohibited" and "nobody can read it" deny the whole clause, not just the next words.
    all_denied = vocabulary.RULED_OUT.search(text) is not None
    negations = [match.end() for pattern in (NEGATION, _WITHOUT) for match in pattern.finditer(text)]
    has_act = any(stem(word) in ACTS for word in words(text))
    stances: set[Stance] = {("keep", False)} if vocabulary.BEYOND_RECALL.search(text) else set()
    denied, last_end = False, 0
    for match in _WORD.finditer(text):
        word = match[0].lower()
        if not _has_meaning(word, own_name) or _is_adjective(match):
            continue
        goes_on = denied and _NEGATION_GOES_ON.fullmatch(text, last_end, match.start()) is not None
        denied = goes_on or any(last_end <= end <= match.start() for end in negations)
        denied = denied or (all_denied and (stem(word) in ACTS or not has_act))
        in_shadow = any(0 <= match.start() - end <= _NEGATION_SHADOW for end in negations)
        last_end = match.end()
        if stem(word) in ACTS:
            act, affirms = ACTS[stem(word)]
            stances.add((act, affirms != (denied or in_shadow)))
        elif undone := _UNDONE.fullmatch(word):
            stances.add((stem(undone[1]), denied))
        elif word not in UMBRELLAS and (denied or not in_shadow):
            stances.add((stem(word), not denied))
    return frozenset(stances)


def _is_adjective(match: re.Match[str]) -> bool:
    """As in "deleted notes", which deletes nothing, "a free account" and "a collection policy"."""
    text, word = match.string, match[0].lower()
    if word == "free":
        return not re.match(r"\W*$| (?:of|for|to|on|with|and)\b", text[match.end() :])
    if word.endswith("tion") and _PAPERWORK.match(text, match.end()):
        return True
    before = text[max(0, match.start() - 8) : match.start()].lower()
    return word.endswith("ed") and (not before or before.endswith((" of ", "your ", "the ", "any ", "all ")))


def _objects(text: str, own_name: Words) -> tuple[Words, ...]:
    acts = [m for m in _WORD.finditer(text) if stem(m[0]) in ACTS and not _is_adjective(m)]
    verb = next((match for match in acts if stem(match[0]) not in ACT_NOUNS), None)
    if verb is None:
        return ()
    before, after = text[: verb.start()], text[verb.end() :]
    passive = _PASSIVE.search(before[-60:]) or stem(verb[0]) in _INTRANSITIVE
    phrase = _PHRASE_END.split(before if passive else after.removeprefix(" to"))[0]
    phrases = [things(part, own_name) for part in LIST_BREAK.split(phrase)]
    return tuple(phrase - UMBRELLAS for phrase in phrases if phrase)


def _is_label(count: Quantity, text: str) -> bool:
    """Whether the number only names something: a year, a day of the month, a clause."""
    before = text[max(0, count.start - 12) : count.start]
    year = _YEAR.search(count.words) and not count.noun.endswith(("s", "people"))
    day = count.value <= 31 and MONTH.search(f"on {before[-10:]} {count.noun.title()}")
    marker = text[count.start + len(count.words) :][:1] in (".", ")") and (not before or before.endswith("("))
    return bool(year or day or marker or _NUMBERING.search(before) or _ORDINAL.search(count.words))

"""Reads a handoff's passages as statements: clauses, with what each affirms or denies, and of what."""

import re
from dataclasses import dataclass

from common.quantities import Quantity, find_quantities
from common.sentences import split_sentences
from research.conflicts import vocabulary
from research.conflicts.vocabulary import ACT_NOUNS, ACTS, FILLER, NEGATION, UMBRELLAS, stem
from research.handoff import Claim, Handoff, Source

MAX_SENTENCES = 12
"""Of one excerpt. A claim is narrow, so its passage is seldom more than two."""
MAX_SENTENCE_LENGTH = 1500

_WORD = re.compile(r"[^\W\d_]+(?:['’]t)?")
_NEW_CLAUSE = re.compile(
    r"; |,? (?:but|whereas|although|though|after which(?: time)?|however,?) |, (?:and|so|while) (?=(?:we|you|your|it|they|"
    r"the|from|in)\b)| and (?=(?:we|you|they|it) |your \w+ (?:can|will|may|is|are)\b|cannot )"
)
_OPENING_CONDITION = re.compile(
    r"(?:if|when|once|after|upon|while|where|following|unless|until|in the event|to|because)\b[^,]{1,200}, ",
    re.I,
)
_CONDITION = re.compile(
    r" (?:if|when|whenever|once|after|upon|while|where|unless|until|because|except|in order to|so that|"
    r"(?:for )?as long as)\b"
)
_SAYS = r"(?:said|says|estimated|concluded|found|shows?|showed|reported|states?|stated|announced|confirmed)"
_ATTRIBUTION = re.compile(
    rf"^(?:according to [^,]{{1,60}}, |(?:[\w'’.-]+ ){{1,5}}(?:{_SAYS} that|said|says) (?!to\b))|"
    rf",[”\"]? (?:according to [^,]{{1,60}}|(?:[\w'’.-]+ ){{1,5}}{_SAYS})\.?$",
    re.IGNORECASE,
)
_NEGATION_GOES_ON = re.compile(r",? (?:(?:or|nor|to|or otherwise) )|, ")
_NEGATION_SHADOW = 35
"""Characters after a negation in which an act is denied, and any other word is not affirmed."""

Stance = tuple[str, bool]
"""An act, or any other word's stem, and whether it is affirmed."""


@dataclass(frozen=True)
class Clause:
    text: str
    main: str
    """Without its conditions: "until you delete it" deletes nothing."""
    stances: frozenset[Stance]
    things: frozenset[str]
    """The words of `main` that say what it is about."""


@dataclass(frozen=True, eq=False)
class Statement:
    """One sentence of one passage."""

    claim: Claim
    source: Source
    text: str
    clauses: tuple[Clause, ...]
    things: frozenset[str]


def read_statements(handoff: Handoff) -> list[Statement]:
    """Of the claims that still stand. A passage that several claims cite is read once, for the plainest."""
    stale, sources = handoff.stale_claim_ids(), handoff.sources_by_claim()
    claims = [claim for claim in handoff.claims if claim.claim_id not in stale]
    statements: dict[tuple[str | None, str, str], Statement] = {}
    for claim in sorted(claims, key=lambda claim: (claim.support == "inference", len(claim.source_ids))):
        for source in sources[claim.claim_id]:
            for sentence in split_sentences(_passage(claim, source))[:MAX_SENTENCES]:
                text = " ".join(sentence[:MAX_SENTENCE_LENGTH].split())
                if (key := (claim.subject, source.url, text)) not in statements:
                    statements[key] = _statement(claim, source, text)
    return list(statements.values())


def _passage(claim: Claim, source: Source) -> str:
    """A list item follows its lead-in ("We never:"). Of another language, only the claim can be read."""
    if source.language not in (None, "", "en"):
        return claim.claim_text
    before, found, _ = (source.context or "").partition(source.excerpt)
    if found and before.rstrip().endswith(":"):
        return f"{split_sentences(before)[-1]} {source.excerpt}"
    return source.excerpt


def _statement(claim: Claim, source: Source, text: str) -> Statement:
    said = _ATTRIBUTION.sub("", text)
    own_name = {stem(word) for word in words(claim.subject or "")} if is_first_person(text) else set()
    clauses = tuple(_clause(part, own_name) for part in _NEW_CLAUSE.split(said) if part.strip())
    return Statement(claim, source, text, clauses, _things(said, own_name))


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def is_first_person(text: str) -> bool:
    """Whether a party speaks for itself, to "you", as in terms or a help page."""
    return not {"we", "our", "you", "your"}.isdisjoint(words(text))


def figures(text: str) -> list[Quantity]:
    """Its amounts, less the numbers that only name something: a year, a date, a clause."""
    return [quantity for quantity in find_quantities(text) if quantity.unit or not _is_label(quantity, text)]


def _is_label(count: Quantity, text: str) -> bool:
    before = text[max(0, count.start - 12) : count.start]
    year = re.search(r"\b(?:1[6-9]|20)\d\d$", count.words) and not count.noun.endswith(("s", "people"))
    numbered = re.search(
        r"(?:\w [A-Z]\w+ |[A-Za-z]-?|[(§:] ?|(?i:section|clause|article|phase|version) )$", before
    )
    dated = vocabulary.MONTH.search(f"{before[-10:]} {count.noun.title()}")
    return bool(
        year or numbered or (dated and count.value <= 31) or count.words.endswith(("st", "nd", "rd", "th"))
    )


def _clause(text: str, own_name: set[str]) -> Clause:
    opening = _OPENING_CONDITION.match(text)
    main = _CONDITION.split(text[opening.end() :] if opening else text)[0]
    return Clause(text.strip(" ,"), main, _stances(main), _things(main, own_name))


def _stances(text: str) -> frozenset[Stance]:
    # "Pets are prohibited" and "nobody can read it" deny the whole clause, not just the next words.
    all_denied = vocabulary.RULED_OUT.search(text) is not None
    negations = [match.end() for match in NEGATION.finditer(text)]
    stances: set[Stance] = set()
    denied, last_end = False, 0
    for match in _WORD.finditer(text):
        word = match[0].lower()
        if word in FILLER or NEGATION.fullmatch(word) or _is_adjective(match):
            continue
        gap = text[last_end : match.start()]
        negated = any(last_end <= end <= match.start() for end in negations)
        denied, last_end = negated or (denied and _NEGATION_GOES_ON.fullmatch(gap) is not None), match.end()
        act, affirms = ACTS.get(stem(word), (stem(word), True))
        in_shadow = any(0 <= match.start() - end <= _NEGATION_SHADOW for end in negations)
        if stem(word) in ACTS:
            stances.add((act, affirms != (all_denied or denied or in_shadow)))
        elif stem(word) not in UMBRELLAS and (all_denied or denied or not in_shadow):
            stances.add((act, not (all_denied or denied)))
    if vocabulary.BEYOND_RECALL.search(text):
        stances.add(("keep", False))
    return frozenset(stances)


def _is_adjective(match: re.Match[str]) -> bool:
    """As in "copies of deleted notes", which deletes nothing, and "a free account"."""
    text, word = match.string, match[0].lower()
    if word == "free":
        return not re.match(r"\W*$| (?:of|for|to|on|with|and)\b", text[match.end() :])
    before = text[max(0, match.start() - 8) : match.start()].lower()
    return word.endswith("ed") and (not before or before.endswith((" of ", "your ", "the ", "any ", "all ")))


def _things(text: str, own_name: set[str]) -> frozenset[str]:
    for quantity in find_quantities(text):
        text = text.replace(quantity.words, f" {quantity.noun} ")
    return frozenset(
        word
        for word in words(text)
        if len(word) > 1
        and word not in FILLER
        and (stem(word) not in ACTS or stem(word) in ACT_NOUNS)
        and stem(word) not in own_name
        and not NEGATION.fullmatch(word)
    )

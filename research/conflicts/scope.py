"""Whether two statements speak of the same party, part, place and period. If not, they cannot disagree."""

import re

from common.english.lexicon import CALENDAR, FUNCTION_WORDS, SPEECH, phrases, word_set
from common.english.names import looks_personal, mentions_in, plain_name, same_name
from common.english.tokens import WORD, words
from research.conflicts.statements import Statement
from research.reading.scope import scope_under
from research.sources.kinds import speaks_for_itself
from research.sources.ownership import site_name

_FIRST_PERSON = word_set("i my we our us")
_READER = word_set("you your")
_MONTH = f"(?-i:{'|'.join(sorted(word.title() for word in CALENDAR if not word.endswith('day')))})"
_WHICH_ONE = re.compile(r"\bthe ([a-z]+) ([a-z]+)\b")
_PERIODS = (
    phrases(r"(?:1[6-9]|20)\d\d(?! [a-z]+s\b)"),
    phrases(_MONTH),
    phrases(rf"(?:{_MONTH})\.? \d\d?, \d\d?(?:st|nd|rd|th)? (?:{_MONTH}), \d{{4}}-\d\d(?:-\d\d)?"),
    phrases(r"\w{3,6}(?<!to|er|li)day, weekends?"),
    phrases(r"(?:first|second|third|fourth)[ -](?:quarter|half), Q[1-4], full[ -]year"),
    phrases(r"(?:last|this|next) (?:year|month|week|quarter|season), spring, summer, autumn, winter"),
)


def same_matter(a: Statement, b: Statement) -> bool:
    """As far as can be told without reading them."""
    if not set(a.claim.source_ids).isdisjoint(b.claim.source_ids) or a.text == b.text:
        return False
    one_document = a.voice[0] == b.voice[0]
    if one_document and (a.is_row or b.is_row):
        return False
    scopes = _scope(a), _scope(b)
    return not (scopes[0] != scopes[1] and (all(scopes) or a.voice == b.voice)) and _same_party(a, b)


def are_witnesses(a: Statement, b: Statement) -> bool:
    """Two people, each heard in their own words."""
    speakers = [statement.source.speaker or "" for statement in (a, b)]
    own = all(same_name(s.claim.subject or name, name) for s, name in zip((a, b), speakers, strict=True))
    return own and all(map(looks_personal, speakers)) and not same_name(*speakers)


def each_of_themselves(a: Statement, b: Statement) -> bool:
    """Two speakers who both say "we" or "I"."""
    return a.voice[1] != b.voice[1] and all(_FIRST_PERSON.intersection(words(s.text)) for s in (a, b))


def is_advice(statement: Statement) -> bool:
    """What should be done says nothing of what is."""
    return not {"should", "ought"}.isdisjoint(words(statement.text)[1:])


def other_periods(one: str, other: str) -> list[tuple[str, str]]:
    """The periods of one kind that each names and the other does not, in pairs."""
    pairs = []
    for period in _PERIODS:
        these, those = (
            {found.lower().replace("-", " "): found for found in period.findall(t)} for t in (one, other)
        )
        if (own := these.keys() - those) and (theirs := those.keys() - these):
            pairs.append((these[min(own)], those[min(theirs)]))
    return pairs


def names_period(text: str) -> bool:
    return any(period.search(text) for period in _PERIODS)


def other_names(a: Statement, b: Statement) -> bool:
    """Whether each names a place, plan or body that the other does not. Who says it is no matter."""
    return all(_names(one) - set(words(other.text)) for one, other in ((a, b), (b, a)))


def namesakes(a: Statement, b: Statement) -> bool:
    """Whether they speak of two things of a kind: "the farm bill" and "the housing bill", rooms 4 and 14."""
    if any(thing and b.numbered.get(thing, number) != number for thing, number in a.numbered.items()):
        return True
    return any(
        head == other_head and head not in FUNCTION_WORDS and which not in b.text and other not in a.text
        for which, head in _WHICH_ONE.findall(a.text)
        for other, other_head in _WHICH_ONE.findall(b.text)
    )


def other_places(a: Statement, b: Statement) -> bool:
    these, those = (
        {m.name for m in mentions_in(s.text) if words(s.text[: m.start])[-1:] in (["in"], ["at"], ["across"])}
        for s in (a, b)
    )
    return any(name not in b.text for name in these) and any(name not in a.text for name in those)


def _names(statement: Statement) -> set[str]:
    text, source = statement.text, statement.source
    own = set(words(f"{statement.claim.subject or ''} {source.speaker or ''} {source.publisher or ''}"))
    named = [
        mention.name
        for mention in mentions_in(text)
        if not (
            SPEECH.match(text, mention.end + 1)
            or SPEECH.search(text[max(mention.start - 8, 0) : mention.start])
        )
    ]
    return set() if text.isupper() else set(words(" ".join(named))) - own - FUNCTION_WORDS


def _scope(statement: Statement) -> str:
    return (
        statement.source.scope or statement.claim.scope or scope_under(statement.source.locator)
    ).casefold()


def _same_party(a: Statement, b: Statement) -> bool:
    if a.claim.subject and b.claim.subject:
        return same_name(plain_name(a.claim.subject), plain_name(b.claim.subject)) or are_witnesses(a, b)
    if not all(map(_gives_own_rules, (a, b))):
        return True
    for first, second in zip(_authors(a), _authors(b), strict=True):
        if first and second:
            return words(first)[:1] == words(second)[:1]
    return True


def _gives_own_rules(statement: Statement) -> bool:
    used = set(words(statement.text))
    addresses = not statement.source.speaker and bool(used & (_FIRST_PERSON | _READER))
    return addresses or speaks_for_itself(statement.source.source_type)


def _authors(statement: Statement) -> list[str]:
    """Whose "we" it is, by each sign in turn. "Acme" also publishes as "Acme Support"."""
    claim, source = statement.claim, statement.source
    opening = "".join(WORD.findall(claim.claim_text)[:1])
    named = (
        opening if source.excerpt not in claim.claim_text and opening.lower() not in FUNCTION_WORDS else ""
    )
    # The same for www.acme.com and help.acme.co.uk.
    site = "".join([label for label in site_name(source.url).split(".")[:-1] if len(label) > 2][-1:])
    return [claim.subject or named, source.publisher or "", site]

"""Whether two statements speak of the same party, plan, place and period. If not, they cannot disagree."""

import re
from dataclasses import dataclass

from common.urls import is_web, original_page_key
from research.conflicts.clauses import words
from research.conflicts.statements import Statement, is_first_person
from research.conflicts.vocabulary import FILLER, MONTH, UMBRELLAS

_LEGAL_FORMS = {"the", "inc", "ltd", "llc", "plc", "corp", "co", "gmbh", "limited", "com"}
_SITE_SECTIONS = {
    "help",
    "support",
    "docs",
    "legal",
    "privacy",
    "policies",
    "blog",
    "about",
    "trust",
    "en",
    "co",
}
_DOCUMENT_WORDS = {
    "privacy",
    "policy",
    "terms",
    "service",
    "services",
    "agreement",
    "content",
    "data",
    "customer",
}
_OWN_DOCUMENT = re.compile(r"polic|terms|agreement|help|faq", re.IGNORECASE)
_REPORTING = re.compile(r"news|study|paper|journal|review", re.IGNORECASE)

_CAPITALISED = r"[A-Z][\w&-]{0,40}"
_NAME = re.compile(
    rf"(?<=[\w,] ){_CAPITALISED}|^{_CAPITALISED}(?=['’]s | [A-Z]| (?:says|said|states|will|may|does|never|"
    r"(?!was|is|has)[a-z]{3,20}s)\b)"
)
_PLACE = re.compile(
    rf"\b(?:[Ii]n|[Aa]cross|[Aa]round|[Aa]t|(?:residents?|citizens?) of) (?:the )?"
    rf"({_CAPITALISED}(?: {_CAPITALISED})?)|"
    rf"\b({_CAPITALISED}) (?:residents|citizens)|\b(EU|EEA|UK|US|U\.S\.)(?!\w)"
)
_SAME_PLACE = {
    "european union": "eu",
    "europe": "eu",
    "eea": "eu",
    "european economic": "eu",
    "united states": "us",
    "u.s.": "us",
    "usa": "us",
    "united kingdom": "uk",
    "britain": "uk",
}
_TIERS = (
    r"free|paid|trial|basic|standard|starter|plus|pro|premium|business|enterprise|team|personal|individual|family|"
    r"student|consumer|education|monthly|annual|yearly|economy|domestic|international"
)
_PLAN = re.compile(
    rf"\b((?i:{_TIERS})|(?<=\w ){_CAPITALISED})(?= (?i:plans?|tiers?|editions?|fares?)\b)|"
    rf"\b((?i:{_TIERS}))(?=[ -](?i:accounts?|users?|customers?|subscri\w+|members\w*|workspaces?|versions?))"
)
_PERIODS = (
    re.compile(r"\b(?:1[6-9]|20)\d\d\b(?! [a-z]+s\b)"),
    MONTH,
    re.compile(r"\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b|\bweek(?:day|end)"),
    re.compile(r"\b(?:first|second|third|fourth)[ -](?:quarter|half)\b|\bQ[1-4]\b", re.IGNORECASE),
    re.compile(r"\b(?:last|this|next) (?:year|month|week|season)\b", re.IGNORECASE),
    re.compile(r"\b(?:spring|summer|autumn|winter)\b", re.IGNORECASE),
)


@dataclass(frozen=True)
class Scope:
    subject: str
    """Empty where the claim names none."""
    publisher: str
    """The first word of its name, as "Acme" also publishes as "Acme Support"."""
    site: str
    speaks_for_itself: bool
    names: frozenset[str]
    mentions: frozenset[str]
    plans: frozenset[str]
    settings: tuple[frozenset[str], ...]
    """The places, then each kind of period."""

    def same_party(self, other: "Scope") -> bool:
        if self.subject and other.subject:
            return self.subject == other.subject
        named_alike = bool(self.names & other.mentions or other.names & self.mentions)
        if self.names and other.names and not named_alike:
            return False
        if named_alike or not (self.speaks_for_itself and other.speaks_for_itself):
            return True
        if self.publisher and other.publisher:
            return self.publisher == other.publisher
        return self.site == other.site or not (self.site and other.site)

    def other_plan(self, other: "Scope") -> bool:
        return _apart(self.plans, other.plans)

    def other_setting(self, other: "Scope") -> bool:
        return any(map(_apart, self.settings, other.settings))


def read_scope(statement: Statement, subjects: list[str]) -> Scope:
    claim, source, text = statement.claim, statement.source, statement.text
    mentions = frozenset(words(f"{claim.claim_text} {text} {claim.subject or ''}"))
    named = [subject for subject in subjects if mentions.issuperset(words(subject))]
    subject = claim.subject or (named[0] if len(named) == 1 else "")
    publisher, site = _plain_name(source.speaker or source.publisher or ""), _site(source.url)
    owner = set(words(f"{publisher} {site}"))
    reported = _REPORTING.search(source.source_type)
    itself = not reported and bool(is_first_person(text) or _OWN_DOCUMENT.search(source.source_type))
    names = {name.lower() for name in _NAME.findall(claim.claim_text) if not MONTH.match(name)}
    if reported:
        names -= owner
    places = {"".join(groups).lower() for groups in _PLACE.findall(text) if not MONTH.match("".join(groups))}
    return Scope(
        subject=_plain_name(subject),
        publisher=publisher.partition(" ")[0],
        site=site,
        speaks_for_itself=itself,
        names=frozenset(names.union(words(subject)) - FILLER - _DOCUMENT_WORDS),
        mentions=mentions | owner if itself else mentions,
        plans=_plans(text) or _products(text, subject) or _plans(claim.claim_text) or _plans(source.locator),
        settings=(
            frozenset(_SAME_PLACE.get(place, place) for place in places),
            *(
                frozenset(found.lower().replace("-", " ") for found in period.findall(text))
                for period in _PERIODS
            ),
        ),
    )


def _plans(text: str) -> frozenset[str]:
    return frozenset("".join(groups).lower() for groups in _PLAN.findall(text))


def _products(text: str, subject: str) -> frozenset[str]:
    """The "Lite" of "Acme Lite"."""
    found = re.findall(rf"\b{re.escape(subject)} ({_CAPITALISED})", text) if subject else []
    return frozenset(word.lower() for word in found) - _DOCUMENT_WORDS - _LEGAL_FORMS - UMBRELLAS


def _apart(first: frozenset[str], second: frozenset[str]) -> bool:
    return bool(first - second and second - first)


def _plain_name(name: str) -> str:
    return " ".join(word for word in re.findall(r"\w+", name.casefold()) if word not in _LEGAL_FORMS)


def _site(url: str) -> str:
    """The same for www.acme.com and help.acme.co.uk."""
    labels = original_page_key(url).partition("/")[0].split(".")[:-1] if is_web(url) else []
    return " ".join(label for label in labels if label not in _SITE_SECTIONS)

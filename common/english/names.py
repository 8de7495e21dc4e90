"""The names of people and organisations: finding them, and telling when two are one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from common.english.lexicon import BODIES, CALENDAR, COURTESIES, FUNCTION_WORDS, ROLES, SHORT_TITLES, TITLES
from common.english.tokens import is_common, words

_CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-Ž]"
_PARTICLES = "van|von|de[lnr]?|d[aiou]|l[ae]|bin|al|ap|&"
_PART = (
    rf"(?:(?:{_CAPITAL}\.)+|(?=[A-Z])(?i:{'|'.join(sorted(SHORT_TITLES))}|jr|sr|st)\."
    rf"|(?:al-|[dl]['’]|\d+|[ei])?{_CAPITAL}\w*(?:(?:[-&.]|['’](?![sS]\b))\w+)*)"
)
NAME = rf"{_PART}(?: (?:(?:{_PARTICLES}) ){{0,2}}{_PART}){{0,8}}"
"""A pattern for a run of capitalised words, with its titles, initials and particles."""

_RUN = re.compile(rf"(?<![\w.]){NAME}")
_OF_AND_A_NAME = re.compile(rf" of(?: {_PART}){{3}}")
_ALSO_ADJECTIVES = frozenset(
    {"general", "executive", "principal", "chief", "member", "partner", "host", "employee"}
)
_LETTERS_AFTER = frozenset(
    {"jr", "sr", "ii", "iii", "mp", "am", "ms", "msp", "mla", "mep", "qc", "kc", "obe"}
)

_LEGAL_FORM = re.compile(r"[ ,]+(?:inc|llc|ltd|limited|corp|corporation|gmbh|plc|ab|bv|ag|oy)\.?$", re.I)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    name: str
    title: str = ""
    """What stands before a person's name: "Mr.", "Arkansas Gov."."""

    @property
    def role(self) -> str:
        return "" if set(words(self.title)[-1:]) <= COURTESIES else self.title


def mentions_in(sentence: str) -> list[Mention]:
    """Each name in a sentence. An ordinary word that only opens the sentence is none."""
    found: list[Mention] = []
    for run in _RUN.finditer(sentence):
        start, parts = run.start(), run[0].split(" ")
        opens = not any(map(str.isalnum, sentence[:start]))
        while parts and (_is_no_part(parts[0]) or (opens and _is_epithet(parts))):
            start, opens = start + len(parts.pop(0)) + 1, False
        while parts and _is_no_part(parts[-1]):
            parts.pop()
        end = start + len(" ".join(parts))
        owns = sentence[end : end + 2] in ("'s", "’s")
        is_office = " ".join(parts).lower() in ROLES and _OF_AND_A_NAME.match(sentence, end)
        if parts and not (opens and len(parts) == 1 and is_common(parts[0]) and not (owns or is_office)):
            title, name = split_title(" ".join(parts))
            if found and not title and (office := _office(found[-1], sentence[found[-1].end : start], parts)):
                start, title, name = found.pop().start, office, " ".join(parts[1:])
            found.append(Mention(start, end, name, title))
    return found


def _is_epithet(parts: list[str]) -> bool:
    """The "Controversial" of "Controversial Maine Gov. Paul Holm": only its place gives it a capital."""
    return len(parts) > 2 and is_common(parts[0]) and parts[0].endswith(("ial", "ed", "ous", "ing", "en"))


def _office(before: Mention, link: str, parts: list[str]) -> str:
    """The "Secretary of State" of "Secretary of State John Kerry"."""
    is_office = link == " of " and before.name.split()[-1].lower() in ROLES and len(parts) >= 3
    return f"{before.name} of {parts[0]}" if is_office and looks_personal(" ".join(parts[1:])) else ""


def looks_personal(name: str) -> bool:
    """Whether it has the form of a person's whole name."""
    parts = name.split()
    is_body = bool(parts) and parts[-1].rstrip(".").lower() in BODIES
    return 2 <= len(parts) <= 4 and not (is_body or is_common(parts[0]) or parts[0].isupper())


def _is_no_part(word: str) -> bool:
    plain = word.lower().partition("’")[0].partition("'")[0]
    is_name_too = word in ("May", "Will", "April", "June") or (word.isupper() and len(word) > 1)
    return (plain in FUNCTION_WORDS | CALENDAR and not is_name_too) or word.islower()


def split_title(name: str) -> tuple[str, str]:
    """ "House Speaker John Boehner" gives "House Speaker" and "John Boehner"."""
    parts = name.split()
    for index in range(len(parts) - 1, 0, -1):
        word, rest = parts[index - 1].rstrip(".").lower(), parts[index:]
        if word in TITLES and rest[0].rstrip(".").lower() not in ROLES and not rest[0].islower():
            is_ordinary = all(map(is_common, rest)) and (len(rest) > 2 or word in _ALSO_ADJECTIVES)
            if word in COURTESIES or not (is_ordinary or rest[-1].rstrip(".").lower() in BODIES):
                return " ".join(parts[:index]), " ".join(rest)
    return "", name


@lru_cache(maxsize=4096)
def _name_words(name: str) -> tuple[str, ...]:
    found = [word for word in words(plain_name(split_title(name)[1])) if len(word) > 1 or word.isdigit()]
    while len(found) > 1 and found[-1] in _LETTERS_AFTER:
        found.pop()
    return tuple(found[1:] if found[:1] == ["the"] else found)


def surname(name: str) -> str:
    """As the name spells it: "Williams" of "Kirsty Williams AM"."""
    parts = [part.strip(",") for part in name.split()]
    while len(parts) > 1 and parts[-1].rstrip(".").lower() in _LETTERS_AFTER:
        parts.pop()
    return parts[-1] if parts else ""


def same_name(one: str, other: str) -> bool:
    """Whether they may be one party's: "Ms. Rice", "RICE" and "Susan E. Rice", but not "Tom Rice"."""
    short, long = sorted((_name_words(one), _name_words(other)), key=len)
    return bool(short) and short[-1] == long[-1] and set(short) <= set(long)


def fullest(name: str, known: Iterable[str]) -> str:
    """The longest known form of a name. Where it could be two people's, it stays as it is."""
    forms = [other for other in known if same_name(name, other)]
    longest = max([name, *forms], key=lambda form: len(_name_words(form)))
    return longest if all(same_name(longest, form) for form in forms) else name


def in_ordinary_case(name: str) -> str:
    """ "MS. ALDER" gives "Ms. Alder". Initials such as "FBI" stay."""
    title, rest = split_title(name)
    if not (rest.isupper() and (title or " " in rest or is_common(rest))):
        return name
    return " ".join(
        part.title() if part.isupper() and (index == 0 or part.lower() not in _LETTERS_AFTER) else part
        for index, part in enumerate(name.split())
    )


def plain_name(name: str) -> str:
    """A company's name without its legal form."""
    return _LEGAL_FORM.sub("", name.strip()) or name


@lru_cache(maxsize=1024)
def _name_pattern(name: str) -> re.Pattern[str]:
    parts = [re.escape(part) for part in re.findall(r"[^\W_]+", plain_name(name))] or [re.escape(name)]
    return re.compile(rf"(?<![^\W_\u3040-\u9fff]){r'[-_. ’&]{0,3}'.join(parts)}(?![^\W_\u3040-\u9fff])", re.I)


def labelled_with(label: str, name: str) -> bool:
    """Whether a title, file name or address holds the name as whole words, in any case."""
    return bool(_name_pattern(name).search(label))


def names(text: str, name: str) -> bool:
    """Whether running text names the subject: "Slack" is not named by "cut some slack".

    A long name counts in lower case too, as a drug's is written.
    """
    return next(_namings(text, name), None) is not None


def times_named(text: str, name: str) -> int:
    return sum(1 for _ in _namings(text, name))


def _namings(text: str, name: str) -> Iterator[re.Match[str]]:
    any_case = not name[:1].isupper() or len(name) > 6
    return (match for match in _name_pattern(name).finditer(text) if any_case or not match[0].islower())


def without_names(text: str, subjects: list[str], stand_in: str = " ") -> str:
    for subject in subjects:
        text = _name_pattern(subject).sub(stand_in, text)
    return " ".join(text.split())

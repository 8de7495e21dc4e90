"""Whose words a sentence of news prose quotes or reports, through "he added" and "her lawyer said"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from common.english.lexicon import DETERMINERS, FUNCTION_WORDS, ROLES, SPEECH, is_negated
from common.english.names import NAME, Mention, fullest, looks_personal, mentions_in, same_name, surname
from common.english.roles import as_role, head_words, is_role, role_after, role_before, title_of_one
from common.english.speech_cues import (
    PLAIN_VERBS,
    QUOTATION,
    QUOTED_AS,
    is_speech,
    leads_to_quotation,
    quotes_somebody,
)
from common.english.tokens import is_common, words
from common.english.wording import possessive, run_on

_BEFORE_VERB = re.compile(
    r"(?: (?:also|then|later|once|now|still|has|have|had|\w+ly|(?:on )?[A-Z][a-z]+day))*,? $"
)
_CLAUSE_BREAK = re.compile(r"[\0,;:(—–]| -- |\b(?:[Bb]ut|that|which|when|while|because|after|before|as)\b")
_ACCORDING_TO = re.compile(r"\b[Aa]ccording to ")
_ENDS_PHRASE = re.compile(r"[\0,;:(—–]|\.(?:\s*$)| (?:in|on|during|after|when|who|that)\b")
_GENDERS = {"he": "he", "his": "he", "mr": "he", "sir": "he"} | dict.fromkeys(
    ("she", "her", "ms", "mrs", "miss", "dame"), "she"
)
_FIRST_AND_SECOND_PERSON = frozenset({"i", "we", "you", "our", "your", "my"})
_DATELINE_OR_BRACKET = re.compile(r"^[A-Z]{3}[^—]{0,40} — | \([^()\0]{1,12}\)")
_DESCRIPTION = re.compile(
    rf"\b(?:[Aa]n?|[Oo]ne) (?:[\w-]+ ){{0,3}}?(?P<role>[a-z]+) (?:for|of|at) (?:the )?{NAME}"
)
_UNNAMED_WHO = re.compile(r"(?<!, )\b((?:an?|one) (?:[\w-]+ ){0,3}[a-z]+) who$")
_LONGEST_PHRASE = 10
_LONGEST_TAG = 3
_THEN_A_NAME = re.compile(rf", ({NAME})(?=[,.]|$)")
_REACH = 4
"""How many sentences back a pronoun is followed with confidence."""


@dataclass(frozen=True)
class Speaker:
    name: str
    """A name in its fullest form, or a description: "Dana Pike’s lawyer". Empty if nobody is named."""
    role: str = ""
    uncertain: bool = False


@dataclass
class _Person:
    name: str
    role: str = ""
    gender: str = ""
    is_person: bool = False
    """Known to be one, and no organisation."""


def outside_quotations(text: str, fill: str = " ") -> str:
    """The writer's own words. Each quoted character becomes `fill`, so offsets hold."""
    return QUOTATION.sub(lambda quotation: fill * len(quotation[0]), text)


def speakers_of(paragraphs: Iterable[list[str]]) -> list[list[Speaker | None]]:
    """For each sentence of each paragraph, who speaks in it. None where the writer alone does."""
    story = Story()
    return [story.read(sentences) for sentences in paragraphs]


class Story:
    """Reads paragraphs in order, remembering who has been named and who last acted or spoke."""

    def __init__(self) -> None:
        self._people: dict[str, _Person] = {}
        self._actors: list[tuple[int, _Person]] = []
        self._named_last: dict[str, int] = {}
        self._described_last: dict[str, tuple[int, str]] = {}
        """By role: "a spokesman for Tarn Water"."""
        self._count = 0
        self._last: Speaker | None = None
        self._quotation_runs_on = False

    def read(self, sentences: list[str]) -> list[Speaker | None]:
        paragraph = " ".join(sentences)
        told = outside_quotations(paragraph, "\0")
        if self._quotation_runs_on and paragraph.endswith("”") and "“" not in paragraph:
            told = "\0" * len(paragraph)  # The opening mark was not repeated.
        speakers: list[Speaker | None] = []
        waiting: list[int] = []
        start = 0
        for sentence in sentences:
            own = told[start : start + len(sentence)]
            start += len(sentence) + 1
            self._count += 1
            if "\0" in own and not any(map(str.isalpha, own)):
                waiting.append(len(speakers))
                speakers.append(None)
            else:
                speakers.append(self._speaker_in(own, quotes_somebody(sentence)))
        for index in waiting:
            is_tagged = len("".join(sentences[index + 1 : index + 2]).split()) <= _LONGEST_TAG
            speakers[index] = self._of_bare_quotation(index, speakers, waiting, is_tagged)
        self._last = speakers[-1] if speakers else None
        self._quotation_runs_on = told.endswith("\0") and paragraph[-1] not in '”"’'
        if told.endswith(":"):  # "Pike replied in a statement:"
            acted = self._actors and self._actors[-1][0] == self._count
            if not self._last and acted and SPEECH.search(sentences[-1]):
                self._last = self._as_speaker(self._actors[-1][1])
            self._quotation_runs_on = True
        return speakers

    def _of_bare_quotation(
        self, index: int, speakers: list[Speaker | None], bare: list[int], is_tagged: bool
    ) -> Speaker:
        """`is_tagged`: the next sentence is no more than "Pike added"."""
        if index == 0 and self._quotation_runs_on and self._last:
            return self._last
        if index and (before := speakers[index - 1]):
            return before
        after = next((at for at in range(index + 1, len(speakers)) if at not in bare), None)
        if index == 0 and after is not None and (speaker := speakers[after]):
            return speaker if after - index > 1 or is_tagged else replace(speaker, uncertain=True)
        if index and self._actors and self._actors[-1][1].is_person:
            return self._as_speaker(self._actors[-1][1], uncertain=True)
        return replace(self._last, uncertain=True) if self._last else Speaker("", uncertain=True)

    def _speaker_in(self, own: str, quotes: bool) -> Speaker | None:
        own = _DATELINE_OR_BRACKET.sub("", own)
        mentions = self._mentions_in(own)
        self._meet_couples(mentions, own)
        people = [self._meet(mention, own) for mention in mentions]
        opener = self._opener(own, mentions, people)
        if (actor := opener or _doer(own, mentions, people)) and not own.endswith("?"):
            self._acts(actor)
        for described in _DESCRIPTION.finditer(own):
            self._described_last[described["role"]] = (
                self._count,
                described[0][0].lower() + described[0][1:],
            )
        found: list[tuple[bool, Speaker]] = []
        for verb in SPEECH.finditer(own):
            speaker = self._subject_of(verb, own, opener) if is_speech(verb, own) else None
            if speaker and (verb[0] in PLAIN_VERBS or self._is_somebody(speaker)):
                if verb[0] != "saying":
                    self._learn_gender(speaker, own[verb.end() :])
                beside_quotation = "\0" in own[max(0, verb.start() - 45) : verb.end() + 3]
                is_recalled = verb[0] == "saying" and QUOTED_AS.search(own[: verb.start()])
                found.insert(0 if is_recalled else len(found), (beside_quotation, speaker))
        for frame in _ACCORDING_TO.finditer(own):
            speaker = self._named(_ENDS_PHRASE.split(own[frame.end() :])[0])
            if speaker and self._is_somebody(speaker):
                found.append((False, speaker))
        if not found and opener and opener.is_person and quotes:
            found.append(
                (False, self._as_speaker(opener, uncertain=len(people) > 1 and not leads_to_quotation(own)))
            )
        for mention, person in zip(mentions, people, strict=True):
            if person.is_person and own[mention.end : mention.end + 1] not in ("'", "’"):
                self._named_last[person.name] = self._count
        if not found:
            return None
        beside, speaker = max(found, key=lambda pair: pair[0])
        if speaker.name:
            self._acts(
                self._people.setdefault(speaker.name, _Person(speaker.name, is_person=is_role(speaker.name)))
            )
        rivals = any(near == beside and other.name != speaker.name for near, other in found)
        return replace(speaker, uncertain=True) if rivals and "\0" in own else speaker

    def _mentions_in(self, own: str) -> list[Mention]:
        """With a known surname that opens the sentence, though it is an ordinary word too: "Pike replied"."""
        mentions, first = mentions_in(own), own.partition(" ")[0]
        is_known = any(
            person.is_person and name.endswith(f" {first}") for name, person in self._people.items()
        )
        if is_known and not (mentions and mentions[0].start == 0):
            return [Mention(0, len(first), first), *mentions]
        return mentions

    def _is_somebody(self, speaker: Speaker) -> bool:
        """ "The terms state" and "according to law" report nobody."""
        person = self._people.get(speaker.name)
        is_named = person is not None and not all(map(is_common, person.name.split()))
        return not speaker.name or is_named or is_role(f"{speaker.name} {speaker.role}")

    def _learn_gender(self, speaker: Speaker, said: str) -> None:
        """ "Brill said that he had…" tells which pronoun is Brill's, unless it could be another's."""
        pronoun = next((word for word in words(said[:12]) if word != "that"), "")
        person = self._people.get(speaker.name)
        is_taken = any(other.gender == _GENDERS.get(pronoun) for _, other in self._actors)
        if person and person.is_person and pronoun in _GENDERS and pronoun in FUNCTION_WORDS and not is_taken:
            person.gender = person.gender or _GENDERS[pronoun]

    def _acts(self, person: _Person) -> None:
        self._actors = [*self._actors[-20:], (self._count, person)]

    def _meet_couples(self, mentions: list[Mention], own: str) -> None:
        """After "Ann and Tom Lusk", a bare "Lusk" may be either."""
        for first, second in pairwise(mentions):
            is_joined = own[first.end : second.start] == " and " and not (first.title or second.title)
            is_new = " " not in first.name and not any(same_name(first.name, x) for x in self._people)
            if is_joined and is_new and first.name.istitle() and looks_personal(second.name):
                name = f"{first.name} {surname(second.name)}"
                self._people.setdefault(name, _Person(name, is_person=True))

    def _meet(self, mention: Mention, own: str) -> _Person:
        recent = list(self._people)[-200:]
        name = fullest(mention.name, recent)
        person = self._people.setdefault(name, _Person(name))
        role = title_of_one(mention.role) or role_after(own, mention.end) or role_before(own, mention.start)
        if role and own[: mention.start].lower().endswith("former "):
            role = f"former {role}"
        person.role = person.role or role
        person.gender = _GENDERS.get("".join(words(mention.title)), person.gender)
        person.is_person |= bool(role or mention.title) or looks_personal(mention.name)
        return person

    def _opener(self, own: str, mentions: list[Mention], people: list[_Person]) -> _Person | None:
        """Who the sentence is about, where it opens with them."""
        for mention, person in zip(mentions, people, strict=True):
            fronted, _, before = own[: mention.start].rpartition(",")
            if fronted and own[mention.end :].startswith(",") and not _is_fronted(fronted):
                break
            if is_role(" ".join(own[mention.end :].split(" ")[1:2])) and own[mention.end] == " ":
                continue  # "Pike spokesman Lee Park"
            role = role_before(own, mention.start)
            lead = words(before.removesuffix(f"{role} ") if role else before)
            is_subject = not set(lead) & FUNCTION_WORDS - {"but", "and", "the", "his", "her"}
            is_object = len(lead) > 1 and lead[-1].endswith(("ed", "s")) and lead[-1] not in FUNCTION_WORDS
            if (
                is_subject
                and not is_object
                and len(lead) <= 3
                and own[mention.end : mention.end + 1] not in "'’"
            ):
                if person.is_person or len(own[: mention.start].split()) <= 1:
                    return person
            elif mention.start > 60:
                break
        opening = words(own[:60])[:3]
        if opening[:1] in (["he"], ["she"]):
            antecedent, certain = self._antecedent(opening[0])
            return antecedent if certain else None
        return self._holder_of(opening[1]) if len(opening) > 1 and opening[0] == "the" else None

    def _subject_of(self, verb: re.Match[str], own: str, opener: _Person | None) -> Speaker | None:
        before, after = own[: verb.start()], own[verb.end() :]
        if before.rstrip().endswith(("\0", ",")) and verb[0] != "saying":
            phrase = _ENDS_PHRASE.split(after.lstrip())[0]
            is_inverted = before.rstrip(", ").endswith("\0") or before.count(",") == 1
            aside = _THEN_A_NAME.match(after.lstrip(), len(phrase))
            if is_inverted and aside and (described := self._in_role(phrase, aside[1])):
                return described
            if is_inverted and ((named := mentions_in(f"so {phrase}")) or is_role(phrase)):
                return self._named(phrase) if not named or named[0].start < 30 else None
        stripped = _BEFORE_VERB.sub("", before)
        if is_negated(" ".join(before.split()[-2:])):
            return None
        if verb[0] == "saying" and (quoted := QUOTED_AS.search(before)):
            return self._named(quoted[1])
        if verb[0] == "saying" or stripped.endswith((" and", " but", " who")):
            if stripped.endswith(" who") and "\0" not in after:
                return None  # An aside in what is the writer's own statement.
            if unnamed := _UNNAMED_WHO.search(stripped):
                return Speaker(unnamed[1]) if is_role(unnamed[1]) else None
            about = mentions_in(stripped)[-1:] if stripped.endswith(" who") else []
            person = self._meet(about[0], own) if about else opener
            return self._as_speaker(person) if person else None
        clauses = _CLAUSE_BREAK.split(stripped)
        if before.rstrip().endswith(",") and len(clauses) > 1:  # An aside stands between subject and verb.
            if described := self._in_role(clauses[-2], clauses[-1]):
                return described
            for phrase in reversed(clauses[-4:-1]):
                named = mentions_in(phrase)
                person = self._meet(named[-1], phrase) if named else None
                if person and person.is_person and not phrase.startswith(" of "):
                    return self._named(phrase)
            return self._named(clauses[-2])
        return self._named(clauses[-1])

    def _in_role(self, role: str, name: str) -> Speaker | None:
        """Where the aside is the name: "Her lawyer, Lee Park, said"."""
        role, name, found = role.strip(), name.strip(" ."), words(role)
        is_described = is_role(" ".join(found[-1:])) or (bool(as_role(role)) and found[0] in DETERMINERS)
        speaker = self._named(name) if is_described and " " in name and re.fullmatch(NAME, name) else None
        person = self._people.get(speaker.name) if speaker else None
        if person and found[0] in ("the", "a", "an") and len(role.split()) > len(person.role.split()) + 1:
            person.role, person.is_person = role[0].lower() + role[1:], True
        return self._as_speaker(person) if person else None

    def _named(self, phrase: str) -> Speaker | None:
        """Who a noun phrase stands for."""
        phrase = phrase.strip(" .")
        found = words(phrase)
        while found[:1] in (["and"], ["so"], ["yet"]):
            phrase, found = phrase.partition(" ")[2], found[1:]
        if not found or _FIRST_AND_SECOND_PERSON & set(found):
            return None
        if found[-1] in ("he", "she", "it", "they"):
            if found[-1] in ("it", "they") and len(found) > 1:
                return None
            person, certain = self._antecedent(found[-1])
            if person and found[-1] in _GENDERS:
                person.gender, person.is_person = found[-1], True
            return self._as_speaker(person, uncertain=not certain) if person else Speaker("", uncertain=True)
        named = mentions_in(f"so {phrase}")
        is_description = is_role(found[-1]) and (len(found) == 1 or found[0] in ("a", "an", "one"))
        if named and named[-1].end == len(phrase) + 3 and not is_description:
            last = named[-1]
            lead = words(phrase[: last.start - 3])
            if lead[-1:] in (["of"], ["for"], ["to"]) and len(named) > 1 and named[0].title:
                return self._as_speaker(self._meet(named[0], f"so {phrase}"))
            if not lead or lead == ["the"] or lead[-1] not in FUNCTION_WORDS:
                person = self._meet(last, f"so {phrase}")
                if lead == ["the"] or (found[0] == "the" and not person.is_person):
                    return Speaker(f"the {person.name}")
                return self._as_speaker(person)
        return self._described(phrase, found) if len(found) <= _LONGEST_PHRASE else None

    def _described(self, phrase: str, found: list[str]) -> Speaker | None:
        if found[-2:] in (["for", "her"], ["for", "him"]):
            owner, certain = self._antecedent("she" if found[-1] == "her" else "he")
            return Speaker(f"{run_on(phrase)[:-3]}{owner.name}", uncertain=not certain) if owner else None
        if found[-1] in FUNCTION_WORDS or not (found[0] in DETERMINERS or is_role(phrase) or len(found) < 3):
            return None
        if found[0] == "the" and len(found) <= 3 and (holder := self._holder_of(found[-1])):
            return self._as_speaker(holder, uncertain=all(actor is not holder for _, actor in self._actors))
        count, described = self._described_last.get(found[-1], (0, ""))
        if len(found) == 2 and found[0] in ("a", "the") and described and self._count - count <= 2:
            return Speaker(described)
        if found[0] in ("his", "her"):
            owner, certain = self._antecedent(_GENDERS[found[0]])
            if owner:
                return Speaker(f"{possessive(owner.name)} {phrase.partition(' ')[2]}", uncertain=not certain)
        first = phrase.partition(" ")[0]
        return Speaker(phrase[0].lower() + phrase[1:] if is_common(first) else phrase)

    def _holder_of(self, role: str) -> _Person | None:
        """The one person who was introduced in this role."""
        holders = [p for p in self._people.values() if role in ROLES and role in head_words(p.role)]
        return holders[0] if len(holders) == 1 else None

    def _antecedent(self, pronoun: str) -> tuple[_Person | None, bool]:
        """Who last acted or spoke and fits the pronoun, and whether the text leaves no doubt of it."""
        for count, person in reversed(self._actors):
            if pronoun in ("it", "they"):
                if not person.is_person:
                    return person, self._count - count <= 1
            elif person.gender == pronoun or (not person.gender and _could_be_person(person)):
                named_since = (self._people[n] for n, at in self._named_last.items() if at > count)
                has_rival = any(
                    other is not person and other.gender in ("", pronoun) for other in named_since
                )
                return person, self._count - count <= _REACH and not has_rival
        return None, False

    def _as_speaker(self, person: _Person, *, uncertain: bool = False) -> Speaker:
        is_epithet = person.name.istitle() and person.name.split()[-1].lower() in ROLES and not person.role
        return Speaker(f"the {person.name}" if is_epithet else person.name, person.role, uncertain)


def _doer(own: str, mentions: list[Mention], people: list[_Person]) -> _Person | None:
    """The one person who does something in a sentence that opens otherwise: "That is what Pike wanted"."""
    doers = [
        person
        for mention, person in zip(mentions, people, strict=True)
        if person.is_person and re.match(r" [a-z]{2,}ed\b", own[mention.end :])
    ]
    return doers[0] if len(doers) == 1 else None


def _is_fronted(phrase: str) -> bool:
    """Whether it only leads up to a sentence's subject: "On Tuesday", "Her opponent"."""
    return "," not in phrase and len(phrase.split()) <= 6


def _could_be_person(person: _Person) -> bool:
    return person.is_person or (
        " " not in person.name and not person.name.isupper() and person.name.istitle()
    )

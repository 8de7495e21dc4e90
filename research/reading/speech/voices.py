"""Marking, in place, who is quoted in each passage of prose, and the role of each who speaks."""

import re

from common.english.attribution import Story
from common.english.names import mentions_in, same_name, split_title, surname
from common.english.roles import own_role, role_after
from common.english.sentences import split_sentences
from research.documents import Passage, Voice
from research.reading.blocks import ends_sentence

_REPORTS_SPEECH = re.compile(r"\b(?:said|says|told|wrote|testified|added|[Aa]ccording to [A-Z])\b")
_QUOTES_A_CLAUSE = re.compile(r"[,?!][”\"] \w|[:,] [“\"][A-Z]")
_INTRODUCTIONS_WITHIN = 200_000


def with_voices(passages: list[Passage]) -> list[Passage]:
    prose = [p for p in passages if not p.speaker and p.anchor.row is None and not _is_headline(p)]
    _mark_reported_speech(prose)
    _give_roles(passages)
    return passages


def _is_headline(passage: Passage) -> bool:
    """Its capitals would run names together."""
    return passage.id == "p1" and not ends_sentence(passage.text) and not passage.text.endswith(":")


def _mark_reported_speech(prose: list[Passage]) -> None:
    """Only the stretches in which somebody is reported are read, as most documents report nobody."""
    reports = [
        at for at, p in enumerate(prose) if _REPORTS_SPEECH.search(p.text) or _QUOTES_A_CLAUSE.search(p.text)
    ]
    story = Story()
    nearby = {near for at in reports for near in range(max(at - 12, 0), min(at + 6, len(prose)))}
    for index in sorted(nearby):
        passage, end = prose[index], 0
        sentences = split_sentences(passage.text)
        voices = []
        for sentence, speaker in zip(sentences, story.read(sentences), strict=True):
            start = passage.text.index(sentence, end)
            end = start + len(sentence)
            if speaker:
                voices.append(
                    Voice(
                        start=start,
                        end=end,
                        speaker=speaker.name,
                        role=speaker.role,
                        uncertain=speaker.uncertain,
                    )
                )
        passage.voices = voices
    if not any(voice.speaker for index in nearby for voice in prose[index].voices):
        for index in nearby:  # Where nobody is ever named, quotation marks only set off terms and titles.
            prose[index].voices = []


def _give_roles(passages: list[Passage]) -> None:
    speakers = {p.speaker for p in passages if p.speaker and not p.role}
    if not speakers:
        return
    text = "\n".join(p.text for p in passages)[:_INTRODUCTIONS_WITHIN]
    roles = {speaker: _introduced_as(speaker, text) for speaker in speakers}
    first_turns = {p.speaker: p for p in reversed(passages) if p.speaker in speakers}
    for passage in passages:
        if passage.speaker in speakers and not passage.role:
            passage.role = roles[passage.speaker] or own_role(first_turns[passage.speaker].text[:400])


def _introduced_as(speaker: str, text: str) -> str:
    if not split_title(speaker)[0] and speaker.lower().startswith("the "):
        return ""
    for found in re.finditer(rf"\b{re.escape(surname(speaker))}\b", text, re.IGNORECASE):
        if role := role_after(text, found.end()):
            named = mentions_in(f"so {text[max(0, found.start() - 60) : found.end()]}")
            if named and same_name(named[-1].name, speaker):
                return role
    return ""

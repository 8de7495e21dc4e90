"""Giving each block of a transcript its speaker, whatever the file's format."""

import re
from collections import Counter
from dataclasses import replace

from common.english.lexicon import SPEECH
from common.english.names import NAME, fullest, same_name, split_title, surname
from common.english.roles import as_role
from common.english.sentences import split_sentences
from common.english.tokens import is_common
from research.reading.blocks import Block
from research.reading.speech.labels import ANSWER, EXAMINER, QUESTION, Label, label_of

_WITNESS = re.compile(
    rf"({NAME}),[^.]{{0,120}}\b(?i:sworn|affirmed)\b|"
    rf"(?i:(?:deposition|testimony) of|interview with) ({NAME})$"
)
_TALK = re.compile(r"\bI\b|\?")
_SHORT_ANSWER = 12
_LONGEST_QUESTION = 400


def mark_turns(blocks: list[Block]) -> list[Block]:
    """The blocks as they were, unless they are a transcript's."""
    labels = [
        None if block.lead_in or block.speaker or block.anchor.row else label_of(block.text)
        for block in blocks
    ]
    labels = _speakers_among(labels, blocks)
    return _Floor().marked(blocks, labels) if any(labels) else blocks


def _speakers_among(labels: list[Label | None], blocks: list[Block]) -> list[Label | None]:
    """A label is a speaker's only where people take turns. "Purpose:" may recur, yet nobody talks."""
    if not any(labels):
        return labels
    counts = Counter(label.name for label in labels if label)
    examined = any(EXAMINER.match(b.text) or _WITNESS.match(b.text) for b in blocks if len(b.text) < 300)
    # In an FAQ it is the questions that say "I".
    answers = [b.text for b, label in zip(blocks, labels, strict=True) if label and label.name == ANSWER]
    examined |= sum(bool(re.search(r"\bI\b", text)) for text in answers) > len(answers) / 5

    def is_likely(label: Label) -> bool:
        if label.style == "examination":
            return examined and counts[QUESTION] > 0 and counts[ANSWER] > 0
        if label.style == "alone":
            return bool(label.time) or (label.is_personal and (counts[label.name] > 1 or bool(label.role)))
        return label.is_personal or counts[label.name] > 1

    likely = {at: label for at, label in enumerate(labels) if label and is_likely(label)}
    if not _is_conversation(likely, blocks):
        return [None] * len(labels)
    style = Counter(label.style for label in likely.values() if label.style != "examination").most_common(1)
    usual = style[0][0] if style else ":"
    names = {label.name for label in likely.values()}
    by_one_word = any(" " not in name for name in names)

    def speaks(at: int, label: Label) -> bool:
        if label.style == "examination":
            return counts[QUESTION] > 0
        if label.style != usual:
            return at in likely and label.style == ":" and label.is_titled
        if at in likely:
            return label.is_personal or not is_common(label.name) or by_one_word
        if label.style != ":":
            return False
        known = any(same_name(label.name, name) for name in names)
        return known or len(label.name.split()) == 2 or (by_one_word and not is_common(label.name))

    return [label if label and speaks(at, label) else None for at, label in enumerate(labels)]


def _is_conversation(likely: dict[int, Label], blocks: list[Block]) -> bool:
    names = [label.name for label in likely.values()]
    if len(set(names)) < 2:
        return sum(bool(label.time) for label in likely.values()) > 1
    said = [
        blocks[at].text[label.end :] or " ".join(block.text for block in blocks[at + 1 : at + 2])
        for at, label in likely.items()
    ]
    talk = sum(bool(_TALK.search(text)) for text in said) / len(said)
    personal = [label for label in likely.values() if label.is_personal]
    if all(label.style == "alone" and not label.time for label in likely.values()):
        return talk >= 0.4 and len(set(names)) < len(names)
    if len(personal) >= 2 and len(likely) >= len(blocks) / 2:
        return talk > 0 or sum(text.endswith((".", "!")) for text in said) > len(said) / 2
    return talk >= 0.25 and (len(set(names)) < len(names) or len(personal) >= 2)


class _Floor:
    """Who holds the floor, block by block."""

    def __init__(self) -> None:
        self.speaker = self.role = self.printed = self.time = self.question = ""
        self.seconds: float | None = None
        self.turn = 0
        self.standing_for: dict[str, str] = {}
        """Who the chair, the examiner and the witness are."""
        self.roles: dict[str, str] = {}

    def marked(self, blocks: list[Block], labels: list[Label | None]) -> list[Block]:
        marked: list[Block] = []
        opening = False
        for block, label in zip(blocks, labels, strict=True):
            if len(block.text) < 300 and self._is_procedure(block.text):
                self.speaker = ""
                marked.append(replace(block, kind="record"))
                continue
            if label:
                self._pass_to(label, marked[-1] if marked else None)
                block, opening = replace(block, text=block.text[label.end :].strip()), True
            elif block.kind == "heading" or self._is_narration(block.text):
                self.speaker = ""
            if not self.speaker or block.speaker or block.anchor.row:
                marked.append(block)
            elif block.text:
                marked.append(self._spoken(block, opening))
                opening = False
        return marked

    def _is_procedure(self, text: str) -> bool:
        if examiner := EXAMINER.match(text):
            self.standing_for[QUESTION] = examiner[1]
        elif witness := _WITNESS.match(text):
            self.standing_for[ANSWER] = self.standing_for["the witness"] = witness[1] or witness[2]
        else:
            return False
        return True

    def _is_narration(self, text: str) -> bool:
        """A report that goes on after the exchange that it printed: "Reyes said later…"."""
        name = surname(self.speaker)
        at = text[:200].find(f"{name} ") if name else -1
        return at >= 0 and bool(SPEECH.match(text, at + len(name) + 1))

    def _pass_to(self, label: Label, last: Block | None) -> None:
        asked = last is not None and last.speaker and last.text.endswith("?")
        question = split_sentences(last.text[-_LONGEST_QUESTION:])[-1] if last and asked else ""
        self.question = f"{self.speaker}: {question}" if question else ""
        self.turn += 1
        self.printed, self.time, self.seconds = label.name, label.time, label.seconds
        key = label.name if label.style == "examination" else label.name.lower()
        holder = label.aside.partition(" (")[0]
        if label.is_titled and not split_title(label.name)[0] and split_title(holder)[0]:
            self.standing_for[key] = holder  # "The Chair (Hon. Ana Roth)"
            self.roles.setdefault(holder, f"t{label.name[1:]}" if key.startswith("the ") else label.name)
        unnamed = {QUESTION: "The questioner", ANSWER: "The witness"}
        self.speaker = self.standing_for.get(key) or unnamed.get(key) or label.name
        if label.style == "examination":
            self.printed = self.speaker
        described = label.role or (
            label.aside if holder != self.speaker and label.aside[:1].isupper() else ""
        )
        if described and (as_role(described) or not as_role(self.roles.get(self.speaker, ""))):
            self.roles[self.speaker] = described
        self.role = self.roles.get(self.speaker) or self.roles.get(fullest(self.speaker, self.roles), "")

    def _spoken(self, block: Block, opening: bool) -> Block:
        is_short = opening and len(split_sentences(block.text[:300])[0].split()) <= _SHORT_ANSWER
        anchor = (
            block.anchor
            if self.seconds is None
            else block.anchor.model_copy(update={"seconds": self.seconds})
        )
        where = ", ".join(filter(None, [block.place, self.time])) or f"turn {self.turn}"
        return replace(
            block,
            kind="record",
            level=0,
            speaker=self.speaker,
            role=self.role,
            lead_in=self.question if is_short else "",
            place=f"{self.printed}, {where}",
            anchor=anchor,
        )

"""Giving each block the locator and the lead-in that a person reading the page would."""

import re
from dataclasses import replace

from common.english.sentences import split_sentences
from research.documents import Passage
from research.reading.blocks import Block, ends_sentence
from research.reading.headings import (
    ITEM_RUNS_ON,
    YEAR,
    Step,
    enter_heading,
    enter_paragraph,
    heading_level,
    opens_attachment,
    run_in_title,
    says_something,
)
from research.reading.numbering import BULLET, clause_number, item_marker

SEPARATOR = " › "
_MAX_LEAD_IN = 600
_MAX_STEP = 110

_ANNOUNCES_LIST = re.compile(r"\b(?:following|follows|below|these (?:\w+ )?\w+s\W*$)", re.IGNORECASE)


def title_of(blocks: list[Block]) -> str:
    """The opening heading, for a document that names itself in no other way."""
    for block in blocks[:40]:
        if block.level == 1:
            return block.text
    for block in blocks[:3]:
        if block.kind == "heading" and not YEAR.search(block.text):
            return block.text
    first = blocks[0]
    if YEAR.search(first.text) or first.text.lower().startswith("skip to"):
        return ""
    is_title = first.kind != "record" and len(first.text) <= 120 and not ends_sentence(first.text)
    return first.text if is_title else ""


def locate_passages(blocks: list[Block]) -> list[Passage]:
    blocks = [_as_list_item(block) for block in blocks]
    following = [*blocks[1:], None]
    levels = [heading_level(block, after) for block, after in zip(blocks, following, strict=False)]
    has_one_title = levels.count(1) == 1
    path: list[Step] = []
    parents: list[Block] = []
    previous: Block | None = None
    passages: list[Passage] = []
    offset = 0
    for block, after, level, next_level in zip(blocks, following, levels, [*levels[1:], 1], strict=False):
        block = _under_unmarked_list(block, previous) if not level else block
        while parents and (level or parents[-1].depth >= block.depth) and block.kind != "record":
            parents.pop()
        lead_in = _lead_in(block, parents, previous) if not level else ""
        if opens_attachment(block, previous):
            path.clear()
        if level:
            enter_heading(path, block, level)
        elif block.kind == "paragraph" and not block.is_apart:
            enter_paragraph(path, block, previous, after)
        if not level or says_something(block, level, heads_nothing=0 < next_level <= level):
            steps = [step.text for step in path if not (has_one_title and step.level == 1 and len(path) > 1)]
            if not level and (parents or block.kind == "paragraph"):
                steps += _steps_within_list([*parents[-3:], block], path)
            steps = [] if block.is_apart and not level else steps
            passages.append(
                Passage(
                    id=f"p{len(passages) + 1}",
                    locator=_locator(steps, block.place) or f"paragraph {len(passages) + 1}",
                    text=block.text,
                    lead_in=lead_in,
                    speaker=block.speaker,
                    role=block.role,
                    scope=block.scope,
                    anchor=block.anchor.model_copy(update={"start": offset, "end": offset + len(block.text)}),
                    machine_read=block.machine_read,
                )
            )
            offset += len(block.text) + 2
        previous = replace(block, kind="heading", depth=0) if level else block
        if block.kind == "record":
            parents.clear()
        else:
            parents.append(previous)
    return passages


def _as_list_item(block: Block) -> Block:
    """A paragraph that opens with a typed bullet or "(a)" is a list item, whatever its markup."""
    if block.kind != "paragraph":
        return block
    if (bullet := BULLET.match(block.text)) and (text := block.text[bullet.end() :]):
        return replace(block, text=text, depth=block.depth or 1, bold=BULLET.sub("", block.bold, count=1))
    if marker := item_marker(block.text):
        is_roman = len(marker.strip("().")) > 1 and not marker.strip("().ivx")
        return replace(block, depth=block.depth or 1 + is_roman)
    return block


def _under_unmarked_list(block: Block, previous: Block | None) -> Block:
    """Paragraphs that go on from "We may:" or from "…your name;" are items too."""
    if previous is None or block.depth or block.kind != "paragraph" or previous.kind == "record":
        return block
    if not previous.depth and previous.text.endswith((":", "：")):
        return replace(block, depth=1)
    if previous.depth and (ITEM_RUNS_ON.search(previous.text[-5:]) or block.text[0].islower()):
        return replace(block, depth=previous.depth)
    return block


def _steps_within_list(blocks: list[Block], path: list[Step]) -> list[str]:
    steps = []
    for block in blocks:
        number = clause_number(block.text) or block.number
        if block.kind == "paragraph" and not (number and any(step.number == number for step in path[-2:])):
            marker = f"item {number}" if number else item_marker(block.text)
            steps.append(f"{marker} {run_in_title(block)}".strip())
    return [step for step in steps if step]


def _lead_in(block: Block, parents: list[Block], previous: Block | None) -> str:
    if block.lead_in:
        return block.lead_in if block.anchor.table else block.lead_in[:_MAX_LEAD_IN]
    if previous and previous.kind == "heading" and previous.text.endswith(("?", "？")) and not block.depth:
        return previous.text[-_MAX_LEAD_IN:]
    parts = []
    for parent in parents[-3:] if block.depth else []:
        last = split_sentences(parent.text[-_MAX_LEAD_IN:])[-1]
        if parent.kind == "heading":
            introduces = last.endswith((":", "：", "?", "…", "..."))
        else:
            introduces = not (ends_sentence(last) or last.endswith(";")) or bool(_ANNOUNCES_LIST.search(last))
        if introduces or block.text[0].islower():
            parts.append(last)
    return " ".join(parts)


def _locator(steps: list[str], place: str) -> str:
    steps = [
        step if len(step) <= _MAX_STEP else f"{step[:_MAX_STEP].rsplit(' ', 1)[0]}…" for step in steps[-5:]
    ]
    return SEPARATOR.join([*steps, place] if place else steps)

"""Giving each block the locator and the lead-in that a person reading the page would."""

import re
from dataclasses import dataclass, replace

from common.english.sentences import split_sentences
from research.documents import Passage
from research.reading.blocks import Block, ends_sentence
from research.reading.numbering import BULLET, clause_number, item_marker, without_number

SEPARATOR = " › "
_MAX_LEAD_IN = 600
_MAX_STEP = 110

# What only looks like a heading ranks below every real one, which have levels 1 to 9.
_CAPITALS, _BOLD, _BARE, _CLAUSE = 10, 17, 18, 20

_ANNOUNCES_LIST = re.compile(r"\b(?:following|follows|below|these (?:\w+ )?\w+s\W*$)", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_ITEM_RUNS_ON = re.compile(r"(?:[;,]|\b(?:and|or))$")
_CLAUSE_TITLE = re.compile(
    r"[A-Z][\w’'/&,-]*(?: (?:[A-Z&][\w’'/,-]*|of|and|or|to|for|the|in|on|by)){0,8}(?=[.:] )"
)


@dataclass
class _Step:
    """One heading or clause on the way to a passage."""

    level: int
    text: str
    number: str = ""


def title_of(blocks: list[Block]) -> str:
    """The opening heading, for a document that names itself in no other way."""
    for block in blocks[:40]:
        if block.level == 1:
            return block.text
    for block in blocks[:3]:
        if block.kind == "heading" and not _YEAR.search(block.text):
            return block.text
    first = blocks[0]
    if _YEAR.search(first.text) or first.text.lower().startswith("skip to"):
        return ""
    is_title = first.kind != "record" and len(first.text) <= 120 and not ends_sentence(first.text)
    return first.text if is_title else ""


def locate_passages(blocks: list[Block]) -> list[Passage]:
    blocks = [_as_list_item(block) for block in blocks]
    levels = [_heading_level(block, after) for block, after in zip(blocks, [*blocks[1:], None], strict=False)]
    has_one_title = levels.count(1) == 1
    path: list[_Step] = []
    parents: list[Block] = []
    previous: Block | None = None
    passages: list[Passage] = []
    offset = 0
    for block, level, next_level in zip(blocks, levels, [*levels[1:], 1], strict=False):
        block = _under_unmarked_list(block, previous) if not level else block
        while parents and (level or parents[-1].depth >= block.depth) and block.kind != "record":
            parents.pop()
        lead_in = _lead_in(block, parents, previous) if not level else ""
        if level:
            _enter_heading(path, block, level)
        elif block.kind == "paragraph":
            _enter_clause(path, block)
        if not level or _says_something(block, level, heads_nothing=0 < next_level <= level):
            steps = [step.text for step in path if not (has_one_title and step.level == 1 and len(path) > 1)]
            steps += [] if level else _steps_within_list([*parents[-3:], block], path)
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
    if previous.depth and (_ITEM_RUNS_ON.search(previous.text[-5:]) or block.text[0].islower()):
        return replace(block, depth=previous.depth)
    return block


def _heading_level(block: Block, after: Block | None) -> int:
    """0 unless the block is a heading, by its markup or by its looks."""
    if block.kind != "paragraph":
        return block.level
    if after is None or len(block.text) > 140:
        return 0
    title = without_number(block.text)
    words = len(title.split())
    number = block.number or clause_number(block.text)
    is_bold = len(block.bold) >= len(block.text) - 1 and bool(block.bold)
    if not any(map(str.isalpha, title)) or title[0].islower() or _ITEM_RUNS_ON.search(title):
        return 0
    if title.endswith((".", "!", "。")) and (words > 6 or not (is_bold or (number and title.istitle()))):
        return 0
    heads_prose = after.kind == "paragraph" and len(after.text) > 60 and not after.text[0].islower()
    if number and not title.endswith(":"):
        has_clauses = clause_number(after.text).startswith(f"{number}.")
        is_clause_title = "." in number and words <= 8 and not ends_sentence(title)
        if is_bold or has_clauses or is_clause_title or (heads_prose and not after.depth and words <= 12):
            return _CAPITALS + number.count(".")
    if block.depth or (":" in title and _YEAR.search(title)):
        return 0
    if title.isupper() and 3 < len(title) <= 80 and (is_bold or heads_prose or after.bold):
        return _CAPITALS
    if is_bold:
        return _BOLD
    if title.endswith(("?", "？")) and not after.depth and len(split_sentences(title)) == 1:
        return _BARE
    is_plain_title = words <= 8 and len(title) <= 70 and not re.search(r"[:：@]|\d{2}", title)
    return _BARE if heads_prose and not after.depth and is_plain_title else 0


def _says_something(heading: Block, level: int, *, heads_nothing: bool) -> bool:
    """Whether a heading is kept as a passage too, because it may be a statement set in large type."""
    title = without_number(heading.text)
    words = len(title.split())
    if heads_nothing:
        return words >= 4 or level >= _CAPITALS or any(map(str.isdigit, title))
    if title.endswith("?"):
        return False
    return words >= (9 if level < _CAPITALS else 6) or (words >= 4 and ends_sentence(title))


def _enter_heading(path: list[_Step], block: Block, level: int) -> None:
    while path and path[-1].level >= level:
        path.pop()
    text = f"{block.number} {block.text}".strip().rstrip(":")
    path.append(_Step(level, text, clause_number(text) or block.number))


def _enter_clause(path: list[_Step], block: Block) -> None:
    """A numbered clause also locates the unnumbered paragraphs that follow it."""
    number = clause_number(block.text) or block.number
    if "." not in number and not (number and _run_in_title(block) and block.depth <= 1):
        return
    for index, step in enumerate(path):
        is_rival = step.level >= (_CAPITALS if "." in number else _CLAUSE) and step.number
        if (
            is_rival
            and not number.startswith(f"{step.number}.")
            and (step.level == _CLAUSE or "." in step.number)
        ):
            del path[index:]
            break
    path.append(_Step(_CLAUSE, f"{number} {_run_in_title(block)}".strip(), number))


def _run_in_title(block: Block) -> str:
    """The "Deletion" of "**Deletion.** We delete…"."""
    text = without_number(block.text)
    bold = without_number(block.bold).rstrip(" .:–—-")
    if bold and text.startswith(bold) and len(bold) <= 90 and re.match(r" ?[.:–—] ?\S", text[len(bold) :]):
        return bold
    title = _CLAUSE_TITLE.match(text) if block.number or text != block.text else None
    return title[0] if title else ""


def _steps_within_list(blocks: list[Block], path: list[_Step]) -> list[str]:
    steps = []
    for block in blocks:
        number = clause_number(block.text) or block.number
        if block.kind == "paragraph" and not (number and any(step.number == number for step in path[-2:])):
            marker = f"item {number}" if number else item_marker(block.text)
            steps.append(f"{marker} {_run_in_title(block)}".strip())
    return [step for step in steps if step]


def _lead_in(block: Block, parents: list[Block], previous: Block | None) -> str:
    if block.lead_in:
        return block.lead_in[:_MAX_LEAD_IN]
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

"""Which blocks are headings, and the path of headings and clauses above each passage.

A path is right or absent: a line that may be a heading, though not surely, ends the guesses before it.
"""

import re
from dataclasses import dataclass
from itertools import takewhile

from common.english.sentences import split_sentences
from common.english.tokens import is_common
from research.reading.blocks import Block, ends_sentence
from research.reading.numbering import clause_number, without_number

# What only looks like a heading ranks below every real one, which have levels 1 to 9.
_CAPITALS, _BOLD, _BARE, _CLAUSE = 10, 17, 18, 20

YEAR = re.compile(r"\b(?:19|20)\d\d\b")
ITEM_RUNS_ON = re.compile(r"(?:[;,]|\b(?:and|or))$")
_ATTACHMENT = re.compile(r"(?i:exhibit|appendix|annex|attachment|schedule) [A-Z\d][\w.()-]{0,8}")
_CLAUSE_TITLE = re.compile(
    r"[A-Z][\w’'/&,-]*(?: (?:[A-Z&][\w’'/,-]*|of|and|or|to|for|the|in|on|by)){0,8}(?=[.:] )"
)


@dataclass
class Step:
    """One heading or clause on the way to a passage."""

    level: int
    text: str
    number: str = ""
    depth: int = 0
    """Of a list's item, which holds only for what stands within it."""


def heading_level(block: Block, after: Block | None) -> int:
    """0 unless the block is a heading, by its markup or by its looks."""
    if block.kind != "paragraph":
        return block.level
    if after is None or len(block.text) > 140:
        return 0
    title = without_number(block.text).removesuffix(" .")
    words = len(title.split())
    number = block.number or clause_number(block.text)
    is_bold = len(block.bold) >= len(block.text) - 1 and bool(block.bold)
    if not any(map(str.isalpha, title)) or title[0].islower() or ITEM_RUNS_ON.search(title):
        return 0
    if title.endswith((".", "!", "。")) and (words > 6 or not (is_bold or (number and title.istitle()))):
        return 0
    heads_prose = after.kind == "paragraph" and len(after.text) > 60 and not after.text[0].islower()
    if number and not title.endswith(":"):
        has_clauses = clause_number(after.text).startswith(f"{number}.")
        is_clause_title = "." in number and words <= 8 and not ends_sentence(title)
        if is_bold or has_clauses or is_clause_title or (heads_prose and not after.depth and words <= 12):
            return _CAPITALS + number.count(".")
    if block.depth or (":" in title and YEAR.search(title)):
        return 0
    heads_title = words > 2 and _may_be_title(after) and not after.text.isupper()
    if title.isupper() and 3 < len(title) <= 100 and (is_bold or heads_prose or heads_title or after.bold):
        return _CAPITALS
    if is_bold:
        return _BOLD
    if heads_prose and _may_be_title(block) and _opening_capitals(title):
        return _BARE
    if title.endswith(("?", "？")) and not after.depth and len(split_sentences(title)) == 1:
        return _BARE
    is_plain_title = words <= 10 and len(title) <= 70 and not re.search(r"[:：@]|\d{2}", title)
    opens_list = after.number == "1" and ends_sentence(after.text)
    return _BARE if heads_prose and (opens_list or not after.depth) and is_plain_title else 0


def _opening_capitals(text: str) -> str:
    """The "ANALYTICS" of "ANALYTICS Google Analytics": a heading that has run into its first subheading."""
    words = text.split()
    capitals = list(takewhile(str.isupper, words))
    are_words = any(len(word) > 5 and is_common(word.lower()) for word in capitals)
    is_followed = len(capitals) < len(words) and words[len(capitals)].istitle()
    return " ".join(capitals) if are_words and is_followed else ""


def says_something(heading: Block, level: int, *, heads_nothing: bool) -> bool:
    """Whether a heading is kept as a passage too, because it may be a statement set in large type."""
    title = without_number(heading.text)
    words = len(title.split())
    if heads_nothing:
        return words >= 4 or level >= _CAPITALS or any(map(str.isdigit, title))
    if title.endswith("?"):
        return False
    return words >= (9 if level < _CAPITALS else 6) or (words >= 4 and ends_sentence(title))


def opens_attachment(block: Block, previous: Block | None) -> bool:
    """ "Exhibit 99.1" at the top of a page begins another document, whose type says nothing of the last's."""
    is_first = previous is not None and previous.anchor.page != block.anchor.page
    return is_first and bool(_ATTACHMENT.fullmatch(block.text))


def enter_heading(path: list[Step], block: Block, level: int) -> None:
    text = f"{block.number} {block.text}".strip().removesuffix(" .").rstrip(":")
    number = clause_number(text) or block.number
    if level > _CAPITALS and not number and (capitals := _opening_capitals(text)):
        _close(path, _CAPITALS)
        path.append(Step(_CAPITALS, capitals))
        text = text.removeprefix(capitals).strip()
    if level >= _CAPITALS:
        _leave_earlier_numbers(path, number)
    _close(path, level)
    if text:
        path.append(Step(level, text, number))


def enter_paragraph(path: list[Step], block: Block, previous: Block | None, after: Block | None) -> None:
    """A numbered clause also locates the unnumbered paragraphs that follow it."""
    number = clause_number(block.text) or block.number
    while path and path[-1].depth and block.depth < path[-1].depth + bool(number):
        path.pop()
    if not number:
        _doubt(path, block, previous, after)
    elif "." in number or (run_in_title(block) and block.depth <= 1):
        _leave_earlier_numbers(path, number if "." in number else "")
        for index, step in enumerate(path):
            is_rival = step.level == _CLAUSE or (
                "." in number and "." in step.number and step.level >= _CAPITALS
            )
            if is_rival and not number.startswith(f"{step.number}."):
                del path[index:]
                break
        depth = block.depth if block.number and "." not in number else 0
        path.append(Step(_CLAUSE, f"{number} {run_in_title(block)}".strip(), number, depth))
    elif path and path[-1].level == _CLAUSE and _follows(number, path[-1].number):
        path.pop()


def _doubt(path: list[Step], block: Block, previous: Block | None, after: Block | None) -> None:
    if block.text.startswith("©"):
        _close(path, _CAPITALS)
    if not (previous and after and _may_be_title(block)):
        return
    is_introduced = previous.kind == "heading" or previous.text.endswith(":")
    if not is_introduced and (
        len(after.text) > 60 or (_may_be_title(after) and ends_sentence(previous.text))
    ):
        _close(path, _CAPITALS if block.text.isupper() else _BARE)


def _may_be_title(block: Block) -> bool:
    text = block.text
    if block.kind != "paragraph" or block.depth or len(text) > 120 or not text[0].isupper():
        return False
    last = text.rpartition(" ")[2]
    is_closed = ends_sentence(text) and last.count(".") < 2
    return not (is_closed or ":" in text or "@" in text or ITEM_RUNS_ON.search(last) or last[-1].isdigit())


def _close(path: list[Step], level: int) -> None:
    while path and path[-1].level >= level:
        path.pop()


def _leave_earlier_numbers(path: list[Step], number: str) -> None:
    """Section 4, or clause 4.1, is not within section 3, however each is set."""
    for index in reversed(range(len(path))):
        if _follows(number, path[index].number):
            del path[index:]
            return


def _follows(number: str, earlier: str) -> bool:
    mine, theirs = number.split("."), earlier.split(".")
    at = len(theirs) - 1
    if len(mine) <= at or not (mine[at].isdecimal() and theirs[at].isdecimal()):
        return False
    return mine[:at] == theirs[:at] and int(mine[at]) == int(theirs[at]) + 1


def run_in_title(block: Block) -> str:
    """The "Deletion" of "**Deletion.** We delete…"."""
    text = without_number(block.text)
    bold = without_number(block.bold).rstrip(" .:–—-")
    if bold and text.startswith(bold) and len(bold) <= 90 and re.match(r" ?[.:–—] ?\S", text[len(bold) :]):
        return bold
    title = _CLAUSE_TITLE.match(text) if block.number or text != block.text else None
    return title[0] if title else ""

"""How much is read, and the refusal of what cannot be."""

from dataclasses import replace
from typing import Literal

from common.english.sentences import split_sentences
from common.errors import ProofdeskError
from research.reading.blocks import Block

MAX_FILE_BYTES = 400 * 2**20
MAX_DOCUMENT_BYTES = 100 * 2**20
"""Of a page or file fetched from the web."""
MAX_TEXT_BYTES = 150 * 2**20
MAX_CHARACTERS = 16_000_000
MAX_BLOCKS = 250_000
"""With `MAX_CHARACTERS`, of prose. A table's rows count apart."""
MAX_PASSAGE_CHARACTERS = 4_000
MAX_COLUMNS = 500
MAX_ROWS = 750_000
MAX_CELLS = 30_000_000

CUT_NOTICE = "The document is too long, so only its beginning was read. Supply the rest as a separate file."


class Unreadable(ProofdeskError):
    """The bytes hold no document that can be cited. `kind` is that of the resulting `Miss`."""

    def __init__(
        self, message: str, kind: Literal["gone", "outage", "refused", "unreadable"] = "unreadable"
    ) -> None:
        super().__init__(message)
        self.kind = kind


def beginning_of(text: str, unread: list[str]) -> str:
    """The text up to the limit, cut at the end of a line where there is one."""
    if len(text) <= MAX_CHARACTERS:
        return text
    unread.append(CUT_NOTICE)
    line_end = text.rfind("\n", MAX_CHARACTERS // 2, MAX_CHARACTERS)
    return text[: line_end if line_end > 0 else MAX_CHARACTERS]


def within_limits(blocks: list[Block], unread: list[str]) -> list[Block]:
    """The blocks up to the limit, with endless paragraphs cut between sentences."""
    kept: list[Block] = []
    room, rows = MAX_CHARACTERS, 0
    for block in blocks:
        if block.anchor.table and len(block.text) <= MAX_PASSAGE_CHARACTERS:
            kept.append(block)
            rows += 1
            continue
        if len(block.text) <= MAX_PASSAGE_CHARACTERS:
            kept.append(block)
        else:
            kept += [replace(block, text=part) for part in _parts(block.text[:room])]
        room -= len(block.text)
        if room < 0 or len(kept) - rows > MAX_BLOCKS:
            unread.append(CUT_NOTICE)
            return kept[: MAX_BLOCKS + rows]
    return kept


def _parts(text: str) -> list[str]:
    parts = []
    start = 0
    while len(window := text[start : start + MAX_PASSAGE_CHARACTERS]) == MAX_PASSAGE_CHARACTERS:
        last_sentence = window.rfind(split_sentences(window)[-1])
        cut = next(at for at in (last_sentence, window.rfind(" "), len(window)) if at > len(window) // 4)
        parts.append(window[:cut].strip())
        start += cut
    return [part for part in [*parts, window.strip()] if part]

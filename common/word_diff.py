"""What changed between two wordings, word by word."""

import re
from typing import Literal

from rapidfuzz.distance import Indel

Edit = tuple[Literal["same", "removed", "added"], str]

# A figure or a word is never cut in two. Chinese and Japanese, which have no spaces, go by character.
_PIECE = re.compile(r"\d+(?:[.,:]\d+)+|[\u3040-\u9fff]|[^\W\u3040-\u9fff]+(?:['’][a-z]+)?|\s+|.", re.DOTALL)


def word_diff(old: str, new: str) -> list[Edit]:
    """Joined, the "same" and "removed" runs give `old`, and the "same" and "added" runs give `new`."""
    before, after = _PIECE.findall(old), _PIECE.findall(new)
    edits: list[Edit] = []
    old_at = new_at = 0
    for old_start, new_start, size in Indel.opcodes(before, after).as_matching_blocks():
        same = "".join(before[old_start : old_start + size])
        if same.isspace() and (old_start, new_start) != (old_at, new_at):
            continue  # A shared space would chop one rewritten phrase into many.
        edits.append(("removed", "".join(before[old_at:old_start])))
        edits.append(("added", "".join(after[new_at:new_start])))
        edits.append(("same", same))
        old_at, new_at = old_start + size, new_start + size
    return [edit for edit in edits if edit[1]]

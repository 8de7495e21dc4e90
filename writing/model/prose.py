"""Tells finished prose from a section that is clipped, note-like or repetitive."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz import fuzz, utils

from writing.draft import MARKER
from writing.layout import Line

_SHORT_SENTENCE = 7
_SAME_SENTENCE = 93
_SHORTHAND = re.compile(r"->|→|=>| = | \| |\bw/|\b(?:TBD|TODO|N/A)\b|^[\w ’']{1,25}: [^“\"]{0,45}$")
_FINISHED = re.compile(r"[.!?…。][\"'”’)\]]*$")


def prose_faults(lines: Sequence[Line], earlier: Sequence[Line], words: int) -> list[str]:
    """In words that tell the writer what to do otherwise. `earlier` are the sections before this one."""
    written = [line for line in lines if MARKER not in line.text]
    texts = [line.text for line in written]
    if not texts:
        return []
    lengths = [len(text.split()) for text in texts]
    faults = []
    if sum(lengths) < words * 0.4 or not _FINISHED.search(texts[-1]):
        faults.append("It was clipped. Write it out in full.")
    notes = [t for t, n in zip(texts, lengths, strict=True) if n < _SHORT_SENTENCE or _SHORTHAND.search(t)]
    if len(notes) > len(texts) / 2 or sum(not _FINISHED.search(text) for text in texts) > 1:
        faults.append("It read like notes. Write complete, connected sentences.")
    if repeated := _repeated(written, earlier):
        faults.append(f"It repeated itself or an earlier section. Say this once at most: {repeated[:160]}")
    openings = Counter(" ".join(text.lower().split()[:3]) for text in texts)
    opening, times = openings.most_common(1)[0]
    if times >= 4 and times > len(texts) / 2:
        faults.append(f"Most of its sentences began “{opening}”. Vary them.")
    return faults


def _repeated(lines: Sequence[Line], earlier: Sequence[Line]) -> str:
    """Like sentences about different records are no repetition: two subjects may well say the same."""
    said = list(earlier)
    for line in lines:
        rivals = [other.text for other in said if set(other.claim_ids) == set(line.claim_ids)]
        if any(
            fuzz.ratio(line.text, rival, processor=utils.default_process) >= _SAME_SENTENCE
            for rival in rivals
        ):
            return line.text
        said.append(line)
    return ""

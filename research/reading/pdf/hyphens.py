"""Joining lines: a hyphen goes if it only broke a word, and stays in a compound."""

from itertools import pairwise

from common.english.tokens import is_common

LINE_END_HYPHEN = "\ufffe"
_COMPOUND_OPENINGS = {"non", "self", "third", "cross", "opt", "well", "then", "e"}


def joined(lines: list[str], vocabulary: set[str]) -> str:
    """`vocabulary` holds the document's own words, in lower case."""
    parts = [_joint(line, below, vocabulary) for line, below in pairwise(lines)] + lines[-1:]
    return "".join(parts).replace(LINE_END_HYPHEN, "-")


def _joint(line: str, below: str, vocabulary: set[str]) -> str:
    head = line.rpartition(" ")[2]
    if len(head) > 1 and (head[-1] in "–—" or (head[-1] == "/" and head.count("/") > 1)):
        return line
    if not head.endswith((LINE_END_HYPHEN, "-", "\xad")) or len(head) < 2:
        return line if "\u3000" <= head[-1:] <= "\u9fff" else f"{line} "
    stem, tail = head[:-1].lower().lstrip('(“"'), below.partition(" ")[0].rstrip('.,;:)”"')
    if head[-1] == "\xad" or (stem + tail.lower() in vocabulary and not tail[:1].isdigit()):
        return line[:-1]
    if tail in ("and", "or", "und", "oder"):
        return f"{line[:-1]}- "
    both_are_words = stem in vocabulary and len(stem) > 3 and len(tail) > 3 and tail in vocabulary
    are_known = min(len(stem), len(tail)) > 3 and is_common(stem) and is_common(tail)
    both_are_words = (both_are_words or are_known) and not is_common(stem + tail)
    is_compound = f"{stem}-{tail}" in vocabulary or stem in _COMPOUND_OPENINGS or both_are_words
    broke_a_word = stem.isalpha() and tail[:1].islower() and not is_compound
    return line[:-1] + ("" if broke_a_word else "-")

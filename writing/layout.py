"""Turns worded paragraphs into a draft, giving each sentence its id."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

from common.english.sentences import split_sentences
from writing.draft import MARKER, Draft, Role, Sentence
from writing.patches import Insert, Operation, Replace, plain_text


@dataclass(frozen=True)
class Line:
    """A sentence that has no id yet."""

    text: str
    claim_ids: list[str] = field(default_factory=list)
    role: Role = "body"
    question: str = ""


Block = list[Line]
"""A paragraph, a heading or a table row."""


def lay_out(blocks: Iterable[Block], first_id: int = 1, notes: Iterable[str] = ()) -> Draft:
    numbers = count(first_id)
    sentences: list[Sentence] = []
    for block in blocks:
        name = f"b{first_id + len(sentences)}"
        sentences += [
            Sentence(
                id=f"s{next(numbers)}",
                text=text,
                claim_ids=list(dict.fromkeys(line.claim_ids)),
                role=line.role,
                block=name,
                question=plain_text(line.question),
            )
            for line in block
            if (text := plain_text(line.text))
        ]
    return Draft(sentences=sentences, next_id=next(numbers), notes=list(notes))


def whole_sentences(text: str) -> list[str]:
    """Each sentence apart, to be checked; but a quotation stays whole, and a marker with its point."""
    sentences: list[str] = []
    in_quotation = False
    for piece in split_sentences(text):
        if sentences and piece.startswith(MARKER):
            sentences[-1] += f" {MARKER}"
            piece = piece.removeprefix(MARKER).lstrip(". ")
        if in_quotation:
            sentences[-1] = f"{sentences[-1]} {piece}".strip()
        elif piece:
            sentences.append(piece)
        in_quotation ^= sum(piece.count(mark) for mark in '“”"') % 2 == 1
    return sentences


def count_words(blocks: Iterable[Block]) -> int:
    return sum(len(line.text.split()) for block in blocks for line in block)


def inserting(after: str, lines: Iterable[Line]) -> list[Operation]:
    return [Insert(after, line.text, line.claim_ids, question=line.question) for line in lines]


def replacing(id: str, lines: list[Line]) -> list[Operation]:
    """The first line keeps the sentence's id, and so its comments and its place."""
    first, *rest = lines
    return [Replace(id, first.text, first.claim_ids, first.question), *inserting(id, rest)]

"""The shapes of a model's replies, and how its sentences become a draft's."""

import re
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from research.handoff import Handoff
from writing.draft import MARKER, Role
from writing.framing.gaps import is_restated_gap
from writing.layout import Line, whole_sentences
from writing.patches import plain_text

_MARKER_AS_TYPED = re.compile(r"\[ ?(?:evidence|citation|source)[ _-]needed(?:: ?([^\]]{0,300}))?\]", re.I)
_IDS_IN_TEXT = re.compile(r" ?[\[(]\^?C-\d+(?:[,;] ?C-\d+)*[\])]")
_MARKDOWN = re.compile(r"\*\*|^#{1,6} |^[-*•] ")


class Worded(BaseModel):
    text: str
    claim_ids: list[str]
    question: str


class PlannedSection(BaseModel):
    heading: str
    point: str
    outline_point: int | None
    claim_ids: list[str]
    missing: list[str]


class Outline(BaseModel):
    headline: str
    headline_claim_ids: list[str]
    sections: list[PlannedSection]


class Paragraph(BaseModel):
    sentences: list[Worded]


class SectionText(BaseModel):
    paragraphs: list[Paragraph]


class TableRow(BaseModel):
    cells: list[Worded]


class WrittenSection(BaseModel):
    heading: str
    outline_point: int | None
    paragraphs: list[Paragraph]


class WrittenCell(BaseModel):
    cell: int
    text: str
    claim_ids: list[str]


class WholePiece(BaseModel):
    # The headline comes last, so that it is written with the piece in view.
    sections: list[WrittenSection]
    cells: list[WrittenCell]
    headline: str
    headline_claim_ids: list[str]


class Repair(BaseModel):
    id: str
    sentences: list[Worded]


class Repairs(BaseModel):
    repairs: list[Repair]


class Retelling(Paragraph):
    pass


class Location(BaseModel):
    sentence_ids: list[str]


class Step(Worded):
    action: Literal["replace", "insert", "delete", "move"]
    id: str
    after: str
    starts: Literal["nothing", "paragraph", "heading"]


class Revision(BaseModel):
    operations: list[Step]
    note: str


def lines_from(reply: Iterable[Worded], handoff: Handoff, role: Role = "body") -> list[Line]:
    """One line a sentence. Ids are kept whether or not they name a claim: that is for the checks to say."""
    lines = []
    for worded in reply:
        text = plain_text(worded.text)
        in_text = re.findall(r"C-\d+", " ".join(_IDS_IN_TEXT.findall(text)))
        claim_ids = list(dict.fromkeys(filter(None, map(plain_text, [*worded.claim_ids, *in_text]))))
        question = worded.question.strip() or "".join(_MARKER_AS_TYPED.findall(text)[:1])
        text = _MARKER_AS_TYPED.sub(MARKER, _MARKDOWN.sub("", _IDS_IN_TEXT.sub("", text))).strip()
        if question and not claim_ids and MARKER not in text:
            text = f"{text} {MARKER}".strip()
        for sentence in whole_sentences(text) if role == "body" else filter(None, [text]):
            if is_restated_gap(sentence, handoff):  # Only an editor may declare a gap that research did not.
                sentence = f"{sentence} {MARKER}"
            asks = (question or sentence.replace(MARKER, "").strip()) if MARKER in sentence else ""
            lines.append(Line(sentence, claim_ids, role, asks))
    return lines

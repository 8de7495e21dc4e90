"""A draft: a flat list of sentences with stable ids, each citing claims by id."""

from itertools import groupby
from typing import Literal

from pydantic import BaseModel, ConfigDict

MARKER = "[EVIDENCE NEEDED]"
NOT_ESTABLISHED = "Not established"

Role = Literal["headline", "heading", "body", "column", "row", "cell"]
TABLE_ROLES = ("column", "row", "cell")


class Sentence(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    """`s1`, `s2`… Kept through edits and never reused."""
    text: str
    """Plain text. Code adds citations and markup when it renders."""
    claim_ids: list[str] = []
    role: Role = "body"
    """A table is one block of `column` headers, then a block a row: its `row` label and its `cell`s."""
    block: str
    """Neighbours with the same block form one paragraph or one table row."""
    question: str = ""
    """Beside the marker: what research would have to answer."""


class Wording(BaseModel):
    model_config = ConfigDict(frozen=True)

    text: str
    claim_ids: list[str] = []


class Offer(BaseModel):
    """New wording for one sentence, which nothing but a person's choice puts in its place."""

    model_config = ConfigDict(frozen=True)

    sentence_id: str
    was: str
    """The sentence's words when the offer was made."""
    sentences: list[Wording]
    """What would take its place. With none, it would be cut."""
    adds: list[Wording] = []
    """What would join the body: the answer to a gap does not belong among the gaps."""
    reason: str

    @property
    def text(self) -> str:
        return " ".join(wording.text for wording in [*self.adds, *self.sentences])


class Draft(BaseModel):
    model_config = ConfigDict(frozen=True)

    sentences: list[Sentence]
    next_id: int
    """The number of the next new sentence."""
    notes: list[str] = []
    """For the desk, not for print: that the evidence was too thin for the length asked, say."""
    offers: list[Offer] = []

    @property
    def headline(self) -> str:
        return next((sentence.text for sentence in self.sentences if sentence.role == "headline"), "")

    @property
    def word_count(self) -> int:
        return sum(len(sentence.text.split()) for sentence in self.sentences)

    def by_id(self) -> dict[str, Sentence]:
        return {sentence.id: sentence for sentence in self.sentences}

    def cited_claim_ids(self) -> list[str]:
        """In order of first use."""
        return list(dict.fromkeys(key for sentence in self.sentences for key in sentence.claim_ids))

    def told_claim_ids(self) -> set[str]:
        """Those that the prose reports. A table only sums them up."""
        return {key for sentence in self.sentences if sentence.role == "body" for key in sentence.claim_ids}

    def blocks(self) -> list[list[Sentence]]:
        return [list(block) for _, block in groupby(self.sentences, lambda sentence: sentence.block)]

    def sections(self) -> list[list[Sentence]]:
        """Split before each heading. The first section holds the headline and the opening."""
        sections: list[list[Sentence]] = []
        for sentence in self.sentences:
            if sentence.role == "heading" or not sections:
                sections.append([])
            sections[-1].append(sentence)
        return sections

"""Has the model write the whole piece in one call, with the whole handoff in view."""

from collections.abc import Sequence
from contextlib import suppress

from common.chat import BadReply
from research.handoff import Claim
from writing.layout import Block, Line, count_words
from writing.local.comparison import Comparison
from writing.local.matching import outline_points
from writing.local.selection import by_priority
from writing.model import prompts
from writing.model.briefing import Briefing, Material
from writing.model.planning import TOLERANCE, UNHEADED, WORDS_A_CLAIM, Written, headline_from, most_words
from writing.model.prose import prose_faults
from writing.model.replies import WholePiece, Worded, lines_from
from writing.patches import plain_text

_TOKENS_A_WORD = 2.6  # With the JSON around it.
_MOST_RECORDS = 300


class PieceWriter:
    def __init__(self, briefing: Briefing, comparison: Comparison, closing: list[Block], words: int) -> None:
        self.briefing, self.evidence, self.words = briefing, briefing.evidence, words
        self.points = outline_points(briefing.brief)
        self.ranked = briefing.visible([claim for unit in by_priority(self.evidence) for claim in unit])
        self.cells = [
            (row, column, claims)
            for row, columns in comparison.rows.items()
            for column, held in columns.items()
            if (claims := briefing.visible(held))
        ]
        # Code's closing may speak of confidential documents, which the recorded gaps never do.
        printed = [line.text for block in closing for line in block]
        self.closing = self.evidence.handoff.coverage_gaps if briefing.keeps_secrets else printed
        self.served: set[int | None] = set()
        """The numbers of the outline's points that the piece has a section for."""

    def write(self) -> Written | None:
        """None if the window cannot hold the piece with twice the records that it can use."""
        briefing = self.briefing
        if self.words * _TOKENS_A_WORD > briefing.chat.reply_room or not self._fits(self._material([])):
            return None
        shown: Sequence[Claim] = self.ranked[:_MOST_RECORDS]
        if not self._fits(self._material(shown)):
            shown = briefing.most_that_fit(prompts.PIECE, shown, self._material, WholePiece)
            if len(shown) < 2 * max(self.words // WORDS_A_CLAIM, len(self.evidence.subjects)):
                return None
        material = self._material(shown)
        reply = self._ask("write the piece", material)
        if faults := self._faults(reply):
            again = material | {"attempt": reply.model_dump(), "faults": faults}
            if not self._fits(again):
                again["attempt"] = " ".join(line.text for line in self._prose(reply))
            if self._fits(again):
                with suppress(BadReply):
                    attempts = [reply, self._ask("write the piece again", again)]
                    reply = min(attempts, key=lambda one: (len(self._faults(one)), abs(self._excess(one))))
        self.served = {section.outline_point for section in reply.sections if section.paragraphs}
        written = self._written(reply)
        if prose_faults(self._prose(reply), [], 0):
            written.notes.append("The piece reads as clipped, note-like or repetitive.")
        return written

    def _material(self, claims: Sequence[Claim]) -> Material:
        shown = {claim.claim_id for claim in claims}
        cells = [
            {"cell": number, "row": row, "column": column, "records": keys}
            for number, (row, column, held) in enumerate(self.cells, 1)
            if (keys := [claim.claim_id for claim in held if claim.claim_id in shown])
        ]
        return {
            "records": self.briefing.records(claims),
            **self.briefing.background(),
            "brief": self.briefing.assignment | ({"outline": self.points} if self.points else {}),
            "words": self.words,
            "cells": cells,
            "closing": self.closing[:40],
        }

    def _fits(self, material: Material) -> bool:
        return self.briefing.fits(prompts.PIECE, material, WholePiece)

    def _ask(self, purpose: str, material: Material) -> WholePiece:
        def check(reply: WholePiece) -> list[str]:
            return [] if self._prose(reply) else ["The piece has no sentences."]

        return self.briefing.ask(purpose, prompts.PIECE, material, WholePiece, check)

    def _written(self, reply: WholePiece) -> Written:
        handoff, headed = self.evidence.handoff, self.briefing.brief.form not in UNHEADED
        sections: list[tuple[str, list[Block]]] = []
        for section in reply.sections:
            if blocks := [b for p in section.paragraphs if (b := lines_from(p.sentences, handoff))]:
                sections.append((plain_text(section.heading) if headed else "", blocks))
        cells = {
            self.cells[cell.cell - 1][:2]: line
            for cell in reply.cells
            if 0 < cell.cell <= len(self.cells)
            for line in lines_from(
                [Worded(text=cell.text, claim_ids=cell.claim_ids, question="")], handoff, "cell"
            )
        }
        return Written(
            headline_from(reply.headline, reply.headline_claim_ids, self.briefing), sections, [], cells
        )

    def _prose(self, reply: WholePiece) -> list[Line]:
        return [line for _, blocks in self._written(reply).sections for block in blocks for line in block]

    def _excess(self, reply: WholePiece) -> int:
        written = self._written(reply)
        titles = [written.headline, *(Line(title) for title, _ in written.sections)]
        return count_words([titles, self._prose(reply), list((written.cells or {}).values())]) - self.words

    def _faults(self, reply: WholePiece) -> list[str]:
        lines, evidence = self._prose(reply), self.evidence
        faults = prose_faults(lines, [], 0)
        told = {key for line in lines for key in line.claim_ids}
        excess, slack = self._excess(reply), self.briefing.brief.words * TOLERANCE
        unused = sum(most_words(claim) for claim in self.ranked if claim.claim_id not in told)
        if excess > slack or slack < -excess <= unused:
            faults.append(f"It had {self.words + excess} words, not about {self.words}.")
        forgotten = {evidence.subject(claim) for claim in self.ranked} - {""}
        forgotten -= {evidence.subject(claim) for claim in evidence.known(list(told))}
        if forgotten:
            faults.append(f"It left out {', '.join(sorted(forgotten))}.")
        return faults

"""Writes a piece too long for one call: an outline, then each section with the text so far in view."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from common.chat import BadReply
from common.local_models import Cache
from research.handoff import Claim
from writing.draft import MARKER
from writing.layout import Block, Line, count_words
from writing.local.selection import units
from writing.local.wording import Narrator
from writing.model import prompts
from writing.model.briefing import Briefing, Material
from writing.model.planning import TOLERANCE, Section, Written, most_words, plan
from writing.model.prose import prose_faults
from writing.model.replies import SectionText, lines_from

_MOST_WORDS_A_CALL = 350
_ROOM_FOR_CONTEXT = {"written": "x " * 250}


@dataclass
class _Part:
    """What one call writes: a section, or as much of a long one as fits."""

    section: Section
    claims: list[Claim]
    missing: list[str]
    words: int
    continues: bool = False


class SectionWriter:
    def __init__(self, briefing: Briefing, cache: Cache | None) -> None:
        self.briefing = briefing
        self.evidence = briefing.evidence
        self.cache = cache
        self.notes: list[str] = []
        self.sections: list[Section] = []
        self.earlier: list[Line] = []

    def write(self, room: int) -> Written:
        headline, self.sections = plan(self.briefing, room, self.cache)
        room -= count_words([[headline], *([Line(section.heading)] for section in self.sections)])
        sections = []
        ahead = 0
        for part in self._parts(room):
            blocks = self._best(part, ahead)
            ahead += count_words(blocks) - part.words
            if part.missing and not any(MARKER in line.text for line in _lines(blocks)):
                blocks.append([Line(MARKER, question=question) for question in part.missing])
            self.earlier += _lines(blocks)
            sections.append(("" if part.continues else part.section.heading, blocks))
        return Written(headline, sections, self.notes)

    def _parts(self, room: int) -> list[_Part]:
        """Words go with the evidence, and no claim is given more than it can fill without padding."""
        planned = [claim for section in self.sections for claim in section.claims]
        share = min(room / max(sum(map(most_words, planned)), 1), 1)

        def words(claims: Sequence[Claim]) -> int:
            return max(round(share * sum(map(most_words, claims))), 15)

        parts = []
        for section in self.sections:
            part = _Part(section, [], section.missing, words([]))
            for unit in units(section.claims, self.evidence):
                fuller = replace(part, claims=part.claims + unit, words=words(part.claims + unit))
                if part.claims and (fuller.words > _MOST_WORDS_A_CALL or not self._fits(fuller)):
                    parts.append(part)
                    fuller = _Part(section, unit, [], words(unit), continues=True)
                part = fuller
            parts.append(part)
        return parts

    def _fits(self, part: _Part) -> bool:
        return self.briefing.fits(prompts.SECTION, self._material(part) | _ROOM_FOR_CONTEXT, SectionText)

    def _material(self, part: _Part) -> Material:
        section = part.section
        task = {"heading": section.heading, "point": section.point, "missing": part.missing}
        if part.continues:
            task["point"] = f"Carry on a section that has already begun. {section.point}"
        return {
            "brief": self.briefing.assignment,
            "piece": [(other.heading or other.point)[:60] for other in self.sections],
            "section": task,
            "words": part.words,
            "records": self.briefing.records(part.claims),
        }

    def _best(self, part: _Part, ahead: int) -> list[Block]:
        """A faulty section is tried once more. The better attempt stands, and any fault left is reported.

        `ahead` is how far the sections before it have run over their length.
        """
        if not part.claims:
            return []
        if not self._fits(part):
            keys = ", ".join(claim.claim_id for claim in part.claims)
            self.notes.append(f"The passages of {keys} did not fit the model’s window, so code worded them.")
            return [Narrator(self.evidence).paragraph(part.claims)]

        def prose(blocks: list[Block]) -> list[str]:
            return prose_faults(_lines(blocks), self.earlier, part.words)

        def miss(blocks: list[Block]) -> int:
            return abs(ahead + count_words(blocks) - part.words)

        best = self._write(part, [], [])
        faults, again = prose(best), part
        own_miss = abs(count_words(best) - part.words)
        if min(miss(best), own_miss) > part.words * TOLERANCE * 0.6 and miss(best) > abs(ahead):
            faults.append(f"It had {count_words(best)} words, not about {part.words}.")
            again = self._lightened(part, count_words(best) + max(ahead, 0))
        if faults:
            with suppress(BadReply):
                second = self._write(again, _lines(best), faults[:3])
                best = min(best, second, key=lambda blocks: (len(prose(blocks)), miss(blocks)))
        if prose(best):
            name = f"The section “{part.section.heading}”" if part.section.heading else "An untitled section"
            self.notes.append(f"{name} still reads as clipped, note-like or repetitive after a second try.")
        return best

    def _write(self, part: _Part, attempt: Sequence[Line], faults: Sequence[str]) -> list[Block]:
        briefing, material = self.briefing, self._material(part)
        if faults:
            base = material | {"faults": faults}
            if not briefing.fits(prompts.SECTION, base | {"attempt": ""}, SectionText):
                raise BadReply("The window has no room for a second try.")
            material = self._with(base, "attempt", attempt, from_the_end=False)
        material = self._with(material, "written", self.earlier, from_the_end=True)

        def blocks(reply: SectionText) -> list[Block]:
            found = (lines_from(paragraph.sentences, self.evidence.handoff) for paragraph in reply.paragraphs)
            return [block for block in found if block]

        def check(reply: SectionText) -> list[str]:
            return [] if blocks(reply) else ["The section has no sentences."]

        purpose = f"section{' again' if faults else ''}: {part.section.heading or 'untitled'}"[:80]
        return blocks(briefing.ask(purpose, prompts.SECTION, material, SectionText, check))

    def _with(self, material: Material, name: str, lines: Sequence[Line], *, from_the_end: bool) -> Material:
        """The material, with as many of the lines as fit."""
        order = -1 if from_the_end else 1

        def build(shown: Sequence[Line]) -> Material:
            return material | ({name: " ".join(line.text for line in shown[::order])} if shown else {})

        return build(self.briefing.most_that_fit(prompts.SECTION, lines[::order], build, SectionText))

    def _lightened(self, part: _Part, took: int) -> _Part:
        """A writer that ran long is given fewer claims: as many as it had room for at its own pace."""
        held = units(part.claims, self.evidence)
        room = max(round(len(held) * part.words / took), 1)
        subjects = [self.evidence.subject(unit[0]) for unit in held]
        kept = [u for n, u in enumerate(held) if n < room or len(u) > 1 or subjects[n] not in subjects[:n]]
        return replace(part, claims=[claim for unit in kept for claim in unit])


def _lines(blocks: list[Block]) -> list[Line]:
    return [line for block in blocks for line in block]

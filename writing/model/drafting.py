"""Writes a planned piece, section by section."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from common.chat import BadReply
from common.local_models import Cache
from research.handoff import Claim
from writing.draft import MARKER
from writing.framing.labels import OTHER_HEADING
from writing.framing.scope import opening_sentences
from writing.layout import Block, Line, count_words
from writing.local.comparison import Comparison
from writing.local.composing import closing, heading
from writing.local.selection import by_priority, paragraphs, units
from writing.local.wording import Narrator
from writing.model import prompts
from writing.model.briefing import Briefing, Material
from writing.model.comparison import comparison_table, table_words
from writing.model.planning import WORDS_A_CLAIM, Section, plan
from writing.model.prose import prose_faults
from writing.model.replies import SectionText, lines_from

TOLERANCE = 0.15
_MOST_WORDS_A_CALL = 350
_ROOM_FOR_FAULTS = ["x " * 160]


@dataclass
class _Part:
    """What one call writes: a section, or as much of a long one as fits."""

    section: Section
    claims: list[Claim]
    missing: list[str]
    words: int
    continues: bool = False
    blocks: list[Block] = field(default_factory=list)

    @property
    def lines(self) -> list[Line]:
        return [line for block in self.blocks for line in block]


class Drafter:
    def __init__(self, briefing: Briefing, cache: Cache | None) -> None:
        self.briefing = briefing
        self.evidence = briefing.evidence
        self.cache = cache
        self.notes: list[str] = []
        self.sections: list[Section] = []

    def write(self) -> list[Block]:
        brief = self.briefing.brief
        scope = [Line(text) for text in opening_sentences(brief, self.evidence.handoff)]
        ending = closing(brief, self.evidence)
        withheld = self._withheld_claims()
        comparison = Comparison(brief, self.evidence, self.cache)
        room = brief.words - count_words([scope, *ending]) - table_words(comparison)
        room = max(room - WORDS_A_CLAIM * len(withheld), brief.words // 3)
        headline, self.sections = plan(self.briefing, room, self.cache)
        room -= count_words([[headline], *([Line(section.heading)] for section in self.sections)])
        parts = self._parts(room)
        for part, blocks in zip(parts, self.briefing.chat.each(self._write, parts), strict=True):
            part.blocks = blocks
        self._write_again_if_faulty(parts)
        for part in parts:
            if part.missing and not any(MARKER in line.text for line in part.lines):
                part.blocks.append([Line(MARKER, question=question) for question in part.missing])
        rest = self._word_in_code(parts, withheld)

        opening = [block for part in parts if part.section is self.sections[0] for block in part.blocks]
        body: list[Block] = []
        for part in parts:
            if part.section is not self.sections[0]:
                titled = part.section.heading and not part.continues
                body += [heading(part.section.heading), *part.blocks] if titled else part.blocks
        told = {key for block in [*opening, *body, *rest] for line in block for key in line.claim_ids}
        table = comparison_table(self.briefing, comparison, told)
        return [[headline], *opening, scope, *body, *rest, *table, *ending]

    def _withheld_claims(self) -> list[Claim]:
        """Those among the claims that the length has room for which the model may not see."""
        ranked = [claim for unit in by_priority(self.evidence) for claim in unit]
        room = max(self.briefing.brief.words // WORDS_A_CLAIM, len(self.evidence.subjects))
        return [claim for claim in ranked[:room] if claim.claim_id in self.briefing.withheld]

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
        return self.briefing.fits(prompts.SECTION, self._material(part, _ROOM_FOR_FAULTS), SectionText)

    def _material(self, part: _Part, faults: Sequence[str]) -> Material:
        section = part.section
        task = {"heading": section.heading, "point": section.point, "missing": part.missing}
        if part.continues:
            task["point"] = f"Carry on a section that has already begun. {section.point}"
        material = {
            "brief": self.briefing.assignment,
            "piece": [(other.heading or other.point)[:60] for other in self.sections],
            "section": task,
            "words": part.words,
            "records": self.briefing.records(part.claims),
        }
        return material | ({"faults": faults} if faults else {})

    def _write(self, part: _Part, faults: Sequence[str] = ()) -> list[Block]:
        if not part.claims:
            return []
        if not self._fits(part):
            keys = ", ".join(claim.claim_id for claim in part.claims)
            self.notes.append(f"The passages of {keys} did not fit the model’s window, so code worded them.")
            return [Narrator(self.evidence).paragraph(part.claims)]

        def blocks(reply: SectionText) -> list[Block]:
            found = (lines_from(paragraph.sentences, self.evidence.handoff) for paragraph in reply.paragraphs)
            return [block for block in found if block]

        def check(reply: SectionText) -> list[str]:
            return [] if blocks(reply) else ["The section has no sentences."]

        purpose = f"section{' again' if faults else ''}: {part.section.heading or 'untitled'}"[:80]
        return blocks(
            self.briefing.ask(purpose, prompts.SECTION, self._material(part, faults), SectionText, check)
        )

    def _write_again_if_faulty(self, parts: list[_Part]) -> None:
        """Once. The second attempt stands only if it is the better, and what is still faulty is reported."""
        written = [part for part in parts if part.blocks and self._fits(part)]
        asked = sum(part.words for part in written)
        off_length = abs(sum(count_words(part.blocks) for part in written) - asked) > asked * TOLERANCE * 0.6

        def prose(index: int, blocks: list[Block]) -> list[str]:
            earlier = [line for part in written[:index] for line in part.lines]
            return prose_faults([line for block in blocks for line in block], earlier, written[index].words)

        def miss(index: int, blocks: list[Block]) -> int:
            return abs(count_words(blocks) - written[index].words)

        def better(index: int) -> list[Block]:
            part = written[index]
            faults = prose(index, part.blocks)
            if off_length and miss(index, part.blocks) > part.words * TOLERANCE * 0.6:
                faults.append(f"It had {count_words(part.blocks)} words, not about {part.words}.")
                part = self._lightened(part)
            try:
                attempts = [part.blocks, self._write(part, faults[:3])] if faults else [part.blocks]
            except BadReply:
                return part.blocks
            return min(attempts, key=lambda blocks: (len(prose(index, blocks)), miss(index, blocks)))

        for part, blocks in zip(written, self.briefing.chat.each(better, range(len(written))), strict=True):
            part.blocks = blocks
        for index, part in enumerate(written):
            if prose(index, part.blocks):
                name = (
                    f"The section “{part.section.heading}”" if part.section.heading else "An untitled section"
                )
                self.notes.append(
                    f"{name} still reads as clipped, note-like or repetitive after a second try."
                )

    def _lightened(self, part: _Part) -> _Part:
        """A writer that ran long is given fewer claims: as many as it had room for at its own pace."""
        held = units(part.claims, self.evidence)
        room = max(round(len(held) * part.words / count_words(part.blocks)), 1)
        subjects = [self.evidence.subject(unit[0]) for unit in held]
        kept = [u for n, u in enumerate(held) if n < room or len(u) > 1 or subjects[n] not in subjects[:n]]
        return replace(part, claims=[claim for unit in kept for claim in unit])

    def _word_in_code(self, parts: list[_Part], withheld: list[Claim]) -> list[Block]:
        """Sets in the claims that the model could not see, and any side of a conflict that it left out.

        Each goes beside its opponent or its subject. Returns the section for those that have neither.
        """
        evidence, narrator = self.evidence, Narrator(self.evidence)
        told = {key for part in parts for line in part.lines for key in line.claim_ids}
        reported = [*(key for key in evidence.claims if key in told), *(claim.claim_id for claim in withheld)]
        opponents = [key for side in reported for key in evidence.opponents.get(side, []) if key not in told]
        rest: list[Block] = []
        for claims in paragraphs(
            units(evidence.known([*opponents, *(c.claim_id for c in withheld)]), evidence), evidence
        ):
            against = [
                key for claim in claims for key in evidence.opponents.get(claim.claim_id, []) if key in told
            ]
            subject = evidence.subject(claims[0])
            kin = against or [
                key for key, claim in evidence.claims.items() if evidence.subject(claim) == subject
            ]
            narrator.new_section()
            lines = narrator.paragraph(claims, against=against)
            homes = [
                (part, index)
                for part in parts
                for index, block in enumerate(part.blocks)
                if any(key in kin for line in block for key in line.claim_ids)
            ]
            if homes:
                part, index = homes[-1]
                part.blocks.insert(index + 1, lines)
            else:
                rest.append(lines)
        return [heading(OTHER_HEADING), *rest] if rest and self.briefing.brief.form != "brief" else rest


def most_words(claim: Claim) -> int:
    """What a claim can fill when it is attributed and put in plain words."""
    return min(len(f"{claim.claim_text} {claim.limitation or ''}".split()), 80) * 3 // 2 + 15

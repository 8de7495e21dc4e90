"""What code can honestly do to a draft: it can choose and arrange, but it cannot write."""

import re

from common.brief import Brief
from common.english.wording import capitalised, mentions
from common.errors import ProofdeskError
from common.local_models import Cache
from research.handoff import Claim
from writing.checks import check_draft
from writing.draft import MARKER, Draft, Sentence
from writing.evidence import Evidence
from writing.feedback import Feedback, about, in_scope, pointed_at, sections_named
from writing.framing.labels import CLOSING_HEADINGS, TABLE_HEADING
from writing.framing.limitations import is_limitation, limitation_is_stated
from writing.layout import Line, replacing
from writing.local.matching import claims_on, stems
from writing.local.pointing import sentences_meant
from writing.local.selection import by_priority
from writing.local.wording import Narrator
from writing.patches import (
    Insert,
    Move,
    Operation,
    Patch,
    Region,
    Replace,
    apply_patch,
    edit,
    section_of,
)
from writing.tidying import without

_USUAL_CUT = 0.75
_FORMS = 6


class NotUnderstood(Exception):
    pass


class SubEditor:
    def __init__(
        self, draft: Draft, feedback: Feedback, evidence: Evidence, brief: Brief, cache: Cache | None
    ) -> None:
        self.draft, self.feedback, self.evidence, self.cache = draft, feedback, evidence, cache
        self.brief = brief
        self.scope = in_scope(draft, feedback)

    def substitute(self, old: str, new: str) -> tuple[Draft, str]:
        """Never inside a quotation, whose words are the source's."""
        pattern = re.compile(rf"(“[^”]*”)|(?<!\w){re.escape(old)}(?!\w)")
        texts = [(s, pattern.sub(lambda match: match[1] or new, s.text)) for s in self.scope]
        operations: list[Operation] = [
            Replace(s.id, text, s.claim_ids, s.question) for s, text in texts if text != s.text
        ]
        note = (
            f"Replaced “{old}” with “{new}”." if operations else f"“{old}” is not there, outside quotations."
        )
        return self._patched(operations), note

    def cut(self, words: str) -> tuple[Draft, str]:
        targets = sentences_meant(words, self.scope, self.draft, self.evidence)
        if self.feedback.scope == "sentence":
            return self._without(targets[:1]), "Cut the sentence."
        return self._without(targets), f"Cut {_counted(len(targets), 'sentence')}."

    def shorten(self, words: str) -> tuple[Draft, str]:
        """Takes out the least important passages, but no subject's last, and no side of a conflict alone."""
        named = sections_named(words, self.draft, self.evidence) if self.feedback.scope == "piece" else []
        scope = [sentence for section in named for sentence in section] or self.scope
        length = sum(len(sentence.text.split()) for sentence in scope)
        asked = re.search(r"\b(?:(by)|to|under)\D{0,12}(\d[\d,]{0,6}) words", words)
        number = int(asked[2].replace(",", "")) if asked else 0
        excess = (number if asked[1] else length - number) if asked else length * (1 - _USUAL_CUT)
        draft, gone = self.draft, []
        for unit in reversed(by_priority(self.evidence)):
            if self.draft.word_count - draft.word_count >= excess:
                break
            if sentences := self._spare(unit, draft, scope):
                gone += sentences
                draft = self._without(gone)
        if not gone:
            return draft, "What is left is each subject’s last passage, or is cited in the table."
        return draft, f"Cut the {_counted(len(gone), 'least important passage')}."

    def reword(self, *, shorter: bool) -> tuple[Draft, str]:
        sentence = self.scope[0]
        claims = self.evidence.known(sentence.claim_ids)
        if len(claims) != 1 or sentence.role != "body" or is_limitation(sentence, self.evidence):
            raise NotUnderstood
        wordings = (Narrator(self.evidence, turn).paragraph(claims) for turn in range(_FORMS))
        others = [lines for lines in wordings if lines[0].text != sentence.text]
        lines = min(others, key=lambda lines: len(lines[0].text)) if others else []
        if not lines or (shorter and len(lines[0].text) >= len(sentence.text)):
            return self.draft, "Code cannot cut a source’s words without risking their sense. Edit or cut it."
        stated = limitation_is_stated(
            claims[0], sentence.model_copy(update={"text": ""}), self.draft, self.evidence.handoff
        )
        return self._patched(
            replacing(sentence.id, lines[:1] if stated else lines)
        ), "Reworded from its passage."

    def move(self, what: str, side: str, where: str | None) -> tuple[Draft, str]:
        moved = sentences_meant(what, self.scope, self.draft, self.evidence, sections_only=True)
        whole = moved[0].role == "heading"
        if where:
            place = sentences_meant(
                where, self.draft.sentences, self.draft, self.evidence, sections_only=True
            )
        elif whole:
            body = [s for s in self.draft.sections() if s[0].role == "heading" and not _is_fixed(s)]
            place = [sentence for section in body or [moved] for sentence in section]
        else:
            place = [s for s in section_of(self.draft, moved[0]) if s.role == "body"] or moved
        if not whole:
            moved += [s for s in self._limitations_of(moved, alone=True) if s not in moved]
            place = [s for s in place if s.role == "body"] or place
            place += [s for s in self._limitations_of(place[-1:], alone=True) if s not in place + moved]
        rest = [sentence for sentence in self.draft.sentences if sentence not in moved]
        if side in ("after", "below", "end", "bottom", "last"):
            limit = self.draft.sentences.index(place[-1]) + 1
        else:
            limit = self.draft.sentences.index(place[0])
        after = next((s.id for s in reversed(self.draft.sentences[:limit]) if s in rest), None)
        moves: list[Operation] = [Move(sentence.id, after) for sentence in (moved[:1] if whole else moved)]
        draft = self._patched(moves)
        return draft, "It is there already." if draft == self.draft else "Moved it."

    def add(self, point: str, *, may_ask: bool = True) -> tuple[Draft, str]:
        """`may_ask` says that the point is plainly a matter of fact, which research could look for."""
        told = self.draft.told_claim_ids()
        subject = self._subject()
        claims = [c for c in self.evidence.usable if not subject or self.evidence.subject(c) == subject]
        if any(mentions(point, name) for name in self.evidence.subjects):
            claims = self.evidence.usable
        bearing = self.evidence.known(self.feedback.claim_ids) or claims_on(
            point, claims, self.evidence, self.cache
        )
        unused = [claim for claim in bearing if claim.claim_id not in told]
        if bearing and not unused:
            return (
                self.draft,
                f"The draft already reports what the evidence holds on that ({bearing[0].claim_id}).",
            )
        if not unused and not may_ask:
            raise ProofdeskError(
                f"The evidence holds nothing on “{point}”. To send that to research, say “find out about…”. "
                "To change the wording, edit the sentence."
            )
        if not unused:
            return self.send_to_research(point)
        opponents = [key for key in self.evidence.companions(unused[0]) if key not in told]
        lines = Narrator(self.evidence, self.draft.next_id).paragraph(
            [unused[0], *self.evidence.known(opponents)]
        )
        return self._appended(
            lines, self.evidence.subject(unused[0])
        ), f"Added {unused[0].claim_id} from the evidence."

    def send_to_research(self, point: str) -> tuple[Draft, str]:
        if not stems(point) - stems("this sentence claim true correct"):
            # A question may reach a search service, so it is never made of a confidential source's words.
            if self.feedback.scope != "sentence" or self.evidence.confidential & set(self.scope[0].claim_ids):
                raise ProofdeskError("Say what research should find out.")
            point = self.scope[0].text.replace(MARKER, "").strip()
        elif not re.match(r"(?:whether|if|how|what|when|where|who|why|which)\b|.*\?$", point, re.IGNORECASE):
            point = f"What do the documents say about {point}?"
        named = [name for name in self.evidence.subjects if mentions(point, name)]
        subject = "" if named else self._subject()
        question = f"{subject}: {capitalised(point)}" if subject else capitalised(point)
        draft = self._appended([Line(MARKER, question=question)], named[0] if named else subject)
        return draft, "That needs evidence which the piece does not have, so it goes to research."

    def recite(self) -> tuple[Draft, str]:
        if (
            len(targets := self.scope if len(self.scope) == 1 else pointed_at(self.feedback.text, self.scope))
            != 1
        ):
            raise ProofdeskError("To fix a citation, give the feedback on its sentence.")
        sentence = targets[0]
        if unknown := [
            key for key in self.feedback.claim_ids if key not in {*self.evidence.claims, *sentence.claim_ids}
        ]:
            raise ProofdeskError(f"The evidence holds no claim {', '.join(unknown)}.")
        keys = [key for key in self.feedback.claim_ids if key not in sentence.claim_ids] or self._support(
            sentence
        )
        if not keys:
            return self.draft, "No other passage in the evidence bears the sentence out. Send it to research."
        kept = [] if self.feedback.asks_to_recite else sentence.claim_ids
        return edit(
            self.draft, sentence.id, sentence.text, [*kept, *keys]
        ), f"It now cites {', '.join(keys)}."

    def _support(self, sentence: Sentence) -> list[str]:
        """The one claim, among those that share most words with the sentence, whose passage bears it out."""
        words = stems(sentence.text)
        named = [name for name in self.evidence.subjects if mentions(sentence.text, name)]
        claims = [c for c in self.evidence.usable if not named or self.evidence.subject(c) in named]
        likely = sorted(claims, key=lambda claim: -len(words & stems(claim.claim_text)))[:4]
        handoff = self.evidence.handoff
        for claim in likely:
            trial = edit(self.draft, sentence.id, sentence.text, [claim.claim_id])
            findings = check_draft(trial, handoff, self.brief, cache=self.cache, only={sentence.id})
            if not any(finding.kind == "unsupported" for finding in findings):
                return [claim.claim_id]
        return []

    def _spare(self, unit: list[Claim], draft: Draft, scope: list[Sentence]) -> list[Sentence]:
        keys, subject = {claim.claim_id for claim in unit}, self.evidence.subject(unit[0])
        citing = [s for s in draft.sentences if not is_limitation(s, self.evidence)]
        sentences = [s for s in citing if keys.intersection(s.claim_ids)]
        kin = [
            s for s in about(subject, draft, self.evidence) if s.role == "body" and s in citing and s in scope
        ]
        alone = all(s in scope and s.role == "body" and keys.issuperset(s.claim_ids) for s in sentences)
        return sentences if alone and len(kin) > len(sentences) else []

    def _without(self, sentences: list[Sentence]) -> Draft:
        return without(self.draft, [sentence.id for sentence in sentences], self.evidence.handoff)

    def _limitations_of(self, sentences: list[Sentence], *, alone: bool = False) -> list[Sentence]:
        """`alone` leaves out those that cover other passages too."""
        cited = {key for sentence in sentences if sentence.role == "body" for key in sentence.claim_ids}
        covers = cited.issuperset if alone else cited.intersection
        return [s for s in self.draft.sentences if covers(s.claim_ids) and is_limitation(s, self.evidence)]

    def _subject(self) -> str:
        """The one subject that the sentence or section is about."""
        claims = self.evidence.known([key for sentence in self.scope for key in sentence.claim_ids])
        subjects = {self.evidence.subject(claim) for claim in claims}
        return subjects.pop() if len(subjects) == 1 else ""

    def _appended(self, lines: list[Line], subject: str) -> Draft:
        """As a paragraph after the scope's last prose about the subject, or else its last prose."""
        closing = [s for section in self.draft.sections() if _is_fixed(section) for s in section]
        prose = [s for s in self.scope if s.role == "body" and s not in closing]
        kin = [s for s in about(subject, self.draft, self.evidence) if s in prose]
        after = (kin or prose or self.scope)[-1].id
        return self._patched(
            [
                Insert(after, line.text, line.claim_ids, "body", n == 0, line.question)
                for n, line in enumerate(lines)
            ]
        )

    def _patched(self, operations: list[Operation]) -> Draft:
        return apply_patch(self.draft, Patch(operations), Region(self.draft.by_id()))


def _is_fixed(section: list[Sentence]) -> bool:
    return section[0].text in (TABLE_HEADING, *CLOSING_HEADINGS)


def _counted(number: int, noun: str) -> str:
    return noun if number == 1 and " " in noun else f"{number} {noun}{'s' * (number != 1)}"

"""Words claims as attributed sentences, in order, remembering whom the reader has met."""

import re
from collections import Counter
from collections.abc import Sequence

from common.english.lexicon import SPEECH
from common.english.wording import capitalised, listed, mentions, quoted, run_on, stopped
from research.handoff import Claim
from writing.evidence import Evidence
from writing.framing.credits import Credit, credit_for
from writing.framing.limitations import MOST_SILENCES, limitation_wordings, silences
from writing.framing.quoting import Occasion, quoting_forms, scope_phrase
from writing.framing.statements import quotation, statement, unnumbered, unsaid_scope
from writing.layout import Block, Line

_FRAMED = re.compile(r"\b(?:(?:taken|read) together|suggests?|impl(?:y|ies)|appears? to)\b", re.IGNORECASE)


class Narrator:
    def __init__(self, evidence: Evidence, turn: int = 0) -> None:
        self.evidence = evidence
        self._turns: Counter[object] = Counter()
        self._first_turn = turn
        self._quoted: list[str] = []
        self._documents: set[str] = set()
        self._speakers: set[str] = set()
        self._previous: Credit | None = None

    def new_section(self) -> None:
        self._previous = None

    def section(self, paragraphs: list[list[Claim]]) -> list[Block]:
        """What several of the passages leave unsaid is said once, after the last."""
        self.new_section()
        claims = [claim for paragraph in paragraphs for claim in paragraph]
        counts = Counter(silence for claim in claims for silence in silences(claim))
        common = {silence for silence, _ in counts.most_common(MOST_SILENCES)}
        shared = [claim for claim in claims if silences(claim) and common.issuperset(silences(claim))]
        if len(shared) < 2:
            repeated = Counter(claim.limitation for claim in claims if claim.limitation).most_common(1)
            shared = [claim for claim in claims if repeated and claim.limitation == repeated[0][0]]
        if len(shared) < 2:
            return [self.paragraph(paragraph) for paragraph in paragraphs]
        blocks = []
        for paragraph in paragraphs:
            blocks.append(self.paragraph(paragraph, covered=shared))
            if shared[-1] in paragraph:
                given = claims[: claims.index(paragraph[-1]) + 1]
                blocks[-1].append(self._limitation(shared, len(given)))
        return blocks

    def paragraph(
        self, claims: list[Claim], *, against: Sequence[str] = (), covered: Sequence[Claim] = ()
    ) -> list[Line]:
        """Each limitation follows the run of claims that share it, unless another sentence has it `covered`.

        `against` are claims just reported, which these may conflict with.
        """
        lines: list[Line] = []
        waiting: list[Claim] = []
        for claim in claims:
            if waiting and claim.limitation != waiting[0].limitation:
                lines.append(self._limitation(waiting))
                waiting = []
            said = [*against, *(key for line in lines for key in line.claim_ids)]
            opposed = any(key in said for key in self.evidence.opponents.get(claim.claim_id, []))
            contrast = opposed and not any(line.text.startswith("But ") for line in lines)
            lines.append(Line(self._sentence(claim, contrast), [claim.claim_id]))
            if claim.limitation and claim not in covered:
                waiting.append(claim)
        return lines + ([self._limitation(waiting)] if waiting else [])

    def _limitation(self, claims: list[Claim], among: int = 0) -> Line:
        occasion = "silence" if silences(claims[0]) else claims[0].limitation
        wordings = limitation_wordings(claims, among)
        self._turns[occasion] += 1
        return Line(wordings[(self._turns[occasion] - 1) % len(wordings)], [c.claim_id for c in claims])

    def _sentence(self, claim: Claim, contrast: bool) -> str:
        credit = credit_for(claim, self.evidence.source(claim), self.evidence)
        occasion = Occasion(
            credit.url in self._documents,
            credit.speaker in self._speakers or self._was_named(credit),
            credit == self._previous,
            contrast,
        )
        self._documents.add(credit.url)
        self._speakers.add(credit.speaker)
        self._previous = credit
        if forms := quoting_forms(claim, self.evidence, credit, occasion):
            self._quoted.append(quotation(claim, self.evidence))
            return self._choose(occasion.runs_on, forms)
        text = stopped(statement(claim, self.evidence))
        if claim.support == "inference" and not claim.computation:
            return self._inference(self._less_repetition(text), claim)
        text = self._report(text, claim, credit, occasion)
        if scope := unsaid_scope(claim, self.evidence.source(claim), text):
            text = f"{scope_phrase(scope)}, {self._run_on(text)}"
        return f"But {self._run_on(text)}" if contrast else capitalised(text)

    def _was_named(self, credit: Credit) -> bool:
        """In full, and with any role, in a passage already quoted."""
        office = credit.role.rpartition(" ")[2]
        return any(mentions(words, credit.speaker) and office in words for words in self._quoted)

    def _report(self, text: str, claim: Claim, credit: Credit, occasion: Occasion) -> str:
        """A claim in research's words, with the attribution that it lacks."""
        document = credit.again if occasion.knows_document else credit.document
        if claim.computation:
            worked = "" if claim.computation.operation == "cell" else "a calculation from "
            return f"{text.removesuffix('.')}, according to {worked}{document}."
        opening = text.partition("“")[0]
        if SPEECH.search(opening) or "according to" in opening.lower():
            return text
        person = credit.person_again if occasion.knows_speaker else credit.person
        source = f"{person}, in {document}" if person else document
        clause = self._run_on(text)
        if clause == text and not text.startswith(tuple(self.evidence.subjects)) and text.endswith("."):
            # Its first word may or may not be a name, so it stays first.
            return f"{text[:-1]}, according to {source}."
        says = f"{document} reported" if credit.is_outlet else f"{document} {credit.verb('say')}"
        return self._choose(
            "reported", [f"according to {source}, {clause}", *[f"{says} that {clause}"] * (not person)]
        )

    def _less_repetition(self, inference: str) -> str:
        """An inference that ends by quoting a passage points to it instead, if it has been quoted already."""
        conclusion, _, words = inference.partition(": “")
        if not words.endswith("”"):
            return inference
        words = unnumbered(words)[:-1]
        earlier = [index for index, said in enumerate(self._quoted) if said.endswith(words)]
        if not earlier or "this statement" not in conclusion:
            return f"{conclusion}: {quoted(words)}"
        just_now = earlier[-1] == len(self._quoted) - 1
        return conclusion.replace(
            "this statement", "the passage just quoted" if just_now else "a passage quoted above"
        )

    def _inference(self, text: str, claim: Claim) -> str:
        if _FRAMED.search(text):
            return capitalised(stopped(text))
        credits = [
            credit_for(claim, source, self.evidence) for source in self.evidence.sources[claim.claim_id]
        ]
        first, *others = {credit.document: credit for credit in credits}.values()
        documents = listed(
            [first.document, *(c.kind if c.owner == first.owner != "" else c.document for c in others)]
        )
        clause = stopped(self._run_on(text))
        if len(credits) == 1:
            return f"One reading of {documents} suggests that {clause}"
        forms = [
            f"Taken together, passages in {documents} suggest that {clause}",
            f"Read together, passages in {documents} appear to mean that {clause}",
        ]
        return self._choose("inference", forms)

    def _run_on(self, text: str) -> str:
        return run_on(text, self.evidence.usage)

    def _choose(self, occasion: object, forms: list[str]) -> str:
        """The next form in rotation."""
        self._turns[occasion] += 1
        return forms[(self._first_turn + self._turns[occasion] - 1) % len(forms)]

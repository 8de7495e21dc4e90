"""Words claims as attributed sentences.

Each sentence names its speaker or its document, so that it still stands when its neighbour is cut.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from common.english.wording import (
    capitalised,
    indefinite,
    is_plural,
    listed,
    possessive,
    quoted,
    run_on,
    stopped,
)
from research.handoff import Claim, Source
from writing.evidence import Evidence, document_kind, host, public_name
from writing.framing.limitations import MOST_SILENCES, limitation_wordings, silences
from writing.layout import Block, Line
from writing.local.statements import quotation, statement, unnumbered

_ATTRIBUTED = re.compile(
    r"^[^.“\"]{0,120}\b(?:according to|says?|said|states|stated|state that"
    r"|reports|reported that|writes|wrote|told)\b",
    re.IGNORECASE,
)
_NAMES_ITS_DOCUMENT = re.compile(r"According to ([^“”\":,]{3,80})[:,] [“\"]")
_FRAMED = re.compile(r"\b(?:(?:taken|read) together|suggests?|impl(?:y|ies)|appears? to)\b", re.IGNORECASE)
_PROMISE = re.compile(r"We(?: (may|will|can|shall|must|might|cannot)|[’']ll) (?=[a-z])")
_SHORT_ENOUGH_TO_LEAD = 32


@dataclass(frozen=True)
class _Credit:
    """How to name one source."""

    document: str
    """In full: "Acme’s privacy policy", "a news report from The Bugle"."""
    url: str
    kind: str = ""
    owner: str = ""
    """Set when the document is the subject's own word."""
    speaker: str = ""

    def verb(self, stem: str) -> str:
        return stem if is_plural(self.kind) else f"{stem}s"


class Narrator:
    """Words one draft's sentences in order, and remembers enough to vary them."""

    def __init__(self, evidence: Evidence, turn: int = 0) -> None:
        self.evidence = evidence
        self._turns: Counter[str] = Counter()
        self._first_turn = turn
        self._last_form = ""
        self._quoted: list[str] = []
        self._previous: _Credit | None = None

    def new_section(self) -> None:
        self._previous = None

    def section(self, paragraphs: list[list[Claim]]) -> list[Block]:
        """One subject's paragraphs. What several passages leave unsaid is said once, after the last."""
        self.new_section()
        claims = [claim for paragraph in paragraphs for claim in paragraph]
        counts = Counter(silence for claim in claims for silence in silences(claim))
        common = {silence for silence, _ in counts.most_common(MOST_SILENCES)}
        shared = [claim for claim in claims if silences(claim) and common.issuperset(silences(claim))]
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
        wordings = limitation_wordings(claims, among)
        occasion = "silence" if silences(claims[0]) else claims[0].limitation or ""
        said = self._turns[occasion]
        self._turns[occasion] += 1
        return Line(wordings[said % len(wordings)], [claim.claim_id for claim in claims])

    def _sentence(self, claim: Claim, contrast: bool) -> str:
        credits = [self._credit(claim, source) for source in self.evidence.sources[claim.claim_id]]
        credit, previous = credits[0], self._previous
        self._previous = credit
        if claim.support == "inference":
            return self._inference(self._less_repetition(statement(claim, self.evidence)), credits)
        if words := quotation(claim, self.evidence):
            self._quoted.append(words)
            if contrast:
                same = "elsewhere " if credit == previous else ""
                return f"But {same}{self._says(credit)}: {quoted(stopped(words))}"
            return capitalised(self._quote(words, credit, previous))
        text = stopped(statement(claim, self.evidence))
        if _ATTRIBUTED.match(text):
            return f"But {self._run_on(text)}" if contrast else capitalised(text)
        if contrast:
            return f"But according to {credit.document}, {self._run_on(text)}"
        return capitalised(self._report(text, credit, previous))

    def _quote(self, words: str, credit: _Credit, previous: _Credit | None) -> str:
        whole = quoted(stopped(words))
        can_lead = len(words.split()) <= _SHORT_ENOUGH_TO_LEAD and re.fullmatch(r"[A-Z][^.?!]*\w\.", words)
        leading = quoted(f"{words[:-1]},") if can_lead else ""
        owner, kind = credit.owner, credit.kind
        if credit.speaker:
            forms = [
                f"{credit.speaker} also says: {whole}",
                leading and f"{leading} {credit.speaker} says.",
                f"{credit.speaker} adds: {whole}",
            ]
            return self._choose(
                "speech",
                forms
                if credit == previous
                else [
                    f"{self._says(credit)}: {whole}",
                    f"in {credit.document}, {credit.speaker} states: {whole}",
                ],
            )
        promise = _reported_promise(words) if owner else ""
        if credit == previous and kind:
            name = owner or f"the {kind}"
            forms = [
                f"{name} also {'says' if owner else credit.verb('say')}: {whole}",
                f"the {kind} also {credit.verb('state')}: {whole}",
                leading and f"{leading} the {kind} also {credit.verb('say')}.",
                f"according to the same {kind}, {whole}",
            ]
            return (
                f"{owner} also says {promise}"
                if promise and self._alternate()
                else self._choose("same", forms)
            )
        if promise and self._alternate():
            return f"in its {kind}, {owner} says {promise}"
        forms = [
            f"{self._says(credit)}: {whole}",
            leading
            and (f"{leading} {owner} says in its {kind}." if owner else f"{leading} {self._says(credit)}."),
            f"according to {credit.document}, {whole}",
            owner and f"in its {kind}, {owner} states: {whole}",
        ]
        return self._choose("new", forms)

    def _report(self, text: str, credit: _Credit, previous: _Credit | None) -> str:
        clause = self._run_on(text)
        again = credit == previous and credit.kind and not credit.speaker
        source = f"{credit.speaker}, in {credit.document}" if credit.speaker else credit.document
        if clause == text and not text.startswith(tuple(self.evidence.subjects)) and text.endswith("."):
            # Its first word may or may not be a name, so it stays first.
            return f"{text[:-1]}, according to {f'the same {credit.kind}' if again else source}."
        if again:
            forms = [
                f"the {credit.kind} also {credit.verb('say')} that {clause}",
                f"according to the same {credit.kind}, {clause}",
            ]
            return self._choose("reported again", forms)
        forms = [f"according to {source}, {clause}", f"{self._says(credit)} that {clause}"]
        return self._choose("reported", forms)

    def _less_repetition(self, inference: str) -> str:
        """An inference that ends by quoting a passage points to it instead, if it has been quoted already."""
        conclusion, _, words = inference.partition(": “")
        if not words.endswith("”"):
            return inference
        words = unnumbered(words)
        if words[:-1] not in self._quoted or "this statement" not in conclusion:
            return f"{conclusion}: {quoted(words[:-1])}"
        passage = "the passage just quoted" if words[:-1] == self._quoted[-1] else "a passage quoted above"
        return conclusion.replace("this statement", passage)

    def _inference(self, text: str, credits: list[_Credit]) -> str:
        if _FRAMED.search(text):
            return capitalised(stopped(text))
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

    def _credit(self, claim: Claim, source: Source) -> _Credit:
        if source.confidential:
            return _Credit(public_name(source), source.url)
        kind, publisher = document_kind(source), self.evidence.publisher(claim, source)
        if source.published and re.search(r"\b(?:give|with) (?:its|the) date", claim.allowed_use):
            kind = f"{source.published.year} {kind}"
        subject = self.evidence.subject(claim)
        speaker = source.speaker if source.speaker and source.speaker not in (publisher, subject) else ""
        if publisher and publisher.casefold() == subject.casefold():
            return _Credit(f"{possessive(publisher)} {kind}", source.url, kind, publisher, speaker)
        if not publisher and (named := _NAMES_ITS_DOCUMENT.match(claim.claim_text)):
            return _Credit(named[1], source.url, kind, "", speaker)
        origin = f" from {publisher}" if publisher else f" on {host(source)}" if host(source) else ""
        return _Credit(f"{indefinite(kind)}{origin}", source.url, kind, "", speaker)

    def _says(self, credit: _Credit) -> str:
        if credit.speaker:
            return f"{credit.speaker} says in {credit.document}"
        return f"{credit.document} {credit.verb('say')}"

    def _run_on(self, text: str) -> str:
        return run_on(text, self.evidence.usage)

    def _choose(self, occasion: str, forms: list[str]) -> str:
        """The next form in rotation that suits: an empty one does not, nor "according to" twice running."""
        while True:
            form = forms[(self._first_turn + self._turns[occasion]) % len(forms)]
            self._turns[occasion] += 1
            if form and not (form.startswith("according") and self._last_form.startswith("according")):
                self._last_form = form
                return form

    def _alternate(self) -> bool:
        self._turns["promise"] += 1
        return self._turns["promise"] % 3 != 0


def _reported_promise(words: str) -> str:
    """ "We may keep it." as `it may “keep it.”`, which changes no word inside the quotation marks."""
    promise = _PROMISE.match(words)
    if not promise or re.search(r"[.!?;] ", words):
        return ""
    return f"it {promise[1] or 'will'} {quoted(stopped(words[promise.end() :]))}"

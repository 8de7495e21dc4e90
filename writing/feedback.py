"""An editor's feedback in words, and what code can tell of it without a model.

These readings are what bound a reviser, so no model has a say in them.
"""

import re
from dataclasses import dataclass, field
from typing import Literal

from common.english.wording import mentions
from common.errors import ProofdeskError
from writing.draft import TABLE_ROLES, Draft, Sentence
from writing.evidence import Evidence
from writing.framing.labels import CLOSING_HEADINGS
from writing.patches import plain_text, section_of, sentence_of

MAX_FEEDBACK_CHARACTERS = 4_000

CUT = r"(?:cut|remove|delete|drop|omit|strike|scrap|lose|get rid of|take out|leave out)"
_PART = (
    r"(?:sentences?|claims?|citations?|points?|paragraphs?|sections?|quot(?:e|ation)s?|references?|mentions?|"
    r"parts?|bits?|lines?|rows?|cells?|table|passages?|sources?|details?|everything|anything|material|[sC]-?\d+)"
)
_FORBIDDEN = re.compile(
    r"\b(?:do not|don[’']t|never|without|not to|rather than|no need to|shouldn[’']t|must not)\b[^.;,]{0,120}",
    re.IGNORECASE,
)
_CUTS_PART = re.compile(
    rf"\b{CUT}(?: (?!(?:from|in|of|to|words?|down|back)\b)\S+){{0,3}} {_PART}\b(?! (?:down|back|to \d|by))"
    rf"|\b{CUT}(?: (?:it|this|that|these|them))?(?: (?:out|entirely|altogether|please))?\s*(?:$|[.;:,!])"
    r"|\b(?:take|leave) (?:it|this|that) out\b",
    re.IGNORECASE,
)
_RECITES = re.compile(
    r"\b(?:fix|correct|change|swap|replace|update|wrong|incorrect)\b[^.;]{0,30}\b(?:citation|footnote|source)"
    r"|\b(?:citation|footnote|source)s? (?:is|are|looks?) (?:wrong|incorrect)"
    r"|\bcite\b[^.;]{0,80}\b(?:instead|not)\b",
    re.IGNORECASE,
)
_REORDERS = re.compile(
    r"\b(?:move|reorder|re-order|restructure|rearrange|reorgani[sz]e|swap|(?:lead|start|open|end) with)\b"
    r"|\b(?:put|place|come|go|goes)\b[^.;]{0,80}\b(?:first|last|before|after|ahead|above|below|top|end)\b",
    re.IGNORECASE,
)
_EVERYWHERE = re.compile(
    r"\b(?:every|each|throughout|everywhere|whole|others?|all (?:the )?sections)\b", re.I
)
_QUOTED = re.compile(r"[“\"]([^“”\"]{1,1000})[”\"]")


@dataclass(frozen=True)
class Feedback:
    text: str
    scope: Literal["sentence", "section", "piece"] = "piece"
    target: str | None = None
    """The id of the sentence, or of any sentence in the section."""

    @property
    def wishes(self) -> str:
        """The text less what it quotes or forbids, so that "don't cut it" is no request to cut."""
        return _FORBIDDEN.sub(".", _QUOTED.sub("line", plain_text(self.text)))

    @property
    def quotations(self) -> list[str]:
        return _QUOTED.findall(plain_text(self.text))

    @property
    def claim_ids(self) -> list[str]:
        return [key.upper() for key in re.findall(r"\bC-\d+\b", self.text, re.IGNORECASE)]

    @property
    def asks_to_reorder(self) -> bool:
        return _REORDERS.search(self.wishes) is not None

    @property
    def asks_to_recite(self) -> bool:
        return _RECITES.search(self.wishes) is not None or bool(
            self.claim_ids and re.search(r"\binstead\b", self.wishes)
        )

    def asks_to_cut(self, evidence: Evidence) -> bool:
        """Whether it asks for material to go. "Cut the jargon" and "cut this to 20 words" do not."""
        subjects = (rf"\b{CUT} {re.escape(subject)}(?![\w’'])" for subject in evidence.subjects)
        return bool(_CUTS_PART.search(self.wishes)) or any(re.search(s, self.wishes, re.I) for s in subjects)


@dataclass(frozen=True)
class Revised:
    draft: Draft
    research_questions: list[tuple[str, str]] = field(default_factory=list)
    """Each with the id of the marker that its answer will fill."""
    note: str = ""


def in_scope(draft: Draft, feedback: Feedback) -> list[Sentence]:
    if not plain_text(feedback.text):
        raise ProofdeskError("The feedback is empty. Say what should change.")
    if len(feedback.text) > MAX_FEEDBACK_CHARACTERS:
        raise ProofdeskError(f"Feedback can have at most {MAX_FEEDBACK_CHARACTERS:,} characters.")
    if feedback.scope == "piece":
        return draft.sentences
    if not feedback.target:
        raise ProofdeskError(f"Choose the {feedback.scope} that the feedback is about.")
    sentence = sentence_of(draft, feedback.target)
    return [sentence] if feedback.scope == "sentence" else section_of(draft, sentence)


def pointed_at(words: str, sentences: list[Sentence]) -> list[Sentence]:
    """The sentences that the words name by id or quote."""
    ids = set(re.findall(r"\bs\d+\b", words))
    quotations = [quotation.casefold().rstrip(".,") for quotation in _QUOTED.findall(words)]
    return [s for s in sentences if s.id in ids or any(q and q in s.text.casefold() for q in quotations)]


def sections_named(words: str, draft: Draft, evidence: Evidence) -> list[list[Sentence]]:
    subjects = [subject for subject in evidence.subjects if mentions(words, subject)]

    def is_named(section: list[Sentence]) -> bool:
        title = section[0]
        if title.role != "heading":
            return re.search(r"\b(?:opening|intro(?:duction)?|lede|the lead)\b", words, re.I) is not None
        if title.text in CLOSING_HEADINGS and re.search(r"\b(?:closing|gaps)\b", words, re.I):
            return True
        if re.search(r"\btable\b", words, re.I) and any(sentence.role == "column" for sentence in section):
            return True
        return mentions(words, title.text.rstrip("?")) or any(mentions(title.text, name) for name in subjects)

    return [section for section in draft.sections() if is_named(section)]


def about(subject: str, draft: Draft, evidence: Evidence) -> list[Sentence]:
    """The sentences that cite the subject's claims, and its row of the table."""
    keys = {key for key, claim in evidence.claims.items() if evidence.subject(claim) == subject}
    return [
        sentence
        for block in draft.blocks()
        for sentence in block
        if keys.intersection(sentence.claim_ids) or (block[0].role == "row" and block[0].text == subject)
    ]


def within_reach(draft: Draft, feedback: Feedback, evidence: Evidence) -> list[Sentence]:
    """The feedback's scope, narrowed to the places that piece-wide feedback names, if it names any."""
    scope = in_scope(draft, feedback)
    words = plain_text(feedback.text)
    if feedback.scope != "piece" or _EVERYWHERE.search(feedback.wishes):
        return scope
    named = [sentence for section in sections_named(words, draft, evidence) for sentence in section]
    named += pointed_at(words, scope)
    named += [s for s in scope if set(s.claim_ids) & set(feedback.claim_ids)]
    for subject in (subject for subject in evidence.subjects if mentions(words, subject)):
        named += about(subject, draft, evidence) + [s for s in scope if mentions(s.text, subject)]
    if re.search(r"\b(?:headline|title)\b", words, re.IGNORECASE):
        named += [sentence for sentence in scope if sentence.role == "headline"]
    if re.search(r"\btable\b", words, re.IGNORECASE):
        named += [sentence for sentence in scope if sentence.role in TABLE_ROLES]
    ids = {sentence.id for sentence in named}
    return [sentence for sentence in scope if sentence.id in ids] or scope


def may_drop(feedback: Feedback, region: list[Sentence], evidence: Evidence) -> set[str]:
    """The citations that the feedback allows to be lost: none, unless it asks for a cut or another source."""
    cited = {key for sentence in region for key in sentence.claim_ids}
    if not feedback.asks_to_recite and not feedback.asks_to_cut(evidence):
        return set()
    return cited.intersection(feedback.claim_ids) or cited

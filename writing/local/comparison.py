"""The comparison table: a row a subject, a column a question, and every cell cited or not established."""

import re
from collections.abc import Iterator

from common.brief import Brief
from common.english.lexicon import CONDITION, NEGATION, phrases
from common.english.quantities import find_quantities
from common.english.sentences import split_sentences
from common.english.wording import capitalised, quoted, stopped
from common.local_models import Cache, rank_pairs
from research.handoff import Claim, Source
from writing.checks import Pair, verify_pairs
from writing.draft import NOT_ESTABLISHED
from writing.evidence import Evidence, is_standing
from writing.framing.labels import FINDINGS_HEADING, SUBJECT_COLUMN, TABLE_HEADING, pointer_cell
from writing.framing.limitations import IN_PART
from writing.framing.statements import CELL_BREAK, question_answered, quotation, unsaid_scope
from writing.layout import Block, Line
from writing.local.shapes import is_comparison

MAX_COLUMNS = 3
MAX_CELL_WORDS = 32
_FEWEST_CELL_WORDS = 6
_CLAIMS_TRIED = 2
# A passage's rule is usually in its first sentence with a figure, or else in its first.
_HEAD_START = 3.0
# With fewer words than this for each cited cell, beyond its opening and closing, a piece is mostly table.
_PIECE_WORDS_A_CELL = 80
_FRAME_WORDS = 150

_CLAUSE_END = re.compile(
    r"; | \(|,? (?=in order to |in accordance with |according to |pursuant to )"
    r"|, (?=which |including |so |such as )"
)
_TURNS = phrases("but, however, subject to, only, until")
_SUBORDINATE = re.compile(
    r"(?:if|when|where|after|before|upon|once|for|following|in|as|while|although)\b", re.I
)
_LEANS_BACK = re.compile(
    r"(?:it|they|this|that|these|those|such|however|but|further\w*|also|in such|in addition)\b", re.I
)


class Comparison:
    def __init__(self, brief: Brief, evidence: Evidence, cache: Cache | None) -> None:
        self.brief, self.evidence, self.cache = brief, evidence, cache
        self.rows = _claims_by_cell(brief, evidence)
        self._gists: dict[str, str] = {}

    def blocks(self, told: set[str]) -> list[Block]:
        """The heading and the table. `told` are the claims whose limitations the prose gives."""
        if not self.rows:
            return []
        header = [
            Line(capitalised(text), role="column")
            for text in [SUBJECT_COLUMN, *next(iter(self.rows.values()))]
        ]
        rows = [
            [Line(subject, role="row"), *(self.cell(claims, told) for claims in row.values())]
            for subject, row in self.rows.items()
        ]
        cells = [cell for row in rows for cell in row[1:]]
        if len(cells) == len(self.evidence.usable) and all(map(self._says_it_all, cells)):
            return []  # The text would only repeat the table.
        return [[Line(TABLE_HEADING, role="heading")], header, *rows]

    def cell(self, claims: list[Claim], told: set[str]) -> Line:
        """A short quotation from one of the best claims, or else where the question is dealt with."""
        if not claims:
            return Line(NOT_ESTABLISHED, role="cell")
        best = ([claim for claim in claims if claim.claim_id in told] or claims)[:_CLAIMS_TRIED]
        for claim in best:
            if opponents := self.evidence.opponents.get(claim.claim_id):
                sides = self.evidence.known([claim.claim_id, *opponents])
                return Line(pointer_cell(sides, self.evidence), [side.claim_id for side in sides], "cell")
            stands_alone = not (claim.limitation or claim.accuses)
            if (claim.claim_id in told or stands_alone) and (gist := self._gist(claim)):
                return Line(f"{gist} {IN_PART if claim.limitation else ''}", [claim.claim_id], "cell")
        return Line(pointer_cell(best[:1], self.evidence), [best[0].claim_id], "cell")

    def _says_it_all(self, cell: Line) -> bool:
        claims = self.evidence.known(cell.claim_ids)
        return len(claims) == 1 and quoted(stopped(quotation(claims[0], self.evidence) or ".")) in cell.text

    def _gist(self, claim: Claim) -> str:
        if claim.claim_id not in self._gists:
            self._gists[claim.claim_id] = self._find_gist(claim)
        return self._gists[claim.claim_id]

    def _find_gist(self, claim: Claim) -> str:
        """The passage's most telling sentence or main clause, if the checks find that it loses nothing."""
        words = quotation(claim, self.evidence)
        if not words:
            plain = claim.support != "inference" and claim.claim_id not in self.evidence.confidential
            return claim.claim_text if plain and len(claim.claim_text.split()) <= MAX_CELL_WORDS else ""
        source = self.evidence.source(claim)
        speaks = source.speaker and not is_standing(source)
        if speaks or CELL_BREAK in words or question_answered(source) or unsaid_scope(claim, source, words):
            return ""  # A cell has no room to say whose the words are, or what they are about.
        sentences = split_sentences(words)
        if len(sentences) > 1:
            question = (
                f"{self.brief.question} {claim.topic or ''}"
                if claim.topic != self.brief.question
                else self.brief.question
            )
            scores = rank_pairs([(question, sentence) for sentence in sentences], self.cache)
            scores[next((n for n, text in enumerate(sentences) if find_quantities(text)), 0)] += _HEAD_START
            sentences = [sentences[scores.index(max(scores))]]
        gist = next(_short_forms(sentences[0]), "") if _is_whole(sentences[0], source) else ""
        if gist and gist != stopped(words):
            speaker = source.speaker or source.publisher or self.evidence.subject(claim)
            pair = Pair(quoted(gist), source.excerpt, speaker, source.context or "")
            if _LEANS_BACK.match(gist) or verify_pairs([pair], cache=self.cache)[0].verdict != "supported":
                return ""
        return quoted(gist) if gist else ""


def _is_whole(sentence: str, source: Source) -> bool:
    """Not a list's item, a heading or an introduction, which say nothing alone in a cell."""
    is_closed = stopped(sentence) == sentence or "…" in sentence or len(sentence.split()) > _FEWEST_CELL_WORDS
    return (
        is_closed
        and len(sentence.split()) > 3
        and not sentence[0].islower()
        and not source.excerpt.endswith(":")
    )


def _short_forms(sentence: str) -> Iterator[str]:
    """The sentence if it is short enough, then its openings that end a clause and leave out no condition."""
    if len(sentence.split()) <= MAX_CELL_WORDS:
        yield stopped(sentence)
    for end in reversed(list(_CLAUSE_END.finditer(sentence))):
        opening = sentence[: end.start()]
        has_main_clause = "," in opening or not _SUBORDINATE.match(opening)
        sized = _FEWEST_CELL_WORDS <= len(opening.split()) <= MAX_CELL_WORDS
        if (
            sized
            and has_main_clause
            and "(" not in opening.rpartition(")")[2]
            and not any(turn.search(sentence, end.end()) for turn in (_TURNS, CONDITION, NEGATION))
        ):
            yield f"{opening} …"


def _claims_by_cell(brief: Brief, evidence: Evidence) -> dict[str, dict[str, list[Claim]]]:
    """By subject, then by column. Empty if the piece is to have no table.

    A claim is filed under one question though it may answer several, so a question is a column only if each
    of its empty cells is a recorded gap. Otherwise "Not established" could be untrue.
    """
    about: dict[str, list[Claim]] = {name: [] for name in evidence.subjects}
    for claim in evidence.usable:
        about.get(evidence.subject(claim), []).append(claim)
    room = max(brief.words - _FRAME_WORDS, 0) // _PIECE_WORDS_A_CELL // max(sum(map(bool, about.values())), 1)
    if brief.form != "explainer" or not is_comparison(evidence) or not any(about.values()) or not room:
        return {}
    gaps = {(search.subject, search.topic) for search in evidence.handoff.searches}
    answered = dict.fromkeys(claim.topic for claim in evidence.usable if claim.topic)
    columns = [
        topic
        for topic in dict.fromkeys([*evidence.handoff.topics, *answered])
        if topic in answered
        and all(
            not claims or (name, topic) in gaps or any(claim.topic == topic for claim in claims)
            for name, claims in about.items()
        )
    ][: min(room, MAX_COLUMNS)]
    if columns in ([], [brief.question]):
        return {name: {FINDINGS_HEADING: claims} for name, claims in about.items()}
    return {
        name: {topic: [claim for claim in claims if claim.topic == topic] for topic in columns}
        for name, claims in about.items()
    }

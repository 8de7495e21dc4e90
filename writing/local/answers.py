"""The name, place, date or figure that each news passage gives as its answer."""

from typing import NamedTuple

from common.english.lexicon import is_negated
from common.english.questions import parse_question
from common.english.short_answers import is_description, same_answer
from common.local_models import Cache, rank_pairs
from common.local_models.answers import find_answers
from research.handoff import Claim
from writing.evidence import Evidence, is_news
from writing.framing.statements import quotation

_MOST_READ = 24
_SURE = 3.0
_BEHIND = 9.0
_PLAINLY_ON_IT = 6.0
"""A logit of the ranking model."""
_RELEVANCE_COUNTS = 0.5


class Answer(NamedTuple):
    claim: Claim
    words: str
    """Empty if they are not of the kind asked for."""
    margin: float
    relevance: float

    @property
    def merit(self) -> float:
        return self.margin + _RELEVANCE_COUNTS * self.relevance

    @property
    def is_sure(self) -> bool:
        return bool(self.words) and self.margin >= _SURE

    def agrees_with(self, other: "Answer") -> bool:
        return self.claim.topic == other.claim.topic and same_answer(self.words, other.words)


def read_answers(claims: list[Claim], evidence: Evidence, cache: Cache | None) -> list[Answer]:
    """The best first. Each passage is read alone, as the brief's reader will meet it."""
    read = [
        (claim, question, words)
        for claim in claims
        if is_news(evidence.source(claim)) and (words := quotation(claim, evidence))
        if (question := parse_question(claim.topic or "", [])).is_pointed
    ][:_MOST_READ]
    pairs = [(question.text, words) for _, question, words in read]
    answers = []
    for (claim, question, words), span, relevance in zip(
        read, find_answers(pairs, cache), rank_pairs(pairs, cache), strict=True
    ):
        said = words[span.start : span.end]
        answers.append(Answer(claim, said * question.admits(said), span.margin, relevance))
    return sorted(answers, key=lambda answer: -answer.merit)


def best_answer(answers: list[Answer], evidence: Evidence) -> Answer | None:
    """The surest answer that a second outlet gives too or, failing that, the surest."""
    sure = [answer for answer in answers if answer.is_sure]
    return max(sure, key=lambda answer: _is_borne_out(answer, answers, evidence), default=None)


def _is_borne_out(answer: Answer, answers: list[Answer], evidence: Evidence) -> bool:
    return len({evidence.source(other.claim).url for other in answers if answer.agrees_with(other)}) > 1


def adding_nothing(answers: list[Answer], evidence: Evidence) -> set[str]:
    """Once a question is surely answered: passages with no answer, and an outlet's repeats."""
    kept: list[Answer] = []

    def stance(answer: Answer) -> tuple[str, bool]:
        return evidence.source(answer.claim).url, is_negated(quotation(answer.claim, evidence))

    for answer in answers:
        own = [other for other in answers if other.claim.topic == answer.claim.topic]
        best = best_answer(own, evidence)
        # One who denies the answer gives none, and is plainly on the question.
        disputes = answer.relevance >= _PLAINLY_ON_IT and stance(answer)[1]
        repeats = any(answer.agrees_with(other) and stance(answer) == stance(other) for other in kept)
        if not best or (
            (disputes or answer.agrees_with(best) or _rivals(answer, best, own, evidence)) and not repeats
        ):
            kept.append(answer)
    return {answer.claim.claim_id for answer in answers if answer not in kept}


def _rivals(answer: Answer, best: Answer, answers: list[Answer], evidence: Evidence) -> bool:
    """Whether it may be a further answer. Beside a name, "a local lawmaker" is none."""
    # Nearly every sentence of a report has some place or day in it, and the answer model points at that.
    question = parse_question(answer.claim.topic or "", [])
    is_alone = _is_borne_out(best, answers, evidence) and not _is_borne_out(answer, answers, evidence)
    if is_alone and (question.asks_where or question.asks_when):
        return False
    is_vaguer = is_description(answer.words) and not is_description(best.words)
    is_near = answer.margin >= 0 and answer.merit >= best.merit - _BEHIND
    return bool(answer.words) and is_near and (not is_vaguer or any(map(str.isdigit, answer.words)))

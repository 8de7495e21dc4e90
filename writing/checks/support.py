"""Whether the passage bears out what the rules could not fault: the model's reading, weighed with the words."""

import math

from common.local_models import Cache, Entailment, entail, rank_pairs
from writing.checks.cases import Fault, in_quotes
from writing.checks.questions import clause_questions, question
from writing.checks.reading import Reading
from writing.checks.vocabulary import NEGATION

# A sentence passes when its weighted features add up to zero or more. They come from
# `python -m tests.benchmarks.fit_support`.
WEIGHTS = {
    "excerpt": 0.18,
    "excerpt_entailed": 0.59,
    "long": -0.03,
    "long_entailed": 0.2,
    "relevance": 0.22,
    "new_names": -0.49,
}

# No weighing may pass a sentence, or a clause of one, that the model all but rules out.
_LEAST_ENTAILED = 0.005
_LEAST_FOR_A_CLAUSE = 0.1
_CONTRADICTED = 0.6
_SURELY_CONTRADICTED = 0.9
_SHOWN_WORDS = 5

Features = dict[str, float]


def doubts(readings: list[Reading], cache: Cache | None) -> list[list[Fault]]:
    """A fault, or none, for each reading. Only a sentence that passes whole is then read clause by clause."""
    faults = [
        [] if _passes(reading, score, weighed) else [_fault(reading, score)]
        for reading, (score, weighed) in zip(readings, measure(readings, cache), strict=True)
    ]
    asked = [
        (found, clause, pair)
        for reading, found in zip(readings, faults, strict=True)
        if not found
        for clause, pair in clause_questions(reading)
    ]
    for (found, clause, _), score in zip(asked, entail([pair for *_, pair in asked], cache), strict=True):
        if score.entailed < _LEAST_FOR_A_CLAUSE:
            found.append(Fault(f"The passage does not bear out {in_quotes([clause])}.", (clause,)))
    return faults


def measure(readings: list[Reading], cache: Cache | None) -> list[tuple[Entailment, Features | None]]:
    """The model's scores, and the features to weigh unless those scores settle the matter."""
    questions = [question(reading) for reading in readings]
    scores = entail(questions, cache)
    is_open = [not _is_ruled_out(*found) for found in zip(readings, scores, strict=True)]
    to_rank = [n for n, reading in enumerate(readings) if is_open[n] and not _is_chosen(reading)]
    relevance = dict(zip(to_rank, rank_pairs([questions[n][::-1] for n in to_rank], cache), strict=True))
    return [
        (score, _features(reading, score, relevance.get(n, 0)) if is_open[n] else None)
        for n, (reading, score) in enumerate(zip(readings, scores, strict=True))
    ]


def _is_ruled_out(reading: Reading, score: Entailment) -> bool:
    limit = _CONTRADICTED if reading.restated else _SURELY_CONTRADICTED
    return score.entailed < _LEAST_ENTAILED or score.contradicted >= limit


def _is_chosen(reading: Reading) -> bool:
    """An excerpt or a named speaker's words were picked for their relevance, which therefore proves nothing."""
    return reading.is_excerpt or bool(reading.speakers)


def _features(reading: Reading, score: Entailment, relevance: float) -> Features:
    """On a long passage the model hesitates, so there the ranker's view of its relevance counts too."""
    entailed = min(score.entailed, 0.998)
    odds = math.log(entailed / (1 - entailed))
    if _is_chosen(reading):
        return {"excerpt": 1, "excerpt_entailed": odds}
    new_names = min(3, sum(word[0].isupper() for word in reading.new_words))
    return {"long": 1, "long_entailed": odds, "relevance": relevance, "new_names": new_names}


def _passes(reading: Reading, score: Entailment, features: Features | None) -> bool:
    if not reading.english:
        return score.entailed >= 0.5
    return features is not None and sum(WEIGHTS[name] * value for name, value in features.items()) >= 0


def _fault(reading: Reading, score: Entailment) -> Fault:
    if not reading.english:
        return Fault("The check reads English, and could not confirm this. Compare it with the passage.")
    basis = reading.basis[0].text
    new = reading.new_words
    ours, theirs = NEGATION.findall(reading.statement), NEGATION.findall(basis)
    # The model also calls a sentence contradicted when it is about something else.
    if score.contradicted >= _CONTRADICTED and len(reading.stems & reading.known) >= len(reading.stems) / 2:
        if bool(ours) != bool(theirs):
            return Fault("The passage says the opposite.", (*ours, *new), tuple(theirs or [basis]), True)
        return Fault("The passage says otherwise.", tuple(new or [reading.statement]), (basis,), True)
    if ours and not NEGATION.search(reading.evidence):
        reason = f"Says {in_quotes(ours)}, but the passage denies no such thing. Its silence is not a denial."
        return Fault(reason, (*ours, *new), (basis,))
    if new:
        reason = f"The passage does not bear this out. It does not say {in_quotes(new[:_SHOWN_WORDS])}."
        return Fault(reason, tuple(new), (basis,))
    return Fault("The passage has these words, but does not say this.", (reading.statement,), (basis,))

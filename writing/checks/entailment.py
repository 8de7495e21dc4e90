"""Whether the passage bears out what the rules could not fault, by the model's reading of it."""

import math

from common.local_models import Cache, Entailment, close_reading_model, entail, rank_pairs
from writing.checks.alignment import Reading
from writing.checks.cases import Fault, in_quotes
from writing.checks.questions import clause_questions, question
from writing.checks.vocabulary import NEGATION

# How sure the model must be of a sentence that cites an excerpt. It is all but certain of a faithful sentence
# made only of the source's words, so there any hesitation is a warning.
_ENOUGH = 0.7
_ENOUGH_FOR_A_COPY = 0.9
_ENOUGH_FOR_A_CLAUSE = 0.1

# The larger model takes three to five times as long. It earns that on a short excerpt, where it misses half
# as many overstatements, but not on a long passage.
_ENOUGH_WHEN_READ_CLOSELY = 0.97
_CLOSE_READING_WORDS = 80

# On a long passage the model hesitates, so its score is weighed with others, and a sum of zero passes.
# The weights come from `python -m tests.benchmarks.fit_support`.
WEIGHTS = {"bias": -0.06, "entailed": 0.21, "relevance": 0.22, "new_names": -0.45}
_LEAST_ENTAILED = 0.005
_CONTRADICTED = 0.6
_SURELY_CONTRADICTED = 0.9

_SHOWN_WORDS = 5

Features = dict[str, float]


def doubts(readings: list[Reading], cache: Cache | None) -> list[list[Fault]]:
    """A fault, or none, for each reading. Only a sentence that passes whole is then read clause by clause."""
    model = close_reading_model()
    close = [reading for reading in readings if model and _is_close(reading)]
    outcomes = {
        reading: (score, score.entailed >= _ENOUGH_WHEN_READ_CLOSELY)
        for reading, score in zip(close, entail([question(x) for x in close], cache, model), strict=True)
    }
    rest = [reading for reading in readings if reading not in outcomes]
    for reading, (score, weighed) in zip(rest, measure(rest, cache), strict=True):
        outcomes[reading] = score, _passes(reading, score, weighed)
    faults = [[] if outcomes[x][1] else [_fault(x, outcomes[x][0])] for x in readings]
    asked = [
        (found, clause, pair)
        for reading, found in zip(readings, faults, strict=True)
        if not found
        for clause, pair in clause_questions(reading)
    ]
    for (found, clause, _), score in zip(asked, entail([pair for *_, pair in asked], cache), strict=True):
        if score.entailed < _ENOUGH_FOR_A_CLAUSE:
            found.append(Fault(f"The passage does not bear out {in_quotes([clause])}.", (clause,)))
    return faults


def _is_close(reading: Reading) -> bool:
    words = sum(len(line.text.split()) for line in reading.lines if line.cited)
    return reading.english and reading.is_excerpt and words <= _CLOSE_READING_WORDS


def measure(readings: list[Reading], cache: Cache | None) -> list[tuple[Entailment, Features | None]]:
    """The model's scores, and the features to weigh where those scores alone do not decide."""
    questions = [question(reading) for reading in readings]
    scores = entail(questions, cache)
    weighed = [n for n, reading in enumerate(readings) if _is_weighed(reading, scores[n])]
    relevance = dict(zip(weighed, rank_pairs([questions[n][::-1] for n in weighed], cache), strict=True))
    return [
        (score, _features(readings[n], score, relevance[n]) if n in relevance else None)
        for n, score in enumerate(scores)
    ]


def _is_weighed(reading: Reading, score: Entailment) -> bool:
    """Not an excerpt or a named speaker's words: those were picked for relevance, which then proves nothing.

    Nor may weighing pass what the model all but rules out.
    """
    if reading.is_excerpt or reading.speakers or not reading.english:
        return False
    limit = _CONTRADICTED if reading.restated else _SURELY_CONTRADICTED
    return score.entailed >= _LEAST_ENTAILED and score.contradicted < limit


def _features(reading: Reading, score: Entailment, relevance: float) -> Features:
    entailed = min(score.entailed, 0.998)
    return {
        "bias": 1,
        "entailed": math.log(entailed / (1 - entailed)),
        "relevance": relevance,
        "new_names": min(3, sum(word[0].isupper() for word in reading.new_words)),
    }


def _passes(reading: Reading, score: Entailment, features: Features | None) -> bool:
    if features:
        return sum(WEIGHTS[name] * value for name, value in features.items()) >= 0
    is_copy = reading.english and not (reading.new_words or reading.case.lead)
    return score.entailed >= (_ENOUGH_FOR_A_COPY if is_copy else _ENOUGH)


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

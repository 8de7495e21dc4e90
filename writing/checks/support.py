"""Whether the passage bears out what the rules could not fault: the model's reading, weighed with the words."""

import math
import re

from common.local_models import Cache, Entailment, entail
from writing.checks.attribution import beyond_attribution
from writing.checks.cases import Fault, in_quotes
from writing.checks.reading import Line, Reading
from writing.checks.words import stems

# Fitted by `python -m tests.benchmarks.fit_support`.
WEIGHTS = {"bias": 0.5, "entailed": 0.6, "new_words": -0.2}
_SURELY_CONTRADICTED = 0.8
_SHOWN_WORDS = 5


def doubts(readings: list[Reading], cache: Cache | None) -> list[list[Fault]]:
    scores = entail([question(reading) for reading in readings], cache)
    found = [_doubt(reading, score) for reading, score in zip(readings, scores, strict=True)]
    return [[fault] if fault else [] for fault in found]


def question(reading: Reading) -> tuple[str, str]:
    """The premise and the hypothesis, with the speaker named in both."""
    premise = " ".join(_voiced(line) for line in reading.window)
    hypothesis = reading.statement
    if len(reading.speakers) == 1:
        speaker = reading.speakers[0]
        if _FIRST_PERSON.search(hypothesis) and _FIRST_PERSON.search(reading.evidence):
            hypothesis = _voiced(Line(hypothesis, frozenset(), speaker))
        if _FIRST_PERSON.search(reading.evidence):
            hypothesis = re.sub(
                r"^[Ii]t\b(?! is \w+ (?:to|that))|\b[Tt]he (?:company|firm)\b", lambda _: speaker, hypothesis
            )
        if stems(speaker) & stems(hypothesis) and not stems(speaker) & stems(premise):
            premise = f"{speaker}: {premise}"
    elif reading.speakers:
        premise = " ".join(f"{line.speaker} says: {_voiced(line)}" for line in reading.window)
    hypothesis = re.sub(r"[“”]", "", f"{reading.case.lead} {hypothesis}").strip(' "')
    return premise, hypothesis[:1].upper() + hypothesis[1:].rstrip(",.") + "."


_FIRST_PERSON = re.compile(
    r"\b(?:(?P<whose>[Oo]ur|[Mm]y)|[Ww]e|us|(?<![A-Z]\w )I(?= [a-z]|['’])|me)\b(?P<verb>['’](?:ll|re|ve|m))?"
)
_CONTRACTED = {"ll": " will", "re": " is", "ve": " has", "m": " is"}


def _voiced(line: Line) -> str:
    text = line.text if re.search(r"\W$", line.text) else f"{line.text}."
    if not line.speaker:
        return text

    def named(match: re.Match[str]) -> str:
        return line.speaker + ("'s" if match["whose"] else _CONTRACTED.get((match["verb"] or "")[1:], ""))

    return _FIRST_PERSON.sub(named, text)


def features(reading: Reading, score: Entailment) -> dict[str, float]:
    return {
        "bias": 1,
        "entailed": _log_odds(score.entailed),
        "new_words": len(beyond_attribution(reading.statement, reading.known)),
    }


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 0.002), 0.998)
    return math.log(probability / (1 - probability))


def _doubt(reading: Reading, score: Entailment) -> Fault | None:
    if not reading.english:
        if score.entailed >= 0.5:
            return None
        return Fault("The check reads English, and could not confirm this. Compare it with the passage.")
    if sum(WEIGHTS[name] * value for name, value in features(reading, score).items()) >= 0:
        return None
    basis = tuple(line.text for line in reading.basis[:1])
    new = beyond_attribution(reading.statement, reading.known)
    if (
        score.contradicted >= _SURELY_CONTRADICTED
        and len(reading.stems & reading.known) >= len(reading.stems) / 2
    ):
        return Fault("The passage says otherwise.", tuple(new), basis, contradicts=True)
    if new:
        reason = f"The passage does not bear this out: it has nothing on {in_quotes(new[:_SHOWN_WORDS])}."
        return Fault(reason, tuple(new), basis)
    return Fault("The passage uses these words, but does not say this.", (reading.statement,), basis)

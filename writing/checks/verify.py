"""The sentence check: rules first, and the model only for what they leave open."""

import hashlib
import re
from dataclasses import asdict, astuple, replace
from functools import cache as once
from pathlib import Path
from typing import Any

from django.conf import settings

from common import english, supporting_lines
from common.english.attribution import speakers_of
from common.english.tokens import WORD, flat
from common.local_models import Cache, close_reading_model, remembered
from writing.checks import silence
from writing.checks.alignment import Reading
from writing.checks.cases import INFERRED, Case, Fault, Pair, Passage, Verdict, explain
from writing.checks.entailment import doubts, groundless_accusation
from writing.checks.frames import beyond_attribution
from writing.checks.rules import exact_faults, faults_of_meaning, misreported_speech
from writing.checks.rules.quotations import is_opening_clause, is_verbatim

MAX_SENTENCE_CHARACTERS = 4000


def verify_pairs(pairs: list[Pair], *, cache: Cache | None = None) -> list[Verdict]:
    """Whether each claim says no more than its evidence."""
    return verify_cases([as_case(pair) for pair in pairs], cache)


def as_case(pair: Pair) -> Case:
    [[credited]] = speakers_of([[pair.claim[:MAX_SENTENCE_CHARACTERS]]])
    passage = Passage(pair.evidence, pair.speaker.strip(), pair.context)
    return Case(pair.claim, (passage,), credited=credited.name if credited else "")


def verify_cases(cases: list[Case], cache: Cache | None) -> list[Verdict]:
    def judge(missing: list[tuple[Any, ...]]) -> list[dict[str, Any]]:
        return [asdict(verdict) for verdict in _judge([by_content[content] for content in missing], cache)]

    contents = [astuple(case) for case in cases]
    by_content = dict(zip(contents, cases, strict=True))
    purpose = ["verdict", _fingerprint(), settings.PROOFDESK_ENTAILMENT_MODEL, close_reading_model()]
    return [Verdict(**fields) for fields in remembered(cache, purpose, contents, judge)]


@once
def _fingerprint() -> str:
    """Of the rules' own text, so that no verdict outlives the rules that gave it."""
    files = [
        file for path in (__file__, english.__file__) for file in sorted(Path(path).parent.rglob("*.py"))
    ]
    files.append(Path(supporting_lines.__file__))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _judge(cases: list[Case], cache: Cache | None) -> list[Verdict]:
    outcomes = [apply_rules(case) for case in cases]
    doubted = iter(doubts([outcome for outcome in outcomes if isinstance(outcome, Reading)], cache))
    return [
        _verdict(case, next(doubted) if isinstance(outcome, Reading) else outcome)
        for case, outcome in zip(cases, outcomes, strict=True)
    ]


def apply_rules(case: Case) -> list[Fault] | Reading:
    """The faults, or none, where rules settle the case. Otherwise the reading, for the model."""
    if not WORD.search(case.sentence):
        return [Fault("There is no statement to check.")]
    if len(case.sentence) > MAX_SENTENCE_CHARACTERS:
        return [
            Fault(f"At over {MAX_SENTENCE_CHARACTERS:,} characters, this is too long to check. Split it.")
        ]
    if not any(WORD.search(passage.text) for passage in case.passages):
        return [Fault("There is no passage to check this against.")]
    reading = Reading(case)
    faults = misreported_speech(reading)
    if not faults and is_verbatim(reading):
        return []
    rest, silences = silence.parted(case.sentence, reading.origin)
    if silences and not any(silence.is_reported(unsaid, reading) for unsaid in silences):
        faults += [fault for unsaid in silences for fault in silence.broken_silences(unsaid, reading)]
        if not beyond_attribution(rest, reading.origin):
            return faults
        reading = Reading(replace(case, sentence=rest))
    of_meaning, faults = faults_of_meaning(reading), faults + exact_faults(reading)
    # A lost "may" is not what is wrong with a sentence that says something else altogether.
    if of_meaning and (fault := groundless_accusation(reading)):
        of_meaning = [fault]
    faults = of_meaning + faults
    if faults or is_opening_clause(reading):
        return faults
    if not case.inferred:
        return reading
    concluded = reading.statement.removeprefix(INFERRED)
    if not case.conclusion or flat(concluded) in flat(case.conclusion):
        return []
    return Reading(
        Case(concluded, (replace(case.passages[0], text=case.conclusion, context=""), *case.passages))
    )


def _verdict(case: Case, faults: list[Fault]) -> Verdict:
    if not faults:
        return Verdict("supported", "The passage bears this out.")
    reason, draft_marks, source_marks = explain(faults)
    source = "\n".join(f"{passage.text}\n{passage.context}" for passage in case.passages)
    return Verdict(
        "contradicted" if any(fault.contradicts for fault in faults) else "unsupported",
        reason,
        as_written(draft_marks, case.sentence),
        as_written(source_marks, source),
        any(fault.exact for fault in faults),
        all(fault.only_unconfirmed for fault in faults),
    )


def as_written(marks: list[str], text: str) -> list[str]:
    """Each mark as it stands in the text, whose spacing the rules ignore, less any that is not there."""
    found = (re.search(r"\s+".join(map(re.escape, mark.split())), text) for mark in marks if mark.strip())
    return list(dict.fromkeys(match[0] for match in found if match))

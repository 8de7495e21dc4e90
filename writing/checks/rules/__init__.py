"""What code can tell about a sentence and its passages without a model."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from writing.checks.alignment import Reading, Restated
from writing.checks.cases import Fault
from writing.checks.rules import (
    additions,
    dates,
    figures,
    names,
    qualifiers,
    quotations,
    scope,
    speakers,
)

Rule = Callable[[Reading], Iterable[Fault]]


def _in_each_clause(rule: Callable[[Restated, Reading], Iterable[Fault]]) -> Rule:
    return lambda reading: (fault for clause in reading.restated for fault in rule(clause, reading))


OF_SPEECH: list[Rule] = [quotations.misquotations, speakers.wrong_speaker]
EXACT: list[Rule] = [figures.wrong_figures, dates.wrong_dates, names.wrong_names, names.swapped_parties]
OF_MEANING: dict[str, Rule] = {
    "allegations": _in_each_clause(qualifiers.allegation_as_fact),
    "hedges": _in_each_clause(qualifiers.lost_hedges),
    "conditions": _in_each_clause(qualifiers.lost_conditions),
    "exceptions": _in_each_clause(qualifiers.lost_exceptions),
    "species": _in_each_clause(scope.lost_species),
    "settings": _in_each_clause(scope.lost_setting),
    "kinds of case": _in_each_clause(scope.lost_kind),
    "circumstances": _in_each_clause(scope.lost_circumstance),
    "alternatives": _in_each_clause(scope.lost_alternative),
    "groups": _in_each_clause(scope.lost_group),
    "comparisons and causes": additions.added_claims,
    "links made causes": additions.links_made_causes,
    "advice made a duty": additions.advice_made_duty,
}
"""What the entailment model lets through. `python -m tests.benchmarks rules` takes each out in turn."""


def misreported_speech(reading: Reading) -> list[Fault]:
    return [replace(fault, exact=True) for rule in OF_SPEECH for fault in rule(reading)]


def exact_faults(reading: Reading) -> list[Fault]:
    rules = EXACT if reading.english else [figures.wrong_digits]
    return [replace(fault, exact=True) for rule in rules for fault in rule(reading)]


def faults_of_meaning(reading: Reading) -> list[Fault]:
    return [fault for rule in OF_MEANING.values() for fault in rule(reading)] if reading.english else []

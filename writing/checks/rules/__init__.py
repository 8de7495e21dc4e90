"""What code can tell about a sentence and its passages without a model."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from writing.checks.alignment import Reading
from writing.checks.cases import Fault
from writing.checks.rules import (
    additions,
    dates,
    figures,
    names,
    omissions,
    qualifiers,
    quotations,
    scope,
    speakers,
)

Rule = Callable[[Reading], Iterable[Fault]]

OF_SPEECH: list[Rule] = [quotations.misquotations, speakers.wrong_speaker]
EXACT: list[Rule] = [figures.wrong_figures, dates.wrong_dates, names.wrong_names, names.swapped_parties]
OF_MEANING: list[Rule] = [
    qualifiers.lost_qualifiers,
    scope.widened_scope,
    omissions.omissions,
    additions.additions,
]


def misreported_speech(reading: Reading) -> list[Fault]:
    return [replace(fault, exact=True) for rule in OF_SPEECH for fault in rule(reading)]


def exact_faults(reading: Reading) -> list[Fault]:
    rules = EXACT if reading.english else [figures.wrong_digits]
    return [replace(fault, exact=True) for rule in rules for fault in rule(reading)]


def faults_of_meaning(reading: Reading) -> list[Fault]:
    return [fault for rule in OF_MEANING for fault in rule(reading)] if reading.english else []

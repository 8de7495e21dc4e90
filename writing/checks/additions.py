"""Absolutes, superlatives, comparisons and causes that the passage does not have."""

from collections.abc import Iterator

from writing.checks import vocabulary
from writing.checks.cases import Fault, in_quotes
from writing.checks.reading import Reading


def additions(reading: Reading) -> Iterator[Fault]:
    statement = reading.statement
    near = " ".join(f"{line.lead_in} {line.text}" for line in reading.window)
    added = [
        match[0]
        for addition in vocabulary.ADDITIONS
        if (match := addition.said.search(statement))
        and not (addition.borne_out.search(near) or addition.said.search(near))
    ]
    if added:
        yield Fault(f"Adds {in_quotes(added)}, which the passage does not say.", tuple(added))

    basis = " ".join(line.text for line in reading.basis)
    link, effect = vocabulary.ASSOCIATION.search(basis), vocabulary.EFFECT.search(statement)
    if link and effect and reading.restated and not vocabulary.ASSOCIATION_KEPT.search(statement) and effect[0] not in basis:
        reason = f"The passage reports a link ({in_quotes([link[0]])}), and {in_quotes([effect[0]])} makes it a cause."
        yield Fault(reason, (effect[0],), (link[0],))

    advice, duty = vocabulary.ADVICE.search(basis), vocabulary.DUTY.search(statement)
    if advice and duty and not vocabulary.DUTY.search(near) and not vocabulary.ADVICE.search(statement):
        reason = f"Says {in_quotes([duty[0]])} where the passage says only {in_quotes([advice[0]])}."
        yield Fault(reason, (duty[0],), (advice[0],))

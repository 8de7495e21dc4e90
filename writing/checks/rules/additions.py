"""Comparisons, causes and duties that the passage does not have."""

from collections.abc import Iterator

from common.english.clauses import phrase_at
from common.english.lexicon import phrases
from writing.checks.alignment import Reading
from writing.checks.cases import Fault, dropped, in_quotes
from writing.checks.overlap import stem_set
from writing.checks.rules import vocabulary

_AFTER = phrases("after, following, since, coincid\\w+ with")
_CHANGED = phrases("""reduced, lowered, raised, increased, improved, boosted, cut, halved, doubled, pushed,
    sent, brought, wiped, knocked, lifted, dragged, slashed, curbed, eased, fuell?ed, spurred, forced,
    produced,
    created, delivered, ended, stopped, sank, hurt, helped, saved, killed, cost, made, drew, paid off""")
_SAID_TO_GO_WITH = phrases("(?:associated|correlated) with, (?:linked|tied) (?:to|with)")
_TREATED = phrases("cut, reduced, lowered, raised, improved, increased, prevented, slowed")
_MERELY_HAD = phrases("ha(?:d|s|ve), were, saw, showed, reported, scored, with, in, found")


def added_claims(reading: Reading) -> Iterator[Fault]:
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


def links_made_causes(reading: Reading) -> Iterator[Fault]:
    statement, basis = reading.statement, " ".join(line.text for line in reading.basis)
    if reading.restated and not vocabulary.ASSOCIATION_KEPT.search(statement):
        yield from _link_made_a_cause(statement, basis)
        yield from _sequence_made_a_cause(statement, basis)


def advice_made_duty(reading: Reading) -> Iterator[Fault]:
    statement, basis = reading.statement, " ".join(line.text for line in reading.basis)
    near = " ".join(f"{line.lead_in} {line.text}" for line in reading.window)
    advice, duty = vocabulary.ADVICE.search(basis), vocabulary.DUTY.search(statement)
    if advice and duty and not vocabulary.DUTY.search(near) and not vocabulary.ADVICE.search(statement):
        reason = f"Says {in_quotes([duty[0]])} where the passage says only {in_quotes([advice[0]])}."
        yield Fault(reason, (duty[0],), (advice[0],))


def _link_made_a_cause(statement: str, basis: str) -> Iterator[Fault]:
    link, effect = vocabulary.ASSOCIATION.search(basis), vocabulary.EFFECT.search(statement)
    if link and effect:
        is_the_sources = stem_set(effect[0]) <= stem_set(" ".join(vocabulary.EFFECT.findall(basis)))
        is_in_other_words = link[0].endswith("who") and _TREATED.search(basis[: link.start()])
        if not (is_the_sources or is_in_other_words):
            yield _made_a_cause("reports a link", link[0], effect[0])
    elif (link := _SAID_TO_GO_WITH.search(basis)) and not _MERELY_HAD.search(statement):
        sides = stem_set(basis[: link.start()]), stem_set(phrase_at(basis, link.end()))
        if all(side & stem_set(statement) for side in sides):
            yield dropped(link[0])


def _sequence_made_a_cause(statement: str, basis: str) -> Iterator[Fault]:
    """ "Traffic fell after the toll" as "The toll cut traffic"."""
    effect = vocabulary.EFFECT.search(statement) or _CHANGED.search(statement)
    sequel = _AFTER.search(basis)
    if effect and sequel and not _AFTER.search(statement) and not vocabulary.EFFECT.search(basis):
        earlier = phrase_at(basis, sequel.start())
        doer = stem_set(statement[: effect.start()])
        if doer & stem_set(earlier) and not doer & stem_set(basis.replace(earlier, " ")):
            yield _made_a_cause("gives only the order of events", sequel[0], effect[0])


def _made_a_cause(what: str, source_words: str, effect: str) -> Fault:
    reason = f"The passage {what} ({in_quotes([source_words])}), and {in_quotes([effect])} makes it a cause."
    return Fault(reason, (effect,), (source_words,))

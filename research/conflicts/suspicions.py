"""Rules that say why two statements might disagree, and what the language model must confirm.

The model alone will not do. It calls statements about different things contradictory, and it misses an
exception unless the exception is its premise and the promise, cut to one clause, its hypothesis.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal

from research.conflicts import vocabulary as words
from research.conflicts.figures import differing_figures
from research.conflicts.scope import Scope
from research.conflicts.statements import Clause, Statement, figures, is_first_person
from research.conflicts.vocabulary import ACTS, UMBRELLAS, stem

Kind = Literal["figures", "exception", "contradiction"]
Alike = Callable[[str, str], bool]
"""Whether two words mean much the same."""

_PARAPHRASE = 0.55
_ACT_NAMES = {act for act, _ in ACTS.values()}


@dataclass(frozen=True)
class Probe:
    """A question for the model, and the least score that counts as yes."""

    premise: str
    hypothesis: str
    verdict: Literal["entailed", "contradicted"]
    threshold: float


@dataclass(frozen=True)
class Suspicion:
    kind: Kind
    first: Statement
    """For an exception, the absolute."""
    second: Statement
    quotes: tuple[str, str]
    point: str
    """What they differ on: an act, or two figures."""
    probes: tuple[Probe, ...]
    """All must be confirmed."""


def suspect(
    a: Statement, b: Statement, scopes: tuple[Scope, Scope], similarity: float, alike: Alike
) -> list[Suspicion]:
    """The ways in which two statements of one party may disagree, the likeliest first."""
    if scopes[0].other_plan(scopes[1]) or any(words.NO_STATEMENT.search(s.text) for s in (a, b)):
        return []
    denials = sorted([*_denials(a, b, similarity, alike), *_denials(b, a, similarity, alike)], key=_flat_last)
    counted = not {figure.unit for figure in figures(a.text)}.isdisjoint(f.unit for f in figures(b.text))
    if scopes[0].other_setting(scopes[1]):
        # The place or date may itself be the point: "only in Ireland", "opened in 1962".
        if counted or any(suspicion.point != "only" for suspicion in denials):
            return []
    elif counted:
        return [*denials[:1], *_figures(a, b, alike)]
    return denials or list(_rival_accounts(a, b, similarity, alike))


def _flat_last(suspicion: Suspicion) -> bool:
    return suspicion.kind != "exception"


def _figures(a: Statement, b: Statement, alike: Alike) -> Iterator[Suspicion]:
    """Two figures measure the same thing if, once they are made equal, one statement implies the other."""
    if _stated_together(a, b):
        return
    for (clause_a, figure_a), (clause_b, figure_b) in differing_figures(a, b):
        shared = _overlap(clause_a.things, b.things, alike), _overlap(clause_b.things, a.things, alike)
        tests = [
            (Probe(_voiced(a), clause_b.text.replace(figure_b.words, figure_a.words), "entailed", 0.5),),
            (Probe(_voiced(b), clause_a.text.replace(figure_a.words, figure_b.words), "entailed", 0.5),),
        ]
        # "Erased within 30 days" and "remain for 180 days" imply nothing of each other, whatever the figure.
        if max(shared) == 1 and _acts(clause_a) & _acts(clause_b):
            tests.append(_each_rules_out_the_other(clause_a.text, clause_b.text))
        point = " against ".join(sorted((figure_a.words, figure_b.words)))
        for probes in tests:
            yield Suspicion("figures", a, b, (clause_a.text, clause_b.text), point, probes)


def _stated_together(a: Statement, b: Statement) -> bool:
    """A party that gives two figures in one paragraph is describing stages or cases, not disagreeing."""
    paragraph = a.source.context or ""
    return a.source.url == b.source.url and b.source.excerpt in paragraph and is_first_person(paragraph)


def _acts(clause: Clause) -> set[str]:
    return {act for act, _ in clause.stances} & _ACT_NAMES


def _denials(firm: Statement, other: Statement, similarity: float, alike: Alike) -> Iterator[Suspicion]:
    """Where `firm` says something without reserve, and `other` says the opposite of it or of part of it."""
    if words.PROVISO.search(firm.text):
        return
    for promise, reply in product(firm.clauses, other.clauses):
        absolute = any(pattern.search(promise.main) for pattern in (words.ABSOLUTE, words.FINALITY))
        if words.HEDGE.search(promise.main) and not absolute:
            continue
        point = _point_at_issue(firm, promise, other, reply)
        sweeping = absolute or words.NEGATION.search(promise.main)
        if point and (sweeping or similarity >= _PARAPHRASE) and _covers(promise, reply, other, point, alike):
            kind: Kind = "exception" if absolute or words.HEDGE.search(reply.main) else "contradiction"
            probe = Probe(_voiced(other), promise.text, "contradicted", 0.8)
            yield Suspicion(kind, firm, other, (promise.text, reply.text), point, (probe,))


def _point_at_issue(firm: Statement, promise: Clause, other: Statement, reply: Clause) -> str:
    opposed = {act for act, affirms in promise.stances - reply.stances if (act, not affirms) in reply.stances}
    if "keep" in opposed:
        return "keep" if ("keep", False) in promise.stances and _outlasts(firm, promise, other) else ""
    not_for_money = words.SALE.search(promise.main) and not words.GIFT.search(promise.main)
    if not_for_money and ("share", False) in promise.stances:
        return "share" if "share" in opposed and words.PAYMENT.search(other.text) else ""
    if opposed:
        return min(opposed, key=lambda act: (act not in _ACT_NAMES, act))
    if words.ONLY.search(promise.main) and promise.stances & reply.stances:
        return "only"
    negated = [bool(words.NEGATION.search(clause.main)) for clause in (promise, reply)]
    return "all" if words.ABSOLUTE.search(promise.main) and negated == [False, True] else ""


def _outlasts(ending: Statement, promise: Clause, keeping: Statement) -> bool:
    """To keep a thing and then end it are stages. They conflict only if it is kept beyond the end."""
    deadlines, periods = ([f.value for f in figures(s.text) if f.unit == "day"] for s in (ending, keeping))
    if deadlines and periods and max(periods) <= max(deadlines):
        return False
    never_kept = words.NEGATION.search(promise.main) and not words.FINALITY.search(promise.main)
    return bool(never_kept or words.OUTLASTING.search(keeping.text))


def _covers(promise: Clause, reply: Clause, other: Statement, point: str, alike: Alike) -> bool:
    """Whether the promise is about what the reply is about."""
    named = {word for word in promise.things if stem(word) not in UMBRELLAS}
    if not named:
        return point in _ACT_NAMES or _overlap(promise.things, other.things, alike) > 0
    return (
        max(_overlap(promise.things, other.things, alike), _overlap(reply.things, promise.things, alike))
        >= 0.5
    )


def _rival_accounts(a: Statement, b: Statement, similarity: float, alike: Alike) -> Iterator[Suspicion]:
    """Two flat statements of one matter, of which each rules out the other, in words that no rule knows."""
    reserved = any(words.HEDGE.search(s.text) or words.PROVISO.search(s.text) for s in (a, b))
    shared = max(_overlap(a.things, b.things, alike), _overlap(b.things, a.things, alike))
    if similarity >= _PARAPHRASE and not reserved and shared >= 0.3:
        yield Suspicion(
            "contradiction", a, b, (a.text, b.text), "", _each_rules_out_the_other(a.text, b.text)
        )


def _each_rules_out_the_other(a: str, b: str) -> tuple[Probe, Probe]:
    return Probe(a, b, "contradicted", 0.95), Probe(b, a, "contradicted", 0.95)


def _overlap(things: frozenset[str], others: frozenset[str], alike: Alike) -> float:
    return sum(any(alike(thing, other) for other in others) for thing in things) / max(len(things), 1)


def _voiced(statement: Statement) -> str:
    """The model cannot know who "we" or "the company" is."""
    subject = statement.claim.subject
    return f"{subject}: {statement.text}" if subject and subject not in statement.text else statement.text

"""Which rules apply to a pair of statements."""

from research.conflicts.denials import denials, rival_accounts
from research.conflicts.figures import different_figures
from research.conflicts.scope import Scope
from research.conflicts.statements import Statement
from research.conflicts.suspicions import Likeness, Suspicion
from research.conflicts.vocabulary import NO_STATEMENT


def suspect(a: Statement, b: Statement, scopes: tuple[Scope, Scope], likeness: Likeness) -> list[Suspicion]:
    """The ways in which two statements of one party may disagree, the likeliest first."""
    if scopes[0].other_plan(scopes[1]) or NO_STATEMENT.search(a.text) or NO_STATEMENT.search(b.text):
        return []
    denied = [*denials(a, b, likeness), *denials(b, a, likeness)]
    denied.sort(key=lambda suspicion: (not suspicion.point, suspicion.kind != "exception"))
    counted = not {figure.unit for figure in a.figures}.isdisjoint(figure.unit for figure in b.figures)
    # Another place or date is another matter, unless it is the very point: "only in Ireland", "born in 1962".
    if scopes[0].other_setting(scopes[1]) and (counted or any(s.point not in ("", "only") for s in denied)):
        return []
    if counted and {figure.value for figure in a.figures} != {figure.value for figure in b.figures}:
        return [
            *[suspicion for suspicion in denied if suspicion.point][:1],
            *different_figures(a, b, likeness),
        ]
    return [*denied, *rival_accounts(a, b, likeness)]

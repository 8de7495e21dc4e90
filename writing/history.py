"""What each revision of a piece gained and lost, and what the gains cost."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from research.handoff import Handoff
from writing.draft import Draft
from writing.findings import Finding


@dataclass(frozen=True)
class Step:
    """One revision, with the findings that its checks raised and what was spent to make it."""

    number: int
    draft: Draft
    handoff: Handoff
    findings: list[Finding]
    tokens: int = 0
    cost: float | None = None
    """None where no prices are set."""


@dataclass(frozen=True)
class RevisionMeasure:
    """One revision against the one before. The first is measured against an empty page."""

    number: int
    words: int
    findings: int
    supported_claims: int
    """Claims that a sound sentence reports: one with no unsupported or stale finding."""
    coverage: int
    """Pairs of subject and question that those claims answer."""
    coverage_gained: int
    supported_lost: int
    """Claims that still stand in the evidence, but are no longer soundly reported."""
    citations_before: int
    citations_kept: int
    conflicts_resolved: int
    broken_sections: list[str]
    """Sections in which a sentence has a fault that it did not have before."""
    improvements: int
    """Claims newly reported, faults mended and conflicts resolved."""
    lasting_improvements: int
    """Those of them that no later revision undid."""
    tokens: int
    cost: float | None

    @property
    def tokens_per_improvement(self) -> float | None:
        return _per(self.tokens, self.lasting_improvements)

    @property
    def cost_per_improvement(self) -> float | None:
        return _per(self.cost, self.lasting_improvements)


@dataclass(frozen=True)
class History:
    revisions: list[RevisionMeasure]
    fragile_sections: list[tuple[str, int]]
    """Each section that broke more than once after the first draft, with the number of times."""

    @property
    def lasting_improvements(self) -> int:
        return sum(revision.lasting_improvements for revision in self.revisions)

    @property
    def tokens(self) -> int:
        return sum(revision.tokens for revision in self.revisions)

    @property
    def cost(self) -> float | None:
        costs = [revision.cost for revision in self.revisions if revision.cost is not None]
        return sum(costs) if costs else None

    @property
    def tokens_per_improvement(self) -> float | None:
        return _per(self.tokens, self.lasting_improvements)

    @property
    def cost_per_improvement(self) -> float | None:
        return _per(self.cost, self.lasting_improvements)


@dataclass(frozen=True)
class _State:
    cited: frozenset[str] = frozenset()
    supported: frozenset[str] = frozenset()
    covered: frozenset[tuple[str, str]] = frozenset()
    faulty: frozenset[str] = frozenset()
    conflicts: frozenset[frozenset[str]] = frozenset()


def measure_history(steps: list[Step]) -> History:
    """`steps` are oldest first."""
    states = [_State(), *map(_state, steps)]
    # What holds from each revision to the last, worked out backwards.
    lasting = list(states)
    for index in reversed(range(1, len(steps))):
        now, later = states[index], lasting[index + 1]
        lasting[index] = _State(
            supported=now.supported & later.supported,
            faulty=now.faulty | later.faulty,
            conflicts=now.conflicts | later.conflicts,
        )

    revisions: list[RevisionMeasure] = []
    breaks: Counter[str] = Counter()
    titles: dict[str, str] = {}
    for step, (before, now), kept in zip(steps, pairwise(states), lasting[1:], strict=True):
        standing = set(step.handoff.claims_by_id()) - step.handoff.stale_claim_ids()
        broken = _sections_holding(step.draft, now.faulty - before.faulty) if revisions else {}
        breaks.update(broken.keys())
        titles |= broken
        revisions.append(
            RevisionMeasure(
                number=step.number,
                words=step.draft.word_count,
                findings=len(step.findings),
                supported_claims=len(now.supported),
                coverage=len(now.covered),
                coverage_gained=len(now.covered - before.covered),
                supported_lost=len((before.supported - now.supported) & standing),
                citations_before=len(before.cited),
                citations_kept=len(before.cited & now.cited),
                conflicts_resolved=len(before.conflicts - now.conflicts),
                broken_sections=list(broken.values()),
                improvements=_improvements(before, now),
                lasting_improvements=_improvements(before, kept),
                tokens=step.tokens,
                cost=step.cost,
            )
        )
    return History(revisions, [(titles[id], times) for id, times in breaks.most_common() if times > 1])


def _state(step: Step) -> _State:
    faults = [finding for finding in step.findings if finding.kind in ("unsupported", "stale")]
    faulty = frozenset(id for finding in faults for id in finding.sentence_ids)
    claims = step.handoff.claims_by_id()
    sound = (sentence for sentence in step.draft.sentences if sentence.id not in faulty)
    supported = frozenset(key for sentence in sound for key in sentence.claim_ids if key in claims)
    return _State(
        cited=frozenset(step.draft.cited_claim_ids()),
        supported=supported,
        # A claim with no recorded question counts as a point of its own.
        covered=frozenset((claims[key].subject or "", claims[key].topic or key) for key in supported),
        faulty=faulty,
        conflicts=frozenset(frozenset(f.claim_ids) for f in step.findings if f.kind == "conflict"),
    )


def _improvements(before: _State, after: _State) -> int:
    gained, mended = after.supported - before.supported, before.faulty - after.faulty
    return len(gained) + len(mended) + len(before.conflicts - after.conflicts)


def _sections_holding(draft: Draft, ids: frozenset[str]) -> dict[str, str]:
    """Titles by the heading's id, which a section keeps when it is renamed."""
    holding = (section[0] for section in draft.sections() if any(sentence.id in ids for sentence in section))
    return dict((top.id, top.text) if top.role == "heading" else ("", "Opening") for top in holding)


def _per(spent: float | None, improvements: int) -> float | None:
    return spent / improvements if spent is not None and improvements else None

"""Bringing a workspace's derived parts into line with its claims, and handing it over."""

from research.conflicts import find_conflicts
from research.handoff import Handoff, RejectedSource
from research.rounds.questions import FACETS
from research.rounds.tools import Tools
from research.sources.coverage import coverage_of
from research.workspace.checklist import update_checklist
from research.workspace.state import Workspace


def settle(tools: Tools) -> Workspace:
    """Call after any change of claims. Conflicts wait for the last round of a run."""
    ws = tools.ws
    ws.silent_on_focus = [subject for subject in ws.rows if ws.focus and not _mentions_focus(tools, subject)]
    update_checklist(ws)
    if ws.finished:
        ws.provisional = []
        tools.kit.report("Comparing the evidence for conflicts")
        ws.conflicts = find_conflicts(to_handoff(ws), cache=tools.kit.cache) if len(ws.claims) > 1 else []
        ws.conflicts += [
            conflict
            for conflict in ws.imported_conflicts
            if {claim.claim_id for claim in ws.claims}.issuperset(conflict.claim_ids)
            and not any(set(found.claim_ids) == set(conflict.claim_ids) for found in ws.conflicts)
        ]
    return ws


def to_handoff(ws: Workspace) -> Handoff:
    """The evidence alone: no log, no notes, and nothing of a confidential file that was not used."""
    # Nobody asked the derived questions about figures and exceptions, so their gaps are not the story's.
    gaps = [gap for gap in ws.gaps if gap.topic not in FACETS or gap.topic in ws.brief.sub_questions]
    claim_ids = {claim.claim_id for claim in ws.claims}
    order = {subject: index for index, subject in enumerate(ws.subjects)}
    return Handoff(
        assignment_scope=ws.brief.question,
        subjects=ws.subjects,
        topics=ws.topics,
        claims=sorted(ws.claims, key=lambda claim: order.get(claim.subject or "", len(order))),
        sources=ws.sources,
        coverage_gaps=[gap.gap for gap in gaps],
        rejected_sources=[
            RejectedSource(
                url=rejection.url,
                reason=rejection.reason,
                reason_code=rejection.code or None,
                related_claim_ids=[key for key in rejection.related_claim_ids if key in claim_ids],
            )
            for rejection in ws.standing_rejections()
            if not rejection.confidential and not ws.cites(rejection.url)
        ],
        conflicts=ws.conflicts,
        searches=gaps,
        parties=ws.parties,
        coverage=coverage_of(ws),
    )


def _mentions_focus(tools: Tools, subject: str) -> bool:
    ws = tools.ws
    cited = [source for claim in ws.claims_about(subject) for source in ws.sources_of(claim)]
    return any(tools.ranker.meanings.mentions(ws.focus, source.excerpt) for source in cited)

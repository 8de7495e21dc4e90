"""Bringing a workspace's derived parts into line with its claims, and handing it over."""

from research.conflicts import find_conflicts
from research.evidence.corroboration import count_sources
from research.handoff import Handoff, RejectedSource
from research.rounds.responses import add_responses
from research.rounds.tools import Tools
from research.sources.coverage import coverage_of
from research.workspace.checklist import update_checklist
from research.workspace.near_misses import find_near_misses
from research.workspace.state import UNASKED, Workspace


def settle(tools: Tools) -> Workspace:
    """Call after any change of claims. Conflicts wait for the last round of a run."""
    ws = tools.ws
    if ws.finished:
        add_responses(tools)
        count_sources(tools)
    update_checklist(ws)
    if ws.finished:
        ws.provisional = []
        find_near_misses(tools)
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
    gaps = [gap for gap in ws.gaps if gap.topic not in UNASKED or gap.topic in ws.brief.sub_questions]
    claim_ids = {claim.claim_id for claim in ws.claims}
    read = {page.url for page in ws.pages}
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
        further_matches=ws.further_matches,
        parties=ws.parties,
        coverage=[entry for entry in ws.imported_coverage if entry.url not in read] + coverage_of(ws),
    )

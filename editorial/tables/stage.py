"""The stage that enters a reporter's worked figure as a claim."""

from common import jobs
from common.errors import ProofdeskError
from common.models import Job
from editorial.stages.equipment import kit_for
from editorial.stages.evidence import follow_evidence, hand_over, to_amend
from editorial.tables.adding import Figure
from research.models import Assignment
from research.rounds.tools import Tools
from research.tables.choosing import work_choice
from research.tables.claims import add_working
from research.workspace.derive import settle


def enter_figure(job: Job) -> jobs.Store:
    assignment, figure = Assignment.objects.get(pk=job.assignment_id), Figure.of(job)
    base = assignment.workspaces.latest("number")
    tools = Tools(to_amend(assignment, base).model_copy(deep=True), kit_for(job, assignment))
    tools.open_supplied()
    page = next((p for p in tools.ws.usable_pages() if p.snapshot_hash == figure.snapshot_hash), None)
    if page is None:
        raise ProofdeskError("That document has been replaced or set aside.")
    working = work_choice(tools.document(page), figure.choice)
    add_working(tools.ws, page, working, "person", next(iter(tools.ws.topics), ""))
    workspace = settle(tools)

    def store() -> None:
        hand_over(assignment, workspace, base, "A figure was worked out", job)
        follow_evidence(assignment)

    return store

"""The stage that carries added documents and a reporter's corrections into the evidence."""

from common import jobs
from common.models import Job
from editorial import payloads
from editorial.documents.actions import Correction
from editorial.stages.equipment import kit_for
from editorial.stages.evidence import follow_evidence, hand_over, to_amend
from research.models import Assignment
from research.rounds.corrections import PartyCorrection, apply_corrections


def update_documents(job: Job) -> jobs.Store:
    assignment, asked = Assignment.objects.get(pk=job.assignment_id), Correction.of(job)
    base = assignment.workspaces.latest("number")
    party = PartyCorrection(party_id=asked.party_id, name=asked.name, role=asked.role) if asked.name else None
    workspace = apply_corrections(to_amend(assignment, base), party, kit_for(job, assignment))

    def store() -> None:
        hand_over(assignment, workspace, base, "Documents or parties corrected", job)
        researching = assignment.jobs().filter(stage="research", state__in=Job.ACTIVE + Job.STOPPED).exists()
        is_researched = assignment.mode in (Assignment.Mode.RESEARCH, Assignment.Mode.SAMPLE)
        if asked.research and is_researched and not researching:
            jobs.enqueue("research", jobs.RESEARCH, assignment.pk, payload=payloads.Research(more=1))
        else:  # A draft waits for the round, or a gap would be offered for cutting without its answer.
            follow_evidence(assignment)

    return store

"""Adding a worked figure to the evidence."""

from django.contrib.auth.models import User
from django.db import transaction

from common import audit, jobs
from common.errors import ProofdeskError
from editorial.access import Right, actor_name, require
from editorial.revisions import lock
from research.models import Assignment, Snapshot
from research.tables.choosing import Choice, work_choice


class Figure(jobs.Payload):
    snapshot_hash: str
    choice: Choice


def add_figure(assignment: Assignment, snapshot: Snapshot, choice: Choice, *, by: User | None) -> None:
    require(by, Right.WORK, assignment)
    work_choice(snapshot.document, choice)
    with transaction.atomic():
        if not lock(assignment.pk).handoffs.exists():
            raise ProofdeskError("Research has not handed over any evidence yet.")
        figure = Figure(snapshot_hash=snapshot.blob_id, choice=choice)
        job = jobs.enqueue("figure", jobs.RESEARCH, assignment.pk, payload=figure)
        audit.record("figure.added", actor_name(by), assignment_id=assignment.pk, run=job.pk)

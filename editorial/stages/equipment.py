"""Gives a stage the models and services that its assignment may use, and no others."""

from functools import partial

from research.engine import Kit

from common import jobs
from common.chat import Chat, Role
from common.ledger import JobLedger, VerdictCache
from common.models import Job
from research.models import Assignment
from research.search import configured_search
from research.shelf import StoredShelf


def chat_for(job: Job, assignment: Assignment, role: Role, model: str = "") -> Chat | None:
    """None for the local engine. If the model engine's settings have gone, this fails and says so."""
    if assignment.engine == Assignment.Engine.LOCAL:
        return None
    return Chat(role, model=model or None, ledger=JobLedger(job))


def kit_for(job: Job, assignment: Assignment) -> Kit:
    return Kit(
        shelf=StoredShelf(assignment, archive=assignment.web),
        search=configured_search() if assignment.web else None,
        chat=chat_for(job, assignment, "researcher"),
        cache=VerdictCache(),
        report=partial(jobs.report, job),
    )

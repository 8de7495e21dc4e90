"""The pipeline, top to bottom. Only workers import this module, as it brings in the engines.

research ⟲ ─▶ write ─▶ check ─▶ (the editor) ─▶ recheck ─▶ approved ─▶ recheck ⟲
                         ▲            │            │
                       align ◀── follow_up ◀───────┘
"""

import time
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from common import jobs
from common.errors import ProofdeskError
from common.models import Job
from editorial.documents.stage import update_documents
from editorial.fairness.stage import add_reporting
from editorial.models import Piece
from editorial.progress import DOING, Step
from editorial.publishing import notifications
from editorial.revisions import lock
from editorial.stages import drafting, evidence, new_wording, publishing, watching
from editorial.tables.stage import enter_figure
from research.models import Assignment

STAGES: dict[str, jobs.Stage] = {
    # Four ways to a first handoff.
    "research": evidence.research_round,
    "quick": evidence.quick_summary,
    "match": evidence.match_draft,
    "import": evidence.import_handoff,
    # Every revision is checked.
    "write": drafting.write,
    "check": drafting.check,
    # What the desk can ask for.
    "follow_up": evidence.follow_up,
    "reverse": evidence.reverse_rejection,
    "capture": evidence.capture_source,
    "documents": update_documents,
    "rematch": new_wording.match_new_wording,
    "reporting": add_reporting,
    "figure": enter_figure,
    "align": drafting.align,
    "revise": drafting.apply_feedback,
    "rewrite": drafting.write,
    # Approval, and after.
    "recheck": watching.recheck,
    "wordpress": publishing.post_to_wordpress,
    "email": notifications.send_email,
}


def run_next(**which: object) -> bool:
    """Run the oldest due job among those that match, such as `queue="desk"`. False if there was none."""
    return any(
        jobs.run_job(key, STAGES) for key in jobs.due().filter(**which).values_list("pk", flat=True)[:10]
    )


def run_to_rest(assignment: Assignment, tell: Callable[[str], object] = lambda line: None) -> None:
    """Work on one assignment in this thread until nothing is under way. Raises if a step has failed."""
    stopped = assignment.jobs().filter(state__in=Job.STOPPED).exclude(stage="email")
    stopped_before = list(stopped.values_list("pk", flat=True))
    while assignment.jobs().filter(state__in=Job.ACTIVE).exists():
        job = jobs.due().filter(assignment_id=assignment.pk).first()
        if job is None:
            time.sleep(0.2)  # Another worker has it, or it waits to try again.
            continue
        tell(DOING[job.stage])
        jobs.run_job(job.pk, STAGES)
        job.refresh_from_db()
        if job.error and (job.state == Job.State.WAITING or job.stage == "email"):
            tell(Step(job).detail)
    if job := stopped.exclude(pk__in=stopped_before).first():
        raise ProofdeskError(job.error or "The assignment was cancelled.")


def start_due_rechecks() -> None:
    """Watch approved pieces, for PROOFDESK_WATCH_DAYS after their approval."""
    now = timezone.now()
    due = Piece.objects.filter(state=Piece.State.APPROVED, watch_at__lte=now)
    for assignment_id in set(due.values_list("assignment_id", flat=True)):
        with transaction.atomic():
            assignment = lock(assignment_id)
            pieces = due.filter(assignment=assignment)
            oldest = now - timedelta(days=settings.PROOFDESK_WATCH_DAYS)
            pieces.filter(current__approval__created_at__lt=oldest).update(watch_at=None)
            if pieces.update(watch_at=now + timedelta(hours=settings.PROOFDESK_WATCH_HOURS)):
                jobs.enqueue("recheck", jobs.RESEARCH, assignment_id)  # Never ahead of an editor.

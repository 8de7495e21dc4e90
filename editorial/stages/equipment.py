"""Gives a stage the models and services that its assignment may use, and no others."""

from dataclasses import replace
from functools import partial

from django.dispatch import Signal

from common import jobs
from common.chat import Chat, Role
from common.models import Job
from common.stored_model_work import JobLedger, VerdictCache
from editorial import payloads
from editorial.models import Revision
from editorial.publishing import held_searches, releases
from editorial.revisions import fresh_piece
from research.capture.store import DatabaseStore
from research.engine import Kit
from research.models import Assignment
from research.search import configured_search

# These work from what the reporter filed. Other stages work from the draft, notes and claims, any of which
# may paraphrase a confidential source.
_FROM_THE_BRIEF = ("research", "quick", "import")

# Sent, with `progress`, whenever a stage in this process says what it is doing.
progressed = Signal()


def chat_for(job: Job, assignment: Assignment, role: Role, model: str = "") -> Chat | None:
    """None for the local engine. If the model engine's settings have gone, this fails and says so."""
    if assignment.engine == Assignment.Engine.LOCAL:
        return None
    chat = Chat(role, model=model or None, ledger=JobLedger(job))
    return None if assignment.confidential and _would_show_a_secret(job, assignment) and chat.remote else chat


def kit_for(job: Job, assignment: Assignment) -> Kit:
    kit = replace(
        bare_kit(job, assignment),
        store=DatabaseStore(assignment, archive=assignment.web, report=partial(_report, job)),
        search=configured_search() if assignment.web else None,
        chat=chat_for(job, assignment, "researcher"),
    )
    if not assignment.confidential or job.stage in _FROM_THE_BRIEF:
        return kit
    referral = payloads.Referred.of(job).referral
    cleared, can_search = held_searches.cleared_query(referral), kit.search is not None
    return replace(
        kit,
        chat=None,
        search=kit.search if cleared else None,
        cleared_query=cleared,
        hold=partial(held_searches.hold, assignment, referral) if can_search else lambda query: None,
    )


def bare_kit(job: Job, assignment: Assignment) -> Kit:
    """Needs no outside service: no language model, search or archive."""
    report = partial(_report, job)
    return Kit(store=DatabaseStore(assignment, report=report), cache=VerdictCache(), report=report)


def _would_show_a_secret(job: Job, assignment: Assignment) -> bool:
    """Whether the stage shows a model words that may hold a secret, which no prompt would leave out."""
    # Feedback may paraphrase a source, or name one, and nothing can tell.
    if job.stage == "revise" or releases.kept_question(assignment):
        return True
    if job.stage == "check":  # A checker is shown only sentences that cite something.
        revision = Revision.objects.get(pk=payloads.Check.of(job).revision)
        return any(sentence.claim_ids for sentence in releases.unmarked(revision.piece, revision))
    if job.stage != "align":
        return False
    piece = fresh_piece(job.piece_id)
    return bool(piece.current and releases.unmarked(piece, piece.current))


def _report(job: Job, progress: str) -> None:
    jobs.report(job, progress)
    progressed.send(Job, progress=progress)

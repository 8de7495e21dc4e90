"""Jobs: database rows that a worker claims under a lease.

A stage does its slow work with no transaction open, and returns a function that stores the result. That
function runs in the transaction that marks the job done, and only while the worker's lease holds, so a
stage may run twice but its result is stored once.
"""

import json
import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from typing import Any, Self

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from pydantic import BaseModel, ConfigDict

from common import audit, broker, stored
from common.errors import ProofdeskError, TemporaryError
from common.models import Job
from common.stored_model_work import storable

RESEARCH, DESK = QUEUES = ("research", "desk")
MAX_ATTEMPTS = 5

Store = Callable[[], object]
Stage = Callable[[Job], Store]

# Every lease that this process takes begins with its mark.
PROCESS_MARK = secrets.token_hex(8)

log = logging.getLogger("proofdesk.jobs")
work_arrived = {queue: threading.Event() for queue in QUEUES}


class LeaseLost(BaseException):
    """The job was cancelled or passed to another worker. No handler for errors should catch this."""


class Superseded(Exception):
    """What the stage started from changed while it worked, so it starts again."""


class Interrupted(Exception):
    """A failure that leaves work worth storing."""

    def __init__(self, cause: ProofdeskError, store: Store) -> None:
        super().__init__(cause)
        self.cause, self.store = cause, store


class Payload(BaseModel):
    """What a stage is started with."""

    model_config = ConfigDict(frozen=True)

    @classmethod
    def of(cls, job: Job) -> Self:
        # The format's number must come first, and PostgreSQL keeps keys in an order of its own.
        return stored.load(cls, json.dumps({"format": 1} | job.payload))


def enqueue(
    stage: str, queue: str, assignment_id: int, piece_id: int | None = None, payload: Payload | None = None
) -> Job:
    job = Job.objects.create(
        stage=stage,
        queue=queue,
        assignment_id=assignment_id,
        piece_id=piece_id,
        payload=json.loads(stored.dump(payload or Payload(), round_trip=True)),
    )
    transaction.on_commit(partial(announce, queue))
    return job


def announce(queue: str) -> None:
    """Tell the workers. The row is the truth: if this message is lost, a sweep sends another."""
    work_arrived[queue].set()
    if settings.REDIS_URL:
        broker.ring(queue)


def due() -> QuerySet[Job]:
    """Jobs that wait, or whose worker has gone silent; oldest first."""
    now = timezone.now()
    waiting = Q(state=Job.State.WAITING, run_after__lte=now)
    abandoned = Q(state=Job.State.RUNNING, lease_until__lt=now)
    return Job.objects.filter(waiting | abandoned).order_by("pk")


def run_job(job_id: int, stages: Mapping[str, Stage]) -> bool:
    """Claim the job and run its stage. False if it was not there to claim."""
    lease = PROCESS_MARK + secrets.token_hex(8)
    claimed = due().filter(pk=job_id)
    if not claimed.update(
        state=Job.State.RUNNING,
        lease=lease,
        lease_until=_lease_end(),
        attempts=F("attempts") + 1,
        started_at=timezone.now(),
    ):
        return False
    job = Job.objects.get(pk=job_id)
    job.lease = lease
    name = f"job={job.pk} stage={job.stage} assignment={job.assignment_id} attempt={job.attempts}"
    log.debug("%s started", name)
    started = time.monotonic()
    try:
        with _lease_kept(job):
            _attempt(job, stages)
    except LeaseLost:
        log.info("%s was cancelled or lost its lease; nothing was stored", name)
    else:
        level, cause = (logging.WARNING, f" error={job.error!r}") if job.error else (logging.INFO, "")
        log.log(level, "%s state=%s seconds=%.1f%s", name, job.state, time.monotonic() - started, cause)
    return True


def report(job: Job, progress: str) -> None:
    """Say what the stage is doing. This is also where a cancelled stage stops."""
    if not _held(job).update(progress=storable(progress)):
        raise LeaseLost


def stop(jobs: QuerySet[Job], state: str) -> int:
    return jobs.update(state=state, lease="", lease_until=None, finished_at=timezone.now())


def restart(jobs: Iterable[Job]) -> None:
    for job in jobs:
        stopped = Job.objects.filter(pk=job.pk, state__in=Job.STOPPED)
        if stopped.update(state=Job.State.WAITING, attempts=0, error="", run_after=timezone.now()):
            transaction.on_commit(partial(announce, job.queue))


def release(process_mark: str, *, blameless: bool) -> int:
    """Hand back the jobs of a process that has ended, without waiting for their leases to run out.

    A process that was asked to stop is `blameless`, and its attempts are not counted.
    """
    held = Job.objects.filter(state=Job.State.RUNNING, lease__startswith=process_mark)
    attempts = F("attempts") - int(blameless)
    return held.update(state=Job.State.WAITING, lease="", lease_until=None, attempts=attempts)


def longest_step() -> float:
    """Seconds after which a stage counts as hung."""
    return 2 * 60 * settings.PROOFDESK_MAX_MINUTES


def _attempt(job: Job, stages: Mapping[str, Stage]) -> None:
    try:
        if job.attempts > MAX_ATTEMPTS:
            raise ProofdeskError(
                f"The worker stopped {MAX_ATTEMPTS} times during this step. It may be short of memory."
            )
        try:
            _finish(job, stages[job.stage](job), state=Job.State.DONE, error="")
        except Interrupted as interrupted:
            _fail(job, interrupted.cause, interrupted.store)
    except Superseded:
        _finish(job, None, state=Job.State.WAITING, attempts=job.attempts - 1, error="")
    except ProofdeskError as error:
        _fail(job, error)
    except (OperationalError, InterfaceError) as error:
        log.warning("job=%s lost the database: %s", job.pk, error)
        connection.close_if_unusable_or_obsolete()
        _fail(job, TemporaryError("The database could not be reached."))
    except Exception as error:
        log.exception("job=%s stage=%s crashed", job.pk, job.stage)
        _fail(
            job, ProofdeskError(f"This step crashed ({type(error).__name__}). The server's log has details.")
        )


def _fail(job: Job, error: ProofdeskError, store: Store | None = None) -> None:
    message = storable(str(error))
    if isinstance(error, TemporaryError) and job.attempts < MAX_ATTEMPTS:
        wait = timedelta(seconds=error.retry_after or 2**job.attempts)
        _finish(job, store, state=Job.State.WAITING, error=message, run_after=timezone.now() + wait)
    else:
        _finish(job, store, state=Job.State.FAILED, error=message)


def _finish(job: Job, store: Store | None, **outcome: Any) -> None:
    with transaction.atomic():
        if not _held(job).update(lease="", lease_until=None, finished_at=timezone.now(), **outcome):
            raise LeaseLost
        if store:
            store()
        job.state, job.error = outcome["state"], outcome["error"]
        if job.state == Job.State.FAILED:
            audit.record(
                "run.failed",
                assignment_id=job.assignment_id,
                piece_id=job.piece_id,
                run=job.pk,
                stage=job.stage,
            )
        elif job.state == Job.State.WAITING and "run_after" not in outcome:
            transaction.on_commit(partial(announce, job.queue))


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(
        pk=job.pk, state=Job.State.RUNNING, lease=job.lease, lease_until__gte=timezone.now()
    )


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.PROOFDESK_LEASE_SECONDS)


@contextmanager
def _lease_kept(job: Job) -> Iterator[None]:
    """Renew the lease while the stage works, but not for ever: a stage that hangs loses its job."""
    done = threading.Event()
    give_up = time.monotonic() + longest_step()

    def renew() -> None:
        while not done.wait(settings.PROOFDESK_LEASE_SECONDS / 4) and time.monotonic() < give_up:
            try:
                _held(job).update(lease_until=_lease_end())
            except (DatabaseError, InterfaceError) as error:
                log.warning("job=%s could not renew its lease: %s", job.pk, error)
            finally:
                connection.close()

    threading.Thread(target=renew, name=f"lease-{job.pk}", daemon=True).start()
    try:
        yield
    finally:
        done.set()

"""The worker that `proofdesk serve` runs when there is no Redis: a thread for each queue, and a sweep."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files import locks
from django.db import Error, close_old_connections, connection

from common import jobs
from editorial.operations import liveness
from editorial.pipeline import run_next, start_due_rechecks

SWEEP_SECONDS = 2.0
_POLL_SECONDS = 0.5

log = logging.getLogger("proofdesk.worker")


@contextmanager
def surviving(what: str) -> Iterator[None]:
    """One turn of a loop that must go on, whatever happens to the database."""
    try:
        close_old_connections()
        yield
    except Error as error:
        log.warning(
            "%s could not use the database, and will try again: %s", what, " ".join(str(error).split())
        )
        connection.close()
    except Exception:
        log.exception("%s crashed, and will try again", what)


class _Lane(threading.Thread):
    """Runs one queue's jobs, one at a time."""

    def __init__(self, queue: str) -> None:
        super().__init__(name=f"worker-{queue}", daemon=True)
        self.queue = queue
        self.retired = False
        self.turn_began = time.monotonic()
        self.start()

    def run(self) -> None:
        bell = jobs.work_arrived[self.queue]
        while not self.retired:
            bell.clear()
            self.turn_began, worked = time.monotonic(), False
            with surviving(f"The {self.queue} worker"):
                worked = run_next(queue=self.queue)
            if not worked:
                bell.wait(_POLL_SECONDS)
        connection.close()


@contextmanager
def embedded_worker() -> Iterator[None]:
    """Work in the background until the block ends. Unfinished jobs are then handed back."""
    with _succeeding_last_server():
        stopping = threading.Event()
        supervisor = threading.Thread(target=_supervise, args=[stopping], name="sweep", daemon=True)
        supervisor.start()
        try:
            yield
        finally:
            stopping.set()
            supervisor.join(SWEEP_SECONDS)
            liveness.report_stopped()
            with surviving("Stopping"):
                jobs.release(jobs.PROCESS_MARK, blameless=True)


def _supervise(stopping: threading.Event) -> None:
    lanes = {queue: _Lane(queue) for queue in jobs.QUEUES}
    while not stopping.is_set():
        with surviving("The sweep"):
            for queue, lane in lanes.items():
                # A thread cannot be killed. Its job's lease has lapsed by now, so it can store nothing.
                if time.monotonic() - lane.turn_began > jobs.longest_step() or not lane.is_alive():
                    log.error("The %s worker hangs, and another takes its place.", queue)
                    lane.retired, lanes[queue] = True, _Lane(queue)
            for duty in liveness.DUTIES:
                liveness.report_alive(duty)
            start_due_rechecks()
        stopping.wait(SWEEP_SECONDS)
    for lane in lanes.values():
        lane.retired = True
    connection.close()


@contextmanager
def _succeeding_last_server() -> Iterator[None]:
    """A server keeps its mark in a locked file. Whoever finds the file unlocked knows that it has died."""
    with (settings.PROOFDESK_HOME / "worker.lock").open("a+") as file:
        if locks.lock(file, locks.LOCK_EX | locks.LOCK_NB):
            file.seek(0)
            if (mark := file.read()) and (count := jobs.release(mark, blameless=False)):
                log.info("Taking up %s unfinished step(s) of the server that stopped.", count)
            file.truncate(0)
            file.write(jobs.PROCESS_MARK)
            file.flush()
        yield

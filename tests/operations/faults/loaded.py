"""The parent that workers are forked from, with the models loaded, so that a restart costs no time."""

import os
import signal

import django

django.setup()

from django.conf import settings
from django.core.management import call_command
from django.db.backends.signals import connection_created

import editorial.pipeline  # noqa: F401
from common import jobs
from common.local_models import load_models
from research.fetching import connection as fetching
from tests.operations.faults.world import SITE_PATIENCE

load_models()
fetching.TOTAL_SECONDS = SITE_PATIENCE


def attend(arguments, fuse, fuses_blown):
    """Run the real command. Once `fuse` is set, the process dies after that many of its jobs' queries."""
    os.setpgid(0, 0)
    with (settings.PROOFDESK_HOME / "workers.log").open("a") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    jobs.PROCESS_MARK = f"{os.getpid():016d}"  # So that the storm can tell who holds a lease.
    run_job, busy = jobs.run_job, set()

    def watched(job_id, stages):
        busy.add(job_id)
        try:
            return run_job(job_id, stages)
        finally:
            busy.discard(job_id)

    def burn(execute, *query):
        result = execute(*query)
        if busy and fuse.value > 0:
            fuse.value -= 1
            if fuse.value == 0:
                fuses_blown.value += 1
                os.kill(os.getpid(), signal.SIGKILL)
        return result

    def wire(connection, **kwargs):
        connection.execute_wrappers[:] = [burn]

    jobs.run_job = watched
    connection_created.connect(wire, weak=False)
    call_command(*arguments)

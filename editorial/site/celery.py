"""The Celery app, for workers and beat. `proofdesk worker` runs it, and so can `celery -A editorial.site`."""

import logging
import os
import threading
import time
import warnings
from typing import Any

import django
from celery import beat, signals
from django.conf import settings
from kombu import Queue
from redis import RedisError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "editorial.site.settings")
django.setup()

from common import broker, jobs
from editorial.operations import liveness
from editorial.operations.worker import SWEEP_SECONDS, surviving
from editorial.pipeline import run_next, start_due_rechecks

# Enough to keep the workers busy until the next sweep.
MOST_WAITING_MESSAGES = 100

log = logging.getLogger("proofdesk.worker")

app = broker.celery_app(settings.REDIS_URL)
app.conf.update(
    task_queues=[Queue(name, routing_key=name) for name in jobs.QUEUES],
    task_default_queue=jobs.DESK,
    task_time_limit=jobs.longest_step(),
    # A busy worker must take no message that an idle one could act on.
    worker_disable_prefetch=True,
    # No limit on unacknowledged messages: one whose acknowledgement met a dead Redis would count against
    # the limit for ever, and the worker would fall silent.
    worker_prefetch_multiplier=0,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    beat_scheduler="editorial.site.celery:Sweeper",
)
# Celery advises cancelling work when Redis is lost, lest it run twice. Leases see to that.
warnings.filterwarnings("ignore", r"\s*In Celery 5.1 we introduced")


@app.task(name=broker.TASK)
def work(queue: str) -> None:
    with surviving(f"The {queue} worker"):
        run_next(queue=queue)


class Sweeper(beat.Scheduler):
    """Sweeps in beat's own process. As a task, a sweep would wait behind long work, and pile up."""

    def tick(self, *args: Any, **kwargs: Any) -> float:
        with surviving("The sweep"):
            start_due_rechecks()
            try:
                liveness.report_alive(liveness.SCHEDULE)
                for queue in jobs.QUEUES:
                    announce_due(queue)
            except RedisError as error:
                log.warning("The sweep cannot reach Redis, and will try again: %s", error)
        return SWEEP_SECONDS


def announce_due(queue: str) -> None:
    """Top the queue up to a message for each job that is due: lost, put off, or left by a dead worker."""
    wanted = jobs.due().filter(queue=queue)[:MOST_WAITING_MESSAGES].count()
    for _ in range(wanted - broker.redis_client(settings.REDIS_URL).llen(queue)):
        broker.ring(queue)


@signals.setup_logging.connect
def keep_django_logging(**kwargs: Any) -> None:
    """While this signal has a receiver, Celery leaves the logging settings alone."""


@signals.worker_ready.connect
def report_while_alive(**kwargs: Any) -> None:
    queues = list(app.amqp.queues.consume_from)
    log.info("Working on: %s.", ", ".join(queues))

    def report() -> None:
        while True:
            try:
                for queue in queues:
                    liveness.report_alive(queue)
            except RedisError as error:
                log.debug("The worker cannot reach Redis: %s", error)
            time.sleep(SWEEP_SECONDS)

    threading.Thread(target=report, name="alive", daemon=True).start()

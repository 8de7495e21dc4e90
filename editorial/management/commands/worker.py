import multiprocessing
import signal
import time
from argparse import ArgumentParser
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from common.broker import redis_client
from common.errors import ProofdeskError
from common.local_models import download_models
from editorial.management.base import DeskCommand
from editorial.operations.liveness import DUTIES, SCHEDULE


class Command(DeskCommand):
    help = "Do the background work through Celery and Redis: research, the desk's steps, and the schedule."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "duties", nargs="*", metavar="DUTY", help=f"Of {', '.join(DUTIES)}. Default: all."
        )
        parser.add_argument(
            "--concurrency", type=int, default=2, metavar="N", help="Processes for each queue. Default: 2."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        duties = list(dict.fromkeys(options["duties"] or DUTIES))
        if unknown := [duty for duty in duties if duty not in DUTIES]:
            raise ProofdeskError(f"“{unknown[0]}” is not a duty. Choose from: {', '.join(DUTIES)}.")
        if options["concurrency"] < 1:
            raise ProofdeskError("--concurrency must be at least 1.")
        if not settings.REDIS_URL:
            raise ProofdeskError("REDIS_URL is not set. Without Redis, `proofdesk serve` does this work.")
        redis_client(settings.REDIS_URL)  # Refuses an address that cannot be read.
        self._await_migrations()
        if duties != [SCHEDULE]:
            download_models()
        if len(duties) == 1:
            _attend(duties[0], options["concurrency"])
        else:
            _attend_together(duties, options["concurrency"])

    def _await_migrations(self) -> None:
        """Only the site migrates, so that workers on several machines cannot collide."""
        if _migrations_pending():
            self.say("Waiting for `proofdesk serve` or `proofdesk migrate` to bring the database up to date.")
        while _migrations_pending():
            time.sleep(2)
        connection.close()


def _migrations_pending() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _attend(duty: str, concurrency: int) -> None:
    from editorial.site.celery import app

    if duty == SCHEDULE:
        app.start(["--quiet", "beat"])
    else:
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.start(["--quiet", "worker", "-Q", duty, "-n", f"{duty}@%h", "-c", str(concurrency), *alone])


def _attend_together(duties: list[str], concurrency: int) -> None:
    """A process for each duty, so that research never takes the desk's turn. If one ends, all do."""
    forking = multiprocessing.get_context("fork")
    processes = [forking.Process(target=_attend, args=[duty, concurrency], name=duty) for duty in duties]
    for process in processes:
        process.start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            ended = wait([process.sentinel for process in processes])
            name = next(process.name for process in processes if process.sentinel in ended)
            raise ProofdeskError(f"The {name} process ended, so the others were stopped.")
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join()

import signal
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from common import jobs
from editorial.operations import liveness
from tests.operations.installation import Installation
from tests.operations.main_job import Visitor, prove_site
from tests.operations.services import wait_for

_IDLE_STEP = """
from common import jobs
assignment = Assignment.objects.create(question="Why?")
jobs.enqueue("write", jobs.DESK, assignment.pk, assignment.pieces.create(state="spiked").pk)
"""
_WHAT_THE_SITE_IMPORTS = """
import sys
from django.urls import reverse
import editorial.management.commands.serve
reverse("queue")
answer = [name for name in ("torch", "transformers", "editorial.pipeline") if name in sys.modules]
"""


@pytest.mark.service
def test_the_main_job_runs_on_postgresql_with_celery_workers(tmp_path, postgresql, redis):
    settings = {"DATABASE_URL": postgresql.new_database(), "REDIS_URL": redis.url}
    site, elsewhere = (
        Installation(tmp_path / "site", **settings),
        Installation(tmp_path / "other", **settings),
    )
    with elsewhere.start("worker", "--concurrency=1") as workers:
        workers.says("Waiting for `proofdesk serve`")
        with site.serve() as server, Visitor(server.url) as visitor:
            wait_for(lambda: visitor.get("/health?workers").is_success)
            prove_site(server)
            if (maps := Path(f"/proc/{server.pid}/maps")).exists():
                assert "libtorch" not in maps.read_text()
        assert "stage=check" in workers.output
        workers.terminate()
        assert workers.wait(60) == 0


@pytest.mark.service
def test_the_same_workers_go_on_after_redis_and_postgresql_restart(tmp_path, postgresql, redis):
    url = postgresql.new_database()
    desk = Installation(
        tmp_path,
        DATABASE_URL=url,
        REDIS_URL=redis.url,
        PROOFDESK_LOG_LEVEL="DEBUG",
        PROOFDESK_LEASE_SECONDS=5,
    )
    desk.run("migrate")
    desk.evaluate(_IDLE_STEP)
    with (
        closing(psycopg.connect(url)) as blocker,
        blocker.execute("LOCK TABLE editorial_piece"),  # So that both servers die in the middle of the step.
        desk.start("worker", "desk", "schedule", "--concurrency=1") as workers,
    ):
        workers.says("attempt=1 started")
        redis.crash()
        postgresql.crash()
        workers.says("The desk worker could not use the database")
        workers.says("The sweep could not use the database")
        postgresql.start()
        desk.evaluate(_IDLE_STEP)
        redis.start()
        wait_for(lambda: workers.output.count("state=done") == 2)
        assert "crashed" not in workers.output


def test_the_site_imports_no_engine(installation):
    assert installation.evaluate(_WHAT_THE_SITE_IMPORTS) == []


def test_a_worker_without_redis_says_what_to_run(installation):
    refused = installation.call("worker")
    assert refused.returncode == 1
    assert "REDIS_URL is not set" in refused.stderr


@pytest.mark.service
@pytest.mark.django_db(transaction=True)
def test_the_sweep_replaces_lost_messages_without_flooding(settings, redis):
    from editorial.site.celery import announce_due

    settings.REDIS_URL = redis.url
    for assignment in range(3):
        jobs.enqueue("research", jobs.RESEARCH, assignment)
    assert redis.client.llen(jobs.RESEARCH) == 3
    redis.client.flushall()
    for _ in range(5):
        announce_due(jobs.RESEARCH)
    assert (redis.client.llen(jobs.RESEARCH), redis.client.llen(jobs.DESK)) == (3, 0)


@pytest.mark.service
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_work_is_accepted_while_redis_is_dead_or_frozen(settings, redis, client, blow):
    settings.REDIS_URL = redis.url
    jobs.enqueue("research", jobs.RESEARCH, 1)
    assert "proofdesk worker research desk schedule" in liveness.worker_fault()
    redis.process.send_signal(blow)
    for assignment in range(2, 5):
        jobs.enqueue("research", jobs.RESEARCH, assignment)
    assert jobs.due().count() == 4
    assert "Redis does not answer" in liveness.worker_fault()
    assert client.get("/health").json()["status"] == "degraded"

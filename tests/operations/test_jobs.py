import threading
import time
from datetime import timedelta

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from common import jobs
from common.errors import ProofdeskError, TemporaryError
from common.models import AuditEvent, CachedVerdict, Job

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def job():
    return jobs.enqueue("step", jobs.DESK, 1)


def run(job, stage):
    claimed = jobs.run_job(job.pk, {"step": stage})
    job.refresh_from_db()
    return claimed


def storing(word):
    return lambda: CachedVerdict.objects.create(key=word)


def stored():
    return sorted(CachedVerdict.objects.values_list("key", flat=True))


def raising(error):
    def stage(job=None):
        raise error

    return stage


def move_to_past(job, field):
    Job.objects.filter(pk=job.pk).update(**{field: timezone.now() - timedelta(seconds=1)})


def test_a_job_delivered_twice_runs_once(job):
    assert run(job, lambda job: storing("first"))
    assert not run(job, lambda job: storing("second"))
    assert (job.state, job.attempts, stored()) == ("done", 1, ["first"])


def test_of_workers_that_claim_together_one_wins(job):
    together, claims = threading.Barrier(6), []

    def work():
        together.wait()
        claims.append(jobs.run_job(job.pk, {"step": lambda job: storing(job.lease)}))
        connection.close()

    threads = [threading.Thread(target=work) for _ in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(claims) == [False] * 5 + [True]
    assert len(stored()) == 1


def test_a_stage_works_outside_a_transaction_and_stores_inside_one(job):
    seen = []

    def stage(job):
        seen.append(connection.in_atomic_block)
        return lambda: seen.append(connection.in_atomic_block)

    run(job, stage)
    assert seen == [False, True]


@pytest.mark.parametrize("taken_over", [False, True])
def test_a_worker_whose_lease_ran_out_cannot_write(job, taken_over):
    def slow(held):
        move_to_past(held, "lease_until")
        if taken_over:
            assert jobs.run_job(held.pk, {"step": lambda job: storing("successor")})
        with pytest.raises(jobs.LeaseLost):
            jobs.report(held, "Still here")
        return storing("late")

    run(job, slow)
    assert stored() == ["successor"] * taken_over
    assert job.progress == ""
    assert jobs.due().exists() != taken_over


def test_the_lease_is_renewed_while_a_stage_works(job, settings):
    settings.PROOFDESK_LEASE_SECONDS = 2

    def slow(job):
        time.sleep(2.5)
        assert not jobs.due().exists()
        return storing("kept")

    run(job, slow)
    assert stored() == ["kept"]


def test_a_stage_that_hangs_loses_its_job(job, settings):
    settings.PROOFDESK_LEASE_SECONDS, settings.PROOFDESK_MAX_MINUTES = 0.2, 0
    run(job, lambda job: time.sleep(0.4) or storing("late"))
    assert stored() == []
    assert jobs.due().get() == job


def test_a_cancelled_job_stores_nothing_and_can_be_restarted(job):
    run(job, lambda job: jobs.stop(Job.objects.all(), Job.State.CANCELLED) and storing("cancelled"))
    assert (job.state, stored()) == ("cancelled", [])
    jobs.restart([job])
    run(job, lambda job: storing("restarted"))
    assert (job.state, job.attempts, stored()) == ("done", 1, ["restarted"])


def test_a_crash_while_storing_keeps_nothing_and_shows_no_internals(job):
    run(job, lambda job: lambda: (storing("half")(), raising(KeyError("secret"))()))
    assert (job.state, stored()) == ("failed", [])
    assert "crashed (KeyError)" in job.error
    assert "secret" not in job.error
    assert AuditEvent.objects.get().action == "run.failed"


@pytest.mark.parametrize("error", [TemporaryError("Busy."), OperationalError("gone")])
def test_a_passing_failure_is_put_off_and_fails_in_the_end(job, error):
    for _ in range(jobs.MAX_ATTEMPTS - 1):
        run(job, raising(error))
        assert job.state == "waiting"
        assert not jobs.due().exists()
        move_to_past(job, "run_after")
    run(job, raising(error))
    assert job.state == "failed"
    assert job.error in ("Busy.", "The database could not be reached.")


def test_an_interrupted_stage_keeps_what_it_had(job):
    run(job, raising(jobs.Interrupted(ProofdeskError("No credit\0."), storing("so far"))))
    assert (job.state, job.error, stored()) == ("failed", "No credit.", ["so far"])


def test_a_superseded_stage_starts_again_at_no_cost(job):
    run(job, lambda job: lambda: (storing("outdated")(), raising(jobs.Superseded())()))
    assert (job.state, job.attempts, stored()) == ("waiting", 0, [])
    assert jobs.due().exists()


def test_a_job_that_keeps_killing_its_worker_fails_visibly(job):
    for _ in range(jobs.MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            run(job, raising(SystemExit()))
        move_to_past(job, "lease_until")
    run(job, lambda job: storing("once more"))
    assert (job.state, stored()) == ("failed", [])
    assert "The worker stopped" in job.error


@pytest.mark.parametrize(("blameless", "attempts"), [(True, 0), (False, 1)])
def test_only_the_jobs_of_the_process_that_ended_are_released(job, blameless, attempts):
    with pytest.raises(SystemExit):
        run(job, raising(SystemExit()))
    assert jobs.release("another", blameless=blameless) == 0
    assert jobs.release(jobs.PROCESS_MARK, blameless=blameless) == 1
    assert jobs.due().get().attempts == attempts


def test_workers_are_told_only_after_the_commit():
    bell = jobs.work_arrived[jobs.RESEARCH]
    bell.clear()
    with transaction.atomic():
        jobs.enqueue("step", jobs.RESEARCH, 1)
        assert not bell.is_set()
    assert bell.is_set()

import socket
import threading
import time

import httpx
import pytest
from django.db import OperationalError

from common import jobs
from common.models import Job
from editorial import pipeline
from editorial.management.commands.serve import MAX_REQUEST_BYTES
from editorial.operations import liveness, worker
from tests.operations.installation import Installation
from tests.operations.main_job import Visitor
from tests.operations.services import free_port, wait_for
from tests.support.site_server import Page, SiteServer


def test_a_busy_port_is_named(installation):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        refused = installation.call("serve", "--port", port)
    assert refused.returncode == 1
    assert refused.stderr.strip() == f"proofdesk: Port {port} is in use. Stop what holds it, or give --port."


def test_a_stopped_or_killed_servers_step_is_taken_up_at_once(tmp_path):
    with SiteServer({"/robots.txt": "", "/terms": Page(delay=300)}) as site:
        desk = Installation(tmp_path, PROOFDESK_FETCH_ALLOW=site.host, PROOFDESK_LEASE_SECONDS=3600)
        with desk.serve() as server, Visitor(server.url) as visitor:
            visitor.create_first_account(server)
            visitor.submit("/assignments/new/", question="What is kept?", urls=site.url("/terms"))
            wait_for(lambda: len(site.paths) == 1)
            server.terminate()
            assert server.wait(30) == 0
        for visits in (2, 3):
            with desk.serve() as server:  # Leaving the block kills it.
                wait_for(lambda visits=visits: len(site.paths) == visits, 25)
                assert "first account" not in server.output
    # The stop that was asked for cost no attempt.
    assert desk.evaluate("answer = Job.objects.get().attempts") == 2


def test_behind_a_proxy_https_is_recognised_and_large_bodies_are_refused(tmp_path):
    desk, port = Installation(tmp_path, PROOFDESK_URL="https://desk.example"), free_port()
    desk.run("check", "--deploy", "--fail-level=WARNING")
    with desk.serve("--port", port) as server, httpx.Client(base_url=f"http://127.0.0.1:{port}") as client:
        assert server.says(r"works once\): (\S+)").startswith("https://desk.example/")
        wait_for(lambda: client.get("/health?workers").is_success)
        host = {"Host": "desk.example"}
        assert client.get("/sign-in/", headers=host).headers["Location"] == "https://desk.example/sign-in/"
        assert client.get("/sign-in/", headers=host | {"X-Forwarded-Proto": "https"}).status_code == 200
        with socket.create_connection(("127.0.0.1", port), 10) as upload:
            upload.sendall(b"POST / HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % (MAX_REQUEST_BYTES + 1))
            assert b" 413 " in upload.recv(100)


@pytest.mark.django_db
def test_health_tells_a_missing_worker_from_a_missing_database(client, monkeypatch):
    liveness.report_stopped()
    assert client.get("/health").json() == {"status": "degraded", "database": True, "workers": False}
    assert (client.get("/health").status_code, client.get("/health?workers").status_code) == (200, 503)
    assert "proofdesk serve" in liveness.worker_fault()

    def unreachable():
        raise OperationalError

    monkeypatch.setattr(Job.objects, "exists", unreachable)
    assert client.get("/health").status_code == 503


def is_done(job):
    return Job.objects.filter(pk=job.pk, state=Job.State.DONE).exists()


@pytest.mark.django_db(transaction=True)
def test_the_embedded_worker_outlives_database_errors(monkeypatch):
    errors = [OperationalError("gone")] * 4

    def run_next(**which):
        if errors:
            raise errors.pop()
        return pipeline.run_next(**which)

    monkeypatch.setattr(worker, "run_next", run_next)
    monkeypatch.setitem(pipeline.STAGES, "quick", lambda job: lambda: None)
    with worker.embedded_worker():
        job = jobs.enqueue("quick", jobs.DESK, 1)
        wait_for(lambda: is_done(job) and liveness.worker_fault() == "", 30)
    assert not errors
    assert liveness.worker_fault()


@pytest.mark.django_db(transaction=True)
def test_hung_research_holds_up_neither_the_desk_nor_later_research(monkeypatch):
    released = threading.Event()
    monkeypatch.setitem(pipeline.STAGES, "hang", lambda job: released.wait(60) and time.monotonic)
    monkeypatch.setitem(pipeline.STAGES, "quick", lambda job: lambda: None)
    with worker.embedded_worker():
        hung, later = jobs.enqueue("hang", jobs.RESEARCH, 1), jobs.enqueue("quick", jobs.RESEARCH, 2)
        check = jobs.enqueue("quick", jobs.DESK, 3)
        wait_for(lambda: is_done(check), 30)
        assert not is_done(later)
        monkeypatch.setattr(jobs, "longest_step", lambda: 1.5)
        wait_for(lambda: is_done(later), 30)
        released.set()
        wait_for(lambda: is_done(hung), 30)

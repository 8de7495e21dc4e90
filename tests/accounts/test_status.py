import os
import re
import socket
from io import StringIO

import numpy
import pytest
from django.core.management import call_command
from safetensors.numpy import save_file

from common import jobs
from common.errors import ProofdeskError
from common.local_models.files import REVISIONS
from editorial.operations import liveness
from editorial.operations.diagnosis import diagnose
from editorial.site import settings as defaults
from tests.support.chat_server import ChatServer, Reply
from tests.support.record import client_for
from tests.support.site_server import Page, SiteServer

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def own_home(settings, tmp_path):
    settings.PROOFDESK_HOME = tmp_path


def result_for(part, live=True):
    return next(result for result in diagnose(live=live) if result.part == part)


def test_live_tests_run_only_on_an_administrators_post(people, settings):
    with ChatServer(lambda request: {"ready": True}) as server:
        for name, value in server.settings.items():
            setattr(settings, name, value)
        assert "Not tested" in client_for(people.administrator).get("/status/").text
        assert client_for(people.editor).post("/status/").status_code == 403
        assert not server.requests
        assert "answers at 127.0.0.1" in client_for(people.administrator).post("/status/").text
        assert len(server.requests) == 1, "four roles share one model"


def test_doctor_names_the_role_whose_model_fails_and_keeps_the_key_back(settings):
    def script(request):
        missing = Reply(
            status=404, error={"message": "no model for sk-very-secret", "code": "model_not_found"}
        )
        return missing if request.body["model"] == "retired" else {"ready": True}

    out = StringIO()
    with ChatServer(script) as server:
        for name, value in server.settings.items():
            setattr(settings, name, value)
        settings.PROOFDESK_ROLE_MODELS, settings.OPENAI_API_KEY = {"writer": "retired"}, "sk-very-secret"
        with pytest.raises(ProofdeskError, match="1 thing to fix"):
            call_command("doctor", stdout=out)
    assert "Working       Model for the researcher, reviser, checker:" in out.getvalue()
    assert "Fix this      Model for the writer:" in out.getvalue()
    assert "sk-very-secret" not in out.getvalue()


@pytest.mark.parametrize(
    ("page", "state"),
    [
        (Page({"results": [{"url": "https://example.com/", "title": "T", "content": "C"}]}), "ok"),
        (Page({"results": []}), "warning"),
        (Page(status=403), "fault"),
    ],
)
def test_search_is_really_tried(settings, page, state):
    with SiteServer({"/search": page}) as site:
        settings.PROOFDESK_SEARCH, settings.SEARXNG_URL = ["searxng"], site.url("/")
        assert (result_for("Web search", live=False).state, site.requests) == ("untested", [])
        assert result_for("Web search").state == state


def test_a_missing_worker_is_a_fault_once_work_waits():
    assert result_for("Worker").state == "warning"
    jobs.enqueue("research", jobs.RESEARCH, 1)
    assert result_for("Worker").state == "fault"
    assert "Waiting: 1" in result_for("Worker").text
    for duty in liveness.DUTIES:
        liveness.report_alive(duty)
    assert result_for("Worker").state == "ok"


def test_a_mail_server_that_is_down(settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = closed.getsockname()
        settings.EMAIL_URL, settings.EMAIL_BACKEND = "smtp://", "editorial.site.mail.EmailBackend"
        result = result_for("Email")
    assert (result.state, "EMAIL_URL" in result.text) == ("fault", True)


@pytest.mark.parametrize(
    ("name", "state"), [("nobody/no-such-model", "warning"), ("/no/such/folder", "fault")]
)
def test_a_local_model_that_is_not_here(settings, name, state):
    settings.PROOFDESK_RANKING_MODEL = name
    result = result_for("Local models")
    assert (result.state, name in result.text) == (state, True)


def test_a_page_is_really_fetched(settings):
    with SiteServer({"/": "Words"}) as site:
        settings.PROOFDESK_TRIAL_URL, settings.PROOFDESK_FETCH_ALLOW = site.url(), [site.host]
        assert (result_for("Fetching", live=False).state, site.requests) == ("untested", [])
        assert result_for("Fetching").state == "ok"
        site.pages["/"] = Page(status=502)
        assert result_for("Fetching").state == "fault"


def test_untested_parts_are_not_called_sound(people):
    page = client_for(people.editor).get("/status/").text
    assert ("No fault was found" in page, "not tested." in page) == (False, True)


@pytest.mark.parametrize(
    ("file", "kept", "cause"),
    [
        ("model.safetensors", 200, "model.safetensors is damaged or cut short"),
        ("model.safetensors", None, "its weights are missing"),
        ("tokenizer.json", 3, "tokenizer.json is damaged or cut short"),
        ("tokenizer.json", None, "its vocabulary is missing"),
    ],
)
def test_a_model_that_is_not_whole_is_named(settings, tmp_path, file, kept, cause):
    folder = tmp_path / "model"
    folder.mkdir()
    save_file({"weight": numpy.zeros(100)}, folder / "model.safetensors")
    for name in ("config.json", "tokenizer.json"):
        (folder / name).write_text('{"a": 1}')
    settings.PROOFDESK_RANKING_MODEL = str(folder)
    assert result_for("Local models").state != "fault"
    os.truncate(folder / file, kept) if kept else (folder / file).unlink()
    result = result_for("Local models")
    assert (result.state, f"{folder}: {cause}" in result.text) == ("fault", True)
    with pytest.raises(ProofdeskError, match=f"{folder} cannot be used: {cause}"):
        call_command("download_models")


def test_every_default_model_is_pinned():
    names = [name for name in dir(defaults) if re.fullmatch(r"PROOFDESK_\w+_MODEL", name)]
    assert {getattr(defaults, name) for name in names} == set(REVISIONS)

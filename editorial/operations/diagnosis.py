"""Whether the desk can work, and what to fix if not: for the status page and `proofdesk doctor`.

Looking is free. A live test calls outside services, so it is asked for.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import get_args

from django.conf import settings
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Min
from django.utils import timezone
from django.utils.timesince import timesince

from common import jobs
from common.chat import Chat, Role
from common.errors import ProofdeskError
from common.local_models.files import begun_folder, is_repository, model_fault
from common.models import Job
from editorial.operations import service_tests
from editorial.operations.liveness import worker_fault
from editorial.operations.service_tests import State, Verdict
from editorial.operations.storage import out_of_room
from editorial.site.checks import check_settings

_WORDS = {
    "ok": "Working",
    "untested": "Not tested",
    "off": "Off",
    "warning": "Look at this",
    "fault": "Fix this",
}


@dataclass(frozen=True)
class Result:
    part: str
    state: State
    text: str

    @property
    def word(self) -> str:
        return _WORDS[self.state]


def diagnose(*, live: bool) -> Iterator[Result]:
    problems = check_settings()
    for problem in problems:
        yield Result("Settings", "fault" if problem.is_serious() else "warning", problem.msg)
    if not problems:
        yield Result("Settings", "ok", "Nothing is missing or at odds.")
    database = _result("Database", _database)
    yield database
    disk = _result("Disk", _disk)
    yield disk
    yield _result("Worker", lambda: _worker(database.state == "ok"))
    yield _result("Local models", _local_models)
    yield from _chat_models(live)
    yield _result("Web search", lambda: service_tests.search(live))
    yield _result("Fetching", lambda: service_tests.fetching(live))
    ready = database.state == disk.state == "ok"
    yield _result("Email", lambda: service_tests.email(live, ready))
    yield _result("WordPress", lambda: service_tests.wordpress(live, ready))


def _result(part: str, examine: Callable[[], Verdict]) -> Result:
    try:
        return Result(part, *examine())
    except ProofdeskError as error:
        return Result(part, "fault", str(error))


def _database() -> Verdict:
    try:
        executor = MigrationExecutor(connection)
    except Error as error:
        cause = str(error).strip().partition("\n")[0]
        return "fault", f"It cannot be used ({cause}). Check that it is running, and DATABASE_URL."
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return (
            "warning",
            "It is new, or from an older version. `proofdesk serve` or `proofdesk migrate` prepares it.",
        )
    return "ok", f"{connection.display_name} answers, and is up to date."


def _worker(database_is_ready: bool) -> Verdict:
    backlog = _backlog() if database_is_ready else ""
    if fault := worker_fault():
        # Before `serve` is first started, nothing is amiss unless work is waiting.
        needed = settings.REDIS_URL or (database_is_ready and jobs.due().exists())
        return "fault" if needed else "warning", f"{fault} {backlog}".strip()
    kind = (
        "Workers on both queues, and the scheduler, are"
        if settings.REDIS_URL
        else "The server's own worker is"
    )
    return "ok", f"{kind} running. {backlog}".strip()


def _backlog() -> str:
    waiting = jobs.due()
    oldest = waiting.aggregate(since=Min("run_after"))["since"]
    running = Job.objects.filter(state=Job.State.RUNNING, lease_until__gte=timezone.now()).count()
    queued = f"{waiting.count()}, the oldest for {timesince(oldest)}" if oldest else "none"
    return f"Steps under way: {running or 'none'}. Waiting: {queued}."


def _disk() -> Verdict:
    if out_of_room():
        return "fault", "It is full, so nothing can be stored. Make room where the database is kept."
    return "ok", "There is room."


def _local_models() -> Verdict:
    needed = [
        settings.PROOFDESK_RANKING_MODEL,
        settings.PROOFDESK_EMBEDDING_MODEL,
        settings.PROOFDESK_ANSWER_MODEL,
        settings.PROOFDESK_ENTAILMENT_MODEL,
    ]
    larger, speech = settings.PROOFDESK_CLOSE_READING_MODEL, settings.PROOFDESK_SPEECH_MODEL
    names = [name for name in (*needed, larger, speech) if name.lower() != "off"]
    faults = {name: fault for name in names if (fault := model_fault(name))}
    if broken := [name for name in faults if begun_folder(name) or not is_repository(name)]:
        causes = " ".join(f"{name}: {faults[name]}." for name in broken)
        return (
            "fault",
            f"{causes} `proofdesk download_models` mends a download; copy a folder again yourself.",
        )
    if missing := [name for name in needed if name in faults]:
        return "warning", (
            f"Not on this machine yet: {', '.join(missing)}. A worker downloads them when it starts. "
            "With no network, set each model to a folder that holds it."
        )
    if larger in faults:
        return "warning", (
            f"Not on this machine yet: {larger}. Until it is, the checks miss more overstatements. "
            "Run `proofdesk download_models`, or accept that with PROOFDESK_CLOSE_READING_MODEL=off."
        )
    if speech in faults:
        return "ok", f"All are on this machine but {speech}, which is downloaded for the first recording."
    return "ok", "All are on this machine."


def _chat_models(live: bool) -> Iterator[Result]:
    """A model that serves several roles is tested once."""
    if not settings.PROOFDESK_MODEL:
        yield Result(
            "Language model", "off", "The local engine runs. Set PROOFDESK_MODEL to use the model engine."
        )
        return
    roles: dict[str, list[Role]] = {}
    for role in get_args(Role):
        roles.setdefault(settings.PROOFDESK_ROLE_MODELS.get(role) or settings.PROOFDESK_MODEL, []).append(
            role
        )
    for served in roles.values():
        yield _result(f"Model for the {', '.join(served)}", partial(_chat_model, served[0], live))


def _chat_model(role: Role, live: bool) -> Verdict:
    chat = Chat(role)
    if not live:  # Only the server can say whether it forwards.
        declared = "It is declared" if settings.PROOFDESK_MODEL_IS_LOCAL else "It is not declared"
        return "untested", f"{chat.model} is set. {declared} to be on your premises."
    reach = "It never sees" if chat.remote else "It is declared to be on your premises, so it may see"
    return "ok", f"{chat.probe()} {reach} confidential material."

"""Whether the desk can work, and what to fix if not: for the status page and `proofdesk doctor`.

Looking is free. A live test calls the model, searches and signs in to the mail server, so it is asked for.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, get_args

from django.conf import settings
from django.core import mail
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Min
from django.utils import timezone
from django.utils.timesince import timesince

from common import jobs
from common.chat import Chat, Role
from common.errors import ProofdeskError
from common.models import Job
from editorial.operations.liveness import worker_fault
from editorial.publishing.wordpress import wordpress_is_set
from editorial.site.checks import check_settings
from research.search import configured_search

State = Literal["ok", "untested", "off", "warning", "fault"]
Verdict = tuple[State, str]

_WORDS = {
    "ok": "Working",
    "untested": "Not tested",
    "off": "Off",
    "warning": "Look at this",
    "fault": "Fix this",
}
_TEST_QUERY = "journalism"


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
    yield _result("Worker", lambda: _worker(database.state == "ok"))
    yield _result("Local models", _local_models)
    yield from _chat_models(live)
    yield _result("Web search", lambda: _search(live))
    yield _result("Email", lambda: _email(live))
    yield _result("WordPress", _wordpress)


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


def _local_models() -> Verdict:
    names = (
        settings.PROOFDESK_RANKING_MODEL,
        settings.PROOFDESK_EMBEDDING_MODEL,
        settings.PROOFDESK_ENTAILMENT_MODEL,
    )
    if missing := [name for name in names if not _is_here(name)]:
        return "warning", (
            f"Not on this machine yet: {', '.join(missing)}. A worker downloads them when it starts. "
            "With no network, set each model to a folder that holds it."
        )
    larger = settings.PROOFDESK_CLOSE_READING_MODEL
    if larger.lower() != "off" and not _is_here(larger):
        return "warning", (
            f"Not on this machine yet: {larger}. Until it is, the checks miss more overstatements. "
            "Run `proofdesk download_models`, or accept that with PROOFDESK_CLOSE_READING_MODEL=off."
        )
    return "ok", "All are on this machine."


def _is_here(name: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    if (Path(name).expanduser() / "config.json").is_file():
        return True
    try:
        return isinstance(try_to_load_from_cache(name, "model.safetensors"), str)
    except ValueError:
        raise ProofdeskError(f"“{name}” is neither a model's name nor a folder that holds one.") from None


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
    reach = "It is remote, so it never sees confidential uploads." if chat.remote else "It counts as local."
    return ("ok", f"{chat.probe()} {reach}") if live else ("untested", f"{chat.model} is set. {reach}")


def _search(live: bool) -> Verdict:
    service = configured_search()
    if service is None:
        return "off", "PROOFDESK_SEARCH is off, so research reads only the links and files that it is given."
    if not live:
        return "untested", f"Set to {service.name}."
    if not service.search(_TEST_QUERY, 3):
        return (
            "warning",
            f"{service.name} answered, but found nothing for “{_TEST_QUERY}”. Check its engines.",
        )
    return "ok", f"A test search of {service.name} found pages."


def _email(live: bool) -> Verdict:
    if not settings.EMAIL_URL:
        return "off", "Set EMAIL_URL for notices, invitations and password resets by email."
    if not live:
        return "untested", f"Set up, to be sent from {settings.DEFAULT_FROM_EMAIL}."
    if not settings.EMAIL_URL.startswith("smtp"):
        return "warning", "EMAIL_URL names no mail server, so email reaches nobody."
    try:
        with mail.get_connection():
            return (
                "ok",
                "The mail server accepted the connection. `proofdesk sendtestemail ADDRESS` sends a message.",
            )
    except (OSError, ValueError) as error:
        return "fault", f"The mail server could not be used ({error}). Check EMAIL_URL."


def _wordpress() -> Verdict:
    if not wordpress_is_set():
        return "off", "Set WORDPRESS_URL, WORDPRESS_USER and WORDPRESS_PASSWORD to send drafts there."
    return "untested", "Set up. The password is first tried when a piece is sent."

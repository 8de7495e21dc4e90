"""What Proofdesk's commands share."""

import json
import logging
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from django.conf import settings
from django.core.files import locks
from django.core.management import BaseCommand, call_command

from common import jobs
from common.errors import ProofdeskError
from common.files import read_file
from editorial.actions.assignments import cancel
from research.handoff import Handoff
from research.models import Assignment
from research.validation import MAX_HANDOFF_BYTES, parse_handoff


class DeskCommand(BaseCommand):
    """Data goes to standard output, and progress to standard error."""

    requires_system_checks: list[str] = []

    def emit(self, record: object, indent: int | None = None) -> None:
        """Where the output is not UTF-8, as in a Windows pipe, escapes keep the JSON whole."""
        escaped = (getattr(self.stdout, "encoding", None) or "utf-8").lower() not in ("utf-8", "utf8")
        self.stdout.write(json.dumps(record, ensure_ascii=escaped, indent=indent))
        self.stdout.flush()

    def say(self, progress: str) -> None:
        self.stderr.write(progress, style_func=str)

    def work_on(self, assignment: Assignment) -> None:
        """Do the assignment's jobs here, telling their progress in words and not as lines of the log."""
        from editorial.pipeline import run_to_rest
        from editorial.stages.equipment import progressed

        def tell_detail(progress: str, **sent: object) -> None:
            self.say(f"  {progress}")

        level = jobs.log.level
        if not jobs.log.isEnabledFor(logging.DEBUG):
            jobs.log.setLevel(logging.ERROR)
        progressed.connect(tell_detail)
        try:
            run_to_rest(assignment, self.say)
        except KeyboardInterrupt:
            # Left running, the step would be taken up unasked by the next server.
            with suppress(ProofdeskError):
                cancel(assignment, by=None)
            self.say(f"Cancelled. Assignment {assignment.pk} can be resumed on the site.")
            raise
        finally:
            progressed.disconnect(tell_detail)
            jobs.log.setLevel(level)


def prepare_desk() -> None:
    """Create or upgrade the database. Commands that start together take turns."""
    with (settings.PROOFDESK_HOME / "migrate.lock").open("w") as turn:
        locks.lock(turn, locks.LOCK_EX)
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def named_file(source: str) -> Path:
    """A path or a `file:` URI, as a person gives it."""
    try:
        is_uri = source.lower().startswith("file:")
        return Path(url2pathname(urlsplit(source).path) if is_uri else source).expanduser().absolute()
    except (ValueError, RuntimeError):
        raise ProofdeskError(f"“{source}” names neither a file nor a web page.") from None


def load_handoff(path: Path) -> Handoff:
    return parse_handoff(read_file(path, MAX_HANDOFF_BYTES))


def prepare_folder(folder: Path) -> None:
    """Find out that the results cannot be written before the work is done, not after."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ProofdeskError(f"Cannot write to the folder {folder}: {error.strerror}.") from None

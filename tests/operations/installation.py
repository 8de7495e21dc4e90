"""A desk as its administrator has it: a home folder, settings in the environment, and real processes."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.operations.services import wait_for

CHECKOUT = Path(__file__).parents[2]
_SETTINGS = ("PROOFDESK_", "DJANGO_", "DATABASE_", "REDIS_", "OPENAI_", "EMAIL_", "PYTHONPATH")


class Installation:
    """Commands run in `folder`, outside the checkout. `program` is an installed `proofdesk`."""

    def __init__(self, folder, program=None, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.home = self.folder / "home"
        self.program = [program] if program else [sys.executable, CHECKOUT / "manage.py"]
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(_SETTINGS)} | {
            "PROOFDESK_HOME": str(self.home),
            "PROOFDESK_SEARCH": "off",
            "PROOFDESK_ARCHIVE_URL": "",
            "PROOFDESK_FETCH_DELAY": "0",
            "HF_HUB_OFFLINE": "1",
            **{name: str(value) for name, value in settings.items()},
        }

    def call(self, *arguments, timeout=300, **options):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True, timeout=timeout, **options
        )

    def run(self, *arguments):
        """The standard output of a command that must succeed."""
        done = self.call(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def evaluate(self, code):
        """Run Python in this desk, with its models imported, and return the `answer` that it sets."""
        wrapped = f"answer = None\n{code}\nimport json; print(json.dumps(answer, default=str))"
        return json.loads(self.run("shell", "-v", "0", "-c", wrapped))

    def run_module(self, module, *arguments):
        """Run one of the tests' own programs with this desk's settings, and pass its output through."""
        env = self.env | {"DJANGO_SETTINGS_MODULE": "editorial.site.settings", "PYTHONPATH": str(CHECKOUT)}
        subprocess.run(
            [sys.executable, "-m", module, *map(str, arguments)], cwd=self.folder, env=env, check=True
        )

    @contextmanager
    def start(self, *arguments):
        """A command that keeps running. It is killed, with its children, when the block ends."""
        with tempfile.NamedTemporaryFile(dir=self.folder, suffix=".log", delete=False) as log:
            command = [*self.program, *map(str, arguments)]
            process = Running(command, cwd=self.folder, env=self.env, stdout=log, stderr=log, process_group=0)
        process.log = Path(log.name)
        try:
            yield process
        except BaseException:
            print(process.output[-6000:], file=sys.stderr)
            raise
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    @contextmanager
    def serve(self, *arguments):
        with self.start("serve", "--port", "0", *arguments) as server:
            server.url = server.says(r"running at (\S+)/ ")
            yield server


class Running(subprocess.Popen):
    @property
    def output(self):
        return self.log.read_text()

    def says(self, pattern):
        """Wait for the pattern in the output, and return its last group."""

        def found():
            ended = self.poll() is not None
            match = re.search(pattern, self.output)
            assert match or not ended, f"The process ended before it said {pattern!r}."
            return match

        match = wait_for(found, what=pattern)
        return match[match.re.groups]

    def peak_megabytes(self):
        """Linux only."""
        return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text())[1]) / 1024

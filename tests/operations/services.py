"""Throwaway PostgreSQL and Redis servers on loopback.

`python -m tests.operations.services COMMAND…` runs a command with TEST_DATABASE_URL naming such a server.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from redis import Redis as RedisClient
from redis import RedisError


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=120, what="the condition"):
    give_up = time.monotonic() + seconds
    while not (outcome := condition()):
        if time.monotonic() > give_up:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.2)
    return outcome


class PostgreSQL:
    def __init__(self, *, fsync=False):
        self.fsync = fsync

    @staticmethod
    def programs():
        """The folder with the server's programs, which Debian keeps off the path; None if there is none."""
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        return found and Path(found).resolve().parent

    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="proofdesk-postgres-")), free_port()
        self._user = "nobody" if os.geteuid() == 0 else None  # The server refuses to run as root.
        if self._user:
            shutil.chown(self.folder, self._user)
        self._call("initdb", "-D", "data", "-U", "proofdesk", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash(check=False)
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync={self.fsync}"
        self._call("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", options)

    def crash(self, check=True):
        """No checkpoint and no goodbye: the next start recovers from the write-ahead log."""
        self._call("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate", check=check)

    def new_database(self):
        name = f"desk_{time.monotonic_ns()}"
        self._call("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "proofdesk", name)
        return f"postgres://proofdesk@127.0.0.1:{self.port}/{name}"

    def _call(self, program, *arguments, check=True):
        command = [self.programs() / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self._user, check=check, stdout=subprocess.DEVNULL)


class Redis:
    def __init__(self, *options):
        self.options = options

    @staticmethod
    def programs():
        return shutil.which("redis-server")

    def __enter__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = RedisClient.from_url(self.url)
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()
        self.client.close()

    def start(self):
        command = [self.programs(), "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(
            [*command, *self.options], stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir()
        )
        wait_for(self._answers, 30, "Redis")

    def crash(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        try:
            return self.client.ping()
        except RedisError:
            return False


if __name__ == "__main__":
    with PostgreSQL() as server:
        sys.exit(
            subprocess.call(sys.argv[1:], env={**os.environ, "TEST_DATABASE_URL": server.new_database()})
        )

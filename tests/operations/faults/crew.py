"""The worker processes of a fault run. Whichever is killed is started again."""

import multiprocessing
import os
import signal
from contextlib import suppress
from importlib import import_module

from common.models import Job

_PARENT = "tests.operations.faults.loaded"
_CELERY = [
    ["worker", duty, "--concurrency=1"] for duty in ("research", "research", "desk", "desk", "schedule")
]
_EMBEDDED = [["serve", "--port=0"]]


def _attend(*arguments):
    import_module(_PARENT).attend(*arguments)


class Crew:
    def __init__(self, *, celery):
        self._forking = multiprocessing.get_context("forkserver")
        self._forking.set_forkserver_preload([_PARENT])
        self.fuse, self.fuses_blown = self._forking.RawValue("i"), self._forking.RawValue("i")
        self._commands = _CELERY if celery else _EMBEDDED
        self.processes = [self._start(command) for command in self._commands]

    def revive(self):
        for index, process in enumerate(self.processes):
            if not process.is_alive():
                assert process.exitcode == -signal.SIGKILL, f"{self._commands[index]} ended by itself."
                self.processes[index] = self._start(self._commands[index])

    def at_work(self):
        """The living workers that hold a lease."""
        leases = Job.objects.filter(state=Job.State.RUNNING).values_list("lease", flat=True)
        holders = {int(lease[:16]) for lease in leases}
        return [process.pid for process in self.processes if process.pid in holders and process.is_alive()]

    def send(self, pid, number):
        with suppress(ProcessLookupError):
            os.killpg(pid, number)

    def dismiss(self):
        for process in self.processes:
            self.send(process.pid, signal.SIGKILL)
            process.kill()
            process.join()

    def _start(self, command):
        process = self._forking.Process(target=_attend, args=[command, self.fuse, self.fuses_blown])
        process.start()
        return process

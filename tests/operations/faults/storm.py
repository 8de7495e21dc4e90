"""Breaks things on a seeded plan until the kills are done, then lets the desk finish, and checks it."""

import random
import signal
import sys
import time
from collections import Counter

from django.conf import settings
from django.db import connection

from common import broker, jobs
from editorial.management.base import prepare_desk
from tests.benchmarks.harness import table
from tests.operations.faults import invariants
from tests.operations.faults.crew import Crew
from tests.operations.faults.newsroom import Newsroom

_AT_ONCE = 4
_MOST_ASSIGNMENTS = 200
_MOST_QUERIES_BEFORE_A_KILL = 40
_MOST_FREEZES = 30
_HUNG_SECONDS = 420
"""For one wait, and not for the whole run, which a busy machine makes longer."""


class Storm:
    def __init__(self, world, seed):
        self.world, self.random = world, random.Random(seed)
        self.done, self.thaws = Counter(), []
        prepare_desk()
        self.newsroom = Newsroom(world)

    def run(self, kills):
        """The exit status."""
        started = time.monotonic()
        self.crew = Crew(celery=bool(self.world.redis))
        try:
            self._weather(kills)
        except BaseException:
            print(_log()[-8000:], file=sys.stderr)
            raise
        finally:
            self.crew.dismiss()
        broken = list(invariants.broken(self.newsroom, self.world, self.thaws, _log()))
        seen = {
            "results refused for a lapsed lease": _refusals(),
            "failures shown and retried": self.newsroom.failures.total(),
            "assignments filed, all approved": len(self.newsroom.filed),
            "decisions": len(self.newsroom.decisions),
            "seconds": round(time.monotonic() - started),
            "invariants broken": len(broken),
        }
        title = "PostgreSQL, Redis and Celery" if self.world.redis else "The embedded server on SQLite"
        table(
            title, ["What", "Count"], [*self.done.items(), *sorted(self.world.faults.items()), *seen.items()]
        )
        print("", *broken, sep="\n")
        return 1 if broken else 0

    def _weather(self, kills):
        self.newsroom.file()
        self.newsroom.file()
        self._work_until(lambda: not self.newsroom.unfinished())
        plan = [self._kill_at_a_moment, self._kill_after_a_query] * (kills // 2 + 1)
        del plan[kills:]
        others = [self._freeze]
        if self.world.redis:
            others += [self._flush_redis, self._restart_redis, self._restart_postgresql, self._deliver_twice]
        plan += others * max(kills // 20, 1)
        self.random.shuffle(plan)
        self.world.stormy = True
        for fault in plan:
            self._work_until(self.crew.at_work)
            self.done[fault()] += 1
        self.world.stormy = False
        self._work_until(lambda: not self.newsroom.unfinished())

    def _work_until(self, condition):
        give_up = time.monotonic() + _HUNG_SECONDS
        while not (outcome := condition()):
            if time.monotonic() > give_up:
                raise TimeoutError(f"Pieces {self.newsroom.unfinished()} never finished.")
            self.crew.revive()
            self.newsroom.work()
            wanted = self.world.stormy and len(self.newsroom.unfinished()) < _AT_ONCE
            if wanted and len(self.newsroom.filed) < _MOST_ASSIGNMENTS:
                self.newsroom.file()
            time.sleep(0.1)
        return outcome

    def _victim(self):
        moment = time.monotonic() + self.random.uniform(0, 1.5)
        return self.random.choice(self._work_until(lambda: time.monotonic() > moment and self.crew.at_work()))

    def _kill_at_a_moment(self):
        self.crew.send(self._victim(), signal.SIGKILL)
        return "busy workers killed at a random moment"

    def _kill_after_a_query(self):
        before = self.crew.fuses_blown.value
        self.crew.fuse.value = self.random.randint(1, _MOST_QUERIES_BEFORE_A_KILL)
        self._work_until(lambda: self.crew.fuses_blown.value > before)
        return "busy workers killed after a random query"

    def _freeze(self):
        """Until a worker has woken to find that its lease ran out, and has had its result refused."""
        before = _refusals()
        for _ in range(_MOST_FREEZES):
            victim = self._victim()
            self.crew.send(victim, signal.SIGSTOP)
            if victim in self.crew.at_work():
                time.sleep(2 * settings.PROOFDESK_LEASE_SECONDS)
            self.thaws.append(time.time())
            self.crew.send(victim, signal.SIGCONT)
            patience = time.monotonic() + 5
            self._work_until(lambda patience=patience: _refusals() > before or time.monotonic() > patience)
            if _refusals() > before:
                return "workers frozen past their lease"
        raise TimeoutError("No frozen worker ever had its result refused.")

    def _flush_redis(self):
        self.world.redis.client.flushall()
        return "Redis flushed"

    def _restart_redis(self):
        self.world.redis.crash()
        self.newsroom.file()
        time.sleep(2)
        self.world.redis.start()
        return "Redis killed and restarted"

    def _restart_postgresql(self):
        self.world.postgresql.crash()
        connection.close()
        time.sleep(self.random.uniform(0, 4))
        self.world.postgresql.start()
        return "PostgreSQL crashed and restarted"

    def _deliver_twice(self):
        self.newsroom.file()
        for queue in jobs.QUEUES * 10:
            broker.celery_app(settings.REDIS_URL).send_task(broker.TASK, args=[queue], queue=queue)
        return "bursts of 20 repeated tasks"


def _log():
    return (settings.PROOFDESK_HOME / "workers.log").read_text()


def _refusals():
    return _log().count("lost its lease")

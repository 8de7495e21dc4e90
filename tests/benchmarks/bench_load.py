"""20 editors on a desk of 10,000 assignments, through a real server on loopback, for a fixed time.

Each opens the queue, then a piece, and makes five decisions, the last a cut; and so on. A decision is timed
with the review screen that follows it. No worker runs, so the site has both cores but for the editors.
"""

import json
import random
import statistics
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import httpx

from tests.benchmarks.harness import table
from tests.operations.installation import Installation
from tests.operations.main_job import Visitor, findings_in
from tests.operations.services import PostgreSQL, Redis

ASSIGNMENTS, EDITORS = 10_000, 20
# The pause between an editor's clicks, and how many seconds the run lasts.
PACES = [("1 to 3 s", (1, 3), 45), ("None", (0, 0), 10)]
STEPS = ["queue", "review", *["approve"] * 4, "cut"]
KINDS = ("Queue", "Review", "Decision")


def decide(visitor, address, **fields):
    """As htmx sends it."""
    fields["csrfmiddlewaretoken"] = visitor.cookies["csrftoken"]
    return visitor.post(address, data=fields, headers={"HX-Request": "true"}).raise_for_status().text


def editor(url, session, pieces, pause, until, timings):
    """Returns how many decisions the desk acknowledged."""
    chance, decided = random.Random(session), 0
    with Visitor(url, cookies={"sessionid": session}) as visitor:
        for step in cycle(STEPS):
            time.sleep(chance.uniform(*pause))
            if (started := time.monotonic()) > until:
                break
            try:
                if step == "queue":
                    kind, review, page = "Queue", f"/pieces/{pieces.pop()}/", visitor.page("/")
                elif step == "review":
                    kind, page = "Review", visitor.page(review)
                else:
                    kind, page = "Decision", decide(visitor, findings_in(page)[0], action=step, next=review)
                    decided += 1
            except httpx.HTTPError:
                kind = "Errors"
            timings[kind].append(time.monotonic() - started)
    return decided


def measure(name, desk, results, counts):
    desk.run_module("tests.operations.crowded_desk", ASSIGNMENTS, EDITORS)
    filled = json.loads((desk.folder / "desk.json").read_text())
    counts += [
        [name, size, *queries] for size, queries in zip((100, ASSIGNMENTS), filled["queries"], strict=True)
    ]
    with desk.serve() as server, ThreadPoolExecutor(EDITORS) as editors:
        with Visitor(server.url, cookies={"sessionid": filled["sessions"][0]}) as first:
            first.page("/")
            first.page("/pieces/1/")
        for label, pause, seconds in PACES:
            before = desk.evaluate("answer = Decision.objects.count()")
            timings, until = defaultdict(list), time.monotonic() + seconds
            work = [
                editors.submit(editor, server.url, session, filled["waiting"], pause, until, timings)
                for session in filled["sessions"]
            ]
            decided = sum(future.result() for future in work)
            errors = len(timings["Errors"]) + abs(
                desk.evaluate("answer = Decision.objects.count()") - before - decided
            )
            slowest = [f"{statistics.quantiles(timings[kind], n=20)[-1] * 1000:.0f}" for kind in KINDS]
            clicks = sum(map(len, timings.values())) / seconds
            results.append([name, label, f"{clicks:.0f}", *slowest, errors, f"{server.peak_megabytes():.0f}"])
    return filled["claims"]


def main():
    if not (PostgreSQL.programs() and Redis.programs()):
        print("Skipped the load benchmark: it needs PostgreSQL and Redis.")
        return
    results, counts = [], []
    with PostgreSQL(fsync=True) as postgresql, Redis() as redis:
        for name, url in (("SQLite", ""), ("PostgreSQL", postgresql.new_database())):
            with tempfile.TemporaryDirectory(prefix="proofdesk-load-") as folder:
                claims = measure(
                    name, Installation(folder, DATABASE_URL=url, REDIS_URL=redis.url), results, counts
                )
    title = f"{ASSIGNMENTS:,} assignments, {claims:,} claims, {EDITORS} editors: 95th percentile in ms"
    table(title, ["Database", "Pause", "Clicks a second", *KINDS, "Errors", "Peak MB"], results)
    table(
        "Queries, and the web process's CPU time, for one click", ["Database", "Assignments", *KINDS], counts
    )

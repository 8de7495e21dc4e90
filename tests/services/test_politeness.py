import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from common.network import retry_after
from research.fetching import Fetched, Fetcher, Request, connection
from research.fetching.politeness import LocalTurns
from tests.support.site_server import Page, redirect

RULES = "\ufeffUser-agent: *\nDisallow: /\n\nUser-agent: proofdesk\nDisallow: /*.pdf$\nAllow: /open/*.pdf$"


class Diary:
    def __init__(self, wait=0):
        self.wait, self.turns = wait, []

    def reserve(self, host, gap):
        self.turns.append((host, gap))
        return self.wait


def fetch_many(site, paths, turns=None):
    with Fetcher(turns) as fetcher:
        return fetcher.fetch_all([Request(site.url(f"/{path}")) for path in paths])


def test_robots_is_read_once_and_obeyed_after_redirects_too(serve):
    pages = {"/robots.txt": redirect("/rules"), "/rules": RULES + "\n#" * 400_000, "/hop": redirect("/b.pdf")}
    site = serve(pages | {"*": "Words"})
    outcomes = fetch_many(site, ["a", "open/a.pdf", "a.pdf", "hop"])
    assert [getattr(outcome, "kind", "read") for outcome in outcomes] == [
        "read",
        "read",
        "refused",
        "refused",
    ]
    assert sorted(site.paths) == ["/a", "/hop", "/open/a.pdf", "/rules"]


@pytest.mark.parametrize(
    ("robots", "permitted"),
    [
        (Page(status=403), True),
        (redirect("/robots.txt"), True),
        (Page(status=500), False),
        (Page(raw=[]), False),
    ],
)
def test_when_there_is_no_robots_file_to_read(serve, fetch, robots, permitted):
    site = serve({"/robots.txt": robots, "/": "Words"})
    assert getattr(fetch(site.url()), "kind", "read") == ("read" if permitted else "outage")
    assert bool(site.paths) is permitted


@pytest.mark.parametrize(("asked", "gap"), [(0, 1.5), (4, 4), (86400, 10)])
def test_the_gap_is_the_setting_or_the_capped_crawl_delay(serve, settings, asked, gap):
    settings.PROOFDESK_FETCH_DELAY = 1.5
    site, diary = serve({"/robots.txt": f"User-agent: *\nCrawl-delay: {asked}", "/a": "Words"}), Diary()
    fetch_many(site, "a", diary)
    assert diary.turns == [(site.host, 1.5), (site.host, gap)]


def test_turns_are_spaced_for_each_host():
    turns = LocalTurns()
    assert [round(turns.reserve(host, 100), -2) for host in "aaba"] == [0, 100, 0, 200]


def test_a_long_queue_is_not_waited_for(serve):
    site = serve({"/a": "Words"})
    assert (fetch_many(site, "a", Diary(wait=3600))[0].kind, site.requests) == ("outage", [])


@pytest.mark.parametrize("status", [429, 503])
def test_a_short_retry_after_is_waited_out(serve, fetch, status):
    replies = iter([Page(status=status, headers={"Retry-After": "1"}), "Words"])
    site = serve({"/": lambda visit: next(replies)})
    assert fetch(site.url()).body == b"Words"
    assert site.requests[-1].at - site.requests[-2].at >= 1


@pytest.mark.parametrize("page", [Page(status=429, headers={"Retry-After": "3600"}), Page(delay=60)])
def test_a_struggling_host_is_left_alone(serve, monkeypatch, page):
    monkeypatch.setattr(connection, "TOTAL_SECONDS", 0.5)
    site = serve({"/robots.txt": "", "*": page})
    assert {miss.kind for miss in fetch_many(site, range(100))} == {"outage"}
    assert len(site.paths) < 10


def test_retry_after_in_each_spelling():
    later = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert retry_after({"retry-after": later}) == pytest.approx(3600, abs=60)
    spellings = ("7", "-1", "soon", "nan")
    assert [retry_after({"retry-after": text}) for text in spellings] == [7, 0, None, None]


def test_a_stalled_host_does_not_starve_the_others(serve):
    served, others_done = [], threading.Event()

    def quick(visit):
        served.append(visit.path)
        if len(served) == 60:
            others_done.set()
        return "Words"

    stalled = serve({"/robots.txt": "", "*": lambda visit: Page(status=200 if others_done.wait(20) else 500)})
    sites = [stalled, serve({"/robots.txt": "", "*": quick})]
    requests = [Request(site.url(f"/{n}")) for site in sites for n in range(60)]
    with Fetcher() as fetcher:
        outcomes = fetcher.fetch_all(requests)
    assert all(isinstance(outcome, Fetched) for outcome in outcomes)
    assert [outcome.url for outcome in outcomes] == [request.url for request in requests]

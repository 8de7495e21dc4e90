"""1,000 pages on four loopback hosts, served from this process, fetched whole and then conditionally."""

import resource
import time
from contextlib import ExitStack

from django.test import override_settings

from research.fetching import Fetched, Fetcher, Request
from tests.benchmarks.harness import table
from tests.support.site_server import Page, SiteServer

PAGE = Page(b"<p>We may keep copies.</p>" * 4000, etag='"1"', delay=0.05)


def main():
    results = []
    with ExitStack() as stack:
        sites = [stack.enter_context(SiteServer({"/robots.txt": "", "*": PAGE})) for _ in range(4)]
        stack.enter_context(override_settings(PROOFDESK_FETCH_ALLOW=[site.host for site in sites]))
        for name, etag in (("First fetch", ""), ("Unchanged", PAGE.etag)):
            requests = [Request(site.url(f"/{n}"), etag) for site in sites for n in range(250)]
            started = time.monotonic()
            with Fetcher() as fetcher:
                fetched = sum(isinstance(outcome, Fetched) for outcome in fetcher.fetch_all(requests))
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            results.append([name, fetched, f"{time.monotonic() - started:.1f}", peak])
    table("1,000 pages of 104 kB, 50 ms each, no gap", ["Run", "Fetched", "Seconds", "Peak MB"], results)

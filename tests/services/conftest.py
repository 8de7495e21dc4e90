from contextlib import ExitStack

import pytest

from common.chat import client, endpoint
from research.fetching import Fetcher, Request
from tests.support.chat_server import ChatServer, in_turn
from tests.support.site_server import SiteServer


@pytest.fixture
def enter():
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def serve(enter, settings):
    """Starts a site that may be fetched."""

    def start(pages, **options):
        site = enter(SiteServer(pages, **options))
        settings.PROOFDESK_FETCH_ALLOW = [*settings.PROOFDESK_FETCH_ALLOW, site.host]
        return site

    return start


@pytest.fixture
def fetch():
    def run(url, **validators):
        with Fetcher() as fetcher:
            return fetcher.fetch_all([Request(url, **validators)])[0]

    return run


@pytest.fixture
def model(enter, settings, monkeypatch):
    """Starts and configures an endpoint that follows a script, or gives the replies in turn."""
    monkeypatch.setattr(client, "FIRST_BACKOFF", 0.01)
    endpoint._lessons.clear()

    def start(*replies, **options):
        server = enter(ChatServer(replies[0] if callable(replies[0]) else in_turn(*replies), **options))
        for name, value in server.settings.items():
            setattr(settings, name, value)
        return server

    return start

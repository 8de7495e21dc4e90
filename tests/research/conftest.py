import pytest

from research.search import Hit, SearchFailed
from tests.support.memory_store import MemoryCache
from tests.support.site_server import SiteServer


class ListedSearch:
    """Answers every query with the same hits, or fails."""

    name = "listed"

    def __init__(self):
        self.hits, self.queries, self.fails = [], [], False

    def offer(self, url, title, snippet=""):
        self.hits.append(Hit(url, title, snippet))

    def search(self, query, limit):
        self.queries.append(query)
        if self.fails:
            raise SearchFailed("The search service did not answer.")
        return self.hits[:limit]


@pytest.fixture(scope="session")
def scores():
    return MemoryCache()


@pytest.fixture
def search():
    return ListedSearch()


@pytest.fixture
def site(settings):
    with SiteServer({}) as server:
        settings.PROOFDESK_FETCH_ALLOW = [server.host]
        yield server

"""Public search engines, without a key, through the ddgs library."""

from ddgs import DDGS
from ddgs.exceptions import DDGSException, TimeoutException

from research.search.service import Hit, SearchFailed, hits, reading, shorten

_SECONDS = 10


class Ddgs:
    name = "ddgs"

    def search(self, query: str, limit: int) -> list[Hit]:
        """Never empty: the library raises the same error for "no results" as for being blocked."""
        try:
            results = DDGS(timeout=_SECONDS).text(shorten(query), max_results=limit)
        except TimeoutException:
            raise SearchFailed("The public search engines (ddgs) did not answer in time.") from None
        except DDGSException:
            results = []
        with reading(self.name):
            if found := hits(results, limit, url="href", snippet="body"):
                return found
        raise SearchFailed(
            "The public search engines (ddgs) gave no results, and may have blocked the search."
        )

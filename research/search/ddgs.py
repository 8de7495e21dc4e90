"""Public search engines, without a key, through the ddgs library."""

from ddgs import DDGS
from ddgs.engines import ENGINES
from ddgs.exceptions import DDGSException, TimeoutException
from django.conf import settings

from common.network import proxy_for
from research.search.service import Hit, SearchFailed, hits, reading, shorten

_SECONDS = 10
# Left to itself the library asks every engine that it knows, and two encyclopedias first.
_CHOSEN = ("duckduckgo", "brave", "mojeek")


class Ddgs:
    name = "DuckDuckGo, Brave and Mojeek"

    def search(self, query: str, limit: int) -> list[Hit]:
        """Never empty: the library raises the same error for "no results" as for being blocked."""
        # Given only engines that it has dropped, the library would fall back to all of them.
        if not (engines := [engine for engine in _CHOSEN if engine in ENGINES["text"]]):
            raise SearchFailed(f"This version of ddgs can search none of {self.name}.")
        try:
            client = DDGS(
                proxy=proxy_for("https://duckduckgo.com/"),
                timeout=_SECONDS,
                verify=settings.PROOFDESK_CA_FILE or True,
            )
            results = client.text(shorten(query), max_results=limit, backend=",".join(engines))
        except TimeoutException:
            raise SearchFailed(f"{self.name} did not answer in time.") from None
        except ConnectionError as error:
            raise SearchFailed(f"{self.name} could not be reached: {error}.") from None
        except DDGSException:
            results = []
        with reading(self.name):
            if found := hits(results, limit, url="href", snippet="body"):
                return found
        raise SearchFailed(f"{self.name} gave no results, and may have blocked the search.")

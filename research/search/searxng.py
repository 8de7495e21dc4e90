"""A SearXNG instance that the newsroom runs."""

import re
from dataclasses import dataclass

from research.search.service import Hit, SearchFailed, ask, hits, reading, shorten

# At the start of a word these pick an engine, a language or a timeout, and `!!` redirects off the site.
_COMMAND = re.compile(r"(?<!\S)[!:<]+")
_ADVICE = {
    403: "Add json to search.formats in its settings.yml.",
    404: "Check SEARXNG_URL.",
    429: "Its limiter allows few JSON requests: turn it off, or put this machine on its pass list.",
} | dict.fromkeys((301, 302, 307, 308), "Set SEARXNG_URL to the address that it redirects to.")


@dataclass(frozen=True)
class Searxng:
    url: str
    name = "SearXNG"

    def search(self, query: str, limit: int) -> list[Hit]:
        url = f"{self.url.rstrip('/').removesuffix('/search')}/search"
        params = {"q": _COMMAND.sub("", shorten(query)).strip(), "format": "json"}
        reply = ask(self.name, "GET", url, params=params, advice=_ADVICE)
        with reading(self.name):
            found = hits(reply["results"], limit, snippet="content")
            silent = [
                f"{engine} ({reason})" for engine, reason, *_ in reply.get("unresponsive_engines") or []
            ]
        if silent and not found:
            raise SearchFailed(f"SearXNG's engines did not answer: {', '.join(silent)[:300]}.")
        return found

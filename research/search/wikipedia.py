"""Wikipedia's own search, without a key."""

import html
import re
from dataclasses import dataclass
from urllib.parse import quote

from research.search.service import Hit, SearchFailed, ask, hits, reading, shorten

_MAX_QUERY_CHARACTERS = 300
_MAX_RESULTS = 50
_TAG = re.compile(r"<[^<>]*>")
_ADVICE = dict.fromkeys(
    (403, 429), "It limits anonymous programs: set PROOFDESK_CONTACT to an email address."
)


@dataclass(frozen=True)
class Wikipedia:
    url: str = "https://en.wikipedia.org"
    name = "Wikipedia"

    def search(self, query: str, limit: int) -> list[Hit]:
        params = {
            "action": "query",
            "list": "search",
            "format": "json",
            "srsearch": shorten(query, characters=_MAX_QUERY_CHARACTERS),
            "srlimit": min(limit, _MAX_RESULTS),
        }
        reply = ask(self.name, "GET", f"{self.url}/w/api.php", params=params, advice=_ADVICE)
        with reading(self.name):
            if "error" in reply:
                raise SearchFailed(f"Wikipedia did not run the search ({reply['error']['code']}).")
            return hits(map(self._article, reply["query"]["search"]), limit, snippet="snippet")

    def _article(self, result: dict[str, str]) -> dict[str, str]:
        return {
            "url": f"{self.url}/wiki/{quote(result['title'].replace(' ', '_'), safe='/:(),')}",
            "title": result["title"],
            "snippet": html.unescape(_TAG.sub("", result.get("snippet", ""))),
        }

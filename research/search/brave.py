"""The Brave Search API."""

from dataclasses import dataclass, field

from research.search.service import Hit, ask, hits, reading, shorten

_MAX_RESULTS = 20
_ADVICE = dict.fromkeys((401, 403, 422), "Check BRAVE_API_KEY.") | dict.fromkeys(
    (402, 429), "The plan's rate or monthly quota has been reached."
)


@dataclass(frozen=True)
class Brave:
    key: str = field(repr=False)
    url: str = "https://api.search.brave.com/res/v1/web/search"
    name = "Brave Search"

    def search(self, query: str, limit: int) -> list[Hit]:
        reply = ask(
            self.name,
            "GET",
            self.url,
            params={"q": shorten(query), "count": min(limit, _MAX_RESULTS), "text_decorations": "false"},
            headers={"X-Subscription-Token": self.key, "Accept": "application/json"},
            advice=_ADVICE,
        )
        with reading(self.name):
            nothing_found = "query" in reply and not reply.get("web")
            return [] if nothing_found else hits(reply["web"]["results"], limit, snippet="description")

"""The Tavily search API."""

from dataclasses import dataclass, field

from research.search.service import Hit, ask, hits, reading, shorten

_MAX_RESULTS = 20
_ADVICE = dict.fromkeys((401, 403), "Check TAVILY_API_KEY.") | dict.fromkeys(
    (432, 433), "The plan's credits or spending cap have been used up."
)


@dataclass(frozen=True)
class Tavily:
    key: str = field(repr=False)
    url: str = "https://api.tavily.com/search"
    name = "Tavily"

    def search(self, query: str, limit: int) -> list[Hit]:
        reply = ask(
            self.name,
            "POST",
            self.url,
            json={"query": shorten(query), "max_results": min(limit, _MAX_RESULTS), "search_depth": "basic"},
            headers={"Authorization": f"Bearer {self.key}"},
            advice=_ADVICE,
        )
        with reading(self.name):
            return hits(reply["results"], limit, snippet="content")

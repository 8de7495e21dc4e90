"""Which services to search, and in what order."""

from dataclasses import dataclass, replace

from django.conf import settings

from common.errors import ProofdeskError
from research.search.brave import Brave
from research.search.ddgs import Ddgs
from research.search.searxng import Searxng
from research.search.service import Hit, SearchFailed, SearchService
from research.search.tavily import Tavily
from research.search.wikipedia import Wikipedia

_WITH_SETTING = {
    "searxng": (Searxng, "SEARXNG_URL"),
    "brave": (Brave, "BRAVE_API_KEY"),
    "tavily": (Tavily, "TAVILY_API_KEY"),
}
_KEYLESS: dict[str, type[SearchService]] = {"ddgs": Ddgs, "wikipedia": Wikipedia}


@dataclass(frozen=True)
class InTurn:
    """The first service's hits that has any. "Nothing found" needs every one of them to have looked."""

    services: list[SearchService]

    @property
    def name(self) -> str:
        return ", then ".join(service.name for service in self.services)

    def search(self, query: str, limit: int) -> list[Hit]:
        if not query.strip():
            raise SearchFailed("There were no words to search for.")
        failures: list[str] = []
        for service in self.services:
            try:
                if found := service.search(query, max(limit, 1)):
                    return [replace(hit, despite=" ".join(failures)) for hit in found]
            except SearchFailed as failure:
                failures.append(str(failure))
        if failures:
            raise SearchFailed(" ".join(failures))
        return []


def configured_search() -> SearchService | None:
    """None when search is off. A newsroom that set up a service has its queries sent to no other."""
    names = list(dict.fromkeys(" ".join(settings.PROOFDESK_SEARCH).lower().split()))
    if "off" in names:
        return None
    set_up = [name for name, (_, setting) in _WITH_SETTING.items() if getattr(settings, setting).strip()]
    return InTurn([_service(name) for name in names or set_up or _KEYLESS])


def _service(name: str) -> SearchService:
    if name in _KEYLESS:
        return _KEYLESS[name]()
    if name not in _WITH_SETTING:
        known = ", ".join([*_WITH_SETTING, *_KEYLESS])
        raise ProofdeskError(
            f"PROOFDESK_SEARCH names “{name}”, which is unknown. Choose from {known}, or off."
        )
    service, setting = _WITH_SETTING[name]
    if not (value := getattr(settings, setting).strip()):
        raise ProofdeskError(f"PROOFDESK_SEARCH names {name}, but {setting} is not set.")
    return service(value)

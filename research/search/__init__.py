"""Web search, a module for each service. A hit is a lead to follow, never evidence."""

from research.search.choice import configured_search
from research.search.service import Hit, SearchFailed, SearchService

__all__ = ["Hit", "SearchFailed", "SearchService", "configured_search"]

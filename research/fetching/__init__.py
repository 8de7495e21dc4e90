"""Polite, bounded and guarded fetching of untrusted URLs. docs/services.md gives the rules."""

from research.fetching.fetcher import Fetcher
from research.fetching.outcomes import Fetched, Request
from research.fetching.politeness import Turns

__all__ = ["Fetched", "Fetcher", "Request", "Turns"]

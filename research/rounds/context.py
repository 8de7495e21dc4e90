"""What research is handed to work with, so that it touches no database itself."""

from collections.abc import Callable
from dataclasses import dataclass

from common.chat import Chat
from common.local_models import Cache
from research.documents import DocumentStore
from research.search import SearchService


@dataclass(frozen=True)
class Kit:
    """Without `chat`, the local engine does the research."""

    store: DocumentStore
    search: SearchService | None = None
    chat: Chat | None = None
    cache: Cache | None = None
    report: Callable[[str], None] = lambda progress: None
    hold: Callable[[str], None] | None = None
    """Set where a follow-up's words could give a source away. It is given each query in place of `search`."""
    cleared_query: str = ""
    """With `hold`: the one query that a person has read, and that may be sent."""

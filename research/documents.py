"""A document as research sees it: located passages, and where and when it was captured."""

from datetime import date, datetime
from typing import Literal, Protocol

from pydantic import BaseModel

from research.handoff import Anchor, Claim, Source


class Voice(BaseModel):
    """A stretch of a passage in which the writer reports what somebody said."""

    start: int
    end: int
    speaker: str
    """Empty where words are quoted and the text does not say whose they are."""
    role: str = ""
    uncertain: bool = False


class Passage(BaseModel):
    """A paragraph, list item, table row or turn of speech."""

    id: str
    """`p1`, `p2`… in reading order."""
    locator: str
    text: str
    """The document's own words, less markup, with spacing folded. Excerpts are cut from this alone."""
    lead_in: str = ""
    """The list's lead-in, the table's header or the FAQ's question, without which the text misleads."""
    speaker: str = ""
    """Whose turn of speech, or whose message, the whole passage is."""
    role: str = ""
    """The speaker's, as the document introduces them."""
    voices: list[Voice] = []
    scope: str = ""
    """The segment, place, period, plan or unit that the surrounding text sets."""
    anchor: Anchor = Anchor()
    machine_read: bool = False

    @property
    def full_text(self) -> str:
        return f"{self.lead_in} {self.text}".strip()

    def voice_in(self, start: int, end: int) -> Voice | None:
        """Who is reported in a stretch of the text, unless it is nobody or several people."""
        heard = [voice for voice in self.voices if voice.start < end and start < voice.end]
        if len({voice.speaker for voice in heard}) != 1:
            return None
        return heard[0].model_copy(update={"uncertain": any(voice.uncertain for voice in heard)})


class Link(BaseModel):
    url: str
    text: str


class Document(BaseModel):
    title: str
    passages: list[Passage]
    publisher: str = ""
    published: date | None = None
    """The date that the document gives for itself: effective, last updated or published."""
    language: str = ""
    links: list[Link] = []
    notices: list[str] = []
    """What was left unread, and why: a page that could not be read, a cut at the size limit."""
    unread: list[str] = []
    """The notices that name a part of the document as unread. With none, it was read whole."""


class Capture(BaseModel):
    url: str
    """As asked for. `final_url` is where redirects ended."""
    final_url: str
    snapshot_hash: str
    retrieved_at: datetime
    document: Document
    archive_url: str | None = None
    archived_at: datetime | None = None
    confidential: bool = False
    public_name: str | None = None


class Miss(BaseModel):
    """Why a URL gave no document."""

    url: str
    kind: Literal["gone", "outage", "refused", "unreadable"]
    """gone: 404, 410, a "not found" page. outage: may pass. refused: by robots.txt, the address guard,
    a bot check or a sign-in wall. unreadable: too large, a scan, a password, an unknown format."""
    reason: str


class DocumentStore(Protocol):
    """Where one assignment's documents come from and are kept. Call it from one thread."""

    def capture(self, urls: list[str]) -> list[Capture | Miss]:
        """Fetch (concurrently) or open each URL or upload, store its snapshot and read it. In order."""

    def read_ahead(self, urls: list[str]) -> None:
        """Told a few files that are about to be captured, it may read some of them together."""

    def document(self, snapshot_hash: str) -> Document:
        """A document captured earlier."""

    def earlier_claims(self, query: str, limit: int) -> list[tuple[Claim, Source]]:
        """The newsroom's claims from other assignments, never confidential ones. Not yet rechecked."""

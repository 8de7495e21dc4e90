"""The handoff: the evidence that research passes to a writer, and the only thing it passes.

`research.validation` holds the rules that span several records.
"""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from common.tables.arithmetic import Operation

SCHEMA_VERSION = "1"

Support = Literal["direct", "partial", "inference"]
Confidence = Literal["high", "medium", "low"]
AccessStatus = Literal["available", "changed", "unavailable"]


def _not_blank(value: str) -> str:
    if not value.strip():
        raise ValueError("must not be blank")
    return value


Text = Annotated[str, AfterValidator(_not_blank), Field(min_length=1)]
ClaimId = Annotated[str, Field(pattern=r"^C-[0-9]{1,9}$")]
SourceId = Annotated[str, Field(pattern=r"^S-[0-9]{1,9}$")]
PartyId = Annotated[str, Field(pattern=r"^P-[0-9]{1,9}$")]
Fraction = Annotated[float, Field(ge=0, le=1)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class Box(Record):
    """A rectangle on a page, in fractions of the page as it is shown, from its top left."""

    page: int
    left: Fraction
    top: Fraction
    right: Fraction
    bottom: Fraction


class Anchor(Record):
    """Where a passage stands in its document. Pages, lines, tables, rows and columns count from 1."""

    start: int | None = None
    """With `end`: offsets in code points into the document's passages, joined by blank lines."""
    end: int | None = None
    page: int | None = None
    boxes: list[Box] = []
    line: int | None = None
    """With `last_line`: the line numbers that the page prints."""
    last_line: int | None = None
    table: int | None = None
    row: int | None = None
    column: int | None = None
    seconds: float | None = None
    """From the start of a recording."""


class Party(Record):
    """A person or organisation that is asked about, speaks or publishes."""

    party_id: PartyId
    name: Text
    aliases: list[str] = []
    role: str | None = None
    """As the sources introduce them: "the mayor of Tarnwick", "chief financial officer"."""
    kind: Literal["person", "organisation"] | None = None


class TableCell(Record):
    row: str
    """The row's label."""
    column: str
    """The column's header, with every level of it."""
    value: str
    """As the table prints it."""
    source_id: SourceId | None = None
    rows: int = Field(1, ge=1)
    """More than one where the value is a subtotal of so many rows."""


class Computation(Record):
    """A figure that code works out from a table, and works out again whenever it is checked."""

    operation: Operation
    cells: list[TableCell] = Field(min_length=1)
    split: int = Field(1, ge=1)
    """How many of the cells are the part in a share, or the earlier side of a difference or change."""
    scale: float | None = Field(1, gt=0)
    """What its figures are multiplied by: 1000 for "in thousands". Null where the table does not say."""
    result: str
    chosen_by: Literal["code", "person", "sentence"] = "code"
    """With "sentence", code found the cells that a person's sentence names."""


class Reporting(Record):
    """A fact that a person confirmed: in a call, from a notebook, or by seeing it."""

    with_whom: str
    how: str
    when: date
    by: str
    terms: Literal["on_the_record", "on_background", "off_the_record"]


class Claim(Record):
    """A statement narrow enough for one passage to confirm or refute."""

    claim_id: ClaimId
    claim_text: Text
    support: Support
    confidence: Confidence
    source_ids: list[SourceId] = Field(min_length=1)
    allowed_use: Text
    """How a writer may use the claim."""
    subject: str | None = None
    topic: str | None = None
    """The sub-question that the claim answers."""
    limitation: str | None = None
    """What the source leaves open. A partial claim must have one."""
    reasoning: str | None = None
    """How an inference follows from its passages."""
    replaces: list[ClaimId] = []
    """Claims, withdrawn or gone stale, whose place this one takes. Ids are never reused."""
    speaker: str | None = None
    """Whose statement it is, where that is not the publisher's."""
    about: list[PartyId] = []
    scope: str | None = None
    """The segment, place, period or plan that the surrounding text sets."""
    computation: Computation | None = None
    accuses: list[str] = []
    """The names of those whom it accuses."""
    responds_to: list[ClaimId] = []
    """The accusations to which it is the answer of the accused."""
    independent_sources: int | None = None
    """How many sources bear it out, counting those that repeat one another as one."""
    lead: bool = False
    """It shows where else to look. A draft need not use it."""


class Source(Record):
    """One passage of one document."""

    source_id: SourceId
    url: Text
    source_type: Text
    """The kind of document, in words: "privacy policy", "news report", "interview transcript"."""
    locator: Text
    excerpt: Text
    """The document's own words."""
    access_status: AccessStatus
    title: str | None = None
    publisher: str | None = None
    speaker: str | None = None
    """Who "we" or "I" is in the excerpt, where that is not the publisher."""
    speaker_role: str | None = None
    speaker_uncertain: bool = False
    """The text does not settle who speaks. `speaker`, if it is given, is the likeliest."""
    reported: bool = False
    """The publisher reports what `speaker` said: only the words in quotation marks are the speaker's own."""
    lead_in: str | None = None
    """The list's lead-in, the table's header or the question, without which the excerpt misleads."""
    scope: str | None = None
    """The segment, place, period, plan or unit that the surrounding text sets."""
    anchor: Anchor | None = None
    machine_read: bool = False
    """The words were recognised from a picture or a recording, and may be misread."""
    reporting: Reporting | None = None
    """Set when the excerpt is a reporter's own record."""
    published: date | None = None
    language: str | None = None
    """An ISO 639-1 code."""
    retrieved_at: datetime | None = None
    snapshot_hash: str | None = None
    """SHA-256 of the captured bytes."""
    context: str | None = None
    """The paragraph around the excerpt, after its list lead-in or table header."""
    archive_url: str | None = None
    """Set when an archive's copy stands in for a dead page."""
    archived_at: datetime | None = None
    confidential: bool = False
    """Never shown to a search service or a remote model. Exports give only `public_name`."""
    public_name: str | None = None
    status_reason: str | None = None
    """Why the status is not `available`."""
    current_text: str | None = None
    """What stands now where a changed passage stood."""


class RejectedSource(Record):
    url: Text
    reason: Text
    related_claim_ids: list[ClaimId]
    reason_code: str | None = None
    """outdated, inaccessible, snippet_only, unsupported_aggregation, overruled, off_topic or duplicate."""


class Conflict(Record):
    claim_ids: list[ClaimId] = Field(min_length=2)
    reason: Text


class GapSearch(Record):
    """What was tried before a gap was recorded."""

    gap: Text
    """One of `coverage_gaps`, word for word."""
    subject: str | None = None
    topic: str | None = None
    queries: list[str] = []
    rejected_urls: list[str] = []


class Coverage(Record):
    """How much of one document research read."""

    url: Text
    title: str | None = None
    read: Literal["whole", "part", "none"]
    detail: str | None = None
    """Which part was left unread, or why the document was not read or was set aside."""
    confidential: bool = False


class FurtherMatches(Record):
    """Passages that answer a question as well as those taken, and for which there was no room."""

    subject: str | None = None
    topic: str
    shown: int
    more: int
    """At least so many, beyond those shown."""
    rows: bool = False
    """They are rows of a table."""


class Handoff(Record):
    """Claim-level evidence for one assignment."""

    schema_version: str = SCHEMA_VERSION
    assignment_scope: Text
    subjects: list[str] = []
    topics: list[str] = []
    """The sub-questions researched, whether the reporter gave them or research derived them."""
    claims: list[Claim]
    sources: list[Source]
    coverage_gaps: list[Text]
    rejected_sources: list[RejectedSource]
    conflicts: list[Conflict] = []
    searches: list[GapSearch] = []
    parties: list[Party] = []
    coverage: list[Coverage] = []
    further_matches: list[FurtherMatches] = []

    def claims_by_id(self) -> dict[str, Claim]:
        return {claim.claim_id: claim for claim in self.claims}

    def sources_by_id(self) -> dict[str, Source]:
        return {source.source_id: source for source in self.sources}

    def sources_by_claim(self) -> dict[str, list[Source]]:
        sources = self.sources_by_id()
        return {claim.claim_id: [sources[key] for key in claim.source_ids] for claim in self.claims}

    def confidential_claim_ids(self) -> set[str]:
        cited = self.sources_by_claim()
        return {key for key, sources in cited.items() if any(source.confidential for source in sources)}

    def stale_claim_ids(self) -> set[str]:
        cited = self.sources_by_claim()
        return {key for key, sources in cited.items() if any(s.access_status != "available" for s in sources)}

    def successors(self, claim_id: str) -> list[Claim]:
        """The current claims that take the place of a withdrawn or stale one."""
        stale = self.stale_claim_ids()
        return [claim for claim in self.claims if claim_id in claim.replaces and claim.claim_id not in stale]

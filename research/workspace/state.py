"""The workspace: all that research knows about one assignment, and all that it tried.

It holds no document bodies, so it stores as JSON, and every round starts from it alone.
"""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from common.brief import Brief
from common.errors import ProofdeskError
from common.urls import page_key
from research.handoff import Claim, Conflict, Coverage, FurtherMatches, GapSearch, Party, Source
from research.rounds.agent.notes import AgentNotes

CLAIMS_PER_SUBJECT = 8
CAPTURED = "captured documents"
EARLIER = "earlier claims"
UNASKED = ("What figures or time limits are given?", "What exceptions are made?")
"""Sub-questions that Proofdesk 1.0.0 added to stored workspaces. Their gaps are not the story's."""

CellStatus = Literal["open", "answered", "partial", "gap"]
LogKind = Literal["plan", "tool", "reflection", "refusal", "note"]


class Entry(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Page(Entry):
    """A captured document. Its passages are on the store, under `snapshot_hash`."""

    id: str
    """`D1`, `D2`… in the order read."""
    url: str
    final_url: str
    snapshot_hash: str
    retrieved_at: datetime
    title: str
    source_type: str
    publisher: str = ""
    published: date | None = None
    language: str = ""
    owners: list[str] = []
    """The subjects whose own document this is."""
    about: list[str] = []
    """The subjects that somebody else's document speaks of. It is credited passage by passage."""
    main_subject: str = ""
    """The one subject, if any, that passages naming nobody are taken to be about."""
    party: str = ""
    """Who the document says "we" is."""
    supplied_for: str = ""
    """The subject that a person took it for, where the document does not say whose it is."""
    has_tables: bool = False
    guessed: bool = False
    """Its owner was guessed from what the other documents leave over."""
    supplied: bool = False
    """Chosen by a person, so never rejected for its age."""
    superseded: bool = False
    """A newer version of it was read too."""
    round: int = 0
    archive_url: str | None = None
    archived_at: datetime | None = None
    confidential: bool = False
    public_name: str | None = None
    notices: list[str] = []
    unread: list[str] = []
    """The parts of it that could not be read."""

    @property
    def name(self) -> str:
        """What logs and notices call it: never a confidential file's own name."""
        if self.confidential:
            return self.public_name or "a confidential document"
        return self.title or self.url

    @property
    def unplaced(self) -> bool:
        """Supplied, yet of no subject. It is searched all the same, under its own name."""
        return self.supplied and not (self.owners or self.about)

    def bears_on(self, subject: str) -> bool:
        return not subject or subject in self.owners or subject in self.about


class Label(Entry):
    """What the reporter says of a document. Whatever is blank is left to research."""

    owner: str = ""
    kind: str = ""
    confidential: bool = False


class Lead(Entry):
    """An address that a search or a site's own links offered. A model opens it by id."""

    id: str
    url: str
    title: str
    subject: str


class Search(Entry):
    round: int
    subject: str
    query: str
    service: str
    """The search service's name, `CAPTURED` or `EARLIER`."""
    topic: str = ""
    results: int = 0
    urls: list[str] = []
    error: str = ""
    """Set when the search failed, which is not the same as finding nothing."""

    @property
    def on_web(self) -> bool:
        return self.service not in (CAPTURED, EARLIER)


class Rejection(Entry):
    url: str
    reason: str
    code: str
    """As the handoff's `reason_code`."""
    related_claim_ids: list[str] = []
    subject: str = ""
    """The subject that it was opened for."""
    round: int = 0
    may_pass: bool = False
    """The site was down, so a later round tries again."""
    confidential: bool = False
    reversed_because: str = ""
    """An editor's reason for taking the source after all."""


class Answer(Entry):
    """A claim's bearing on one sub-question. One claim may answer several."""

    claim_id: str
    topic: str
    complete: bool


class Cell(Entry):
    """One square of the checklist. `subject` is empty when the assignment compares none."""

    subject: str
    topic: str
    status: CellStatus = "open"
    claim_ids: list[str] = []


class Withdrawal(Entry):
    """A claim that an editor rejected. Its passages are not proposed again."""

    claim: Claim
    sources: list[Source]
    note: str


class OpenQuestion(Entry):
    """A follow-up that found nothing, which stays a gap."""

    subject: str
    question: str
    gap: str
    claim_id: str = ""
    """The claim whose loss opened it."""


class NearMiss(Entry):
    """An unused passage that comes nearest to filling a gap. An editor may take it as evidence."""

    gap: str
    url: str
    snapshot_hash: str
    passage_id: str


class LogEntry(Entry):
    round: int
    kind: LogKind
    text: str
    subject: str = ""


class Round(Entry):
    """What one round gained and spent. Coverage is the total at its end."""

    number: int
    sources_gained: int
    claims_gained: int
    answered: int
    partial: int
    cells: int
    calls: int = 0
    tokens: int = 0
    seconds: float = 0


class Workspace(Entry):
    brief: Brief
    supplied: list[str] = []
    web: bool = False
    budget: int = 0
    """Rounds allowed in all. None at all means: only capture the supplied sources."""
    finished: bool = False
    stop_reason: str = ""
    run_began_after: int = 0
    """Rounds done before the latest "research further". The caps on a model count from there."""
    engine: Literal["", "local", "model"] = ""
    subjects: list[str] = []
    topics: list[str] = []
    """The sub-questions, given or derived."""
    notices: list[str] = []
    parties: list[Party] = []
    corrected_parties: list[str] = []
    """Those whose name and role a reporter has given."""
    labels: dict[str, Label] = {}
    """By URL."""
    agent: AgentNotes = AgentNotes()

    pages: list[Page] = []
    leads: list[Lead] = []
    searches: list[Search] = []
    rejections: list[Rejection] = []
    log: list[LogEntry] = []
    rounds: list[Round] = []

    claims: list[Claim] = []
    sources: list[Source] = []
    answers: list[Answer] = []
    provisional: list[str] = []
    """Claims of the run under way, which better evidence may still displace."""
    withdrawn: list[Withdrawal] = []
    conflicts: list[Conflict] = []
    imported_conflicts: list[Conflict] = []
    claims_issued: int = 0
    sources_issued: int = 0

    checklist: list[Cell] = []
    open_questions: list[OpenQuestion] = []
    imported_coverage: list[Coverage] = []
    imported_gaps: list[GapSearch] = []
    gaps: list[GapSearch] = []
    """Each with the searches and rejections behind it."""
    near_misses: list[NearMiss] = []
    further_matches: list[FurtherMatches] = []

    @property
    def rounds_done(self) -> int:
        return len(self.rounds)

    @property
    def current_round(self) -> int:
        """The round under way; work after the last one is filed under that one."""
        return self.rounds_done if self.finished else self.rounds_done + 1

    @property
    def sources_read(self) -> int:
        return len(self.pages)

    @property
    def rows(self) -> list[str]:
        """The checklist's rows: the subjects, or one nameless row."""
        return self.subjects or [""]

    def coverage(self) -> tuple[int, int, int]:
        """Cells answered, cells partly answered, and cells in all."""
        statuses = [cell.status for cell in self.checklist]
        return statuses.count("answered"), statuses.count("partial"), len(statuses)

    def label_of(self, url: str) -> Label:
        return self.labels.get(url) or Label()

    def standing_rejections(self) -> list[Rejection]:
        return [rejection for rejection in self.rejections if not rejection.reversed_because]

    def usable_pages(self) -> list[Page]:
        rejected = {page_key(rejection.url) for rejection in self.standing_rejections()}
        return [page for page in self.pages if page_key(page.url) not in rejected]

    def claims_about(self, subject: str) -> list[Claim]:
        """A subject's claims, less those that a later claim replaces."""
        replaced = {key for claim in self.claims for key in claim.replaces}
        return [c for c in self.claims if (c.subject or "") == subject and c.claim_id not in replaced]

    def claim(self, claim_id: str) -> Claim:
        for claim in self.claims:
            if claim.claim_id == claim_id:
                return claim
        raise ProofdeskError(f"The evidence holds no claim {claim_id}.")

    def update_claim(self, claim_id: str, **changes: object) -> None:
        claim = self.claim(claim_id)
        self.claims[self.claims.index(claim)] = claim.model_copy(update=changes)

    def sources_of(self, claim: Claim) -> list[Source]:
        sources = {source.source_id: source for source in self.sources}
        return [sources[key] for key in claim.source_ids]

    def answers_by(self, claim: Claim) -> list[Answer]:
        return [answer for answer in self.answers if answer.claim_id == claim.claim_id]

    def cites(self, url: str) -> bool:
        return page_key(url) in map(page_key, {source.url for source in self.sources})

    def record(self, kind: LogKind, text: str, subject: str = "") -> None:
        self.log.append(LogEntry(round=self.current_round, kind=kind, text=text, subject=subject))

    def notify(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)


class ResearchStopped(ProofdeskError):
    """Research failed part-way. `workspace` holds the work done so far."""

    def __init__(self, message: str, workspace: Workspace) -> None:
        super().__init__(message)
        self.workspace = workspace

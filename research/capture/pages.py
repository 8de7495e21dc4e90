"""A workspace's pages: capturing them, judging whose they are, and setting aside the unfit."""

from itertools import islice

from common.english.names import labelled_with, names
from common.english.tokens import runs_of
from common.urls import is_web, page_key
from research.documents import Capture, Document, Miss
from research.evidence.parties import enter_subjects
from research.evidence.quotes import Quote, sentences_of
from research.evidence.records import remove_claims
from research.rounds.context import Kit
from research.sources import choice
from research.sources.kinds import kind_of, speaks_for_itself
from research.sources.ownership import author_of, judge_ownership
from research.sources.placing import apply_label, place_supplied, take_for
from research.sources.subjects import separate, subjects_in
from research.workspace.state import Lead, Page, Rejection, Workspace

_FILES_AHEAD = 12


class PageKeeper:
    """Works on the workspace that it is given, in place, and from one thread."""

    def __init__(self, ws: Workspace, kit: Kit) -> None:
        self.ws = ws
        self.kit = kit
        self._sentences: dict[str, list[Quote]] = {}
        self._fingerprints: dict[str, choice.Runs] = {}

    def open_pages(self, leads: list[Lead], *, supplied: bool = False) -> list[Page]:
        """Captures what has not been tried yet, and returns the new pages that are fit to use."""
        fresh = {page_key(lead.url): lead for lead in reversed(leads) if not self.was_tried(lead.url)}
        wanted = list(reversed(fresh.values()))
        if not wanted:
            return []
        self.kit.report(f"Reading {len(wanted)} {'source' if len(wanted) == 1 else 'sources'}")
        outcomes = self._capture([lead.url for lead in wanted])
        if supplied and not (self.ws.pages or self.ws.claims_issued):
            self._name_subjects([outcome for outcome in outcomes if isinstance(outcome, Capture)])
        pages = []
        for lead, outcome in zip(wanted, outcomes, strict=True):
            self.ws.rejections = [r for r in self.ws.rejections if not (r.may_pass and r.url == lead.url)]
            if isinstance(outcome, Miss):
                self._reject_miss(lead, outcome, supplied)
            else:
                pages.append((self.admit(self._with_text(outcome), lead, supplied=supplied), lead.subject))
        self._choose_among(pages)
        usable = {page.id for page in self.ws.usable_pages()}
        return [page for page, _ in pages if page.id in usable]

    def open_supplied(self) -> None:
        leads = [Lead(id="", url=url, title="", subject="") for url in self.ws.supplied]
        if not (leads or self.ws.pages or self.ws.claims_issued):
            self._name_subjects([])
        self.open_pages(leads, supplied=True)
        enter_subjects(self.ws)
        if leads and not any(page.supplied for page in self.ws.pages):
            self.ws.notify("None of the supplied sources could be read. The rejected sources say why.")

    def open_cited(self, subject: str) -> None:
        """Captures the pages behind a subject's imported claims, which no round has read."""
        claims = [*self.ws.claims, *(withdrawal.claim for withdrawal in self.ws.withdrawn)]
        cited = {key for claim in claims if (claim.subject or "") == subject for key in claim.source_ids}
        sources = [*self.ws.sources, *(s for withdrawal in self.ws.withdrawn for s in withdrawal.sources)]
        live = [
            s for s in sources if s.source_id in cited and is_web(s.url) and s.access_status != "unavailable"
        ]
        self.open_pages(
            [Lead(id="", url=s.url, title=s.title or "", subject=subject) for s in live], supplied=True
        )

    def repeats_confidential(self, text: str) -> bool:
        """Whether a text shares a run of words with a confidential document."""
        runs = runs_of(text, choice.RUN_LENGTH)
        return any(page.confidential and runs & self._fingerprint(page) for page in self.ws.pages)

    def sentences(self, page: Page) -> list[Quote]:
        if page.id not in self._sentences:
            self._sentences[page.id] = sentences_of(page, self.document(page), self.ws.subjects)
        return self._sentences[page.id]

    def document(self, page: Page) -> Document:
        return self.kit.store.document(page.snapshot_hash)

    def page_at(self, url: str) -> Page | None:
        key = page_key(url)
        return next((p for p in self.ws.pages if key in (page_key(p.url), page_key(p.final_url))), None)

    def was_tried(self, url: str) -> bool:
        key, now = page_key(url), self.ws.current_round
        return self.page_at(url) is not None or any(
            page_key(rejection.url) == key and not (rejection.may_pass and rejection.round < now)
            for rejection in self.ws.standing_rejections()
        )

    def admit(self, capture: Capture, lead: Lead, *, supplied: bool) -> Page:
        """Enters a capture as a page. A later capture of a page takes its place, and its standing."""
        document, subjects = capture.document, self.ws.subjects
        captured = capture.model_dump(exclude={"document"}) | document.model_dump(
            include={"title", "publisher", "published", "language", "notices", "unread"}
        )
        captured["has_tables"] = any(passage.anchor.row is not None for passage in document.passages)
        if earlier := next((p for p in self.ws.pages if page_key(p.url) == page_key(capture.url)), None):
            page = earlier.model_copy(update=captured)
            self.ws.pages[self.ws.pages.index(earlier)] = page
            apply_label(page, self.ws.label_of(page.url), subjects)
            self._sentences.pop(page.id, None)
            return page
        kind = self.ws.label_of(capture.url).kind or kind_of(capture, lead.title)
        page = Page(
            id=f"D{len(self.ws.pages) + 1}",
            source_type=kind,
            supplied=supplied,
            round=self.ws.current_round,
            **captured,
            **vars(judge_ownership(capture, kind, subjects, lead.title)),
        )
        self.ws.pages.append(page)
        apply_label(page, self.ws.label_of(page.url), subjects)
        self.ws.record("tool", f"Read {page.name} ({kind}).", next(iter(page.owners), lead.subject))
        for notice in page.notices:
            self.ws.notify(f"{page.name}: {notice}")
        return page

    def take_for(self, page: Page, subject: str) -> None:
        take_for(page, subject)
        self._sentences.pop(page.id, None)

    def reject(self, page: Page, code: str, reason: str, subject: str) -> None:
        """Sets a page aside, unless settled claims cite it or an editor has asked for it."""
        key = page_key(page.url)
        citing = {
            claim.claim_id
            for claim in self.ws.claims
            if any(page_key(source.url) == key for source in self.ws.sources_of(claim))
        }
        if citing - set(self.ws.provisional) or any(page_key(r.url) == key for r in self.ws.rejections):
            return
        remove_claims(self.ws, citing)
        self._note_rejection(page.url, code, reason, subject).confidential = page.confidential
        self.ws.record("note", f"Set aside {page.name}. {reason}", subject)

    def _choose_among(self, pages: list[tuple[Page, str]]) -> None:
        for page, _ in pages:
            self._share_owner(page)
        if any(page.supplied for page, _ in pages):
            place_supplied(self.ws, self.document)
            self._sentences.clear()
        for page, subject in pages:
            usable = self.ws.usable_pages()
            read_before = [other for other in usable if int(other.id[1:]) < int(page.id[1:])]
            if verdict := choice.reason_to_reject(page, read_before, self.ws.subjects, self._fingerprint):
                self.reject(page, *verdict, next(iter(page.owners), subject))
        usable = self.ws.usable_pages()
        for page in usable:
            if not page.superseded and (newer := choice.newer_version(page, usable, self._fingerprint)):
                page.superseded = True
                if page.supplied:
                    self.ws.notify(
                        f"{page.name} of {page.published} has a newer version, which is preferred."
                    )
                else:
                    self.reject(page, "outdated", choice.outdated_reason(page, newer), page.owners[0])

    def _share_owner(self, page: Page) -> None:
        """A parent company's other documents are the subject's too, if they name it."""
        if page.owners or page.about or not page.party or self.ws.label_of(page.url).owner:
            return
        text = " ".join(passage.text for passage in self.document(page).passages)
        siblings = [other for other in self.ws.pages if other.party == page.party]
        page.owners = list(dict.fromkeys(s for other in siblings for s in other.owners if names(text, s)))

    def _capture(self, urls: list[str]) -> list[Capture | Miss]:
        """Files are read a few at a time, and their text is left in the store until it is needed."""
        store, web = self.kit.store, [url for url in urls if is_web(url)]
        found = dict(zip(web, map(_without_text, store.capture(web) if web else []), strict=True))
        files = iter([url for url in urls if url not in found])
        while batch := list(islice(files, _FILES_AHEAD)):
            store.read_ahead(batch)
            found.update({url: _without_text(store.capture([url])[0]) for url in batch})
        return [found[url] for url in urls]

    def _with_text(self, capture: Capture) -> Capture:
        return capture.model_copy(update={"document": self.kit.store.document(capture.snapshot_hash)})

    def _name_subjects(self, captures: list[Capture]) -> None:
        """The reporter's subjects, or else the names in the question, or else the documents' authors."""
        ws = self.ws
        public = [capture for capture in captures if not capture.confidential]
        given, authors = ws.subjects, []
        if not given:
            asked, concerned = subjects_in(ws.brief.question) if ws.budget else ([], [])
            authors = [] if asked or len(public) < len(captures) else self._authors(public)
            ws.subjects = asked or authors or concerned
        if not authors and any(len(separate(subject, [])) > 1 for subject in ws.subjects):
            openings = [_opening(self._with_text(capture).document) for capture in public]
            ws.subjects = list(dict.fromkeys(name for s in ws.subjects for name in separate(s, openings)))
        if ws.subjects and not given:
            origin = "documents" if authors else "question"
            ws.record("note", f"Took the subjects from the {origin}: {', '.join(ws.subjects)}.")

    def _authors(self, captures: list[Capture]) -> list[str]:
        """Documents that each speak for an organisation are compared organisation by organisation."""
        authors = []
        for capture in map(self._with_text, captures):
            label = self.ws.label_of(capture.url)
            kind = label.kind or kind_of(capture)
            authors.append(
                label.owner if label.owner and speaks_for_itself(kind) else author_of(capture, kind)
            )
            if not authors[-1]:
                return []
        shortest: list[str] = []
        for author in sorted(authors, key=len):
            if not any(labelled_with(author, known) for known in shortest):
                shortest.append(author)
        return sorted(shortest, key=authors.index)

    def _reject_miss(self, lead: Lead, miss: Miss, supplied: bool) -> None:
        reason = f"Inaccessible: {miss.reason.rstrip('.')}."
        if not supplied:
            reason += " A search snippet or a link’s wording is not evidence."
        subject = lead.subject or next((s for s in self.ws.subjects if labelled_with(lead.url, s)), "")
        rejection = self._note_rejection(lead.url, "inaccessible", reason, subject)
        rejection.may_pass, rejection.confidential = (
            miss.kind == "outage",
            self.ws.label_of(lead.url).confidential,
        )
        self.ws.record("tool", f"Could not read {lead.url if is_web(lead.url) else 'an upload'}.", subject)

    def _note_rejection(self, url: str, code: str, reason: str, subject: str) -> Rejection:
        rejection = Rejection(url=url, code=code, reason=reason, subject=subject, round=self.ws.current_round)
        self.ws.rejections.append(rejection)
        return rejection

    def _fingerprint(self, page: Page) -> choice.Runs:
        if page.snapshot_hash not in self._fingerprints:
            self._fingerprints[page.snapshot_hash] = choice.fingerprint(self.document(page))
        return self._fingerprints[page.snapshot_hash]


def _without_text(outcome: Capture | Miss) -> Capture | Miss:
    if isinstance(outcome, Miss):
        return outcome
    return outcome.model_copy(update={"document": Document(title=outcome.document.title, passages=[])})


def _opening(document: Document) -> str:
    return " ".join([document.title, *(passage.text for passage in document.passages[:200])])[:50_000]

"""The researcher's five tools, which both engines use. Each leaves its record in the workspace."""

from collections.abc import Sequence

from common.urls import is_web, page_key
from research.documents import Capture, Document, Miss
from research.evidence.keywords import Keywords, Vocabulary
from research.evidence.quotes import Quote, sentences_of, states_something
from research.evidence.ranking import Match, Ranker
from research.evidence.records import remove_claims, was_withdrawn
from research.kit import Kit
from research.questions import parse_question
from research.search import SearchFailed
from research.sources import choice
from research.sources.kinds import kind_of
from research.sources.ownership import author_of, judge_ownership, site_name
from research.staleness import compare_passage
from research.words import labelled_with, names, runs_of, stems, words
from research.workspace import CAPTURED, EARLIER, Lead, Page, Rejection, Search, Workspace

_HITS = 8
_LINKS = 8
_EARLIER_CLAIMS = 5


class Tools:
    """Works on the workspace that it is given, in place, and from one thread."""

    def __init__(self, ws: Workspace, kit: Kit) -> None:
        self.ws = ws
        self.kit = kit
        self.ranker = Ranker(kit.cache)
        self._documents: dict[str, Document] = {}
        self._sentences: dict[str, list[Quote]] = {}
        self._fingerprints: dict[str, choice.Runs] = {}
        self._vocabulary: tuple[tuple[str, ...], Vocabulary] | None = None
        self._keywords: dict[str, Keywords] = {}
        self._spent_before = (kit.chat.calls, kit.chat.tokens) if kit.chat else (0, 0)

    @property
    def can_search(self) -> bool:
        return self.ws.web and self.kit.search is not None

    def spent(self) -> tuple[int, int]:
        """The model calls and tokens paid for since these tools were taken up."""
        chat, (calls, tokens) = self.kit.chat, self._spent_before
        return (chat.calls - calls, chat.tokens - tokens) if chat else (0, 0)

    def search_web(self, subject: str, query: str, topic: str = "") -> list[tuple[Lead, str]]:
        """Leads, each with its snippet. A snippet helps to choose a page and is never kept or cited."""
        if not self.ws.web or self.kit.search is None:
            return []
        self.kit.report(f"Searching the web for {subject or 'sources'}")
        search = self._note_search(subject, query, self.kit.search.name, topic)
        try:
            hits = [hit for hit in self.kit.search.search(query, _HITS) if is_web(hit.url)]
        except SearchFailed as failure:
            search.error = str(failure)
            self.ws.record("tool", f"The search for “{query}” failed: {failure}", subject)
            self.ws.notify(f"A web search failed, so sources may be missing. {failure}")
            return []
        search.results, search.urls = len(hits), [hit.url for hit in hits]
        self.ws.record("tool", f"Searched the web for “{query}”: {len(hits)} found.", subject)
        return [(self._lead(hit.url, hit.title, subject), hit.snippet) for hit in hits]

    def open_pages(self, leads: list[Lead], *, supplied: bool = False) -> list[Page]:
        """Captures what has not been tried yet, and returns the new pages that are fit to use."""
        fresh = {page_key(lead.url): lead for lead in reversed(leads) if not self.was_tried(lead.url)}
        wanted = list(reversed(fresh.values()))
        if not wanted:
            return []
        self.kit.report(f"Reading {len(wanted)} {'source' if len(wanted) == 1 else 'sources'}")
        outcomes = self.kit.shelf.capture([lead.url for lead in wanted])
        if supplied and not (self.ws.subjects or self.ws.pages or self.ws.claims_issued):
            self._name_subjects([outcome for outcome in outcomes if isinstance(outcome, Capture)])
        pages = []
        for lead, outcome in zip(wanted, outcomes, strict=True):
            self.ws.rejections = [r for r in self.ws.rejections if not (r.may_pass and r.url == lead.url)]
            if isinstance(outcome, Miss):
                self._reject_miss(lead, outcome, supplied)
            else:
                pages.append((self.admit(outcome, lead, supplied=supplied), lead.subject))
        self._choose_among(pages)
        usable = {page.id for page in self.ws.usable_pages()}
        return [page for page, _ in pages if page.id in usable]

    def open_supplied(self) -> None:
        leads = [Lead(id="", url=url, title="", subject="") for url in self.ws.supplied]
        self.open_pages(leads, supplied=True)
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

    def site_links(self, page: Page, subject: str, wanted: str) -> list[Lead]:
        """The page's untried links within its own site, those most like `wanted` first."""
        if not self.ws.web or page.confidential or not is_web(page.final_url):
            return []
        links = {
            page_key(link.url): link
            for link in self.document(page).links[:500]
            if is_web(link.url)
            and site_name(link.url) == site_name(page.final_url)
            and not self.was_tried(link.url)
        }
        labels = [
            f"{link.text} {' '.join(words(key.partition('/')[2]))}"[:200] for key, link in links.items()
        ]
        best = self.ranker.likeliest(wanted, labels)[:_LINKS]
        found = list(links.values())
        self.ws.record("tool", f"Looked through the links of {page.name}: {len(best)} may help.", subject)
        return [self._lead(found[index].url, found[index].text, subject) for index in best]

    def search_documents(
        self,
        subjects: list[str],
        query: str,
        topic: str = "",
        *,
        confidential: bool,
        only: Sequence[Page] = (),
    ) -> dict[str, list[Match]]:
        """Each subject's sentences that bear on the query, best first."""
        pool = {subject: self.statements(subject, confidential=confidential) for subject in subjects}
        if wanted := {page.id for page in only}:
            pool = {subject: [q for q in quotes if q.page.id in wanted] for subject, quotes in pool.items()}
        matches = self.ranker.search(self.keywords(query), pool, self.ws.subjects)
        for subject in subjects:
            if pool[subject]:
                self._note_search(subject, query, CAPTURED, topic).results = len(matches[subject])
        return matches

    def earlier_claims(self, subject: str, query: str) -> list[Page]:
        """Reads afresh the pages behind the newsroom's earlier claims. Only today's words get cited."""
        if not self.ws.web:
            return []
        earlier = [
            (claim, source)
            for claim, source in self.kit.shelf.earlier_claims(f"{subject} {query}".strip(), _EARLIER_CLAIMS)
            if is_web(source.url)
            and not source.confidential
            and (
                labelled_with(claim.subject or "", subject)
                if subject
                else _shares_words(claim.claim_text, query)
            )
        ]
        search = self._note_search(subject, query, EARLIER)
        search.results, search.urls = len(earlier), [source.url for _, source in earlier]
        labels = [(source.url, f"{source.publisher or ''} {source.source_type}") for _, source in earlier]
        opened = self.open_pages([self._lead(url, label, subject) for url, label in labels])
        for _, source in earlier:
            page = self.page_at(source.url)
            state = page and compare_passage(source.excerpt, source.context, self.document(page)).state
            outcome = "still stands" if state == "same" else "no longer stands, and is not reused"
            self.ws.record(
                "tool", f"Rechecked an earlier claim: its passage at {source.url} {outcome}.", subject
            )
        return opened

    def keywords(self, question: str) -> Keywords:
        pages = self.ws.usable_pages()
        read = tuple(page.snapshot_hash for page in pages)
        if self._vocabulary is None or self._vocabulary[0] != read:
            sentences = [quote for page in pages for quote in self.sentences(page)]
            self._vocabulary = read, Vocabulary(sentences, self.ranker.meanings)
            self._keywords.clear()
        if question not in self._keywords:
            self._keywords[question] = self._vocabulary[1].keywords(
                parse_question(question, self.ws.subjects)
            )
        return self._keywords[question]

    def statements(self, subject: str, *, confidential: bool) -> list[Quote]:
        """The sentences that may be cited for a subject."""
        vanished = {source.url for source in self.ws.sources if source.access_status == "unavailable"}
        return [
            quote
            for page in self.ws.usable_pages()
            if page.bears_on(subject) and (confidential or not page.confidential) and page.url not in vanished
            for quote in self.sentences(page)
            if (not subject or subject in quote.subjects)
            and states_something(quote)
            and not was_withdrawn(self.ws, quote, subject)
        ]

    def repeats_confidential(self, text: str) -> bool:
        """Whether a text shares a run of words with a confidential document."""
        runs = runs_of(text, choice.RUN_LENGTH)
        return any(page.confidential and runs & self._fingerprint(page) for page in self.ws.pages)

    def sentences(self, page: Page) -> list[Quote]:
        if page.id not in self._sentences:
            self._sentences[page.id] = sentences_of(page, self.document(page), self.ws.subjects)
        return self._sentences[page.id]

    def document(self, page: Page) -> Document:
        if page.snapshot_hash not in self._documents:
            self._documents[page.snapshot_hash] = self.kit.shelf.document(page.snapshot_hash)
        return self._documents[page.snapshot_hash]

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
        self._documents[capture.snapshot_hash] = document
        captured = capture.model_dump(exclude={"document"}) | document.model_dump(
            include={"title", "publisher", "published", "language", "notices"}
        )
        if earlier := next((p for p in self.ws.pages if page_key(p.url) == page_key(capture.url)), None):
            page = earlier.model_copy(update=captured)
            self.ws.pages[self.ws.pages.index(earlier)] = page
            self._sentences.pop(page.id, None)
            return page
        kind = kind_of(capture, lead.title)
        page = Page(
            id=f"D{len(self.ws.pages) + 1}",
            source_type=kind,
            supplied=supplied,
            round=self.ws.current_round,
            **captured,
            **vars(judge_ownership(capture, kind, subjects, lead.title)),
        )
        self.ws.pages.append(page)
        # A reporter who supplies a document on a lone subject need not have it name that subject.
        if (
            supplied
            and len(subjects) == 1
            and not page.bears_on(subjects[0])
            and not author_of(capture, kind)
        ):
            self.take_for(page, subjects[0])
        self.ws.record("tool", f"Read {page.name} ({kind}).", next(iter(page.owners), lead.subject))
        for notice in page.notices:
            self.ws.notify(f"{page.name}: {notice}")
        return page

    def take_for(self, page: Page, subject: str) -> None:
        page.about, page.main_subject, page.supplied_for = [*page.about, subject], subject, subject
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
        if page.owners or page.about or not page.party:
            return
        text = " ".join(passage.text for passage in self.document(page).passages)
        siblings = [other for other in self.ws.pages if other.party == page.party]
        page.owners = list(dict.fromkeys(s for other in siblings for s in other.owners if names(text, s)))

    def _name_subjects(self, captures: list[Capture]) -> None:
        """Documents that each speak for an organisation are compared organisation by organisation."""
        authors = [author_of(c, kind_of(c)) for c in captures if not c.confidential]
        if not authors or not all(authors) or len(authors) < len(captures):
            return
        for author in sorted(authors, key=len):
            if not any(labelled_with(author, known) for known in self.ws.subjects):
                self.ws.subjects.append(author)
        self.ws.subjects.sort(key=authors.index)
        self.ws.record("note", f"Took the subjects from the documents: {', '.join(self.ws.subjects)}.")

    def _reject_miss(self, lead: Lead, miss: Miss, supplied: bool) -> None:
        reason = f"Inaccessible: {miss.reason.rstrip('.')}."
        if not supplied:
            reason += " A search snippet or a link’s wording is not evidence."
        subject = lead.subject or next((s for s in self.ws.subjects if labelled_with(lead.url, s)), "")
        self._note_rejection(lead.url, "inaccessible", reason, subject).may_pass = miss.kind == "outage"
        self.ws.record("tool", f"Could not read {lead.url if is_web(lead.url) else 'an upload'}.", subject)

    def _note_rejection(self, url: str, code: str, reason: str, subject: str) -> Rejection:
        rejection = Rejection(url=url, code=code, reason=reason, subject=subject, round=self.ws.current_round)
        self.ws.rejections.append(rejection)
        return rejection

    def _note_search(self, subject: str, query: str, service: str, topic: str = "") -> Search:
        search = Search(
            round=self.ws.current_round, subject=subject, query=query, service=service, topic=topic
        )
        self.ws.searches.append(search)
        return search

    def _lead(self, url: str, title: str, subject: str) -> Lead:
        for lead in self.ws.leads:
            if lead.subject == subject and lead.url == url:
                return lead
        self.ws.leads.append(
            Lead(id=f"L{len(self.ws.leads) + 1}", url=url, title=title[:200], subject=subject)
        )
        return self.ws.leads[-1]

    def _fingerprint(self, page: Page) -> choice.Runs:
        if page.snapshot_hash not in self._fingerprints:
            self._fingerprints[page.snapshot_hash] = choice.fingerprint(self.document(page))
        return self._fingerprints[page.snapshot_hash]


def _shares_words(text: str, query: str) -> bool:
    return len(set(stems(text)) & set(stems(query))) >= 2

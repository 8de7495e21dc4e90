"""The researcher's five tools, which both engines use. Each leaves its record in the workspace."""

from collections.abc import Sequence
from typing import Any

from common.english.names import labelled_with, mentions_in, same_name
from common.english.questions import Question, parse_question
from common.english.tokens import stems, words
from common.local_models import Cache
from common.urls import is_web, page_key
from research.capture.pages import PageKeeper
from research.evidence.index import Index
from research.evidence.long_tables import is_long_table, with_likeliest_rows, without_rows
from research.evidence.quotes import Quote, sentences_of, states_something
from research.evidence.ranking import Match, Ranker
from research.evidence.records import was_withdrawn
from research.handoff import Claim
from research.rounds.context import Kit
from research.search import SearchFailed
from research.sources.ownership import site_name
from research.staleness import compare_passage
from research.workspace.state import CAPTURED, EARLIER, Lead, Page, Search, Workspace

_HITS = 8
_LINKS = 8
_EARLIER_CLAIMS = 5
_OPENING, _LONG_DOCUMENT = 20, 300


class _Memory(dict[str, Any]):
    def get_many(self, keys: list[str], /) -> dict[str, Any]:
        return {key: self[key] for key in keys if key in self}

    def set_many(self, values: dict[str, Any], /) -> None:
        self.update(values)


class Tools(PageKeeper):
    """Four ways to find pages and passages. The fifth tool is the keeper's own `open_pages`."""

    def __init__(self, ws: Workspace, kit: Kit) -> None:
        super().__init__(ws, kit)
        self.ranker = Ranker(kit.cache)
        self._indexed: list[list[Quote]] = []
        self._index: Index | None = None
        self._rows: dict[tuple[str, str, str], list[Quote]] = {}
        self._states: dict[Quote, bool] = {}
        self._speaks: dict[tuple[str, int], bool] = {}
        self._all_about: dict[tuple[str, int], bool] = {}
        self._long: dict[str, bool] = {}
        self.answers: Cache = _Memory() if kit.cache is None else kit.cache
        """Where the answer model's readings are kept."""
        self.issued_before = ws.claims_issued
        self.matches: dict[tuple[str, str], list[Match]] = {}
        """The local engine's latest search for each subject and sub-question."""
        self._spent_before = (kit.chat.calls, kit.chat.tokens) if kit.chat else (0, 0)

    @property
    def can_search(self) -> bool:
        return self.ws.web and self.kit.search is not None

    def spent(self) -> tuple[int, int]:
        """The model calls and tokens paid for since these tools were taken up."""
        chat, (calls, tokens) = self.kit.chat, self._spent_before
        return (chat.calls - calls, chat.tokens - tokens) if chat else (0, 0)

    def new_claims(self) -> list[Claim]:
        """Those of the run under way, or made with these tools. The rest stay as the writer has seen them."""
        ws = self.ws
        return [
            c for c in ws.claims if c.claim_id in ws.provisional or int(c.claim_id[2:]) > self.issued_before
        ]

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
        if hits and hits[0].despite:
            self.ws.notify(f"A web search failed, so sources may be missing. {hits[0].despite}")
        search.results, search.urls = len(hits), [hit.url for hit in hits]
        self.ws.record("tool", f"Searched the web for “{query}”: {len(hits)} found.", subject)
        return [(self._lead(hit.url, hit.title, subject), hit.snippet) for hit in hits]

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
        matches = self.rank(subjects, query, confidential=confidential, only=only)
        for subject in subjects:
            if matches[subject]:
                self._note_search(subject, query, CAPTURED, topic).results = len(matches[subject])
        return matches

    def rank(
        self, subjects: list[str], query: str, *, confidential: bool, only: Sequence[Page] = ()
    ) -> dict[str, list[Match]]:
        """The same search, leaving no record."""
        pool = {s: self.candidates(s, query, confidential=confidential) for s in subjects}
        if wanted := {page.id for page in only}:
            pool = {subject: [q for q in quotes if q.page.id in wanted] for subject, quotes in pool.items()}
        asked = {subject: (self.question(query, subject), quotes) for subject, quotes in pool.items()}
        return self.ranker.search(self.index(query), asked)

    def earlier_claims(self, subject: str, query: str) -> list[Page]:
        """Reads afresh the pages behind the newsroom's earlier claims. Only today's words get cited."""
        if not self.ws.web:
            return []
        earlier = [
            (claim, source)
            for claim, source in self.kit.store.earlier_claims(f"{subject} {query}".strip(), _EARLIER_CLAIMS)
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

    def question(self, text: str, subject: str) -> Question:
        """As it is put to a subject's passages. Its own words need not name it, but other people's must."""
        if not subject:
            return parse_question(text, [m.name for m in mentions_in(text) if self._is_all_about(m.name)][:1])
        return parse_question(text, self.ws.subjects, put_to="" if self.speaks(subject) else subject)

    def speaks(self, subject: str) -> bool:
        """Whether its documents are mostly its own, or it takes turns of speech in them."""
        pages = [page for page in self.ws.usable_pages() if page.bears_on(subject)]
        if (key := (subject, len(pages))) not in self._speaks:
            speakers = {passage.speaker for page in pages for passage in self.document(page).passages}
            owned = 2 * sum(subject in page.owners for page in pages) >= len(pages)
            self._speaks[key] = (
                owned
                or self._is_all_about(subject)
                or any(same_name(speaker, subject) for speaker in speakers)
            )
        return self._speaks[key]

    def _is_all_about(self, name: str) -> bool:
        """Whether every document is long and opens with the name, which then says nothing of a passage."""

        def opens_with_it(page: Page) -> bool:
            passages = self.document(page).passages
            first = (p.text[:200] for p in passages[:_OPENING] if not p.speaker)
            opening = " ".join([page.title, page.party, *first])
            is_long = len(passages) > _LONG_DOCUMENT and passages[len(passages) // 2].anchor.page is not None
            return is_long and labelled_with(f"{opening} {passages[0].locator}", name)

        if (key := (name, len(self.ws.pages))) not in self._all_about:
            self._all_about[key] = all(map(opens_with_it, self.ws.usable_pages()))
        return self._all_about[key]

    def index(self, query: str) -> Index:
        """Of every document in use. It is built again only when they change."""
        read = [self.searchable(page, query) for page in self.ws.usable_pages()]
        if self._index is None or list(map(id, read)) != list(map(id, self._indexed)):
            self._indexed = read
            self._index = Index([quote for quotes in read for quote in quotes], self.ranker.meanings)
        return self._index

    def searchable(self, page: Page, query: str) -> list[Quote]:
        """A page's sentences. Of a long table, the rows nearest the query, unless a figure answers it."""
        if page.snapshot_hash not in self._long:
            self._long[page.snapshot_hash] = is_long_table(self.document(page))
        if not self._long[page.snapshot_hash]:
            return self.sentences(page)
        if (key := (page.id, page.snapshot_hash, query)) not in self._rows:
            worked_out = any(
                claim.computation
                and query.startswith(claim.topic)
                and self.ws.sources_of(claim)[0].url == page.url
                for claim in self.ws.claims
                if claim.topic
            )
            document = self.document(page)
            shortened = without_rows(document) if worked_out else with_likeliest_rows(document, query)
            self._rows[key] = sentences_of(page, shortened, self.ws.subjects)
        return self._rows[key]

    def pages_in_use(self) -> list[Page]:
        vanished = {source.url for source in self.ws.sources if source.access_status == "unavailable"}
        return [page for page in self.ws.usable_pages() if page.url not in vanished]

    def statements(self, subject: str, *, confidential: bool, query: str = "") -> list[Quote]:
        """The sentences that may be cited for a subject."""
        return [
            quote
            for page in self.pages_in_use()
            if page.bears_on(subject) and (confidential or not page.confidential)
            for quote in self.searchable(page, query)
            if (not subject or subject in quote.subjects)
            and self._states_something(quote)
            and not was_withdrawn(self.ws, quote, subject)
        ]

    def candidates(self, subject: str, query: str, *, confidential: bool) -> list[Quote]:
        """The statements that may answer. Asked what a witness said, no other witness's do."""
        statements = self.statements(subject, confidential=confidential, query=query)
        if not (subject and self.question(query, subject).is_open):
            return statements
        theirs = {
            name for name in {q.passage.speaker for q in statements} if name and same_name(name, subject)
        }
        return [q for q in statements if q.passage.speaker in ("", *theirs)] if theirs else statements

    def _states_something(self, quote: Quote) -> bool:
        if quote not in self._states:
            self._states[quote] = states_something(quote)
        return self._states[quote]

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


def _shares_words(text: str, query: str) -> bool:
    return len(set(stems(text)) & set(stems(query))) >= 2

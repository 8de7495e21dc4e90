"""The researcher's five tools, which both engines use. Each leaves its record in the workspace."""

from collections.abc import Sequence

from common.english.names import labelled_with
from common.english.tokens import stems, words
from common.urls import is_web, page_key
from research.capture.pages import PageKeeper
from research.evidence.keywords import Keywords, Vocabulary
from research.evidence.quotes import Quote, states_something
from research.evidence.ranking import Match, Ranker
from research.evidence.records import was_withdrawn
from research.rounds.context import Kit
from research.rounds.questions import parse_question
from research.search import SearchFailed
from research.sources.ownership import site_name
from research.staleness import compare_passage
from research.workspace.state import CAPTURED, EARLIER, Lead, Page, Search, Workspace

_HITS = 8
_LINKS = 8
_EARLIER_CLAIMS = 5


class Tools(PageKeeper):
    """Four ways to find pages and passages. The fifth tool is the keeper's own `open_pages`."""

    def __init__(self, ws: Workspace, kit: Kit) -> None:
        super().__init__(ws, kit)
        self.ranker = Ranker(kit.cache)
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

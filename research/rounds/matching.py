"""Finds, in the captured documents, the passages on which each sentence of a person's article rests."""

from common.english.accusations import accusation, accused_in, is_denial, is_response
from common.english.names import labelled_with, mentions_in, names, same_name, surname
from common.english.tokens import stems, words
from common.supporting_lines import Lines
from research.evidence.quotes import Quote, completed
from research.evidence.records import Proposal, add_claim, was_withdrawn
from research.rounds.context import Kit
from research.rounds.tools import Tools
from research.tables.answering import Tables, gives_its_figures
from research.tables.claims import add_working
from research.workspace.derive import settle
from research.workspace.state import Page, Workspace

_ALL_COMPARED = 300
"""Among more sentences than this, words make a shortlist before meanings are compared."""
_SHORTLIST = 24
_LEAST_LIKENESS = 0.2
_LEAST_COVERAGE = 0.4
_WORTH_A_STRANGER = 0.2
_SHARED_WITH_A_CHARGE = 2
_LONGEST_LABEL = 4
_READ_CHARACTERS = 700


def evidence_for(ws: Workspace, sentences: list[str], kit: Kit) -> tuple[Workspace, list[list[str]]]:
    """For each sentence, worded to stand alone, claims made of the passages that bear on it, if any do.

    Whether those passages bear the sentence out is for the checks to say. The answer of anybody whom they
    accuse becomes a claim too, which no sentence need cite.
    """
    tools = Tools(ws.model_copy(deep=True), kit)
    matcher = _Matcher(tools)
    cited: list[list[str]] = []
    for number, sentence in enumerate(sentences, 1):
        kit.report(f"Finding passages for sentence {number} of {len(sentences)}")
        cited.append(matcher.cite(sentence))
    return settle(tools), cited


class _Matcher:
    def __init__(self, tools: Tools) -> None:
        self.ws, self.meanings = tools.ws, tools.ranker.meanings
        vanished = {source.url for source in self.ws.sources if source.access_status == "unavailable"}
        self.pages = [page for page in self.ws.usable_pages() if page.url not in vanished]
        self.quotes = [
            quote
            for page in self.pages
            for quote in tools.sentences(page)
            if (quote.text != page.title or len(quote.text.split()) > _LONGEST_LABEL)
            and not was_withdrawn(self.ws, quote, next(iter(quote.subjects), ""))
        ]
        self.texts = [_as_read(quote) for quote in self.quotes]
        self.lines = Lines(self.texts)
        self.tables = Tables(tools)
        self._naming: dict[str, set[str]] = {}
        self._answers: dict[str, list[int]] = {}

    def cite(self, sentence: str) -> list[str]:
        named = [subject for subject in self.ws.subjects if names(sentence, subject)]
        rows = self._rows(sentence, named)
        quotes = [completed(self.quotes[row]) for row in sorted(rows)]
        workings, _ = self.tables.bearing_on(sentence)
        prose = [quote.text for quote in quotes if quote.passage.anchor.row is None]
        if workings and not gives_its_figures(sentence, prose):
            return list(dict.fromkeys(add_working(self.ws, *found, "sentence") for found in workings))
        claim_ids = []
        for index, quote in enumerate(quotes):
            if not any(
                _holds(other, quote) and (n < index or not _holds(quote, other))
                for n, other in enumerate(quotes)
            ):
                subject = next((name for name in [*named, *quote.subjects] if name in quote.subjects), "")
                claim_ids.append(claim_id := claim_for(self.ws, subject, quote))
                self._bring_answers(claim_id, quote, sentence, _holds(quote, self.quotes[rows[0]]))
        return list(dict.fromkeys(claim_ids))

    def _rows(self, sentence: str, named: list[str]) -> list[int]:
        def may_speak(row: int) -> bool:
            """One company's own document does not speak for another, unless it names it."""
            quote = self.quotes[row]
            is_anothers = named and quote.page.owners and set(named).isdisjoint(quote.page.owners)
            return not is_anothers or any(names(quote.text, subject) for subject in named)

        if not any(map(str.isalnum, sentence)):
            return []
        if len(self.quotes) <= _ALL_COMPARED:
            rows = list(filter(may_speak, range(len(self.quotes))))
        else:
            rows = self.lines.shortlist(sentence, _SHORTLIST, may_speak)
        if not rows:
            return []
        likeness = dict(zip(rows, self._likeness(sentence, rows), strict=True))
        # Documents that name nobody whom the sentence names are turned to only for what the others lack.
        naming = set().union(*(self._pages_naming(mention.name) for mention in mentions_in(sentence)))
        theirs = {row: value for row, value in likeness.items() if self.quotes[row].page.id in naming}
        chosen = self.lines.bearing_on(sentence, theirs or likeness)
        if 0 < len(theirs) < len(likeness):
            wider = self.lines.bearing_on(sentence, likeness)
            gain = self.lines.coverage(sentence, wider) - self.lines.coverage(sentence, chosen)
            chosen = wider if gain >= _WORTH_A_STRANGER else chosen
        is_near = max(likeness.values()) >= _LEAST_LIKENESS
        return chosen if is_near or self.lines.coverage(sentence, chosen) >= _LEAST_COVERAGE else []

    def _likeness(self, sentence: str, rows: list[int]) -> list[float]:
        vectors = self.meanings.of([sentence, *(self.texts[row][:_READ_CHARACTERS] for row in rows)])
        return (vectors[1:] @ vectors[0]).tolist()

    def _pages_naming(self, name: str) -> set[str]:
        if name not in self._naming:
            rows = self.lines.having(surname(name))
            labelled = {page.id for page in self.pages if labelled_with(_label(page), name)}
            self._naming[name] = labelled | {self.quotes[row].page.id for row in rows}
        return self._naming[name]

    def _bring_answers(self, claim_id: str, quote: Quote, sentence: str, is_best: bool) -> None:
        """A passage accuses by its own words, or as the one that an accusing sentence puts in harder ones."""
        parties = [*self.ws.subjects, *(party.name for party in self.ws.parties)]
        told = [quote.sentence(index) for index in range(quote.first, quote.last + 1)]
        shared = set(stems(sentence)) & set(stems(quote.text))
        shared -= set(stems(" ".join(mention.name for mention in mentions_in(f"so {sentence}"))))
        worded = [*told, sentence] if is_best and len(shared) >= _SHARED_WITH_A_CHARGE else told
        charges = [found for text in worded if (found := accusation(text, parties))]
        is_only_an_answer = is_response(quote.text) and not any(accusation(text) for text in told)
        if is_only_an_answer or any(found.settled for found in charges):
            return
        named = (name for found in charges for name in found.accused)
        accused = [
            name
            for name in dict.fromkeys(named)
            if all(names(x, surname(name)) for x in (sentence, _as_read(quote)))
        ]
        for name in accused:
            _amend(self.ws, claim_id, "accuses", name)
            if rows := self._answers_of(name):
                likeness = dict(zip(rows, self._likeness(quote.text, rows), strict=True))
                best = max(rows, key=lambda row: (is_denial(self.quotes[row].text), likeness[row]))
                answer = completed(self.quotes[best])
                answer_id = claim_for(self.ws, next(iter(answer.subjects), ""), answer)
                _amend(self.ws, answer_id, "responds_to", claim_id)

    def _answers_of(self, name: str) -> list[int]:
        """Denials and refusals to comment that are theirs: by name, or by a pronoun just after the name."""
        if name not in self._answers:
            naming = set(self.lines.having(surname(name)))
            following = {row + 1 for row in naming if row + 1 < len(self.quotes)}
            self._answers[name] = [
                row
                for row in sorted(naming | following)
                if is_response(self.quotes[row].text) and _is_from(self.quotes[row], name, row in naming)
            ][:_SHORTLIST]
        return self._answers[name]


def _is_from(quote: Quote, name: str, names_them: bool) -> bool:
    if speaker := _speaker(quote):
        return (
            same_name(speaker, name)
            or names(speaker, surname(name))
            or (names_them and not accused_in(quote.text))
        )
    return names_them or not mentions_in(quote.text)


def _speaker(quote: Quote) -> str:
    voice = quote.passage.voice_in(quote.spans[quote.first][0], quote.spans[quote.last][1])
    return quote.passage.speaker or (voice.speaker if voice else "")


def _as_read(quote: Quote) -> str:
    says_we = not {"we", "our"}.isdisjoint(words(quote.text))
    speaker = _speaker(quote) or "".join(quote.page.owners[:says_we])
    return f"{speaker}: {quote.full_text}" if speaker and speaker not in quote.text else quote.full_text


def _label(page: Page) -> str:
    return " ".join([page.title, page.publisher, page.party, *page.owners, page.url.rpartition("/")[2]])


def _holds(quote: Quote, other: Quote) -> bool:
    return quote.same_passage(other) and quote.first <= other.first and other.last <= quote.last


def _amend(ws: Workspace, claim_id: str, field: str, value: str) -> None:
    claim = ws.claim(claim_id)
    if value not in (values := getattr(claim, field)):
        ws.claims[ws.claims.index(claim)] = claim.model_copy(update={field: [*values, value]})


def claim_for(ws: Workspace, subject: str, quote: Quote) -> str:
    """The claim that is just these words, entered if there is none."""
    for claim in ws.claims_about(subject):
        source, *others = ws.sources_of(claim)
        same = (source.url, source.excerpt, source.access_status) == (quote.page.url, quote.text, "available")
        if same and not (others or claim.lead):
            return claim.claim_id
    return add_claim(ws, Proposal(subject, "", [quote]))

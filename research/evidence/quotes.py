"""Cutting excerpts. Both engines point at sentences; only this module turns them into text."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from common.english.attribution import outside_quotations
from common.english.lexicon import CONDITION, DENIAL, FUNCTION_WORDS, NEGATION, SPEECH
from common.english.names import labelled_with
from common.english.quantities import find_quantities
from common.english.sentences import may_be_abbreviation, split_sentences
from common.english.tokens import stems, words
from research.documents import Document, Passage, Voice
from research.handoff import Anchor, Source
from research.reading.scope import scope_at
from research.sources.ownership import credited_subjects, site_name
from research.workspace.state import Page

MAX_EXCERPT = 900
_MAX_SENTENCE = 1500
_MAX_CONTEXT = 6000

_LEANS_BACK = re.compile(
    r"\W*(?:(?:after|during|in|at|for|upon|following) (?:that|this|such|these|those|which)\b"
    r"(?! (?:agreement|policy|terms|privacy|section|notice))"
    r"|(?:this|these|that|those|such)\b(?! (?:agreement|policy|terms|privacy|section|notice))"
    r"|(?:it|they|he|she|thereafter|afterwards?|then|otherwise|however|but|instead|also"
    r"|for example|altogether|and|so|to \w+ (?:this|that),)(?!\w))|.*\bthe (?:former|latter)\b(?! [A-Z])",
    re.IGNORECASE,
)
_CELL_OF_FIGURES = re.compile(r"\| (?=[^|]*\d)[^|]{1,30}(?:\||$)")
_POINTS_AT = re.compile(r"\b(?:[Tt]his|[Tt]hese|[Ss]uch(?: an?)?) (?!as\b)([a-z]{3,})")
_ITSELF = frozenset(
    stems("agreement policy terms privacy section notice page site website document year month week time")
)
_QUALIFIES = re.compile(
    r"\W*(?:however|but|except|unless|notwithstanding|nevertheless|that said|even so|provided|otherwise"
    r"|(?:please )?note|the (?:only |one )?exceptions?|(?:this|that|these|the foregoing) (?:\w+ )?do(?:es)?"
    r"(?: not|n['’]t)|in some (?:cases|circumstances))\b|[^.]{0,60}, however,",
    re.IGNORECASE,
)
_REFUTES = re.compile(
    r"\W*(?:but )?(?:that|this|it|which|none of (?:that|this|it))\b[^.]{0,40}?"
    r"(?:(?:not|n['’]t|never) (?:\w+ )?(?:true|so|correct|the case|happen)"
    r"|\b(?:false|untrue|a lie|a myth|wrong)\b)",
    re.IGNORECASE,
)
_ABSOLUTE = re.compile(
    r"\b(?:never|always|no longer be|permanent\w*|cannot|can['’]t|(?:do|does|will) not)\b", re.I
)
_HEDGED = re.compile(r"(?<!you )\b(?:may|might|in some cases)\b", re.IGNORECASE)
_POINTS_ELSEWHERE = re.compile(
    r"for (?:more|further|additional) (?:detail|information)|to (?:learn|find out|read) more"
    r"|please (?:see|check|review|read|visit|refer)|if you have (?:any )?(?:questions|concerns)"
    r"|see (?:the |our )?(?:section|also)|to contact |you can (?:contact|reach) ",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Quote:
    """Consecutive whole sentences of one passage."""

    page: Page
    passage: Passage
    spans: tuple[tuple[int, int], ...]
    """Where each of the passage's sentences lies."""
    first: int
    last: int
    subjects: tuple[str, ...] = ()
    """Who the sentence may be cited for."""

    @property
    def id(self) -> str:
        return f"{self.page.id}.{self.passage.id}.s{self.first + 1}"

    @cached_property
    def text(self) -> str:
        return self.passage.text[self.spans[self.first][0] : self.spans[self.last][1]]

    @cached_property
    def full_text(self) -> str:
        """With the lead-in that a list item or table row depends on."""
        return f"{self.passage.lead_in[-300:]} {self.text}".strip() if self.first == 0 else self.text

    @property
    def voice(self) -> Voice | None:
        """Who the writer quotes or reports in it."""
        return self.passage.voice_in(self.spans[self.first][0], self.spans[self.last][1])

    @property
    def speaker(self) -> str:
        """Whose statement it is, where that is not the publisher's."""
        return self.passage.speaker or (voice.speaker if (voice := self.voice) else "")

    @property
    def heading(self) -> str:
        """The nearest heading in the locator, if it has words."""
        parts = [part for part in self.passage.locator.split(" › ") if not _is_position(part)]
        return parts[-1][:100] if parts else ""

    def sentence(self, index: int) -> str:
        return self.passage.text[slice(*self.spans[index])]

    def covering(self, first: int, last: int) -> "Quote":
        return replace(self, first=first, last=last)

    def same_passage(self, other: "Quote") -> bool:
        return self.page.id == other.page.id and self.passage.id == other.passage.id

    def overlaps(self, other: "Quote") -> bool:
        return self.same_passage(other) and self.first <= other.last and other.first <= self.last


def sentences_of(page: Page, document: Document, subjects: list[str]) -> list[Quote]:
    """Each sentence of a document as a quote, with the subjects that it may be cited for."""
    quotes = []
    for passage in document.passages:
        whole = whole_passage(page, passage)
        texts = [whole.sentence(index) for index in range(len(whole.spans))]
        for index, credited in enumerate(credited_subjects(page, passage, texts, subjects)):
            quotes.append(Quote(page, passage, whole.spans, index, index, tuple(credited)))
    return quotes


def whole_passage(page: Page, passage: Passage) -> Quote:
    spans: list[tuple[int, int]] = []
    end = 0
    for sentence in split_sentences(passage.text) or [passage.text]:
        # A full stop in one cell does not part a row from the figures in the next.
        is_rest_of_row = bool(_CELL_OF_FIGURES.match(sentence))
        sentence = sentence.removeprefix("| ")  # The reader's mark between a table's cells.
        start = passage.text.index(sentence, end)
        end = start + len(sentence)
        if spans and (is_rest_of_row or _may_govern(passage.text[slice(*spans[-1])], sentence)):
            start = spans.pop()[0]
        spans.append((start, end))
    return Quote(page, passage, tuple(spans), 0, len(spans) - 1)


def _may_govern(sentence: str, following: str) -> bool:
    """Whether a denial, condition or attribution may run on past what only looks like a sentence's end.

    No list of abbreviations is whole, so in doubt the two are never quoted apart.
    """
    if not any(pattern.search(sentence) for pattern in (NEGATION, DENIAL, CONDITION, SPEECH)):
        return False
    opens_afresh = "".join(words(following[:20])[:1]) in FUNCTION_WORDS
    return not sentence.rstrip("”\"’')]").endswith((".", "?", "!", "。")) or (
        may_be_abbreviation(sentence) and not opens_afresh
    )


def states_something(quote: Quote) -> bool:
    """False for a heading, a menu entry, a question or a list's lead-in."""
    text = quote.text.rstrip("”\"’') ")
    if text.endswith(("?", ":", "？")) or len(text) > _MAX_SENTENCE:
        return False
    if FUNCTION_WORDS.issuperset(own := words(text)):
        return False
    is_headline = quote.text == quote.passage.text == quote.page.title and not text.endswith(".")
    if is_headline or _POINTS_ELSEWHERE.match(text) or text.startswith((":", ";", ",")):
        return False
    found = own if quote.full_text == quote.text else words(quote.full_text)
    if quote.passage.speaker or (_completes_lead_in(quote) and len(quote.spans) == 1):
        return len(found) >= 5
    long_words = [word for word in text.split() if len(word) > 3]
    titled = sum(word.istitle() for word in long_words) > 0.8 * len(long_words)
    opens_paragraph = quote.first == 0 and len(quote.spans) > 1
    if titled or not text.endswith((".", "!", "。")):
        return len(found) >= 14 or (len(found) >= 7 and not titled and text != quote.heading)
    return len(own) >= (5 if opens_paragraph and not gives_figure(text) else 4)


def _completes_lead_in(quote: Quote) -> bool:
    return bool(quote.passage.lead_in) and not quote.passage.lead_in.endswith("?")


def completed(quote: Quote) -> Quote:
    """With the sentence that it leans on, and the exception that follows it."""
    first, last = quote.first, quote.last

    def fits(start: int, end: int, limit: int) -> bool:
        return quote.spans[end][1] - quote.spans[start][0] <= limit

    while first > 0 and _leans_back(quote.sentence(first)) and fits(first - 1, last, MAX_EXCERPT):
        first -= 1
    named_before = first > 0 and _unnamed(quote.sentence(first)) & set(stems(quote.sentence(first - 1)))
    if named_before and fits(first - 1, last, MAX_EXCERPT * 2 // 3):
        first -= 1
    while last + 1 < len(quote.spans) and fits(first, last + 1, _MAX_SENTENCE):
        following = quote.sentence(last + 1)
        softens = is_absolute(quote.sentence(last)) and is_hedged(following)
        softens |= bool(_REFUTES.match(following))
        if not (softens or _QUALIFIES.match(following) or _is_fragment(following)) or following.endswith(":"):
            break
        last += 1
    return quote.covering(first, last)


def dangles(quote: Quote) -> bool:
    """Whether it speaks of "this data", say, and neither it nor the sentence before says which."""
    before = quote.sentence(quote.first - 1) if quote.first else quote.passage.lead_in
    return bool(_unnamed(quote.text) - set(stems(before)))


def is_absolute(text: str) -> bool:
    return bool(_ABSOLUTE.search(text))


def is_hedged(text: str) -> bool:
    return bool(_HEDGED.search(text))


def gives_figure(text: str) -> bool:
    return any(quantity.unit for quantity in find_quantities(text))


def publisher_of(page: Page, subject: str) -> str:
    """A document that was only guessed to be a subject's keeps the author that it names."""
    if page.guessed and page.party:
        return page.party
    owner = subject if subject in page.owners else next(iter(page.owners), "")
    return owner or page.publisher or page.party or site_name(page.final_url)


def as_source(quote: Quote, source_id: str, subject: str) -> Source:
    page, passage = quote.page, quote.passage
    publisher = publisher_of(page, subject)
    other_party = page.party if page.owners and not labelled_with(page.party, publisher) else ""
    start, end = quote.spans[quote.first][0], quote.spans[quote.last][1]
    voice = quote.voice
    is_narrated = any(map(str.isalpha, outside_quotations(passage.text)[start:end])) or quote.text[0] in '“"'
    return Source(
        source_id=source_id,
        url=page.url,
        source_type=page.source_type,
        locator=passage.locator.strip() or f"passage {passage.id.removeprefix('p')}",
        excerpt=quote.text,
        access_status="available",
        title=page.title or None,
        publisher=publisher or None,
        speaker=quote.speaker or other_party or None,
        speaker_role=(voice.role if voice else passage.role) or None,
        speaker_uncertain=bool(voice and voice.uncertain),
        reported=bool(voice) and is_narrated,
        lead_in=passage.lead_in or None,
        scope=scope_at(passage, start) or None,
        anchor=_narrowed(passage.anchor, start, end),
        machine_read=passage.machine_read,
        published=page.published,
        language=page.language or None,
        retrieved_at=page.retrieved_at,
        snapshot_hash=page.snapshot_hash,
        context=passage.full_text if len(passage.full_text) <= _MAX_CONTEXT else _surroundings(quote),
        archive_url=page.archive_url,
        archived_at=page.archived_at,
        confidential=page.confidential,
        public_name=page.public_name,
    )


def _narrowed(anchor: Anchor, start: int, end: int) -> Anchor | None:
    """A document that was read by Proofdesk 1.0.0 has no anchors."""
    if anchor.start is None:
        return None
    return anchor.model_copy(update={"start": anchor.start + start, "end": anchor.start + end})


def _surroundings(quote: Quote) -> str:
    return quote.covering(max(0, quote.first - 2), min(len(quote.spans) - 1, quote.last + 2)).full_text


def _leans_back(sentence: str) -> bool:
    return _is_fragment(sentence) or bool(_LEANS_BACK.match(sentence))


def _unnamed(sentence: str) -> set[str]:
    """The stems of what it points at without having named it: "age" in "children under this age"."""
    return {
        noun
        for match in _POINTS_AT.finditer(sentence)
        for noun in stems(match[1])
        if noun not in _ITSELF and noun not in stems(sentence[: match.start()])
    }


def _is_fragment(sentence: str) -> bool:
    return bool(re.match(r"[a-z]+\b(?!\.)|[A-Z]\. |\(\w{1,4}\) [a-z]", sentence))


def _is_position(part: str) -> bool:
    return bool(re.fullmatch(r"(?:page|p\.|paragraph|para\.|row|item|clause|line|¶|§)?[\d\W]*", part, re.I))

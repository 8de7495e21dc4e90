"""Finding a cited passage in the document as it is now, and judging what became of it.

Only an exact match of the wording clears a passage. Likeness is used to find where a changed one went.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal

from rapidfuzz import process
from rapidfuzz.distance import Indel, LCSseq

from research.documents import Document, Passage
from research.reading.blocks import ends_sentence
from research.reading.numbering import without_number
from research.reading.outline import SEPARATOR
from research.staleness.qualifications import is_exception, limits_of, qualifies
from research.staleness.wording import Sentence, Wording, Words, around, words_of

_REWORDED = "The passage's wording has changed."
_WORDS_AROUND = "The quoted words are still there, but the rest of their sentence has changed."
_LEAD_IN = "The quoted words are still there, but the words that introduce them have changed."
_QUALIFIED = "The quoted words are still there, but their paragraph now adds: “{}”"

_MAX_OCCURRENCES = 200
_MAX_CANDIDATES = 12
# Shares of words in common, in order.
_RECOGNISABLE = 0.5
_RECOGNISABLE_IN_PLACE = 0.2
_NEARLY_THE_SAME = 0.7


@dataclass(frozen=True)
class Comparison:
    state: Literal["same", "changed", "removed"]
    reason: str
    passage: Passage | None
    """Where the words, or their successors, now stand."""
    current_text: str
    """What to show beside the old excerpt. Empty for a removed passage."""


class _Citation:
    """An excerpt, with what is known of where it stood."""

    def __init__(self, excerpt: str, context: str | None, locator: str | None) -> None:
        self.excerpt = excerpt.strip()
        self.headings = _headings(locator or "")
        paragraph = Wording(context or "")
        # Whether "2. " opens a clause or ends "Tier 2. " can depend on words that the excerpt leaves out.
        self.spellings = list(dict.fromkeys([Wording(excerpt).words, words_of(excerpt)]))
        found = [(words, at) for words in self.spellings for at in islice(paragraph.find(words), 20)]
        whole = [(words, at) for words, at in found if paragraph.sentence_at(at).start == at]
        self.context = paragraph if found else None
        self.words, self.start = (whole or found or [(self.spellings[0], 0)])[0]
        self.end = self.start + len(self.words)


@dataclass(frozen=True)
class _Place:
    """A run of words in the current document, and the passages that it touches."""

    start: int
    end: int
    passages: range


class Comparer:
    """Compares many passages with one document, which it prepares once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._passages = document.passages
        self._text = Wording(*(passage.text for passage in document.passages))

    def compare(self, excerpt: str, context: str | None, *, locator: str | None = None) -> Comparison:
        """`context` is the excerpt's paragraph as it was. It and `locator` tell twin passages apart."""
        cited = _Citation(excerpt, context, locator)
        places = [
            self._place(at, at + len(words))
            for words in ([cited.words] if cited.context else cited.spellings)
            for at in islice(self._text.find(words), _MAX_OCCURRENCES)
        ]
        if not places:
            return self._in_labels(cited) or self._relocated(cited)
        fits = [self._fit(cited, place) for place in places]
        best = [place for place, fit in zip(places, fits, strict=True) if fit == max(fits)]
        if max(fits) < (1, 1) and (twin := self._changed_twin(cited, max(fits))):
            return self._changed(_REWORDED, twin)
        verdicts = [self._judge(cited, place) for place in best]
        return min(verdicts, key=lambda verdict: verdict.state != "same")

    def _place(self, start: int, end: int) -> _Place:
        return _Place(start, end, range(self._text.paragraph_at(start), self._text.paragraph_at(end - 1) + 1))

    def _sentences(self, place: _Place) -> list[Sentence]:
        """Those of the whole passages."""
        return [sentence for index in place.passages for sentence in self._text.paragraphs[index]]

    def _lead_in(self, place: _Place) -> Words:
        return Wording(self._passages[place.passages[0]].lead_in).words

    def _fit(self, cited: _Citation, place: _Place) -> tuple[float, float]:
        """How well a place answers to the old headings, and then to the old paragraph."""
        under_headings = not cited.headings or _headings(self._passages[place.passages[0]].locator) == cited.headings
        if not cited.context:
            return under_headings, 1
        own = tuple(word for sentence in self._sentences(place) for word in sentence.words)
        versions = (own, self._lead_in(place) + own)
        return under_headings, max(Indel.normalized_similarity(cited.context.words, words) for words in versions)

    def _changed_twin(self, cited: _Citation, fit_of_survivor: tuple[float, float]) -> _Place | None:
        """A rewording that stands where the excerpt stood, while its old words survive somewhere else."""
        for likeness, place in self._candidates(cited):
            if _RECOGNISABLE <= likeness < 1 and self._fit(cited, place) > fit_of_survivor:
                return place
        return None

    def _judge(self, cited: _Citation, place: _Place) -> Comparison:
        """The quoted words stand at this place. Whether they still mean the same depends on those around."""
        if cited.context is None:
            if self._outgrew_its_sentence(cited, place):
                return self._changed(_WORDS_AROUND, place)
        elif not self._same_sentence(cited, cited.context, place):
            return self._changed(_WORDS_AROUND, place)
        elif not self._same_lead_in(cited, cited.context, place):
            return self._changed(_LEAD_IN, place, with_lead_in=True)
        elif added := self._added_qualification(cited, cited.context, place):
            widened = _Place(min(place.start, added.start), max(place.end, added.end), place.passages)
            return self._changed(_QUALIFIED.format(added.text), widened)
        return Comparison("same", "The wording is unchanged.", self._passages[place.passages[0]], cited.excerpt)

    def _same_sentence(self, cited: _Citation, old: Wording, place: _Place) -> bool:
        """Each version's sentence must be found whole in the other, so that moved full stops do not count."""
        new = self._text
        old_opening = old.words[old.sentence_at(cited.start).start : cited.start]
        old_ending = old.words[cited.end : old.sentence_at(cited.end - 1).end]
        new_opening = new.words[new.sentence_at(place.start).start : place.start]
        new_ending = new.words[place.end : new.sentence_at(place.end - 1).end]
        if new.words[place.end : place.end + len(old_ending)] != old_ending:
            return False
        if old.words[cited.end : cited.end + len(new_ending)] != new_ending:
            return False
        if not _ends_with(old.words[: cited.start], new_opening):
            # A heading that stood above the paragraph may now run into it.
            titled = cited.headings[-1:] == (new_opening[: len(new_opening) - cited.start],)
            if not (titled and _ends_with(new_opening, old.words[: cited.start])):
                return False
        return self._follows(place, place.start, old_opening)

    def _follows(self, place: _Place, word: int, opening: Words) -> bool:
        """Whether these words come before that one: in the running text, the lead-in or the heading."""
        own = self._text.words[self._sentences(place)[0].start : word]
        heading = _headings(self._passages[place.passages[0]].locator)[-1:] or ((),)
        running = self._text.words[max(word - len(opening), 0) : word]
        return any(_ends_with(words, opening) for words in (running, self._lead_in(place) + own, heading[0] + own))

    def _same_lead_in(self, cited: _Citation, old: Wording, place: _Place) -> bool:
        item = self._sentences(place)[0]
        lead_in = self._lead_in(place)
        at = next((at for at in old.find(item.words[:8]) if at <= cited.start), None)
        if at is None:  # The item's own opening was rewritten, so the old lead-in's end is unknown.
            return not lead_in or lead_in in old or not limits_of(lead_in)
        if at == 0:  # It had no lead-in, or another tool recorded none.
            return not (is_exception(lead_in) or {"not", "never", "don't"} & set(lead_in))
        before, _ = around(old.sentence_at(at), at)
        was_introduced = before.strip() or old.sentence_at(at - 1).text.endswith(("?", ":"))
        if not (lead_in or was_introduced):
            return True
        old_lead_in = old.words[old.sentence_at(at - 1).start : at]
        return self._follows(place, item.start, old_lead_in) and (not lead_in or lead_in in old)

    def _added_qualification(self, cited: _Citation, old: Wording, place: _Place) -> Sentence | None:
        knows_language = self._document.language in ("", "en")
        quoted = old.words[old.sentence_at(cited.start).start : old.sentence_at(cited.end - 1).end]
        for sentence in self._sentences(place):
            if (sentence.start < place.end and sentence.end > place.start) or sentence.words in old:
                continue
            if not knows_language or (qualifies(sentence.words, quoted) and not _only_retouched(sentence, old)):
                return sentence
        return None

    def _outgrew_its_sentence(self, cited: _Citation, place: _Place) -> bool:
        """With no context, only the excerpt's own capital and full stop show where its sentence ran."""
        first, last = self._text.sentence_at(place.start), self._text.sentence_at(place.end - 1)
        is_closed = ends_sentence(cited.excerpt) and not cited.excerpt.endswith(("…", "..."))
        if is_closed and place.end < last.end:
            before, _ = around(last, place.end)
            if not ends_sentence(before.rstrip(" “\"(")):
                return True
        if place.start == first.start or not cited.excerpt[0].isupper():
            return False
        before, rest = around(first, place.start)
        if rest[0].islower():
            return True
        # A name keeps its capital in mid-sentence, so the excerpt may always have been the sentence's end.
        return is_closed and not before.rstrip(" “\"").endswith((":", "|", ".")) and bool(before.rstrip().endswith(",") or limits_of(words_of(before)))

    def _in_labels(self, cited: _Citation) -> Comparison | None:
        """Words that have become a heading, or that another tool quoted together with their lead-in."""
        for passage, label, introduced in self._labels:
            if cited.words in label or (cited.words and f" {' '.join(cited.words)} " in introduced):
                return Comparison("same", "The wording is unchanged.", passage, cited.excerpt)
        return None

    @cached_property
    def _labels(self) -> list[tuple[Passage, tuple[Words, ...], str]]:
        return [
            (
                passage,
                _headings(passage.locator),
                f" {' '.join(Wording(passage.lead_in, passage.text).words)} " if passage.lead_in else "",
            )
            for passage in self._passages
        ]

    def _relocated(self, cited: _Citation) -> Comparison:
        def rank(candidate: tuple[float, _Place]) -> float:
            under_headings, like_paragraph = self._fit(cited, candidate[1])
            return candidate[0] + 0.3 * like_paragraph + 0.1 * under_headings

        for likeness, place in sorted(self._candidates(cited), key=rank, reverse=True):
            in_place = cited.context and likeness >= _RECOGNISABLE_IN_PLACE and self._fit(cited, place)[1] >= _RECOGNISABLE
            if likeness >= _RECOGNISABLE or in_place:
                return self._changed(_REWORDED, place)
        reason = " ".join(["The passage is no longer in the document.", *self._document.notices])
        return Comparison("removed", reason, None, "")

    def _candidates(self, cited: _Citation) -> list[tuple[float, _Place]]:
        """Runs of sentences that resemble the excerpt's own, each with its likeness."""
        old = cited.context
        target, count = cited.words, len(Wording(cited.excerpt).sentences)
        neighbours: set[Words] = set()
        if old:
            neighbours = {s.words for s in old.sentences if s.end <= cited.start or s.start >= cited.end}
        sentences = self._text.sentences
        nearest = process.extract(target, self._sentence_words, scorer=Indel.normalized_similarity, limit=_MAX_CANDIDATES)
        nearest += process.extract(target, self._sentence_words, scorer=LCSseq.similarity, limit=_MAX_CANDIDATES)
        candidates = []
        for index in dict.fromkeys(index for _, _, index in nearest):
            if sentences[index].words in neighbours:
                continue
            first = last = index
            likeness = _likeness(target, sentences[index].words)
            for _ in range(min(count + 1, 30)):
                wider = [(a, b) for a, b in ((first - 1, last), (first, last + 1)) if a >= 0 and b < len(sentences)]
                scored = [
                    (_likeness(target, self._text.words[sentences[a].start : sentences[b].end]), a, b) for a, b in wider
                ]
                if not scored or max(scored)[0] <= likeness + 0.02:
                    break
                likeness, first, last = max(scored)
            candidates.append((likeness, self._place(sentences[first].start, sentences[last].end)))
        return candidates

    @cached_property
    def _sentence_words(self) -> list[Words]:
        return [sentence.words for sentence in self._text.sentences]

    def _changed(self, reason: str, place: _Place, *, with_lead_in: bool = False) -> Comparison:
        passage = self._passages[place.passages[0]]
        first, last = self._text.sentence_index(place.start), self._text.sentence_index(place.end - 1)
        text = " ".join(sentence.text for sentence in self._text.sentences[first : last + 1])
        return Comparison("changed", reason, passage, f"{passage.lead_in} {text}".strip() if with_lead_in else text)


def compare_passage(excerpt: str, context: str | None, document: Document, *, locator: str | None = None) -> Comparison:
    return Comparer(document).compare(excerpt, context, locator=locator)


def _likeness(old: Words, new: Words) -> float:
    """Words in common, in order. Extra words count for less than lost ones: the excerpt may be a fragment."""
    shared = LCSseq.similarity(old, new)
    return shared / (len(old) + 0.2 * (len(new) - shared)) if shared else 0


def _only_retouched(sentence: Sentence, old: Wording) -> bool:
    """Whether the sentence was there before in nearly these words, setting the same limits and no exception."""
    return not is_exception(sentence.words) and any(
        Indel.normalized_similarity(sentence.words, earlier.words) >= _NEARLY_THE_SAME
        and limits_of(sentence.words) == limits_of(earlier.words)
        for earlier in old.sentences
    )


def _headings(locator: str) -> tuple[Words, ...]:
    """A locator without its numbers, pages and rows, all of which shift."""
    steps = (without_number(step) for step in locator.split(SEPARATOR))
    named = (step for step in steps if step.split(" ")[0] not in ("page", "pages", "row", "item", "paragraph"))
    return tuple(words for step in named if any(map(str.isalpha, step)) and (words := words_of(step)))


def _ends_with(words: Words, ending: Words) -> bool:
    return not ending or words[-len(ending) :] == ending

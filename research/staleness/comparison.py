"""Judging what became of a cited passage.

Only an exact match of the wording clears a passage. Likeness is used to find where a changed one went.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from research.documents import Document, Passage
from research.staleness.citation import Citation
from research.staleness.current import Candidate, Current, Fit, Place
from research.staleness.masking import differ_by_masking, mask_addresses, with_addresses_masked
from research.staleness.new_corrections import new_corrections
from research.staleness.qualifications import is_exception, is_retouched, qualifies
from research.staleness.surroundings import outgrew_its_sentence, same_lead_in, same_sentence
from research.staleness.wording import Sentence, Wording

UNCHANGED = "The wording is unchanged."
_REWORDED = "The passage's wording has changed."
_REMOVED = "The passage is no longer in the document."
_SENTENCE = "The quoted words are still there, but the rest of their sentence has changed."
_LEAD_IN = "The quoted words are still there, but the words that introduce them have changed."
_CORRECTED = "The quoted words are still there, but the page now carries a correction or retraction: “{}”"
_QUALIFIED = "The quoted words are still there, but the source now adds: “{}”"

# Shares of words in common, in order.
_RECOGNISABLE_IN_PLACE = 0.2
_RECOGNISABLE = 0.5
_NEARLY_THE_SAME = 0.7


@dataclass(frozen=True)
class Comparison:
    state: Literal["same", "changed", "removed"]
    reason: str
    passage: Passage | None
    """Where the words, or their successors, now stand."""
    current_text: str
    """What to show beside the old excerpt. Empty for a removed passage."""


class Comparer:
    """Compares many passages with one document, which it prepares once.

    Given the `earlier` document too, it can tell a new sentence from an old one that was merged in, and
    sees an exception that was added as the next paragraph. Without it, every correction counts as new.
    """

    def __init__(self, document: Document, *, earlier: Document | None = None) -> None:
        self._document = document
        self._by_place = {(passage.locator, passage.full_text): passage for passage in document.passages}
        self._earlier_document = earlier

    @cached_property
    def _earlier(self) -> Wording | None:
        earlier = self._earlier_document
        return Wording(*(passage.text for passage in earlier.passages)) if earlier else None

    @cached_property
    def _corrections(self) -> list[str]:
        return new_corrections(self._document, self._earlier_document)

    @cached_property
    def _masked(self) -> "Comparer":
        earlier = self._earlier_document
        return Comparer(
            with_addresses_masked(self._document), earlier=earlier and with_addresses_masked(earlier)
        )

    @cached_property
    def _current(self) -> Current:
        return Current(self._document)

    @property
    def _text(self) -> Wording:
        return self._current.text

    def compare(self, excerpt: str, context: str | None, *, locator: str | None = None) -> Comparison:
        """`context` is the excerpt's paragraph as it was. It and `locator` tell twin passages apart."""
        found = self.find(excerpt, context, locator)
        if found.state != "same" and differ_by_masking(context or excerpt, found.passage):
            masked = self._masked.find(mask_addresses(excerpt), context and mask_addresses(context), locator)
            found = replace(found, state="same", reason=UNCHANGED) if masked.state == "same" else found
        correction = next((text for text in self._corrections if excerpt.strip() not in text), None)
        if found.state == "same" and correction:
            reason = _CORRECTED.format(correction[:600])
            return Comparison("changed", reason, found.passage, f"{found.current_text} […] {correction}")
        return found

    def find(self, excerpt: str, context: str | None, locator: str | None) -> Comparison:
        """What became of the words themselves, whatever else the page has gained."""
        unmoved = self._by_place.get((locator or "", context or ""))
        if unmoved and (self._earlier_document is None or unmoved.anchor.row):
            # The rest of the document cannot change a verdict of "same" here, so it is left unprepared.
            alone = Comparer(self._document.model_copy(update={"passages": [unmoved]}))
            if (found := alone._search(excerpt, context, locator)).state == "same":
                return found
        return self._search(excerpt, context, locator)

    def _search(self, excerpt: str, context: str | None, locator: str | None) -> Comparison:
        cited = Citation(excerpt, self._current.paragraphs_of(context or ""), locator or "")
        places = self._current.occurrences(cited)
        if not places:
            passage = self._current.occurrence_in_labels(cited)
            return Comparison("same", UNCHANGED, passage, cited.excerpt) if passage else self._relocate(cited)
        fits = [self._current.fit(cited, place) for place in places]
        best_fit = max(fits)
        if best_fit < Fit(True, 1) and (twin := self._changed_twin(cited, best_fit)):
            return self._changed(_REWORDED, twin)
        verdicts = [
            self._judge(cited, place) for place, fit in zip(places, fits, strict=True) if fit == best_fit
        ]
        return min(verdicts, key=lambda verdict: verdict.state != "same")

    def _changed_twin(self, cited: Citation, survivor: Fit) -> Place | None:
        """A rewording that stands where the excerpt stood, while its old words survive somewhere else."""
        for likeness, place in sorted(self._current.candidates(cited), key=lambda found: -found.likeness):
            fit = self._current.fit(cited, place)
            if likeness == 1 or fit <= survivor or self._stood_before(place.start, place.end):
                continue
            by_paragraph = fit.like_paragraph > survivor.like_paragraph
            if min(likeness, fit.like_paragraph) >= (_RECOGNISABLE if by_paragraph else _NEARLY_THE_SAME):
                return place
        return None

    def _judge(self, cited: Citation, place: Place) -> Comparison:
        old = cited.context
        if old is None:
            if outgrew_its_sentence(cited, self._text, place):
                return self._changed(_SENTENCE, place)
        elif not same_lead_in(cited, old, self._text, place):
            changed = self._changed(_LEAD_IN, place)
            return replace(changed, current_text=f"{place.passage.lead_in} {changed.current_text}".strip())
        elif not same_sentence(cited, old, self._text, place):
            return self._changed(_SENTENCE, place)
        elif added := self._added_qualification(cited, old, place):
            both = replace(place, start=min(place.start, added.start), end=max(place.end, added.end))
            return self._changed(_QUALIFIED.format(added.text), both)
        return Comparison("same", UNCHANGED, place.passage, cited.excerpt)

    def _added_qualification(self, cited: Citation, old: Wording, place: Place) -> Sentence | None:
        is_english = self._document.language in ("", "en")
        quoted = old.words[old.sentence_at(cited.start).start : old.sentence_at(cited.end - 1).end]
        for sentence in place.sentences:
            if (sentence.start < place.end and sentence.end > place.start) or sentence.words in old:
                continue
            if self._stood_before(min(place.start, sentence.start), max(place.end, sentence.end)):
                continue
            if not is_english or is_exception(sentence.words):
                return sentence
            if qualifies(sentence.words, quoted) and not is_retouched(sentence.words, old):
                return sentence
        if self._earlier and place.sentences[-1].end < len(self._text.words):
            following = self._text.sentence_at(place.sentences[-1].end)
            is_new = following.words not in self._earlier and not is_retouched(following.words, self._earlier)
            if is_new and is_exception(following.words[:6]):
                return following
        return None

    def _stood_before(self, start: int, end: int) -> bool:
        return self._earlier is not None and self._text.words[start:end] in self._earlier

    def _relocate(self, cited: Citation) -> Comparison:
        def rank(candidate: Candidate) -> float:
            fit = self._current.fit(cited, candidate.place)
            return candidate.likeness + 0.3 * fit.like_paragraph + 0.1 * fit.under_same_headings

        for likeness, place in sorted(self._current.candidates(cited), key=rank, reverse=True):
            if self._stood_before(place.start, place.end):
                continue
            in_place = cited.context and self._current.fit(cited, place).like_paragraph >= _RECOGNISABLE
            if likeness >= (_RECOGNISABLE_IN_PLACE if in_place else _RECOGNISABLE):
                return self._changed(_REWORDED, place)
        return Comparison("removed", " ".join([_REMOVED, *self._document.notices]), None, "")

    def _changed(self, reason: str, place: Place) -> Comparison:
        first, last = self._text.sentence_index(place.start), self._text.sentence_index(place.end - 1)
        text = " ".join(sentence.text for sentence in self._text.sentences[first : last + 1])
        return Comparison("changed", reason, place.passage, text)


def compare_passage(
    excerpt: str, context: str | None, document: Document, *, locator: str | None = None
) -> Comparison:
    return Comparer(document).compare(excerpt, context, locator=locator)

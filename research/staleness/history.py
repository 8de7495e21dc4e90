"""Telling a change in a page from a change in how Proofdesk reads it, or in who is said to speak."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from research.documents import Document
from research.handoff import Source
from research.staleness.comparison import UNCHANGED, Comparer, Comparison


class History:
    """One page as it is, as it was read when it was cited, and as those old bytes are read today."""

    def __init__(
        self,
        current: Document,
        as_cited: Callable[[], Document | None],
        read_again: Callable[[], Document | None],
        *,
        has_same_bytes: bool,
    ) -> None:
        self._current, self._has_same_bytes = current, has_same_bytes
        self._load_cited, self._load_again = as_cited, read_again

    def compare(self, source: Source) -> Comparison:
        same = Comparison("same", UNCHANGED, None, source.excerpt)
        if self._has_same_bytes and (_holds(self._current, source) or _holds(self._cited, source)):
            return same
        found = self._since_cited.compare(source.excerpt, source.context, locator=source.locator)
        if found.state == "same":
            return self._with_speaker(found)
        if self._has_same_bytes:
            # Evidence without anchors was cut by an earlier reader, here on another desk.
            return same if self._cited is None and source.anchor is None and found.passage else found
        return same if _holds(self._cited, source) and self._was_only_read_otherwise(source) else found

    @cached_property
    def _cited(self) -> Document | None:
        return self._load_cited()

    @cached_property
    def _since_cited(self) -> Comparer:
        return Comparer(self._current, earlier=self._current if self._has_same_bytes else self._cited)

    @cached_property
    def _again(self) -> Document | None:
        """None unless it differs from the reading that was cited."""
        again = self._load_again()
        return again if again and self._cited and _texts(again) != _texts(self._cited) else None

    @cached_property
    def _comparers(self) -> tuple[Comparer, Comparer]:
        """From the old reading to the new one of the same bytes, and from that to the page as it is."""
        again = self._again or self._current
        return Comparer(again), Comparer(self._current, earlier=again)

    def _was_only_read_otherwise(self, source: Source) -> bool:
        if self._again is None:
            return False
        if _texts(self._again) == _texts(self._current) and self._again.title == self._current.title:
            return True
        across, onward = self._comparers
        then = across.find(source.excerpt, source.context, source.locator)
        if then.state == "same":
            return onward.compare(source.excerpt, source.context, locator=source.locator).state == "same"
        if then.passage is None:
            return False
        # The excerpt may now be read as parts of several passages, so its neighbours must stand too.
        at = self._again.passages.index(then.passage)
        reach = 0 if len(then.current_text) >= 0.8 * len(source.excerpt) else 2
        return all(
            onward.compare(passage.text, passage.full_text, locator=passage.locator).state == "same"
            for passage in self._again.passages[max(at - reach, 0) : at + reach + 1]
        )

    def _with_speaker(self, found: Comparison) -> Comparison:
        """The words of a recording are not the same evidence once they are somebody else's."""
        now = found.passage
        if now is None or now.anchor.seconds is None or self._cited is None or self._has_same_bytes:
            return found
        was = [
            p.speaker
            for p in self._cited.passages
            if (p.anchor.seconds, p.text) == (now.anchor.seconds, now.text)
        ]
        if was and now.speaker not in was:
            reason = f"The words are unchanged, but the speaker is now given as {now.speaker or 'unknown'}."
            return replace(found, state="changed", reason=reason)
        return found


def _holds(document: Document | None, source: Source) -> bool:
    return document is not None and any(source.excerpt in passage.text for passage in document.passages)


def _texts(document: Document) -> list[tuple[str, str]]:
    return [(passage.lead_in, passage.text) for passage in document.passages]

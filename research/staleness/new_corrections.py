"""The corrections and retractions that a page has gained."""

from collections.abc import Iterator

from research.documents import Document
from research.reading.corrections import is_correction
from research.reading.outline import SEPARATOR
from research.staleness.wording import words_of


def new_corrections(document: Document, earlier: Document | None) -> list[str]:
    known = {words_of(text) for text in _corrections(earlier)} if earlier else set()
    return [text for text in _corrections(document) if words_of(text) not in known]


def _corrections(document: Document) -> Iterator[str]:
    """A journal may say it in the title alone, or in a heading."""
    labels = {document.title: None}
    for passage in document.passages:
        if passage.anchor.row or passage.speaker:
            continue
        steps = passage.locator.split(SEPARATOR)
        labels.update(dict.fromkeys(steps))
        heading = passage.lead_in or steps[-1]
        if is_correction(passage.text, heading):
            yield passage.text
    yield from filter(is_correction, labels)

"""Finding a place for each supplied document, as none is discarded on a guess.

The reporter chose these documents for these subjects. So where a document does not say that it is a
subject's, what the others leave over is taken to be the answer, and is shown as a guess.
"""

from collections import Counter
from collections.abc import Callable

from common.english.names import labelled_with, times_named
from research.documents import Document
from research.sources.kinds import FILING, addresses_reader, speaks_for_itself
from research.workspace.state import Label, Page, Workspace

_SHORT = 2_000
"""In a document of fewer characters, one mention is not in passing."""


def apply_label(page: Page, label: Label, subjects: list[str]) -> None:
    """What the reporter says of a document overrules every guess."""
    page.source_type = label.kind or page.source_type
    if not label.owner:
        return
    owners = [s for s in subjects if labelled_with(label.owner, s) or labelled_with(s, label.owner)]
    exact = [s for s in owners if s.casefold() == label.owner.casefold()]
    page.owners, page.publisher, page.guessed = exact or owners[:1], label.owner, False
    page.main_subject = page.supplied_for = ""
    if owners:
        page.about = []
    else:
        page.party = label.owner


def place_supplied(ws: Workspace, document: Callable[[Page], Document]) -> None:
    loose = [
        page
        for page in ws.usable_pages()
        if page.supplied and not (page.owners or page.supplied_for or ws.label_of(page.url).owner)
    ]
    if not ws.subjects or not loose:
        return
    by_author: dict[str, list[Page]] = {}
    for page in loose:
        if (
            speaks_for_itself(page.source_type)
            or page.source_type == FILING
            or (page.party and addresses_reader(document(page)))
        ):
            by_author.setdefault(page.party.casefold() or page.id, []).append(page)
        elif len(ws.subjects) == 1:
            take_for(page, ws.subjects[0])
    left_over = [pages for pages in by_author.values() if not _named_owner(ws, pages, document)]
    orphans = [s for s in ws.subjects if not any(s in page.owners for page in ws.usable_pages())]
    if len(left_over) == 1 and len(orphans) == 1:
        _guess(ws, left_over[0], orphans[0])
    elif len(ws.subjects) == 1:
        for page in (page for pages in left_over for page in pages if not page.party):
            take_for(page, ws.subjects[0])


def take_for(page: Page, subject: str) -> None:
    page.about = list(dict.fromkeys([*page.about, subject]))
    page.main_subject = page.supplied_for = subject


def _named_owner(ws: Workspace, pages: list[Page], document: Callable[[Page], Document]) -> bool:
    """One organisation's documents are a subject's if they dwell on that subject alone, as on a product."""
    counts: Counter[str] = Counter()
    for page in pages:
        text = " ".join(passage.full_text for passage in document(page).passages)
        for subject in ws.subjects:
            counts[subject] += times_named(text, subject) * (2 if len(text) < _SHORT else 1)
    named = [subject for subject, count in counts.items() if count > 1]
    if len(named) != 1 or (pages[0].party and named[0] not in _without_documents(ws)):
        return False
    _guess(ws, pages, named[0])
    return True


def _without_documents(ws: Workspace) -> list[str]:
    owned = {subject for page in ws.usable_pages() if not page.guessed for subject in page.owners}
    taken = {subject for page in ws.usable_pages() if page.guessed and page.party for subject in page.owners}
    return [subject for subject in ws.subjects if subject not in owned | taken]


def _guess(ws: Workspace, pages: list[Page], subject: str) -> None:
    for page in pages:
        page.owners, page.about, page.main_subject, page.guessed = [subject], [], "", True
        ws.notify(
            f"{page.name} was taken to speak for {subject}. If it does not, correct it under Documents."
        )

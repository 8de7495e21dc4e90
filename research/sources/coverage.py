"""How much of each document research read, so that no silence rests on a part that it did not."""

from common.urls import file_name, is_web, page_key
from research.handoff import Coverage
from research.workspace.state import Page, Rejection, Workspace

_WITHHELD = "confidential:document"


def coverage_of(ws: Workspace) -> list[Coverage]:
    """Every supplied document, and every page in use. A lead that came to nothing is only a rejection."""
    supplied = {page_key(url) for url in ws.supplied}
    pages = {page_key(page.url): page for page in ws.pages}
    tried = pages.keys() | {page_key(rejection.url) for rejection in ws.rejections}
    return [
        *(_waiting(url, ws.label_of(url).confidential) for url in ws.supplied if page_key(url) not in tried),
        *(_read(page) for page in ws.usable_pages()),
        *(
            _set_aside(rejection, pages.get(page_key(rejection.url)))
            for rejection in ws.standing_rejections()
            if page_key(rejection.url) in supplied
        ),
    ]


def _waiting(url: str, confidential: bool) -> Coverage:
    name = "a confidential document" if confidential else url if is_web(url) else file_name(url)
    detail = "It was added after research, which has not read it."
    return Coverage(
        url=_WITHHELD if confidential else url,
        title=name,
        read="none",
        detail=detail,
        confidential=confidential,
    )


def _read(page: Page) -> Coverage:
    detail = "Part of it could not be read." if page.confidential else " ".join(page.unread)
    return Coverage(
        url=_WITHHELD if page.confidential else page.url,
        title=page.name,
        read="part" if page.unread else "whole",
        detail=detail if page.unread else None,
        confidential=page.confidential,
    )


def _set_aside(rejection: Rejection, page: Page | None) -> Coverage:
    """A copy of a document that was read hides nothing."""
    is_copy = rejection.code == "duplicate"
    if rejection.confidential:
        name = page.name if page else "a confidential document"
        detail = "It repeats another document." if is_copy else "It could not be used."
        return Coverage(
            url=_WITHHELD, title=name, read="whole" if is_copy else "none", detail=detail, confidential=True
        )
    name = page.name if page else rejection.url if is_web(rejection.url) else file_name(rejection.url)
    return Coverage(
        url=rejection.url, title=name, read="whole" if is_copy else "none", detail=rejection.reason
    )

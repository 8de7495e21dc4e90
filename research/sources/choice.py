"""Reasons to pass over a document that was read: a copy, an old version, or somebody else's."""

from collections.abc import Callable

from common.english.names import without_names
from common.english.tokens import content_words, runs_of
from research.documents import Document
from research.sources.kinds import ENCYCLOPEDIA, speaks_for_itself
from research.workspace.state import Page

Runs = set[tuple[str, ...]]

RUN_LENGTH = 5

_REVISED = 0.4


def fingerprint(document: Document) -> Runs:
    return runs_of(" ".join(passage.text for passage in document.passages), RUN_LENGTH)


def reason_to_reject(
    page: Page, others: list[Page], subjects: list[str], runs: Callable[[Page], Runs]
) -> tuple[str, str] | None:
    """`others` are the documents still in use, earliest read first.

    A supplied file is set aside only if the very same bytes were supplied before.
    """
    if subjects and not (page.supplied or page.owners or page.about):
        if speaks_for_itself(page.source_type):
            whose = f"{page.party}’s own" if page.party else "another organisation’s"
            return "off_topic", f"Off topic: this is {whose} {page.source_type}, and speaks for no subject."
        return "off_topic", "Off topic: it names none of the subjects."
    for other in others:
        if other.confidential and not page.confidential:
            continue
        if _is_copy(page, other, runs):
            return "duplicate", f"Duplicate: it repeats the text of {_cited(other)}, which is counted once."
    return None


def newer_version(page: Page, others: list[Page], runs: Callable[[Page], Runs]) -> Page | None:
    """Only standing rules are replaced by later ones. Each month's minutes tell of their own month."""
    if not (page.published and page.owners and speaks_for_itself(page.source_type)):
        return None
    for other in others:
        if other.confidential or not other.published or other.published <= page.published:
            continue
        if (page.owners, page.source_type) == (other.owners, other.source_type) and (
            _title(page) == _title(other) != set() or _share(runs(page), runs(other)) > _REVISED
        ):
            return other
    return None


def outdated_reason(page: Page, newer: Page) -> str:
    return (
        f"Outdated: this version is dated {page.published}, and {_cited(newer)} is dated {newer.published}."
    )


def standing(page: Page, subject: str) -> float:
    """How far to favour a document's passages over equally relevant ones, from -1 to 0."""
    if page.superseded or page.source_type == ENCYCLOPEDIA:
        return -1
    return 0 if not subject or subject in page.owners else -0.5


def _is_copy(page: Page, other: Page, runs: Callable[[Page], Runs]) -> bool:
    if page.owners != other.owners or not set(page.about) <= set(other.about):
        return False
    if page.supplied or page.snapshot_hash == other.snapshot_hash:
        return page.snapshot_hash == other.snapshot_hash
    # Whatever differs may be the story, so a copy is a page that adds nothing at all.
    return bool(runs(page)) and runs(page) <= runs(other)


def _share(these: Runs, those: Runs) -> float:
    return len(these & those) / len(these) if these else 0


def _title(page: Page) -> set[str]:
    return {word for word in content_words(without_names(page.title, page.owners)) if not word.isdigit()}


def _cited(page: Page) -> str:
    return page.name if page.confidential else page.url

"""Saving a whole text, typed on the desk or sent as a new version of an article, as a patch."""

from dataclasses import dataclass

from django.contrib.auth.models import User

from common import jobs
from common.errors import ProofdeskError
from editorial import payloads
from editorial.access import Right, display_name
from editorial.models import Piece, Revision
from editorial.revisions import Overtaken, add_revision, changing, require_alive
from research.models import Assignment
from writing.draft import Draft
from writing.importing import Paragraph
from writing.merging import CannotMerge, Merged, merge
from writing.patches import changes
from writing.whole_text import as_text, rewritten

NEW_VERSION = "A new version of the article"


@dataclass(frozen=True)
class Saved:
    changed: int
    """The sentences that were added, reworded, moved or cut."""
    clashes: int = 0
    """Those that someone else had reworded too. Theirs stand, and the new wording is on offer."""
    restored: int = 0
    """Those that someone else had cut, and that come back reworded."""


def save_whole_text(piece: Piece, paragraphs: list[Paragraph], *, seen: int, by: User | None) -> Saved:
    """`seen` is the revision that the text began as. What others have changed since is kept."""
    with changing(piece, by, Right.WORK) as (piece, revision):
        require_alive(piece)
        base = piece.revisions.filter(number=seen).first()
        if base is None:
            raise ProofdeskError(f"The piece has no revision {seen}.")
        mine = rewritten(base.draft, paragraphs, revision.draft.next_id)
        merged = _merged(base, mine, revision, by)
        return _save(piece, revision, merged, "Edited the whole text", by)


def save_new_version(
    piece: Piece, paragraphs: list[Paragraph], *, replace: bool = False, by: User | None
) -> Saved:
    """The desk's changes since the last version are kept, unless the file is to `replace` them."""
    with changing(piece, by, Right.WORK) as (piece, revision):
        require_alive(piece)
        if piece.assignment.mode != Assignment.Mode.CHECK:
            raise ProofdeskError("Only an article that was filed to be checked takes a new version.")
        base = revision if replace else _origin(piece, paragraphs)
        mine = rewritten(base.draft, paragraphs, revision.draft.next_id)
        merged = _merged(base, mine, revision, by)
        if as_text(merged.draft) in (as_text(mine), as_text(revision.draft)) and not merged.clashes:
            return _save(piece, revision, merged, NEW_VERSION, by)
        # The file as it was sent is kept too, since the next version will have been made from it.
        add_revision(piece, mine, NEW_VERSION, by=by)
        return _save(piece, revision, merged, "Kept the desk’s changes to the earlier version", by)


def _origin(piece: Piece, paragraphs: list[Paragraph]) -> Revision:
    """The revision that a file was made from: the last version sent, or a later one that was exported."""
    sent = piece.revisions.filter(cause=NEW_VERSION).order_by("number").last()
    text = "\n".join(" ".join(words.split()) for _, words in paragraphs)

    def likeness(revision: Revision) -> int:
        return sum(1 if sentence.text in text else -1 for sentence in revision.draft.sentences)

    return max(
        piece.revisions.filter(number__gte=sent.number if sent else 1).order_by("number"), key=likeness
    )


def _merged(base: Revision, mine: Draft, current: Revision, by: User | None) -> Merged:
    if base.pk == current.pk:
        return Merged(mine, [], [])
    reason = f"{display_name(by)} changed this sentence too, working from revision {base.number}."
    try:
        return merge(base.draft, mine, current.draft, reason)
    except CannotMerge as error:
        origin = f"Your text began as revision {base.number}"
        raise Overtaken(f"{origin}, and cannot be joined to revision {current.number}. {error}") from None


def _save(piece: Piece, before: Revision, merged: Merged, cause: str, by: User | None) -> Saved:
    changed = changes(before.draft, merged.draft)
    if merged.draft.sentences == before.draft.sentences and merged.draft.offers == before.draft.offers:
        if piece.current != before:
            add_revision(piece, merged.draft, cause, by=by)
        return Saved(0)
    add_revision(piece, merged.draft, cause, by=by)
    reworded = [change.id for change in changed if change.kind in ("added", "changed")]
    if reworded and piece.assignment.mode == Assignment.Mode.CHECK:
        jobs.enqueue(
            "rematch", jobs.RESEARCH, piece.assignment_id, piece.pk, payloads.Rematch(sentence_ids=reworded)
        )
    return Saved(max(len(changed), not merged.clashes), len(merged.clashes), len(merged.restored))

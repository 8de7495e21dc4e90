"""What every change to the record of fairness shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from common.errors import ProofdeskError
from editorial.access import Right, actor_name
from editorial.fairness.standing import legal_of
from editorial.filing.orders import MAX_ITEM, check_text
from editorial.models import Piece, Revision
from editorial.publishing.notifications import notify
from editorial.review.status import review_of
from editorial.revisions import add_revision, changing, fresh_piece, note_event, require_alive, save_piece

_CLOCKS_DIFFER = timedelta(minutes=5)
_EARLIEST_YEAR = 1950


@contextmanager
def recording(piece: Piece, by: User, right: Right = Right.WORK) -> Iterator[tuple[Piece, Revision]]:
    """As `changing`. Afterwards no piece of the assignment stays approved if the new record is against it."""
    with changing(piece, by, right) as (piece, revision):
        require_alive(piece)
        siblings = piece.assignment.pieces.exclude(pk=piece.pk).exclude(current=None)
        pieces = [piece, *map(fresh_piece, siblings.values_list("pk", flat=True))]
        before = [_against(each) for each in pieces]
        yield piece, revision
        for each, was in zip(pieces, before, strict=True):
            each = each if each is piece else fresh_piece(each.pk)
            if _against(each) - was:
                reopen(each, "the record of fairness changed", by)
            if each is not piece:
                save_piece(each)


def reopen(piece: Piece, because: str, by: User) -> None:
    """A revision is approved once, so the same words become a new one."""
    if piece.state == Piece.State.APPROVED and piece.current:
        revision = add_revision(piece, piece.current.draft, f"Reopened, as {because}", by=by)
        piece.state = Piece.State.CORRECTION
        note_event("piece.reopened", piece, actor_name(by), handoff=revision.handoff_version.number)
        notify(piece, "stale")


def line(what: str, text: str, *, required: bool = False) -> str:
    text = " ".join(check_text(what, text, MAX_ITEM).split())
    if required and not text:
        raise ProofdeskError(f"{what} is missing.")
    return text


def in_the_past(what: str, at: datetime) -> datetime:
    at = zoned(what, at)
    if at > timezone.now() + _CLOCKS_DIFFER:
        raise ProofdeskError(f"{what} is in the future. Record it once it has happened.")
    return at


def zoned(what: str, at: datetime) -> datetime:
    """A time with no zone is the newsroom's."""
    if not _EARLIEST_YEAR <= at.year <= timezone.now().year + 1:
        raise ProofdeskError(f"{what} is in the year {at.year}. Check the date.")
    return at if timezone.is_aware(at) else timezone.make_aware(at)


def _against(piece: Piece) -> set[str]:
    if piece.state != Piece.State.APPROVED or piece.current is None:
        return set()
    keys = {finding.key for finding in review_of(piece, piece.current).findings}
    return keys | {legal_of(piece, piece.current).obstacle} - {""}

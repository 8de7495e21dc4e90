"""Which words each editor has seen, so that nobody approves what others wrote meanwhile."""

from dataclasses import dataclass
from itertools import pairwise

from django.contrib.auth.models import User
from django.urls import reverse

from editorial import payloads
from editorial.models import Approval, Piece, Reading, Revision
from writing.patches import changes


@dataclass(frozen=True)
class Unread:
    revision: Revision
    since: int
    sentences: int
    by: list[User | None]

    def get_absolute_url(self) -> str:
        page = reverse("revision", args=[self.revision.piece_id, self.revision.number])
        return f"{page}?since={self.since}"


def last_read(piece: Piece, revision: Revision, user: User) -> int:
    """A first visit counts from the last approval or, if there is none, from the revision that it shows."""
    if number := piece.readings.filter(by=user).values_list("number", flat=True).first():
        return number
    approved = Approval.objects.filter(revision__piece=piece).values_list("revision__number", flat=True)
    number = approved.order_by("pk").last() or revision.number
    Reading.objects.bulk_create([Reading(piece=piece, by=user, number=number)], ignore_conflicts=True)
    return number


def mark_read(piece: Piece, user: User, *, since: int, number: int) -> None:
    """The person was shown what changed between these two revisions."""
    piece.readings.filter(by=user, number__gte=since, number__lt=number).update(number=number)


def unread_changes(piece: Piece, revision: Revision, user: User) -> Unread | None:
    since = last_read(piece, revision, user)
    if since >= revision.number:
        return None
    steps = list(
        piece.revisions.filter(number__range=(since, revision.number))
        .select_related("by", "job")
        .defer("draft_json")
        .order_by("number")
    )
    asked_for = set(piece.referrals.filter(by=user).values_list("pk", flat=True))

    def is_theirs(step: Revision) -> bool:
        """What research sent back at their request is on their review screen, before and after."""
        return step.by == user or bool(step.job and payloads.Referred.of(step.job).referral in asked_for)

    touched = {
        change.id: step.by
        for before, step in pairwise(steps)
        if not is_theirs(step)
        for change in changes(before.draft, step.draft)
    }
    by = (
        [touched[c.id] for c in changes(steps[0].draft, revision.draft) if c.id in touched] if touched else []
    )
    return Unread(revision, since, len(by), list(dict.fromkeys(by))) if by else None

"""What background work has to tell a person about a piece, for as long as it holds."""

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils import timezone

from editorial.access import Right, allowed
from editorial.models import Notice, Piece

Topic = Notice.Topic


def tell(piece: Piece, topic: Topic, text: str, *, to: User | None = None) -> None:
    """With no `to`, everybody is told. It replaces what they were last told on the topic."""
    piece.notices.filter(topic=topic, to=to).delete()
    if text:
        piece.notices.create(topic=topic, to=to, text=text)
        Piece.objects.filter(pk=piece.pk).update(updated_at=timezone.now())


def notices_for(piece: Piece, user: User | None) -> list[Notice]:
    return list(piece.notices.filter(Q(to=None) | Q(to=user)).order_by("pk"))


def withdraw_overtaken(piece: Piece, by: User | None) -> None:
    """A person has acted on the piece. Only a colleague's unread answer from the writer still holds."""
    for notice in piece.notices.all():
        if notice.topic != Topic.WRITER or notice.to_id in (None, by and by.pk):
            notice.delete()


def dismiss(piece: Piece, key: int, *, by: User) -> None:
    """A notice to everybody is dismissed only by somebody who works on the piece."""
    theirs = Q(to=by) | Q(to=None) if allowed(by, Right.WORK, piece.assignment) else Q(to=by)
    piece.notices.filter(theirs, pk=key).delete()

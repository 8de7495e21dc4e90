"""A second WordPress draft, for a piece whose post was changed or published there."""

from django.contrib.auth.models import User
from django.db.models import F, QuerySet

from common.errors import ProofdeskError
from editorial.access import Right, actor_name
from editorial.actions.approval import send_to_wordpress
from editorial.models import Piece
from editorial.publishing.models import WordPressPost
from editorial.publishing.wordpress import site_address, wordpress_is_set
from editorial.revisions import changing, note_event


def posts_left_alone(piece: Piece) -> QuerySet[WordPressPost]:
    if not wordpress_is_set():
        return WordPressPost.objects.none()
    return piece.wordpress_posts.filter(site=site_address(), left_alone=True)


def send_new_draft(piece: Piece, *, by: User) -> None:
    with changing(piece, by, Right.EDIT) as (piece, _):
        fresh = {"post_id": None, "written": "", "attempted": "", "left_alone": False}
        if not posts_left_alone(piece).update(copy=F("copy") + 1, **fresh):
            raise ProofdeskError("A new draft is made only after a sending has had to leave the post alone.")
        note_event("wordpress.new_draft", piece, actor_name(by))
        send_to_wordpress(piece, by=by)

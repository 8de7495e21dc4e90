"""The stage that sends an approved piece to WordPress."""

import hashlib

from django.conf import settings

from common.errors import ProofdeskError
from common.jobs import Store
from common.models import Job
from editorial.models import Piece
from editorial.publishing.wordpress import send_draft
from editorial.revisions import fresh_piece, lock, note_event
from writing.exports import html_fragment


def post_to_wordpress(job: Job) -> Store:
    piece = fresh_piece(job.piece_id)
    revision = piece.current
    if revision is None or piece.state != Piece.State.APPROVED:
        raise ProofdeskError("The piece was not sent to WordPress, because it is no longer approved.")
    # The same on every try and after a restore, and different on another desk that posts to the same site.
    identity = f"{piece.pk} {piece.created_at:%Y%m%d%H%M%S}"
    post = send_draft(
        title=piece.title,
        html=html_fragment(revision.draft, revision.handoff_version.handoff, "footnotes"),
        marker="proofdesk-" + hashlib.sha256(identity.encode()).hexdigest()[:16],
        post_id=piece.wordpress_id,
    )

    def store() -> None:
        lock(piece.assignment_id)
        link = post.link if post.link.startswith(("http://", "https://")) else settings.WORDPRESS_URL
        Piece.objects.filter(pk=piece.pk).update(wordpress_id=post.id, wordpress_link=link)
        note_event("wordpress.sent", piece, post=post.id, revision=revision.number)

    return store

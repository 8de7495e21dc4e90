"""The stage that sends an approved piece to WordPress."""

import hashlib

from django.conf import settings

from common.errors import ProofdeskError
from common.jobs import Interrupted, Store
from common.models import Job
from editorial.models import Piece
from editorial.publishing.models import Trouble, WordPressPost
from editorial.publishing.releases import draft_for_export, require_released
from editorial.publishing.wordpress import LeftAlone, send_draft, site_address
from editorial.revisions import fresh_piece, lock, note_event
from writing.exports import html_fragment


def post_to_wordpress(job: Job) -> Store:
    piece = fresh_piece(job.piece_id)
    revision = piece.current
    if revision is None or piece.state != Piece.State.APPROVED:
        raise ProofdeskError("The piece was not sent to WordPress, because it is no longer approved.")
    require_released(piece, revision)
    known, _ = WordPressPost.objects.get_or_create(piece=piece, site=site_address())
    row = WordPressPost.objects.filter(pk=known.pk, copy=known.copy)
    # The same on every try and after a restore, and different on another desk that posts to the same site.
    identity = f"{piece.pk} {piece.created_at:%Y%m%d%H%M%S}" + (f" {known.copy}" if known.copy else "")
    html = html_fragment(draft_for_export(piece, revision), revision.handoff_version.handoff, "footnotes")
    try:
        post = send_draft(
            title=piece.title,
            html=html,
            marker="proofdesk-" + hashlib.sha256(identity.encode()).hexdigest()[:16],
            post_id=known.post_id,
            ours={known.written, known.attempted},
            before_writing=lambda found, sent: row.update(written=found, attempted=sent),
        )
    except LeftAlone as refusal:
        Trouble.note(Trouble.Service.WORDPRESS, "")
        raise Interrupted(refusal, lambda: row.update(left_alone=True)) from None
    except ProofdeskError as error:
        Trouble.note(Trouble.Service.WORDPRESS, str(error))
        raise

    def store() -> None:
        lock(piece.assignment_id)
        row.update(post_id=post.id, written=post.fingerprint, attempted="", left_alone=False)
        Trouble.note(Trouble.Service.WORDPRESS, "")
        link = post.link or settings.WORDPRESS_URL
        Piece.objects.filter(pk=piece.pk).update(wordpress_id=post.id, wordpress_link=link)
        note_event("wordpress.sent", piece, post=post.id, revision=revision.number)

    return store

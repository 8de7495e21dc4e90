"""What happened to a sentence while somebody was typing about it."""

from datetime import datetime

from editorial.access import display_name
from editorial.models import Piece
from editorial.review.timeline import timeline_of


def news_of(piece: Piece, sentence_id: str, after: datetime) -> list[str]:
    """With no `sentence_id`, of the whole piece."""
    news = [
        f"{display_name(entry.by)}: {entry.what.lower()}" + (f", “{entry.note}”" if entry.note else ".")
        for entry in timeline_of(piece, after)
        if not sentence_id or (sentence_id in entry.sentence_ids and not entry.result)
    ]
    made = piece.revisions.filter(created_at__gt=after).select_related("by").defer("draft_json")
    revisions = {revision.number: revision for revision in made.order_by("number")}
    if not sentence_id:
        return news + [
            f"{display_name(r.by)} made revision {r.number}: {r.cause}." for r in revisions.values()
        ]
    wordings = list(piece.wordings.filter(sentence_id=sentence_id).order_by("pk"))
    then = next((wording for wording in wordings if wording.until in revisions), None)
    if then and (now := wordings[-1]).until:
        news.append(f"{display_name(revisions[now.until].by)} cut this sentence.")
    elif then and now.text != then.text:
        changed = next(w for w in wordings if w.since in revisions and w.text == now.text)
        who = display_name(revisions[changed.since].by)
        news.append(f"{who} changed this sentence. It now reads: “{now.text}”")
    elif then:
        news.append("The evidence behind this sentence has changed.")
    return news

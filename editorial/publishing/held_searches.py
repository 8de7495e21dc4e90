"""In an assignment with a confidential source, a query made from the draft, a note or a claim may give the
source away, however it is worded. It waits here until a person has read it."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from common.errors import ProofdeskError
from editorial.access import Right, actor_name
from editorial.actions.referrals import refer
from editorial.models import Piece, Referral
from editorial.publishing.models import HeldSearch
from editorial.revisions import changing, note_event
from research.models import Assignment

MAX_QUERY = 399


def hold(assignment: Assignment, referral_id: int | None, query: str) -> None:
    """A stage may run twice, so a query that already waits is not added again."""
    if not waiting(assignment).filter(query=query).exists():
        assignment.held_searches.create(
            query=query, origin=Referral.objects.filter(pk=referral_id or 0).first()
        )


def waiting(assignment: Assignment) -> QuerySet[HeldSearch]:
    return assignment.held_searches.filter(state=HeldSearch.State.WAITING).order_by("pk")


def cleared_query(referral_id: int | None) -> str:
    """The words that a person let go out for this referral, if they did."""
    sent = HeldSearch.objects.filter(sent_as=referral_id or 0).first()
    return sent.query if sent else ""


def send_search(piece: Piece, search_id: int, query: str, *, by: User) -> None:
    """`query` is what the person saw, or their rewording of it. It is all that leaves."""
    query = " ".join(query.replace("\0", " ").split())
    with changing(piece, by, Right.WORK) as (piece, revision):
        held = _still_waiting(piece, search_id)
        if not 0 < len(query) <= MAX_QUERY:
            raise ProofdeskError(f"A search takes between 1 and {MAX_QUERY} characters.")
        origin = held.origin if held.origin and held.origin.piece_id == piece.pk else None
        # Only a question's own sentence waits for the answer. Other finds go to the evidence.
        asked = origin.sentence_ids if origin and origin.kind == Referral.Kind.QUESTION else []
        unchanged = [key for key in asked if origin and origin.before == origin.after]
        held.sent_as = refer(
            piece, revision, Referral.Kind.QUESTION, sentence_ids=unchanged, question=query, by=by
        )
        held.query, held.state = query, HeldSearch.State.SENT
        held.save()
        note_event("search.cleared", piece, actor_name(by), search=held.pk)


def discard_search(piece: Piece, search_id: int, *, by: User) -> None:
    with changing(piece, by, Right.WORK) as (piece, _):
        held = _still_waiting(piece, search_id)
        held.state = HeldSearch.State.DISCARDED
        held.save()
        note_event("search.discarded", piece, actor_name(by), search=held.pk)


def _still_waiting(piece: Piece, search_id: int) -> HeldSearch:
    if (held := waiting(piece.assignment).filter(pk=search_id).first()) is None:
        raise ProofdeskError("That search has already been sent or discarded.")
    return held

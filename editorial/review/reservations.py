"""What an editor should know of a draft even when it has no finding."""

from editorial.models import Piece, Revision
from research.handoff import Coverage
from research.models import Assignment

_THIN = 1 / 3
"""Of the length that was asked for."""


def not_read_whole(revision: Revision) -> list[Coverage]:
    return [document for document in revision.handoff_version.handoff.coverage if document.read != "whole"]


def thinness(piece: Piece, revision: Revision) -> str:
    """Why the draft is too slight to pass without a word, or nothing."""
    draft, known = revision.draft, revision.handoff_version.handoff.claims_by_id()
    sourced = [s for s in draft.sentences if s.role in ("body", "cell") and known.keys() & set(s.claim_ids)]
    if not sourced:
        return "No sentence of this draft rests on a source."
    words = sum(len(sentence.text.split()) for sentence in sourced)
    if piece.assignment.mode != Assignment.Mode.CHECK and words < piece.brief.words * _THIN:
        return (
            f"The draft is thin: {words:,} words rest on sources, and {piece.brief.words:,} were asked for."
        )
    return ""

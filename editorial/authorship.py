"""Which of a draft's sentences a person wrote. The revisions tell, so nothing else records it."""

from editorial.models import Decision, Piece, Revision
from writing.feedback import Feedback

Action = Decision.Action
_WORDED_BY_CODE = (Action.BOTH, Action.CHOOSE, Action.GAP, Action.CUT, Action.UNDO)
ARTICLE = "The reporter’s draft"


def persons_sentences(piece: Piece) -> set[str]:
    """The ids of the current sentences whose words first appeared in a revision that a person typed."""
    decided = set(piece.decisions.filter(action__in=_WORDED_BY_CODE).values_list("result", flat=True))
    is_persons: dict[tuple[str, str], bool] = {}
    previous: dict[str, bool] = {}
    for revision in piece.revisions.select_related("job").order_by("number"):
        typed = revision.pk not in decided and _is_typed(revision)
        dictated = Feedback(revision.cause).quotations if revision.job and revision.by_id else []
        for sentence in revision.draft.sentences:
            given = any(words in sentence.text for words in dictated)
            # A decision may trim a person's sentence, which stays theirs.
            inherited = (
                revision.pk in decided and bool(sentence.claim_ids) and previous.get(sentence.id, False)
            )
            is_persons.setdefault((sentence.id, sentence.text), typed or given or inherited)
        previous = {s.id: is_persons[s.id, s.text] for s in revision.draft.sentences}
    return {key for key, theirs in previous.items() if theirs}


def _is_typed(revision: Revision) -> bool:
    return revision.job is None or revision.cause == ARTICLE

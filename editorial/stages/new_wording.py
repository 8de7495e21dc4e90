"""Finds the passages for the sentences that a new version of a checked article adds or rewords."""

from common.jobs import Store
from common.models import Job
from editorial import payloads
from editorial.models import Piece
from editorial.revisions import add_revision, fresh_piece, save_piece
from editorial.stages.equipment import kit_for
from editorial.stages.evidence import follow_evidence, hand_over, to_amend
from research import engine
from writing.checks import statements

CAUSE = "Found passages for the new wording"


def match_new_wording(job: Job) -> Store:
    piece = fresh_piece(job.piece_id)
    assignment, asked = piece.assignment, payloads.Rematch.of(job).sentence_ids
    base = assignment.latest_workspace()
    if base is None or piece.current is None:
        return lambda: None
    read = zip(
        piece.current.draft.sentences, statements(piece.current.draft, base.workspace.subjects), strict=True
    )
    wanted = [(sentence, statement) for sentence, statement in read if sentence.id in asked]
    workspace, found = engine.evidence_for(
        to_amend(assignment, base), [statement for _, statement in wanted], kit_for(job, assignment)
    )
    matches = {(s.id, s.text): claim_ids for (s, _), claim_ids in zip(wanted, found, strict=True)}

    def store() -> None:
        version = hand_over(assignment, workspace, base, CAUSE, job)
        current = fresh_piece(piece.pk)
        if current.current and current.state not in (Piece.State.SPIKED, Piece.State.APPROVED):
            draft = current.current.draft
            cited = [
                s.model_copy(
                    update={"claim_ids": list(dict.fromkeys(s.claim_ids + matches.get((s.id, s.text), [])))}
                )
                for s in draft.sentences
            ]
            if cited != draft.sentences:
                add_revision(
                    current,
                    draft.model_copy(update={"sentences": cited}),
                    CAUSE,
                    job=job,
                    handoff_version=version,
                )
                save_piece(current)
        follow_evidence(assignment)

    return store

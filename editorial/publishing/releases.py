"""Sentences that rest on a confidential source stay on the desk until an editor releases each.

Exact words can identify whoever leaked a document, so a release covers one wording and no other.
"""

import hashlib
from dataclasses import dataclass

from django.contrib.auth.models import User

from common.english.tokens import runs_of
from common.errors import ProofdeskError
from editorial.access import Right, actor_name
from editorial.fairness.standing import Fairness, exposing_sentences
from editorial.models import Piece, Revision
from editorial.publishing.models import Release
from editorial.revisions import changing, note_event, require_unchanged
from research.models import Assignment
from writing.draft import Draft, Sentence
from writing.exports.withholding import UNRELEASED

_RUN_LENGTH = 5

Runs = set[tuple[str, ...]]


@dataclass(frozen=True)
class Sensitive:
    sentence: Sentence
    reason: str
    release: Release | None


def sensitive_sentences(piece: Piece, revision: Revision) -> list[Sensitive]:
    if not piece.assignment.confidential:
        return []
    secret = revision.handoff_version.handoff.confidential_claim_ids()
    once_secret, runs = _once_cited_secrets(piece, revision), _secret_runs(piece.assignment, revision)
    exposing = exposing_sentences(piece, revision)
    latest = {(row.sentence_id, row.text): row for row in piece.releases.select_related("by").order_by("pk")}

    def reason(sentence: Sentence) -> str:
        if not runs.isdisjoint(runs_of(sentence.text, _RUN_LENGTH)):
            return "Repeats a confidential document’s words."
        if secret.intersection(sentence.claim_ids):
            return "Rests on a confidential source."
        if sentence.id in exposing:
            return "May rest on something that was not said on the record."
        if sentence.id in once_secret:
            return "Rested on a confidential source in an earlier revision."
        if piece.assignment.mode == Assignment.Mode.CHECK and not sentence.claim_ids:
            return "Matches no source, so it may come from a confidential one."
        return ""

    found = []
    for sentence in revision.draft.sentences:
        if why := reason(sentence):
            row = latest.get((sentence.id, sentence.text))
            found.append(Sensitive(sentence, why, row if row and row.granted else None))
    return found


def unreleased(piece: Piece, revision: Revision) -> list[Sentence]:
    return [entry.sentence for entry in sensitive_sentences(piece, revision) if entry.release is None]


def unmarked(piece: Piece, revision: Revision) -> list[Sentence]:
    """Unreleased sentences whose citations do not show it. Prompts leave out only those whose do."""
    secret = revision.handoff_version.handoff.confidential_claim_ids()
    return [sentence for sentence in unreleased(piece, revision) if secret.isdisjoint(sentence.claim_ids)]


def draft_for_export(piece: Piece, revision: Revision) -> Draft:
    """The draft with a mark in the place of each sentence that may not leave."""
    held = {sentence.id for sentence in unreleased(piece, revision)}
    fairness = Fairness(piece, revision)

    def leaving(sentence: Sentence) -> Sentence:
        if sentence.id in held:
            return sentence.model_copy(update={"text": UNRELEASED, "question": ""})
        # No document says that somebody did not answer us, so none is credited with it.
        return (
            sentence.model_copy(update={"claim_ids": []})
            if fairness.rests_on_requests(sentence)
            else sentence
        )

    return revision.draft.model_copy(update={"sentences": list(map(leaving, revision.draft.sentences))})


def require_released(piece: Piece, revision: Revision) -> None:
    if held := unreleased(piece, revision):
        raise ProofdeskError(
            "Nothing was sent. An editor must first release each sentence that rests on a confidential "
            f"source ({', '.join(sentence.id for sentence in held)})."
        )


def set_released(piece: Piece, sentence_id: str, granted: bool, *, seen: int, by: User) -> None:
    with changing(piece, by, Right.EDIT) as (piece, revision):
        require_unchanged(revision, seen, [sentence_id])
        entry = next((e for e in sensitive_sentences(piece, revision) if e.sentence.id == sentence_id), None)
        if entry is None:
            raise ProofdeskError("That is not a sentence that rests on a confidential source.")
        if granted == bool(entry.release):
            return
        text = entry.sentence.text
        row = piece.releases.create(sentence_id=sentence_id, text=text, granted=granted, by=by)
        note_event(
            "sentence.released" if granted else "sentence.withheld",
            piece,
            actor_name(by),
            release=row.pk,
            sentence=sentence_id,
            revision=revision.number,
            sha256=hashlib.sha256(text.encode(errors="replace")).hexdigest(),
        )


def _once_cited_secrets(piece: Piece, revision: Revision) -> set[str]:
    """A sentence keeps its id through edits, so dropping its citation does not set it free."""
    secrets: dict[int, set[str]] = {}
    ids = set()
    for earlier in piece.revisions.filter(number__lt=revision.number):
        if earlier.handoff_version_id not in secrets:
            secrets[earlier.handoff_version_id] = earlier.handoff_version.handoff.confidential_claim_ids()
        secret = secrets[earlier.handoff_version_id]
        ids |= {
            sentence.id for sentence in earlier.draft.sentences if secret.intersection(sentence.claim_ids)
        }
    return ids


def _secret_runs(assignment: Assignment, revision: Revision) -> Runs:
    """Runs of words that the confidential documents have, and neither the brief nor a public passage."""
    sources = revision.handoff_version.handoff.sources
    texts = [source.context or source.excerpt for source in sources if source.confidential]
    for snapshot in assignment.snapshots.filter(confidential=True):
        texts += [snapshot.document.title, *(passage.full_text for passage in snapshot.document.passages)]
    public = [f"{s.context or ''} {s.excerpt}" for s in sources if not s.confidential]
    return _runs(texts) - _runs([*public, assignment.question, *assignment.brief.sub_questions])


def _runs(texts: list[str]) -> Runs:
    return {run for text in texts for run in runs_of(text, _RUN_LENGTH)}

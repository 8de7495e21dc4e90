"""Sentences that rest on a confidential source stay on the desk until an editor releases each.

Exact words can identify whoever leaked a document, so a release covers one wording and no other.
"""

from dataclasses import dataclass

from django.contrib.auth.models import User

from common import audit
from common.english.tokens import runs_of, stems
from common.errors import ProofdeskError
from editorial.access import Right, actor_name
from editorial.fairness.standing import Fairness, exposing_sentences
from editorial.models import Check, Piece, Revision
from editorial.publishing.models import Release
from editorial.revisions import changing, note_event, require_unchanged
from research.models import Assignment
from writing.draft import Draft, Sentence
from writing.exports.withholding import UNRELEASED

_RUN_LENGTH = 5
_FROM_TYPED_WORDS = ("match", "revise")
"""The stages that make a revision of a person's article or feedback."""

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
    (once_secret, typed), runs = _history(piece, revision), _secret_runs(piece.assignment, revision)
    exposing, borne_out = exposing_sentences(piece, revision), _borne_out(revision)
    filed, secret_words = _filed_words(piece), _words_for_a_model(piece, revision)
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
        words = set(stems(sentence.text)) - filed
        if sentence.id not in borne_out and (words if sentence.id in typed else words & secret_words):
            return "No public source bears it out, so it may come from a confidential one."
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
    """The draft with a mark in the place of each sentence that may not leave.

    A release does not cover the question for research behind a marker, which findings repeat.
    """
    sensitive = sensitive_sentences(piece, revision)
    held = {entry.sentence.id for entry in sensitive if entry.release is None or entry.sentence.question}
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


def kept_question(assignment: Assignment) -> str:
    """The question, if it may not leave. A checked article's is often its headline or first sentence."""
    is_kept = assignment.confidential and assignment.mode == Assignment.Mode.CHECK
    return assignment.question if is_kept else ""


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
            sha256=audit.digest(text),
        )


def _history(piece: Piece, revision: Revision) -> tuple[set[str], set[str]]:
    """The ids of the sentences that have cited a secret, and of those whose wording came from a person.

    A sentence keeps its id through edits, so dropping its citation does not set it free.
    """
    secrets: dict[int, set[str]] = {}
    once_secret: set[str] = set()
    is_typed: dict[tuple[str, str], bool] = {}
    for step in piece.revisions.filter(number__lte=revision.number).select_related("job").order_by("number"):
        if step.handoff_version_id not in secrets:
            secrets[step.handoff_version_id] = step.handoff_version.handoff.confidential_claim_ids()
        for sentence in step.draft.sentences:
            if secrets[step.handoff_version_id].intersection(sentence.claim_ids):
                once_secret.add(sentence.id)
            by_a_person = step.job is None or step.job.stage in _FROM_TYPED_WORDS
            is_typed.setdefault((sentence.id, sentence.text), by_a_person)
    return once_secret, {s.id for s in revision.draft.sentences if is_typed[s.id, s.text]}


def _borne_out(revision: Revision) -> set[str]:
    """A citation alone shows nothing: a sentence keeps it through any edit, or is given the nearest."""
    if (check := Check.objects.filter(revision=revision).first()) is None:
        return set()
    faulted = {key for found in check.findings if found.kind == "unsupported" for key in found.sentence_ids}
    return {sentence.id for sentence in revision.draft.sentences if sentence.claim_ids} - faulted


def _filed_words(piece: Piece) -> set[str]:
    briefs = () if kept_question(piece.assignment) else (piece.brief, piece.assignment.brief)
    return set(stems(" ".join(text for b in briefs for text in (b.question, *b.subjects, *b.sub_questions))))


def _words_for_a_model(piece: Piece, revision: Revision) -> set[str]:
    """Those that only confidential passages have. A model on the premises may put them in any heading."""
    if piece.assignment.engine == Assignment.Engine.LOCAL:
        return set()
    handoff = revision.handoff_version.handoff
    secret = [source.excerpt for source in handoff.sources if source.confidential]
    public = [f"{s.context or ''} {s.excerpt}" for s in handoff.sources if not s.confidential]
    return set(stems(" ".join(secret))) - set(stems(" ".join([*public, *handoff.coverage_gaps])))


def _secret_runs(assignment: Assignment, revision: Revision) -> Runs:
    """Runs of words that the confidential documents have, and neither the brief nor a public passage."""
    sources = revision.handoff_version.handoff.sources
    texts = [source.context or source.excerpt for source in sources if source.confidential]
    for snapshot in assignment.snapshots.filter(confidential=True):
        texts += [snapshot.document.title, *(passage.full_text for passage in snapshot.document.passages)]
    public = [f"{s.context or ''} {s.excerpt}" for s in sources if not s.confidential]
    asked = [] if kept_question(assignment) else [assignment.question, *assignment.brief.sub_questions]
    return _runs(texts) - _runs([*public, *asked])


def _runs(texts: list[str]) -> Runs:
    return {run for text in texts for run in runs_of(text, _RUN_LENGTH)}

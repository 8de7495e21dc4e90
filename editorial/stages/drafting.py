"""Stages that write, patch and check a piece. They are given the brief and the handoff, and no workspace."""

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Q
from django.utils import timezone

from common import audit, jobs, stored
from common.chat import BadReply, ModelError, model_engine_is_set
from common.errors import ProofdeskError, TemporaryError
from common.jobs import Store
from common.models import Job
from common.stored_model_work import VerdictCache
from editorial import notices, payloads, sample
from editorial.actions.referrals import refer
from editorial.authorship import persons_sentences
from editorial.models import CLEARANCES, FINDINGS, Check, Piece, Referral, Revision
from editorial.publishing.notifications import notify
from editorial.revisions import (
    add_revision,
    fresh_piece,
    lock,
    note_event,
    require_unchanged,
    save_piece,
)
from editorial.stages.equipment import chat_for
from research.handoff import Handoff
from research.models import Assignment, HandoffVersion
from research.validation import parse_handoff
from writing import patches
from writing.checks import check_draft
from writing.checks.consulting import Checker
from writing.draft import MARKER, Draft
from writing.offered_wordings import accept_offer, open_offers
from writing.reviser import Feedback, revise
from writing.updates import offer_updates
from writing.writer import answer_sentence, patch_dependents, write_draft

_KEPT_FROM_THE_MODEL = "Beside a confidential source, what you type is not sent to a remote model"


def write(job: Job) -> Store:
    """The first draft or, when a person asks for one, a whole rewrite."""
    piece, asked = fresh_piece(job.piece_id), payloads.Write.of(job)
    by = _person(asked.by)
    if piece.state == Piece.State.SPIKED:
        return lambda: None
    by_a_person = piece.revisions.filter(Q(by__isnull=False) | Q(job=None))
    if piece.current and by_a_person.filter(number__gt=asked.seen).exists():
        return _declining(
            job, piece, by, "The piece was not rewritten, because it was edited after that was asked for."
        )
    version = _latest(piece)
    drafts = write_draft(
        piece.brief,
        parse_handoff(version.handoff_json.encode()),
        chat=chat_for(job, piece.assignment, "writer", piece.writer_model),
        cache=VerdictCache(),
        first_id=piece.current.draft.next_id if piece.current else 1,
    )

    def store() -> None:
        current = _still_current(piece)
        causes = [
            "Whole rewrite" if piece.current else "First draft",
            "Repaired sentences that failed a check",
        ]
        for draft, cause in zip(drafts, causes, strict=False):
            add_revision(current, draft, cause, by=by, job=job, handoff_version=version)
        save_piece(current)

    return store


def check(job: Job) -> Store:
    revision = Revision.objects.select_related("piece__assignment", "handoff_version").get(
        pk=payloads.Check.of(job).revision
    )
    assignment = revision.piece.assignment
    consulted = model_engine_is_set() or settings.PROOFDESK_SECOND_OPINION
    chat = chat_for(job, assignment, "checker") if consulted else None
    checker = Checker(chat, revision.draft) if chat else None
    findings = check_draft(
        revision.draft,
        revision.handoff_version.handoff,
        revision.piece.brief,
        cache=VerdictCache(),
        second_opinion=checker,
    )
    clearances = checker.clearances if checker else []

    def store() -> None:
        lock(assignment.pk)
        found = Check.objects.create(
            revision=revision,
            findings_json=stored.dump_list(FINDINGS, findings),
            clearances_json=stored.dump_list(CLEARANCES, clearances),
        )
        piece = fresh_piece(revision.piece_id)
        note_event(
            "revision.checked",
            piece,
            revision=revision.number,
            findings=len(findings),
            cleared=len(clearances),
            sha256=audit.digest(found.findings_json, found.clearances_json),
        )
        if piece.current_id == revision.pk:
            if piece.state == Piece.State.PREPARING:
                piece.state = Piece.State.REVIEW
                notify(piece, "ready")
                sample.edit_own_page(assignment)
            if assignment.handoffs.filter(number__gt=revision.handoff_version.number).exists():
                jobs.enqueue("align", jobs.DESK, assignment.pk, piece.pk)
        save_piece(piece)

    return store


def align(job: Job) -> Store:
    """Move a piece to the latest handoff. Only sentences whose records changed are patched."""
    piece = fresh_piece(job.piece_id)
    referral = Referral.objects.filter(
        pk=payloads.Align.of(job).referral or 0, state=Referral.State.OUT
    ).first()
    revision, version = piece.current, _latest(piece)
    if revision is None:
        return lambda: None
    spiked = piece.state == Piece.State.SPIKED
    draft = revision.draft if spiked else _patched(job, piece, revision, version.handoff, referral)
    # An approved piece keeps its revision: had anything that it cites changed, it would have been reopened.
    stays = spiked or (piece.state == Piece.State.APPROVED and draft.sentences == revision.draft.sentences)
    behind = version.pk != revision.handoff_version_id

    def store() -> None:
        current = _still_current(piece)
        if referral and not Referral.objects.filter(pk=referral.pk, state=Referral.State.OUT).exists():
            raise jobs.Superseded
        if stays:
            if overtaken := [offer.was for offer in open_offers(draft) if offer not in revision.draft.offers]:
                news = f"New evidence bears on what this approved piece says: “{'” “'.join(overtaken)}”"
                notices.tell(current, notices.Topic.RESEARCH, news)
        elif behind or draft != revision.draft:
            cause = f"{referral.get_kind_display()}: sentences patched" if referral else version.cause
            add_revision(current, draft, cause, job=job, handoff_version=version)
            if version.cause == "Research" and draft == revision.draft and not referral:
                news = "Research has finished. New records are on the Evidence page; the draft is as it was."
                notices.tell(current, notices.Topic.RESEARCH, news)
        if referral:
            _bring_back(referral, revision.draft, draft)
        save_piece(current)

    return store


def apply_feedback(job: Job) -> Store:
    piece = fresh_piece(job.piece_id)
    revision, asked = piece.current, payloads.Revise.of(job)
    if revision is None or piece.state == Piece.State.SPIKED:
        return lambda: None
    chat, by = chat_for(job, piece.assignment, "reviser"), _person(asked.by)
    feedback = Feedback(text=asked.text, scope=asked.scope, target=asked.target or None)
    try:
        require_unchanged(revision, asked.seen, [asked.target] if asked.scope == "sentence" else [])
        handoff = revision.handoff_version.handoff
        why = _KEPT_FROM_THE_MODEL if piece.assignment.engine == Assignment.Engine.MODEL else ""
        revised = revise(
            revision.draft, handoff, piece.brief, feedback, chat=chat, cache=VerdictCache(), why_no_model=why
        )
    except ProofdeskError as error:
        if isinstance(error, ModelError | TemporaryError) and not isinstance(error, BadReply):
            raise  # The endpoint is at fault, so a retry may help.
        return _declining(job, piece, by, f"Your feedback, “{feedback.text}”, changed nothing. {error}")

    def store() -> None:
        current = _still_current(piece)
        notices.tell(current, notices.Topic.WRITER, revised.note, to=by)
        latest = revision
        if revised.draft != revision.draft:
            latest = add_revision(current, revised.draft, f"Feedback: {feedback.text}", by=by, job=job)
        target = revision.draft.by_id().get(asked.target)
        for sentence_id, question in revised.research_questions:
            refer(
                current,
                latest,
                Referral.Kind.QUESTION,
                sentence_ids=[sentence_id],
                question=question,
                payload=payloads.FollowUp(about=target.claim_ids if target else []),
                by=by,
            )
        save_piece(current)

    return store


def _patched(job: Job, piece: Piece, revision: Revision, new: Handoff, referral: Referral | None) -> Draft:
    """A person's sentences keep their words: what would replace them is only offered."""
    old, draft, keep = revision.handoff_version.handoff, revision.draft, persons_sentences(piece)
    chat, cache = chat_for(job, piece.assignment, "writer", piece.writer_model), VerdictCache()
    before, after = old.claims_by_id(), new.claims_by_id()
    changed = [key for key in draft.cited_claim_ids() if key in before and key not in after]
    if referral and referral.kind in (Referral.Kind.ACCEPT, Referral.Kind.ARCHIVE):
        changed += [key for key in referral.claim_ids if key in after and new.successors(key)]
    if changed:
        draft = patch_dependents(draft, old, new, changed, piece.brief, chat=chat, cache=cache, keep=keep)
    if new != old:
        draft = offer_updates(draft, old, new, piece.brief, cache=cache)

    found = [key for key in payloads.Align.of(job).found if key in after]
    if not (referral and found and referral.kind in (Referral.Kind.QUESTION, Referral.Kind.PASSAGE)):
        return draft
    sentence = draft.by_id().get(referral.sentence_ids[0]) if referral.sentence_ids else None
    if sentence is None or sentence.text != referral.before:
        return draft  # A person has changed it since, and their words stand.
    if referral.decision and referral.decision.finding and referral.decision.finding.gap:
        # The answer to a gap belongs in the body, where an offer puts it.
        if any(offer.sentence_id == sentence.id for offer in open_offers(draft)):
            return draft if sentence.id in keep else accept_offer(draft, sentence.id, new)
    elif referral.kind == Referral.Kind.PASSAGE and (words := sentence.text.replace(MARKER, "").strip()):
        sound = [key for key in sentence.claim_ids if key in after and key not in new.stale_claim_ids()]
        return patches.edit(draft, sentence.id, words, list(dict.fromkeys(sound + found)))
    return answer_sentence(draft, sentence.id, found, new, piece.brief, chat=chat, cache=cache, keep=keep)


def _bring_back(referral: Referral, before: Draft, after: Draft) -> None:
    known = before.by_id()
    now = [s.text for s in after.sentences if s.id in referral.sentence_ids or s.id not in known]
    referral.state, referral.after, referral.returned_at = Referral.State.BACK, " ".join(now), timezone.now()
    referral.save()
    note_event("record.returned", referral.piece, referral=referral.pk, sha256=audit.digest(referral.after))


def _latest(piece: Piece) -> HandoffVersion:
    return piece.assignment.handoffs.latest("number")


def _still_current(piece: Piece) -> Piece:
    lock(piece.assignment_id)
    current = fresh_piece(piece.pk)
    if (current.current_id, current.state) != (piece.current_id, piece.state):
        raise jobs.Superseded
    return current


def _declining(job: Job, piece: Piece, asker: User | None, notice: str) -> Store:
    def store() -> None:
        lock(piece.assignment_id)
        notices.tell(piece, notices.Topic.WRITER, notice, to=asker)
        note_event(f"{job.stage}.declined", piece, run=job.pk)

    return store


def _person(key: int | None) -> User | None:
    return User.objects.filter(pk=key or 0).first()

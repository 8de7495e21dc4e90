"""The stage that makes evidence of a reporter's record, or of a party's answer."""

from typing import cast

from django.utils.timezone import localdate

from common import jobs
from common.english.accusations import accused_in, is_denial
from common.english.names import same_name
from common.english.sentences import split_sentences
from common.english.wording import capitalised, stopped
from common.models import Job
from common.stored_model_work import VerdictCache
from editorial.access import display_name
from editorial.fairness.models import Outcome, Record
from editorial.fairness.payloads import Reported
from editorial.fairness.terms import address_of
from editorial.models import Piece, Revision
from editorial.revisions import add_revision, fresh_piece, save_piece
from editorial.stages.equipment import bare_kit
from editorial.stages.evidence import follow_evidence, hand_over, to_amend
from research.evidence.records import next_claim_id, next_source_id
from research.handoff import Claim, Handoff, Reporting, Source
from research.models import Assignment, HandoffVersion
from research.rounds.tools import Tools
from research.workspace.derive import settle, to_handoff
from research.workspace.state import Workspace
from writing import patches
from writing.checks import check_draft
from writing.draft import MARKER

_LONGEST_PASSAGE = 60
"""In words. A longer paragraph of an answer is parted, so that a piece can cite some of it."""


def add_reporting(job: Job) -> jobs.Store:
    assignment, asked = Assignment.objects.get(pk=job.assignment_id), Reported.of(job)
    base = assignment.workspaces.latest("number")
    workspace = to_amend(assignment, base).model_copy(deep=True)
    record = Record.objects.filter(pk=asked.record).first()
    if record:
        claim_id = _add_record(workspace, record)
    else:
        _add_answer(workspace, Outcome.objects.get(pk=asked.answer))
    workspace = settle(Tools(workspace, bare_kit(job, assignment)))
    spare = _near_misses(record, claim_id, to_handoff(workspace)) if record else []

    def store() -> None:
        cause = "A reporter’s record was added" if record else "An answer to a request for comment came"
        version = hand_over(assignment, workspace, base, cause, job)
        if record:
            _cite(record, claim_id, spare, version, job)
        follow_evidence(assignment)

    return store


def _add_record(workspace: Workspace, record: Record) -> str:
    """On background, the agreed description takes the name's place, so the evidence never holds the name."""
    hidden, reporter = record.terms == Record.Terms.BACKGROUND, display_name(record.by)
    who, how = (
        record.description if hidden else record.with_whom or reporter,
        record.get_how_display().lower(),
    )
    is_own = not record.with_whom
    source = Source(
        source_id=next_source_id(workspace),
        url=address_of(record),
        source_type="reporter’s record",
        title=str(record) if hidden else f"{who}, {how}",
        locator=record.get_terms_display(),
        excerpt=record.words,
        access_status="available",
        speaker=None if is_own else who,
        speaker_role=None if hidden else record.description or None,
        published=record.when,
        confidential=hidden,
        public_name=who if hidden else None,
        reporting=Reporting.model_validate(
            {"with_whom": who, "how": how, "when": record.when, "by": reporter, "terms": record.terms}
        ),
    )
    if is_own:
        text, use = record.words, "As the reporter’s own observation."
    elif record.verbatim:
        text, use = f"{capitalised(who)} said: “{stopped(record.words)}”", f"Attribute it to {who}."
    else:
        text, use = f"According to {who}: {record.words}", f"Attribute it to {who}. Paraphrase only."
    known = [party.name for party in workspace.parties]
    accuses = [name for part in split_sentences(record.words) for name in accused_in(part, known)]
    return _add(workspace, source, text, use, accuses=list(dict.fromkeys(accuses)))


def _add_answer(workspace: Workspace, answer: Outcome) -> None:
    request, day = answer.request, localdate(answer.at)
    who = answer.speaker or request.party
    put = {key for point in request.points for key in point["claim_ids"]}
    answered = [claim.claim_id for claim in workspace.claims if claim.claim_id in put]
    passages = _passages(answer.words)
    # One passage stands as the response: "Dear Ana" and "Yours sincerely" must not pass for it.
    chief = next(filter(is_denial, passages), max(passages, key=len))
    for passage in passages:
        source = Source(
            source_id=next_source_id(workspace),
            url=address_of(answer),
            source_type="statement",
            title=f"{who}, reply to a request for comment",
            locator="On the record",
            excerpt=passage,
            access_status="available",
            speaker=who,
            speaker_role=None if same_name(who, request.party) else f"speaking for {request.party}",
            published=day,
            reporting=Reporting(
                with_whom=who,
                how="reply to a request for comment",
                when=day,
                by=display_name(answer.by),
                terms="on_the_record",
            ),
        )
        speaker = f"{who}, {source.speaker_role}," if source.speaker_role else who
        text = f"{capitalised(speaker)} said: “{stopped(passage)}”"
        responds_to = answered if passage == chief else []
        _add(workspace, source, text, f"Attribute it to {who}.", responds_to=responds_to)


def _passages(words: str) -> list[str]:
    found: list[str] = []
    for paragraph in words.replace("\r\n", "\n").split("\n\n"):
        parts: list[str] = []
        for sentence in split_sentences(" ".join(paragraph.split())):
            if parts and len(f"{parts[-1]} {sentence}".split()) <= _LONGEST_PASSAGE:
                parts[-1] += f" {sentence}"
            else:
                parts.append(sentence)
        found += parts
    return list(dict.fromkeys(passage for passage in found if any(map(str.isalnum, passage))))


def _add(workspace: Workspace, source: Source, text: str, use: str, **links: list[str]) -> str:
    claim = Claim(
        claim_id=next_claim_id(workspace),
        claim_text=text,
        support="direct",
        confidence="high",
        source_ids=[source.source_id],
        allowed_use=use,
        speaker=source.speaker,
    ).model_copy(update=links)
    workspace.sources.append(source)
    workspace.claims.append(claim)
    return claim.claim_id


def _near_misses(record: Record, claim_id: str, handoff: Handoff) -> list[str]:
    """An article's sentence cites the nearest passage even if that does not bear it out.

    Such a citation goes if the record is enough alone. One that says otherwise stays, with its finding.
    """
    piece = fresh_piece(record.piece_id)
    draft = cast(Revision, piece.current).draft
    sentence = draft.by_id().get(record.sentence_id)
    if sentence is None or not sentence.claim_ids:
        return []

    def levels(claim_ids: list[str]) -> list[str | None]:
        trial = patches.edit(draft, sentence.id, sentence.text, claim_ids)
        found = check_draft(trial, handoff, piece.brief, cache=VerdictCache(), only={sentence.id})
        return [finding.level for finding in found if finding.kind == "unsupported"]

    is_spare = levels(sentence.claim_ids) == ["unconfirmed"] and not levels([claim_id])
    return sentence.claim_ids if is_spare else []


def _cite(record: Record, claim_id: str, spare: list[str], version: HandoffVersion, job: Job) -> None:
    """A piece that was behind the evidence already keeps its handoff, for `align` to bring up to date."""
    piece = fresh_piece(record.piece_id)
    revision = piece.current
    sentence = revision.draft.by_id().get(record.sentence_id) if revision else None
    if revision is None or sentence is None or piece.state == Piece.State.SPIKED:
        return
    known = version.handoff.claims_by_id()
    cited = [*(key for key in sentence.claim_ids if key in known and key not in spare), claim_id]
    words = sentence.text.replace(MARKER, "").strip() or known[claim_id].claim_text
    is_current = revision.handoff_version.number == version.number - 1
    add_revision(
        piece,
        patches.edit(revision.draft, sentence.id, words, cited),
        "Backed a sentence with a reporter’s record",
        by=record.by,
        job=job,
        handoff_version=version if is_current else None,
    )
    save_piece(piece)

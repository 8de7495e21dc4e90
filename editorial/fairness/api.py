"""Right of reply, reporters' records and the lawyer's sign-off, for programs."""

from datetime import date, datetime
from typing import Literal

from django.contrib.auth.models import User
from ninja import Router, Status
from ninja.errors import HttpError
from pydantic import BaseModel, ConfigDict

from common.errors import ProofdeskError
from editorial.access import Right, display_name, load_piece, require
from editorial.api.gate import Caller
from editorial.fairness import citing, legal, letters, records, replies
from editorial.fairness.models import Record, Request
from editorial.fairness.standing import Fairness, legal_of
from editorial.fairness.terms import may_know_name, may_read_words
from editorial.models import Piece
from editorial.revisions import fresh_piece

router = Router(tags=["Fairness"])


class _Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class AccusedParty(_Shape):
    party: str
    """Empty for the sentences that seem to accuse, where it is not plain whom."""
    sentence_ids: list[str]
    not_put: list[str]
    """The sentences that no request has put to them."""
    answered_in: list[str]
    """The sentences and records that give their response."""
    letter: str
    """A draft request for comment, without anything confidential."""


class NewReply(_Shape):
    kind: Literal["answered", "declined", "unreachable", "mistake"]
    at: datetime
    speaker: str = ""
    """Who answered, if not the party."""
    words: str = ""


class _Asking(_Shape):
    party: str
    sent_to: str
    how: Literal["email", "phone", "message", "letter", "in_person"]
    sent_at: datetime
    deadline: datetime
    message: str = ""
    sentence_ids: list[str] | None = None
    """The points that were put. Left out, all that the piece says against the party."""


class NewCommentRequest(_Asking):
    revision: int


class CommentRequest(_Asking):
    id: int
    replies: list[NewReply]


class NewMark(_Shape):
    revision: int
    party: str
    accuses: bool
    """False dismisses the item, and needs a reason."""
    reason: str = ""


class NewReporterRecord(_Shape):
    revision: int
    how: Literal["call", "interview", "message", "notebook", "seen"]
    when: date
    terms: Literal["on_the_record", "on_background", "off_the_record"]
    words: str
    with_whom: str = ""
    description: str = ""
    """Their role or, on background, the description that was agreed."""
    verbatim: bool = False


class ReporterRecord(_Shape):
    id: int
    sentence_id: str
    terms: str
    by: str
    with_whom: str | None
    """Null where the terms keep it from you, as with `description` and `words`."""
    description: str | None
    words: str | None


class NewCitation(_Shape):
    revision: int
    claim_id: str
    after: bool = False
    """Report it in a new sentence after this one, which stays as it is."""


class NewRequirement(_Shape):
    required: bool = True
    """False lifts it, and needs a note."""
    lawyer: str = ""
    """A username. Left out, an editor records the opinion of a lawyer who has no account."""
    note: str = ""


class NewOpinion(_Shape):
    revision: int
    signs: bool = True
    """False objects, and needs a note."""
    lawyer_name: str = ""
    note: str = ""


class FairnessOfPiece(_Shape):
    revision: int
    parties: list[AccusedParty]
    requests: list[CommentRequest]
    records: list[ReporterRecord]
    sign_off: Literal["not_required", "needed", "given"]


@router.get("/pieces/{int:piece_id}/fairness", response=FairnessOfPiece)
def read_fairness(request: Caller, piece_id: int) -> FairnessOfPiece:
    """What the piece says against whom, who was asked, the reporters' records and the sign-off."""
    return _fairness(load_piece(request.auth, piece_id), request.auth)


@router.post("/pieces/{int:piece_id}/sentences/{slug:sentence_id}/accusation", response=FairnessOfPiece)
def mark_accusation(request: Caller, piece_id: int, sentence_id: str, body: NewMark) -> FairnessOfPiece:
    """Lists the sentence against a party, or dismisses it."""
    piece, by = load_piece(request.auth, piece_id), request.auth
    replies.mark(piece, sentence_id, **body.model_dump(exclude={"revision"}), seen=body.revision, by=by)
    return _fairness(piece, by)


@router.post("/pieces/{int:piece_id}/requests", response={201: FairnessOfPiece})
def record_request(request: Caller, piece_id: int, body: NewCommentRequest) -> Status:
    """Records a request for comment that you have sent. Proofdesk sends nothing."""
    piece, by = load_piece(request.auth, piece_id), request.auth
    replies.record_request(piece, **body.model_dump(exclude={"revision"}), seen=body.revision, by=by)
    return Status(201, _fairness(piece, by))


@router.post("/pieces/{int:piece_id}/requests/{int:request_id}/reply", response={201: FairnessOfPiece})
def record_reply(request: Caller, piece_id: int, request_id: int, body: NewReply) -> Status:
    """Records what came of a request. An answer becomes evidence."""
    piece, by = load_piece(request.auth, piece_id), request.auth
    replies.record_outcome(piece, request_id, **body.model_dump(), by=by)
    return Status(201, _fairness(piece, by))


@router.post("/pieces/{int:piece_id}/sentences/{slug:sentence_id}/reporting", response={202: FairnessOfPiece})
def back_with_record(request: Caller, piece_id: int, sentence_id: str, body: NewReporterRecord) -> Status:
    """Backs the sentence with your own record, against which it is then checked."""
    piece, by = load_piece(request.auth, piece_id), request.auth
    account = records.Account(**body.model_dump(exclude={"revision"}))
    records.back_with_record(piece, sentence_id, account, seen=body.revision, by=by)
    return Status(202, _fairness(piece, by))


@router.post("/pieces/{int:piece_id}/sentences/{slug:sentence_id}/cite", response=FairnessOfPiece)
def cite_reporting(request: Caller, piece_id: int, sentence_id: str, body: NewCitation) -> FairnessOfPiece:
    """Cites an answer or a reporter's record in the evidence. With `after`, adds any unused record."""
    piece, by = load_piece(request.auth, piece_id), request.auth
    citing.cite_reporting(piece, sentence_id, body.claim_id, after=body.after, seen=body.revision, by=by)
    return _fairness(piece, by)


@router.post("/pieces/{int:piece_id}/legal", response=FairnessOfPiece)
def require_sign_off(request: Caller, piece_id: int, body: NewRequirement) -> FairnessOfPiece:
    """Requires a lawyer's sign-off before approval, or lifts the requirement."""
    piece, by = load_piece(request.auth, piece_id), request.auth
    require(by, Right.EDIT, piece.assignment)
    lawyer = User.objects.filter(username=body.lawyer).first() if body.lawyer.isprintable() else None
    if body.lawyer and lawyer is None:
        raise ProofdeskError("Nobody has that username.")
    if body.required:
        legal.require_sign_off(piece, lawyer=lawyer, note=body.note, by=by)
    else:
        legal.lift_requirement(piece, body.note, by=by)
    return _fairness(piece, by)


@router.post("/pieces/{int:piece_id}/legal/opinion", response=FairnessOfPiece)
def give_opinion(request: Caller, piece_id: int, body: NewOpinion) -> FairnessOfPiece:
    """Signs off this revision, or objects to it. 409 if the piece has changed."""
    piece, by = load_piece(request.auth, piece_id), request.auth
    legal.give_opinion(piece, **body.model_dump(exclude={"revision"}), seen=body.revision, by=by)
    return _fairness(piece, by)


def _fairness(piece: Piece, user: User) -> FairnessOfPiece:
    piece = fresh_piece(piece.pk)
    if (revision := piece.current) is None:
        raise HttpError(404, "The piece has no draft yet.")
    standing, sign_off, due = Fairness(piece, revision), legal_of(piece, revision), letters.usual_deadline()
    parties = [
        AccusedParty(
            party=case.party,
            sentence_ids=[sentence.id for sentence in case.sentences],
            not_put=[sentence.id for sentence in standing.not_put(case)],
            answered_in=[sentence.id for sentence in case.told] + [claim.claim_id for claim in case.held],
            letter=case.party
            and letters.draft_letter(piece, revision, case.party, case.sentences, due, user),
        )
        for case in standing.cases
    ]
    return FairnessOfPiece(
        revision=revision.number,
        parties=parties,
        requests=[_request(row) for row in standing.requests],
        records=[_record(row, user) for row in Record.objects.filter(piece=piece).order_by("pk")],
        sign_off="given" if sign_off.signed else "needed" if sign_off.requirement else "not_required",
    )


def _request(row: Request) -> CommentRequest:
    return CommentRequest(
        id=row.pk,
        **{
            name: getattr(row, name) for name in ("party", "sent_to", "how", "sent_at", "deadline", "message")
        },
        sentence_ids=[point["id"] for point in row.points],
        replies=[NewReply.model_validate(outcome, from_attributes=True) for outcome in row.outcomes.all()],
    )


def _record(row: Record, user: User) -> ReporterRecord:
    readable = may_read_words(user, row)
    return ReporterRecord(
        id=row.pk,
        sentence_id=row.sentence_id,
        terms=row.terms,
        by=display_name(row.by),
        with_whom=row.with_whom if may_know_name(user, row) else None,
        description=row.description if readable else None,
        words=row.words if readable else None,
    )

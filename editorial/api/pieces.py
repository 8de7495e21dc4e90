"""Reading, changing, approving and exporting a piece."""

from typing import Literal

from django.http import HttpResponse
from ninja import Router, Status
from ninja.errors import HttpError

from editorial.access import Right, load_piece, require
from editorial.actions import approval, assignments, decisions, edits, referrals
from editorial.api import requests
from editorial.api.filing import editor_named
from editorial.api.gate import Caller
from editorial.api.replies import Decided, DecidedTogether, Draft, Findings, PieceState
from editorial.models import Piece, Revision
from editorial.publishing.exporting import export_piece
from editorial.review.status import review_of
from editorial.views.responses import attachment

router = Router(tags=["Pieces"])


@router.get("/pieces/{int:piece_id}", response=PieceState)
def read_piece(request: Caller, piece_id: int) -> PieceState:
    """Where the piece stands."""
    return PieceState.of(load_piece(request.auth, piece_id), request.auth)


@router.get("/pieces/{int:piece_id}/draft", response=Draft)
def read_draft(request: Caller, piece_id: int) -> Draft:
    """The current revision, sentence by sentence."""
    return Draft.of(_current(load_piece(request.auth, piece_id)))


@router.get("/pieces/{int:piece_id}/findings", response=Findings)
def read_findings(request: Caller, piece_id: int) -> Findings:
    """What still needs a person, the most harmful first."""
    piece = load_piece(request.auth, piece_id)
    return Findings.of(review_of(piece, _current(piece)), request.auth)


@router.post("/pieces/{int:piece_id}/findings/approve-harmless", response={201: DecidedTogether})
def approve_harmless(request: Caller, piece_id: int, body: requests.Harmless) -> Status:
    """Approves findings that are marked `harmless`, with one reason: all of those given, or none."""
    made = decisions.approve_harmless(
        load_piece(request.auth, piece_id), body.keys, body.note, by=request.auth
    )
    return Status(201, DecidedTogether(decisions=[Decided.of(decision) for decision in made]))


@router.post("/pieces/{int:piece_id}/findings/{slug:key}/decision", response={201: Decided})
def decide_finding(request: Caller, piece_id: int, key: str, body: requests.NewDecision) -> Status:
    """409 if somebody decided it, or changed its words, first."""
    ruling = decisions.Ruling(**body.model_dump())
    return Status(
        201, Decided.of(decisions.decide(load_piece(request.auth, piece_id), key, ruling, by=request.auth))
    )


@router.post("/pieces/{int:piece_id}/decisions/{int:decision_id}/undo", response={201: Decided})
def undo_decision(request: Caller, piece_id: int, decision_id: int) -> Status:
    """Reopens the finding. Both the decision and its undoing stay on the record."""
    return Status(
        201, Decided.of(decisions.undo(load_piece(request.auth, piece_id), decision_id, by=request.auth))
    )


@router.post("/pieces/{int:piece_id}/sentences/{slug:sentence_id}/edit", response=Draft)
def edit_sentence(request: Caller, piece_id: int, sentence_id: str, body: requests.Edit) -> Draft:
    """Makes a new revision, which is then checked."""
    piece = load_piece(request.auth, piece_id)
    return Draft.of(edits.edit_sentence(piece, sentence_id, body.text, seen=body.revision, by=request.auth))


@router.post("/pieces/{int:piece_id}/sentences/{slug:sentence_id}/cut", response=Draft)
def cut_sentence(request: Caller, piece_id: int, sentence_id: str, body: requests.Seen) -> Draft:
    """Makes a new revision without it."""
    piece = load_piece(request.auth, piece_id)
    return Draft.of(edits.cut_sentence(piece, sentence_id, seen=body.revision, by=request.auth))


@router.post("/pieces/{int:piece_id}/sentences/{slug:sentence_id}/offer", response=Draft)
def answer_offer(request: Caller, piece_id: int, sentence_id: str, body: requests.OfferAnswer) -> Draft:
    """Takes or leaves the wording that the draft's `offers` has for the sentence."""
    piece = load_piece(request.auth, piece_id)
    return Draft.of(
        edits.answer_offer(piece, sentence_id, take=body.take, seen=body.revision, by=request.auth)
    )


@router.post("/pieces/{int:piece_id}/feedback", response={202: PieceState})
def give_feedback(request: Caller, piece_id: int, body: requests.Feedback) -> Status:
    """Has the writer act on feedback. Follow the assignment, then read the draft and the `notice`."""
    piece = load_piece(request.auth, piece_id)
    edits.give_feedback(
        piece, body.text, scope=body.scope, target=body.sentence_id, seen=body.revision, by=request.auth
    )
    return Status(202, PieceState.of(piece, request.auth))


@router.post("/pieces/{int:piece_id}/records/{slug:claim_id}/send-back", response={202: PieceState})
def send_record_back(request: Caller, piece_id: int, claim_id: str, body: requests.RecordSentBack) -> Status:
    """Rejects an evidence record, whether or not it has a finding. Only the sentences that cite it change."""
    piece = load_piece(request.auth, piece_id)
    referrals.send_back(piece, claim_id, body.note, keep=body.keep, by=request.auth)
    return Status(202, PieceState.of(piece, request.auth))


@router.post("/pieces/{int:piece_id}/approve", response={202: PieceState})
def approve_piece(request: Caller, piece_id: int, body: requests.Seen) -> Status:
    """Rechecks the cited sources, and approves this revision if all stand.

    Read the piece until `approval_pending` is false. Then either `approval` is set, or `notice` says why not.
    """
    piece = load_piece(request.auth, piece_id)
    approval.request_approval(piece, seen=body.revision, by=request.auth)
    return Status(202, PieceState.of(piece, request.auth))


@router.post("/pieces/{int:piece_id}/return", response=PieceState)
def return_piece(request: Caller, piece_id: int, body: requests.Verdict) -> PieceState:
    """Returns it to the reporter."""
    piece = load_piece(request.auth, piece_id)
    approval.return_piece(piece, body.note, seen=body.revision, by=request.auth)
    return PieceState.of(piece, request.auth)


@router.post("/pieces/{int:piece_id}/spike", response=PieceState)
def spike_piece(request: Caller, piece_id: int, body: requests.Verdict) -> PieceState:
    """Drops it. An editor can resubmit it."""
    piece = load_piece(request.auth, piece_id)
    approval.spike(piece, body.note, seen=body.revision, by=request.auth)
    return PieceState.of(piece, request.auth)


@router.post("/pieces/{int:piece_id}/resubmit", response=PieceState)
def resubmit_piece(request: Caller, piece_id: int, body: requests.Resubmission | None = None) -> PieceState:
    """Sends a returned or spiked piece back to review."""
    piece = load_piece(request.auth, piece_id)
    approval.resubmit(piece, body.note if body else "", by=request.auth)
    return PieceState.of(piece, request.auth)


@router.post("/pieces/{int:piece_id}/editor", response=PieceState)
def assign_editor(request: Caller, piece_id: int, body: requests.Editor) -> PieceState:
    """Gives the piece, with the others of its assignment, to another editor."""
    piece = load_piece(request.auth, piece_id)
    require(request.auth, Right.EDIT)
    assignments.assign_editor(
        piece.assignment, editor_named(body.editor) if body.editor else None, by=request.auth
    )
    return PieceState.of(piece, request.auth)


@router.get("/pieces/{int:piece_id}/export", summary="Export Piece")
def export(
    request: Caller,
    piece_id: int,
    format: Literal["md", "html", "docx", "comments", "zip"] = "md",
    style: Literal["footnotes", "links", "ids"] = "footnotes",
) -> HttpResponse:
    """A file, not JSON. `zip` is the fact-check file. Unless the piece is approved, the export says so."""
    return attachment(export_piece(load_piece(request.auth, piece_id), format, style, by=request.auth))


@router.post("/pieces/{int:piece_id}/wordpress", response={202: PieceState}, summary="Send To WordPress")
def send_to_wordpress(request: Caller, piece_id: int) -> Status:
    """Sends an approved piece as a draft post. Sending again updates the same post."""
    piece = load_piece(request.auth, piece_id)
    approval.send_to_wordpress(piece, by=request.auth)
    return Status(202, PieceState.of(piece, request.auth))


def _current(piece: Piece) -> Revision:
    if piece.current is None:
        raise HttpError(404, "The piece has no draft yet.")
    return piece.current

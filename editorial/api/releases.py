"""Releasing confidential sentences and held searches, and asking WordPress for a new draft."""

from ninja import Router, Status
from ninja.errors import HttpError
from pydantic import BaseModel, ConfigDict

from editorial.access import display_name, load_piece
from editorial.api.gate import Caller
from editorial.api.replies import PieceState
from editorial.models import Piece
from editorial.publishing import held_searches, new_drafts, releases
from editorial.revisions import fresh_piece

router = Router(tags=["Pieces"])


class _Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class SensitiveSentence(_Shape):
    id: str
    text: str
    reason: str
    released_by: str | None
    """Until there is a name here, exports withhold the sentence."""


class WaitingSearch(_Shape):
    id: int
    query: str


class Leaving(_Shape):
    revision: int
    sentences: list[SensitiveSentence]
    searches: list[WaitingSearch]


class NewRelease(_Shape):
    revision: int
    """The revision in which you read the sentence."""
    released: bool = True
    """False takes a release back."""


class SearchToSend(_Shape):
    query: str
    """The words to send: as they wait, or reworded."""


@router.get("/pieces/{int:piece_id}/leaving", response=Leaving)
def read_leaving(request: Caller, piece_id: int) -> Leaving:
    """The sentences that rest on a confidential source, and the searches that wait to be read."""
    return _leaving(load_piece(request.auth, piece_id))


@router.post("/pieces/{int:piece_id}/sentences/{slug:sentence_id}/release", response=Leaving)
def release_sentence(request: Caller, piece_id: int, sentence_id: str, body: NewRelease) -> Leaving:
    """Lets these exact words into exports and WordPress. 409 if they have changed."""
    piece = load_piece(request.auth, piece_id)
    releases.set_released(piece, sentence_id, body.released, seen=body.revision, by=request.auth)
    return _leaving(piece)


@router.post("/pieces/{int:piece_id}/searches/{int:search_id}/send", response={202: Leaving})
def send_search(request: Caller, piece_id: int, search_id: int, body: SearchToSend) -> Status:
    """Sends the query to the search service, and has research read what it finds."""
    piece = load_piece(request.auth, piece_id)
    held_searches.send_search(piece, search_id, body.query, by=request.auth)
    return Status(202, _leaving(piece))


@router.post("/pieces/{int:piece_id}/searches/{int:search_id}/discard", response=Leaving)
def discard_search(request: Caller, piece_id: int, search_id: int) -> Leaving:
    """Drops it unsent."""
    piece = load_piece(request.auth, piece_id)
    held_searches.discard_search(piece, search_id, by=request.auth)
    return _leaving(piece)


@router.post(
    "/pieces/{int:piece_id}/wordpress/new-draft", response={202: PieceState}, summary="New WordPress Draft"
)
def send_new_draft(request: Caller, piece_id: int) -> Status:
    """After a sending found the post changed or published: makes another draft beside it."""
    piece = load_piece(request.auth, piece_id)
    new_drafts.send_new_draft(piece, by=request.auth)
    return Status(202, PieceState.of(piece))


def _leaving(piece: Piece) -> Leaving:
    piece = fresh_piece(piece.pk)
    if piece.current is None:
        raise HttpError(404, "The piece has no draft yet.")
    sentences = [
        SensitiveSentence(
            id=entry.sentence.id,
            text=entry.sentence.text,
            reason=entry.reason,
            released_by=display_name(entry.release.by) if entry.release else None,
        )
        for entry in releases.sensitive_sentences(piece, piece.current)
    ]
    searches = [WaitingSearch(id=row.pk, query=row.query) for row in held_searches.waiting(piece.assignment)]
    return Leaving(revision=piece.current.number, sentences=sentences, searches=searches)

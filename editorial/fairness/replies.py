"""Right of reply: marking what accuses whom, asking for comment, and recording what came of it."""

from datetime import datetime

from django.contrib.auth.models import User

from common import jobs
from common.english.names import same_name
from common.errors import ProofdeskError
from editorial.actions.referrals import sentence_in
from editorial.fairness.changes import in_the_past, line, recording, reopen, zoned
from editorial.fairness.models import Mark, Outcome, Request
from editorial.fairness.payloads import Reported
from editorial.fairness.standing import Fairness
from editorial.filing.orders import check_text
from editorial.models import Piece
from editorial.revisions import fresh_piece, require_unchanged, save_piece

MAX_WORDS_LENGTH = 20_000


def mark(
    piece: Piece, sentence_id: str, party: str, *, accuses: bool, reason: str = "", seen: int, by: User
) -> Mark:
    """Add an item that detection missed, or dismiss one that accuses nobody."""
    with recording(piece, by) as (piece, revision):
        require_unchanged(revision, seen, [sentence_id])
        sentence, party = (
            sentence_in(revision, sentence_id),
            line("The party’s name", party, required=accuses),
        )
        reason = check_text("The reason", reason)
        standing = Fairness(piece, revision)
        case = next((c for c in standing.cases if c.party == party or same_name(c.party, party)), None)
        if not accuses and not (case and sentence in case.sentences):
            raise ProofdeskError("That sentence is not listed against that party. Load the page again.")
        if not accuses and not reason:
            raise ProofdeskError("Say why this needs no reply. The editor will see it.")
        earlier = next((m.party for m in standing.marks if same_name(m.party, party)), party)
        row = Mark(
            piece=piece,
            by=by,
            party=case.party if case and earlier == party else earlier,
            sentence_id=sentence.id,
            sentence_text=sentence.text,
            accuses=accuses,
            reason=reason,
        )
        row.log()
        return row


def record_request(
    piece: Piece,
    party: str,
    *,
    sent_to: str,
    how: str,
    sent_at: datetime,
    deadline: datetime,
    message: str = "",
    sentence_ids: list[str] | None = None,
    seen: int,
    by: User,
) -> Request:
    """Proofdesk sends nothing itself. With no `sentence_ids`, every point against the party was put."""
    with recording(piece, by) as (piece, _):
        party = line("The party’s name", party, required=True)
        if how not in Request.How.values:
            raise ProofdeskError(f"Say how it was sent: {', '.join(Request.How.values)}.")
        sent_at, deadline = in_the_past("The time of sending", sent_at), zoned("The deadline", deadline)
        if deadline <= sent_at:
            raise ProofdeskError("The deadline must be after the request was sent.")
        # The points are those that the reporter read, whatever has become of the draft since.
        read = piece.revisions.filter(number=seen).first()
        if read is None:
            raise ProofdeskError(f"The piece has no revision {seen}.")
        case = Fairness(piece, read).case_of(party)
        if sentence_ids is None:
            sentence_ids = [sentence.id for sentence in case.sentences] if case else []
        elif case and not sentence_ids:
            raise ProofdeskError("Choose the points that were put to them.")
        points = [sentence_in(read, key) for key in dict.fromkeys(sentence_ids)]
        row = Request(
            piece=piece,
            by=by,
            party=case.party if case else party,
            sent_to=line("The address, number or person that it went to", sent_to, required=True),
            how=how,
            sent_at=sent_at,
            deadline=deadline,
            message=check_text("The message", message, MAX_WORDS_LENGTH),
            points=[point.model_dump(include={"id", "text", "claim_ids"}) for point in points],
        )
        row.log()
        return row


def record_outcome(
    piece: Piece, request_id: int, kind: str, *, at: datetime, speaker: str = "", words: str = "", by: User
) -> Outcome:
    """An answer becomes evidence, and reopens any approved piece that accuses the party."""
    with recording(piece, by) as (piece, _):
        request = Request.objects.filter(assignment=piece.assignment_id, pk=request_id).first()
        if request is None or request.is_void:
            raise ProofdeskError("This assignment has no such request for comment.")
        if kind not in Outcome.Kind.values:
            raise ProofdeskError(f"Say what came of it: {', '.join(Outcome.Kind.values)}.")
        at, words = (
            in_the_past("The time of the reply", at),
            check_text("The answer", words, MAX_WORDS_LENGTH),
        )
        _require_fitting(request, kind, at, words)
        row = Outcome(
            piece=piece,
            by=by,
            request=request,
            kind=kind,
            at=at,
            speaker=line("The name", speaker),
            words=words,
        )
        row.log()
        if kind == Outcome.Kind.ANSWERED:
            jobs.enqueue("reporting", jobs.DESK, piece.assignment_id, payload=Reported(answer=row.pk))
            for key in piece.assignment.pieces.filter(state=Piece.State.APPROVED).values_list(
                "pk", flat=True
            ):
                each = piece if key == piece.pk else fresh_piece(key)
                if each.current and Fairness(each, each.current).case_of(request.party):
                    reopen(each, "an answer came", by)
                    save_piece(each)
        return row


def _require_fitting(request: Request, kind: str, at: datetime, words: str) -> None:
    earlier = [(outcome.kind, outcome.words) for outcome in request.outcomes.all()]
    if (kind, words) in earlier:
        raise ProofdeskError("That is on record already.")
    if kind == Outcome.Kind.ANSWERED and not any(map(str.isalnum, words)):
        raise ProofdeskError("Give the answer, word for word.")
    if kind == Outcome.Kind.MISTAKE and not words:
        raise ProofdeskError("Say what the mistake was.")
    if kind != Outcome.Kind.MISTAKE and at < request.sent_at.replace(second=0, microsecond=0):
        raise ProofdeskError("The reply cannot have come before the request was sent.")
    if kind in (Outcome.Kind.MISTAKE, Outcome.Kind.UNREACHABLE) and Outcome.Kind.ANSWERED in dict(earlier):
        raise ProofdeskError("This request was answered, and an answer stays on record.")

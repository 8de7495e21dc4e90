"""A lawyer's sign-off. It covers the revision that the lawyer read, and no other."""

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied

from common.errors import ProofdeskError
from editorial.access import Right, allowed, display_name
from editorial.fairness.changes import line, recording
from editorial.fairness.models import LegalStep
from editorial.fairness.standing import Legal, legal_of
from editorial.filing.orders import check_text
from editorial.models import Piece, Revision
from editorial.revisions import require_unchanged

Kind = LegalStep.Kind


def possible_lawyers(piece: Piece) -> list[User]:
    people = User.objects.filter(is_active=True).exclude(pk=piece.assignment.reporter_id or 0)
    return [person for person in people.order_by("username") if allowed(person, Right.READ, piece.assignment)]


def may_give_opinion(user: User, piece: Piece, legal: Legal) -> bool:
    """The lawyer, if they have an account. Otherwise an editor records what the lawyer told them."""
    if legal.requirement and legal.requirement.lawyer_id:
        return legal.requirement.lawyer_id == user.pk
    return allowed(user, Right.APPROVE, piece.assignment)


def require_sign_off(piece: Piece, *, lawyer: User | None = None, note: str = "", by: User) -> None:
    """Requiring it again names another lawyer, and sets aside any earlier sign-off."""
    with recording(piece, by, Right.EDIT) as (piece, revision):
        if legal_of(piece, revision).requirement and not allowed(by, Right.APPROVE, piece.assignment):
            raise PermissionDenied("Only another editor can change the lawyer of your own piece.")
        if lawyer and lawyer not in possible_lawyers(piece):
            raise ProofdeskError("The lawyer must be able to read the piece, and cannot be its reporter.")
        name = display_name(lawyer) if lawyer else ""
        _note(piece, revision, Kind.REQUIRE, note, by, lawyer=lawyer, lawyer_name=name)


def lift_requirement(piece: Piece, note: str, *, by: User) -> None:
    with recording(piece, by, Right.APPROVE) as (piece, revision):
        _required(piece, revision)
        if not note.strip():
            raise ProofdeskError("Give a reason. It goes on the record.")
        _note(piece, revision, Kind.LIFT, note, by)


def give_opinion(
    piece: Piece, *, signs: bool, lawyer_name: str = "", note: str = "", seen: int, by: User
) -> None:
    with recording(piece, by, Right.READ) as (piece, revision):
        if not may_give_opinion(by, piece, legal_of(piece, revision)):
            raise PermissionDenied(
                "Only the lawyer who was asked can do this or, if they have no account, an approving editor."
            )
        lawyer = _required(piece, revision).lawyer
        require_unchanged(revision, seen)
        name = display_name(lawyer) if lawyer else line("The lawyer’s name", lawyer_name, required=True)
        if not (signs or note.strip()):
            raise ProofdeskError("Say what the objection is.")
        _note(piece, revision, Kind.SIGN if signs else Kind.OBJECT, note, by, lawyer=lawyer, lawyer_name=name)


def _required(piece: Piece, revision: Revision) -> LegalStep:
    if requirement := legal_of(piece, revision).requirement:
        return requirement
    raise ProofdeskError("No lawyer’s sign-off is required for this piece.")


def _note(piece: Piece, revision: Revision, kind: str, note: str, by: User, **who: object) -> None:
    note = check_text("The note", note)
    LegalStep(
        piece=piece, by=by, kind=kind, revision=revision, number=revision.number, note=note, **who
    ).log()

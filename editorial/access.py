"""Who may do what. Pages, the API and the admin site all ask here.

`None` in place of a user is whoever runs the command line, who already holds the database.
"""

from collections.abc import Callable
from enum import Enum
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from common import audit
from editorial.models import Piece
from research.models import Assignment

REPORTER, EDITOR, AUDITOR = ROLES = ("Reporter", "Editor", "Auditor")


class Right(Enum):
    """Each value is what a person who lacks the right is told."""

    READ = "Your account has no role yet, or this assignment holds a confidential upload."
    FILE = "Only reporters and editors can do this."
    WORK = "Only the assignment’s reporter and the editors can change it."
    EDIT = "Only an editor can do this."
    APPROVE = "Only an editor can approve, and nobody but an administrator approves their own piece."
    AUDIT = "Only auditors and administrators can see the audit record."
    ADMINISTER = "Only an administrator can do this."


def roles_of(user: User) -> frozenset[str]:
    if "_roles" not in user.__dict__:
        user.__dict__["_roles"] = frozenset(user.groups.filter(name__in=ROLES).values_list("name", flat=True))
    return user.__dict__["_roles"]


def allowed(user: User | None, right: Right, assignment: Assignment | None = None) -> bool:
    if user is None:
        return right is not Right.APPROVE
    if not user.is_active:
        return False
    if user.is_superuser:
        return True
    roles = roles_of(user)
    own = assignment is not None and assignment.reporter_id == user.pk
    secret = assignment is not None and assignment.confidential
    return {
        Right.READ: EDITOR in roles or (bool(roles) and (own or not secret)),
        Right.FILE: EDITOR in roles or REPORTER in roles,
        Right.WORK: EDITOR in roles or (REPORTER in roles and own),
        Right.EDIT: EDITOR in roles,
        Right.APPROVE: EDITOR in roles and not own,
        Right.AUDIT: AUDITOR in roles,
        Right.ADMINISTER: False,
    }[right]


def require(user: User | None, right: Right, assignment: Assignment | None = None) -> None:
    if not allowed(user, right, assignment):
        raise PermissionDenied(right.value)


def readable(user: User, rows: QuerySet, path: str = "assignment__") -> QuerySet:
    """Narrow `rows` to those whose assignment, reached by `path`, the user may read."""
    require(user, Right.READ)
    if allowed(user, Right.EDIT):
        return rows
    return rows.filter(Q(**{f"{path}confidential": False}) | Q(**{f"{path}reporter": user}))


def editors() -> QuerySet[User]:
    """Everybody who can act as an editor now."""
    return User.objects.filter(Q(groups__name=EDITOR) | Q(is_superuser=True), is_active=True).distinct()


def load_assignment(user: User, assignment_id: int) -> Assignment:
    assignment = get_object_or_404(Assignment.objects.select_related("reporter", "editor"), pk=assignment_id)
    require(user, Right.READ, assignment)
    return assignment


def load_piece(user: User, piece_id: int) -> Piece:
    pieces = Piece.objects.select_related("assignment", "current__handoff_version", "current__checked")
    piece = get_object_or_404(pieces, pk=piece_id)
    require(user, Right.READ, piece.assignment)
    return piece


def rights(user: User, assignment: Assignment | None = None) -> dict[str, bool]:
    """For templates: `may.approve`, `may.work` and so on."""
    return {right.name.lower(): allowed(user, right, assignment) for right in Right}


def role_context(request: HttpRequest) -> dict[str, Callable[[], Any]]:
    user = getattr(request, "user", None)
    return {"may": lambda: rights(user) if user and user.is_authenticated else {}}


def actor_name(user: User | None) -> str:
    return user.get_username() if user else audit.COMMAND_LINE


def display_name(user: User | None) -> str:
    return (user.get_full_name() or user.get_username()) if user else "Proofdesk"

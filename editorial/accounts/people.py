"""Who has an account, and in what roles. Each change checks the right and is audited."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import Group, User
from django.contrib.sessions.models import Session
from django.db import transaction

from common import audit
from common.errors import ProofdeskError
from editorial.access import EDITOR, ROLES, Right, actor_name, require
from editorial.accounts.links import Purpose, make_link, still_works
from editorial.accounts.models import Link

ADMINISTRATOR = "Administrator"
ALL_ROLES = (*ROLES, ADMINISTRATOR)


def known_as(name: str) -> list[User]:
    """Those with this user name or email address, the closest first.

    Compared here, because SQLite ignores the case of ASCII letters only.
    """
    folded = _folded(name)
    rows = User.objects.values_list("pk", "username", "email")
    keys = [key for key, *names in rows if folded and folded in map(_folded, names)]
    found = User.objects.filter(pk__in=keys).order_by("pk")
    return sorted(found, key=lambda person: (person.username != name, not person.is_active))


def roles_held(person: User) -> list[str]:
    held = {group.name for group in person.groups.all()}
    return [role for role in ROLES if role in held] + [ADMINISTRATOR] * person.is_superuser


@contextmanager
def changing_people() -> Iterator[None]:
    """One change at a time, so that two administrators cannot remove each other, nor a link work twice."""
    with transaction.atomic():
        Group.objects.select_for_update(no_key=True).get_or_create(name=EDITOR)
        yield


def invite(email: str, roles: list[str], *, by: User) -> tuple[Link, str]:
    """A second invitation to an address replaces the first."""
    with _administering(by):
        if email:
            _require_free(email)
            Link.live().filter(purpose=Purpose.INVITATION, email__iexact=email).update(ended=True)
        link, path = make_link(Purpose.INVITATION, email=email, roles=roles, by=by)
        audit.record("invitation.made", actor_name(by), invitation=link.pk, roles=roles)
    return link, path


def withdraw_invitation(link: Link, *, by: User) -> None:
    with _administering(by):
        if not Link.live().filter(pk=link.pk).update(ended=True):
            raise ProofdeskError("That invitation has already been used or withdrawn, or has run out.")
        audit.record("invitation.withdrawn", actor_name(by), invitation=link.pk)


def create_account(link: Link, person: User) -> None:
    """Save the new `person`, in the roles that the link gives."""
    with changing_people():
        use_link(link)
        _require_free(person.username, person.email)
        person.save()
        _give_roles(person, link.roles)
        audit.record("account.created", actor_name(person), **{link.purpose: link.pk}, roles=link.roles)


def use_link(link: Link) -> None:
    """Call it within `changing_people`."""
    if not still_works(link):
        raise ProofdeskError("This link has just been used or withdrawn.")
    Link.objects.filter(pk=link.pk).update(ended=True)


def change_details(person: User, name: str, email: str) -> None:
    with changing_people():
        if email != person.email:
            _require_free(email, but=person)
            Link.live().filter(person=person).update(ended=True)
        person.first_name, person.last_name, person.email = name, "", email
        person.save(update_fields=["first_name", "last_name", "email"])
        audit.record("account.changed", actor_name(person))


def set_roles(person: User, roles: list[str], *, by: User) -> None:
    with _administering(by):
        person.refresh_from_db()
        before = roles_held(person)
        if ADMINISTRATOR not in roles:
            _step_down(person)
        _give_roles(person, roles)
        audit.record("account.roles_set", actor_name(by), person=person.username, before=before, roles=roles)


def set_active(person: User, active: bool, *, by: User) -> None:
    """An account is never deleted, as the record names it. Deactivating ends its sessions and tokens."""
    with _administering(by):
        person.refresh_from_db()
        if not active:
            _step_down(person)
            Link.live().filter(person=person).update(ended=True)
            person.tokens.all().delete()
        if active != person.is_active:  # Also on the way back, for any that were left from before.
            _end_sessions(person)
        person.is_active = active
        person.save(update_fields=["is_active"])
        action = "account.reactivated" if active else "account.deactivated"
        audit.record(action, actor_name(by), person=person.username)


@contextmanager
def _administering(by: User) -> Iterator[None]:
    with changing_people():
        require(User.objects.get(pk=by.pk), Right.ADMINISTER)
        yield


def _end_sessions(person: User) -> None:
    """Django only ignores an inactive account's sessions, and would honour them again."""
    sessions = Session.objects.iterator()
    theirs = [session.pk for session in sessions if session.get_decoded().get(SESSION_KEY) == str(person.pk)]
    Session.objects.filter(pk__in=theirs).delete()


def _step_down(person: User) -> None:
    """The links that an administrator handed out go with the office."""
    others = User.objects.filter(is_superuser=True, is_active=True).exclude(pk=person.pk)
    if person.is_superuser and not others.exists():
        raise ProofdeskError(f"{person.username} is the last administrator. Appoint another one first.")
    Link.live().filter(by=person).update(ended=True)


def _give_roles(person: User, roles: Iterable[str]) -> None:
    person.groups.set([Group.objects.get_or_create(name=role)[0] for role in ROLES if role in roles])
    person.is_superuser = ADMINISTRATOR in roles
    person.save(update_fields=["is_superuser"])


def _require_free(*names: str, but: User | None = None) -> None:
    for name in names:
        if any(person != but for person in known_as(name)):
            raise ProofdeskError(f"There is already an account for {name}.")


def _folded(name: str) -> str:
    return User.normalize_username(name).strip().casefold()

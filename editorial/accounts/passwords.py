"""Changing a password, and replacing a forgotten one."""

from collections.abc import Callable
from datetime import timedelta

from axes.utils import reset as end_lockout
from django.contrib.auth.models import User
from django.utils import timezone

from common import audit
from common.errors import ProofdeskError
from editorial.access import Right, actor_name, require
from editorial.accounts.links import Purpose, email_link, make_link
from editorial.accounts.models import Link
from editorial.accounts.people import changing_people, known_as, use_link

MAX_RESET_EMAILS_AN_HOUR = 3


def set_password(person: User, password: str, link: Link | None = None) -> None:
    """Ends the person's other sessions, their reset links and any lockout; by a link, their tokens too."""
    person.set_password(password)
    with changing_people():
        if link:
            use_link(link)
        person.save(update_fields=["password"])
        _end_links_and_lockout(person)
        if link:
            audit.record("password.reset", actor_name(person), tokens_revoked=_revoke_tokens(person))
        else:
            audit.record("password.changed", actor_name(person))


def note_reset_on_server(person: User) -> None:
    """What follows Django's `changepassword`."""
    with changing_people():
        _end_links_and_lockout(person)
        revoked = _revoke_tokens(person)
        audit.record("password.reset", audit.COMMAND_LINE, person=person.username, tokens_revoked=revoked)


def hand_over_reset(person: User, *, by: User | None) -> tuple[Link, str]:
    require(by, Right.ADMINISTER)
    if not person.is_active:
        raise ProofdeskError(f"The account of {person.username} is deactivated. Reactivate it first.")
    with changing_people():
        audit.record("password.link_made", actor_name(by), person=person.username)
        return make_link(Purpose.RESET, person=person, by=by)


def email_reset(name: str, full_url: Callable[[str], str]) -> None:
    """Email a link to the person of that name, unless there is none or they have just had several."""
    person = next((person for person in known_as(name) if person.is_active and person.email), None)
    if person is None:
        return
    with changing_people():
        recent = Link.objects.filter(
            person=person, by=None, created_at__gt=timezone.now() - timedelta(hours=1)
        )
        if recent.count() >= MAX_RESET_EMAILS_AN_HOUR:
            return
        link, path = make_link(Purpose.RESET, person=person)
    if email_link(link, full_url(path)):
        audit.record("password.link_requested", person=person.username)
    else:
        link.delete()  # Nobody has it, so it does not count against the allowance.


def _end_links_and_lockout(person: User) -> None:
    Link.live().filter(person=person).update(ended=True)
    end_lockout(username=person.username)


def _revoke_tokens(person: User) -> int:
    """Whoever had the old password could have made one."""
    return person.tokens.all().delete()[0]

"""Changing a password, and replacing a forgotten one."""

from datetime import timedelta

from axes.utils import reset as end_lockout
from django.contrib.auth.models import User
from django.utils import timezone

from common import audit
from common.errors import ProofdeskError
from editorial.access import Right, actor_name, require
from editorial.accounts.links import Purpose, make_link
from editorial.accounts.models import Link
from editorial.accounts.people import changing_people, known_as, use_link

MAX_RESET_EMAILS_AN_HOUR = 3


def set_password(person: User, password: str, link: Link | None = None) -> None:
    """Ends the person's other sessions, their reset links and any lockout."""
    person.set_password(password)
    with changing_people():
        if link:
            use_link(link)
        person.save(update_fields=["password"])
        Link.live().filter(person=person).update(ended=True)
        end_lockout(username=person.username)
        audit.record("password.reset" if link else "password.changed", actor_name(person))


def hand_over_reset(person: User, *, by: User | None) -> tuple[Link, str]:
    require(by, Right.ADMINISTER)
    if not person.is_active:
        raise ProofdeskError(f"The account of {person.username} is deactivated. Reactivate it first.")
    with changing_people():
        audit.record("password.link_made", actor_name(by), person=person.username)
        return make_link(Purpose.RESET, person=person, by=by)


def request_reset(name: str) -> tuple[Link, str] | None:
    """A link to email to the person of that name, unless there is none or they have just had several."""
    person = next((person for person in known_as(name) if person.is_active and person.email), None)
    if person is None:
        return None
    with changing_people():
        recent = Link.objects.filter(
            person=person, by=None, created_at__gt=timezone.now() - timedelta(hours=1)
        )
        if recent.count() >= MAX_RESET_EMAILS_AN_HOUR:
            return None
        audit.record("password.link_requested", person=person.username)
        return make_link(Purpose.RESET, person=person)

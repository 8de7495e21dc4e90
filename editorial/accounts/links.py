"""Making, finding and sending one-time links.

The key travels in the query string, which Django never logs, and the page that it opens moves it into
the session, so that it is in no Referer either.
"""

import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from common.errors import ProofdeskError
from editorial.accounts.models import Link, key_hash, new_key
from editorial.publishing.mail import deliver

Purpose = Link.Purpose

_PAGES = {Purpose.SETUP: "setup", Purpose.INVITATION: "join", Purpose.RESET: "new-password"}
_LIFETIMES = {
    Purpose.SETUP: timedelta(days=7),
    Purpose.INVITATION: timedelta(days=7),
    Purpose.RESET: timedelta(days=1),
}
_SUBJECTS = {
    Purpose.INVITATION: "Your invitation to Proofdesk",
    Purpose.RESET: "A new password for Proofdesk",
}

log = logging.getLogger("proofdesk.accounts")


def make_link(purpose: Purpose, **fields: Any) -> tuple[Link, str]:
    """The link's record, and its path, which cannot be had again."""
    key, expiry = new_key(), timezone.now() + _LIFETIMES[purpose]
    link = Link.objects.create(purpose=purpose, key_hash=key_hash(key), expires_at=expiry, **fields)
    return link, f"{reverse(_PAGES[purpose])}?key={key}"


def find_link(purpose: Purpose, hashed_key: str) -> Link | None:
    link = Link.live().filter(purpose=purpose, key_hash=hashed_key).first()
    return link if link and still_works(link) else None


def still_works(link: Link) -> bool:
    if link.purpose == Purpose.SETUP and User.objects.exists():
        return False
    return Link.live().filter(pk=link.pk).exclude(person__is_active=False).exists()


def email_link(link: Link, url: str) -> bool:
    """Whether it was sent."""
    address = link.person.email if link.person else link.email
    if not (settings.EMAIL_URL and address):
        return False
    body = render_to_string(f"accounts/{link.purpose}.txt", {"link": link, "url": url})
    try:
        deliver(_SUBJECTS[Purpose(link.purpose)], body, [address])
    except ProofdeskError as error:
        log.warning("link=%s could not be emailed. %s", link.pk, error)
        return False
    return True

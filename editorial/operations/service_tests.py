"""The part of the diagnosis that looks outwards: search, fetching, email and WordPress."""

from collections.abc import Callable
from typing import Literal

from django.conf import settings
from django.contrib.auth.models import User
from django.utils.timesince import timesince

from common.errors import ProofdeskError
from editorial.publishing.mail import try_addresses
from editorial.publishing.models import Trouble
from editorial.publishing.wordpress import try_password, wordpress_is_set
from research.documents import Miss
from research.fetching import Fetcher, Request
from research.search import configured_search

State = Literal["ok", "untested", "off", "warning", "fault"]
Verdict = tuple[State, str]

_TEST_QUERY = "journalism"
_TRIAL_URL = "https://example.com/"
_ADDRESSES_TRIED = 5


def search(live: bool) -> Verdict:
    service = configured_search()
    if service is None:
        return "off", "PROOFDESK_SEARCH is off, so research reads only the links and files that it is given."
    if not live:
        return "untested", f"Set to {service.name}."
    if not (found := service.search(_TEST_QUERY, 3)):
        return (
            "warning",
            f"{service.name} answered, but found nothing for “{_TEST_QUERY}”. Check its engines.",
        )
    if found[0].despite:
        return "warning", f"A test search found pages, but only after a failure. {found[0].despite}"
    return "ok", f"A test search of {service.name} found pages."


def fetching(live: bool) -> Verdict:
    """A desk with search off may be cut off on purpose, so it fetches only a page that is named."""
    url = settings.PROOFDESK_TRIAL_URL or (_TRIAL_URL if configured_search() else "off")
    if url.lower() == "off":
        return "untested", "Set PROOFDESK_TRIAL_URL to a page for the live tests to fetch."
    way = "through PROOFDESK_PROXY" if settings.PROOFDESK_PROXY else "with no proxy"
    if not live:
        return "untested", f"Pages are fetched {way}. The live tests try {url}"
    with Fetcher() as fetcher:
        [page] = fetcher.fetch_all([Request(url)])
    if isinstance(page, Miss):
        return "fault", (
            f"{url} could not be fetched {way}. {page.reason} "
            "This network may need PROOFDESK_PROXY or PROOFDESK_CA_FILE."
        )
    return "ok", f"Fetched {url}"


def email(live: bool, database_is_ready: bool) -> Verdict:
    if not settings.EMAIL_URL:
        return "off", "Set EMAIL_URL for notices, invitations and password resets by email."
    if not settings.EMAIL_URL.startswith("smtp"):
        return "warning", "EMAIL_URL names no mail server, so email reaches nobody."
    people = User.objects.filter(is_active=True).exclude(email="").order_by("-is_superuser", "pk")
    addresses = [person.email for person in people[:_ADDRESSES_TRIED]] if database_is_ready else []
    service = Trouble.Service.EMAIL
    if live:
        _try(service, lambda: try_addresses(addresses), database_is_ready)
    if database_is_ready and (trouble := _last_trouble(service)):
        return trouble
    if not live:
        return "untested", f"Set up, to be sent from {settings.DEFAULT_FROM_EMAIL}."
    if not addresses:
        return "untested", "The mail server accepts the sender. No account has an address to try yet."
    return "ok", (
        f"The mail server accepts the sender and the {len(addresses)} addresses tried. "
        "`proofdesk sendtestemail ADDRESS` sends a message."
    )


def wordpress(live: bool, database_is_ready: bool) -> Verdict:
    if not wordpress_is_set():
        return "off", "Set WORDPRESS_URL, WORDPRESS_USER and WORDPRESS_PASSWORD to send drafts there."
    if live:
        _try(Trouble.Service.WORDPRESS, try_password, database_is_ready)
        return "ok", "WordPress accepts the password, and its user may write posts."
    trouble = _last_trouble(Trouble.Service.WORDPRESS) if database_is_ready else None
    return trouble or ("untested", "Set up. The live tests try the password.")


def _try(service: Trouble.Service, test: Callable[[], None], remember: bool) -> None:
    cause = ""
    try:
        test()
    except ProofdeskError as error:
        cause = str(error)
        raise
    finally:
        if remember:
            Trouble.note(service, cause)


def _last_trouble(service: Trouble.Service) -> Verdict | None:
    if (trouble := Trouble.objects.filter(service=service).first()) is None:
        return None
    return "fault", f"Its last use failed, {timesince(trouble.at)} ago. {trouble.cause}"

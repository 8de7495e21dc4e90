"""Settings that can be read but cannot work, as system checks. None of them uses the network."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from django.conf import settings
from django.core import checks

from common.errors import ProofdeskError


def check_settings(**kwargs: Any) -> list[checks.CheckMessage]:
    return [*_errors(), *_warnings()]


def _errors() -> Iterator[checks.Error]:
    rules: tuple[Callable[[], object], ...] = (_model, _search, _fetching, _wordpress)
    for number, rule in enumerate(rules, 1):
        try:
            rule()
        except ProofdeskError as error:
            yield checks.Error(str(error), id=f"proofdesk.E{number:03}")


def _warnings() -> Iterator[checks.Warning]:
    for_a_model = (
        settings.OPENAI_BASE_URL,
        settings.PROOFDESK_SECOND_OPINION,
        *settings.PROOFDESK_ROLE_MODELS.values(),
    )
    doubts = {
        "PROOFDESK_MODEL is empty, so the local engine runs and the other model settings are unused.": (
            any(for_a_model) and not settings.PROOFDESK_MODEL
        ),
        "EMAIL_URL is set but PROOFDESK_URL is not, so links in email will work only on this machine.": (
            settings.EMAIL_URL and not settings.PROOFDESK_URL
        ),
        "Mail servers often refuse email from localhost. Set PROOFDESK_FROM_EMAIL.": (
            settings.EMAIL_URL.startswith("smtp") and settings.DEFAULT_FROM_EMAIL.endswith("@localhost")
        ),
        "PROOFDESK_DEBUG is on for a site with a public address, so errors show code and data to visitors.": (
            settings.DEBUG and settings.PROOFDESK_URL
        ),
    }
    for number, (doubt, applies) in enumerate(doubts.items(), 1):
        if applies:
            yield checks.Warning(doubt, id=f"proofdesk.W{number:03}")


def _model() -> None:
    if settings.PROOFDESK_MODEL:
        from common.chat import Chat

        Chat("writer")
        if not (settings.OPENAI_BASE_URL or settings.OPENAI_API_KEY):
            raise ProofdeskError(
                "PROOFDESK_MODEL needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own."
            )


def _search() -> None:
    from research.search import configured_search

    configured_search()


def _fetching() -> None:
    if settings.PROOFDESK_FETCH_ALLOW:
        from research.fetching.addresses import allowed_places

        allowed_places(settings.PROOFDESK_FETCH_ALLOW)


def _wordpress() -> None:
    names = ("WORDPRESS_URL", "WORDPRESS_USER", "WORDPRESS_PASSWORD")
    missing = [name for name in names if not getattr(settings, name)]
    if len(missing) == len(names):
        return
    if missing:
        raise ProofdeskError(f"Sending to WordPress also needs {' and '.join(missing)}.")
    url = settings.WORDPRESS_URL.lower()
    if not re.match(r"https://[^/]|http://(localhost|127\.[0-9.]+|\[::1\])(:|/|$)", url):
        raise ProofdeskError(
            "WORDPRESS_URL must be a URL that starts with https://, to protect the password."
        )

"""A form acts once, however often a double click or a reload sends it."""

import hashlib
import time
from collections.abc import Callable
from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from editorial.models import SentForm

REMEMBERED = timedelta(days=7)
_WAIT_SECONDS = 15


def once(request: HttpRequest, act: Callable[[], HttpResponse], again: str = "") -> HttpResponse:
    """A repeat is sent where the first went, and told `again`. A form for which `act` raised can be resent.

    Django masks the CSRF token afresh each time that it draws a page, so the token tells a form that was
    sent twice from two forms that were filled in alike.
    """
    if len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH:
        return act()
    key = _key(request)
    sent, give_up = SentForm.objects.filter(key=key), time.monotonic() + _WAIT_SECONDS
    while not (claim := SentForm.objects.get_or_create(key=key))[1]:
        if claim[0].led_to or time.monotonic() > give_up:
            messages.info(request, again or "That form had been sent already, so nothing was done twice.")
            return redirect(claim[0].led_to or "/")
        time.sleep(0.1)
    try:
        response = act()
    except BaseException:
        sent.delete()
        raise
    sent.update(led_to=response.get("Location") or request.path)
    SentForm.objects.filter(created_at__lt=timezone.now() - REMEMBERED).delete()
    return response


def _key(request: HttpRequest) -> str:
    """Keyed with the desk's secret, as a form may hold a password."""
    files = hashlib.sha256()
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            files.update(f"{field} {upload.name} {upload.size}".encode(errors="replace"))
            for chunk in upload.chunks():
                files.update(chunk)
            upload.seek(0)
    form = ascii([request.user.pk, request.path, sorted(request.POST.lists()), files.hexdigest()])
    return salted_hmac(__name__, form, algorithm="sha256").hexdigest()

"""One-time links and API tokens. Each is a long random key, of which only the hash is kept."""

import hashlib
import secrets
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

USER = settings.AUTH_USER_MODEL


def new_key() -> str:
    """Hexadecimal, so that no mail program or terminal takes its end for punctuation."""
    return secrets.token_hex(20)


def key_hash(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


class Link(models.Model):
    class Purpose(models.TextChoices):
        SETUP = "setup"
        INVITATION = "invitation"
        RESET = "reset"

    purpose = models.CharField(max_length=10, choices=Purpose)
    key_hash = models.CharField(max_length=64, unique=True)
    email = models.EmailField(blank=True, help_text="Who was invited.")
    roles = models.JSONField(default=list, blank=True)
    person = models.ForeignKey(
        USER, models.CASCADE, null=True, blank=True, related_name="+", help_text="Whose password it resets."
    )
    by = models.ForeignKey(USER, models.CASCADE, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    ended = models.BooleanField(default=False, help_text="Used, replaced or withdrawn.")

    def __str__(self) -> str:
        return f"Link {self.pk}: {self.purpose}"

    @classmethod
    def live(cls) -> models.QuerySet[Self]:
        return cls.objects.filter(ended=False, expires_at__gt=timezone.now())


class Token(models.Model):
    """Lets a program act as its owner, with the owner's roles as they stand at each request."""

    owner = models.ForeignKey(USER, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    key_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Token {self.pk}"

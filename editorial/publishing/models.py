"""What has been allowed to leave the desk, what waits to, and what became of it."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from common.models import Permanent
from editorial.models import Piece, Referral
from research.models import Assignment

USER = settings.AUTH_USER_MODEL


class Release(Permanent):
    """An editor's leave for these exact words to go into exports. The latest row for the words holds."""

    piece = models.ForeignKey(Piece, models.PROTECT, related_name="releases")
    sentence_id = models.CharField(max_length=20)
    text = models.TextField()
    granted = models.BooleanField(help_text="False takes an earlier release back.")
    by = models.ForeignKey(USER, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"Release {self.pk}"


class HeldSearch(models.Model):
    """A query that research would have sent, had the assignment no confidential source."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        DISCARDED = "discarded"

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="held_searches")
    query = models.TextField(help_text="Once it is sent: as the person worded it.")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    origin = models.ForeignKey(Referral, models.PROTECT, null=True, blank=True, related_name="+")
    sent_as = models.OneToOneField(Referral, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Held search {self.pk}"


class WordPressPost(models.Model):
    """A piece's post on one site, and how it read when Proofdesk last wrote it."""

    piece = models.ForeignKey(Piece, models.PROTECT, related_name="wordpress_posts")
    site = models.TextField()
    copy = models.PositiveIntegerField(
        default=0, help_text="Each new draft that an editor asks for adds one."
    )
    post_id = models.BigIntegerField(null=True, blank=True)
    written = models.CharField(max_length=64, blank=True, help_text="The fingerprint of what WordPress kept.")
    attempted = models.CharField(max_length=64, blank=True, help_text="Of a write whose reply never came.")
    left_alone = models.BooleanField(default=False, help_text="The last sending found it changed or live.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["piece", "site"], name="one_post_a_site")]

    def __str__(self) -> str:
        return f"WordPress post {self.post_id}"


class Trouble(models.Model):
    """Why a service's last use failed. A success removes the row."""

    class Service(models.TextChoices):
        EMAIL = "email"
        WORDPRESS = "wordpress"

    service = models.CharField(max_length=10, choices=Service, primary_key=True)
    cause = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Trouble with {self.service}"

    @classmethod
    def note(cls, service: Service, cause: str) -> None:
        """With no cause, the service has just worked."""
        if cause:
            cls.objects.update_or_create(service=service, defaults={"cause": cause, "at": timezone.now()})
        else:
            cls.objects.filter(service=service).delete()

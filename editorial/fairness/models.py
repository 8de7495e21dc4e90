"""Who was asked for comment and what they said, what reporters confirmed, and what a lawyer passed."""

import secrets
from typing import ClassVar

from django.conf import settings
from django.db import models
from django.utils import timezone

from common import audit
from common.models import Permanent
from editorial.access import actor_name
from editorial.models import Piece, Revision
from research.models import Assignment

USER = settings.AUTH_USER_MODEL


class Logged(Permanent):
    """A row for whose every field an audit event vouches."""

    EVENT: ClassVar[str]

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="+")
    piece = models.ForeignKey(Piece, models.PROTECT, related_name="+")
    by = models.ForeignKey(USER, models.PROTECT, related_name="+")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{str(self._meta.verbose_name).capitalize()} {self.pk}"

    def digest(self) -> str:
        """Empty fields are left out, so that adding a field changes no earlier row's hash."""
        values = {field.attname: getattr(self, field.attname) for field in self._meta.concrete_fields}
        return audit.digest(*(f"{name}={value}" for name, value in sorted(values.items()) if value))

    def log(self) -> None:
        """Store the row, with its event."""
        self.assignment_id = self.piece.assignment_id
        self.save()
        audit.record(
            self.EVENT,
            actor_name(self.by),
            assignment_id=self.assignment_id,
            piece_id=self.piece_id,
            row=self.pk,
            sha256=type(self).objects.get(pk=self.pk).digest(),
        )


class Mark(Logged):
    """A person's word on whether a sentence accuses a party. The latest holds."""

    EVENT = "accusation.marked"

    party = models.TextField()
    sentence_id = models.CharField(max_length=20)
    sentence_text = models.TextField()
    accuses = models.BooleanField(help_text="False dismisses the item, for as long as its words stay.")
    reason = models.TextField(blank=True)

    class Meta:
        verbose_name = "accusation mark"


class Request(Logged):
    """One attempt to get a party's comment. It serves every piece of the assignment."""

    EVENT = "reply.requested"

    class How(models.TextChoices):
        EMAIL = "email", "By email"
        PHONE = "phone", "By phone"
        MESSAGE = "message", "By text message"
        LETTER = "letter", "By letter"
        IN_PERSON = "in_person", "In person"

    party = models.TextField()
    sent_to = models.TextField()
    how = models.CharField(max_length=10, choices=How)
    sent_at = models.DateTimeField()
    deadline = models.DateTimeField()
    message = models.TextField(blank=True)
    points = models.JSONField(help_text="The id, words and records of each sentence that was put to them.")

    class Meta:
        verbose_name = "request for comment"
        verbose_name_plural = "requests for comment"

    @property
    def outcome(self) -> "Outcome | None":
        return max(self.outcomes.all(), key=lambda outcome: outcome.pk, default=None)

    @property
    def is_overdue(self) -> bool:
        return self.deadline <= timezone.now()

    @property
    def is_void(self) -> bool:
        return any(outcome.kind == Outcome.Kind.MISTAKE for outcome in self.outcomes.all())


class Outcome(Logged):
    """What came of a request. An answer may follow a refusal, or another answer."""

    EVENT = "reply.recorded"

    class Kind(models.TextChoices):
        ANSWERED = "answered", "Answered"
        DECLINED = "declined", "Declined to comment"
        UNREACHABLE = "unreachable", "Could not be reached"
        MISTAKE = "mistake", "The request was recorded by mistake"

    request = models.ForeignKey(Request, models.PROTECT, related_name="outcomes")
    kind = models.CharField(max_length=12, choices=Kind)
    at = models.DateTimeField("received")
    speaker = models.TextField(blank=True, help_text="Who answered, if not the party.")
    words = models.TextField(blank=True)

    class Meta:
        verbose_name = "reply"
        verbose_name_plural = "replies"


def new_salt() -> str:
    return secrets.token_hex(16)


class Record(Logged):
    """Something that a reporter heard or saw. Unless it is on the record, the name is kept here alone."""

    EVENT = "reporting.recorded"

    class How(models.TextChoices):
        CALL = "call", "Phone call"
        INTERVIEW = "interview", "Interview"
        MESSAGE = "message", "Email or message"
        NOTEBOOK = "notebook", "Notebook"
        SEEN = "seen", "Seen at first hand"

    class Terms(models.TextChoices):
        ON = "on_the_record", "On the record"
        BACKGROUND = "on_background", "On background"
        OFF = "off_the_record", "Off the record"

    sentence_id = models.CharField(max_length=20)
    sentence_text = models.TextField()
    how = models.CharField(max_length=10, choices=How)
    when = models.DateField()
    terms = models.CharField(max_length=14, choices=Terms)
    with_whom = models.TextField(blank=True)
    description = models.TextField(blank=True, help_text="Their role or, on background, what was agreed.")
    words = models.TextField()
    verbatim = models.BooleanField("word for word", default=False)
    # Without it, whoever holds the audit log could try names against the row's hash.
    salt = models.CharField(max_length=32, default=new_salt)

    class Meta:
        verbose_name = "reporter’s record"


class LegalStep(Logged):
    EVENT = "legal.noted"

    class Kind(models.TextChoices):
        REQUIRE = "require", "Required a lawyer’s sign-off"
        LIFT = "lift", "Lifted the requirement"
        SIGN = "sign", "Signed off"
        OBJECT = "object", "Objected"

    kind = models.CharField(max_length=10, choices=Kind)
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    number = models.PositiveIntegerField("revision’s number")
    lawyer = models.ForeignKey(USER, models.PROTECT, null=True, blank=True, related_name="+")
    lawyer_name = models.TextField(blank=True)
    note = models.TextField(blank=True)

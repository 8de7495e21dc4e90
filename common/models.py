"""Jobs, model calls, cached verdicts and the audit log.

These sit below the other packages, so they name assignments and pieces by number, not by foreign key.
"""

from typing import Any, ClassVar, NoReturn, Self, TypeVar

from django.db import models
from django.utils import timezone

Record = TypeVar("Record", bound=models.Model)


class Overwrite(Exception):
    """Code tried to change or delete a permanent record."""


class PermanentQuerySet(models.QuerySet[Record]):
    def update(self, **kwargs: Any) -> NoReturn:
        raise Overwrite(self.model.__name__)

    def delete(self) -> NoReturn:
        raise Overwrite(self.model.__name__)


class PermanentManager(models.Manager[Record]):
    def get_queryset(self) -> PermanentQuerySet[Record]:
        return PermanentQuerySet(self.model, using=self._db)


class Permanent(models.Model):
    """A record that is written once."""

    created_at = models.DateTimeField(default=timezone.now, editable=False)

    objects: ClassVar[models.Manager[Self]] = PermanentManager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise Overwrite(type(self).__name__)
        super().save(*args, **{**kwargs, "force_insert": True})

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise Overwrite(type(self).__name__)


class Job(models.Model):
    """One run of one stage. `common.jobs` makes every change to it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"
        WITHDRAWN = "withdrawn"

    ACTIVE = (State.WAITING, State.RUNNING)
    STOPPED = (State.FAILED, State.CANCELLED)

    stage = models.CharField(max_length=30)
    queue = models.CharField(max_length=20)
    assignment_id = models.BigIntegerField(db_index=True)
    piece_id = models.BigIntegerField(null=True, blank=True)
    payload = models.JSONField(default=dict, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    run_after = models.DateTimeField(default=timezone.now)
    lease = models.CharField(max_length=32, blank=True)
    lease_until = models.DateTimeField(null=True, blank=True)
    progress = models.TextField(blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = "run"
        indexes = [models.Index(fields=["state", "queue", "run_after"])]

    def __str__(self) -> str:
        return f"Run {self.pk}: {self.stage}"


class ModelCall(Permanent):
    job = models.ForeignKey(Job, models.PROTECT, related_name="calls", verbose_name="run")
    key = models.CharField(max_length=128)
    role = models.CharField(max_length=20)
    purpose = models.TextField()
    model = models.TextField()
    prompt = models.TextField(help_text="The messages sent, as JSON.")
    reply = models.TextField(blank=True)
    error = models.TextField(blank=True)
    prompt_tokens = models.PositiveIntegerField(default=0)
    completion_tokens = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)

    def __str__(self) -> str:
        return f"Call {self.pk}: {self.role}"


class CachedVerdict(models.Model):
    """What a model said of some content, under that content's hash. Safe to empty."""

    key = models.CharField(max_length=64, primary_key=True)
    value = models.TextField()

    def __str__(self) -> str:
        return self.key


class AuditEvent(Permanent):
    """Each event's hash covers its own fields and the hash of the event before it."""

    number = models.BigIntegerField(primary_key=True)
    actor = models.CharField(max_length=150)
    action = models.CharField(max_length=50, db_index=True)
    assignment_id = models.BigIntegerField(null=True, blank=True, db_index=True)
    piece_id = models.BigIntegerField(null=True, blank=True)
    detail = models.JSONField(default=dict, blank=True)
    previous_hash = models.CharField(max_length=64, blank=True)
    hash = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"Event {self.number}: {self.action}"


class AuditHead(models.Model):
    """The end of the chain. Locking this one row puts writers in order, and it shows a cut-off tail."""

    number = models.BigIntegerField(default=0)
    hash = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"{self.number} {self.hash}"

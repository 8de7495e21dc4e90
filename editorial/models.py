"""Pieces, and the permanent record of how each was revised, checked, decided and approved."""

from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from pydantic import TypeAdapter

from common import stored
from common.brief import Brief
from common.english.tokens import flat
from common.models import Job, Permanent
from research.models import Assignment, HandoffVersion, Recheck, Snapshot
from writing.clearances import Clearance
from writing.draft import Draft
from writing.findings import KINDS, Finding

FINDINGS = TypeAdapter(list[Finding])
CLEARANCES = TypeAdapter(list[Clearance])
USER = settings.AUTH_USER_MODEL


def searchable(title: str, brief_json: str) -> str:
    brief = stored.load(Brief, brief_json) if brief_json else None
    return flat(
        " ".join([title, *([brief.question, *brief.subjects, *brief.sub_questions] if brief else [])])
    )


class Piece(models.Model):
    """One output of an assignment. Each is reviewed and approved on its own."""

    class State(models.TextChoices):
        PREPARING = "preparing", "In progress"
        REVIEW = "review", "In review"
        RETURNED = "returned", "Returned"
        APPROVED = "approved", "Approved"
        CORRECTION = "correction", "Possible correction"
        SPIKED = "spiked", "Spiked"

    WITH_EDITOR = (State.REVIEW, State.CORRECTION)

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="pieces")
    brief_json = models.TextField()
    writer_model = models.CharField(max_length=200, blank=True, help_text="Blank: the configured writer.")
    state = models.CharField(max_length=12, choices=State, default=State.PREPARING)
    current = models.ForeignKey("Revision", models.PROTECT, null=True, blank=True, related_name="+")
    watch_at = models.DateTimeField("next scheduled recheck", null=True, blank=True, db_index=True)
    wordpress_id = models.BigIntegerField(null=True, blank=True)
    wordpress_link = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Copied from the current revision, so that the queue reads no draft.
    title = models.TextField()
    open_counts = models.JSONField(default=dict, blank=True)
    search_text = models.TextField(blank=True, help_text="The words of its title, question and subjects.")

    class Meta:
        indexes = [models.Index(fields=["state", "updated_at"])]

    def __str__(self) -> str:
        return f"Piece {self.pk}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.search_text = searchable(self.title, self.brief_json)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("review", args=[self.pk])

    @cached_property
    def brief(self) -> Brief:
        return stored.load(Brief, self.brief_json)

    @property
    def notice(self) -> str:
        """The latest, whoever it is for."""
        return self.notices.order_by("pk").values_list("text", flat=True).last() or ""

    @property
    def open_by_kind(self) -> list[tuple[str, int]]:
        return [(kind, self.open_counts[kind]) for kind in KINDS if self.open_counts.get(kind)]


class Revision(Permanent):
    piece = models.ForeignKey(Piece, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    handoff_version = models.ForeignKey(HandoffVersion, models.PROTECT, related_name="+")
    cause = models.TextField()
    by = models.ForeignKey(USER, models.PROTECT, null=True, blank=True, related_name="+")
    job = models.ForeignKey(Job, models.PROTECT, null=True, blank=True, related_name="+", verbose_name="run")
    draft_json = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["piece", "number"], name="one_revision_a_number")]

    def __str__(self) -> str:
        return f"Revision {self.number} of piece {self.piece_id}"

    @cached_property
    def draft(self) -> Draft:
        return stored.load(Draft, self.draft_json)


class Check(Permanent):
    """What the checks found in one revision."""

    revision = models.OneToOneField(Revision, models.PROTECT, related_name="checked")
    findings_json = models.TextField()
    clearances_json = models.TextField(default="[]")

    def __str__(self) -> str:
        return f"Check {self.pk}"

    @cached_property
    def findings(self) -> list[Finding]:
        return stored.load_list(FINDINGS, self.findings_json)

    @cached_property
    def clearances(self) -> list[Clearance]:
        return stored.load_list(CLEARANCES, self.clearances_json)


class Decision(Permanent):
    class Action(models.TextChoices):
        APPROVE = "approve", "Approved"
        EDIT = "edit", "Edited"
        CUT = "cut", "Cut"
        GAP = "gap", "Restated as a gap"
        RESEARCH = "research", "Sent to research"
        REJECT = "reject", "Rejected and sent to research"
        BOTH = "both", "Reported both"
        CHOOSE = "choose", "Chose one record"
        DISMISS = "dismiss", "Dismissed"
        ACCEPT = "accept", "Accepted the refreshed evidence"
        ARCHIVE = "archive", "Cited the dated copy"
        CITE = "cite", "Took a passage as evidence"
        UNDO = "undo", "Undid a decision"
        RETURN = "return", "Returned to the reporter"
        SPIKE = "spike", "Spiked"
        RESUBMIT = "resubmit", "Sent back to review"

    piece = models.ForeignKey(Piece, models.PROTECT, related_name="decisions")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    action = models.CharField(max_length=10, choices=Action)
    note = models.TextField(blank=True)
    by = models.ForeignKey(USER, models.PROTECT, null=True, blank=True, related_name="+")
    finding_key = models.CharField(max_length=64, blank=True)
    finding_json = models.TextField(blank=True)
    claim_id = models.CharField(max_length=12, blank=True, help_text="The record that was chosen.")
    settles = models.CharField(max_length=64, blank=True, help_text="The key of the finding that it closes.")
    result = models.ForeignKey(Revision, models.PROTECT, null=True, blank=True, related_name="+")
    undoes = models.OneToOneField("self", models.PROTECT, null=True, blank=True, related_name="undone_by")

    def __str__(self) -> str:
        return f"Decision {self.pk}: {self.get_action_display()}"

    @cached_property
    def finding(self) -> Finding | None:
        return stored.load(Finding, self.finding_json) if self.finding_json else None


class Referral(models.Model):
    """Something that the desk handed to research or the writer, and what came back."""

    class Kind(models.TextChoices):
        REJECT = "reject", "Record rejected"
        CONFIRM = "confirm", "Follow-up"
        QUESTION = "question", "Question for research"
        ACCEPT = "accept", "Refreshed evidence"
        ARCHIVE = "archive", "Dated copy"
        PASSAGE = "passage", "Chosen passage"

    class State(models.TextChoices):
        OUT = "out"
        BACK = "back"
        WITHDRAWN = "withdrawn"

    piece = models.ForeignKey(Piece, models.PROTECT, related_name="referrals")
    decision = models.OneToOneField(Decision, models.PROTECT, null=True, blank=True, related_name="referral")
    kind = models.CharField(max_length=10, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.OUT)
    claim_ids = models.JSONField(default=list, blank=True)
    sentence_ids = models.JSONField(default=list, blank=True)
    question = models.TextField(blank=True)
    note = models.TextField(blank=True)
    by = models.ForeignKey(USER, models.PROTECT, null=True, blank=True, related_name="+")
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    returned_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Referral {self.pk}: {self.get_kind_display()}"


class Approval(Permanent):
    """Covers one revision, and through it one handoff version."""

    revision = models.OneToOneField(Revision, models.PROTECT, related_name="approval")
    recheck = models.ForeignKey(Recheck, models.PROTECT, related_name="+")
    by = models.ForeignKey(USER, models.PROTECT, related_name="+")
    own_piece = models.BooleanField("an administrator approved their own piece", default=False)

    def __str__(self) -> str:
        return f"Approval {self.pk}"

    @property
    def stands(self) -> bool:
        piece = self.revision.piece
        return piece.current_id == self.revision_id and piece.state == Piece.State.APPROVED


class Comment(Permanent):
    """Attached to a sentence's id, so it follows the sentence through revisions."""

    piece = models.ForeignKey(Piece, models.PROTECT, related_name="comments")
    sentence_id = models.CharField(max_length=20)
    sentence_text = models.TextField(help_text="The sentence as it read then.")
    text = models.TextField()
    by = models.ForeignKey(USER, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"Comment {self.pk}"


class Wording(models.Model):
    """An index row: a sentence, for as long as its words and its evidence stayed the same."""

    piece = models.ForeignKey(Piece, models.PROTECT, related_name="wordings")
    sentence_id = models.CharField(max_length=20)
    text = models.TextField()
    search_text = models.TextField(help_text="Its words, without case, accents or typography.")
    since = models.PositiveIntegerField(help_text="The number of the first revision that has it.")
    until = models.PositiveIntegerField(null=True, blank=True, help_text="Of the first that has not.")

    def __str__(self) -> str:
        return f"Sentence {self.sentence_id} of piece {self.piece_id}, from revision {self.since}"

    def stands_in(self, number: int) -> bool:
        return self.since <= number and (self.until is None or number < self.until)


class Citation(models.Model):
    """An index row: from a sentence, through a record, to a passage as it was captured."""

    piece = models.ForeignKey(Piece, models.PROTECT, related_name="citations")
    wording = models.ForeignKey(Wording, models.CASCADE, related_name="citations")
    claim_id = models.CharField(max_length=12)
    source_id = models.CharField(max_length=12)
    snapshot_hash = models.TextField(blank=True, help_text="As the handoff gives it.")
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, null=True, blank=True, related_name="+")
    passage_id = models.CharField(max_length=20, blank=True)

    def __str__(self) -> str:
        return f"{self.claim_id} and {self.source_id} in piece {self.piece_id}"


class Reading(models.Model):
    """The revision whose words an editor knows. They are shown what others change before they approve."""

    piece = models.ForeignKey(Piece, models.CASCADE, related_name="readings", db_index=False)
    by = models.ForeignKey(USER, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["piece", "by"], name="one_reading_a_person")]

    def __str__(self) -> str:
        return f"Reading of revision {self.number} of piece {self.piece_id}"


class Notice(models.Model):
    class Topic(models.TextChoices):
        APPROVAL = "approval"
        WRITER = "writer"
        RESEARCH = "research"
        SOURCES = "sources"

    piece = models.ForeignKey(Piece, models.CASCADE, related_name="notices")
    to = models.ForeignKey(USER, models.CASCADE, null=True, blank=True, related_name="+")
    topic = models.CharField(max_length=10, choices=Topic)
    text = models.TextField()

    def __str__(self) -> str:
        return f"Notice {self.pk}"


class SentForm(models.Model):
    """A form that has been acted on, remembered for a while so that sending it again does nothing."""

    key = models.CharField(max_length=64, primary_key=True)
    led_to = models.TextField(blank=True, help_text="Blank while it is being acted on.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key


class HeldFile(models.Model):
    """A file sent with a form that had an error, kept for a day so that it need not be chosen again."""

    by = models.ForeignKey(USER, models.CASCADE, related_name="+")
    name = models.TextField()
    body = models.BinaryField()
    field = models.CharField(max_length=30)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Held file {self.pk}"

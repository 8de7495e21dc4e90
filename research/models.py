"""What research stores. Typed values are kept as JSON text, which every database returns unchanged."""

import hashlib
from functools import cached_property
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from common import stored
from common.brief import Brief
from common.models import Job, Permanent
from common.urls import is_web
from research.documents import Document
from research.handoff import Handoff, Source

if TYPE_CHECKING:
    from research.workspace.state import Workspace


class Assignment(models.Model):
    class Engine(models.TextChoices):
        LOCAL = "local", "Local engine"
        MODEL = "model", "Model engine"

    class Mode(models.TextChoices):
        RESEARCH = "research", "Research"
        QUICK = "quick", "Quick summary"
        CHECK = "check", "Check of a person’s draft"
        IMPORT = "import", "Imported evidence"
        SAMPLE = "sample", "Sample"

    question = models.TextField()
    brief_json = models.TextField()
    source_urls = models.JSONField(default=list, blank=True)
    web = models.BooleanField("searches the web", default=False)
    rounds = models.PositiveSmallIntegerField(default=3)
    engine = models.CharField(max_length=10, choices=Engine, default=Engine.LOCAL)
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.RESEARCH)
    confidential = models.BooleanField("has a confidential upload", default=False)
    reporter = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="assignments"
    )
    editor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    deadline = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Assignment {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.pk])

    @cached_property
    def brief(self) -> Brief:
        return stored.load(Brief, self.brief_json)

    def confidential_pages(self) -> dict[str, str | None]:
        """The web addresses that an imported handoff marks as confidential, each with its public name."""
        imported = self.confidential and self.mode == self.Mode.IMPORT
        first = self.handoffs.order_by("number").first() if imported else None
        sources = first.handoff.sources if first else []
        return {s.url: s.public_name for s in sources if s.confidential and is_web(s.url)}

    def latest_workspace(self) -> "WorkspaceVersion | None":
        return self.workspaces.order_by("number").last()

    def latest_handoff(self) -> "HandoffVersion | None":
        return self.handoffs.order_by("number").last()

    def snapshot_of(self, source: Source) -> "Snapshot | None":
        """The capture that the excerpt was cut from or, for imported evidence, our first of its page."""
        of_page = self.snapshots.filter(url=source.url).order_by("pk")
        return self.snapshots.filter(blob_id=source.snapshot_hash or "").first() or of_page.first()

    def jobs(self) -> models.QuerySet[Job]:
        return Job.objects.filter(assignment_id=self.pk).order_by("pk")


class Blob(Permanent):
    """Bytes under their hash. They live in the database, so every worker sees them."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    body = models.BinaryField()

    def __str__(self) -> str:
        return self.sha256

    @staticmethod
    def keep(body: bytes) -> str:
        sha256 = hashlib.sha256(body).hexdigest()
        Blob.objects.bulk_create([Blob(sha256=sha256, body=body)], ignore_conflicts=True)
        return sha256


class Upload(Permanent):
    """A file that a person supplied. A later row with the same URL is a newer version of it."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="uploads")
    url = models.TextField()
    name = models.TextField()
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="+")
    confidential = models.BooleanField(default=False)
    public_name = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Upload {self.pk}"


class DocumentLabel(Permanent):
    """What a person said of a document. A later row with the same URL takes its place."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="labels")
    url = models.TextField()
    owner = models.TextField(blank=True)
    kind = models.TextField(blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return f"Label {self.pk}"


class Snapshot(Permanent):
    """A page or upload as it was captured, and as it was read then."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="snapshots")
    url = models.TextField()
    final_url = models.TextField()
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="+")
    content_type = models.TextField(blank=True)
    etag = models.TextField(blank=True)
    last_modified = models.TextField(blank=True)
    archive_url = models.TextField(blank=True)
    archived_at = models.DateTimeField(null=True, blank=True)
    confidential = models.BooleanField(default=False)
    document_json = models.TextField()

    def __str__(self) -> str:
        return f"Snapshot {self.pk}"

    @cached_property
    def document(self) -> Document:
        return stored.load(Document, self.document_json)


class WorkspaceVersion(Permanent):
    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="workspaces")
    number = models.PositiveIntegerField()
    workspace_json = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "number"], name="one_workspace_a_number")
        ]

    def __str__(self) -> str:
        return f"Workspace {self.number} of assignment {self.assignment_id}"

    @cached_property
    def workspace(self) -> "Workspace":
        from research.workspace.state import Workspace

        return stored.load(Workspace, self.workspace_json)


class HandoffVersion(Permanent):
    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="handoffs")
    number = models.PositiveIntegerField()
    cause = models.CharField(max_length=100)
    job = models.ForeignKey(Job, models.PROTECT, null=True, blank=True, related_name="+", verbose_name="run")
    handoff_json = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "number"], name="one_handoff_a_number")]

    def __str__(self) -> str:
        return f"Handoff {self.number} of assignment {self.assignment_id}"

    @cached_property
    def handoff(self) -> Handoff:
        return Handoff.model_validate_json(self.handoff_json)


class Recheck(Permanent):
    """One visit to the sources. `results` maps each source id to its outcome and reason."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="rechecks")
    results = models.JSONField()

    def __str__(self) -> str:
        return f"Recheck {self.pk} of assignment {self.assignment_id}"


class LibraryClaim(models.Model):
    """An index over the claims of every assignment's latest handoff."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="library_claims", db_index=False)
    claim_id = models.CharField(max_length=12)
    search_text = models.TextField(help_text="Subject, claim and excerpt, case-folded.")
    claim_json = models.TextField()
    source_json = models.TextField()
    stale = models.BooleanField(default=False)
    reusable = models.BooleanField(default=False, help_text="Rests on one public web page.")
    confirmed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "claim_id"], name="one_row_a_claim")]

    def __str__(self) -> str:
        return f"{self.claim_id} of assignment {self.assignment_id}"


class HostTurn(models.Model):
    """When a host may next be asked, by any worker."""

    host = models.CharField(max_length=300, primary_key=True)
    free_at = models.FloatField(default=0)

    def __str__(self) -> str:
        return self.host

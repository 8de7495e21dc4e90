"""Assignments, the runs and model calls made for them, and the evidence."""

import json
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern
from django.utils.text import slugify

from common import audit
from common.models import Job, ModelCall
from common.urls import file_name
from editorial.access import Right, actor_name
from editorial.admin.base import RecordAdmin
from editorial.publishing.exporting import Download
from editorial.views.responses import attachment, user_of
from research.models import HandoffVersion


class AssignmentAdmin(RecordAdmin):
    belongs_to = {"assignment": "pk"}
    summary = "question"
    columns = ("reporter", "engine", "confidential", "created_at")
    facts = ("editor", "mode", "web", "rounds", "deadline")
    list_filter = ("engine", "mode", "confidential", "reporter")
    search_fields = ("reporter__username", "editor__username")
    content_search = ("brief_json", "source_urls")


class RunAdmin(RecordAdmin):
    belongs_to = {"assignment": "assignment_id", "piece": "piece_id"}
    summary = "error"
    columns = ("piece_id", "state", "attempts", "created_at")
    facts = ("stage", "queue", "started_at", "finished_at")
    list_filter = ("state", "stage")
    search_fields = ("stage", "state")
    content_search = ("error", "progress", "payload")

    def content(self, row: Job) -> dict[str, Any]:
        return {"payload": json.dumps(row.payload, ensure_ascii=False, indent=2)}


class ModelCallAdmin(RecordAdmin):
    belongs_to = {"assignment": "job__assignment_id", "piece": "job__piece_id", "run": "job_id"}
    summary = "purpose"
    columns = ("job", "model", "prompt_tokens", "completion_tokens", "created_at")
    facts = ("role", "seconds")
    list_filter = ("role", "model")
    search_fields = ("role", "model")
    content_search = ("purpose", "prompt", "reply", "error")

    def content(self, row: ModelCall) -> dict[str, Any]:
        return {"prompt": json.loads(row.prompt)}


class HandoffAdmin(RecordAdmin):
    summary = "cause"
    columns = ("job", "created_at")
    content_search = ("cause", "handoff_json")

    def content(self, row: HandoffVersion) -> dict[str, Any]:
        cited = row.handoff.sources_by_claim()
        return {"claims": [(claim, cited[claim.claim_id]) for claim in row.handoff.claims]}


class SnapshotAdmin(RecordAdmin):
    summary = "url"
    columns = ("confidential", "created_at")
    facts = ("archived_at",)
    list_filter = ("confidential",)
    content_search = ("url", "final_url", "blob__sha256", "document_json")

    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.route("<int:pk>/bytes/", self.captured_bytes, "bytes")]

    def captured_bytes(self, request: HttpRequest, pk: int) -> HttpResponse:
        """Always a download of no known type: a captured page must never run as part of this site."""
        snapshot = get_object_or_404(self.get_queryset(request), pk=pk)
        if not snapshot.may_read:
            raise PermissionDenied(Right.READ.value)
        actor = actor_name(user_of(request))
        audit.record("snapshot.downloaded", actor, assignment_id=snapshot.assignment_id, snapshot=pk)
        name = f"snapshot-{pk}-{slugify(file_name(snapshot.url).replace('.', ' '))[:60] or 'page'}.bin"
        return attachment(Download(name, "application/octet-stream", bytes(snapshot.blob.body)))


class LabelAdmin(RecordAdmin):
    summary = "owner"
    columns = ("by", "created_at")
    list_filter = ("by",)
    search_fields = ("by__username",)
    content_search = ("url", "owner", "kind")


class RecheckAdmin(RecordAdmin):
    columns = ("created_at",)
    content_search = ("results",)

"""Pieces, and what was revised, found, decided and approved."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern

from editorial.access import Right, readable
from editorial.admin.base import RecordAdmin
from editorial.admin.sentence_search import approved_wordings
from editorial.admin.trail import trail_of
from editorial.models import Approval, Revision
from editorial.views.responses import user_of

_OF_A_PIECE = {"assignment": "piece__assignment_id", "piece": "piece_id"}
_OF_A_REVISION = {
    "assignment": "revision__piece__assignment_id",
    "piece": "revision__piece_id",
    "revision": "revision_id",
}


class PieceAdmin(RecordAdmin):
    summary = "title"
    columns = ("state", "current", "created_at")
    facts = ("updated_at", "watch_at", "wordpress_id")
    list_filter = ("state",)
    content_search = ("title", "brief_json")


class RevisionAdmin(RecordAdmin):
    belongs_to = _OF_A_PIECE
    summary = "cause"
    columns = ("handoff_version", "by", "created_at")
    facts = ("piece", "job")
    list_filter = ("by",)
    search_fields = ("by__username",)
    content_search = ("cause", "draft_json")

    def content(self, row: Revision) -> dict[str, Any]:
        return {"approval": Approval.objects.filter(revision=row).first()}


class CheckAdmin(RecordAdmin):
    belongs_to = _OF_A_REVISION
    columns = ("revision", "created_at")
    content_search = ("findings_json",)


class DecisionAdmin(RecordAdmin):
    belongs_to = _OF_A_PIECE | {"revision": "revision_id"}
    summary = "note"
    columns = ("revision", "by", "created_at")
    facts = ("piece", "action", "result", "undoes")
    list_filter = ("action", "by")
    search_fields = ("action", "by__username")
    content_search = ("note", "finding_json")


class ReferralAdmin(RecordAdmin):
    belongs_to = _OF_A_PIECE
    summary = "note"
    columns = ("piece", "state", "by", "created_at")
    facts = ("decision", "claim_ids", "sentence_ids", "returned_at")
    list_filter = ("kind", "state", "by")
    search_fields = ("by__username",)
    content_search = ("question", "note", "before", "after")


class CommentAdmin(RecordAdmin):
    belongs_to = _OF_A_PIECE
    summary = "text"
    columns = ("piece", "by", "created_at")
    facts = ("sentence_id",)
    list_filter = ("by",)
    search_fields = ("by__username",)
    content_search = ("text", "sentence_text")


class ApprovalAdmin(RecordAdmin):
    belongs_to = _OF_A_REVISION
    columns = ("revision", "by", "own_piece", "created_at")
    facts = ("recheck",)
    list_filter = ("own_piece", "by")
    search_fields = ("by__username",)
    content_search = ("revision__draft_json",)

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.route("sentences/", self.sentences, "sentences"),
            self.route("<int:pk>/<slug:sentence_id>/", self.sentence, "sentence"),
        ]

    def sentences(self, request: HttpRequest) -> HttpResponse:
        query = request.GET.get("q", "")
        wordings = readable(user_of(request), approved_wordings(query), "piece__assignment__")
        page = Paginator(wordings, 50).get_page(request.GET.get("page"))
        approvals = Approval.objects.filter(revision__piece__in={wording.piece_id for wording in page})
        given = list(
            approvals.select_related("by", "revision__piece").defer("revision__draft_json").order_by("-pk")
        )
        found = [
            (approval, wording)
            for approval in given
            for wording in page
            if wording.piece_id == approval.revision.piece_id and wording.stands_in(approval.revision.number)
        ]
        context = {"title": "Approved sentences", "query": query, "page": page, "found": found}
        return self.page(request, "admin/sentences.html", context)

    def sentence(self, request: HttpRequest, pk: int, sentence_id: str) -> HttpResponse:
        approval = get_object_or_404(self.get_queryset(request), pk=pk)
        if not approval.may_read:
            raise PermissionDenied(Right.READ.value)
        context = {
            "title": f"Sentence {sentence_id}",
            "approval": approval,
            "trail": trail_of(approval, sentence_id),
        }
        return self.page(request, "admin/sentence.html", context)

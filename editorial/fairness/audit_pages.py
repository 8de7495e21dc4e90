"""The audit site's pages. They never show or search the name of a source who was promised anonymity."""

from typing import ClassVar

from editorial.admin.base import RecordAdmin
from editorial.fairness.models import LegalStep, Mark, Outcome, Record, Request


class _LoggedAdmin(RecordAdmin):
    belongs_to = {"assignment": "assignment_id", "piece": "piece_id"}
    list_filter: ClassVar[tuple[str, ...]] = ("by",)
    search_fields = ("by__username",)


class MarkAdmin(_LoggedAdmin):
    summary = "party"
    columns = ("piece", "accuses", "by", "created_at")
    facts = ("sentence_id",)
    content_search = ("party", "sentence_text", "reason")


class RequestAdmin(_LoggedAdmin):
    summary = "party"
    columns = ("piece", "how", "sent_at", "deadline", "by")
    facts = ("created_at",)
    content_search = ("party", "sent_to", "message")


class OutcomeAdmin(_LoggedAdmin):
    summary = "words"
    columns = ("request", "kind", "at", "by")
    facts = ("piece", "created_at")
    content_search = ("speaker", "words")


class ReportingAdmin(_LoggedAdmin):
    columns = ("piece", "terms", "by", "created_at")
    facts = ("sentence_id",)
    content_search = ("sentence_text",)


class LegalStepAdmin(_LoggedAdmin):
    summary = "lawyer_name"
    columns = ("revision", "kind", "by", "created_at")
    facts = ("piece", "lawyer")
    content_search = ("lawyer_name", "note")


FAIRNESS_RECORDS = (
    (Record, ReportingAdmin, "What reporters heard or saw themselves, and on what terms"),
    (Mark, MarkAdmin, "Accusations that a person added to the list, or dismissed"),
    (Request, RequestAdmin, "Who was asked for comment, how, and by when"),
    (Outcome, OutcomeAdmin, "What came of each request"),
    (LegalStep, LegalStepAdmin, "Lawyers’ sign-offs and objections, and who required them"),
)

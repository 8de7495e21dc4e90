"""The audit log. Its events hold no content, so an auditor sees all of each."""

import csv
import json
import unicodedata
from collections.abc import Iterable, Iterator

from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import BadRequest
from django.http import HttpRequest, StreamingHttpResponse
from django.urls import URLPattern

from common import audit
from common.models import AuditEvent
from editorial.access import actor_name
from editorial.admin.base import RecordAdmin
from editorial.views.responses import user_of

_HEADER = ("number", "time", "actor", "action", "assignment", "piece", "detail", "previous_hash", "hash")


class EventAdmin(RecordAdmin):
    belongs_to = {"assignment": "assignment_id", "piece": "piece_id"}
    columns = ("piece_id", "actor", "detail", "created_at")
    facts = ("previous_hash", "hash")
    list_filter = ("action", "actor")
    search_fields = ("action", "actor", "detail", "hash")
    change_list_template = "admin/events.html"

    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.route("export.csv", self.export, "export")]

    def export(self, request: HttpRequest) -> StreamingHttpResponse:
        """The events that the list's search and filters select, oldest first."""
        try:
            selected = self.get_changelist_instance(request).queryset
        except IncorrectLookupParameters:
            raise BadRequest("The filter cannot be read.") from None
        exported = audit.record("audit.exported", actor_name(user_of(request)))
        events = selected.filter(number__lte=exported.number).order_by("number").iterator()
        headers = {"Content-Disposition": 'attachment; filename="audit-events.csv"'}
        return StreamingHttpResponse(_lines(events), content_type="text/csv; charset=utf-8", headers=headers)


def inert(value: object) -> str:
    """A spreadsheet takes a cell that starts with = + - or @ for a formula, unless an apostrophe leads."""
    text = "" if value is None else str(value)
    start = unicodedata.normalize("NFKC", text).lstrip()
    return (
        f"'{text}" if start.startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r", "\n")) else text
    )


class _Echo:
    def write(self, line: str) -> str:
        return line


def _lines(events: Iterable[AuditEvent]) -> Iterator[str]:
    writer = csv.writer(_Echo(), quoting=csv.QUOTE_ALL)
    yield "\ufeff" + writer.writerow(_HEADER)  # Without the mark, Excel does not read UTF-8.
    for event in events:
        cells = (
            event.number,
            event.created_at.isoformat(timespec="microseconds"),
            event.actor,
            event.action,
            event.assignment_id,
            event.piece_id,
            json.dumps(event.detail, ensure_ascii=False, sort_keys=True),
            event.previous_hash,
            event.hash,
        )
        yield writer.writerow(map(inert, cells))

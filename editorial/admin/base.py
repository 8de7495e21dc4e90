"""What every kind of record shares: it is read-only, and its content is kept from those who may not read it.

A record has facts (ids, times, states, who acted) and content (anything that a person, a page or a model
wrote). Auditors see the facts of everything. Lists, searches, filters and pages all hold back the content
of a confidential assignment, and a field that is not declared a fact is never shown, filtered or sorted.
"""

import re
from collections.abc import Callable
from datetime import datetime
from functools import reduce
from operator import or_
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.utils import display_for_field
from django.contrib.auth.models import User
from django.db.models import Exists, F, Model, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.text import Truncator, capfirst
from django.utils.timezone import localtime
from django.views.decorators.http import require_safe

from editorial.access import Right, allowed, readable
from editorial.models import Piece
from editorial.views.responses import user_of
from research.models import Assignment

MAX_SEARCH_WORDS = 60

_BULKY = ("_json", "prompt", "reply", "payload", "results")
_FOOTNOTE_MARK = re.compile(r"\[\^?[0-9]{1,4}\]|[⁰¹²³⁴-⁹]|(?<=[^0-9][.”])[0-9,]+(?=\s|$)")
_FILTER_SUFFIXES = ("", "__exact", "__id__exact", "__isnull", "__gte", "__lt")


def admin_url(model: type[Model], page: str, *args: object) -> str:
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


def without_footnote_marks(text: str) -> str:
    return _FOOTNOTE_MARK.sub(" ", text)


def search_words(query: str) -> list[str]:
    """Footnote marks and punctuation go, so that a sentence can be pasted as it was printed."""
    words = re.split(r"[\s\0\"'“”‘’\\*]+", without_footnote_marks(query))
    return [bare for word in words if (bare := word.strip(".,;:!?()"))][:MAX_SEARCH_WORDS]


def containing(field: str, word: str) -> Q:
    return Q(**{f"{field}__icontains": word})


class RecordAdmin(admin.ModelAdmin):
    belongs_to: dict[str, str] = {"assignment": "assignment_id"}
    """The way from a row to the id of its assignment and, where it has them, of its piece and run."""
    columns: tuple[str, ...] = ()
    """The facts in the list."""
    facts: tuple[str, ...] = ()
    """Further facts, on the record's own page. Its content is in the template `admin/content/MODEL.html`."""
    summary = ""
    """The one field of content that the list shows."""
    content_search: tuple[str, ...] = ()

    actions = None
    change_list_template = "admin/records.html"
    list_per_page = 50
    ordering = ("-pk",)
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def get_urls(self) -> list[URLPattern]:
        """There is no route that adds, changes or deletes."""
        return [
            self.route("", self.changelist_view, "changelist"),
            self.route("<int:pk>/", self.record, "change"),
        ]

    def route(self, pattern: str, view: Callable[..., Any], page: str) -> URLPattern:
        name = f"{self.opts.app_label}_{self.opts.model_name}_{page}"
        return path(pattern, self.admin_site.admin_view(require_safe(view)), name=name)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return allowed(user_of(request), Right.AUDIT)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        way = self.belongs_to["assignment"]
        open_to_user = readable(user_of(request), Assignment.objects.filter(pk=OuterRef(way)), "")
        joined = [field for field in map(self._field, self.columns) if field.related_model]
        bulky = _bulky(self.model) + [f"{f.name}__{name}" for f in joined for name in _bulky(f.related_model)]
        rows = super().get_queryset(request).annotate(assignment_number=F(way), may_read=Exists(open_to_user))
        for field in joined:
            rows = rows.select_related(field.name)
        return rows.defer(*bulky)

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        @admin.display(description=self.opts.verbose_name, ordering="pk")
        def name(row: Model) -> str:
            return str(row)

        @admin.display(description="assignment")
        def assignment(row: Any) -> str:
            return _link(Assignment, row.assignment_number)

        @admin.display(description=self.summary and self._field(self.summary).verbose_name)
        def summary(row: Any) -> str:
            return Truncator(getattr(row, self.summary)).chars(90) if row.may_read else "(confidential)"

        own = [assignment] * (self.model is not Assignment)
        return [name, *own, *[summary] * bool(self.summary), *map(self._column, self.columns)]

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [
            *(_belonging_filter(*way) for way in self.belongs_to.items()),
            *self.list_filter,
            "created_at",
        ]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would let a typed URL filter on any field, and so spell out what a field holds."""
        fields = (*self.list_filter, "created_at")
        return lookup in self.belongs_to or lookup in {
            f"{f}{end}" for f in fields for end in _FILTER_SUFFIXES
        }

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        return [*self.search_fields, *self.content_search]

    def get_search_results(self, request: HttpRequest, rows: QuerySet, query: str) -> tuple[QuerySet, bool]:
        for word in search_words(query):
            found = [containing(field, word) for field in self.search_fields]
            found += [Q(may_read=True) & containing(field, word) for field in self.content_search]
            if _is_id(word):
                found += [Q(pk=word), Q(assignment_number=word)]
            rows = rows.filter(reduce(or_, found))
        return rows, False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": capfirst(self.opts.verbose_name_plural)})

    def record(self, request: HttpRequest, pk: int) -> HttpResponse:
        row = get_object_or_404(self.get_queryset(request), pk=pk)
        facts = [(self._label(name), self._shown(row, name)) for name in (*self.columns, *self.facts)]
        if self.model is not Assignment:
            facts.insert(0, ("assignment", _link(Assignment, row.assignment_number)))
        context = {"record": row, "facts": facts, "lists": self._lists_about(row), "title": str(row)}
        if row.may_read and self.content_search:
            context |= {"content": f"admin/content/{self.opts.model_name}.html", **self.content(row)}
        return self.page(request, "admin/record.html", context)

    def content(self, row: Any) -> dict[str, Any]:
        """What the content's template needs besides the record."""
        return {}

    def page(self, request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
        return TemplateResponse(
            request, template, {**self.admin_site.each_context(request), "opts": self.opts, **context}
        )

    def _lists_about(self, row: Model) -> list[tuple[str, str]]:
        noun = str(self.opts.verbose_name)
        return [
            (str(model._meta.verbose_name_plural), f"{admin_url(model, 'changelist')}?{noun}={row.pk}")
            for model, other in self.admin_site._registry.items()
            if other is not self and noun in other.belongs_to  # type: ignore[attr-defined]
        ]

    def _field(self, name: str) -> Any:
        return self.opts.get_field(name)

    def _label(self, name: str) -> str:
        return {"piece_id": "piece", "created_at": "time"}.get(name) or self._field(name).verbose_name

    def _column(self, name: str) -> Callable[[Model], str]:
        @admin.display(description=self._label(name), ordering=name)
        def column(row: Model) -> str:
            return self._shown(row, name)

        column.__name__ = name
        return column

    def _shown(self, row: Model, name: str) -> str:
        value = getattr(row, name)
        if isinstance(value, bool):
            return "Yes" if value else "No"
        if isinstance(value, datetime):
            return date_format(localtime(value), "j M Y, H:i:s")
        if isinstance(value, Model) and not isinstance(value, User):
            return _link(type(value), value.pk, str(value))
        if name == "piece_id":
            return _link(Piece, value)
        return display_for_field(value, self._field(name), "–", avoid_link=True)


def _link(model: type[Model], pk: int | None, label: str = "") -> str:
    if pk is None:
        return "–"
    label = label or f"{capfirst(model._meta.verbose_name)} {pk}"
    return format_html('<a href="{}">{}</a>', admin_url(model, "change", pk), label)


def _bulky(model: type[Model]) -> list[str]:
    return [field.name for field in model._meta.concrete_fields if field.name.endswith(_BULKY)]


def _is_id(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) < 16


def _belonging_filter(noun: str, way: str) -> type[admin.SimpleListFilter]:
    """Shown only when it is in use, as when a piece's page links to its decisions."""

    class Belonging(admin.SimpleListFilter):
        title = parameter_name = noun

        def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
            return [(value, f"{capfirst(noun)} {value}")] if (value := self.value()) else []

        def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
            if not _is_id(self.value() or ""):
                raise IncorrectLookupParameters
            return queryset.filter(**{way: self.value()})

    return Belonging

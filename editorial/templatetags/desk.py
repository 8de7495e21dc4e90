"""Filters for showing drafts and passages. Whatever they are given stays text."""

import hashlib
import re
from collections.abc import Iterable

from django import template
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import get_text_list

from common.models import Job
from common.urls import is_web
from common.word_diff import word_diff
from editorial.access import display_name, editors
from editorial.actions.assignments import can_abandon
from editorial.filing.forms import FORMS
from research.handoff import Source
from research.models import Assignment
from writing.citations import passage_link, source_name, upload_name
from writing.findings import Finding

register = template.Library()
register.filter("person", display_name)
register.filter("is_web", is_web)
register.filter("passage_link", passage_link)

_KIND_WORDS = {
    "unsupported": "Unsupported",
    "inference": "Inferred",
    "conflict": "Conflict",
    "stale": "Stale",
}
_LEVEL_WORDS = {"wrong": "Wrong", "unconfirmed": "Unconfirmed"}
_OPERATIONS = {"cell": "figure", "change": "percentage change"}
_TAGS = {"same": "span", "removed": "del", "added": "ins"}


@register.filter
def kind_word(kind: str) -> str:
    return _KIND_WORDS[kind]


@register.filter
def marked(text: str, marks: str | Iterable[str]) -> SafeString:
    phrases = sorted(filter(None, [marks] if isinstance(marks, str) else marks), key=len, reverse=True)
    # "may" is not to be marked inside "dismay".
    whole = [r"\b" * _is_letter(p[0]) + re.escape(p) + r"\b" * _is_letter(p[-1]) for p in phrases]
    parts = re.split(f"({'|'.join(whole)})", text) if whole else [text]
    tagged = (("mark" if index % 2 else "span", part) for index, part in enumerate(parts) if part)
    return format_html_join("", "<{0}>{1}</{0}>", tagged)


@register.filter
def diff(old: str, new: str) -> SafeString:
    return format_html_join(
        "", "<{0}>{1}</{0}>", ((_TAGS[kind], words) for kind, words in word_diff(old, new))
    )


@register.filter
def last_words(text: str) -> str:
    return "…" + " ".join(text.split()[-6:])[-60:]


@register.filter
def shown_passage(source: Source, marks: Iterable[str]) -> str:
    """The excerpt, or its whole paragraph when the words at issue stand outside it."""
    outside = any(mark not in source.excerpt and mark in (source.context or "") for mark in marks)
    return source.context if outside and source.context else source.excerpt


@register.filter
def document_name(source: Source) -> str:
    """Inside the desk a confidential file goes by its own name."""
    return f"{upload_name(source.url)} (confidential)" if source.confidential else source_name(source)


@register.filter
def address(url: str) -> str:
    return url if is_web(url) else upload_name(url)


@register.filter
def abandonable(job: Job, assignment: Assignment) -> bool:
    return can_abandon(job, assignment)


@register.filter
def people(users: list[User | None]) -> str:
    return str(get_text_list([display_name(user) for user in users], "and"))


@register.filter
def finding_word(finding: Finding) -> str:
    if finding.party:
        return "No response"
    if finding.gap:
        return "No answer found"
    return _LEVEL_WORDS.get(finding.level or "") or _KIND_WORDS[finding.kind]


@register.filter
def operation_word(operation: str) -> str:
    return _OPERATIONS.get(operation, operation)


@register.filter
def editors_for(assignment: Assignment) -> list[User]:
    return [
        each
        for each in editors().order_by("username")
        if each.is_superuser or each.pk != assignment.reporter_id
    ]


@register.filter
def form_word(form: str) -> str:
    return dict(FORMS)[form]


@register.simple_tag
def posts_to(route: str, *args: object, plain: bool = False) -> SafeString:
    """A form's attributes. Unless `plain`, htmx sends it; without scripts it is an ordinary form."""
    attributes = 'method="post" action="{0}"' + ("" if plain else ' hx-post="{0}"')
    return format_html(attributes, reverse(route, args=args))


@register.simple_tag(takes_context=True)
def carry(context: template.RequestContext, **fields: object) -> SafeString:
    """A form's hidden fields: these, the CSRF token, and the page to come back to."""
    here = context.get("page_url") or context.request.get_full_path()
    hidden = {"csrfmiddlewaretoken": context["csrf_token"], "next": here, **fields}
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', hidden.items())


@register.simple_tag
def fingerprint(*parts: object) -> str:
    """For the id of an element that htmx keeps, with what is typed in it, until these parts change."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _is_letter(character: str) -> bool:
    return character.isascii() and character.isalnum()

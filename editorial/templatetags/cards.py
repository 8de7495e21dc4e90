"""A card's forms. A screen has a hundred, and as a template they took half of its time."""

from functools import cache

from django import template
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator

from editorial.review.cards import Card
from editorial.review.choice_labels import Choice, labelled

register = template.Library()


@register.simple_tag
def choice_forms(card: Card, address: str, hidden: SafeString) -> SafeString:
    """`hidden` is the fields that every form of the page carries."""
    opening = format_html('<form method="post" action="{0}" hx-post="{0}">{1}', address, hidden)
    forms = []
    for choice in labelled(card.finding, card.choices):
        before, fields, after = _frame(choice)
        sides = card.finding.kind == "conflict" and choice.action in ("choose", "reject")
        words = escape(card.quoted[0].sentence.text) if choice.action == "edit" else ""
        forms += [before, opening, _which_record(card) if sides else "", fields, words, after]
    return mark_safe("".join(forms))


@cache
def _frame(choice: Choice) -> tuple[str, str, str]:
    """What stands before the form, in it before the typed words, and after them."""
    action = format_html('<input type="hidden" name="action" value="{}">', choice.action)
    label = format_html('data-key="{0}">{1} <kbd>{0}</kbd>', choice.key, choice.label)
    if not choice.asks:
        return "", f"{action}<button {label}</button>", "</form>"
    field = format_html(
        '<label>{}<textarea name="{}" rows="2" dir="auto"{}>',
        choice.asks,
        choice.field,
        " required" * choice.required,
    )
    closing = format_html(
        '</textarea></label><button class="primary">{}</button></form></details>', choice.confirm
    )
    return f'<details class="ask"><summary {label}</summary>', action + field, closing


def _which_record(card: Card) -> str:
    sides = (
        (record.claim.claim_id, Truncator(record.sources[0].excerpt).words(16)) for record in card.records
    )
    radio = '<label><input type="radio" name="claim_id" value="{0}" required> {0}: “{1}”</label>'
    return format_html(
        "<fieldset><legend>Which record?</legend>{}</fieldset>", format_html_join("", radio, sides)
    )

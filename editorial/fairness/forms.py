"""The forms only parse. What may be recorded is decided by the actions, which the API shares."""

from typing import Any

from django import forms
from django.utils import timezone

from editorial.fairness.models import Outcome, Record, Request
from writing.draft import Sentence


def _time(label: str) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    return forms.DateTimeField(label=label, widget=widget, initial=timezone.now)


def _text(label: str, rows: int, hint: str = "", *, required: bool = True) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "dir": "auto"})
    return forms.CharField(label=label, widget=widget, help_text=hint, required=required)


class _Form(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["label_suffix"] = ""
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            if isinstance(field, forms.DateTimeField):
                field.label = f"{field.label} ({timezone.localtime():%Z})"


class RequestForm(_Form):
    seen = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=10**9)
    sentence_ids = forms.MultipleChoiceField(
        label="The points to put", widget=forms.CheckboxSelectMultiple, required=False
    )
    deadline = _time("Their deadline")
    message = _text("The request", 12, "Change it as you like. It is kept with the record.", required=False)
    sent_to = forms.CharField(label="Sent to", help_text="The address, number or person.")
    how = forms.ChoiceField(
        label="How", choices=Request.How.choices, help_text="Record each way that you try."
    )
    sent_at = _time("When")

    def offer(self, points: list[Sentence], secret: set[str]) -> None:
        warning = (
            " (Could expose a source, so the letter leaves it out. Tick it if you put it in other words.)"
        )
        self.fields["sentence_ids"].choices = [  # type: ignore[attr-defined]
            (point.id, point.text + warning * (point.id in secret)) for point in points
        ]


class OutcomeForm(_Form):
    kind = forms.ChoiceField(label="What came of it?", choices=Outcome.Kind.choices, widget=forms.RadioSelect)
    at = _time("When")
    speaker = forms.CharField(label="Who answered, if somebody did so for them", required=False)
    words = _text(
        "Their answer, word for word, or your note",
        5,
        "An answer becomes evidence that can be printed. Leave out whatever was not said on the record.",
        required=False,
    )


class RecordForm(_Form):
    seen = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=10**9)
    terms = forms.ChoiceField(
        label="On what terms?",
        widget=forms.RadioSelect,
        choices=[
            (Record.Terms.ON, "On the record: may be used by name."),
            (
                Record.Terms.BACKGROUND,
                "On background: only by a description. You and the editors see the name.",
            ),
            (
                Record.Terms.OFF,
                "Off the record: backs nothing in print. Only you see the name and the words.",
            ),
        ],
    )
    how = forms.ChoiceField(label="How you know", choices=Record.How.choices)
    when = forms.DateField(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), initial=timezone.localdate)
    with_whom = forms.CharField(
        label="With whom",
        required=False,
        help_text="Their name. Leave it empty for what you saw yourself.",
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    description = forms.CharField(
        label="How they may be described",
        required=False,
        help_text="On background, the words that you agreed: “a council official”.",
    )
    words = _text("What was said or seen", 4, "From your notes. The sentence is checked against this.")
    verbatim = forms.BooleanField(label="These are their exact words, and may be quoted", required=False)

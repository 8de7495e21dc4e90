"""The forms that file an assignment or order another output."""

import hashlib
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from django import forms
from django.conf import settings
from django.contrib.auth.models import User
from django.utils import timezone

from common.brief import Brief
from common.errors import ProofdeskError
from editorial.access import display_name, editors, readable
from editorial.documents.labels import checked_label, guess_label, keep_label
from editorial.filing import orders, pasted
from editorial.filing.orders import Attachment, Order
from editorial.models import HeldFile
from research.models import Assignment, Upload
from research.validation import parse_handoff
from research.workspace.state import Label
from writing.importing import draft_from_docx, draft_from_text

T = TypeVar("T")
FORMS = [
    ("explainer", "Explainer"),
    ("news", "News story"),
    ("brief", "Short brief"),
    ("faq", "Questions and answers"),
]
_DEADLINES = [f"{day}{time}" for day in ("%d %B %Y", "%d %b %Y", "%B %d, %Y") for time in (" %H:%M", "")]


def _area(label: str, rows: int, example: str = "", help_text: str = "", **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "placeholder": example})
    return forms.CharField(label=label, widget=widget, help_text=help_text, **{"required": False, **options})


def _line(label: str, example: str = "", **options: Any) -> forms.CharField:
    widget = forms.TextInput({"placeholder": example})
    return forms.CharField(label=label, required=False, max_length=orders.MAX_ITEM, widget=widget, **options)


def _parsed(parse: Callable[..., T], value: object) -> T:
    try:
        return parse(value)
    except ProofdeskError as error:
        raise forms.ValidationError(str(error).splitlines()) from None


class _SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.Field):
    widget = _SeveralFiles


class _PersonField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return display_name(obj)


class WritingForm(forms.Form):
    """How the piece should read."""

    form = forms.ChoiceField(label="Kind of piece", choices=FORMS, required=False)
    words = _line("Length in words", "800", initial="800")
    audience = _line("Audience", "General readers with no legal training")
    tone = _line("Tone", "Plain and even-handed")
    outline = _area(
        "Outline", 3, help_text="A point a line. A point with no evidence is marked, not invented."
    )
    style_notes = _area("Style notes", 2, "British spelling. No jargon.", max_length=orders.MAX_NOTE)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    def clean_words(self) -> int:
        return _parsed(pasted.word_count, self.cleaned_data["words"] or "800")

    def clean_outline(self) -> list[str]:
        return pasted.lines(self.cleaned_data["outline"])

    def brief(self, **research: Any) -> Brief:
        chosen = {
            name: value for name, value in self.cleaned_data.items() if name in Brief.model_fields and value
        }
        return Brief(**{**research, **chosen})


class OutputForm(WritingForm):
    model = _line("Writing model", help_text="Leave blank for the usual one.")


class AssignmentForm(WritingForm):
    """Files outlive an error: each is held, and offered again as a ticked box."""

    FILE_FIELDS = ("uploads", "confidential_files", "document")

    question = _area(
        "What do you want to find out?",
        2,
        "What do meeting apps do with stored audio after a user closes an account?",
        required=True,
        max_length=orders.MAX_QUESTION,
    )
    subjects = _area(
        "Who or what to compare",
        2,
        "Zoom, Slack, Basecamp",
        "Names, with commas or a line each. Left blank, they are taken from the question.",
    )
    sub_questions = _area(
        "Sub-questions",
        2,
        "When are recordings deleted?\nAre copies kept in backups?",
        "Asked of each subject. Leave blank and research works them out.",
    )
    urls = _area("Links", 3, "https://example.com/privacy", "Paste them in any shape.")
    uploads = _FilesField(
        label="Files",
        required=False,
        help_text="Documents, spreadsheets, slides, email, scans, transcripts and recordings, or a ZIP of "
        f"them, up to {orders.MAX_UPLOAD_BYTES >> 20} MB each.",
    )
    confidential_files = _FilesField(
        label="Confidential files",
        required=False,
        help_text="Never sent to search or a remote model. Only you, editors and administrators see them.",
    )
    public_name = _line("What exports call the confidential files", "an internal memo")
    kept = forms.MultipleChoiceField(
        label="Files already here", required=False, widget=forms.CheckboxSelectMultiple
    )
    reach = forms.ChoiceField(
        label="How far should research go?",
        required=False,
        initial="web",
        widget=forms.RadioSelect,
        choices=[
            ("web", "Search the web, and read my sources too"),
            ("documents", "Only my sources: no search, and no other page is opened"),
            ("quick", "Quick summary: choose this for a short piece on up to five short sources of your own"),
        ],
    )
    rounds = forms.TypedChoiceField(
        label="Rounds of research",
        required=False,
        coerce=int,
        choices=[(3, "3: usual"), (5, "5: thorough"), (10, "10: exhaustive")],
        help_text="It stops early when a round gains nothing.",
    )
    engine = forms.ChoiceField(
        required=False,
        choices=[
            ("model", "Model: a language model researches and writes"),
            ("local", "Local: no text leaves for a model"),
        ],
    )
    editor = _PersonField(User.objects.none(), required=False, empty_label="Any editor")
    deadline = forms.DateTimeField(
        required=False,
        input_formats=_DEADLINES,
        widget=forms.DateTimeInput({"type": "datetime-local"}),
        error_messages={"invalid": "Write it so that day and month are clear: 4 March 2031 17:00."},
    )

    def __init__(self, user: User, *args: Any, copy_of: Assignment | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = _initial(copy_of) if copy_of else {}
        self.user = user
        self._guesses: dict[str, Label] = {}
        self.fields["editor"].queryset = editors().order_by("username")  # type: ignore[attr-defined]
        zone = timezone.get_current_timezone_name()
        self.fields["deadline"].help_text = f"In the desk’s time zone, {zone}."
        if not settings.PROOFDESK_MODEL:
            del self.fields["engine"]
        self.can_search = orders.search_is_on()
        if not self.can_search:
            self.fields["reach"].choices = self.fields["reach"].choices[1:]  # type: ignore[attr-defined]
            self.initial["reach"] = self.initial.get("reach", "documents").replace("web", "documents")
        self._kept = self._look_up(self["kept"].value() or [])
        self._offer_kept()

    def clean_subjects(self) -> list[str]:
        return pasted.names(self.cleaned_data["subjects"])

    def clean_sub_questions(self) -> list[str]:
        return pasted.questions(self.cleaned_data["sub_questions"])

    def clean_urls(self) -> list[str]:
        urls = _parsed(pasted.addresses, self.cleaned_data["urls"])
        for url in urls:
            _parsed(orders.check_url, url)
        return urls

    def order(self, **changes: Any) -> Order:
        data = self.cleaned_data
        secret = self.attachments("confidential_files", confidential=True, public_name=data["public_name"])
        fields = {
            "brief": self.brief(question=changes.pop("question", "")),
            "urls": data["urls"],
            "attachments": self.attachments("uploads") + secret,
            "web": data["reach"] in ("web", ""),
            "rounds": data["rounds"] or 3,
            "engine": data.get("engine", ""),
            "mode": Assignment.Mode.QUICK if data["reach"] == "quick" else Assignment.Mode.RESEARCH,
            "editor": data["editor"],
            "deadline": data["deadline"],
        }
        return Order(**fields | changes)

    def attachments(self, field: str, **secrecy: Any) -> list[Attachment]:
        """The field's earlier files that are still ticked, then its new ones."""
        found = [(name, read()) for held_for, name, read in self._kept.values() if held_for == field]
        for file in self._new_files(field):
            file.seek(0)
            found.append((file.name, file.read(orders.MAX_UPLOAD_BYTES + 1)))
        return [Attachment(name, body, **secrecy) for name, body in dict.fromkeys(found)]

    def hold_files(self) -> None:
        """Call before showing the form again with its errors."""
        HeldFile.objects.filter(created_at__lt=timezone.now() - timedelta(days=1)).delete()
        tokens = list(self._kept)
        for field in self.FILE_FIELDS:
            for file in self._new_files(field):
                if 0 < file.size <= orders.MAX_UPLOAD_BYTES:
                    file.seek(0)
                    held = HeldFile.objects.create(
                        by=self.user, name=file.name, body=file.read(), field=field
                    )
                    tokens.append(f"held-{held.pk}")
        self._kept = self._look_up(tokens)
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data.setlist("kept", tokens)
        self._offer_kept()

    def look_at_files(self) -> None:
        """Hold the files without filing, and guess whose each is, for the reporter to correct."""
        self.hold_files()
        self.errors.clear()
        subjects = pasted.names(self.data.get("subjects", ""))
        self._guesses = {
            token: guess_label(name, read(), subjects) for token, (_, name, read) in self._sources_kept()
        }

    def labelled_files(self) -> list[dict[str, Any]]:
        return [
            {
                "token": token,
                "name": name,
                "owner": self.data.get(f"owner-{token}", ""),
                "kind": self.data.get(f"kind-{token}", ""),
                "guess": self._guesses.get(token),
            }
            for token, (_, name, _) in self._sources_kept()
        ]

    def keep_labels(self, assignment: Assignment) -> None:
        """Call in the transaction that files it."""
        for token, (_, name, read) in self._sources_kept():
            label = checked_label(self.data.get(f"owner-{token}", ""), self.data.get(f"kind-{token}", ""))
            if label.owner or label.kind:
                uploads = assignment.uploads.filter(name=name, blob_id=hashlib.sha256(read()).hexdigest())
                for url in uploads.values_list("url", flat=True):
                    keep_label(assignment, url, label, by=self.user)

    def _sources_kept(self) -> list[tuple[str, tuple[str, str, Callable[[], bytes]]]]:
        return [(token, kept) for token, kept in self._kept.items() if kept[0] != "document"]

    def release_files(self) -> None:
        HeldFile.objects.filter(by=self.user, pk__in=_ids(list(self._kept), "held")).delete()

    def _new_files(self, field: str) -> list[Any]:
        return self.files.getlist(field) if field in self.fields and self.files else []

    def _look_up(self, tokens: list[str]) -> dict[str, tuple[str, str, Callable[[], bytes]]]:
        """The field, name and reader of each held file, and of each upload of a duplicated assignment."""
        held = HeldFile.objects.filter(by=self.user, pk__in=_ids(tokens, "held")).defer("body")
        uploads = readable(self.user, Upload.objects.filter(pk__in=_ids(tokens, "upload")))
        found: dict[str, Any] = {f"held-{f.pk}": (f.field, f.name, lambda f=f: bytes(f.body)) for f in held}
        for upload in uploads:
            field = "confidential_files" if upload.confidential else "uploads"
            found[f"upload-{upload.pk}"] = (field, upload.name, lambda u=upload: bytes(u.blob.body))
        return found

    def _offer_kept(self) -> None:
        self.fields["kept"].choices = [  # type: ignore[attr-defined]
            (token, f"{name} (confidential)" if field == "confidential_files" else name)
            for token, (field, name, _) in self._kept.items()
        ]


class CheckDraftForm(AssignmentForm):
    question = _line("What is it about?", help_text="Leave blank to use the article’s headline.")
    article = _area("Your article", 12, help_text="Paste it here, or choose a Word file below.")
    document = forms.FileField(label="Or a Word file", required=False)

    def order(self, **changes: Any) -> Order:
        documents, text = self.attachments("document"), self.cleaned_data["article"]
        if bool(documents) == bool(text):
            raise ProofdeskError("Paste the article or choose its Word file: one of the two.")
        draft = draft_from_text(text) if text else draft_from_docx(documents[-1].body)
        about = draft.headline or draft.sentences[0].text
        return super().order(question=about, draft=draft, mode=Assignment.Mode.CHECK, web=False)


class ImportForm(AssignmentForm):
    question = _line("Question", help_text="Leave blank to use the handoff’s own scope.")
    document = forms.FileField(label="Handoff file (JSON)", required=False)

    def order(self, **changes: Any) -> Order:
        documents = self.attachments("document")
        if not documents:
            raise ProofdeskError("Choose the handoff file.")
        handoff = parse_handoff(documents[-1].body)
        question = handoff.assignment_scope[: orders.MAX_QUESTION]
        return super().order(question=question, handoff=handoff, mode=Assignment.Mode.IMPORT)


def _ids(tokens: list[str], kind: str) -> list[int]:
    numbers = (token.removeprefix(f"{kind}-") for token in tokens if token.startswith(f"{kind}-"))
    return [int(number) for number in numbers if number.isdecimal() and len(number) < 18]


def _initial(assignment: Assignment) -> dict[str, Any]:
    brief = assignment.brief
    latest = {upload.url: upload for upload in assignment.uploads.order_by("pk")}.values()
    quick = assignment.mode == Assignment.Mode.QUICK
    return {
        **{name: "\n".join(v) if isinstance(v, list) else v for name, v in brief.model_dump().items()},
        "urls": "\n".join(assignment.source_urls),
        "kept": [f"upload-{upload.pk}" for upload in latest],
        "public_name": next((upload.public_name for upload in latest if upload.public_name), ""),
        "reach": "quick" if quick else "web" if assignment.web else "documents",
        "rounds": assignment.rounds,
        "engine": assignment.engine,
        "editor": assignment.editor_id,
    }

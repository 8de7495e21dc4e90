from collections.abc import Callable
from typing import Any

from django.urls import URLPattern, path

from editorial.documents import views as documents
from editorial.filing.forms import AssignmentForm, CheckDraftForm, ImportForm
from editorial.recordings import views as recordings
from editorial.showing import views as showing
from editorial.tables import views as tables
from editorial.views import assignments, drafts, evidence, filing, history, queue, review, whole_text


def _verbs(prefix: str, view: Callable[..., Any], *verbs: str) -> list[URLPattern]:
    return [
        path(f"{prefix}s/<int:pk>/{verb}/", view, {"verb": verb}, name=f"{prefix}-{verb}") for verb in verbs
    ]


def _form(form_class: type[AssignmentForm], name: str) -> dict[str, Any]:
    return {"form_class": form_class, "template": f"assignments/{name}.html"}


urlpatterns = [
    path("", queue.queue, name="queue"),
    path("library/", queue.library, name="library"),
    path("assignments/new/", filing.file, _form(AssignmentForm, "new"), name="new-assignment"),
    path("assignments/check/", filing.file, _form(CheckDraftForm, "check"), name="check-draft"),
    path("assignments/import/", filing.file, _form(ImportForm, "import"), name="import-handoff"),
    path("assignments/sample/", filing.sample, name="sample"),
    path("assignments/<int:pk>/", assignments.overview, name="assignment"),
    path("assignments/<int:pk>/duplicate/", filing.file, _form(AssignmentForm, "new"), name="duplicate"),
    path("assignments/<int:pk>/output/", assignments.add_output, name="add-output"),
    path("assignments/<int:pk>/workspace/", assignments.workspace, name="workspace"),
    path("assignments/<int:pk>/workspace.zip", assignments.workspace_folder, name="workspace-folder"),
    path("assignments/<int:pk>/handoff.json", assignments.handoff_file, name="handoff-file"),
    path("assignments/<int:pk>/log/", assignments.log, name="log"),
    path("assignments/<int:pk>/log/<int:call_id>/", assignments.model_call, name="model-call"),
    path("assignments/<int:pk>/evidence/", evidence.grid, name="evidence"),
    path("assignments/<int:pk>/evidence/<slug:claim_id>/", evidence.record, name="record"),
    path("assignments/<int:pk>/captured/<int:snapshot_id>/", evidence.captured_text, name="captured"),
    path(
        "assignments/<int:pk>/captured/<int:snapshot_id>/transcript/",
        recordings.transcript,
        name="transcript",
    ),
    path("assignments/<int:pk>/captured/<int:snapshot_id>/sound/", recordings.sound, name="sound"),
    *_verbs(
        "assignment",
        assignments.steer,
        "cancel",
        "resume",
        "abandon",
        "further",
        "recheck",
        "reverse",
    ),
    *documents.urlpatterns,
    *tables.urlpatterns,
    *showing.urlpatterns,
    path("pieces/<int:pk>/", review.review, name="review"),
    path("pieces/<int:pk>/findings/<slug:key>/", review.decide, name="decide"),
    path("pieces/<int:pk>/export/", review.export, name="export"),
    path("pieces/<int:pk>/draft/", drafts.draft, name="draft"),
    path("pieces/<int:pk>/draft/<slug:sentence_id>/passages/", drafts.choose_passage, name="choose-passage"),
    path("pieces/<int:pk>/text/", whole_text.whole_text, name="whole-text"),
    path("pieces/<int:pk>/history/", history.history, name="history"),
    path("pieces/<int:pk>/history/<int:number>/", history.revision, name="revision"),
    *_verbs("piece", review.rule, "undo", "approve", "return", "spike", "resubmit", "wordpress"),
    *_verbs("piece", review.rule, "harmless", "assign", "dismiss"),
    *_verbs(
        "piece",
        drafts.change,
        "offer",
        "edit",
        "cut",
        "feedback",
        "comment",
        "rewrite",
        "restore",
        "back",
        "send-back",
    ),
]

"""The Documents page: whose each document is, how much of it was read, and the parties."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_safe

from common.errors import ProofdeskError
from editorial.access import Right, load_assignment, require
from editorial.documents import actions
from editorial.documents.labels import checked_label
from editorial.filing import pasted
from editorial.filing.orders import MAX_UPLOAD_BYTES, Attachment, check_attachment
from editorial.models import HeldFile
from editorial.views.responses import action, live_page, number, user_of
from research.models import Assignment
from research.sources.kinds import KINDS
from research.workspace.state import Workspace


@require_safe
def documents(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    assignment = load_assignment(user, pk)

    def context() -> dict[str, Any]:
        version = assignment.latest_workspace()
        waiting = HeldFile.objects.filter(by=user, field__startswith=_held_for(assignment)).defer("body")
        return {
            "kinds": KINDS,
            "waiting": waiting,
            **(_listing(assignment, version.workspace) if version else {}),
        }

    return live_page(request, assignment, "documents/documents.html", context)


def _listing(assignment: Assignment, workspace: Workspace) -> dict[str, Any]:
    snapshots = dict(assignment.snapshots.values_list("blob_id", "pk"))
    names = dict(assignment.uploads.values_list("url", "name"))
    set_aside = {rejection.url: rejection.reason for rejection in workspace.standing_rejections()}
    read = {page.url for page in workspace.pages}
    return {
        "workspace": workspace,
        "pages": [
            {
                "page": page,
                "file": names.get(page.url, page.url),
                "owner": ", ".join(page.owners) or page.publisher or page.party,
                "snapshot": snapshots.get(page.snapshot_hash),
                "is_recording": page.url.lower().endswith((".mp3", ".m4a", ".wav", ".mp4")),
                "set_aside": set_aside.get(page.url),
            }
            for page in workspace.pages
            if page.supplied or page.url not in set_aside
        ],
        "unread": [
            (names.get(url, url), set_aside.get(url, "Research has not read it yet."))
            for url in dict.fromkeys([*assignment.source_urls, *names])
            if url not in read
        ],
    }


@action
def add(request: HttpRequest, pk: int) -> str | HttpResponse:
    """From the Documents page or, with one `file`, from the choice of a sentence's passage."""
    by, sent = user_of(request), request.POST
    assignment = _worked_on(request, pk)
    secret, public_name = "confidential" in sent, sent.get("public_name", "")
    files = [
        Attachment(file.name or "file", file.read(MAX_UPLOAD_BYTES + 1), secret, public_name)
        for file in request.FILES.getlist("file")
    ]
    urls = pasted.addresses(sent.get("text", ""))
    if not (files or urls):
        raise ProofdeskError("Choose a file, or give a link.")
    doubtful = [file for file in files if actions.shares_a_name(assignment, file)]
    with transaction.atomic():
        if (sure := [file for file in files if file not in doubtful]) or urls:
            actions.add_documents(assignment, sure, urls, research="text" in sent, by=by)
        for file in doubtful:
            check_attachment(file)
            field = f"{_held_for(assignment)}{'secret' if secret else 'open'}"
            HeldFile.objects.create(by=by, name=f"{file.name}\n{public_name}", body=file.body, field=field)
    if doubtful:
        return redirect("documents", assignment.pk)
    return f"Added: {', '.join([*(file.name for file in files), *urls])}."


@action
def settle_name(request: HttpRequest, pk: int) -> str:
    """The answer to whether a file is the new version of an earlier one of its name."""
    by, assignment, answer = user_of(request), _worked_on(request, pk), request.POST.get("answer")
    with transaction.atomic():
        waiting = HeldFile.objects.filter(by=by, field__startswith=_held_for(assignment))
        held = waiting.filter(pk=number(request, "file")).first()
        if held is None:
            raise ProofdeskError("That file has been dealt with already.")
        name, _, public_name = held.name.partition("\n")
        if answer in ("version", "another"):
            file = Attachment(name, bytes(held.body), held.field.endswith("secret"), public_name)
            actions.add_documents(assignment, [file], [], new_version=answer == "version", by=by)
        elif answer != "neither":
            raise ProofdeskError("Say whether it is a new version or another document.")
        held.delete()
    return f"{name} was {'left out' if answer == 'neither' else 'added'}."


@action
def label(request: HttpRequest, pk: int) -> str:
    sent = request.POST
    assignment = _worked_on(request, pk)
    said = checked_label(sent.get("owner", ""), sent.get("kind", ""))
    actions.label_document(assignment, sent.get("url", ""), said, by=user_of(request))
    return "Corrected. The sentences that cite it will follow."


@action
def party(request: HttpRequest, pk: int) -> str:
    sent = request.POST
    key, name, role = (sent.get(field, "") for field in ("party", "name", "role"))
    actions.correct_party(_worked_on(request, pk), key, name, role, by=user_of(request))
    return "Corrected. The sentences that credit them will follow."


def _worked_on(request: HttpRequest, pk: int) -> Assignment:
    assignment = load_assignment(user_of(request), pk)
    require(user_of(request), Right.WORK, assignment)
    return assignment


def _held_for(assignment: Assignment) -> str:
    return f"assignment {assignment.pk} "


urlpatterns = [
    path("assignments/<int:pk>/documents/", documents, name="documents"),
    path("assignments/<int:pk>/upload/", add, name="assignment-upload"),
    path("assignments/<int:pk>/documents/same-name/", settle_name, name="documents-same-name"),
    path("assignments/<int:pk>/documents/label/", label, name="documents-label"),
    path("assignments/<int:pk>/documents/party/", party, name="documents-party"),
]

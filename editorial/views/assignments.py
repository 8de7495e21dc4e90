"""An assignment's progress and outputs, its workspace and its log."""

import json
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_http_methods, require_safe

from common.errors import ProofdeskError
from common.models import ModelCall
from editorial.access import Right, load_assignment, require
from editorial.actions import assignments
from editorial.filing.forms import OutputForm
from editorial.progress import Step
from editorial.publishing.exporting import export_handoff, export_workspace
from editorial.views.once import once
from editorial.views.responses import action, assignment_page, attachment, live_page, number, user_of
from research.models import Assignment


@require_safe
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = load_assignment(user_of(request), pk)

    def context() -> dict[str, Any]:
        version = assignment.latest_workspace()
        return {
            "workspace": version and version.workspace,
            "pieces": list(assignment.pieces.order_by("pk")),
            "uploads": {upload.url: upload for upload in assignment.uploads.order_by("pk")}.values(),
            "has_evidence": assignment.handoffs.exists(),
        }

    return live_page(request, assignment, "assignments/overview.html", context)


@require_safe
def workspace(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = load_assignment(user_of(request), pk)

    def context() -> dict[str, Any]:
        version = assignment.latest_workspace()
        if version is None:
            return {}
        space = version.workspace
        snapshots = dict(assignment.snapshots.values_list("blob_id", "pk"))
        reasons = {rejection.url: rejection.reason for rejection in space.rejections}
        cells = {(cell.subject, cell.topic): cell for cell in space.checklist}
        return {
            "workspace": space,
            "checklist": [(row, [cells.get((row, topic)) for topic in space.topics]) for row in space.rows],
            "notes": [(row, space.claims_about(row)) for row in space.rows],
            "pages": [(page, snapshots.get(page.snapshot_hash)) for page in space.pages],
            "gaps": [(gap, [(url, reasons.get(url, "")) for url in gap.rejected_urls]) for gap in space.gaps],
        }

    return live_page(request, assignment, "assignments/workspace.html", context)


@require_safe
def workspace_folder(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    try:
        return attachment(export_workspace(load_assignment(user, pk), by=user))
    except ProofdeskError as error:
        raise Http404(str(error)) from None


@require_safe
def handoff_file(request: HttpRequest, pk: int) -> HttpResponse:
    version = load_assignment(user_of(request), pk).latest_handoff()
    if version is None:
        raise Http404("Research has not handed over any evidence yet.")
    return attachment(export_handoff(version))


@require_safe
def log(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = load_assignment(user_of(request), pk)
    calls = ModelCall.objects.filter(job__assignment_id=pk).defer("prompt", "reply").order_by("pk")
    context = {
        "steps": [Step(job) for job in assignment.jobs().defer("payload").reverse()[:200]],
        "page": Paginator(calls, 100).get_page(request.GET.get("page")),
    }
    return assignment_page(request, assignment, "assignments/log.html", context)


@require_safe
def model_call(request: HttpRequest, pk: int, call_id: int) -> HttpResponse:
    assignment = load_assignment(user_of(request), pk)
    call = get_object_or_404(ModelCall, pk=call_id, job__assignment_id=pk)
    context = {"call": call, "prompt": json.loads(call.prompt)}
    return assignment_page(request, assignment, "assignments/call.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def add_output(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    assignment = load_assignment(user, pk)
    require(user, Right.WORK, assignment)
    brief = assignment.brief
    form = OutputForm(request.POST or None, initial={**brief.model_dump(), "outline": ""})
    if assignment.engine == Assignment.Engine.LOCAL:
        del form.fields["model"]
    try:
        if form.is_valid():
            wanted = form.brief(**brief.model_dump(include={"question", "subjects", "sub_questions"}))
            model = form.cleaned_data.get("model", "")
            return once(
                request, lambda: redirect(assignments.add_output(assignment, wanted, model=model, by=user))
            )
    except ProofdeskError as error:
        form.add_error(None, str(error))
    return assignment_page(request, assignment, "assignments/output.html", {"form": form})


@action
def steer(request: HttpRequest, pk: int, verb: str) -> str:
    by, sent = user_of(request), request.POST
    assignment = load_assignment(by, pk)
    require(by, Right.EDIT if verb == "reverse" else Right.WORK, assignment)
    match verb:
        case "cancel":
            assignments.cancel(assignment, by=by)
        case "resume":
            assignments.resume(assignment, by=by)
        case "abandon":
            assignments.abandon(assignment, number(request, "run"), by=by)
        case "further":
            assignments.research_further(assignment, number(request, "rounds"), by=by)
        case "recheck":
            assignments.request_recheck(assignment, by=by)
        case "reverse":
            assignments.reverse_rejection(assignment, sent.get("url", ""), sent.get("reason", ""), by=by)
    return ""

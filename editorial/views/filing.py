"""The three ways to file: an assignment, a draft to check, and another tool's evidence."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from common.errors import ProofdeskError
from editorial import payloads
from editorial.access import Right, load_assignment, require
from editorial.actions.assignments import file_assignment
from editorial.filing.forms import AssignmentForm, CheckDraftForm
from editorial.sample import file_sample
from editorial.views.once import once
from editorial.views.responses import action, user_of
from research.models import Assignment
from writing.whole_text import as_text


@require_http_methods(["GET", "HEAD", "POST"])
def file(request: HttpRequest, form_class: type[AssignmentForm], template: str, pk: int = 0) -> HttpResponse:
    """With `pk`, the form starts as a copy of that assignment."""
    user = user_of(request)
    require(user, Right.FILE)
    copy_of = load_assignment(user, pk) if pk else None
    checked = copy_of if copy_of and copy_of.mode == Assignment.Mode.CHECK else None
    if checked:
        form_class, template = CheckDraftForm, "assignments/check.html"
    if request.method != "POST":
        form = form_class(user, copy_of=copy_of)
        form.initial = {**form.initial, "article": _article_of(checked) if checked else ""}
        return render(request, template, {"form": form})
    form = form_class(user, request.POST, request.FILES)
    if "look" in request.POST:
        form.look_at_files()
        return render(request, template, {"form": form})

    def file_it() -> HttpResponse:
        if not form.is_valid():
            raise ProofdeskError("")  # The fields show their own errors.
        with transaction.atomic():
            assignment = file_assignment(form.order(), by=user)
            form.keep_labels(assignment)
        form.release_files()
        return redirect(assignment)

    try:
        return once(request, file_it, "That assignment had been filed already. This is it.")
    except ProofdeskError as error:
        for line in str(error).splitlines()[:50]:
            form.add_error(None, line)
    form.hold_files()
    return render(request, template, {"form": form})


def _article_of(assignment: Assignment) -> str:
    """As it now reads or, if its check has not finished, as it was filed."""
    if revision := assignment.pieces.earliest("pk").current:
        return as_text(revision.draft)
    return as_text(payloads.Match.of(assignment.jobs().filter(stage="match").earliest("pk")).draft)


@action
def sample(request: HttpRequest) -> HttpResponse:
    return redirect(file_sample(by=user_of(request)))

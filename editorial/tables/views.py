"""The page on which a figure is worked out, seen, and then added to the evidence."""

from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_safe
from pydantic import ValidationError

from common.errors import ProofdeskError
from editorial.access import Right, load_assignment, require
from editorial.tables.adding import add_figure
from editorial.views.responses import action, assignment_page, user_of
from research.reading.tables import cells_of
from research.tables.choosing import Choice, work_choice
from research.tables.claims import worded
from research.tables.grid import grids_of

OPERATIONS = {
    "total": "Total",
    "count": "Number of rows",
    "average": "Average",
    "cell": "One cell",
    "change": "Percentage change, to the second rows",
    "difference": "Difference, to the second rows",
    "share": "Share of the second rows",
    "rank": "Rank among the other rows",
}
_ROWS_SHOWN = 6
_LABELS_OFFERED = 500


@require_safe
def work_out(request: HttpRequest, pk: int, snapshot_id: int) -> HttpResponse:
    assignment = load_assignment(user_of(request), pk)
    snapshot = get_object_or_404(assignment.snapshots, pk=snapshot_id)
    grids = grids_of(snapshot.document)
    asked = request.GET.get("table", "")
    number = int(asked) if asked in map(str, range(len(grids))) else 0
    context: dict[str, Any] = {
        "snapshot": snapshot,
        "grids": grids,
        "number": number,
        "operations": OPERATIONS,
    }
    if grids:
        grid = grids[number]
        labels = list(dict.fromkeys(text for _, text in grid.names))[:_LABELS_OFFERED]
        context |= {
            "grid": grid,
            "labels": labels,
            "sample": [cells_of(row.lead_in, row.text) for row in grid.rows[:_ROWS_SHOWN]],
        }
    if "operation" in request.GET:
        try:
            working = work_choice(snapshot.document, _choice(request.GET))
            context |= {"result": worded(working), "cells": working.cells[:50], "count": len(working.cells)}
        except ProofdeskError as error:
            context["error"] = str(error)
    return assignment_page(request, assignment, "tables/work_out.html", context)


@action
def add(request: HttpRequest, pk: int, snapshot_id: int) -> HttpResponse:
    assignment = load_assignment(user_of(request), pk)
    require(user_of(request), Right.WORK, assignment)
    snapshot = get_object_or_404(assignment.snapshots, pk=snapshot_id)
    add_figure(assignment, snapshot, _choice(request.POST), by=user_of(request))
    return redirect("evidence", assignment.pk)


def _choice(sent: QueryDict) -> Choice:
    try:
        return Choice.model_validate(sent.dict())
    except ValidationError:
        raise ProofdeskError("Choose a table, a column and an operation.") from None


urlpatterns = [
    path("assignments/<int:pk>/captured/<int:snapshot_id>/figure/", work_out, name="work-out"),
    path("assignments/<int:pk>/captured/<int:snapshot_id>/figure/add/", add, name="add-figure"),
]

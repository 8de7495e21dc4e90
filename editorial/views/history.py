"""A piece's revisions: what each changed, gained, lost and cost."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from common.models import ModelCall
from common.stored_model_work import cost_of
from editorial.access import load_piece
from editorial.models import Check, Piece, Revision
from editorial.review.seen_revisions import mark_read
from editorial.review.status import review_of
from editorial.review.timeline import timeline_of
from editorial.views.responses import assignment_page, user_of
from writing.history import RevisionMeasure, Step, measure_history
from writing.patches import changes

_WIDTH, _HEIGHT, _LEFT, _TOP = 640, 150, 36, 12
_SERIES = {
    "supported_claims": "Claims soundly reported",
    "coverage": "Questions covered",
    "findings": "Findings",
}


@require_safe
def history(request: HttpRequest, pk: int) -> HttpResponse:
    piece = load_piece(user_of(request), pk)
    revisions = list(piece.revisions.select_related("by").order_by("number"))
    measured = measure_history(_steps(piece, revisions))
    by_number = {measure.number: measure for measure in measured.revisions}
    context = {
        "piece": piece,
        "history": measured,
        "rows": [(revision, by_number.get(revision.number)) for revision in reversed(revisions)],
        "chart": _chart(measured.revisions),
        "entries": timeline_of(piece)[::-1],
    }
    return assignment_page(request, piece.assignment, "pieces/history.html", context)


@require_safe
def revision(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    """With `?since=6`, everything that changed after that revision, for an editor to read and approve."""
    user = user_of(request)
    piece = load_piece(user, pk)
    shown, asked = get_object_or_404(piece.revisions, number=number), request.GET.get("since", "")
    since = int(asked) if asked.isascii() and asked.isdecimal() and len(asked) < 10 else None
    previous = piece.revisions.filter(number=since or number - 1, number__lt=number).first()
    context: dict[str, Any] = {
        "piece": piece,
        "revision": shown,
        "changes": changes(previous.draft, shown.draft) if previous else None,
    }
    if previous:
        mark_read(piece, user, since=previous.number, number=number)
    if previous and since:
        steps = piece.revisions.filter(number__gt=since, number__lte=number).defer("draft_json")
        ready = shown.pk == piece.current_id and not review_of(piece, shown).obstacle
        context |= {"since": since, "steps": steps.select_related("by").order_by("number"), "ready": ready}
    return assignment_page(request, piece.assignment, "pieces/revision.html", context)


def _steps(piece: Piece, revisions: list[Revision]) -> list[Step]:
    """A revision is charged with the model calls made for this piece since the one before it."""
    checks = {check.revision_id: check for check in Check.objects.filter(revision__piece=piece)}
    versions = piece.assignment.handoffs.in_bulk({revision.handoff_version_id for revision in revisions})
    calls = ModelCall.objects.filter(job__assignment_id=piece.assignment_id, job__piece_id=piece.pk)
    uncharged = list(calls.defer("prompt", "reply"))
    steps = []
    for revision in revisions:
        if revision.pk not in checks:
            continue
        spent = [call for call in uncharged if call.created_at <= revision.created_at]
        uncharged = [call for call in uncharged if call.created_at > revision.created_at]
        tokens = sum(call.prompt_tokens + call.completion_tokens for call in spent)
        handoff = versions[revision.handoff_version_id].handoff
        steps.append(
            Step(
                revision.number, revision.draft, handoff, checks[revision.pk].findings, tokens, cost_of(spent)
            )
        )
    return steps


def _chart(measures: list[RevisionMeasure]) -> dict[str, Any] | None:
    if len(measures) < 2:
        return None
    most = max(1, *(getattr(measure, name) for measure in measures for name in _SERIES))
    xs = [_LEFT + round(index * _WIDTH / (len(measures) - 1)) for index in range(len(measures))]

    def points(name: str) -> str:
        ys = (_TOP + _HEIGHT - round(getattr(measure, name) * _HEIGHT / most) for measure in measures)
        return " ".join(f"{x},{y}" for x, y in zip(xs, ys, strict=True))

    ticks = [(x, measure.number) for x, measure in zip(xs, measures, strict=True)]
    return {
        "most": most,
        "ticks": ticks[:: len(ticks) // 20 + 1],
        "series": [(name, label, points(name)) for name, label in _SERIES.items()],
    }

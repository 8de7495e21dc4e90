"""The review screen, its decisions, and the verdict on the whole piece."""

from collections import Counter
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from common.errors import ProofdeskError
from editorial.access import Right, load_piece, require
from editorial.actions import approval, decisions
from editorial.models import Approval, Decision, Piece, Referral
from editorial.publishing.exporting import export_piece
from editorial.review.cards import cards_of
from editorial.review.status import review_of
from editorial.views.responses import action, attachment, live_page, number, user_of
from writing.findings import KINDS


@require_safe
def review(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    piece = load_piece(user, pk)

    def context() -> dict[str, Any]:
        if piece.current is None:
            return {"piece": piece}
        state = review_of(piece, piece.current)
        cards, counts = cards_of(state, user), Counter(finding.kind for finding in state.findings)
        shown = {card.referral for card in cards}
        last_approval = Approval.objects.filter(revision__piece=piece).select_related("by", "revision").last()
        standing = piece.decisions.filter(undone_by=None).select_related("by").order_by("pk")
        returned = piece.referrals.filter(state=Referral.State.BACK).order_by("-returned_at")
        if last_approval:
            standing = standing.filter(created_at__gt=last_approval.created_at)
            returned = returned.filter(returned_at__gt=last_approval.created_at)
        recheck = piece.assignment.rechecks.order_by("pk").last()
        verdicts = (Decision.Action.RETURN, Decision.Action.SPIKE, Decision.Action.RESUBMIT)
        last = standing.filter(by=user, action__in=decisions.RIGHTS).select_related("referral").last()
        answered = last and hasattr(last, "referral") and last.referral.state == Referral.State.BACK
        return {
            "piece": piece,
            "revision": piece.current,
            "review": state,
            "obstacle": state.obstacle,
            "cards": cards,
            "counts": [(kind, counts[kind]) for kind in KINDS],
            "flagged": len({key for finding in state.findings for key in finding.sentence_ids}),
            "also_out": [referral for referral in state.referrals if referral not in shown],
            "returned": returned[:10],
            "last_decision": None if answered else last,
            "verdict": standing.filter(action__in=verdicts).last(),
            "approval": last_approval,
            "approval_pending": approval.approval_pending(piece),
            "last_recheck": recheck,
            "outages": recheck and sum(found["outcome"] == "outage" for found in recheck.results.values()),
            "foreign": any(
                (s.language or "en") != "en" for s in piece.current.handoff_version.handoff.sources
            ),
            "wordpress": bool(settings.WORDPRESS_URL),
        }

    return live_page(request, piece.assignment, "pieces/review.html", context)


@action
def decide(request: HttpRequest, pk: int, key: str) -> str:
    by = user_of(request)
    piece = load_piece(by, pk)
    require(by, Right.WORK, piece.assignment)
    names = ("action", "note", "text", "sentence_id", "claim_id", "follow_up")
    decisions.decide(piece, key, decisions.Ruling(*(request.POST.get(name, "") for name in names)), by=by)
    return ""


@action
def rule(request: HttpRequest, pk: int, verb: str) -> str:
    by, note = user_of(request), request.POST.get("note", "")
    piece = load_piece(by, pk)
    rights = {"undo": Right.WORK, "resubmit": Right.WORK, "approve": Right.APPROVE}
    require(by, rights.get(verb, Right.EDIT), piece.assignment)
    match verb:
        case "undo":
            decisions.undo(piece, number(request, "decision"), by=by)
        case "approve":
            approval.request_approval(piece, seen=number(request, "seen"), by=by)
        case "return":
            approval.return_piece(piece, note, seen=number(request, "seen"), by=by)
        case "spike":
            approval.spike(piece, note, seen=number(request, "seen"), by=by)
        case "resubmit":
            approval.resubmit(piece, note, by=by)
        case "wordpress":
            approval.send_to_wordpress(piece, by=by)
    return ""


@require_safe
def export(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    piece: Piece = load_piece(user, pk)
    try:
        download = export_piece(
            piece, request.GET.get("format", "md"), request.GET.get("style", "footnotes"), by=user
        )
    except ProofdeskError as error:
        raise Http404(str(error)) from None
    return attachment(download)

"""The review screen, its decisions, and the verdict on the whole piece."""

from collections import Counter
from dataclasses import fields
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from common.errors import ProofdeskError
from editorial import notices
from editorial.access import Right, allowed, load_piece, require
from editorial.actions import approval, assignments, decisions
from editorial.models import Approval, Decision, Piece
from editorial.publishing.exporting import export_piece
from editorial.review.cards import cards_of
from editorial.review.reservations import not_read_whole, thinness
from editorial.review.seen_revisions import last_read, unread_changes
from editorial.review.status import Review, review_of
from editorial.views.responses import action, attachment, live_page, number, user_of
from writing.findings import KINDS
from writing.offered_wordings import open_offers

_VERDICTS = (Decision.Action.RETURN, Decision.Action.SPIKE, Decision.Action.RESUBMIT)


@require_safe
def review(request: HttpRequest, pk: int) -> HttpResponse:
    return _review_screen(request, load_piece(user_of(request), pk))


def _review_screen(request: HttpRequest, piece: Piece, state: Review | None = None) -> HttpResponse:
    user = user_of(request)
    return live_page(
        request,
        piece.assignment,
        "pieces/review.html",
        lambda: {
            "piece": piece,
            "page_url": piece.get_absolute_url(),
            "tab": "review",
            **(_review_context(state or review_of(piece, piece.current), user) if piece.current else {}),
        },
    )


def _review_context(state: Review, user: User) -> dict[str, Any]:
    piece, revision = state.piece, state.revision
    cards, counts, obstacle = cards_of(state, user), Counter(f.kind for f in state.findings), state.obstacle
    shown, unread = {card.referral for card in cards}, None
    if allowed(user, Right.APPROVE, piece.assignment):
        if obstacle:
            last_read(piece, revision, user)
        else:
            unread = unread_changes(piece, revision, user)
    harmless = [card for card in cards if card.harmless]
    on_cards = [offer for card in cards for offer in card.offers]
    recheck = piece.assignment.rechecks.order_by("-pk").first()
    return {
        "revision": revision,
        "review": state,
        "obstacle": obstacle,
        "unread": unread,
        "cards": cards,
        "offers": [offer for offer in open_offers(revision.draft) if offer not in on_cards],
        "harmless": harmless,
        "first_harmless": harmless[0] if len(harmless) > 1 else None,
        "harmful": sum(bool(finding.accuses) for finding in state.findings),
        "counts": [(kind, counts[kind]) for kind in KINDS],
        "flagged": len({key for finding in state.findings for key in finding.sentence_ids}),
        "also_out": [referral for referral in state.referrals if referral not in shown],
        "not_read": not_read_whole(revision),
        "thinness": "" if cards else thinness(piece, revision),
        "approval_pending": not obstacle and approval.approval_pending(piece),
        "last_recheck": recheck,
        "outages": recheck and sum(found["outcome"] == "outage" for found in recheck.results.values()),
        "foreign": any((s.language or "en") != "en" for s in revision.handoff_version.handoff.sources),
        "wordpress": bool(settings.WORDPRESS_URL),
        **_since_approval(state, user),
    }


def _since_approval(state: Review, user: User) -> dict[str, Any]:
    approved = Approval.objects.filter(revision__piece=state.piece).order_by("-pk").first()
    since = approved.created_at if approved else state.piece.created_at
    decided = [decision for decision in reversed(state.decisions) if decision.created_at >= since]
    returned = [referral for referral in state.returned if (referral.returned_at or since) > since]
    last = next((d for d in decided if d.by_id == user.pk and d.action in decisions.RIGHTS), None)
    answered = last and any(referral.decision_id == last.pk for referral in returned)
    verdict = next((decision for decision in decided if decision.action in _VERDICTS), None)
    return {
        "approval": approved,
        "returned": returned[:10],
        "last_decision": None if answered else last,
        "verdict": verdict and Decision.objects.select_related("by").get(pk=verdict.pk),
    }


@action
def decide(request: HttpRequest, pk: int, key: str) -> str | HttpResponse:
    """htmx is answered with the review screen itself. A redirect would add a third to the time."""
    by = user_of(request)
    piece = get_object_or_404(Piece.objects.select_related("assignment"), pk=pk)
    require(by, Right.READ, piece.assignment)
    require(by, Right.WORK, piece.assignment)
    ruling = decisions.Ruling(*(request.POST.get(field.name, "") for field in fields(decisions.Ruling)))
    _, state = decisions.decide_and_review(piece, key, ruling, by=by)
    return _review_screen(request, state.piece, state) if "HX-Request" in request.headers else ""


@action
def rule(request: HttpRequest, pk: int, verb: str) -> str | HttpResponse:
    by, note = user_of(request), request.POST.get("note", "")
    piece = load_piece(by, pk)
    rights = {
        "undo": Right.WORK,
        "resubmit": Right.WORK,
        "approve": Right.APPROVE,
        "harmless": Right.APPROVE,
        "dismiss": Right.READ,
    }
    require(by, rights.get(verb, Right.EDIT), piece.assignment)
    match verb:
        case "undo":
            decisions.undo(piece, number(request, "decision"), by=by)
        case "harmless":
            decisions.approve_harmless(piece, request.POST.getlist("key"), note, by=by)
        case "approve":
            return _approve(request, piece, number(request, "seen"))
        case "return":
            approval.return_piece(piece, note, seen=number(request, "seen"), by=by)
        case "spike":
            approval.spike(piece, note, seen=number(request, "seen"), by=by)
        case "resubmit":
            approval.resubmit(piece, note, by=by)
        case "wordpress":
            approval.send_to_wordpress(piece, by=by)
        case "dismiss":
            notices.dismiss(piece, number(request, "notice"), by=by)
        case "assign":
            editor = User.objects.filter(pk=(key := number(request, "editor"))).first()
            if key and editor is None:
                raise ProofdeskError("There is no such editor.")
            assignments.assign_editor(piece.assignment, editor, by=by)
            return "The editor is changed."
    return ""


def _approve(request: HttpRequest, piece: Piece, seen: int) -> str | HttpResponse:
    """A page that refreshes itself cannot vouch for what its reader saw, so the readings do."""
    by = user_of(request)
    if piece.current and (unread := unread_changes(piece, piece.current, by)):
        messages.info(request, "Nothing is approved yet. The piece has changed since you read it.")
        changes = unread.get_absolute_url()
        return HttpResponseClientRedirect(changes) if "HX-Request" in request.headers else redirect(changes)
    approval.request_approval(piece, seen=seen, by=by)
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

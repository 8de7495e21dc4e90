"""The page on which people decide what may leave a piece that has a confidential source."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from editorial.access import Right, load_piece, require
from editorial.publishing import held_searches, new_drafts, releases
from editorial.views.responses import action, live_page, number, user_of


@require_safe
def leaving(request: HttpRequest, pk: int) -> HttpResponse:
    piece = load_piece(user_of(request), pk)
    if (revision := piece.current) is None:
        return redirect(piece)

    def context() -> dict[str, Any]:
        return {
            "piece": piece,
            "revision": revision,
            "sentences": releases.sensitive_sentences(piece, revision),
            "searches": held_searches.waiting(piece.assignment),
        }

    return live_page(request, piece.assignment, "publishing/leaving.html", context)


@action
def let_leave(request: HttpRequest, pk: int, verb: str) -> str:
    by, sent = user_of(request), request.POST
    piece = load_piece(by, pk)
    require(by, Right.WORK if verb.endswith("-search") else Right.EDIT, piece.assignment)
    match verb:
        case "release" | "withhold":
            seen = number(request, "seen")
            releases.set_released(piece, sent.get("sentence", ""), verb == "release", seen=seen, by=by)
        case "send-search":
            held_searches.send_search(piece, number(request, "search"), sent.get("text", ""), by=by)
            return "The search is on its way. What it finds goes on the Evidence page."
        case "discard-search":
            held_searches.discard_search(piece, number(request, "search"), by=by)
        case "new-draft":
            new_drafts.send_new_draft(piece, by=by)
    return ""

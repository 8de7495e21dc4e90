"""The whole draft, with each sentence one click from its passage, and the ways to change it."""

from itertools import groupby
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from editorial.access import Right, allowed, load_piece, require
from editorial.actions import edits, referrals
from editorial.models import Check, Piece, Revision
from editorial.review.captured_text import surroundings_of
from editorial.review.cards import records_of
from editorial.review.passage_search import matching_passages
from editorial.review.seen_revisions import last_read
from editorial.review.status import review_of
from editorial.views.responses import action, live_page, number, user_of
from writing.citations import Citations
from writing.draft import TABLE_ROLES


@require_safe
def draft(request: HttpRequest, pk: int) -> HttpResponse:
    piece = load_piece(user_of(request), pk)
    revision = piece.current
    if revision is None:
        return redirect(piece)
    if allowed(user_of(request), Right.APPROVE, piece.assignment):
        last_read(piece, revision, user_of(request))
    return live_page(
        request,
        piece.assignment,
        "pieces/draft.html",
        lambda: _draft_context(piece, revision, request.GET.get("s", "")),
    )


def _draft_context(piece: Piece, revision: Revision, chosen: str) -> dict[str, Any]:
    text, handoff = revision.draft, revision.handoff_version.handoff
    findings = review_of(piece, revision).findings
    kinds = {key: finding.kind for finding in reversed(findings) for key in finding.sentence_ids}
    comments = list(piece.comments.select_related("by").order_by("pk"))
    discussed, present = {comment.sentence_id for comment in comments}, text.by_id()
    citations = Citations(text, handoff, "footnotes")
    blocks = [
        [
            {"sentence": s, "kind": kinds.get(s.id), "notes": citations.of(s), "discussed": s.id in discussed}
            for s in block
        ]
        for block in text.blocks()
    ]
    runs = groupby(zip(text.blocks(), blocks, strict=True), lambda pair: pair[0][0].role in TABLE_ROLES)
    context = {
        "piece": piece,
        "revision": revision,
        "runs": [(is_table, [shown for _, shown in run]) for is_table, run in runs],
        "comments": [(comment, comment.sentence_id in present) for comment in comments],
    }
    if sentence := present.get(chosen):
        records = records_of(piece.assignment, handoff, sentence.claim_ids)
        check = Check.objects.filter(revision=revision).first()
        cited = [records[key] for key in sentence.claim_ids if key in records]
        context |= {
            "sentence": sentence,
            "clearances": [c for c in check.clearances if c.sentence_id == sentence.id] if check else [],
            "findings": [finding for finding in findings if sentence.id in finding.sentence_ids],
            "cited": [
                (r, [surroundings_of(piece.assignment, source) for source in r.sources]) for r in cited
            ],
            "comments": [(comment, True) for comment in comments if comment.sentence_id == sentence.id],
        }
    return context


@require_safe
def choose_passage(request: HttpRequest, pk: int, sentence_id: str) -> HttpResponse:
    user = user_of(request)
    piece = load_piece(user, pk)
    require(user, Right.WORK, piece.assignment)
    sentence = piece.current.draft.by_id().get(sentence_id) if piece.current else None
    if sentence is None:
        raise Http404("The draft has no such sentence.")
    query = request.GET.get("q") or sentence.question or sentence.text
    return live_page(
        request,
        piece.assignment,
        "pieces/choose_passage.html",
        lambda: {
            "piece": piece,
            "sentence": sentence,
            "query": query,
            "matches": matching_passages(piece.assignment, query),
            "back": f"{reverse('draft', args=[pk])}?s={sentence_id}#{sentence_id}",
        },
    )


@action
def change(request: HttpRequest, pk: int, verb: str) -> str:
    by, sent = user_of(request), request.POST
    piece = load_piece(by, pk)
    require(by, Right.EDIT if verb == "send-back" else Right.WORK, piece.assignment)
    sentence, text = sent.get("sentence", ""), sent.get("text", "")
    match verb:
        case "edit":
            edits.edit_sentence(piece, sentence, text, seen=number(request, "seen"), by=by)
        case "cut":
            edits.cut_sentence(piece, sentence, seen=number(request, "seen"), by=by)
            return "Cut. The history can bring it back."
        case "offer":
            edits.answer_offer(
                piece, sentence, take=sent.get("take") == "yes", seen=number(request, "seen"), by=by
            )
        case "feedback":
            scope = sent.get("scope", "piece")
            edits.give_feedback(
                piece, text, scope=scope, target=sentence, seen=number(request, "seen"), by=by
            )
        case "comment":
            edits.add_comment(piece, sentence, text, by=by)
        case "rewrite":
            edits.rewrite(piece, seen=number(request, "seen"), by=by)
        case "restore":
            edits.restore(piece, number(request, "number"), seen=number(request, "seen"), by=by)
            return "Restored, as a new revision."
        case "back":
            snapshot, seen = number(request, "snapshot"), number(request, "seen")
            referrals.back_sentence(piece, sentence, snapshot, sent.get("passage", ""), seen=seen, by=by)
        case "send-back":
            keep = sent.get("keep") == "yes"
            referrals.send_back(piece, sent.get("claim_id", ""), sent.get("note", ""), keep=keep, by=by)
            return "Sent to research."
    return ""

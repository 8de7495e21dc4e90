"""The pages of fairness. None refreshes itself, so a form keeps its text and the revision that was read."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from common.english.names import same_name
from common.errors import ProofdeskError
from editorial.access import Right, load_piece, require
from editorial.fairness import citing, legal, letters, records, replies
from editorial.fairness.forms import OutcomeForm, RecordForm, RequestForm
from editorial.fairness.models import Outcome, Record, Request
from editorial.fairness.standing import Fairness, legal_of
from editorial.models import Piece, Revision
from editorial.views.once import once
from editorial.views.responses import action, assignment_page, number, user_of

_FORM_PAGE = require_http_methods(["GET", "HEAD", "POST"])


@require_safe
def fairness(request: HttpRequest, pk: int) -> HttpResponse:
    piece, revision = _drafted(request, pk, Right.READ)
    standing = Fairness(piece, revision)
    parties = [
        {
            "case": case,
            "not_put": standing.not_put(case),
            "untold": standing.untold_answers(case),
            "asked": standing.requests_to(case.party),
            "requests": [row for row in standing.requests if same_name(row.party, case.party)],
        }
        for case in standing.cases
    ]
    known = [party.name for party in standing.handoff.parties] + standing.handoff.subjects
    return _page(
        request,
        piece,
        "fairness",
        parties=parties,
        other_requests=[row for row in standing.requests if not standing.case_of(row.party)],
        dismissed=standing.dismissed,
        known=sorted({*known, *(case.party for case in standing.cases)} - {""}),
        records=Record.objects.filter(piece=piece).select_related("by").order_by("pk"),
        legal=legal_of(piece, revision),
    )


@action
def mark(request: HttpRequest, pk: int) -> str:
    piece, _ = _drafted(request, pk, Right.WORK)
    sent = request.POST
    accuses, seen = sent.get("accuses") == "yes", number(request, "seen")
    sentence, party, reason = (sent.get(name, "") for name in ("sentence", "party", "reason"))
    replies.mark(piece, sentence, party, accuses=accuses, reason=reason, seen=seen, by=user_of(request))
    return "The sentence is on the list." if accuses else "Dismissed, for as long as its words stay the same."


@_FORM_PAGE
def ask(request: HttpRequest, pk: int) -> HttpResponse:
    piece, revision = _drafted(request, pk, Right.WORK)
    by, standing = user_of(request), Fairness(piece, revision)
    party = " ".join(request.GET.get("party", "").split())
    if not party or not party.isprintable():
        return redirect("fairness", pk)
    case, secret = standing.case_of(party), letters.kept_out(piece, revision)
    party, points = (case.party, case.sentences) if case else (party, [])
    chosen = (standing.not_put(case) if case else []) or points
    initial: dict[str, Any] = {
        "deadline": letters.usual_deadline(),
        "sentence_ids": [point.id for point in chosen if point.id not in secret],
    }
    form = RequestForm(request.POST or None)
    form.offer(points, secret)
    if "redraft" in request.POST:
        form.is_valid()
        initial |= form.cleaned_data
    if not form.is_bound or "redraft" in request.POST:
        chosen = [point for point in points if point.id in initial["sentence_ids"]]
        letter = letters.draft_letter(piece, revision, party, chosen, initial["deadline"], by)
        form = RequestForm(initial=initial | {"message": letter, "seen": revision.number})
        form.offer(points, secret)

    def record(fields: dict[str, Any]) -> str:
        replies.record_request(piece, party, **fields, by=by)
        return f"The request to {party} is on record."

    mail = f"mailto:?subject={quote('Request for comment')}&body={quote(form['message'].value() or '')}"
    return _sent(request, form, record, reverse("fairness", args=[pk])) or _page(
        request, piece, "ask", form=form, party=party, mail=mail
    )


@_FORM_PAGE
def reply(request: HttpRequest, pk: int, request_id: int) -> HttpResponse:
    piece, _ = _drafted(request, pk, Right.WORK)
    asked = get_object_or_404(Request, assignment=piece.assignment_id, pk=request_id)
    form = OutcomeForm(request.POST or None)

    def record(fields: dict[str, Any]) -> str:
        outcome = replies.record_outcome(piece, asked.pk, **fields, by=user_of(request))
        if outcome.kind == Outcome.Kind.ANSWERED:
            return "The answer is on record, and is being added to the evidence."
        return "That is on record."

    return _sent(request, form, record, reverse("fairness", args=[pk])) or _page(
        request, piece, "reply", form=form, asked=asked
    )


@sensitive_post_parameters()
@_FORM_PAGE
def own_reporting(request: HttpRequest, pk: int, sentence_id: str) -> HttpResponse:
    piece, revision = _drafted(request, pk, Right.WORK)
    sentence = revision.draft.by_id().get(sentence_id)
    if sentence is None and request.method != "POST":
        raise Http404("The draft has no such sentence.")
    form = RecordForm(request.POST or None, initial={"seen": revision.number})

    def record(fields: dict[str, Any]) -> str:
        seen = fields.pop("seen")
        row = records.back_with_record(
            piece, sentence_id, records.Account(**fields), seen=seen, by=user_of(request)
        )
        if row.terms == Record.Terms.OFF:
            return "Your note is kept. The sentence still needs a source that can be used."
        return "Your record is being added to the evidence, and the sentence will be checked against it."

    if done := _sent(request, form, record, piece.get_absolute_url()):
        return done
    if form.is_bound:  # The page now shows the sentence as it stands.
        form.data = {**request.POST.dict(), "seen": revision.number}
    held = [c for c in citing.reported_claims(revision) if sentence and c.claim_id not in sentence.claim_ids]
    return _page(request, piece, "own_reporting", form=form, sentence=sentence, held=held)


@action
def cite(request: HttpRequest, pk: int) -> str:
    piece, _ = _drafted(request, pk, Right.WORK)
    sentence, claim, seen = (
        request.POST.get("sentence", ""),
        request.POST.get("claim", ""),
        number(request, "seen"),
    )
    citing.cite_reporting(
        piece, sentence, claim, after="after" in request.POST, seen=seen, by=user_of(request)
    )
    return "The piece now cites it, and is being checked."


@require_safe
def sign_off(request: HttpRequest, pk: int) -> HttpResponse:
    piece, revision = _drafted(request, pk, Right.READ)
    state, standing = legal_of(piece, revision), Fairness(piece, revision)
    return _page(
        request,
        piece,
        "legal",
        legal=state,
        may_give_opinion=legal.may_give_opinion(user_of(request), piece, state),
        lawyers=legal.possible_lawyers(piece),
        accusing={sentence.id for case in standing.cases for sentence in case.sentences},
    )


@action
def rule(request: HttpRequest, pk: int, verb: str) -> str:
    piece, _ = _drafted(request, pk, Right.READ if verb == "opinion" else Right.EDIT)
    by, sent = user_of(request), request.POST
    note = sent.get("note", "")
    if verb == "require":
        lawyer = get_object_or_404(User, pk=key) if (key := number(request, "lawyer")) else None
        legal.require_sign_off(piece, lawyer=lawyer, note=note, by=by)
    elif verb == "lift":
        legal.lift_requirement(piece, note, by=by)
    else:
        seen = number(request, "seen") if "seen" in sent else 0
        signs, name = sent.get("signs") == "yes", sent.get("lawyer_name", "")
        legal.give_opinion(piece, signs=signs, lawyer_name=name, note=note, seen=seen, by=by)
    return ""


def _drafted(request: HttpRequest, pk: int, right: Right) -> tuple[Piece, Revision]:
    piece = load_piece(user_of(request), pk)
    require(user_of(request), right, piece.assignment)
    if piece.current is None:
        raise Http404("The piece has no draft yet.")
    return piece, piece.current


def _sent(
    request: HttpRequest, form: forms.Form, record: Callable[[dict[str, Any]], str], then: str
) -> HttpResponse | None:
    """None if the form is to be shown, with whatever was typed and the reason for a refusal."""

    def act() -> HttpResponse:
        messages.success(request, record(dict(form.cleaned_data)))
        return redirect(then)

    try:
        return once(request, act) if form.is_valid() else None
    except ProofdeskError as error:
        form.add_error(None, str(error))
        return None


def _page(request: HttpRequest, piece: Piece, name: str, **context: object) -> HttpResponse:
    shared = {"piece": piece, "revision": piece.current, "tab": "fairness"}
    return assignment_page(request, piece.assignment, f"fairness/{name}.html", {**shared, **context})


urlpatterns: list[URLPattern] = [
    path("pieces/<int:pk>/fairness/", fairness, name="fairness"),
    path("pieces/<int:pk>/fairness/mark/", mark, name="fairness-mark"),
    path("pieces/<int:pk>/fairness/cite/", cite, name="fairness-cite"),
    path("pieces/<int:pk>/fairness/ask/", ask, name="fairness-ask"),
    path("pieces/<int:pk>/fairness/requests/<int:request_id>/", reply, name="fairness-reply"),
    path("pieces/<int:pk>/draft/<slug:sentence_id>/reporting/", own_reporting, name="own-reporting"),
    path("pieces/<int:pk>/legal/", sign_off, name="legal"),
    *(
        path(f"pieces/<int:pk>/legal/{verb}/", rule, {"verb": verb}, name=f"legal-{verb}")
        for verb in ("require", "lift", "opinion")
    ),
]

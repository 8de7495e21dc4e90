"""The administrator's pages: everyone with an account, and those invited."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from common.errors import ProofdeskError
from editorial.access import REPORTER, Right, require
from editorial.accounts import forms, passwords, people
from editorial.accounts.links import Purpose, email_link
from editorial.accounts.models import Link
from editorial.accounts.views.requests import full_url, posted
from editorial.views.once import once
from editorial.views.responses import user_of


@never_cache
def everyone(request: HttpRequest) -> HttpResponse:
    by = _administrator(request)
    form = forms.InvitationForm(posted(request), initial={"roles": [REPORTER]})

    def invite() -> HttpResponse:
        link, path = people.invite(form.cleaned_data["email"], form.cleaned_data["roles"], by=by)
        url = full_url(request, path)
        context = {"link": link, "url": url, "emailed": email_link(link, url)}
        return render(request, "accounts/link.html", context)

    if form.is_valid():
        with forms.refusals_shown_on(form):
            return once(request, invite, "That invitation was made already. Its link is shown only once.")
    accounts = User.objects.prefetch_related("groups").order_by("-is_active", "username")
    return render(
        request,
        "accounts/people.html",
        {
            "form": form,
            "people": [(person, people.roles_held(person)) for person in accounts],
            "invitations": Link.live()
            .filter(purpose=Purpose.INVITATION)
            .select_related("by")
            .order_by("-pk"),
        },
    )


@never_cache
def person(request: HttpRequest, person_id: int) -> HttpResponse:
    by = _administrator(request)
    person = get_object_or_404(User, pk=person_id)
    form = forms.RolesForm(posted(request, "roles"), initial={"roles": people.roles_held(person)})

    def reset() -> HttpResponse:
        link, path = passwords.hand_over_reset(person, by=by)
        return render(request, "accounts/link.html", {"link": link, "url": full_url(request, path)})

    try:
        if posted(request, "reset"):
            return once(request, reset, "That link was made already. It is shown only once.")
        if form.is_valid():
            people.set_roles(person, form.cleaned_data["roles"], by=by)
            messages.success(request, f"The roles of {person.username} are saved.")
            return redirect("account" if person == by else "people")
        if posted(request, "deactivate") or posted(request, "reactivate"):
            action = request.POST["action"]
            people.set_active(person, action == "reactivate", by=by)
            messages.success(request, f"The account of {person.username} is {action}d.")
            return redirect("people")
    except ProofdeskError as refusal:
        messages.error(request, str(refusal))
        return redirect("person", person.pk)
    return render(request, "accounts/person.html", {"person": person, "form": form})


@require_POST
def withdraw_invitation(request: HttpRequest, link_id: int) -> HttpResponse:
    by = _administrator(request)
    try:
        people.withdraw_invitation(get_object_or_404(Link, pk=link_id, purpose=Purpose.INVITATION), by=by)
        messages.success(request, "The invitation is withdrawn.")
    except ProofdeskError as refusal:
        messages.error(request, str(refusal))
    return redirect("people")


def _administrator(request: HttpRequest) -> User:
    require(user_of(request), Right.ADMINISTER)
    return user_of(request)

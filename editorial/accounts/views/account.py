"""A person's own page: details, password and API tokens."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from common.errors import ProofdeskError
from editorial.accounts import forms, passwords, people, tokens
from editorial.accounts.views.requests import posted
from editorial.views.once import once
from editorial.views.responses import user_of


@never_cache
@sensitive_post_parameters()
def account(request: HttpRequest) -> HttpResponse:
    person = user_of(request)
    details = forms.DetailsForm(person, posted(request, "details"))
    password = forms.PasswordChangeForm(person, posted(request, "password"))
    password.fields["old_password"].widget.attrs.pop("autofocus")
    token = forms.TokenForm(posted(request, "token"))

    def page(token: forms.TokenForm, key: str = "") -> HttpResponse:
        context = {
            "details": details,
            "password": password,
            "token": token,
            "key": key,
            "tokens": person.tokens.order_by("-pk"),
            "roles": people.roles_held(person),
        }
        return render(request, "accounts/account.html", context)

    if details.is_valid():
        with forms.refusals_shown_on(details):
            people.change_details(person, details.cleaned_data["name"], details.cleaned_data["email"])
            messages.success(request, "Your details are saved.")
            return redirect("account")
    if password.is_valid():
        passwords.set_password(person, password.cleaned_data["new_password1"])
        update_session_auth_hash(request, person)
        messages.success(request, "Your password is changed, and you are signed out everywhere else.")
        return redirect("account")
    if token.is_valid():
        with forms.refusals_shown_on(token):
            return once(
                request,
                lambda: page(forms.TokenForm(), tokens.create_token(person, token.cleaned_data["label"])),
                "That token was made already, and is shown only once. If you lack it, revoke it.",
            )
    return page(token)


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    try:
        tokens.revoke_token(user_of(request), token_id)
        messages.success(request, "The token is revoked.")
    except ProofdeskError as refusal:
        messages.error(request, str(refusal))
    return redirect("account")

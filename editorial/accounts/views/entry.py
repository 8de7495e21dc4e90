"""The pages that a visitor can reach: signing in, and those that a one-time link opens."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from common import audit
from editorial.access import actor_name
from editorial.accounts import forms, passwords, people
from editorial.accounts.links import Purpose, find_link
from editorial.accounts.models import Link, key_hash
from editorial.accounts.views.requests import full_url, posted
from editorial.views.responses import user_of

LinkView = Callable[[HttpRequest, Link], HttpResponse]

_LINKS_A_BROWSER = 20


class SignIn(LoginView):
    form_class = forms.SignInForm
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(no_accounts=not User.objects.exists(), **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        audit.record("account.signed_in", actor_name(form.get_user()))
        return super().form_valid(form)

    def form_invalid(self, form: Any) -> HttpResponse:
        """An unknown name is not recorded, as it may be a password. Nor are tries during a lockout."""
        if form.person and getattr(self.request, "axes_failures_since_start", None):
            locked = bool(getattr(self.request, "axes_locked_out", False))
            audit.record("account.sign_in_failed", person=form.person.username, locked=locked)
        return super().form_invalid(form)


@method_decorator(login_not_required, name="dispatch")
class SignOut(LogoutView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.user.is_authenticated:
            audit.record("account.signed_out", actor_name(user_of(request)))
        return super().post(request, *args, **kwargs)


def opened_by_link(view: LinkView, purpose: Purpose) -> Callable[[HttpRequest], HttpResponse]:
    """Move the key from the address into the session. A mail scanner's visit does not use the link up."""

    @login_not_required
    @never_cache
    @sensitive_post_parameters()
    @wraps(view)
    def page(request: HttpRequest) -> HttpResponse:
        key, slot = request.GET.get("key"), f"{purpose}-links"
        opened: list[str] = request.session.get(slot, [])
        link = (
            _link_in_use(request, purpose, opened)
            if key is None
            else find_link(purpose, key_hash(key.strip()))
        )
        if link is None:
            return render(request, "accounts/dead_link.html", {"purpose": purpose}, status=404)
        if key and request.method != "POST":
            earlier = [other for other in opened if other != link.key_hash]
            request.session[slot] = [*earlier, link.key_hash][-_LINKS_A_BROWSER:]
            return redirect(request.path)
        return view(request, link)

    return page


def _link_in_use(request: HttpRequest, purpose: Purpose, opened: list[str]) -> Link | None:
    """Tabs share a session, so a form names the link for which it was drawn."""
    if request.method != "POST":
        return find_link(purpose, opened[-1]) if opened else None
    links = [link for hashed in opened if (link := find_link(purpose, hashed))]
    if named := request.POST.get("link"):
        return next((link for link in links if str(link.pk) == named), None)
    return links[0] if len(links) == 1 else None


def new_account(request: HttpRequest, link: Link) -> HttpResponse:
    form = forms.NewAccountForm(posted(request), initial={"email": link.email})
    if form.is_valid():
        with forms.refusals_shown_on(form):
            person = form.save(commit=False)
            people.create_account(link, person)
            return _enter(request, person)
    return render(request, "accounts/new_account.html", {"form": form, "link": link})


def new_password(request: HttpRequest, link: Link) -> HttpResponse:
    person = cast(User, link.person)
    form = forms.NewPasswordForm(person, posted(request))
    if form.is_valid():
        with forms.refusals_shown_on(form):
            passwords.set_password(person, form.cleaned_data["new_password1"], link)
            messages.success(request, "Your new password is set, and any API tokens of yours are revoked.")
            return _enter(request, person)
    return render(request, "accounts/new_password.html", {"form": form, "person": person, "link": link})


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    """The page reads the same whether or not the account exists."""
    form = forms.ForgottenForm(posted(request))
    asked = bool(settings.EMAIL_URL) and form.is_valid()
    if asked:
        passwords.email_reset(form.cleaned_data["name"], partial(full_url, request))
    context = {"form": form, "asked": asked, "email_is_set": bool(settings.EMAIL_URL)}
    return render(request, "accounts/forgotten.html", context)


def _enter(request: HttpRequest, person: User) -> HttpResponse:
    login(request, person, "django.contrib.auth.backends.ModelBackend")
    return redirect(settings.LOGIN_REDIRECT_URL)

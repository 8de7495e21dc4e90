from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import User

from common.errors import ProofdeskError
from editorial.access import AUDITOR, EDITOR, REPORTER
from editorial.accounts.people import ADMINISTRATOR, known_as

_ROLE_CHOICES = [
    (REPORTER, "Reporter: files assignments and works on their own"),
    (EDITOR, "Editor: reviews and approves other people’s pieces"),
    (AUDITOR, "Auditor: reads the record and changes nothing"),
    (ADMINISTRATOR, "Administrator: all of these, and manages people"),
]
_PASSWORD_HELP = "At least 8 characters. Not a common password, only digits, or close to your name."


@contextmanager
def refusals_shown_on(form: forms.BaseForm) -> Iterator[None]:
    """A refusal leaves the block early, and becomes the form's error."""
    try:
        yield
    except ProofdeskError as refusal:
        form.add_error(None, str(refusal))


class _Plain(forms.BaseForm):
    """Labels without colons, and one line of help for a password in place of Django's list."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        for prefix in ("", "new_"):
            if again := self.fields.get(f"{prefix}password2"):
                again.label, again.help_text = "The same password again", ""
                self.fields[f"{prefix}password1"].help_text = _PASSWORD_HELP


class SignInForm(_Plain, auth_forms.AuthenticationForm):
    error_messages = auth_forms.AuthenticationForm.error_messages | {
        "invalid_login": "That name and password do not match an active account."
    }
    person: User | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "User name or email"

    def clean_username(self) -> str:
        """Every spelling of an account becomes its user name, so that all count towards one lockout."""
        name = self.cleaned_data["username"]
        self.person = next(iter(known_as(name)), None)
        return self.person.username if self.person else name.casefold()


class NewAccountForm(_Plain, auth_forms.BaseUserCreationForm):
    class Meta(auth_forms.BaseUserCreationForm.Meta):
        fields = ("username", "first_name", "email")
        labels = {"username": "User name", "first_name": "Full name (optional)", "email": "Email (optional)"}
        help_texts = {
            "username": "Letters, digits and . _ - + @. The record knows you by it, so it never changes.",
            "email": "For notices about your pieces, and to replace a forgotten password.",
        }


class PasswordChangeForm(_Plain, auth_forms.PasswordChangeForm):
    pass


class NewPasswordForm(_Plain, auth_forms.SetPasswordForm):
    pass


class ForgottenForm(_Plain, forms.Form):
    name = forms.CharField(label="User name or email", max_length=254)


class DetailsForm(_Plain, forms.Form):
    name = forms.CharField(label="Full name", max_length=150, required=False)
    email = forms.EmailField(max_length=254, required=False)
    password = forms.CharField(
        help_text="Needed only to change the email address.",
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, person: User, *args: Any) -> None:
        super().__init__(*args, initial={"name": person.get_full_name(), "email": person.email})
        self.person = person

    def clean_password(self) -> None:
        if "email" in self.changed_data and not self.person.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("Give your current password to change the email address.")


class TokenForm(_Plain, forms.Form):
    label = forms.CharField(label="What will use it", max_length=100)


class RolesForm(_Plain, forms.Form):
    roles = forms.MultipleChoiceField(
        choices=_ROLE_CHOICES,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one role."},
    )


class InvitationForm(RolesForm):
    field_order = ["email", "roles"]
    email = forms.EmailField(label="Email (optional)", max_length=254, required=False)

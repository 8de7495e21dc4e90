"""A new desk has no default password: whoever can read the server's output makes the first account."""

from django.contrib.auth.models import User

from editorial.accounts.links import Purpose, make_link
from editorial.accounts.people import ADMINISTRATOR


def setup_path() -> str | None:
    """A one-time link that creates an administrator. All such links die once any account exists."""
    if User.objects.exists():
        return None
    _, path = make_link(Purpose.SETUP, roles=[ADMINISTRATOR])
    return path

import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.contrib.auth.models import User

from editorial.accounts.passwords import note_reset_on_server


class Command(changepassword.Command):
    help = "Reset a person's password, which also ends their lockout, password links and API tokens."

    def handle(self, *args: Any, **options: Any) -> str:
        outcome = super().handle(*args, **options)
        note_reset_on_server(User.objects.get(username=options["username"] or getpass.getuser()))
        return str(outcome)

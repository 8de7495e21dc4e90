from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.contrib.auth.models import User
from django.db.models.signals import post_save

from common import audit
from editorial.accounts.people import ADMINISTRATOR


class Command(createsuperuser.Command):
    help = "Create an administrator, and put that on the audit record."

    def handle(self, *args: Any, **options: Any) -> None:
        # Django's command does not say whom it made, and the site may make another account meanwhile.
        def record(instance: User, created: bool, **sent: object) -> None:
            if created:
                audit.record(
                    "account.created", audit.COMMAND_LINE, person=instance.username, roles=[ADMINISTRATOR]
                )

        post_save.connect(record, User)
        try:
            super().handle(*args, **options)
        finally:
            post_save.disconnect(record, User)

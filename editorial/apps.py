from django.apps import AppConfig
from django.core import checks


class EditorialConfig(AppConfig):
    name = "editorial"

    def ready(self) -> None:
        from editorial.site.checks import check_settings

        checks.register(check_settings, "proofdesk")

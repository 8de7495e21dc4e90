from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from common.local_models import download_models
from common.local_models.files import begun_folder, model_folder
from editorial.management.base import DeskCommand


class Command(DeskCommand):
    help = "Download the local models, if they are not here yet, and mend any that is cut short."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--speech",
            action="store_true",
            help="Also the speech model, which otherwise waits for a recording.",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        download_models()
        if options["speech"]:
            model_folder(settings.PROOFDESK_SPEECH_MODEL)
        for optional in (settings.PROOFDESK_CLOSE_READING_MODEL, settings.PROOFDESK_SPEECH_MODEL):
            if begun_folder(optional):
                model_folder(optional)

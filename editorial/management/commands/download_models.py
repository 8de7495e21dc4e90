from typing import Any

from common.local_models import download_models
from editorial.management.base import DeskCommand


class Command(DeskCommand):
    help = "Download the local models, if they are not here yet."

    def handle(self, *args: Any, **options: Any) -> None:
        download_models()

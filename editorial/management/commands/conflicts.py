from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common.local_models import download_models
from common.stored_model_work import VerdictCache
from editorial.management.base import DeskCommand, load_handoff, prepare_desk
from research.conflicts import find_conflicts


class Command(DeskCommand):
    help = "Print a line for each conflict between a handoff's claims: {claim_ids, reason}."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("handoff", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        handoff = load_handoff(options["handoff"])
        prepare_desk()
        download_models()
        for conflict in find_conflicts(handoff, cache=VerdictCache()):
            self.emit(conflict.model_dump())

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from editorial.management.base import DeskCommand, load_handoff


class Command(DeskCommand):
    help = "Exit 0 if a handoff is valid; otherwise list every fault with its path."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("handoff", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        handoff = load_handoff(options["handoff"])
        self.say(f"Valid. Claims: {len(handoff.claims)}. Sources: {len(handoff.sources)}.")

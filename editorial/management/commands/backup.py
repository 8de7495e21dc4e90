from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from editorial.management.base import DeskCommand
from editorial.operations.backup import write_backup


class Command(DeskCommand):
    help = "Write the whole desk to one new file. The site and its workers can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        write_backup(file)
        self.say(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")

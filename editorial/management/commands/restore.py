from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from editorial.admin.verification import faults
from editorial.management.base import DeskCommand, prepare_desk
from editorial.operations.backup import restore_backup
from research.models import Assignment


class Command(DeskCommand):
    help = "Fill an empty desk, on SQLite or PostgreSQL, from a backup of this or an earlier version."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        prepare_desk()
        restore_backup(file)
        fault = next(faults(), "")
        audit = (
            f"The audit log was already damaged in this backup: {fault}"
            if fault
            else "The audit log is whole."
        )
        self.say(f"Restored. Assignments: {Assignment.objects.count():,}. {audit}")
